/* Recorded kernels: their ranges, their arguments, and the capabilities that concern them. */
#include "support/dispatch.h"

RULE(recorded_kernel_works, .level = MUST, .spec = "api#clCommandNDRangeKernelKHR",
     .text = "A recorded kernel runs with the range, the arguments and the execution information of the time of "
             "recording. Later changes to the kernel object have no effect on it.");
RULE(command_buffer_capability, .level = MUST, .spec = "api#CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR",
     .text = "A kernel that calls printf or enqueues another can be recorded if the device reports that capability, "
             "and is refused with CL_INVALID_OPERATION if not.");

#define RECORD_KERNEL "clCommandNDRangeKernelKHR"

struct use {
    struct test_env env;
    struct dispatch dispatch;
    struct recording to;
};

static struct test_outcome finalize_and_see(struct use *use)
{
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    for (int round = 0; round < 2; round++) {
        TRY(replay(use->env, use->to.buffer));
        TRY(dispatch_has_run(&use->dispatch, 1));
    }
    return OUTCOME_OK;
}

static struct test_outcome runs(struct use *use)
{
    TRY(set_arguments(&use->dispatch));
    TRY(record_dispatch(use->to, &use->dispatch));
    return finalize_and_see(use);
}

static struct test_outcome runs_in_1d(struct use *use)
{
    use->dispatch.range.dimensions = 1;
    return runs(use);
}

static struct test_outcome runs_in_2d(struct use *use)
{
    use->dispatch.range.dimensions = 2;
    return runs(use);
}

static struct test_outcome runs_without_local_size(struct use *use)
{
    use->dispatch.range = (struct range){ 2, .global = { 2, 1 }, .offset = { 3, 4 } };
    return runs(use);
}

static struct test_outcome takes_empty_range(struct use *use)
{
    if (device_version(use->env.device) < OPENCL_VERSION(2, 1))
        return SKIPPED("an empty range is an error before OpenCL 2.1");
    use->dispatch.range = (struct range){ 2, .global = { 2, 0 } };
    return runs(use);
}

static struct test_outcome takes_null_range(struct use *use)
{
    if (device_version(use->env.device) < OPENCL_VERSION(2, 1))
        return SKIPPED("a NULL range is an error before OpenCL 2.1");
    use->dispatch.range = (struct range){ .dimensions = 2 };
    TRY(clCommandNDRangeKernelKHR(use->to.buffer, use->to.queue, NULL, use->dispatch.kernel, 2, NULL, NULL, NULL, 0,
                                  NULL, NULL, NULL));
    return finalize_and_see(use);
}

static struct test_outcome copies_its_range(struct use *use)
{
    struct dispatch *passed = scratch_copy(&use->dispatch, sizeof *passed);
    TRY(record_dispatch(use->to, passed));
    passed->range = (struct range){ 3, { 1, 1, 1 }, { 2, 1, 1 }, { 1, 1, 1 } };
    return finalize_and_see(use);
}

static struct test_outcome takes_null_buffer(struct use *use)
{
    use->dispatch.in = (struct input){ 0 };
    return runs(use);
}

static struct test_outcome takes_memory(struct use *use, enum memory_kind kind)
{
    TRY(new_output(use->env, kind, &use->dispatch.out));
    TRY(new_input(use->env, kind, 2002, &use->dispatch.in));
    return runs(use);
}

static struct test_outcome takes_sub_buffers(struct use *use)
{
    return takes_memory(use, MEMORY_SUB_BUFFER);
}

static struct test_outcome takes_svm(struct use *use)
{
    return takes_memory(use, MEMORY_SVM_COARSE_MAPPED);
}

static struct test_outcome keeps_exec_info(struct use *use)
{
    cl_kernel kernel = use->dispatch.kernel;
    struct input other = use->dispatch.in;
    void *addresses[2];
    TRY(add_far_word(use->env, &other, 3002, &addresses[1]));
    TRY(add_far_word(use->env, &use->dispatch.in, 3001, &addresses[0]));
    TRY(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &addresses[0]));
    TRY(record_dispatch(use->to, &use->dispatch));
    TRY(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &addresses[1]));
    return finalize_and_see(use);
}

