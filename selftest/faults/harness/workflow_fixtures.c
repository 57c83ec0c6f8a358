/* Drivers that the self-tests of --repeat, --write-baseline and the habits of the Khronos CTS run on. */
#include "fault.h"

#include <stdio.h>
#include <stdlib.h>

/* The processes count themselves in the file CLCONFORM_FAULT_COUNTER, one byte each. */
static long count_process(void)
{
    const char *path = getenv("CLCONFORM_FAULT_COUNTER");
    FILE *counter = path ? fopen(path, "a") : NULL;
    if (!counter)
        return 0;
    fputc('.', counter);
    long number = ftell(counter);
    fclose(counter);
    return number;
}

FIXTURE(parameter_size_short_at_times, .expect = "")
{
    if (count_process() % 3 == 2)
        set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1023);
}

FIXTURE(has_the_name_in_a_variable, .expect = "")
{
    const char *name = getenv("CLCONFORM_FAULT_NAME");
    set_string(DEVICES, CL_DEVICE_NAME, name ? name : "");
}

FIXTURE(second_device_has_a_newer_driver, .environment = TWO_DEVICES)
{
    set_string(DEVICE(1), CL_DRIVER_VERSION, "9.9");
}

static cl_int refuse_loudly(struct request request)
{
    (void)request;
    puts("self-check FAILED");
    return CL_DEVICE_PARTITION_FAILED;
}

FIXTURE(says_failed_everywhere, .expect = "")
{
    set_string(DEVICES, CL_DEVICE_NAME, "FAILEDFAILED");
    intercept(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, refuse_loudly);
}

/* For the example of a vendor's suite. */
FIXTURE(command_buffers_run_nothing, .on = "fixed")
{
    skip_call("clEnqueueCommandBufferKHR");
}

static void die_without_devices(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_devices") == 0)
        crash();
    call_below(call);
}

FIXTURE(dies_in_a_context_of_no_devices, .on = "fixed")
{
    intercept_calls("clCreateContext", die_without_devices);
}

FIXTURE(dies_in_every_context, .on = "fixed")
{
    crash_in("clCreateContext");
}

/* One byte less in each process, which counts itself as above. */
FIXTURE(parameter_size_shrinks, .on = "fixed")
{
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1000 - (size_t)count_process());
}

static void drop_last_format(struct api_call *call)
{
    cl_uint *count = ARGUMENT(call, cl_uint *, "num_image_formats");
    call_below(call);
    if (count && *count)
        --*count;
}

FIXTURE(lists_one_format_fewer, .on = "fixed")
{
    intercept_calls("clGetSupportedImageFormats", drop_last_format);
}
