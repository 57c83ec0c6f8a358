/* Contexts that are made from what must be refused, that forget what they were made from, or that end wrongly. */
#include <string.h>

#include "fault.h"

typedef void(CL_CALLBACK *notify_function)(const char *, const void *, size_t, void *);

struct creation {
    const cl_context_properties *properties;
    cl_uint count;
    const cl_device_id *devices;
    void *user_data;
    cl_int refusal; /* set it, and the driver is not asked */
};

static void (*misread)(struct creation *call);

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, notify_function notify, void *user_data,
                                             cl_int *error)
{
    struct creation call = { properties, count, devices, user_data, CL_SUCCESS };
    FIRED(clCreateContext);
    misread(&call);
    if (call.refusal == CL_SUCCESS)
        return below.clCreateContext(call.properties, call.count, call.devices, notify, call.user_data, error);
    if (error)
        *error = call.refusal;
    return NULL;
}

/* The body that follows changes the arguments of clCreateContext. */
#define CREATION(KIND, name, ...)                                       \
    static void name(struct creation *call);                            \
    KIND(name, .tests = "context_creation context_errors", __VA_ARGS__) \
    {                                                                   \
        misread = name;                                                 \
        HOOK(clCreateContext, create_context);                          \
    }                                                                   \
    static void name(struct creation *call)

static bool is_property(const struct creation *call, size_t index, cl_context_properties name)
{
    for (size_t i = 0; call->properties && call->properties[2 * i]; i++) {
        if (i == index)
            return call->properties[2 * i] == name;
    }
    return false;
}

#define PROPERTIES_LOST "context_properties_kept/CL_CONTEXT_PROPERTIES"

CREATION(FAULT, context_drops_a_property, .expect = PROPERTIES_LOST)
{
    if (is_property(call, 0, CL_CONTEXT_INTEROP_USER_SYNC))
        call->properties += 2;
}

CREATION(FAULT, context_refuses_user_sync, .expect = "context_properties_kept/CL_CONTEXT_INTEROP_USER_SYNC")
{
    if (is_property(call, 0, CL_CONTEXT_INTEROP_USER_SYNC))
        call->refusal = CL_INVALID_VALUE;
}

CREATION(FAULT, context_sorts_its_properties, .expect = PROPERTIES_LOST)
{
    static cl_context_properties sorted[] = { CL_CONTEXT_PLATFORM, 0, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE, 0 };
    if (is_property(call, 0, CL_CONTEXT_INTEROP_USER_SYNC) && is_property(call, 1, CL_CONTEXT_PLATFORM)) {
        sorted[1] = call->properties[3];
        call->properties = sorted;
    }
}

/* Only OpenCL 3.0 began to ask for their order. */
LEGAL(early_context_sorts_its_properties, .on = "opencl_1_2 context_sorts_its_properties", .tests = "context_creation")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 1.2 early");
}

CREATION(FAULT, context_adds_its_platform, .expect = PROPERTIES_LOST)
{
    static cl_context_properties added[] = { CL_CONTEXT_PLATFORM, 0, 0 };
    if (!call->properties) {
        layer_dispatch.clGetDeviceInfo(call->devices[0], CL_DEVICE_PLATFORM, sizeof added[1], &added[1], NULL);
        call->properties = added;
    }
}

CREATION(LEGAL, context_needs_a_platform, .expect = "")
{
    if (!call->properties)
        call->refusal = CL_INVALID_PLATFORM;
}

CREATION(LEGAL, context_refuses_a_repeated_device, .expect = "context_ignores_repeated_device/clCreateContext")
{
    if (call->count == 2)
        call->refusal = CL_INVALID_DEVICE;
}

CREATION(FAULT, context_ignores_stray_user_data, .expect = "context_invalid_value/clCreateContext")
{
    call->user_data = NULL;
}

CREATION(FAULT, context_calls_a_bad_property_a_value, .expect = "context_invalid_property/clCreateContext:code")
{
    if (is_property(call, 1, CL_DEVICE_NAME))
        call->refusal = CL_INVALID_VALUE;
}

LEGAL(opencl_1_0_calls_a_bad_property_a_value, .on = "opencl_1_0 context_calls_a_bad_property_a_value",
      .tests = "context_errors")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 1.0 early");
}

CREATION(FAULT, context_mistakes_null_handles,
         .expect = "context_invalid_handle/clCreateContext:code context_invalid_handle/CL_CONTEXT_PLATFORM:code")
{
    if ((call->devices && !call->devices[0]) || (is_property(call, 0, CL_CONTEXT_PLATFORM) && !call->properties[1]))
        call->refusal = CL_INVALID_VALUE;
}

static cl_context CL_API_CALL create_of_any_type(const cl_context_properties *properties, cl_device_type type,
                                                 notify_function notify, void *user_data, cl_int *error)
{
    FIRED(clCreateContextFromType);
    return below.clCreateContextFromType(properties, type ? CL_DEVICE_TYPE_ALL : type, notify, user_data, error);
}

FAULT(context_of_an_absent_type, .tests = "context_errors", .expect = "context_of_type/clCreateContextFromType")
{
    HOOK(clCreateContextFromType, create_of_any_type);
}

FAULT(context_with_another_type_too, .on = "gpu_and_accelerator", .tests = "context_creation",
      .expect = "context_of_type/clCreateContextFromType")
{
    HOOK(clCreateContextFromType, create_of_any_type);
}

