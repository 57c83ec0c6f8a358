/* cl_intel_unified_shared_memory. Allocations are fine-grained SVM, and commands are native kernels. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "extensions.h"

enum { LARGEST_TYPE = 128, WRITE_COMBINED = 1, PLACEMENTS = 6, MOST_USES = 64 };

static struct allocation {
    cl_context context;
    char *base;
    size_t size;
    cl_uint type;
    cl_device_id device;
    cl_bitfield flags;
    /* The latest commands that fill or copy it. Their events are never destroyed. */
    cl_event uses[MOST_USES];
    size_t use_count;
    struct allocation *next;
} * allocations;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Gives the link to the allocation that holds the address, or to NULL. It wants the lock held. */
static struct allocation **find(const void *address)
{
    struct allocation **link = &allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->base >= (*link)->size)
        link = &(*link)->next;
    return link;
}

static struct allocation look_up(const void *address)
{
    pthread_mutex_lock(&lock);
    const struct allocation *found = *find(address);
    struct allocation copy = found ? *found : (struct allocation){ .type = CL_MEM_TYPE_UNKNOWN_INTEL };
    pthread_mutex_unlock(&lock);
    return copy;
}

static cl_ulong number_of(cl_device_id device, cl_device_info query)
{
    cl_ulong number = 0;
    layer_dispatch.clGetDeviceInfo(device, query, sizeof number, &number, NULL);
    return number;
}

static bool supports(cl_device_id device, cl_uint type)
{
    if (type == CL_MEM_TYPE_SHARED_INTEL)
        return number_of(device, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) ||
               number_of(device, CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
    return number_of(device, type == CL_MEM_TYPE_HOST_INTEL ? CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL
                                                            : CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL);
}

static cl_int check_request(struct allocation *made, const cl_properties *properties, cl_uint alignment)
{
    if (!made->context)
        return CL_INVALID_CONTEXT;
    struct devices devices = devices_of(made->context);
    if (made->device ? !has_device(devices, made->device) : made->type == CL_MEM_TYPE_DEVICE_INTEL)
        return CL_INVALID_DEVICE;
    if (!supports(devices.items[0], made->type))
        return CL_INVALID_OPERATION;
    if (alignment & (alignment - 1) || alignment > LARGEST_TYPE)
        return CL_INVALID_VALUE;
    if (properties && properties[0]) {
        cl_bitfield allowed = made->type == CL_MEM_TYPE_SHARED_INTEL ? WRITE_COMBINED | PLACEMENTS : WRITE_COMBINED;
        made->flags = properties[1];
        if (properties[0] != CL_MEM_ALLOC_FLAGS_INTEL || properties[2] || made->flags & ~allowed ||
            (made->flags & PLACEMENTS) == PLACEMENTS)
            return CL_INVALID_PROPERTY;
    }
    bool fits = made->size > 0 && made->size <= number_of(devices.items[0], CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return fits ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE;
}

static void *allocate(struct allocation made, const cl_properties *properties, cl_uint alignment, cl_int *error)
{
    cl_int code = check_request(&made, properties, alignment);
    if (code == CL_SUCCESS) {
        made.base =
            driver.clSVMAlloc(made.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, made.size, LARGEST_TYPE);
        code = made.base ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    }
    if (made.base) {
        pthread_mutex_lock(&lock);
        made.next = allocations;
        allocations = copy_of(&made, sizeof made);
        pthread_mutex_unlock(&lock);
    }
    if (error)
        *error = code;
    return made.base;
}

static void *CL_API_CALL allocate_host(cl_context context, const cl_properties *properties, size_t size,
                                       cl_uint alignment, cl_int *error)
{
    return allocate((struct allocation){ context, .size = size, CL_MEM_TYPE_HOST_INTEL }, properties, alignment, error);
}

static void *CL_API_CALL allocate_device(cl_context context, cl_device_id device, const cl_properties *properties,
                                         size_t size, cl_uint alignment, cl_int *error)
{
    return allocate((struct allocation){ context, .size = size, CL_MEM_TYPE_DEVICE_INTEL, device }, properties,
                    alignment, error);
}

static void *CL_API_CALL allocate_shared(cl_context context, cl_device_id device, const cl_properties *properties,
                                         size_t size, cl_uint alignment, cl_int *error)
{
    return allocate((struct allocation){ context, .size = size, CL_MEM_TYPE_SHARED_INTEL, device }, properties,
                    alignment, error);
}

/* For both functions: the one that need not wait may. */
static cl_int CL_API_CALL free_allocation(cl_context context, void *address)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    struct allocation freed = look_up(address);
    if (!address || freed.base != address)
        return address ? CL_INVALID_VALUE : CL_SUCCESS;
    for (size_t i = 0; i < freed.use_count && i < MOST_USES; i++)
        driver.clWaitForEvents(1, &freed.uses[i]);
    pthread_mutex_lock(&lock);
    struct allocation **link = find(address);
    struct allocation *removed = *link;
    *link = removed->next;
    pthread_mutex_unlock(&lock);
    free(removed);
    driver.clSVMFree(context, address);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL allocation_info(cl_context context, const void *address, cl_uint query, size_t size,
                                          void *value, size_t *size_ret)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    struct allocation found = look_up(address);
    switch (query) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return give_answer(&found.type, sizeof found.type, size, value, size_ret);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return give_answer(&found.base, sizeof found.base, size, value, size_ret);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return give_answer(&found.size, sizeof found.size, size, value, size_ret);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return give_answer(&found.device, sizeof(cl_device_id), size, value, size_ret);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return give_answer(&found.flags, sizeof found.flags, size, value, size_ret);
    default:
        return CL_INVALID_VALUE;
    }
}

