/* Tests whose outcome selftest/cli/test_wrappers.py and test_trace.py know. */
#include "testlib.h"

RULE(probe_call, .level = MUST, .spec = "api#valid-usage", .text = "The call has its effect.");

static cl_int copy_nothing(const cl_command_properties_khr *properties)
{
    return clCommandCopyBufferKHR(NULL, NULL, properties, NULL, NULL, 3, 5, 7, 0, NULL, NULL, NULL);
}

TEST(records_commands, .summary = "Fills and copies through a command buffer, and keeps two references to it")
{
    const cl_uint pattern = 0x12345678;
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 2 * sizeof pattern, NULL, &error);
    test_error(error, "creating a buffer");
    cl_command_buffer_khr commands = clCreateCommandBufferKHR(1, &queue, NULL, &error);
    test_error(error, "creating a command buffer");
    test_error(clRetainCommandBufferKHR(commands), "retaining it");
    cl_sync_point_khr filled;
    test_error(clCommandFillBufferKHR(commands, NULL, NULL, buffer, &pattern, sizeof pattern, 0, sizeof pattern, 0,
                                      NULL, &filled, NULL),
               "recording a fill");
    test_error(clCommandCopyBufferKHR(commands, NULL, NULL, buffer, buffer, 0, sizeof pattern, sizeof pattern, 1,
                                      &filled, NULL, NULL),
               "recording a copy");
    test_error(clFinalizeCommandBufferKHR(commands), "finalizing");
    cl_event done;
    test_error(clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, &done), "enqueuing");
    cl_uint copy = 0;
    test_error(clEnqueueReadBuffer(queue, buffer, CL_TRUE, sizeof copy, sizeof copy, &copy, 1, &done, NULL), "reading");
    check_that(probe_call, "clCommandCopyBufferKHR", copy == pattern, "the pattern", text("0x%x", copy));
    return TEST_PASS;
}

TEST(copies, .summary = "Makes a check, and a call whose result it ignores")
{
    test_error(clFinish(queue), "finishing");
    copy_nothing(NULL);
    log_info("went on");
    return TEST_PASS;
}

TEST(copies_with_properties, .summary = "Passes what older revisions have no parameter for")
{
    test_error(copy_nothing((const cl_command_properties_khr[]){ 0 }), "copying");
    return TEST_PASS;
}

static void copy_on_a_thread(void *code)
{
    *(cl_int *)code = copy_nothing(NULL);
}

TEST(copies_on_a_thread, .summary = "Makes its first call of an extension on another thread")
{
    cl_int *code = scratch(sizeof *code);
    task_join(task_start(copy_on_a_thread, code));
    check_that(probe_call, "clCommandCopyBufferKHR", *code == CL_SUCCESS, "CL_SUCCESS", error_text(*code));
    return TEST_PASS;
}

PEER_ROLE(copier)
{
    cl_int code = device ? copy_nothing(NULL) : CL_DEVICE_NOT_FOUND;
    channel_send(channel, &code, sizeof code, -1);
}

TEST(copies_in_a_peer, .summary = "Calls an extension in another process")
{
    struct channel *peer = peer_start("copier", device);
    cl_int code = CL_INVALID_VALUE;
    if (peer)
        channel_receive(peer, &code, sizeof code, &(int){ -1 });
    check_that(probe_call, "clCommandCopyBufferKHR", code == CL_SUCCESS, "CL_SUCCESS", error_text(code));
    return TEST_PASS;
}

TEST(copies_if_it_can, .summary = "Can do without the function")
{
    test_error(clFinish(queue), "finishing");
    if (can_call("clCommandCopyBufferKHR"))
        test_error(copy_nothing(NULL), "copying");
    return TEST_PASS;
}

TEST(updates_commands, .summary = "Updates two commands")
{
    const cl_mutable_dispatch_config_khr configs[] = { { .work_dim = 2 }, { .work_dim = 3 } };
    const cl_command_buffer_update_type_khr types[] = { CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
                                                        CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR };
    test_error(clUpdateMutableCommandsKHR(NULL, 2, types, (const void *[]){ &configs[0], &configs[1] }), "updating");
    return TEST_PASS;
}

TEST(sets_a_device_pointer, .summary = "Passes an address by value")
{
    test_error(clSetKernelArgDevicePointerEXT(NULL, 0, 4096), "setting it");
    return TEST_PASS;
}

TEST(leaves_a_semaphore, .summary = "Keeps two of three references")
{
    const cl_semaphore_properties_khr properties[] = { CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0 };
    cl_int error;
    cl_semaphore_khr semaphore = clCreateSemaphoreWithPropertiesKHR(context, properties, &error);
    test_error(error, "creating a semaphore");
    test_error(clRetainSemaphoreKHR(semaphore), "retaining it");
    test_error(clRetainSemaphoreKHR(semaphore), "retaining it again");
    test_error(clReleaseSemaphoreKHR(semaphore), "releasing it once");
    return TEST_PASS;
}