static cl_context CL_API_CALL return_stale_context(const cl_context_properties *properties, cl_uint count,
                                                   const cl_device_id *devices, notify_function notify, void *user_data,
                                                   cl_int *error)
{
    static cl_context last;
    cl_context made = below.clCreateContext(properties, count, devices, notify, user_data, error);
    FIRED(clCreateContext);
    last = made ? made : last;
    return last;
}

FAULT(context_beside_an_error, .tests = "context_errors", .expect = "context_null_with_error/clCreateContext")
{
    HOOK(clCreateContext, return_stale_context);
}

static cl_int CL_API_CALL cut_answers_short(cl_context context, cl_context_info query, size_t value_size, void *value,
                                            size_t *size_ret)
{
    FIRED(clGetContextInfo);
    bool is_short = query == CL_CONTEXT_DEVICES && value_size < sizeof(cl_device_id);
    return below.clGetContextInfo(context, query, value_size, is_short ? NULL : value, size_ret);
}

FAULT(context_takes_a_short_buffer, .expect = "context_query_protocol/CL_CONTEXT_DEVICES")
{
    HOOK(clGetContextInfo, cut_answers_short);
}

static cl_int CL_API_CALL give_stale_count(cl_context context, cl_context_info query, size_t value_size, void *value,
                                           size_t *size_ret)
{
    FIRED(clGetContextInfo);
    cl_int error = below.clGetContextInfo(context, query, value_size, value, size_ret);
    if (error == CL_SUCCESS && query == CL_CONTEXT_REFERENCE_COUNT && value)
        memcpy(value, &(cl_uint){ 1 }, sizeof(cl_uint));
    return error;
}

LEGAL(context_count_is_stale, .tests = "context_lifetime", .expect = "context_count_follows/CL_CONTEXT_REFERENCE_COUNT")
{
    HOOK(clGetContextInfo, give_stale_count);
}

static cl_uint root_references = 1;

static cl_int CL_API_CALL count_and_accept_null(cl_device_id device)
{
    FIRED(clRetainDevice);
    root_references += device != NULL;
    return CL_SUCCESS;
}

static void give_root_references(struct reply *reply)
{
    reply_set(reply, &root_references, sizeof root_references);
}

FAULT(root_device_is_counted, .tests = "root_device_lifetime",
      .expect = "root_device_retained/clRetainDevice null_handle_refused/clRetainDevice")
{
    HOOK(clRetainDevice, count_and_accept_null);
    edit_reply(DEVICES, CL_DEVICE_REFERENCE_COUNT, give_root_references);
}

typedef void(CL_CALLBACK *destructor)(cl_context, void *);

static enum { OLDEST_FIRST, AT_ONCE, NEVER } calling;

static cl_int CL_API_CALL set_destructor(cl_context context, destructor callback, void *data)
{
    static void *held_back;
    if (!context || !callback)
        return below.clSetContextDestructorCallback(context, callback, data);
    FIRED(clSetContextDestructorCallback);
    if (calling == AT_ONCE)
        callback(context, data);
    if (calling == OLDEST_FIRST && held_back) {
        below.clSetContextDestructorCallback(context, callback, data);
        below.clSetContextDestructorCallback(context, callback, held_back);
    }
    held_back = data;
    return CL_SUCCESS;
}

#define DESTRUCTORS(KIND, name, manner, rule)                                                  \
    KIND(name, .tests = "context_lifetime", .expect = #rule "/clSetContextDestructorCallback") \
    {                                                                                          \
        calling = manner;                                                                      \
        HOOK(clSetContextDestructorCallback, set_destructor);                                  \
    }

DESTRUCTORS(FAULT, destructors_run_oldest_first, OLDEST_FIRST, context_destructor_order)
DESTRUCTORS(FAULT, destructors_run_at_once, AT_ONCE, context_destructor_order)
DESTRUCTORS(FAULT, destructors_never_run, NEVER, context_destructor_runs)

FAULT(context_of_a_type_takes_anything, .tests = "context_errors",
      .expect = "context_invalid_property/clCreateContextFromType context_invalid_value/clCreateContextFromType "
                "context_of_type/clCreateContextFromType")
{
    change_error("clCreateContextFromType", ANY_ERROR, CL_SUCCESS);
}

FAULT(context_takes_bad_properties, .tests = "context_errors", .expect = "context_invalid_property/clCreateContext")
{
    change_error("clCreateContext", CL_INVALID_PROPERTY, CL_SUCCESS);
}

FAULT(null_handles_are_bad_values, .tests = "root_device_lifetime context_lifetime",
      .expect = "null_handle_refused/clReleaseDevice:code null_handle_refused/clSetContextDestructorCallback:code "
                "null_handle_refused/clRetainContext:code null_handle_refused/clReleaseContext:code "
                "null_handle_refused/clGetContextInfo:code")
{
    change_error("clReleaseDevice", CL_INVALID_DEVICE, CL_INVALID_VALUE);
    change_error("cl*Context*", CL_INVALID_CONTEXT, CL_INVALID_VALUE);
}

FAULT(root_device_cannot_be_released, .tests = "root_device_lifetime", .expect = "root_device_retained/clReleaseDevice")
{
    fail_call("clReleaseDevice", CL_INVALID_DEVICE);
}

FAULT(null_destructor_accepted, .tests = "context_lifetime",
      .expect = "context_destructor_order/clSetContextDestructorCallback")
{
    change_error("clSetContextDestructorCallback", CL_INVALID_VALUE, CL_SUCCESS);
}

FAULT(queue_names_no_device, .tests = "context_and_queue", .expect = "queue_names_owners/CL_QUEUE_DEVICE")
{
    set_size(OBJECTS, CL_QUEUE_DEVICE, 0);
}
