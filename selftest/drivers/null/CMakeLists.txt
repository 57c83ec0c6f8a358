# Like the layer, it sees none of the harness's headers.
add_library(clconform_null MODULE driver.c objects.c profile.c)
target_include_directories(clconform_null PRIVATE ../layer)
target_link_libraries(clconform_null PRIVATE opencl_headers)
file(GENERATE OUTPUT null.icd CONTENT "$<TARGET_FILE:clconform_null>\n")
