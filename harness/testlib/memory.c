#include "clconform/memory.h"

#include <string.h>

#include "clconform/cleanup.h"
#include "clconform/record.h"

enum { LARGEST_TYPE_SIZE = sizeof(cl_long16) };

const char *const usm_functions[] = { "clMemBlockingFreeINTEL",
                                      "clHostMemAllocINTEL",
                                      "clDeviceMemAllocINTEL",
                                      "clSharedMemAllocINTEL",
                                      "clEnqueueMemcpyINTEL",
                                      "clSetKernelArgMemPointerINTEL",
                                      NULL };

enum family { BUFFER, SVM, USM };
enum route { BY_COMMAND, BY_MAPPING, DIRECTLY };

static const struct kind {
    enum family family;
    enum route route;
    cl_mem_flags flags;
    cl_uint query; /* that must have all of `bits` */
    cl_bitfield bits;
} kinds[] = {
    [MEMORY_BUFFER] = { BUFFER, BY_COMMAND, 0, 0, 0 },
    [MEMORY_BUFFER_MAPPED] = { BUFFER, BY_MAPPING, 0, 0, 0 },
    [MEMORY_BUFFER_ON_HOST] = { BUFFER, BY_MAPPING, CL_MEM_ALLOC_HOST_PTR, 0, 0 },
    [MEMORY_BUFFER_OVER_HOST] = { BUFFER, BY_MAPPING, CL_MEM_USE_HOST_PTR, 0, 0 },
    [MEMORY_SUB_BUFFER] = { BUFFER, BY_COMMAND, 0, 0, 0 },
    [MEMORY_SVM_COARSE_MAPPED] = { SVM, BY_MAPPING, 0, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER },
    [MEMORY_SVM_COARSE_COPIED] = { SVM, BY_COMMAND, 0, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER },
    [MEMORY_SVM_FINE_BUFFER] = { SVM, DIRECTLY, CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_CAPABILITIES,
                                 CL_DEVICE_SVM_FINE_GRAIN_BUFFER },
    [MEMORY_SVM_ATOMICS] = { SVM, DIRECTLY, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
                             CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS },
    [MEMORY_SVM_FINE_SYSTEM] = { SVM, DIRECTLY, 0, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM },
    [MEMORY_USM_DEVICE] = { USM, BY_COMMAND, 0, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
                            CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL },
    [MEMORY_USM_HOST] = { USM, DIRECTLY, 0, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                          CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL },
    [MEMORY_USM_SHARED] = { USM, DIRECTLY, 0, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                            CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL },
    [MEMORY_USM_SHARED_SYSTEM] = { USM, DIRECTLY, 0, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
                                   CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL },
};

