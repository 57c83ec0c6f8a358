/* Each general helper of fault.h has its effect, on a core function and on one of an extension. */
#include "fault.h"

#define ON_CONTEXT .tests = "context_and_queue"

FAULT(context_counts_one_more_device, ON_CONTEXT, .expect = "context_names_device/CL_CONTEXT_NUM_DEVICES")
{
    add_to(OBJECTS, CL_CONTEXT_NUM_DEVICES, 1);
}

FAULT(queue_names_no_context, ON_CONTEXT, .expect = "queue_names_owners/CL_QUEUE_CONTEXT")
{
    set_size(OBJECTS, CL_QUEUE_CONTEXT, 0);
}

FAULT(first_queue_is_refused, ON_CONTEXT, .expect = "call_succeeds/clCreateCommandQueue")
{
    fail_call("clCreateCommandQueue", CL_INVALID_VALUE);
    only_call(1);
}

FAULT(context_calls_bad_values_bad_operations, .tests = "context_errors",
      .expect = "context_invalid_value/clCreateContext:code")
{
    change_error("clCreateContext", CL_INVALID_VALUE, CL_INVALID_OPERATION);
}

FAULT(context_made_of_no_devices, ON_CONTEXT, .expect = "call_succeeds/clCreateContext")
{
    add_to_argument("clCreateContext", "num_devices", -1);
}

FAULT(semaphore_has_another_type, .on = "reference", .tests = "semaphore_queries",
      .expect = "semaphore_query_value/CL_SEMAPHORE_TYPE_KHR")
{
    add_to(OBJECTS, CL_SEMAPHORE_TYPE_KHR, 1);
}

FAULT(semaphore_commands_skip_their_lists, .on = "reference", .tests = "semaphore_*_event_list",
      .expect = "semaphore_after_event_list/clEnqueueSignalSemaphoresKHR "
                "semaphore_after_event_list/clEnqueueWaitSemaphoresKHR")
{
    ignore_wait_list("clEnqueue*SemaphoresKHR");
}

FAULT(semaphore_wait_is_a_marker, .on = "reference", .tests = "semaphore_order",
      .expect = "semaphore_wait_waits/clEnqueueWaitSemaphoresKHR")
{
    skip_call("clEnqueueWaitSemaphoresKHR");
}

FAULT(semaphore_made_without_properties, .on = "reference", .tests = "semaphore_create",
      .expect = "semaphore_created/clCreateSemaphoreWithPropertiesKHR")
{
    set_argument("clCreateSemaphoreWithPropertiesKHR", "sema_props", 0);
}
