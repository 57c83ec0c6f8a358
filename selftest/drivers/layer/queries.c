/* clGetPlatformInfo and clGetDeviceInfo, with the selected changes applied. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

enum { MOST_DEVICES = 31 };

static struct change *changes;
static size_t change_count;

void change_add(struct change change)
{
    change.owner = catalog_current();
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
static targets target_of(cl_platform_id platform, cl_device_id device)
{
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

static bool applies(const struct change *change, targets target, cl_uint query)
{
    return (change->query == query || change->query == EVERY_QUERY) && (change->whose & target);
}

static cl_int ask_driver(struct request request)
{
    if (request.platform)
        return driver.clGetPlatformInfo(request.platform, request.query, request.value_size, request.value,
                                        request.size_ret);
    return driver.clGetDeviceInfo(request.device, request.query, request.value_size, request.value, request.size_ret);
}

struct reply read_reply(cl_platform_id platform, cl_device_id device, cl_uint query)
{
    struct reply reply = { .platform = platform, .device = device, .query = query };
    size_t size = 0;
    reply.error = ask_driver((struct request){ platform, device, query, .size_ret = &size });
    reply_resize(&reply, reply.error == CL_SUCCESS ? size : 0);
    if (reply.size > 0)
        reply.error = ask_driver((struct request){ platform, device, query, .value_size = size, .value = reply.bytes });

    targets target = target_of(platform, device);
    for (const struct change *change = changes; change != changes + change_count; change++) {
        if (change->edit && applies(change, target, query)) {
            catalog_mark_fired(change->owner);
            change->edit(change, &reply);
        }
    }
    return reply;
}

cl_int serve(struct request request)
{
    struct reply reply = read_reply(request.platform, request.device, request.query);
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
    serve((struct request){ request.platform, request.device, request.query, .size_ret = &size });
    return size;
}

static cl_int answer(struct request request)
{
    targets target = target_of(request.platform, request.device);
    bool edited = false;
    for (size_t i = change_count; i-- > 0;) {
        if (!applies(&changes[i], target, request.query))
            continue;
        if (changes[i].handle) {
            catalog_mark_fired(changes[i].owner);
            return changes[i].handle(request);
        }
        edited = true;
    }
    return edited ? serve(request) : ask_driver(request);
}

cl_int CL_API_CALL layer_platform_info(cl_platform_id platform, cl_platform_info query, size_t value_size, void *value,
                                       size_t *size_ret)
{
    if (!platform)
        return driver.clGetPlatformInfo(platform, query, value_size, value, size_ret);
    return answer((struct request){ platform, NULL, query, value_size, value, size_ret });
}

cl_int CL_API_CALL layer_device_info(cl_device_id device, cl_device_info query, size_t value_size, void *value,
                                     size_t *size_ret)
{
    return answer((struct request){ NULL, device, query, value_size, value, size_ret });
}