static struct test_outcome ignores_later_values(struct use *use)
{
    struct dispatch later = use->dispatch;
    later.number++;
    later.vector.s[3]++;
    TRY(record_dispatch(use->to, &use->dispatch));
    TRY(set_arguments(&later));
    return finalize_and_see(use);
}

static struct test_outcome ignores_later_buffers(struct use *use)
{
    struct dispatch later = use->dispatch;
    TRY(new_output(use->env, MEMORY_BUFFER, &later.out));
    TRY(new_input(use->env, MEMORY_BUFFER, 2002, &later.in));
    TRY(record_dispatch(use->to, &use->dispatch));
    TRY(set_arguments(&later));
    TRY(finalize_and_see(use));
    return dispatch_has_run(&later, 0);
}

static struct test_outcome ignores_values_after_finalizing(struct use *use)
{
    struct dispatch later = use->dispatch;
    TRY(runs(use));
    later.number++;
    TRY(set_arguments(&later));
    TRY(replay(use->env, use->to.buffer));
    return dispatch_has_run(&use->dispatch, 1);
}

static struct test_outcome is_recorded_twice(struct use *use)
{
    struct dispatch first = use->dispatch;
    TRY(record_dispatch(use->to, &first));
    use->dispatch.number++;
    use->dispatch.range.dimensions = 2;
    TRY(new_output(use->env, MEMORY_BUFFER, &use->dispatch.out));
    TRY(set_arguments(&use->dispatch));
    TRY(record_dispatch(use->to, &use->dispatch));
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    TRY(replay(use->env, use->to.buffer));
    TRY(dispatch_has_run(&first, 1));
    return dispatch_has_run(&use->dispatch, 1);
}

static struct test_outcome leaves_the_kernel_alone(struct use *use)
{
    struct dispatch later = use->dispatch;
    const struct range *range = &later.range;
    later.number++;
    TRY(record_dispatch(use->to, &use->dispatch));
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    TRY(new_output(use->env, MEMORY_BUFFER, &later.out));
    TRY(set_arguments(&later));
    TRY(replay(use->env, use->to.buffer));
    TRY(clReleaseCommandBufferKHR(use->to.buffer));
    /* Only to clear it: a recorded kernel that writes there has its own finding. */
    (void)dispatch_has_run(&later, 0);
    TRY(clEnqueueNDRangeKernel(use->env.queue, later.kernel, 3, range->offset, range->global, range->local, 0, NULL,
                               NULL));
    TRY(clFinish(use->env.queue));
    return dispatch_has_run(&later, 1);
}

static struct test_outcome samples(struct use *use, bool changes_arguments)
{
    struct sampling sampling;
    TRY(new_sampling(use->env, false, &sampling));
    TRY(record_one_item(use->to, sampling.kernel));
    if (changes_arguments)
        TRY(clSetKernelArg(sampling.kernel, 1, sizeof(cl_mem), &sampling.images[1]));
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    TRY(replay_stores(use->env, use->to.buffer, sampling.out, FIRST_EDGE));
    TRY(replay_stores(use->env, use->to.buffer, sampling.out, FIRST_EDGE));
    return outcome_of(clReleaseCommandBufferKHR(use->to.buffer));
}

static struct test_outcome takes_image(struct use *use)
{
    return samples(use, false);
}

static struct test_outcome ignores_later_image(struct use *use)
{
    return samples(use, true);
}

static const struct way {
    const char *part;
    const char *step;
    struct test_outcome (*run)(struct use *use);
} ways[] = {
    { "1d", "a range of one dimension", runs_in_1d },
    { "2d", "a range of two dimensions", runs_in_2d },
    { "no_local_size", "a range without a local size", runs_without_local_size },
    { "empty_range", "a range of no work-items, which runs nothing", takes_empty_range },
    { "null_range", "NULL for the global size, which runs nothing", takes_null_range },
    { "reused_range", "the offset and the sizes of the time of recording", copies_its_range },
    { "null_argument", "NULL for a buffer argument", takes_null_buffer },
    { "sub_buffer_arguments", "sub-buffers as arguments", takes_sub_buffers },
    { "svm_arguments", "SVM as arguments", takes_svm },
    { "image_arguments", "an image as an argument", takes_image },
    { "exec_info", "the SVM pointers of the time of recording", keeps_exec_info },
    { "later_values", "the values that were set at recording, not later ones", ignores_later_values },
    { "later_buffers", "the buffers that were set at recording, not later ones", ignores_later_buffers },
    { "later_image", "the image that was set at recording, not a later one", ignores_later_image },
    { "values_between_runs", "the values that were set at recording, not those set after a run",
      ignores_values_after_finalizing },
    { "recorded_twice", "two commands of one kernel, each with its own arguments", is_recorded_twice },
    { "kernel_object", "a kernel object that keeps its own arguments through a run", leaves_the_kernel_alone },
};

