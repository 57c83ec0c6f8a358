# The layer sees none of the harness's headers: a mistake there must not agree with itself here.
file(GLOB_RECURSE faults CONFIGURE_DEPENDS ../../faults/*.c)
add_library(fault_objects OBJECT calls.c catalog.c edits.c interception.c layer.c lists.c queries.c ${faults})
set_target_properties(fault_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fault_objects PUBLIC . ../../faults/support)
target_link_libraries(fault_objects PUBLIC opencl_headers)
target_compile_options(fault_objects PRIVATE -O0 -g1) # builds in a third of the time
# interception.c and some faults call a function through another prototype, on purpose.
target_compile_options(fault_objects PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)

include(../reference/reference.cmake)

add_library(clconform_faults MODULE)
target_link_libraries(clconform_faults PRIVATE fault_objects)

# A program, because Python cannot load a library that was built with the sanitizers.
add_executable(list_faults list_faults.c)
target_link_libraries(list_faults PRIVATE fault_objects)
