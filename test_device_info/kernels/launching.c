/* Enqueueing kernels, tasks and native kernels. */
#include "report.h"

#include <limits.h>
#include <string.h>

RULE(launch_errors, .level = MUST, .spec = "api#clEnqueueNDRangeKernel",
     .text = "Enqueueing a kernel gives the specified error for a kernel that is not ready, and for a range that is "
             "not valid.");
RULE(
    native_kernel_errors, .level = MUST, .spec = "api#clEnqueueNativeKernel",
    .text = "clEnqueueNativeKernel refuses a NULL function, and arguments or buffers that disagree with their counts.");

/* The arrays have room for three dimensions, and a driver must not read past `dimensions` of them. */
static struct test_outcome covers_range(struct test_env env, cl_uint dimensions, bool with_offset)
{
    size_t *arrays = scratch_copy((const size_t[]){ 10, 20, 30, 4, 3, 2, 1, 1, 1 }, 9 * sizeof(size_t));
    size_t *offset = arrays;
    size_t *global = arrays + 3;
    size_t *local = arrays + 6;
    struct report report;
    TRY(new_report(env, &report));
    report.expected[SAW_DIMENSIONS] = dimensions;
    for (cl_uint i = 0; i < dimensions; i++) {
        report.expected[SAW_LAST_ID + i] = (cl_uint)((with_offset ? offset[i] : 0) + global[i] - 1);
        report.expected[SAW_GLOBAL_SIZE + i] = (cl_uint)global[i];
    }
    for (cl_uint i = dimensions; i < 3; i++)
        local[i] = 7;
    TRY(clEnqueueNDRangeKernel(env.queue, report.kernel, dimensions, with_offset ? offset : NULL, global, local, 0,
                               NULL, NULL));
    memset(arrays, 0, 9 * sizeof *arrays);
    return saw_expected(&report);
}

static struct test_outcome runs_as_task(struct test_env env)
{
    struct report report;
    TRY(new_report(env, &report));
    TRY(clEnqueueTask(env.queue, report.kernel, 0, NULL, NULL));
    return saw_expected(&report);
}

/* Any work-item of this kernel stores a word, whatever it takes the range to be. */
static struct test_outcome runs_nothing(struct test_env env, const size_t *global)
{
    const cl_uint zero = 0;
    cl_kernel kernel;
    cl_mem out;
    cl_event event;
    TRY(kernel_named(env, "hinted", &kernel));
    TRY(new_buffer(env, sizeof zero, &zero, &out));
    TRY(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    TRY(clEnqueueNDRangeKernel(env.queue, kernel, 2, NULL, global, NULL, 0, NULL, &event));
    TRY(clWaitForEvents(1, &event));
    struct info_source source = event_info_source(env.device, event, "the event of a kernel with an empty range");
    source.variant = "empty_range";
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, CL_COMMAND_NDRANGE_KERNEL) }));
    return buffer_holds(env, out, 0, &zero, sizeof zero);
}

static cl_int enqueue_kernel(const struct work *work, cl_event *event)
{
    struct report report = *(const struct report *)work->data;
    report.env.queue = work->queue;
    return enqueue_one_item(&report, work->wait_count, work->wait_list, event);
}

static cl_int enqueue_task(const struct work *work, cl_event *event)
{
    return clEnqueueTask(work->queue, ((const struct report *)work->data)->kernel, work->wait_count, work->wait_list,
                         event);
}

TEST(kernel_launch, .setup = needs_compiler, .cost = 4, .shares_builds = true, .start = START_FIRST,
     .summary = "Kernels and tasks run over their range, as commands with events and wait lists")
{
    /* These come first, since a crash on a bad wait list repeats all that came before it. */
    struct report *reports = scratch(2 * sizeof *reports);
    test_error(new_report(test_env, &reports[0]), "setting a kernel up");
    test_error(new_report(test_env, &reports[1]), "setting a kernel up");
    const struct command_case cases[] = {
        { "clEnqueueNDRangeKernel", CL_COMMAND_NDRANGE_KERNEL,
          .work = { .enqueue = enqueue_kernel, .data = &reports[0] } },
        { "clEnqueueTask", CL_COMMAND_TASK, .work = { .enqueue = enqueue_task, .data = &reports[1] },
          .type_is_unclear = true },
    };
    check_commands(test_env, cases, ARRAY_COUNT(cases));

    for (cl_uint dimensions = 1; dimensions <= 3; dimensions++) {
        const char *range = text("a range of %u dimension%s", dimensions, dimensions > 1 ? "s" : "");
        check_outcome(kernel_runs, text("clEnqueueNDRangeKernel:%ud", dimensions), range,
                      covers_range(test_env, dimensions, false));
        if (device_version(device) >= OPENCL_VERSION(1, 1))
            check_outcome(kernel_runs, text("clEnqueueNDRangeKernel:%ud_offset", dimensions),
                          text("%s with an offset", range), covers_range(test_env, dimensions, true));
    }
    check_outcome(kernel_runs, "clEnqueueTask", "a task is one work-item", runs_as_task(test_env));
    if (device_version(device) >= OPENCL_VERSION(2, 1)) {
        check_outcome(kernel_runs, "clEnqueueNDRangeKernel:size_0", "a range with a size of 0 runs nothing",
                      runs_nothing(test_env, (const size_t[]){ 4, 0 }));
        check_outcome(kernel_runs, "clEnqueueNDRangeKernel:null_size", "a NULL range runs nothing",
                      runs_nothing(test_env, NULL));
    }
    return TEST_PASS;
}

