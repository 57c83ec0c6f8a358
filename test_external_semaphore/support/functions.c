#include "functions.h"

#include "owned.h"

DECLARE_RULE(extension_function_present);

typedef cl_semaphore_khr(CL_API_CALL *create_function)(cl_context, const cl_properties *, cl_int *);
typedef cl_int(CL_API_CALL *count_function)(cl_semaphore_khr);
typedef cl_int(CL_API_CALL *info_function)(cl_semaphore_khr, cl_uint, size_t, void *, size_t *);
typedef cl_int(CL_API_CALL *handle_function)(cl_semaphore_khr, cl_device_id, cl_uint, size_t, void *, size_t *);
typedef cl_int(CL_API_CALL *reimport_function)(cl_semaphore_khr, cl_properties *, int);
typedef cl_int(CL_API_CALL *semaphore_command)(cl_command_queue, cl_uint, const cl_semaphore_khr *,
                                               const cl_semaphore_payload_khr *, cl_uint, const cl_event *, cl_event *);
typedef cl_int(CL_API_CALL *memory_command)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *,
                                            cl_event *);

/* These follow the command kinds in `functions`. */
enum { CREATE = RELEASE + 1, INFO, COUNT_UP, COUNT_DOWN, HANDLE, REIMPORT };

/* A worker runs one test at a time, and each test loads its platform's. */
static struct {
    const char *name;
    enum function_group group;
    any_function address;
} functions[] = {
    [WAIT] = { "clEnqueueWaitSemaphoresKHR", SEMAPHORE_FUNCTIONS, NULL },
    [SIGNAL] = { "clEnqueueSignalSemaphoresKHR", SEMAPHORE_FUNCTIONS, NULL },
    [ACQUIRE] = { "clEnqueueAcquireExternalMemObjectsKHR", MEMORY_FUNCTIONS, NULL },
    [RELEASE] = { "clEnqueueReleaseExternalMemObjectsKHR", MEMORY_FUNCTIONS, NULL },
    [CREATE] = { CREATE_SEMAPHORE, SEMAPHORE_FUNCTIONS, NULL },
    [INFO] = { GET_SEMAPHORE_INFO, SEMAPHORE_FUNCTIONS, NULL },
    [COUNT_UP] = { RETAIN_SEMAPHORE, SEMAPHORE_FUNCTIONS, NULL },
    [COUNT_DOWN] = { RELEASE_SEMAPHORE, SEMAPHORE_FUNCTIONS, NULL },
    [HANDLE] = { GET_SEMAPHORE_HANDLE, EXPORT_FUNCTIONS, NULL },
    [REIMPORT] = { REIMPORT_SYNC_FD, REIMPORT_FUNCTIONS, NULL },
};

bool load_functions(cl_platform_id platform, enum function_group group)
{
    for (size_t i = 0; i < ARRAY_COUNT(functions); i++) {
        const char *name = functions[i].name;
        if (functions[i].group != group)
            continue;
        if (!succeeded(extension_function(platform, name, &functions[i].address), name))
            return false;
        /* Finding a function is no check of its own: a test that goes on to skip has checked nothing. */
        if (!functions[i].address)
            return check_that(extension_function_present, name, false, "a function", "NULL");
    }
    return true;
}

static any_function enter(size_t function)
{
    call_enter(functions[function].name);
    return functions[function].address;
}

static cl_int leave(cl_int error)
{
    call_leave();
    return error;
}

static cl_int release_owned(MAYBE_UNUSED void *owner, uint64_t handle)
{
    return release_semaphore((cl_semaphore_khr)(uintptr_t)handle);
}

cl_semaphore_khr create_semaphore(cl_context context, const cl_properties *properties, cl_int *error)
{
    cl_semaphore_khr semaphore = ((create_function)enter(CREATE))(context, properties, error);
    call_leave();
    if (semaphore && (!error || *error == CL_SUCCESS))
        own_handle(release_owned, NULL, (uintptr_t)semaphore);
    return semaphore;
}

cl_int destroy_semaphore(cl_semaphore_khr semaphore)
{
    return destroy_handle(release_owned, (uintptr_t)semaphore);
}

cl_int retain_semaphore(cl_semaphore_khr semaphore)
{
    return leave(((count_function)enter(COUNT_UP))(semaphore));
}

cl_int release_semaphore(cl_semaphore_khr semaphore)
{
    return leave(((count_function)enter(COUNT_DOWN))(semaphore));
}

cl_int get_semaphore_info(cl_semaphore_khr semaphore, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    return leave(((info_function)enter(INFO))(semaphore, query, size, value, size_ret));
}

cl_int get_semaphore_handle(cl_semaphore_khr semaphore, cl_device_id device, cl_uint type, size_t size, void *handle,
                            size_t *size_ret)
{
    return leave(((handle_function)enter(HANDLE))(semaphore, device, type, size, handle, size_ret));
}

cl_int reimport_sync_fd(cl_semaphore_khr semaphore, cl_properties *properties, int fd)
{
    return leave(((reimport_function)enter(REIMPORT))(semaphore, properties, fd));
}

const char *command_function(enum command_kind kind)
{
    return functions[kind].name;
}

cl_int enqueue(struct command command, cl_event *event)
{
    if (event)
        *event = NULL;
    any_function function = enter(command.kind);
    cl_int error =
        leave(command.kind == WAIT || command.kind == SIGNAL
                  ? ((semaphore_command)function)(command.queue, command.count, command.semaphores, command.payloads,
                                                  command.event_count, command.events, event)
                  : ((memory_command)function)(command.queue, command.count, command.memory, command.event_count,
                                               command.events, event));
    if (command.acquired && command.count > 0 && error == CL_SUCCESS)
        *command.acquired = command.kind == ACQUIRE;
    if (event && error == CL_SUCCESS)
        own_event(*event);
    return error;
}
