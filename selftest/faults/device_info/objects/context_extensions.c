/* cl_khr_terminate_context and cl_khr_initialize_memory for a PoCL that has neither, right and wrong. */
#include "fault.h"

enum { MEMORY_INITIALIZE = 0x2030 };

static cl_context terminable;
static cl_context terminated;
static bool can_terminate = true;
static bool terminates_any;
static cl_int termination_error = CL_CONTEXT_TERMINATED_KHR;

static cl_context CL_API_CALL take_property(const cl_context_properties *properties, cl_uint count,
                                            const cl_device_id *devices,
                                            void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                                            void *data, cl_int *error)
{
    cl_context_properties name = properties && properties[0] ? properties[2] : 0;
    if (name != CL_CONTEXT_TERMINATE_KHR && name != MEMORY_INITIALIZE)
        return below.clCreateContext(properties, count, devices, notify, data, error);
    FIRED(clCreateContext);
    *error = CL_INVALID_PROPERTY;
    if (name == CL_CONTEXT_TERMINATE_KHR && !can_terminate)
        return NULL;
    const cl_context_properties platform[] = { properties[0], properties[1], 0 };
    cl_context context = below.clCreateContext(platform, count, devices, notify, data, error);
    if (name == CL_CONTEXT_TERMINATE_KHR)
        terminable = context;
    return context;
}

static cl_int CL_API_CALL terminate(cl_context context)
{
    if (context == terminated)
        return termination_error;
    if (context != terminable && !terminates_any)
        return CL_INVALID_OPERATION;
    terminated = context;
    return CL_SUCCESS;
}

static cl_mem CL_API_CALL create_unless_terminated(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                                   cl_int *error)
{
    if (context != terminated)
        return below.clCreateBuffer(context, flags, size, host, error);
    FIRED(clCreateBuffer);
    *error = termination_error;
    return NULL;
}

static void claim_termination(cl_bitfield capability)
{
    add_extension(DEVICES, "cl_khr_terminate_context", VERSION(1, 0, 0));
    set_ulong(DEVICES, CL_DEVICE_TERMINATE_CAPABILITY_KHR, capability);
    supply_function("clTerminateContextKHR", (void (*)(void))terminate);
    HOOK(clCreateContext, take_property);
}

#define TERMINATION .tests = "context_termination"

FAULT(terminated_context_creates_buffers, TERMINATION,
      .expect = "context_terminates/CL_DEVICE_TERMINATE_CAPABILITY_KHR")
{
    claim_termination(1);
}

LEGAL(contexts_terminate, TERMINATION)
{
    claim_termination(1);
    HOOK(clCreateBuffer, create_unless_terminated);
}

FAULT(termination_gives_wrong_error, .on = "contexts_terminate", TERMINATION,
      .expect = "context_terminates/CL_DEVICE_TERMINATE_CAPABILITY_KHR")
{
    termination_error = CL_INVALID_CONTEXT;
    set_ulong(DEVICES, CL_DEVICE_TERMINATE_CAPABILITY_KHR, 1);
}

LEGAL(termination_error_of_opencl_1_2, .on = "opencl_1_2", TERMINATION)
{
    termination_error = CL_INVALID_CONTEXT;
    claim_termination(1);
    HOOK(clCreateBuffer, create_unless_terminated);
}

FAULT(any_context_terminates, TERMINATION,
      .expect = "absent_capability_refused/CL_DEVICE_TERMINATE_CAPABILITY_KHR context_terminates/clTerminateContextKHR")
{
    terminates_any = true;
    claim_termination(0);
}

LEGAL(device_cannot_terminate, TERMINATION)
{
    can_terminate = false;
    claim_termination(0);
}

FAULT(memory_initialization_only_claimed, .tests = "context_initializing_memory",
      .expect = "capability_works/cl_khr_initialize_memory")
{
    add_extension(DEVICES, "cl_khr_initialize_memory", VERSION(1, 0, 0));
}

LEGAL(takes_memory_initialization, .on = "memory_initialization_only_claimed", .tests = "context_initializing_memory")
{
    HOOK(clCreateContext, take_property);
}
