/* Faults of cl_khr_priority_hints and cl_khr_throttle_hints. */
#include "fault.h"
#include "wrong_calls.h"

FAULT(hints_not_reported, .on = "reference_hints", .tests = "queue_hints",
      .expect = "queue_hint_works/CL_QUEUE_PRIORITY_KHR queue_hint_of_platform/CL_QUEUE_THROTTLE_KHR "
                "queue_hint_errors/*:value:code queue_hint_errors/*:on_device:code")
{
    add_extension(DEVICES, "cl_khr_priority_hints", VERSION(1, 0, 0));
    SET_ARRAY(OBJECTS, CL_QUEUE_PROPERTIES_ARRAY, cl_queue_properties, CL_QUEUE_PROPERTIES, 0, 0);
    give_wrong_codes("clCreateCommandQueueWithProperties");
}

static void take_one_hint(struct api_call *call)
{
    const cl_queue_properties *list = ARGUMENT(call, const cl_queue_properties *, "properties");
    if (list && list[0] == CL_QUEUE_THROTTLE_KHR && list[2] == CL_QUEUE_PRIORITY_KHR)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(only_one_hint_at_a_time, .on = "reference_hints", .tests = "queue_hints", .expect = "queue_hint_of_platform/both")
{
    intercept_calls("clCreateCommandQueueWithProperties", take_one_hint);
}
