find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY NAMES cmocka-static cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    message(FATAL_ERROR "cmocka was not found. Install libcmocka-dev, or set CMAKE_PREFIX_PATH.")
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(unit_${name} ${source})
    target_include_directories(unit_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
    foreach(part IN ITEMS runner report model spec base)
        target_link_libraries(unit_${name} PRIVATE $<TARGET_NAME_IF_EXISTS:clconform_${part}>)
    endforeach()
    target_link_libraries(unit_${name} PRIVATE ${CMOCKA_LIBRARY})
    add_test(NAME unit_${name} COMMAND unit_${name})
endforeach()

# The rest needs a driver, which only the host has.
if(CMAKE_CROSSCOMPILING)
    add_subdirectory(ports)
    return()
endif()

add_subdirectory(benchmark)
add_subdirectory(fuzz)
add_subdirectory(drivers/layer layer)
add_subdirectory(probe)
add_subdirectory(drivers/mock_icd mock_icd)

function(add_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT CLCONFORM_BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

# The baselines record what each driver does in an ordinary process. A sanitizer ends it at the driver's own errors.
if(NOT CLCONFORM_SANITIZE)
    foreach(driver IN ITEMS pocl-3.1 rusticl oclgrind clover)
        add_python_test(driver_${driver} ${CMAKE_CURRENT_SOURCE_DIR}/real_drivers.py ${driver})
        set_tests_properties(driver_${driver} PROPERTIES LABELS drivers)
    endforeach()
endif()

foreach(page IN ITEMS rule driver)
    add_python_test(${page}_docs_are_fresh ${PROJECT_SOURCE_DIR}/scripts/generate/generate_${page}_docs.py --check
                    --program $<TARGET_FILE:clconform>)
endforeach()

add_python_test(test_faults ${CMAKE_CURRENT_SOURCE_DIR}/test_faults.py)
add_python_test(test_replayed_faults ${CMAKE_CURRENT_SOURCE_DIR}/test_replayed_faults.py)
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py tooling/test_*.py test_reference.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_python_test(${name} -m pytest ${script})
endforeach()

# These expect exact findings on top of faults/support/fixed.c, which knows one release.
set_tests_properties(test_baselines test_cts_habits test_explain test_faults test_html test_isolation test_language
                     test_repeat test_result_file PROPERTIES LABELS pocl-3.1)
