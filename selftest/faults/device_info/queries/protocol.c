/* Breaches of the calling protocol of queries, and odd behaviour that it allows. */
#include <stdlib.h>
#include <string.h>

#include "fault.h"

static bool is_short(struct request request)
{
    return request.value && request.value_size < served_size(request);
}

static cl_int ignore_buffer_size(struct request request)
{
    request.value_size = served_size(request);
    return serve(request);
}

FAULT(buffer_size_ignored, .expect = "query_in_bounds/CL_DEVICE_VENDOR_ID query_in_bounds/CL_PLATFORM_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR_ID, ignore_buffer_size);
    intercept(PLATFORM, CL_PLATFORM_VENDOR, ignore_buffer_size);
}

static cl_int write_one_past(struct request request)
{
    cl_int error = serve(request);
    if (request.value && error == CL_SUCCESS)
        ((char *)request.value)[served_size(request)] = '\0';
    return error;
}

FAULT(one_byte_past_the_buffer, .expect = "query_in_bounds/CL_DEVICE_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, write_one_past);
}

/* As code does that terminates a string at value[size - 1] without looking at the size. */
static cl_int terminate_short_buffer(struct request request)
{
    if (is_short(request))
        *((char *)request.value + request.value_size - 1) = '\0';
    return serve(request);
}

FAULT(one_byte_before_the_buffer, .expect = "query_in_bounds/CL_DEVICE_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, terminate_short_buffer);
}

static cl_int truncate_answer(struct request request)
{
    if (!is_short(request))
        return serve(request);
    struct reply reply = read_reply(request.platform, request.device, request.query);
    memcpy(request.value, reply.bytes, request.value_size);
    free(reply.bytes);
    return CL_SUCCESS;
}

static cl_int take_no_bytes_for_null(struct request request)
{
    if (request.value_size == 0)
        request.value = NULL;
    return serve(request);
}

static cl_int give_wrong_error(struct request request)
{
    return is_short(request) ? CL_OUT_OF_RESOURCES : serve(request);
}

FAULT(short_buffers_not_refused, .expect = "query_short_buffer/CL_DEVICE_NAME query_short_buffer/CL_DEVICE_VENDOR_ID "
                                           "query_short_buffer/CL_PLATFORM_NAME")
{
    intercept(DEVICES, CL_DEVICE_NAME, truncate_answer);
    intercept(DEVICES, CL_DEVICE_VENDOR_ID, take_no_bytes_for_null);
    intercept(PLATFORM, CL_PLATFORM_NAME, give_wrong_error);
}

static cl_int refuse_larger_buffer(struct request request)
{
    return request.value && request.value_size > served_size(request) ? CL_INVALID_VALUE : serve(request);
}

static cl_int refuse_null_size(struct request request)
{
    return request.value && !request.size_ret ? CL_INVALID_VALUE : serve(request);
}

static cl_int refuse_two_nulls(struct request request)
{
    return request.value || request.size_ret ? serve(request) : CL_INVALID_VALUE;
}

static cl_int heed_size_without_buffer(struct request request)
{
    return !request.value && request.value_size > 0 ? CL_INVALID_VALUE : serve(request);
}

FAULT(valid_calls_refused,
      .expect = "query_call_accepted/CL_DEVICE_VENDOR_ID query_call_accepted/CL_DEVICE_VENDOR "
                "query_call_accepted/CL_DEVICE_LOCAL_MEM_SIZE query_null_value_ignored/clGetPlatformInfo")
{
    intercept(DEVICES, CL_DEVICE_VENDOR_ID, refuse_larger_buffer);
    intercept(DEVICES, CL_DEVICE_VENDOR, refuse_null_size);
    intercept(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, refuse_two_nulls);
    intercept(PLATFORM, CL_PLATFORM_VENDOR, heed_size_without_buffer);
}

static cl_int store_through_null_size(struct request request)
{
    if (!request.size_ret)
        crash();
    return serve(request);
}

FAULT(crash_on_null_size_pointer, .expect = "crash/CL_DEVICE_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, store_through_null_size);
}