static struct test_outcome try_way(struct test_env env, struct test_outcome (*run)(struct use *use))
{
    struct use use = { .env = env };
    TRY(new_dispatch(env, &use.dispatch));
    TRY(start_recording(env, 0, &use.to));
    return run(&use);
}

TEST(command_buffer_kernel_state, BASE_TEST, .shares_builds = true,
     .summary = "A recorded kernel keeps the range and the arguments that it was recorded with")
{
    if (!check_outcome(recorded_kernel_works, RECORD_KERNEL, "a kernel with values, buffers and local memory",
                       try_way(test_env, runs)))
        return TEST_PASS;
    for (const struct way *way = ways; way < ways + ARRAY_COUNT(ways); way++)
        check_outcome(recorded_kernel_works, text(RECORD_KERNEL ":%s", way->part), way->step,
                      try_way(test_env, way->run));
    return TEST_PASS;
}

static struct test_outcome counts_two_runs(struct test_env env, struct recording to, cl_kernel kernel, cl_mem out)
{
    TRY(record_one_item(to, kernel));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(replay_stores(env, to.buffer, out, 1));
    return replay_stores(env, to.buffer, out, 2);
}

/* The kernel adds 1 to the first word of its argument. */
static int check_capability(struct test_env env, cl_kernel kernel, cl_device_command_buffer_capabilities_khr capability)
{
    const char *name = bits_text("cl_device_command_buffer_capabilities_khr", capability);
    struct recording to;
    cl_mem out;
    test_error(new_buffer(env, 2 * sizeof(cl_uint), (cl_uint[2]){ 0 }, &out), "creating a buffer");
    test_error(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "setting an argument");
    test_error(start_recording(env, 0, &to), "creating a command buffer");
    if (has_capability(env, capability))
        check_outcome(command_buffer_capability, name, "two runs of a kernel that needs the capability",
                      counts_two_runs(env, to, kernel, out));
    else
        expect_error(command_buffer_capability, text("%s:absent", name),
                     "a kernel that needs a capability which the device lacks", record_one_item(to, kernel),
                     CL_INVALID_OPERATION);
    return TEST_PASS;
}

TEST(command_buffer_printf, BASE_TEST, .shares_builds = true,
     .summary = "A kernel that calls printf is recorded, or refused, as the device says")
{
    cl_kernel kernel;
    if (device_newest_c_version(device) < OPENCL_VERSION(1, 2))
        return skip_test("printf needs OpenCL C 1.2");
    test_error(dispatch_kernel(test_env, "print", &kernel), "building a kernel");
    return check_capability(test_env, kernel, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR);
}

static const char parent_source[] =
    "kernel void test(global uint *out)\n"
    "{\n"
    "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[0] += 1; });\n"
    "}\n";

TEST(command_buffer_device_enqueue, BASE_TEST,
     .summary = "A kernel that enqueues another is recorded, or refused, as the device says")
{
    if (device_newest_c_version(device) < OPENCL_VERSION(2, 0) || !device_fact(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES))
        return skip_test("the device has no on-device queues");
    /* The default queue stays with its context, so the test has one of its own. */
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0
    };
    cl_int error = CL_SUCCESS;
    cl_kernel kernel;
    test_error(needs_own_context(&test_env), "creating a context");
    test_error(use_recording_queue(&test_env, 0), "creating a queue");
    clCreateCommandQueueWithProperties(test_env.context, device, properties, &error);
    test_error(error, "creating the default on-device queue");
    test_error(build_kernel(test_env, parent_source, &kernel), "building a kernel that enqueues another");
    return check_capability(test_env, kernel, CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR);
}
