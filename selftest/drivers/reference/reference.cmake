# The reference implementation is part of the fault layer. Its stand-ins are libraries beside it.
set(reference ${CMAKE_CURRENT_LIST_DIR})
if(NOT CLCONFORM_VULKAN OR NOT VULKAN_INCLUDE_DIR)
    message(FATAL_ERROR "The self-tests need the Vulkan headers. Install libvulkan-dev, and leave CLCONFORM_VULKAN on.")
endif()

add_library(vulkan_stand_in SHARED ${reference}/stand_ins/vulkan.c)
target_include_directories(vulkan_stand_in SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
set_target_properties(vulkan_stand_in PROPERTIES OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_ins)

add_library(dma_heap_stand_in MODULE ${reference}/stand_ins/dma_heap.c)
set_target_properties(dma_heap_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY stand_ins)
# A preloaded library comes before the sanitizers' own, so it must not need them.
target_compile_options(dma_heap_stand_in PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(dma_heap_stand_in PRIVATE -fno-sanitize=all)

file(GLOB reference_sources CONFIGURE_DEPENDS ${reference}/*.c ${reference}/extensions/*.c)
target_sources(fault_objects PRIVATE ${reference_sources})
target_include_directories(fault_objects PRIVATE ${reference})
target_compile_definitions(fault_objects PRIVATE VULKAN_STAND_IN="$<TARGET_SONAME_FILE:vulkan_stand_in>")
target_link_libraries(fault_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(fault_objects vulkan_stand_in)

file(GLOB command_buffer_sources CONFIGURE_DEPENDS ${reference}/command_buffers/*.c)
target_sources(fault_objects PRIVATE ${command_buffer_sources})