TEST(leaves_an_allocation, .summary = "Frees one allocation, has another freed, and leaves a third")
{
    void *addresses[3];
    for (size_t i = 0; i < ARRAY_COUNT(addresses); i++)
        addresses[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
    clSVMFree(context, addresses[0]);
    test_error(clEnqueueSVMFree(queue, 1, &addresses[1], NULL, NULL, 0, NULL, NULL), "enqueuing a free");
    return TEST_PASS;
}

TEST(outlives_its_context, .summary = "Releases a context that still has an allocation")
{
    cl_int error;
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    test_error(error, "creating a context");
    clSVMAlloc(own, CL_MEM_READ_WRITE, 64, 0);
    test_error(clReleaseContext(own), "releasing it");
    return TEST_PASS;
}

TEST(asks_for_no_counts, .summary = "Makes kernels and sub-devices in lists with room to spare")
{
    const cl_device_partition_property one[] = { CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                 CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0 };
    cl_device_id parts[] = { device, device };
    test_error(clCreateSubDevices(device, one, 2, parts, NULL), "partitioning");
    struct build build = build_source(context, device, "kernel void a(void) {} kernel void b(void) {}", "");
    cl_kernel kernels[3] = { 0 };
    test_error(clCreateKernelsInProgram(build.program, 3, kernels, NULL), "creating its kernels");
    return TEST_PASS;
}

TEST(leaves_a_queue, .summary = "Makes a context and a queue")
{
    test_error(needs_own_context(&test_env), "creating a context and a queue");
    return TEST_PASS;
}

TEST(leaves_a_sub_device, .summary = "Makes a sub-device, with a context and a queue")
{
    const cl_device_partition_property one[] = { CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                 CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0 };
    test_error(clCreateSubDevices(device, one, 1, &test_env.device, NULL), "partitioning");
    test_error(needs_own_context(&test_env), "creating a context and a queue");
    return TEST_PASS;
}

TEST(tidies_before_judging, .summary = "Makes another call between a failure and its test_error")
{
    cl_int error;
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, &error);
    clFinish(queue);
    test_error(error, "creating an empty buffer");
    return TEST_PASS;
}

TEST(asks_for_the_version, .summary = "Has a buffer and an open step when it asks")
{
    cl_int error;
    clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, &error);
    check_that(probe_call, "before", error != CL_SUCCESS, "a failure", "a success");
    if (step_begin("cl_probe", "asking"))
        log_info("went on with %s", version_text(device_version(device)));
    check_that(probe_call, "after", error != CL_SUCCESS, "a failure", "a success");
    return TEST_PASS;
}

TEST(makes_buffers_in_steps, .summary = "Makes several calls in steps of their own")
{
    cl_int error;
    if (step_begin("clCreateBuffer", "with 0 bytes")) {
        clCreateBuffer(context, CL_MEM_READ_ONLY, 0, NULL, &error);
        step_end();
    }
    if (step_begin("clCreateBuffer", text("with %d bytes", num_elements))) {
        clCreateBuffer(context, CL_MEM_READ_ONLY, (size_t)num_elements, NULL, &error);
        step_end();
    }
    if (step_begin("clCreateBuffer:flags", "with flags that conflict")) {
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &error);
        step_end();
    }
    if (step_begin("cl_probe", "using it")) {
        clCreateUserEvent(context, &error);
        clCreateBuffer(context, CL_MEM_WRITE_ONLY, 8, NULL, &error);
        step_end();
    }
    test_error(clFinish(queue), "finishing");
    return TEST_PASS;
}

static void finish_on_a_thread(void *queue)
{
    clFinish(queue);
}

TEST(hangs_on_a_thread, .summary = "Makes many calls while one waits for ever")
{
    cl_int error;
    cl_event gate = clCreateUserEvent(context, &error);
    test_error(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL), "holding the queue");
    struct task *task = task_start(finish_on_a_thread, queue);
    for (;;) {
        clRetainContext(context);
        clReleaseContext(context);
        if (task_ends_within(task, 10))
            return TEST_FAIL;
    }
}

TEST(copies_data, .summary = "Makes objects that it does not need, and then judges a copy")
{
    struct test_env env = { device, context, queue };
    const unsigned char *bytes = new_pattern(4096, 7);
    cl_mem buffers[3];
    for (size_t i = 0; i < ARRAY_COUNT(buffers); i++)
        test_error(new_buffer(env, 4096, bytes, &buffers[i]).error, "creating a buffer");
    clCreateUserEvent(context, NULL);
    test_error(clEnqueueCopyBuffer(queue, buffers[0], buffers[2], 4000, 0, 16, 0, NULL, NULL), "copying");
    struct test_outcome copied = buffer_holds(env, buffers[2], 0, bytes + 4000, 16);
    check_that(probe_call, "clEnqueueCopyBuffer", copied.kind == OUTCOME_SUCCEEDED, "the bytes at the offset",
               copied.seen);
    return TEST_PASS;
}

TEST(builds_nonsense, .summary = "Builds what no compiler takes")
{
    struct build build = build_source(context, device, "kernel void k(void) { nonsense; } /* ?\?/ \" */\n", "-w");
    check_that(probe_call, "clBuildProgram", build.program, "a program", build_failure_text(build));
    return TEST_PASS;
}
