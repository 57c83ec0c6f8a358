/* cl_khr_priority_hints and cl_khr_throttle_hints, listed by the platform alone. Hints need have no effect. */
#include <string.h>

#include "extensions.h"

enum { LONGEST_LIST = 7 };

/* The suite queries each queue before it makes the next. */
static cl_command_queue newest;
static cl_queue_properties newest_list[LONGEST_LIST];
static size_t newest_length;

static cl_command_queue refuse_queue(cl_int code, cl_int *error)
{
    if (error)
        *error = code;
    return NULL;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 const cl_queue_properties *list, cl_int *error)
{
    cl_queue_properties plain[] = { CL_QUEUE_PROPERTIES, 0, 0 };
    bool has_hint = false;
    size_t length = 0;
    for (; list && list[length] && length + 2 < LONGEST_LIST; length += 2) {
        cl_queue_properties value = list[length + 1];
        if (list[length] == CL_QUEUE_PROPERTIES)
            plain[1] = value;
        if (list[length] != CL_QUEUE_PRIORITY_KHR && list[length] != CL_QUEUE_THROTTLE_KHR)
            continue;
        if (value != 1 && value != 2 && value != 4)
            return refuse_queue(CL_INVALID_VALUE, error);
        has_hint = true;
    }
    newest = NULL;
    if (!has_hint)
        return below.clCreateCommandQueueWithProperties(context, device, list, error);
    if (plain[1] & CL_QUEUE_ON_DEVICE)
        return refuse_queue(CL_INVALID_QUEUE_PROPERTIES, error);
    newest_length = length + 1;
    memcpy(newest_list, list, newest_length * sizeof *list);
    return newest = below.clCreateCommandQueueWithProperties(context, device, plain, error);
}

static cl_int CL_API_CALL queue_info(cl_command_queue queue, cl_command_queue_info query, size_t size, void *value,
                                     size_t *size_ret)
{
    if (queue && queue == newest && query == CL_QUEUE_PROPERTIES_ARRAY)
        return give_answer(newest_list, newest_length * sizeof *newest_list, size, value, size_ret);
    return below.clGetCommandQueueInfo(queue, query, size, value, size_ret);
}

LEGAL(reference_hints, .on = "has_device_queues", .tests = "queue_hints")
{
    add_extension(PLATFORM, "cl_khr_priority_hints", VERSION(1, 0, 0));
    add_extension(PLATFORM, "cl_khr_throttle_hints", VERSION(1, 0, 0));
    HOOK(clCreateCommandQueueWithProperties, create_queue);
    HOOK(clGetCommandQueueInfo, queue_info);
}
