/* Faults of cl_ext_buffer_device_address. */
#include "fault.h"
#include "wrong_calls.h"

enum { DEVICE_ADDRESS = 0x5001 };

#define ADDRESS_FAULT(id, ...) FAULT(id, .on = "reference_device_addresses", .arguments = "--device 0:0", __VA_ARGS__)

ADDRESS_FAULT(one_address_for_all, .tests = "device_addresses*",
              .expect = "device_address_value/CL_MEM_DEVICE_ADDRESS_EXT "
                        "device_address_value/CL_MEM_DEVICE_ADDRESS_EXT:two_devices")
{
    set_ulong(OBJECTS, DEVICE_ADDRESS, 0x1000);
}

/* The first two answers are for the buffers as they are made. */
static void move_later(struct api_call *call)
{
    static unsigned answers;
    call_below(call);
    cl_ulong *value = ARGUMENT(call, cl_ulong *, "param_value");
    cl_uint query = ARGUMENT(call, cl_uint, "param_name");
    if (query == CL_MEM_PROPERTIES && value && call->error == CL_SUCCESS)
        value[1] = CL_FALSE;
    if (query != DEVICE_ADDRESS)
        return;
    if (call->error == CL_SUCCESS && value && ++answers > 2)
        *value += 0x1000;
    if (call->error != CL_SUCCESS)
        call->error = CL_INVALID_MEM_OBJECT;
}

ADDRESS_FAULT(device_addresses_move, .tests = "device_addresses",
              .expect = "device_address_value/*:migrated device_address_value/*:svm device_address_value/*:plain:code "
                        "device_address_value/CL_MEM_PROPERTIES device_address_unclear/* device_address_protocol/*")
{
    intercept_calls("clGetMemObjectInfo", move_later);
}

static void set_aligned_address(struct api_call *call)
{
    uintptr_t *address = argument(call, "arg_value");
    *address = *address < 0x1000 ? 0x1000 : *address & ~(uintptr_t)127;
    call_below(call);
}

ADDRESS_FAULT(device_pointers_wrong, .tests = "device_address_kernels",
              .expect = "device_address_works/clSetKernelArgDevicePointerEXT device_address_works/*:zero "
                        "device_address_works/*:any_address device_address_works/*:code "
                        "device_address_works/CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT device_address_unclear/*:code")
{
    intercept_calls("clSetKernelArgDevicePointerEXT", set_aligned_address);
    give_wrong_codes("clSetKernelArgDevicePointerEXT");
    fail_call("clSetKernelExecInfo", CL_INVALID_VALUE);
}

ADDRESS_FAULT(device_address_not_the_kernels, .tests = "device_address_kernels",
              .expect = "device_address_works/clSetKernelArg device_address_works/clSetKernelArgDevicePointerEXT "
                        "device_address_works/CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT")
{
    add_to(OBJECTS, DEVICE_ADDRESS, 128);
}
