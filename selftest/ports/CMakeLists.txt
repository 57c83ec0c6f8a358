# The self-tests of a cross build. They start the program through a script that puts the emulator before it.

add_library(mock_opencl MODULE mock_opencl.c)
target_link_libraries(mock_opencl PRIVATE opencl_headers)

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
if(NOT WIN32)
    add_library(exec_under_qemu MODULE exec_under_qemu.c)
    string(APPEND emulator " -E 'LD_PRELOAD=$<TARGET_FILE:exec_under_qemu>' -E \"CLCONFORM_LAUNCHER=$0\"")
endif()
file(GENERATE OUTPUT launch CONTENT "#!/bin/sh\nexec ${emulator} \"\${CLCONFORM_COPY:-$<TARGET_FILE:clconform>}\" \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

set(settings CLCONFORM_BUILD_DIR=${PROJECT_BINARY_DIR}
             CLCONFORM_PROGRAM=${CMAKE_CURRENT_BINARY_DIR}/launch CLCONFORM_MOCK=$<TARGET_FILE:mock_opencl>)

function(add_target_test tests)
    get_filename_component(name ${tests} NAME_WE)
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest --durations=5 ${CMAKE_CURRENT_SOURCE_DIR}/${tests})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${settings}")
endfunction()

add_target_test(test_port.py)
add_target_test(../cli/test_replay.py::RealDrivers)
add_target_test(../cli/test_corners.py::Hosts)
if(WIN32)
    add_target_test(test_windows.py)
endif()
