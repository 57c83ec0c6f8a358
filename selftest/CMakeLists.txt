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

target_compile_definitions(unit_test_links PRIVATE ANCHORS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/anchors.txt")

add_subdirectory(benchmark)
add_subdirectory(fuzz)
add_subdirectory(drivers/layer layer)
add_subdirectory(drivers/null null)
add_subdirectory(probe)
add_subdirectory(drivers/mock_icd mock_icd)

# scripts/ci/ports.sh also builds this suite from its own project.
add_suite(released released_suite/suite)
target_compile_options(suite_released PRIVATE -Wno-shadow) # it names a pointer after its function, which is declared now
add_executable(clconform_released $<TARGET_OBJECTS:clconform_main>)
target_link_libraries(clconform_released PRIVATE suite_released ${suites} clconform_harness)

function(add_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT CLCONFORM_BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

# The baselines record what each driver does in an ordinary process. A sanitizer ends it at the driver's own errors.
if(NOT CLCONFORM_SANITIZE)
    foreach(driver IN ITEMS pocl rusticl oclgrind clover)
        add_python_test(driver_${driver} ${CMAKE_CURRENT_SOURCE_DIR}/real_drivers.py ${driver})
        set_tests_properties(driver_${driver} PROPERTIES LABELS drivers)
    endforeach()
endif()

foreach(page IN ITEMS rule driver)
    add_python_test(${page}_docs_are_fresh ${PROJECT_SOURCE_DIR}/scripts/generate/generate_${page}_docs.py --check
                    --program $<TARGET_FILE:clconform>)
endforeach()

# Many of the tests in these wait, so more of those than cores can run. Two of these at a time leave no core idle.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
math(EXPR workers "2 * ${cores}")
math(EXPR half_of_the_cores "(${cores} + 1) / 2")
set(pytest -m pytest --numprocesses ${workers} --dist loadscope --durations=10)

add_python_test(python ${pytest})
set_tests_properties(python PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# The sanitizers look for errors of memory, which the faults of one test mostly share.
set(sample --sample=$<IF:$<BOOL:${CLCONFORM_SANITIZE}>,5,1>)
add_python_test(faults ${CMAKE_CURRENT_SOURCE_DIR}/test_faults.py --slowest=10 ${sample})
add_python_test(replayed_faults ${CMAKE_CURRENT_SOURCE_DIR}/test_replayed_faults.py ${sample})
set_tests_properties(python faults replayed_faults PROPERTIES PROCESSORS ${half_of_the_cores})
set_tests_properties(python faults PROPERTIES COST 100) # the longest start first

if(NOT CLCONFORM_SANITIZE)
    add_python_test(reproducers ${CMAKE_CURRENT_SOURCE_DIR}/test_reproducers.py --sample=12 --least=90)
    set_tests_properties(reproducers PROPERTIES PROCESSORS ${half_of_the_cores})
    add_python_test(forget_check_sites ${CMAKE_CURRENT_SOURCE_DIR}/check_sites.py --clear)
    add_python_test(check_sites ${CMAKE_CURRENT_SOURCE_DIR}/check_sites.py)
    set_tests_properties(forget_check_sites PROPERTIES FIXTURES_SETUP record)
    set_tests_properties(python faults PROPERTIES FIXTURES_REQUIRED record)
    set_tests_properties(check_sites PROPERTIES DEPENDS "python;faults")
endif()
