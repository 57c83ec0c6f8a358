/* The arguments of the four functions that create images, in one form. */
#ifndef DEVICE_INFO_IMAGE_REQUESTS_H
#define DEVICE_INFO_IMAGE_REQUESTS_H

#include "buffers/memory_objects.h"

enum image_function {
    CREATE_IMAGE,
    CREATE_IMAGE_WITH_PROPERTIES,
    CREATE_IMAGE_2D_OR_3D,
    IMAGE_FUNCTION_COUNT,
};

struct image_request {
    enum image_function function;
    cl_context context;
    cl_mem_flags flags;
    cl_image_format format;
    cl_image_desc description;
    void *host;
    cl_mem_properties *properties;
    bool null_format;
    bool null_description;
};

/* The extent that the tests give a small image: each axis that the type uses has a length of its own. */
struct image_shape small_image_shape(cl_mem_object_type type);
/* For such an image of PLAIN_FORMAT that kernels may only read, by the newest function without properties. */
struct image_request small_image_request(struct test_env env, cl_mem_object_type type);
/* Whether the device can make that image. */
bool has_small_image(struct test_env env, cl_mem_object_type type);
struct test_outcome needs_plain_images(struct test_env *env); /* skips without it in 2D */
bool has_image_function(struct test_env env, enum image_function function, cl_mem_object_type type);

/* Gives it host memory whose rows and slices are padded or not, and returns the size of that. */
size_t give_host_memory(struct image_request *request, bool padded);
/* What suits the host memory of a buffer behind an image, and the origin of a sub-buffer behind one. */
size_t image_buffer_alignment(struct test_env env);
/* A row pitch that suits a 2D image of a buffer with these rows; 0 if the device has no such images. */
size_t pitch_in_buffer(struct test_env env, size_t row_size);

/* The distances in bytes between neighbours along the second and the third element of an origin. */
struct strides {
    size_t row;
    size_t slice;
};
struct strides strides_of_request(const struct image_request *request);

const char *image_function_name(const struct image_request *request);
cl_mem request_image(const struct image_request *request, cl_int *error);
struct test_outcome new_image(const struct image_request *request, cl_mem *image);

#endif