static cl_int echo_buffer_size(struct request request)
{
    cl_int error = serve(request);
    if (request.value && request.size_ret)
        *request.size_ret = request.value_size;
    return error;
}

static cl_int store_size_only_without_value(struct request request)
{
    if (request.value)
        request.size_ret = NULL;
    return serve(request);
}

FAULT(wrong_size_with_a_value, .expect = "query_size_returned/CL_DEVICE_VENDOR query_size_returned/CL_DEVICE_VENDOR_ID")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, echo_buffer_size);
    intercept(DEVICES, CL_DEVICE_VENDOR_ID, store_size_only_without_value);
}

static cl_int differ_without_size_pointer(struct request request)
{
    cl_int error = serve(request);
    if (error == CL_SUCCESS && request.value && !request.size_ret)
        *(unsigned char *)request.value ^= 1;
    return error;
}

FAULT(answer_depends_on_the_call, .expect = "query_value_stable/CL_DEVICE_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, differ_without_size_pointer);
}

FAULT(uuid_depends_on_the_call, .on = "has_uuids", .expect = "device_uuid_immutable/CL_DEVICE_UUID")
{
    intercept(DEVICES, CL_DEVICE_UUID_KHR, differ_without_size_pointer);
}

/* A wrong width must not keep the other tests from judging the answer. */
FAULT(wide_bool_of_two, .expect = "query_size/CL_DEVICE_ENDIAN_LITTLE bool_value/CL_DEVICE_ENDIAN_LITTLE")
{
    set_ulong(DEVICES, CL_DEVICE_ENDIAN_LITTLE, 2);
}

static cl_int clear_whole_buffer(struct request request)
{
    if (request.value)
        memset(request.value, 0, request.value_size);
    return serve(request);
}

LEGAL(whole_buffer_cleared)
{
    intercept(PLATFORM | DEVICES, EVERY_QUERY, clear_whole_buffer);
}

static cl_int scribble_on_failure(struct request request)
{
    cl_int error = serve(request);
    if (error != CL_SUCCESS && request.value)
        memset(request.value, 0x7F, request.value_size);
    if (error != CL_SUCCESS && request.size_ret)
        *request.size_ret = 12345;
    return error;
}

LEGAL(outputs_scribbled_after_failure)
{
    intercept(PLATFORM | DEVICES, EVERY_QUERY, scribble_on_failure);
}

static cl_int leave_bytes_after_names(struct request request)
{
    if (!request.value || is_short(request))
        return serve(request);
    struct reply reply = read_reply(request.platform, request.device, request.query);
    for (size_t at = 0; at < reply.size; at += sizeof(cl_name_version)) {
        size_t length = strlen((const char *)reply.bytes + at + offsetof(cl_name_version, name));
        memcpy((char *)request.value + at, reply.bytes + at, offsetof(cl_name_version, name) + length + 1);
    }
    free(reply.bytes);
    request.value = NULL;
    return serve(request);
}

LEGAL(bytes_after_names_not_written)
{
    intercept(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, leave_bytes_after_names);
    intercept(DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, leave_bytes_after_names);
}

static cl_int write_no_value(struct request request)
{
    if (is_short(request))
        return CL_INVALID_VALUE;
    request.value = NULL;
    return serve(request);
}

LEGAL(invalid_luid_not_written, .on = "has_uuids")
{
    set_uint(DEVICES, CL_DEVICE_LUID_VALID_KHR, CL_FALSE);
    intercept(DEVICES, CL_DEVICE_LUID_KHR, write_no_value);
    intercept(DEVICES, CL_DEVICE_NODE_MASK_KHR, write_no_value);
}

static void count_calls(struct reply *reply)
{
    static _Atomic cl_uint calls;
    reply_set(reply, &(cl_uint){ 1000 + calls++ }, sizeof(cl_uint));
}

LEGAL(clock_frequency_varies)
{
    edit_reply(DEVICES, CL_DEVICE_MAX_CLOCK_FREQUENCY, count_calls);
}
