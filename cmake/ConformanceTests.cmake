# Registers each test of the suite with CTest, under its own name and the label "conformance".

set(CLCONFORM_CTEST_ARGUMENTS "--baseline \"${PROJECT_SOURCE_DIR}/baselines\"" CACHE STRING
    "Options for each test that CTest runs, written as on a command line")
separate_arguments(conformance_arguments NATIVE_COMMAND "${CLCONFORM_CTEST_ARGUMENTS}")

set(conformance_script ${PROJECT_BINARY_DIR}/conformance_tests)
file(GENERATE OUTPUT ${conformance_script}-$<CONFIG>.cmake CONTENT "\
set(program [==[${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:clconform>]==])
set(arguments [==[${conformance_arguments}]==])
include([==[${CMAKE_CURRENT_LIST_DIR}/ListConformanceTests.cmake]==])
")

if(CMAKE_CONFIGURATION_TYPES)
    file(WRITE ${conformance_script}.cmake "include(\"${conformance_script}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${conformance_script}.cmake)
else()
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${conformance_script}-${CMAKE_BUILD_TYPE}.cmake)
endif()
