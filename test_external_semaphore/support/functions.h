/* The functions of the semaphore and external memory extensions, wrapped so that a crash names the call. */
#ifndef EXTERNAL_SEMAPHORE_FUNCTIONS_H
#define EXTERNAL_SEMAPHORE_FUNCTIONS_H

#include "harness.h"

#define CREATE_SEMAPHORE "clCreateSemaphoreWithPropertiesKHR"
#define GET_SEMAPHORE_INFO "clGetSemaphoreInfoKHR"
#define RETAIN_SEMAPHORE "clRetainSemaphoreKHR"
#define RELEASE_SEMAPHORE "clReleaseSemaphoreKHR"
#define GET_SEMAPHORE_HANDLE "clGetSemaphoreHandleForTypeKHR"
#define REIMPORT_SYNC_FD "clReImportSemaphoreSyncFdKHR"

enum function_group { SEMAPHORE_FUNCTIONS, EXPORT_FUNCTIONS, REIMPORT_FUNCTIONS, MEMORY_FUNCTIONS };

/* Comes before any call of the group. False, with a finding, if the driver lacks one. */
bool load_functions(cl_platform_id platform, enum function_group group);

/* The test owns what this creates. `error` may be NULL, as in the driver's function. */
cl_semaphore_khr create_semaphore(cl_context context, const cl_properties *properties, cl_int *error);
/* Gives up the reference that create_semaphore() gave. */
cl_int destroy_semaphore(cl_semaphore_khr semaphore);

cl_int retain_semaphore(cl_semaphore_khr semaphore);
cl_int release_semaphore(cl_semaphore_khr semaphore);
cl_int get_semaphore_info(cl_semaphore_khr semaphore, cl_uint query, size_t size, void *value, size_t *size_ret);
cl_int get_semaphore_handle(cl_semaphore_khr semaphore, cl_device_id device, cl_uint type, size_t size, void *handle,
                            size_t *size_ret);
cl_int reimport_sync_fd(cl_semaphore_khr semaphore, cl_properties *properties, int fd);

enum command_kind { WAIT, SIGNAL, ACQUIRE, RELEASE };

/* The arguments of any of the four enqueue functions. */
struct command {
    enum command_kind kind;
    cl_command_queue queue;
    cl_uint count;
    const cl_semaphore_khr *semaphores;
    const cl_mem *memory;
    const cl_semaphore_payload_khr *payloads;
    cl_uint event_count;
    const cl_event *events;
    bool *acquired; /* NULL, or set to the state that the command leaves its memory in, if the driver takes it */
};

const char *command_function(enum command_kind kind);
/* May block. `event` may be NULL; the test owns the event. */
cl_int enqueue(struct command command, cl_event *event);

#endif
