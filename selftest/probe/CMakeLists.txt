# The program with one more suite, whose tests use and misuse the harness.
add_suite(probe .)
add_executable(clconform_probe ${PROJECT_SOURCE_DIR}/harness/cli/main.c)
target_link_libraries(clconform_probe PRIVATE suite_probe ${suites} clconform_cli)
