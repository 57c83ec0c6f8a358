/* Contexts, and the queues and buffers that keep them alive. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "null.h"

typedef void(CL_CALLBACK *notify_function)(const char *, const void *, size_t, void *);

struct destructor {
    void(CL_CALLBACK *call)(cl_context context, void *data);
    void *data;
    struct destructor *older;
};

struct _cl_context {
    const cl_icd_dispatch *dispatch;
    _Atomic cl_uint references;
    cl_device_id devices[MOST_DEVICES];
    cl_uint device_count;
    cl_context_properties properties[5]; /* the two that it knows, and the end */
    size_t property_count;
    struct destructor *_Atomic newest_destructor;
};

/* A queue or a buffer. */
struct member {
    const cl_icd_dispatch *dispatch;
    _Atomic cl_uint references;
    cl_context context;
    cl_device_id device;
    cl_bitfield bits;
};

static void *with_code(void *object, cl_int code, cl_int *error)
{
    if (error)
        *error = code;
    return object;
}

static void *new_copy(const void *object, size_t size, cl_int *error)
{
    void *copy = malloc(size);
    return copy ? with_code(memcpy(copy, object, size), CL_SUCCESS, error)
                : with_code(NULL, CL_OUT_OF_HOST_MEMORY, error);
}

static cl_int check_properties(const cl_context_properties *properties, size_t *count)
{
    size_t at = 0;
    for (; properties && properties[at]; at += 2) {
        bool is_known = properties[at] == CL_CONTEXT_PLATFORM || properties[at] == CL_CONTEXT_INTEROP_USER_SYNC;
        if (!is_known || at > 2 || (at > 0 && properties[at] == properties[0]))
            return CL_INVALID_PROPERTY;
        if (properties[at] == CL_CONTEXT_PLATFORM && properties[at + 1] != (cl_context_properties)&the_platform)
            return CL_INVALID_PLATFORM;
    }
    *count = properties ? at + 1 : 0;
    return CL_SUCCESS;
}

static bool has_device(cl_context context, cl_device_id device)
{
    return device && (context->devices[0] == device || context->devices[1] == device);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, notify_function notify, void *user_data,
                                             cl_int *error)
{
    struct _cl_context context = { .dispatch = the_platform.dispatch, .references = 1 };
    cl_int code = check_properties(properties, &context.property_count);
    if (code != CL_SUCCESS)
        return with_code(NULL, code, error);
    if (!devices || count == 0 || (user_data && !notify))
        return with_code(NULL, CL_INVALID_VALUE, error);
    for (cl_uint i = 0; i < count; i++) {
        if (!is_device(devices[i]))
            return with_code(NULL, CL_INVALID_DEVICE, error);
        if (!has_device(&context, devices[i]))
            context.devices[context.device_count++] = devices[i];
    }
    if (properties)
        memcpy(context.properties, properties, context.property_count * sizeof *properties);
    return new_copy(&context, sizeof context, error);
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                                       notify_function notify, void *user_data, cl_int *error)
{
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    cl_int code = device_ids(&the_platform, type, MOST_DEVICES, devices, &count);
    return code == CL_SUCCESS ? create_context(properties, count, devices, notify, user_data, error)
                              : with_code(NULL, code, error);
}

static cl_int CL_API_CALL retain_context(cl_context context)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    context->references++;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_context(cl_context context)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    if (--context->references > 0)
        return CL_SUCCESS;
    for (struct destructor *each = context->newest_destructor, *older; each; each = older) {
        older = each->older;
        each->call(context, each->data);
        free(each);
    }
    free(context);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL add_destructor(cl_context context, void(CL_CALLBACK *call)(cl_context, void *), void *data)
{
    if (!context || !call)
        return context ? CL_INVALID_VALUE : CL_INVALID_CONTEXT;
    cl_int error;
    struct destructor *added = new_copy(&(struct destructor){ call, data, NULL }, sizeof *added, &error);
    if (added)
        added->older = atomic_exchange(&context->newest_destructor, added);
    return error;
}

