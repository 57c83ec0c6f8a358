# The program with one more suite, whose tests use and misuse the harness.
add_suite(probe .)
add_executable(clconform_probe $<TARGET_OBJECTS:clconform_main>)
target_link_libraries(clconform_probe PRIVATE suite_probe ${suites} clconform_harness)
