/* Queues, markers and barriers. */
#include <string.h>

#include "fault.h"
#include "wrong_calls.h"

#define QUEUE_TESTS "queue_info queue_errors marker_commands old_marker_calls queue_order queue_flush"
#define EVENT_TESTS "user_event_info command_event_info event_callbacks event_waits event_errors"

LEGAL(queues_on_opencl_1_1, .on = "opencl_1_1", .tests = QUEUE_TESTS " " EVENT_TESTS)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 1.1 without wait lists for markers");
}

FAULT(queue_properties_array_is_empty, .tests = "queue_info", .expect = "queue_info_value/CL_QUEUE_PROPERTIES_ARRAY")
{
    set_empty(OBJECTS, CL_QUEUE_PROPERTIES_ARRAY);
}

FAULT(queue_properties_are_four_bytes, .tests = "queue_info", .expect = "queue_info_protocol/CL_QUEUE_PROPERTIES:size")
{
    resize(OBJECTS, CL_QUEUE_PROPERTIES, 4);
}

FAULT(queue_count_stands_still, .tests = "queue_info", .expect = "queue_info_unclear/CL_QUEUE_REFERENCE_COUNT")
{
    set_uint(OBJECTS, CL_QUEUE_REFERENCE_COUNT, 1);
}

FAULT(queue_and_event_need_errcode, .tests = "queue_info user_event_info",
      .expect = "queue_info_value/clCreateCommandQueue:no_errcode event_errors/clCreateUserEvent:no_errcode")
{
    require_errcode("clCreateCommandQueue clCreateUserEvent");
}

FAULT(queue_calls_give_wrong_codes, .tests = "queue_errors old_marker_calls", .environment = TWO_DEVICES,
      .arguments = "--device 0:0",
      .expect = "queue_errors/clCreateCommandQueue:*:code queue_errors/clCreateCommandQueueWith*:code "
                "queue_errors/*:null:code marker_errors/*:code marker_needs_event/clEnqueueMarker:code")
{
    give_wrong_codes("cl*CommandQueue* clFlush clFinish clEnqueueMarker clEnqueueBarrier clEnqueueWaitForEvents");
}

FAULT(queue_property_is_only_said_to_change, .tests = "queue_property_change",
      .expect = "queue_property_set/clSetCommandQueueProperty")
{
    skip_call("clSetCommandQueueProperty");
}

FAULT(device_queue_is_a_host_queue, .on = "has_device_queues", .tests = "device_queue_info",
      .expect = "queue_info_value/CL_QUEUE_PROPERTIES* queue_info_value/CL_QUEUE_SIZE "
                "queue_info_value/CL_QUEUE_DEVICE_DEFAULT queue_errors/*:device_queue")
{
    set_argument("clCreateCommandQueueWithProperties", "properties", 0);
}

FAULT(marker_and_barrier_skip_their_lists, .tests = "marker_commands",
      .expect = "command_waits/clEnqueueMarkerWithWaitList command_waits/clEnqueueBarrierWithWaitList command_errors/*")
{
    ignore_wait_list("clEnqueue*WithWaitList");
}

static void need_event(struct api_call *call)
{
    if (*argument(call, "event"))
        call_below(call);
    else
        call->error = CL_INVALID_VALUE;
}

FAULT(
    barrier_needs_an_event, .tests = "marker_commands",
    .expect = "command_works/clEnqueueBarrierWithWaitList:no_event command_errors/clEnqueueBarrierWithWaitList:*:code")
{
    intercept_calls("clEnqueueBarrierWithWaitList", need_event);
}

FAULT(marker_stores_no_event, .tests = "marker_commands", .expect = "command_works/clEnqueueMarkerWithWaitList")
{
    set_argument("clEnqueueMarkerWithWaitList", "event", 0);
}

FAULT(barrier_is_a_marker, .tests = "marker_commands",
      .expect = "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueBarrierWithWaitList")
{
    skip_call("clEnqueueBarrierWithWaitList");
}

static void finish_at_once(struct api_call *call)
{
    cl_context context = NULL;
    cl_event *event = ARGUMENT(call, cl_event *, "event");
    layer_dispatch.clGetCommandQueueInfo(ARGUMENT(call, cl_command_queue, "command_queue"), CL_QUEUE_CONTEXT,
                                         sizeof(cl_context), &context, NULL);
    *event = layer_dispatch.clCreateUserEvent(context, &call->error);
    layer_dispatch.clSetUserEventStatus(*event, CL_COMPLETE);
}

FAULT(old_marker_waits_for_nothing, .tests = "queue_order", .expect = "queue_order/clEnqueueMarker")
{
    intercept_calls("clEnqueueMarker", finish_at_once);
}

static void allow_any_order(struct api_call *call)
{
    *argument(call, "properties") |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    call_below(call);
}

FAULT(every_queue_is_out_of_order, .tests = "queue_order", .expect = "queue_order/in_order")
{
    intercept_calls("clCreateCommandQueue", allow_any_order);
}

FAULT(flushed_command_fails, .tests = "queue_flush",
      .expect = "queue_is_flushed/clFlush queue_is_flushed/clReleaseCommandQueue")
{
    set_uint(OBJECTS, CL_EVENT_COMMAND_EXECUTION_STATUS, (cl_uint)CL_INVALID_OPERATION);
}
