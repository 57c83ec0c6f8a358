/* Lines that use images. They join the shared kernel of a batch of single work-items. */
#ifndef CLCONFORM_LANGUAGE_IMAGES_H
#define CLCONFORM_LANGUAGE_IMAGES_H

#include "rows.h"

/* One pixel is read or written for each extension and feature. */
void add_pixel_samples(struct line_list *lines, struct test_env env, const struct probe_batch *batch);
/* The same on the other types of image and of colour, and every query function on every type with each access
   qualifier: either for the images whose pixels are in a buffer, or for the others. */
void add_image_lines(struct line_list *lines, struct test_env env, const struct probe_batch *batch, bool in_buffers);

#endif
