/* One program made of some of a batch's probes. */
#ifndef CLCONFORM_PROBE_PROGRAM_H
#define CLCONFORM_PROBE_PROGRAM_H

#include "harness.h"

struct probe_bench {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    struct probe_batch batch;
};

struct probe_set {
    struct probe **items;
    size_t count;
};

struct probe_result {
    enum probe_outcome outcome;
    const char *failure;
    const char *log;
    cl_int error;
};

/* Builds and runs the set. On success the probes get their words and program. An empty set tries the shared kernel. */
struct probe_result probe_program_try(const struct probe_bench *bench, struct probe_set set);

/* What a failed build's log says of a probe. Both are guesses, good only for choosing what to try next. */
bool probe_log_points_to(const struct probe_bench *bench, const char *log, const struct probe *probe, bool exactly);
size_t mangled_mentions(const char *log, const char *function, const char *mangled_start);

#endif
