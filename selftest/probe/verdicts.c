/* Tests whose outcome selftest/cli/test_harness.py knows. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

RULE(probe_error, .level = MUST, .spec = "api#clGetDeviceInfo", .text = "The probe holds.");
RULE(probe_warning, .level = SHOULD, .spec = "api#clGetDeviceInfo", .text = "The probe had better hold.");

TEST(checks_nothing, .summary = "Returns at once")
{
    return TEST_PASS;
}

TEST(only_reads_the_record, .summary = "Has a prerequisite, and no check")
{
    cl_ulong units;
    test_error(device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, &units), "reading the compute units");
    return TEST_PASS;
}

TEST(goes_on_after_failing, .summary = "Fails four checks and passes one")
{
    cl_ulong type;
    test_error(device_number(device, CL_DEVICE_TYPE, &type), "reading the type");
    check(probe_error, type == 0, "the type is %s", bits_text("cl_device_type", type));
    check_that(probe_error, "clFinish", clFinish(queue) != CL_SUCCESS, "one thing", "another");
    check_error(probe_error, "clFinish", "a valid queue", clFinish(queue), CL_INVALID_VALUE, CL_INVALID_CONTEXT);
    check_that(probe_warning, "a name\nwith\x1b[0m\xff", !context, "no context", "a context");
    check_that(probe_error, "clFlush", clFlush(queue) == CL_SUCCESS, "success", "an error");
    return TEST_PASS;
}

TEST(stops_at_a_prerequisite, .summary = "Makes an invalid call")
{
    cl_int err;
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, &err);
    test_error(err, "creating an empty buffer");
    log_info("went on");
    return TEST_PASS;
}

TEST(fails_like_the_cts, .summary = "Logs an error and returns TEST_FAIL")
{
    log_error("ERROR: %d elements differ\n", num_elements);
    return TEST_FAIL;
}

TEST(skips_like_the_cts, .summary = "Logs why and returns TEST_SKIPPED_ITSELF")
{
    log_info("Not today.\n");
    return TEST_SKIPPED_ITSELF;
}

TEST(skips_after_failing, .summary = "A skip must not hide a finding")
{
    check_that(probe_error, "clFlush", !queue, "no queue", "a queue");
    return skip_test("too late");
}

TEST(needs_the_mali_extension, .needs = "cl_arm_integer_dot_product_int8", .summary = "Runs where that is assumed")
{
    check_that(probe_error, "CL_DEVICE_NAME", strcmp(device_gpu_target(device), "mali-g76") == 0, "mali-g76",
               device_gpu_target(device));
    return TEST_PASS;
}

TEST(prints_the_record, .queries_only = true, .summary = "Logs the cached facts")
{
    log_info("%s available=%d version=%s c=%s embedded=%d units=%u target=%s", device_type_name(device),
             device_is_available(device), version_text(device_version(device)), version_text(device_c_version(device)),
             device_is_embedded(device), device_compute_units(device), device_gpu_target(device));
    log_info("semaphore=%d sync_fd=%d", device_has_extension(device, "cl_khr_external_semaphore"),
             device_has_extension(device, "cl_khr_external_semaphore_sync_fd"));
    const struct name_set *languages = device_il_versions(device);
    for (size_t i = 0; i < languages->count; i++)
        log_info("%s %s", languages->items[i].name, version_text(languages->items[i].version));
    check_that(probe_error, "clCreateContext", !context && !queue, "no context", "a context");
    return TEST_PASS;
}

static void CL_CALLBACK log_destruction(cl_mem memory, void *name)
{
    (void)memory;
    log_info("%s", (const char *)name);
}

TEST(logs_a_detail, .summary = "Logs one line for all, and one for -v")
{
    log_detail("the fine print");
    log_info("the headline");
    return skip_test("it only logs");
}

static void log_step(void *name)
{
    log_info("%s", (const char *)name);
}

TEST(leaves_everything_behind, .summary = "Returns with objects alive and work gated")
{
    static char names[][20] = { "last", "buffer destroyed", "first" };
    release_later(log_step, names[0]);
    cl_int err;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, &err);
    test_error(err, "creating a buffer");
    test_error(clRetainMemObject(buffer), "retaining it");
    test_error(clRetainMemObject(buffer), "retaining it again");
    test_error(clReleaseMemObject(buffer), "releasing it once");
    test_error(clSetMemObjectDestructorCallback(buffer, log_destruction, names[1]), "watching it");

    cl_event gate = clCreateUserEvent(context, &err);
    test_error(err, "creating a gate");
    cl_event marker;
    test_error(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker), "queueing behind it");
    on_test_end(log_step, names[2]);
    return TEST_PASS;
}

TEST(has_endless_findings, .queries_only = true, .summary = "Fails more checks than a result holds")
{
    for (int i = 0; i < 20000; i++)
        check_that(probe_error, text("cl_probe_%d", i), i < 0, "less than 0", text("%d", i));
    return TEST_PASS;
}

TEST(aborts_by_itself, .summary = "Dies outside any call, after a finding")
{
    check_that(probe_error, "clFlush", clFlush(queue) != CL_SUCCESS, "an error", "success");
    abort();
}
