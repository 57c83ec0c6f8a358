/* Making images, and moving their pixels. */
#ifndef CLCONFORM_IMAGES_H
#define CLCONFORM_IMAGES_H

#include "clconform/outcomes.h"

#define NO_IMAGES "the device has no images"

#define NO_PLAIN_FORMAT "the device does not list the format that the test needs"

/* Every device with images has this format, except for some uses. */
#define PLAIN_FORMAT ((cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 })
enum { PLAIN_PIXEL_SIZE = 4, LARGEST_PIXEL_SIZE = sizeof(cl_float4) };

struct image_shape {
    cl_mem_object_type type;
    size_t extent[3]; /* as a region: the layers of an array follow its last dimension, and the rest are 1 */
    cl_mem buffer;    /* that holds the pixels, or NULL */
    size_t row_pitch; /* in that buffer, or 0 */
};

enum { IMAGE_TYPE_COUNT = 6 };
extern const cl_mem_object_type every_image_type[IMAGE_TYPE_COUNT];
const char *image_type_name(cl_mem_object_type type); /* for a subject: "image2d_array" */
size_t image_axes(cl_mem_object_type type);           /* how many elements of an origin it uses */
bool has_slice_pitch(cl_mem_object_type type);

bool has_images(struct test_env env);
/* Whether the version and the profile give a device with images this type. */
bool has_image_type(struct test_env env, cl_mem_object_type type);

cl_image_desc image_description(struct image_shape shape);
/* Uses the function that the device's version has. `image` may be NULL. */
cl_int create_image(struct test_env env, cl_mem_flags flags, cl_image_format format, struct image_shape shape,
                    cl_mem *image);
/* An image of PLAIN_FORMAT that is one pixel high. */
cl_int create_plain_row(struct test_env env, cl_mem_flags flags, size_t width, cl_mem *image);

/* These move `count` pixels of one row, from `origin` on; NULL stands for the first pixel. */
cl_int write_pixels(struct test_env env, cl_mem image, const size_t *origin, size_t count, const void *pixels);
cl_int read_pixels(struct test_env env, cl_mem image, const size_t *origin, size_t count, void *pixels);

struct format_list {
    const cl_image_format *items;
    size_t count;
};

cl_int list_formats(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, struct format_list *list);
bool format_list_has(struct format_list list, cl_image_format format);
bool lists_format(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, cl_image_format format);
const char *format_text(cl_image_format format);
/* 0 for an extension's format, and for padded orders that the specification gives no plain size. */
size_t format_pixel_size(cl_image_format format);

#endif