static size_t base_alignment(cl_device_id device)
{
    return (size_t)device_fact(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

bool memory_kind_is_claimed(cl_device_id device, enum memory_kind kind)
{
    if (kind == MEMORY_SUB_BUFFER)
        return device_version(device) >= OPENCL_VERSION(1, 1) && base_alignment(device) > 0;
    return !kinds[kind].query || (device_fact(device, kinds[kind].query) & kinds[kind].bits) == kinds[kind].bits;
}

void *aligned_scratch(size_t size, size_t alignment)
{
    unsigned char *start = scratch(size + alignment);
    return start + (alignment - (uintptr_t)start % alignment) % alignment;
}

static cl_int create_buffer(struct memory *memory, cl_context context, size_t size)
{
    cl_mem_flags flags = CL_MEM_READ_WRITE | kinds[memory->kind].flags;
    void *host = flags & CL_MEM_USE_HOST_PTR ? aligned_scratch(size, LARGEST_TYPE_SIZE) : NULL;
    cl_buffer_region region = { memory->kind == MEMORY_SUB_BUFFER ? base_alignment(memory->device) : 0, size };
    cl_int error;
    memory->buffer = clCreateBuffer(context, flags, region.origin + size, host, &error);
    if (error == CL_SUCCESS && memory->kind == MEMORY_SUB_BUFFER)
        memory->buffer = clCreateSubBuffer(memory->buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    return error;
}

cl_int memory_create(cl_device_id device, cl_context context, cl_command_queue queue, enum memory_kind kind,
                     size_t size, struct memory *memory)
{
    *memory = (struct memory){ .kind = kind, .device = device, .queue = queue };
    if (kinds[kind].family == BUFFER)
        return create_buffer(memory, context, size);
    cl_int error = CL_SUCCESS;
    if (kind == MEMORY_SVM_FINE_SYSTEM || kind == MEMORY_USM_SHARED_SYSTEM)
        memory->address = aligned_scratch(size, LARGEST_TYPE_SIZE);
    else if (kind == MEMORY_USM_HOST)
        memory->address = clHostMemAllocINTEL(context, NULL, size, 0, &error);
    else if (kind == MEMORY_USM_DEVICE)
        memory->address = clDeviceMemAllocINTEL(context, device, NULL, size, 0, &error);
    else if (kind == MEMORY_USM_SHARED)
        memory->address = clSharedMemAllocINTEL(context, device, NULL, size, 0, &error);
    else
        memory->address = clSVMAlloc(context, CL_MEM_READ_WRITE | kinds[kind].flags, size, 0);
    return error == CL_SUCCESS && !memory->address ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error;
}

/* A write has `from`, a read has `to`. */
struct transfer {
    size_t offset;
    size_t size;
    const void *from;
    void *to;
};

static void copy_on_host(struct transfer transfer, void *place)
{
    memcpy(transfer.to ? transfer.to : place, transfer.from ? transfer.from : place, transfer.size);
}

static cl_int transfer_buffer(const struct memory *memory, struct transfer transfer)
{
    cl_command_queue queue = memory->queue;
    cl_mem buffer = memory->buffer;
    if (kinds[memory->kind].route == BY_COMMAND && transfer.to)
        return clEnqueueReadBuffer(queue, buffer, CL_TRUE, transfer.offset, transfer.size, transfer.to, 0, NULL, NULL);
    if (kinds[memory->kind].route == BY_COMMAND)
        return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, transfer.offset, transfer.size, transfer.from, 0, NULL,
                                    NULL);

    cl_int error;
    void *place = clEnqueueMapBuffer(queue, buffer, CL_TRUE, transfer.to ? CL_MAP_READ : CL_MAP_WRITE, transfer.offset,
                                     transfer.size, 0, NULL, NULL, &error);
    if (error != CL_SUCCESS || !place)
        return error != CL_SUCCESS ? error : CL_MAP_FAILURE;
    copy_on_host(transfer, place);
    return clEnqueueUnmapMemObject(queue, buffer, place, 0, NULL, NULL);
}

static cl_int transfer_at_address(const struct memory *memory, struct transfer transfer)
{
    void *place = (unsigned char *)memory->address + transfer.offset;
    const struct kind *kind = &kinds[memory->kind];
    if (kind->route == BY_COMMAND) {
        void *to = transfer.to ? transfer.to : place;
        const void *from = transfer.from ? transfer.from : place;
        return kind->family == USM
                   ? clEnqueueMemcpyINTEL(memory->queue, CL_TRUE, to, from, transfer.size, 0, NULL, NULL)
                   : clEnqueueSVMMemcpy(memory->queue, CL_TRUE, to, from, transfer.size, 0, NULL, NULL);
    }

    cl_map_flags flags = transfer.to ? CL_MAP_READ : CL_MAP_WRITE;
    cl_int error = kind->route == DIRECTLY
                       ? clFinish(memory->queue)
                       : clEnqueueSVMMap(memory->queue, CL_TRUE, flags, place, transfer.size, 0, NULL, NULL);
    if (error != CL_SUCCESS)
        return error;
    copy_on_host(transfer, place);
    return kind->route == DIRECTLY ? CL_SUCCESS : clEnqueueSVMUnmap(memory->queue, place, 0, NULL, NULL);
}

static cl_int run_transfer(const struct memory *memory, struct transfer transfer)
{
    cl_int error = memory->buffer ? transfer_buffer(memory, transfer) : transfer_at_address(memory, transfer);
    return error != CL_SUCCESS ? error : clFinish(memory->queue);
}

cl_int memory_write(const struct memory *memory, size_t offset, const void *bytes, size_t size)
{
    return run_transfer(memory, (struct transfer){ offset, size, bytes, NULL });
}

cl_int memory_read(const struct memory *memory, size_t offset, void *bytes, size_t size)
{
    return run_transfer(memory, (struct transfer){ offset, size, NULL, bytes });
}

cl_int memory_set_argument(const struct memory *memory, cl_kernel kernel, cl_uint index)
{
    if (kinds[memory->kind].family == BUFFER)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &memory->buffer);
    return kinds[memory->kind].family == SVM ? clSetKernelArgSVMPointer(kernel, index, memory->address)
                                             : clSetKernelArgMemPointerINTEL(kernel, index, memory->address);
}

void exchange_byte_order(cl_device_id device, void *numbers, size_t number_size, size_t count)
{
    const cl_ushort one = 1;
    bool host_is_little = *(const unsigned char *)&one == 1;
    if (host_is_little == (device_fact(device, CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE))
        return;
    for (unsigned char *number = numbers; count > 0; count--, number += number_size) {
        for (size_t low = 0, high = number_size - 1; low < high; low++, high--) {
            unsigned char byte = number[low];
            number[low] = number[high];
            number[high] = byte;
        }
    }
}
