/* The file of --write-baseline. On failure each function gives a message, which the caller frees. */
#ifndef CLCONFORM_BASELINE_OUTPUT_H
#define CLCONFORM_BASELINE_OUTPUT_H

#include "baseline_update.h"

#include <stdio.h>

/* Set `path` in a zeroed one. */
struct baseline_output {
    const char *path;
    bool existed;
    struct buffer old_text;
    const char *name_in_baseline;
    bool written;
    struct baseline_update update;
};

/* Before the run: if the file exists, it becomes part of the run's baseline. */
bool baseline_output_open(struct baseline_output *output, struct baseline *baseline, char **error);
/* It leaves the file alone unless the run is whole. */
bool baseline_output_write(struct baseline_output *output, const struct baseline *baseline, const struct run *run,
                           FILE *standard_output, char **error);
void baseline_output_describe(const struct baseline_output *output, FILE *stream);
void baseline_output_free(struct baseline_output *output);

#endif
