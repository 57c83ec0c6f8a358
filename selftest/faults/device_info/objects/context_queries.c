/* Contexts whose answers break the calling protocol, in each way that the one checker of queries knows. */
#include <string.h>

#include "fault.h"

#define PROTOCOL(subject) "context_query_protocol/" subject " "

/* The body that follows answers CL_CONTEXT_NUM_DEVICES. */
#define ANSWERING(KIND, name, findings)                                 \
    static cl_int name(struct request request);                         \
    KIND(name, .tests = "context_query_protocol", .expect = (findings)) \
    {                                                                   \
        intercept(OBJECTS, CL_CONTEXT_NUM_DEVICES, name);               \
    }                                                                   \
    static cl_int name(struct request request)

ANSWERING(FAULT, context_needs_a_value_pointer, PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    return request.value ? serve(request) : CL_INVALID_VALUE;
}

ANSWERING(FAULT, context_gives_only_sizes, PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    return request.value ? CL_INVALID_VALUE : serve(request);
}

ANSWERING(FAULT, context_refuses_spare_room, PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    return request.value_size > served_size(request) ? CL_INVALID_VALUE : serve(request);
}

ANSWERING(FAULT, context_reports_the_room_as_the_size, PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    cl_int error = serve(request);
    if (request.value && request.size_ret)
        *request.size_ret = request.value_size;
    return error;
}

ANSWERING(FAULT, context_stores_half_a_count, PROTOCOL("CL_CONTEXT_NUM_DEVICES:written"))
{
    cl_uint count;
    void *value = request.value;
    request.value = value ? &count : NULL;
    cl_int error = serve(request);
    if (value && error == CL_SUCCESS)
        memcpy(value, &count, sizeof(cl_uint) / 2);
    return error;
}

ANSWERING(FAULT, context_writes_its_count_as_a_size_t, PROTOCOL("CL_CONTEXT_NUM_DEVICES:in_bounds"))
{
    cl_int error = serve(request);
    if (request.value && error == CL_SUCCESS)
        memset((char *)request.value + served_size(request), 0, sizeof(cl_uint));
    return error;
}

ANSWERING(FAULT, context_answers_otherwise_without_a_size_pointer, PROTOCOL("CL_CONTEXT_NUM_DEVICES:stable"))
{
    cl_int error = serve(request);
    if (request.value && !request.size_ret && error == CL_SUCCESS)
        memset(request.value, 0, sizeof(cl_uint));
    return error;
}

ANSWERING(LEGAL, context_wants_size_0_with_null, "query_null_value_ignored/clGetContextInfo")
{
    return !request.value && request.value_size ? CL_INVALID_VALUE : serve(request);
}

FAULT(context_counts_in_a_size_t, .tests = "context_query_protocol", .expect = PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    set_size(OBJECTS, CL_CONTEXT_NUM_DEVICES, 1);
}

FAULT(context_takes_unknown_names, .tests = "context_query_protocol",
      .expect = PROTOCOL("clGetContextInfo") PROTOCOL("CL_CONTEXT_REFERENCE_COUNT") PROTOCOL("CL_CONTEXT_DEVICES")
          PROTOCOL("CL_CONTEXT_PROPERTIES") PROTOCOL("CL_CONTEXT_NUM_DEVICES"))
{
    change_error("clGetContextInfo", CL_INVALID_VALUE, CL_SUCCESS);
}
