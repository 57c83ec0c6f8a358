/* Drivers that are right, with other revisions and capabilities. */
#include "command_buffer_faults.h"

#define ALL_TESTS .tests = "extensions.command_buffer_* extensions.mutable_*"

LEGAL(command_buffers_0_9_7, .on = "command_buffers",
      .tests = "command_buffer_info command_buffer_enqueue* command_buffer_repeated_use command_buffer_in_order "
               "mutable_dispatch_sequences")
{
    add_extension(PLATFORM | DEVICES, BASE_EXTENSION, VERSION(0, 9, 7));
    add_extension(PLATFORM | DEVICES, MUTABLE_EXTENSION, VERSION(0, 9, 3));
}

/* Every option is left out, and its queues must profile and be in order. */
LEGAL(least_command_buffers, .on = "command_buffers", ALL_TESTS)
{
    add_extension(PLATFORM | DEVICES, BASE_EXTENSION, VERSION(0, 9, 6));
    add_extension(PLATFORM | DEVICES, MUTABLE_EXTENSION, VERSION(0, 9, 3));
    add_extension(PLATFORM | DEVICES, MULTI_DEVICE_EXTENSION, VERSION(0, 9, 1));
    set_ulong(PLATFORM, PLATFORM_CAPABILITIES, 0);
    set_ulong(DEVICES, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, 0);
    set_ulong(DEVICES, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, CL_QUEUE_PROFILING_ENABLE);
    set_ulong(DEVICES, SUPPORTED_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    set_ulong(DEVICES, CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, 0);
}

LEGAL(command_buffers_alone, .on = "command_buffers",
      .tests = "command_buffer_*errors command_buffer_info command_buffer_repeated_use command_buffer_buffers")
{
    remove_extension(PLATFORM | DEVICES, MUTABLE_EXTENSION);
    remove_extension(PLATFORM | DEVICES, MULTI_DEVICE_EXTENSION);
    set_ulong(DEVICES, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, 0);
}

LEGAL(command_buffers_only_out_of_order, .on = "command_buffers", ALL_TESTS)
{
    set_ulong(DEVICES, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

LEGAL(command_buffers_without_images_or_compiler, .on = "no_images no_compiler command_buffers", ALL_TESTS)
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0);
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024); /* as the driver below needs */
}

#define TWO_DEVICE_TESTS \
    TWO_THREADED_DEVICES, .tests = "command_buffer_two_devices command_buffer_remap command_buffer_enqueue_errors"

LEGAL(command_buffers_of_two_devices, .on = "command_buffers", TWO_DEVICE_TESTS)
{
    set_ulong(PLATFORM, PLATFORM_CAPABILITIES, UNIVERSAL_SYNC | REMAP_QUEUES);
}

static void list_all_devices(struct reply *reply)
{
    cl_device_id devices[2];
    cl_platform_id platform = (cl_platform_id)(uintptr_t)answer_of(NULL, reply->device, CL_DEVICE_PLATFORM);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    reply_set(reply, devices, sizeof devices);
}

LEGAL(command_buffers_with_device_side_sync, .on = "command_buffers", TWO_THREADED_DEVICES,
      .tests = "command_buffer_two_devices")
{
    set_ulong(PLATFORM, PLATFORM_CAPABILITIES, 0);
    set_uint(DEVICES, NUM_SYNC_DEVICES, 2);
    edit_reply(DEVICES, SYNC_DEVICES, list_all_devices);
}

LEGAL(command_buffers_without_sync, .on = "command_buffers", TWO_THREADED_DEVICES,
      .tests = "command_buffer_two_devices")
{
    set_ulong(PLATFORM, PLATFORM_CAPABILITIES, 0);
}

static void end_empty_list(struct reply *reply)
{
    if (reply->error == CL_SUCCESS && reply->size == 0)
        reply_resize(reply, sizeof(cl_properties));
}

LEGAL(command_buffer_reports_a_lone_0, .on = "command_buffers", .tests = "command_buffer_info")
{
    edit_reply(OBJECTS, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, end_empty_list);
}

static void wait_for_run(struct api_call *call)
{
    cl_command_buffer_khr buffer = ARGUMENT(call, cl_command_buffer_khr, "command_buffer");
    if (buffer && buffer->runs)
        driver.clFinish(buffer->queues[0]);
    call_below(call);
}

LEGAL(command_buffer_calls_wait_for_its_run, .on = "command_buffers",
      .tests = "command_buffer_lifetime mutable_dispatch_sequences")
{
    intercept_calls("clReleaseCommandBufferKHR", wait_for_run);
    intercept_calls("clUpdateMutableCommandsKHR", wait_for_run);
}
