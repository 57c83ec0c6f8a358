# One target a folder, and each sees only the headers of those it names: a wrong include is a build error.

add_library(clconform_include INTERFACE)
target_include_directories(clconform_include INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clconform>)
target_link_libraries(clconform_include INTERFACE $<BUILD_INTERFACE:opencl_headers>)
target_compile_features(clconform_include INTERFACE c_std_11)

if(WIN32)
    set(other_system posix)
else()
    set(other_system windows)
endif()

function(add_part folder)
    get_filename_component(name ${folder} NAME)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "(/main|_${other_system})\\.c$")
    add_library(clconform_${name} STATIC ${sources})
    list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
    list(REMOVE_DUPLICATES folders)
    target_include_directories(clconform_${name} PUBLIC "$<BUILD_INTERFACE:${folders}>")
    target_link_libraries(clconform_${name} PUBLIC ${ARGN})
    set_property(GLOBAL APPEND PROPERTY CLCONFORM_PARTS ${name})
endfunction()

add_part(base clconform_include $<BUILD_INTERFACE:threads> $<BUILD_INTERFACE:uthash> ${CMAKE_DL_LIBS})
add_part(spec clconform_base)
add_part(model clconform_spec $<BUILD_INTERFACE:jansson>)
add_part(capture clconform_model)
add_part(worker/state clconform_model)
add_part(worker/dispatch clconform_state)
add_part(worker/queries clconform_dispatch clconform_capture)
add_part(testlib clconform_queries)
add_part(worker/job clconform_testlib)
add_part(reproduce clconform_model)
add_part(runner clconform_capture clconform_reproduce)
add_part(report clconform_model)
add_part(cli clconform_runner clconform_job clconform_report)

add_library(clconform_main OBJECT cli/main.c)
target_link_libraries(clconform_main PRIVATE $<BUILD_INTERFACE:clconform_cli>)
add_library(clconform::main ALIAS clconform_main)

# What a program needs beside its main() and its suites, whose sources see only include/.
add_library(clconform_harness INTERFACE)
target_link_libraries(clconform_harness INTERFACE clconform_include $<LINK_ONLY:clconform_cli>)
target_link_options(clconform_harness INTERFACE $<$<BOOL:${CLCONFORM_SANITIZE}>:-fsanitize=address,undefined>)
add_library(clconform::harness ALIAS clconform_harness)
set_property(GLOBAL APPEND PROPERTY CLCONFORM_PARTS include main harness)

target_compile_definitions(clconform_report PUBLIC CLCONFORM_VERSION="${PROJECT_VERSION}")

foreach(kind IN ITEMS css js)
    set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
    set(embedded ${CMAKE_CURRENT_BINARY_DIR}/report_${kind}.c)
    add_custom_command(OUTPUT ${embedded} DEPENDS ${assets}/report.${kind} ${assets}/embed.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DINPUT=${assets}/report.${kind} -DNAME=report_${kind}
                               -DOUTPUT=${embedded} -P ${assets}/embed.cmake)
    target_sources(clconform_report PRIVATE ${embedded})
endforeach()
