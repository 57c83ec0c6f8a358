/* The file or folder of --write-baseline. On failure each function gives a message, which the caller frees. */
#ifndef CLCONFORM_BASELINE_OUTPUT_H
#define CLCONFORM_BASELINE_OUTPUT_H

#include "baseline_update.h"

#include <stdio.h>

struct updated_file {
    char *path;
    bool existed;
    struct buffer old_text;
    const char *name_in_baseline;
};

/* Set `path` and `renews_pins` in a zeroed one. */
struct baseline_output {
    const char *path;
    bool renews_pins;
    ARRAY_OF(struct updated_file) files;
    bool written;
    struct update_counts counts;
};

/* Before the run: each file that exists becomes part of the run's baseline. */
bool baseline_output_open(struct baseline_output *output, struct baseline *baseline, char **error);
/* It leaves the files alone unless the run is whole. */
bool baseline_output_write(struct baseline_output *output, const struct baseline *baseline, const struct run *run,
                           FILE *standard_output, char **error);
void baseline_output_describe(const struct baseline_output *output, FILE *stream);
void baseline_output_free(struct baseline_output *output);

#endif
