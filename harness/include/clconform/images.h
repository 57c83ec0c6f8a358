/* The images of trials. */
#ifndef CLCONFORM_TRIAL_IMAGES_H
#define CLCONFORM_TRIAL_IMAGES_H

#include "trials.h"

#define NO_IMAGES "the device has no images"

#define NO_PLAIN_FORMAT "the device does not list the format that the trial needs"

/* Every device with images has this format, except for some uses. */
#define PLAIN_FORMAT ((cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 })
enum { PLAIN_PIXEL_SIZE = 4, LARGEST_PIXEL_SIZE = sizeof(cl_float4) };

#define REQUIREMENTS "cl_ext_image_requirements_info"
#define REQUIREMENTS_FUNCTION "clGetImageRequirementsInfoEXT"

struct image_shape {
    cl_mem_object_type type;
    size_t extent[3]; /* as a region: the layers of an array follow its last dimension, and the rest are 1 */
    cl_mem buffer;    /* that holds the pixels, or NULL */
    size_t row_pitch; /* in that buffer, or 0 */
};

bool has_images(struct rig rig);
/* Whether the version and the profile give a device with images this type. */
bool has_image_type(struct rig rig, cl_mem_object_type type);

/* What a read-only image needs, by a query of REQUIREMENTS whose type is size_t. CL_BLOCKED without the function. */
cl_int ask_requirement(struct rig rig, cl_image_format format, struct image_shape shape, cl_uint query, size_t *value);
/* Uses the function that the device's version has. `image` may be NULL. */
cl_int create_image(struct rig rig, cl_mem_flags flags, cl_image_format format, struct image_shape shape,
                    cl_mem *image);
/* An image of PLAIN_FORMAT that is one pixel high. */
cl_int create_plain_row(struct rig rig, cl_mem_flags flags, size_t width, cl_mem *image);

/* These move `count` pixels of one row, from `origin` on; NULL stands for the first pixel. */
cl_int write_pixels(struct rig rig, cl_mem image, const size_t *origin, size_t count, const void *pixels);
cl_int read_pixels(struct rig rig, cl_mem image, const size_t *origin, size_t count, void *pixels);

struct format_list {
    const cl_image_format *items;
    size_t count;
};

cl_int list_formats(struct rig rig, cl_mem_flags flags, cl_mem_object_type type, struct format_list *list);
bool format_list_has(struct format_list list, cl_image_format format);
bool lists_format(struct rig rig, cl_mem_flags flags, cl_mem_object_type type, cl_image_format format);
const char *format_text(cl_image_format format);

#endif
