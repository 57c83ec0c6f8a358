# A vendor's project as release 0.1.0 let it be written. Neither this file nor suite/ may follow a later change.
cmake_minimum_required(VERSION 3.18)
project(released LANGUAGES C)

add_subdirectory(../.. clconform)
add_suite(released suite)
target_link_libraries(clconform PRIVATE suite_released)
