cmake_minimum_required(VERSION 3.18)
project(clconform VERSION 0.1.0 LANGUAGES C DESCRIPTION "Checks what an OpenCL driver says about itself")

option(CLCONFORM_SELFTESTS "Build the self-tests, which need cmocka and Python" OFF)
option(CLCONFORM_WERROR "Treat compiler warnings as errors" OFF)
option(CLCONFORM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLCONFORM_FUZZ "Build the fuzz targets with libFuzzer, in place of the self-tests; needs clang" OFF)
option(CLCONFORM_STATIC_JANSSON "Link Jansson statically, so that the program is one file to copy" OFF)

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
    # A finding names its source by the path from the project's root.
    add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()
if(MSVC)
    add_compile_options(/W3 /utf-8 $<$<BOOL:${CLCONFORM_WERROR}>:/WX>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(MINGW)
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1) # msvcrt.dll's own printf lacks %zu
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4)
    add_compile_definitions(_FILE_OFFSET_BITS=64) # or stat and readdir fail on large inode numbers
endif()
if(CLCONFORM_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Suites.cmake)

foreach(dependency IN ITEMS threads opencl_headers jansson uthash)
    add_library(${dependency} INTERFACE)
    cmake_language(CALL clconform_use_${dependency} ${dependency})
endforeach()

add_subdirectory(harness)

# Object libraries, because the linker would drop a test that nothing calls from an archive.
function(add_suite name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(suite_${name} OBJECT ${sources})
    target_include_directories(suite_${name} PRIVATE ${folder})
    target_compile_definitions(suite_${name} PRIVATE CLCONFORM_SUITE="${name}")
    target_link_libraries(suite_${name} PRIVATE $<BUILD_INTERFACE:clconform_include>)
    clconform_shorten_sources(suite_${name})
endfunction()

set(suites "")
foreach(suite IN ITEMS device_info extensions external_semaphore)
    add_suite(${suite} test_${suite})
    list(APPEND suites suite_${suite})
    add_library(clconform::${suite} ALIAS suite_${suite})
    set_target_properties(suite_${suite} PROPERTIES EXPORT_NAME ${suite})
endforeach()

include(test_external_semaphore/options.cmake)

add_executable(clconform $<TARGET_OBJECTS:clconform_main>)
target_link_libraries(clconform PRIVATE ${suites} clconform_harness)

include(cmake/Install.cmake)

enable_testing()
include(cmake/ConformanceTests.cmake)

if(CLCONFORM_FUZZ)
    add_subdirectory(selftest/fuzz)
elseif(CLCONFORM_SELFTESTS)
    add_subdirectory(selftest)
endif()
