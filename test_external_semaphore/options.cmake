# Vulkan is opened at run time, so its headers are all that the build needs.
option(CLCONFORM_VULKAN "Test against Vulkan, if its headers are found" ON)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)

get_target_property(semaphore_sources suite_external_semaphore SOURCES)
if(CLCONFORM_VULKAN AND VULKAN_INCLUDE_DIR)
    list(FILTER semaphore_sources EXCLUDE REGEX "/vulkan/absent\\.c$")
    target_include_directories(suite_external_semaphore SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
    if(CLCONFORM_SELFTESTS) # so that the other choice keeps compiling
        add_library(vulkan_absent OBJECT ${CMAKE_CURRENT_LIST_DIR}/vulkan/absent.c)
        target_include_directories(vulkan_absent PRIVATE ${CMAKE_CURRENT_LIST_DIR})
        target_link_libraries(vulkan_absent PRIVATE clconform_include)
    endif()
else()
    message(STATUS "Building without Vulkan: the tests that need it will skip. The headers are in libvulkan-dev.")
    list(FILTER semaphore_sources EXCLUDE REGEX "/vulkan/(device|memory|semaphores)\\.c$")
endif()
set_target_properties(suite_external_semaphore PROPERTIES SOURCES "${semaphore_sources}")

include(CheckIncludeFile)
check_include_file(linux/dma-heap.h HAVE_DMA_HEAP)
if(HAVE_DMA_HEAP)
    target_compile_definitions(suite_external_semaphore PRIVATE CLCONFORM_DMA_HEAP)
endif()
