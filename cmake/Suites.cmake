# Building suites. The installed package has this file too.

# A finding names its source by the path from the root of the project that holds it.
function(clconform_shorten_sources target)
    target_compile_options(${target} PRIVATE
                           "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")
endfunction()

# clconform_add_executable(PROGRAM SUITE NAME SOURCES FILE... [SUITE NAME SOURCES FILE...]...)
# Makes a clconform that has the built-in suites and these. The files are sources of the target PROGRAM, so its include
# folders, options and libraries apply to them.
function(clconform_add_executable program)
    set(usage "Use clconform_add_executable(PROGRAM SUITE NAME SOURCES FILE...), with SUITE and SOURCES for each suite")
    string(REPLACE ";SUITE;" "\n" groups ";${ARGN}")
    if(NOT groups MATCHES "^(\n[A-Za-z_][A-Za-z0-9_]*;SOURCES;[^\n]+)+$")
        message(FATAL_ERROR "${usage}. A suite's NAME has letters, digits and underscores.")
    endif()

    add_executable(${program})
    foreach(part IN ITEMS main device_info extensions external_semaphore)
        target_sources(${program} PRIVATE $<TARGET_OBJECTS:clconform::${part}>)
    endforeach()
    # Not target_link_libraries(), which would bind the caller to one of its two signatures.
    set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARIES clconform::harness)
    # The program defines clGetDeviceInfo and its kin. A driver or loader must never bind to those.
    set_target_properties(${program} PROPERTIES C_VISIBILITY_PRESET hidden)
    clconform_shorten_sources(${program})

    string(REGEX MATCHALL "\n" suites "${groups}")
    list(LENGTH suites suite_count)
    set(previous "")
    foreach(word IN LISTS ARGN)
        if(previous STREQUAL "SUITE")
            set(definition CLCONFORM_SUITE="${word}")
        elseif(NOT word MATCHES "^(SUITE|SOURCES)$")
            target_sources(${program} PRIVATE ${word})
            if(suite_count GREATER 1) # A file's properties are those of every program that has it.
                set_property(SOURCE ${word} APPEND PROPERTY COMPILE_DEFINITIONS
                             "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${program}>:${definition}>")
            endif()
        endif()
        set(previous ${word})
    endforeach()
    if(suite_count EQUAL 1) # also for what target_sources() adds later
        target_compile_definitions(${program} PRIVATE ${definition})
    endif()
endfunction()
