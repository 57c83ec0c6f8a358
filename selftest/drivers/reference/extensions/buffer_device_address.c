/* cl_ext_buffer_device_address. On a CPU, a buffer lies where it is mapped. */
#include "extensions.h"

enum { PRIVATE_ADDRESS = 0x5000, DEVICE_ADDRESS = 0x5001, DEVICE_POINTERS = 0x5002 };

static const cl_mem_properties with_address[] = { PRIVATE_ADDRESS, CL_TRUE, 0 };
static struct marks fixed_buffers;

static cl_mem CL_API_CALL create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                        size_t size, void *host, cl_int *error)
{
    bool has_property = properties && properties[0] == PRIVATE_ADDRESS;
    cl_mem buffer =
        below.clCreateBufferWithProperties(context, has_property ? NULL : properties, flags, size, host, error);
    if (buffer && has_property && properties[1])
        mark_memory(&fixed_buffers, buffer, storage_of(buffer));
    return buffer;
}

static cl_int CL_API_CALL memory_info(cl_mem buffer, cl_mem_info query, size_t size, void *value, size_t *size_ret)
{
    const char *storage = mark_of(&fixed_buffers, buffer);
    if (query == CL_MEM_PROPERTIES && storage)
        return give_answer(with_address, sizeof with_address, size, value, size_ret);
    if (query != DEVICE_ADDRESS)
        return below.clGetMemObjectInfo(buffer, query, size, value, size_ret);
    size_t origin = 0;
    if (!storage) {
        below.clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
        storage = mark_of(&fixed_buffers, parent_of(buffer));
    }
    if (!storage)
        return CL_INVALID_OPERATION;
    cl_ulong addresses[MOST_CONTEXT_DEVICES];
    size_t count = devices_of(context_of(buffer)).count;
    for (size_t i = 0; i < count; i++)
        addresses[i] = (uintptr_t)storage + origin;
    return give_answer(addresses, count * sizeof *addresses, size, value, size_ret);
}

static cl_int CL_API_CALL set_pointer(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL)
        return CL_INVALID_ARG_INDEX;
    return driver.clSetKernelArgSVMPointer(kernel, index, (void *)(uintptr_t)address);
}

static cl_int CL_API_CALL set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    return name == DEVICE_POINTERS ? CL_SUCCESS : below.clSetKernelExecInfo(kernel, name, size, value);
}

LEGAL(reference_device_addresses, .tests = "device_address*", .environment = TWO_DEVICES, .arguments = "--device 0:0")
{
    add_extension(DEVICES, "cl_ext_buffer_device_address", VERSION(1, 0, 2));
    SUPPLY(clSetKernelArgDevicePointerEXT, set_pointer);
    HOOK(clCreateBufferWithProperties, create_buffer);
    HOOK(clGetMemObjectInfo, memory_info);
    skip_call("clEnqueueMigrateMemObjects"); /* nothing moves, and PoCL 6.0 would wait for the mapping to end */
    keep_argument_info();
    HOOK(clSetKernelExecInfo, set_exec_info);
}