static void check_required_size(struct test_env env, cl_mem out)
{
    cl_kernel kernel;
    if (!succeeded(kernel_named(env, "sized", &kernel), "creating a kernel") ||
        !succeeded(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "setting an argument"))
        return;
    const size_t global[] = { 4, 3, 2 };
    expect_error(launch_errors, "clEnqueueNDRangeKernel:required_size",
                 "a local size that differs from the required one in its last dimension",
                 clEnqueueNDRangeKernel(env.queue, kernel, 3, NULL, global, (const size_t[]){ 4, 3, 1 }, 0, NULL, NULL),
                 CL_INVALID_WORK_GROUP_SIZE);
    expect_error(launch_errors, "clEnqueueTask:required_size", "a kernel that requires a larger work-group",
                 clEnqueueTask(env.queue, kernel, 0, NULL, NULL), CL_INVALID_WORK_GROUP_SIZE);
}

/* What a driver accepts runs inside the step, since that may crash it. */
static cl_int launch_past_last_id(struct test_env env, cl_kernel kernel)
{
    const size_t offset = SIZE_MAX;
    const size_t global = 2;
    const size_t local = 1;
    cl_int error = clEnqueueNDRangeKernel(env.queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL);
    clFinish(env.queue);
    return error;
}

/* Its cost puts it before kernel_launch: its first calls need no build, and should meet a worker that has made none. */
TEST(kernel_launch_errors, .setup = needs_compiler, .cost = 5, .shares_builds = true, .start = START_FIRST,
     .summary = "Enqueueing refuses a kernel that is not ready, and a bad range")
{
    static const size_t ones[] = { 1, 1, 1 };
    EXPECT_NULL_REFUSED(launch_errors, clEnqueueNDRangeKernel, (queue, NULL, 1, NULL, ones, ones, 0, NULL, NULL),
                        CL_INVALID_KERNEL);
    EXPECT_NULL_REFUSED(launch_errors, clEnqueueTask, (queue, NULL, 0, NULL, NULL), CL_INVALID_KERNEL);

    struct report report;
    cl_kernel unset;
    test_error(new_report(test_env, &report), "setting a kernel up");
    test_error(kernel_named(test_env, "with_local", &unset), "creating a kernel");
    test_error(clSetKernelArg(unset, 0, sizeof(cl_mem), &report.out), "setting an argument");
    test_error(clSetKernelArg(unset, 1, sizeof(cl_uint), NULL), "setting an argument");
    cl_kernel kernel = report.kernel;
    expect_error(launch_errors, "clEnqueueNDRangeKernel:unset_argument", "a kernel whose last argument is not set",
                 clEnqueueNDRangeKernel(queue, unset, 1, NULL, ones, ones, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
    expect_error(launch_errors, "clEnqueueTask:unset_argument", "a kernel whose last argument is not set",
                 clEnqueueTask(queue, unset, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
    expect_error(launch_errors, "clEnqueueNDRangeKernel:dimensions_0", "no dimension",
                 clEnqueueNDRangeKernel(queue, kernel, 0, NULL, ones, ones, 0, NULL, NULL), CL_INVALID_WORK_DIMENSION);

    cl_version version = device_version(device);
    if (version < OPENCL_VERSION(2, 1) && version >= OPENCL_VERSION(1, 1)) {
        expect_error(launch_errors, "clEnqueueNDRangeKernel:null_size", "a NULL range, before OpenCL 2.1",
                     clEnqueueNDRangeKernel(queue, kernel, 1, NULL, NULL, NULL, 0, NULL, NULL),
                     CL_INVALID_GLOBAL_WORK_SIZE);
        expect_error(launch_errors, "clEnqueueNDRangeKernel:size_0", "a size of 0, before OpenCL 2.1",
                     clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (const size_t[]){ 0 }, NULL, 0, NULL, NULL),
                     CL_INVALID_GLOBAL_WORK_SIZE);
    }
    if (device_fact(device, CL_DEVICE_ADDRESS_BITS) <= CHAR_BIT * sizeof(size_t))
        expect_error(launch_errors, "clEnqueueNDRangeKernel:offset", "an offset and a size whose sum overflows",
                     launch_past_last_id(test_env, kernel), CL_INVALID_GLOBAL_OFFSET);
    if (has_room_for_sized(device))
        check_required_size(test_env, report.out);
    struct test_env other = test_env;
    test_error(use_spare_context(&other), "creating a second context");
    expect_error(launch_errors, "clEnqueueNDRangeKernel:other_context", "a queue of another context",
                 clEnqueueNDRangeKernel(other.queue, kernel, 1, NULL, ones, ones, 0, NULL, NULL), CL_INVALID_CONTEXT);
    return TEST_PASS;
}

struct native_arguments {
    void *first; /* each a cl_mem, which the driver replaces with its address */
    cl_uint word;
    void *second;
};

static void CL_CALLBACK store_word(void *argument)
{
    const struct native_arguments *arguments = argument;
    memcpy(arguments->second, &arguments->word, sizeof arguments->word);
    memcpy(arguments->first, arguments->second, sizeof arguments->word);
}

static void CL_CALLBACK do_nothing(MAYBE_UNUSED void *argument)
{
}

static cl_int enqueue_idle_function(const struct work *work, cl_event *event)
{
    return clEnqueueNativeKernel(work->queue, do_nothing, NULL, 0, 0, NULL, NULL, work->wait_count, work->wait_list,
                                 event);
}

enum { NATIVE_WORD = 0x12345678 };

/* Everything that it passes is overwritten once the call returns. */
static cl_int enqueue_store(const struct work *work, cl_event *event)
{
    const cl_mem *buffers = work->data;
    struct native_arguments *arguments =
        scratch_copy(&(struct native_arguments){ buffers[0], NATIVE_WORD, buffers[1] }, sizeof *arguments);
    cl_mem *list = scratch_copy(buffers, 2 * sizeof(cl_mem));
    const void **places = scratch_copy((const void *[]){ &arguments->first, &arguments->second }, 2 * sizeof(void *));
    cl_int error = clEnqueueNativeKernel(work->queue, store_word, arguments, sizeof *arguments, 2, list, places,
                                         work->wait_count, work->wait_list, event);
    arguments->word = 0;
    return error;
}

static struct test_outcome gets_a_copy(struct test_env env)
{
    const cl_uint zero = 0;
    const cl_uint word = NATIVE_WORD;
    cl_mem *buffers = scratch(2 * sizeof(cl_mem));
    struct work work = { env.queue, enqueue_store, .data = buffers };
    cl_event gate;
    TRY(new_buffer(env, sizeof zero, &zero, &buffers[0]));
    TRY(new_buffer(env, sizeof zero, &zero, &buffers[1]));
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    TRY(open_gate(gate));
    TRY(finish_background(held));
    TRY(buffer_holds(env, buffers[0], 0, &word, sizeof word));
    return buffer_holds(env, buffers[1], 0, &word, sizeof word);
}

static struct test_outcome needs_native_kernels(struct test_env *env)
{
    return device_fact(env->device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL
               ? OUTCOME_OK
               : SKIPPED("the device has no native kernels");
}

TEST(native_kernel_command, .needs = "CL_VERSION_1_2", .setup = needs_native_kernels, .cost = 1,
     .summary = "A native kernel gets a copy of its arguments, is a command like others, and refuses bad arguments")
{
    check_outcome(kernel_runs, "clEnqueueNativeKernel",
                  "a native kernel that waits gets a copy of its arguments, with two buffers", gets_a_copy(test_env));
    check_commands(test_env,
                   (&(struct command_case){ "clEnqueueNativeKernel", CL_COMMAND_NATIVE_KERNEL,
                                            .work = { .enqueue = enqueue_idle_function } }),
                   1);

    cl_mem *buffer = scratch(sizeof(cl_mem));
    test_error(new_buffer(test_env, sizeof(cl_uint), NULL, buffer), "creating a buffer");
    const void *place = buffer;
    const struct {
        const char *part, *situation;
        void *arguments;
        size_t size;
        cl_uint count;
        const cl_mem *list;
        const void **places;
    } bad[] = {
        { "size_without_arguments", "a size without arguments", .size = 4 },
        { "arguments_without_size", "arguments with a size of 0", .arguments = buffer },
        { "buffers_without_arguments", "buffers without arguments", NULL, 0, 1, buffer, &place },
        { "count_without_buffers", "a count without buffers", buffer, sizeof(cl_mem), 1, NULL, &place },
        { "count_without_places", "a count without places", buffer, sizeof(cl_mem), 1, buffer, NULL },
        { "buffers_without_count", "buffers with a count of 0", buffer, sizeof(cl_mem), 0, buffer, &place },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad); i++)
        expect_error(native_kernel_errors, text("clEnqueueNativeKernel:%s", bad[i].part), bad[i].situation,
                     clEnqueueNativeKernel(queue, do_nothing, bad[i].arguments, bad[i].size, bad[i].count, bad[i].list,
                                           bad[i].places, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    expect_error(native_kernel_errors, "clEnqueueNativeKernel:null_function", "a NULL function",
                 clEnqueueNativeKernel(queue, NULL, NULL, 0, 0, NULL, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}
