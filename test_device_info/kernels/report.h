/* Running the kernel "report", which stores the arguments and the range that it saw. */
#ifndef DEVICE_INFO_REPORT_H
#define DEVICE_INFO_REPORT_H

#include "kernel_program.h"

DECLARE_RULE(kernel_runs);

struct report {
    struct test_env env;
    cl_kernel kernel;
    cl_mem out;
    cl_uint expected[SAW_WORDS]; /* in the host's byte order */
};

/* A kernel with all its arguments set, from variables that are then overwritten. It expects one work-item. */
struct test_outcome new_report(struct test_env env, struct report *report);
/* Each also updates what is expected. */
struct test_outcome set_word(struct report *report, cl_uint word);
struct test_outcome set_new_output(struct report *report);

cl_int enqueue_one_item(const struct report *report, cl_uint wait_count, const cl_event *wait_list, cl_event *event);
struct test_outcome saw_expected(const struct report *report);
struct test_outcome runs_as_expected(const struct report *report);

#endif
