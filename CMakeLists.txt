cmake_minimum_required(VERSION 3.18)
project(clconform VERSION 0.1.0 LANGUAGES C DESCRIPTION "Checks what an OpenCL driver says about itself")

option(CLCONFORM_SELFTESTS "Build the self-tests, which need cmocka and Python" OFF)
option(CLCONFORM_WERROR "Treat compiler warnings as errors" OFF)
option(CLCONFORM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLCONFORM_FUZZ "Build the fuzz targets with libFuzzer, in place of the self-tests; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program defines clGetDeviceInfo and its kin. A driver or loader must never bind to those.
set(CMAKE_C_VISIBILITY_PRESET hidden)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wmissing-prototypes
                        -Wstrict-prototypes -Wvla -Wno-overlength-strings $<$<BOOL:${CLCONFORM_WERROR}>:-Werror>)
endif()
if(CLCONFORM_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(CLCONFORM_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)

find_path(OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT OPENCL_INCLUDE_DIR)
    message(FATAL_ERROR "The Khronos OpenCL headers were not found. Install opencl-c-headers, or set OPENCL_INCLUDE_DIR.")
endif()
add_library(opencl_headers INTERFACE)
target_include_directories(opencl_headers SYSTEM INTERFACE ${OPENCL_INCLUDE_DIR})

find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
    message(FATAL_ERROR "Jansson was not found. Install libjansson-dev, or set CMAKE_PREFIX_PATH.")
endif()
add_library(jansson INTERFACE)
target_include_directories(jansson SYSTEM INTERFACE ${JANSSON_INCLUDE_DIR})
target_link_libraries(jansson INTERFACE ${JANSSON_LIBRARY})

add_subdirectory(harness)

# Object libraries, because the linker would drop a test that nothing calls from an archive.
function(add_suite name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(suite_${name} OBJECT ${sources})
    target_compile_definitions(suite_${name} PRIVATE CLCONFORM_SUITE="${name}")
    target_link_libraries(suite_${name} PRIVATE clconform_include)
endfunction()

set(suites "")
foreach(suite IN ITEMS device_info extensions external_semaphore)
    add_suite(${suite} test_${suite})
    list(APPEND suites suite_${suite})
endforeach()

include(test_external_semaphore/options.cmake)

add_executable(clconform harness/cli/main.c)
target_link_libraries(clconform PRIVATE ${suites} clconform_cli)

enable_testing()
include(cmake/ConformanceTests.cmake)

if(CLCONFORM_FUZZ)
    add_subdirectory(selftest/fuzz)
elseif(CLCONFORM_SELFTESTS)
    add_subdirectory(selftest)
endif()