static cl_int CL_API_CALL context_info(cl_context context, cl_context_info query, size_t room, void *value,
                                       size_t *size_ret)
{
    struct outputs outputs = { room, value, size_ret };
    if (!context)
        return CL_INVALID_CONTEXT;
    switch (query) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return GIVE(outputs, cl_uint, context->references);
    case CL_CONTEXT_NUM_DEVICES:
        return GIVE(outputs, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return give(outputs, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return give(outputs, context->properties, context->property_count * sizeof(cl_context_properties));
    default:
        return CL_INVALID_VALUE;
    }
}

static void *new_member(cl_context context, cl_device_id device, cl_bitfield bits, cl_int *error)
{
    struct member *member =
        new_copy(&(struct member){ the_platform.dispatch, 1, context, device, bits }, sizeof *member, error);
    if (member)
        retain_context(context);
    return member;
}

static cl_int retain_member(struct member *member)
{
    member->references++;
    return CL_SUCCESS;
}

static cl_int release_member(struct member *member)
{
    if (--member->references == 0) {
        release_context(member->context);
        free(member);
    }
    return CL_SUCCESS;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties bits, cl_int *error)
{
    const cl_command_queue_properties supported = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    if (!context || !has_device(context, device))
        return with_code(NULL, context ? CL_INVALID_DEVICE : CL_INVALID_CONTEXT, error);
    if (bits & ~supported)
        return with_code(NULL, CL_INVALID_QUEUE_PROPERTIES, error);
    return new_member(context, device, bits, error);
}

static cl_command_queue CL_API_CALL create_queue_with_properties(cl_context context, cl_device_id device,
                                                                 const cl_queue_properties *properties, cl_int *error)
{
    bool has_any = properties && properties[0];
    if (has_any && (properties[0] != CL_QUEUE_PROPERTIES || properties[2]))
        return with_code(NULL, CL_INVALID_VALUE, error);
    return create_queue(context, device, has_any ? properties[1] : 0, error);
}

static cl_int CL_API_CALL retain_queue(cl_command_queue queue)
{
    return queue ? retain_member((struct member *)queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int CL_API_CALL release_queue(cl_command_queue queue)
{
    return queue ? release_member((struct member *)queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

static cl_int CL_API_CALL queue_info(cl_command_queue queue, cl_command_queue_info query, size_t room, void *value,
                                     size_t *size_ret)
{
    struct outputs outputs = { room, value, size_ret };
    struct member *member = (struct member *)queue;
    if (!queue)
        return CL_INVALID_COMMAND_QUEUE;
    switch (query) {
    case CL_QUEUE_REFERENCE_COUNT:
        return GIVE(outputs, cl_uint, member->references);
    case CL_QUEUE_CONTEXT:
        return GIVE(outputs, cl_context, member->context);
    case CL_QUEUE_DEVICE:
        return GIVE(outputs, cl_device_id, member->device);
    case CL_QUEUE_PROPERTIES:
        return GIVE(outputs, cl_bitfield, member->bits);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    if (!context || size == 0)
        return with_code(NULL, context ? CL_INVALID_BUFFER_SIZE : CL_INVALID_CONTEXT, error);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return with_code(NULL, CL_INVALID_HOST_PTR, error);
    return new_member(context, NULL, flags, error);
}

static cl_int CL_API_CALL retain_buffer(cl_mem buffer)
{
    return buffer ? retain_member((struct member *)buffer) : CL_INVALID_MEM_OBJECT;
}

static cl_int CL_API_CALL release_buffer(cl_mem buffer)
{
    return buffer ? release_member((struct member *)buffer) : CL_INVALID_MEM_OBJECT;
}

void install_objects(cl_icd_dispatch *dispatch)
{
    dispatch->clCreateContext = create_context;
    dispatch->clCreateContextFromType = create_context_from_type;
    dispatch->clRetainContext = retain_context;
    dispatch->clReleaseContext = release_context;
    dispatch->clSetContextDestructorCallback = add_destructor;
    dispatch->clGetContextInfo = context_info;
    dispatch->clCreateCommandQueue = create_queue;
    dispatch->clCreateCommandQueueWithProperties = create_queue_with_properties;
    dispatch->clRetainCommandQueue = retain_queue;
    dispatch->clReleaseCommandQueue = release_queue;
    dispatch->clFlush = dispatch->clFinish = finish;
    dispatch->clGetCommandQueueInfo = queue_info;
    dispatch->clCreateBuffer = create_buffer;
    dispatch->clRetainMemObject = retain_buffer;
    dispatch->clReleaseMemObject = release_buffer;
}
