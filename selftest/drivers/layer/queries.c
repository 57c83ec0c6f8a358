/* Every clGet*Info, with the selected changes applied. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

enum { MOST_DEVICES = 30 };

static struct change *changes;
static size_t change_count;

static void answer_for_object(struct api_call *call);

void change_add(struct change change)
{
    change.owner = catalog_current();
    if (change.whose & OBJECTS && !change.owner->changes_objects) {
        change.owner->changes_objects = true;
        interception_add("*",
                         (struct interception){ .handle = answer_for_object, .parameter = "param_value_size_ret" });
    }
    if (change.bytes)
        change.bytes = memcpy(layer_reallocate(NULL, change.size + 1), change.bytes, change.size);
    changes = layer_reallocate(changes, (change_count + 1) * sizeof *changes);
    changes[change_count++] = change;
}

void intercept(targets whose, cl_uint query, cl_int (*handle)(struct request request))
{
    change_add((struct change){ .whose = whose, .query = query, .handle = handle });
}

static cl_device_id root_of(cl_device_id device)
{
    cl_device_id parent = NULL;
    driver.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    return parent ? root_of(parent) : device;
}

/* A NULL handle is nobody's. */
static targets target_of(struct request request)
{
    cl_platform_id platform = request.platform;
    cl_device_id device = request.device;
    if (request.call)
        return OBJECTS;
    if (!device)
        return platform ? PLATFORM : 0;
    cl_device_id root = root_of(device);
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    driver.clGetDeviceInfo(root, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count);
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        if (devices[i] == root)
            return DEVICE(i);
    }
    return DEVICE(MOST_DEVICES - 1);
}

/* For objects, each fault has an interception of its own, which stands above the hooks of the faults before it. */
static bool applies(const struct change *change, targets target, struct request request)
{
    return (change->query == request.query || change->query == EVERY_QUERY) && (change->whose & target) &&
           (!request.call || request.call->interception->owner == change->owner);
}

static cl_int ask_driver(struct request request)
{
    if (request.call) {
        struct api_call call = *request.call;
        *argument(&call, "param_name") = request.query;
        *argument(&call, "param_value_size") = request.value_size;
        *argument(&call, "param_value") = (uintptr_t)request.value;
        *argument(&call, "param_value_size_ret") = (uintptr_t)request.size_ret;
        call_below(&call);
        return call.error;
    }
    if (request.platform)
        return driver.clGetPlatformInfo(request.platform, request.query, request.value_size, request.value,
                                        request.size_ret);
    return driver.clGetDeviceInfo(request.device, request.query, request.value_size, request.value, request.size_ret);
}

static struct request with_outputs(struct request request, size_t value_size, void *value, size_t *size_ret)
{
    request.value_size = value_size;
    request.value = value;
    request.size_ret = size_ret;
    return request;
}

static struct reply reply_to(struct request request)
{
    struct reply reply = { request.platform, request.device, request.query, .call = request.call };
    size_t size = 0;
    reply.error = ask_driver(with_outputs(request, 0, NULL, &size));
    reply_resize(&reply, reply.error == CL_SUCCESS ? size : 0);
    if (reply.size > 0)
        reply.error = ask_driver(with_outputs(request, size, reply.bytes, NULL));
    /* An object that the driver refuses gets no answer from a fault either. */
    if (request.call && reply.error != CL_SUCCESS && reply.error != CL_INVALID_VALUE)
        return reply;

    targets target = target_of(request);
    for (const struct change *change = changes; change != changes + change_count; change++) {
        if (change->edit && applies(change, target, request)) {
            catalog_mark_fired(change->owner);
            change->edit(change, &reply);
        }
    }
    return reply;
}

struct reply read_reply(cl_platform_id platform, cl_device_id device, cl_uint query)
{
    return reply_to((struct request){ .platform = platform, .device = device, .query = query });
}

cl_int serve(struct request request)
{
    struct reply reply = reply_to(request);
    if (reply.error == CL_SUCCESS && request.value && request.value_size < reply.size)
        reply.error = CL_INVALID_VALUE;
    if (reply.error == CL_SUCCESS && request.value)
        memcpy(request.value, reply.bytes, reply.size);
    if (reply.error == CL_SUCCESS && request.size_ret)
        *request.size_ret = reply.size;
    free(reply.bytes);
    return reply.error;
}

size_t served_size(struct request request)
{
    size_t size = 0;
    serve(with_outputs(request, 0, NULL, &size));
    return size;
}

static cl_int answer(struct request request)
{
    targets target = target_of(request);
    bool edited = false;
    for (size_t i = change_count; i-- > 0;) {
        if (!applies(&changes[i], target, request))
            continue;
        if (changes[i].handle) {
            catalog_mark_fired(changes[i].owner);
            return changes[i].handle(request);
        }
        edited = true;
    }
    return edited ? serve(request) : ask_driver(request);
}

static void answer_for_object(struct api_call *call)
{
    if (!has_argument(call, "param_name") || strcmp(call->function, "clGetPlatformInfo") == 0 ||
        strcmp(call->function, "clGetDeviceInfo") == 0) {
        call_below(call);
        return;
    }
    call->error = answer((struct request){ .query = ARGUMENT(call, cl_uint, "param_name"),
                                           .value_size = ARGUMENT(call, size_t, "param_value_size"),
                                           .value = ARGUMENT(call, void *, "param_value"),
                                           .size_ret = ARGUMENT(call, size_t *, "param_value_size_ret"),
                                           .call = call });
}

cl_int CL_API_CALL layer_platform_info(cl_platform_id platform, cl_platform_info query, size_t value_size, void *value,
                                       size_t *size_ret)
{
    if (!platform)
        return driver.clGetPlatformInfo(platform, query, value_size, value, size_ret);
    return answer((struct request){ platform, NULL, query, value_size, value, size_ret, NULL });
}

cl_int CL_API_CALL layer_device_info(cl_device_id device, cl_device_info query, size_t value_size, void *value,
                                     size_t *size_ret)
{
    return answer((struct request){ NULL, device, query, value_size, value, size_ret, NULL });
}
