# CTest reads this as it starts, with `program` and `arguments` set. Asking the program then, and not during the build,
# keeps the list current and lets a cross build finish.

execute_process(COMMAND ${program} --list ${arguments} OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0)
    # It fails in the same way when CTest runs it, and shows why.
    add_test(clconform_lists_its_tests ${program} --list ${arguments})
    set_tests_properties(clconform_lists_its_tests PROPERTIES LABELS conformance)
    return()
endif()
execute_process(COMMAND ${program} --list --quick OUTPUT_VARIABLE quick_listing)

string(REGEX MATCHALL "[^\t\r\n]+" names "${listing}")
string(REGEX MATCHALL "[^\t\r\n]+" quick_names "${quick_listing}")
foreach(name IN LISTS names)
    add_test(${name} ${program} ${arguments} ${name})
    set_tests_properties(${name} PROPERTIES LABELS conformance SKIP_RETURN_CODE 77)
    list(FIND quick_names ${name} position)
    if(position EQUAL -1)
        # Some of these need the device's memory to themselves.
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK opencl_device)
    endif()
endforeach()
