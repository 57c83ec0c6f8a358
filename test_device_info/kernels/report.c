#include "report.h"

#include <string.h>

SHARED_RULE(kernel_runs, .level = MUST, .spec = "api#_executing_kernels",
            .text = "A kernel runs over the range that it was enqueued with, and sees the arguments that it had then.");

static struct test_outcome set_words(struct report *report, cl_uint index, cl_uint last, size_t count)
{
    cl_uint words[4] = { 0 };
    words[count - 1] = last;
    exchange_byte_order(report->env.device, words, sizeof *words, count);
    void *value = scratch_copy(words, sizeof words);
    TRY(clSetKernelArg(report->kernel, index, count * sizeof *words, value));
    memset(value, 0xEE, sizeof words);
    return OUTCOME_OK;
}

static struct test_outcome set_buffer(struct report *report, cl_uint index, cl_uint word)
{
    cl_mem *buffer = scratch(sizeof(cl_mem));
    exchange_byte_order(report->env.device, &word, sizeof word, 1);
    TRY(new_buffer(report->env, sizeof word, &word, buffer));
    TRY(clSetKernelArg(report->kernel, index, sizeof(cl_mem), buffer));
    *buffer = NULL;
    return OUTCOME_OK;
}

struct test_outcome set_word(struct report *report, cl_uint word)
{
    report->expected[SAW_WORD] = word;
    return set_words(report, ARGUMENT_WORD, word, 1);
}

struct test_outcome set_new_output(struct report *report)
{
    const cl_uint zeros[SAW_WORDS] = { 0 };
    TRY(new_buffer(report->env, sizeof zeros, zeros, &report->out));
    return outcome_of(clSetKernelArg(report->kernel, ARGUMENT_OUT, sizeof(cl_mem), &report->out));
}

struct test_outcome new_report(struct test_env env, struct report *report)
{
    *report = (struct report){ env, .expected = { 11, 12, 0xC3, 14, 15, 16, 1, 0, 0, 0, 1, 1, 1 } };
    const cl_uint *expected = report->expected;
    TRY(kernel_named(env, "report", &report->kernel));
    TRY(set_new_output(report));
    TRY(set_buffer(report, ARGUMENT_IN, expected[SAW_IN]));
    TRY(set_buffer(report, ARGUMENT_CONSTANT, expected[SAW_CONSTANT]));
    TRY(clSetKernelArg(report->kernel, ARGUMENT_LOCAL, sizeof(cl_uint), NULL));
    TRY(clSetKernelArg(report->kernel, ARGUMENT_BYTE, 1, &(cl_uchar){ (cl_uchar)expected[SAW_BYTE] }));
    TRY(set_words(report, ARGUMENT_VECTOR, expected[SAW_VECTOR], 4));
    TRY(set_words(report, ARGUMENT_STRUCT, expected[SAW_STRUCT], 4));
    return set_word(report, expected[SAW_WORD]);
}

cl_int enqueue_one_item(const struct report *report, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const size_t one = 1;
    return clEnqueueNDRangeKernel(report->env.queue, report->kernel, 1, NULL, &one, &one, wait_count, wait_list, event);
}

struct test_outcome saw_expected(const struct report *report)
{
    static const char *const names[SAW_WORDS] = {
        "the global pointer's word",
        "the constant pointer's word",
        "the uchar",
        "the uint4's last element",
        "the structure's last member",
        "the uint",
        "get_work_dim()",
        "the last get_global_id(0)",
        "the last get_global_id(1)",
        "the last get_global_id(2)",
        "get_global_size(0)",
        "get_global_size(1)",
        "get_global_size(2)",
    };
    cl_uint saw[SAW_WORDS];
    TRY(clEnqueueReadBuffer(report->env.queue, report->out, CL_TRUE, 0, sizeof saw, saw, 0, NULL, NULL));
    exchange_byte_order(report->env.device, saw, sizeof *saw, SAW_WORDS);
    for (size_t i = 0; i < SAW_WORDS; i++) {
        if (saw[i] != report->expected[i])
            return WRONG("%s was %s, not %u", names[i], saw[i] < 1000 ? text("%u", saw[i]) : "another value",
                         report->expected[i]);
    }
    return OUTCOME_OK;
}

struct test_outcome runs_as_expected(const struct report *report)
{
    TRY(enqueue_one_item(report, 0, NULL, NULL));
    return saw_expected(report);
}
