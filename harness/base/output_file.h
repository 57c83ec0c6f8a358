/* Writing a file so that a failure never destroys the one that was there. */
#ifndef CLCONFORM_OUTPUT_FILE_H
#define CLCONFORM_OUTPUT_FILE_H

#include "clconform/common.h"

#include <stdio.h>

/* In the order in which a failure is least costly: a file can be written again, and a stream cannot. */
enum output_kind {
    OUTPUT_FILE,   /* replaced in one step */
    OUTPUT_DEVICE, /* a device, a pipe or a descriptor such as /dev/fd/3: added to, as are the next two */
    OUTPUT_STANDARD_ERROR,
    OUTPUT_STANDARD_OUTPUT, /* "-", or any path that leads there */
};
enum output_kind output_kind(const char *path);
bool is_standard_output(const char *path);

const char *path_base_name(const char *path);
/* Whether the two paths lead to one file, which need not exist yet. A device such as /dev/null is no file. */
bool is_same_file(const char *left, const char *right);

/* On failure each of these gives false and a message, which the caller frees. */

/* Finds out before a long run whether the path can be written. It leaves nothing behind. */
bool output_file_probe(const char *path, char **error);

bool output_file_write(const char *path, FILE *standard_output, void (*write)(FILE *stream, const void *data),
                       const void *data, char **error);

/* Takes back a file that was written. */
void output_file_remove(const char *path);

#endif
