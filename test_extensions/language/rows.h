/* Tables of OpenCL C text, and how a row becomes the probes that one device owes.

   A row's pattern is "NEEDS: TEXT" or "NEEDS: [ASIDE] TEXT". Its bindings, such as "T,U=int,uint|long,ulong;N=|2;",
   repeat it for each choice, with $T, $U and $N replaced. A choice may hold the variables of later bindings, and writes
   a comma as ~.

   Every word of the result can ask for a claim: the name of an extension or a feature, CL_VERSION_x_y, or a word of
   the language such as `double4`. The line is left out if the device lacks one of them, if it asks for none, or if it
   meets one of the device's gaps[]. Its subject is the last of them in claims[]. */
#ifndef CLCONFORM_LANGUAGE_ROWS_H
#define CLCONFORM_LANGUAGE_ROWS_H

#include "claims.h"

struct row {
    const char *pattern;
    const char *bindings;
};

struct line {
    struct probe probe; /* with the subject, what it relies on, the text as its name, and the pragmas that it needs */
    const char *aside;  /* or NULL */
    size_t claim;       /* the subject's index in claims[] */
    bool loose;         /* something that it needs is claimed loosely */
    size_t order;       /* in which it was added */
    const struct image_sample *image_sample; /* or NULL */
};

struct line_list {
    struct line *items;
    size_t count;
    size_t capacity;
};

void add_lines(struct line_list *lines, cl_device_id device, const struct row *rows, size_t row_count);

/* Runs the lines' probes as one batch in the newest OpenCL C, in the order of their claims, and records for each
   subject whether they built. The lines are in that order afterwards, with their outcomes. */
void run_lines(cl_device_id device, cl_context context, cl_command_queue queue, struct line_list lines,
               struct probe_batch batch);

/* Records that a line's kernel ran and gave the right result. `actual` is NULL if it did. */
void check_sample(const struct line *line, cl_int error, const char *expected, const char *actual);

void add_overload_lines(struct line_list *lines, cl_device_id device);
void add_enqueue_lines(struct line_list *lines, cl_device_id device);

/* Each of these lines has a kernel of its own, which check_image_sample() runs once it is built. */
void add_image_samples(struct line_list *lines, cl_device_id device, cl_context context);
void check_image_sample(cl_device_id device, cl_context context, cl_command_queue queue, const struct line *line);

#endif
