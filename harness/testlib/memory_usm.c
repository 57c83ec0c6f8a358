#include "memory_usm.h"

#include "clconform/calls.h"
#include "clconform/cleanup.h"
#include "clconform/record.h"

#define FREE_FUNCTION "clMemBlockingFreeINTEL"
#define HOST_ALLOCATOR "clHostMemAllocINTEL"
#define DEVICE_ALLOCATOR "clDeviceMemAllocINTEL"
#define SHARED_ALLOCATOR "clSharedMemAllocINTEL"
#define COPY_FUNCTION "clEnqueueMemcpyINTEL"
#define ARGUMENT_FUNCTION "clSetKernelArgMemPointerINTEL"

const char *const usm_functions[] = {
    FREE_FUNCTION, HOST_ALLOCATOR, DEVICE_ALLOCATOR, SHARED_ALLOCATOR, COPY_FUNCTION, ARGUMENT_FUNCTION, NULL
};

struct allocation {
    clMemBlockingFreeINTEL_fn release;
    cl_context context;
    void *address;
};

static cl_int find(const struct memory *memory, const char *name, any_function *function)
{
    cl_int error = extension_function(device_platform(memory->device), name, function);
    return error == CL_SUCCESS && !*function ? CL_INVALID_OPERATION : error;
}

/* On success the caller makes the call, and then call_leave(). */
static cl_int enter(const struct memory *memory, const char *name, any_function *function)
{
    cl_int error = find(memory, name, function);
    if (error == CL_SUCCESS)
        call_enter(name);
    return error;
}

static void release_allocation(void *argument)
{
    const struct allocation *allocation = argument;
    call_enter(FREE_FUNCTION);
    allocation->release(allocation->context, allocation->address);
    call_leave();
}

static const char *allocator_name(enum memory_kind kind)
{
    if (kind == MEMORY_USM_HOST)
        return HOST_ALLOCATOR;
    return kind == MEMORY_USM_DEVICE ? DEVICE_ALLOCATOR : SHARED_ALLOCATOR;
}

cl_int usm_allocate(struct memory *memory, cl_context context, size_t size)
{
    any_function release;
    any_function allocate;
    cl_int error = find(memory, FREE_FUNCTION, &release);
    if (error == CL_SUCCESS)
        error = enter(memory, allocator_name(memory->kind), &allocate);
    if (error != CL_SUCCESS)
        return error;

    if (memory->kind == MEMORY_USM_HOST)
        memory->address = ((clHostMemAllocINTEL_fn)allocate)(context, NULL, size, 0, &error);
    else /* the device and shared allocators have one signature */
        memory->address = ((clDeviceMemAllocINTEL_fn)allocate)(context, memory->device, NULL, size, 0, &error);
    call_leave();
    if (!memory->address)
        return error == CL_SUCCESS ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error;

    struct allocation *allocation = scratch(sizeof *allocation);
    *allocation = (struct allocation){ (clMemBlockingFreeINTEL_fn)release, context, memory->address };
    release_later(release_allocation, allocation);
    return error;
}

cl_int usm_copy(const struct memory *memory, void *to, const void *from, size_t size)
{
    any_function copy;
    cl_int error = enter(memory, COPY_FUNCTION, &copy);
    if (error != CL_SUCCESS)
        return error;
    error = ((clEnqueueMemcpyINTEL_fn)copy)(memory->queue, CL_TRUE, to, from, size, 0, NULL, NULL);
    call_leave();
    return error;
}

cl_int usm_set_argument(const struct memory *memory, cl_kernel kernel, cl_uint index)
{
    any_function set;
    cl_int error = enter(memory, ARGUMENT_FUNCTION, &set);
    if (error != CL_SUCCESS)
        return error;
    error = ((clSetKernelArgMemPointerINTEL_fn)set)(kernel, index, memory->address);
    call_leave();
    return error;
}