/* A copy if it has a source, else a fill. Zeroed, it does nothing. */
struct transfer {
    char *to;
    const char *from;
    size_t size;
    size_t pattern_size;
    char pattern[LARGEST_TYPE];
};

static void CL_CALLBACK run_transfer(void *argument)
{
    const struct transfer *transfer = argument;
    for (size_t i = 0; i < transfer->size; i++)
        transfer->to[i] = *(transfer->from ? &transfer->from[i] : &transfer->pattern[i % transfer->pattern_size]);
}

static void note_use(const void *address, cl_event event)
{
    pthread_mutex_lock(&lock);
    struct allocation *used = *find(address);
    if (used)
        used->uses[used->use_count++ % MOST_USES] = event;
    pthread_mutex_unlock(&lock);
}

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENT_ARGUMENTS wait_count, wait_list, event

static cl_int enqueue(cl_command_queue queue, cl_command_type type, bool blocking, struct transfer transfer,
                      EVENT_PARAMETERS)
{
    cl_event made = NULL;
    cl_int error = driver.clEnqueueNativeKernel(queue, run_transfer, &transfer, sizeof transfer, 0, NULL, NULL,
                                                wait_count, wait_list, &made);
    if (error != CL_SUCCESS)
        return error;
    give_command_type(made, type);
    note_use(transfer.to, made);
    note_use(transfer.from, made);
    if (event)
        *event = made;
    else
        driver.clReleaseEvent(made);
    return blocking ? driver.clWaitForEvents(1, &made) : CL_SUCCESS;
}

static cl_int CL_API_CALL fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size, size_t size,
                               EVENT_PARAMETERS)
{
    if (!to || !pattern || !pattern_size || pattern_size & (pattern_size - 1) || pattern_size > LARGEST_TYPE ||
        (uintptr_t)to % pattern_size || size % pattern_size)
        return CL_INVALID_VALUE;
    struct transfer transfer = { to, .size = size, pattern_size };
    memcpy(transfer.pattern, pattern, pattern_size);
    return enqueue(queue, CL_COMMAND_MEMFILL_INTEL, false, transfer, EVENT_ARGUMENTS);
}

static cl_int CL_API_CALL set_to_value(cl_command_queue queue, void *to, cl_int value, size_t size, EVENT_PARAMETERS)
{
    return fill(queue, to, &(cl_uchar){ (cl_uchar)value }, 1, size, EVENT_ARGUMENTS);
}

static cl_int CL_API_CALL copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                               EVENT_PARAMETERS)
{
    if (!to || !from)
        return CL_INVALID_VALUE;
    if ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size)
        return CL_MEM_COPY_OVERLAP;
    return enqueue(queue, CL_COMMAND_MEMCPY_INTEL, blocking, (struct transfer){ to, from, .size = size },
                   EVENT_ARGUMENTS);
}

static cl_int CL_API_CALL migrate(cl_command_queue queue, const void *address, size_t size,
                                  cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    (void)address, (void)size;
    if (flags > (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return CL_INVALID_VALUE;
    return enqueue(queue, CL_COMMAND_MIGRATEMEM_INTEL, false, (struct transfer){ 0 }, EVENT_ARGUMENTS);
}

static cl_int CL_API_CALL advise(cl_command_queue queue, const void *address, size_t size, cl_uint advice,
                                 EVENT_PARAMETERS)
{
    (void)address, (void)size, (void)advice;
    return enqueue(queue, CL_COMMAND_MEMADVISE_INTEL, false, (struct transfer){ 0 }, EVENT_ARGUMENTS);
}

/* A CPU reaches all memory anyway. */
static cl_int CL_API_CALL set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    if (name < CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL || name > CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
        return below.clSetKernelExecInfo(kernel, name, size, value);
    return value ? CL_SUCCESS : CL_INVALID_VALUE;
}

LEGAL(reference_usm, .tests = "usm_* memory_usm")
{
    add_extension(DEVICES, "cl_intel_unified_shared_memory", VERSION(1, 2, 0));
    for (cl_uint query = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL; query < CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL;
         query++)
        set_ulong(DEVICES, query, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
    set_ulong(DEVICES, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, 0);
    SUPPLY(clHostMemAllocINTEL, allocate_host);
    SUPPLY(clDeviceMemAllocINTEL, allocate_device);
    SUPPLY(clSharedMemAllocINTEL, allocate_shared);
    SUPPLY(clMemFreeINTEL, free_allocation);
    SUPPLY(clMemBlockingFreeINTEL, free_allocation);
    SUPPLY(clGetMemAllocInfoINTEL, allocation_info);
    SUPPLY(clSetKernelArgMemPointerINTEL, layer_dispatch.clSetKernelArgSVMPointer);
    SUPPLY(clEnqueueMemFillINTEL, fill);
    SUPPLY(clEnqueueMemsetINTEL, set_to_value);
    SUPPLY(clEnqueueMemcpyINTEL, copy);
    SUPPLY(clEnqueueMigrateMemINTEL, migrate);
    SUPPLY(clEnqueueMemAdviseINTEL, advise);
    HOOK(clSetKernelExecInfo, set_exec_info);
    install_command_types();
}
