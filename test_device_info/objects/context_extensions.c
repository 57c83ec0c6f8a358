/* The extensions that add a property to contexts. Each trial has a context of its own, in which nothing runs. */
#include "support/trials.h"

RULE(context_terminates, .level = MUST, .spec = "api#clTerminateContextKHR", .binds = "cl_khr_terminate_context",
     .text = "A context can be terminated once, if it was made for that. It then creates no object.");

#define TERMINATE "clTerminateContextKHR"
#define CAPABILITY "CL_DEVICE_TERMINATE_CAPABILITY_KHR"

/* Replaces the rig's context, and leaves it without a queue. */
static cl_int create_context_with(struct rig *rig, cl_context_properties name, cl_context_properties value)
{
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
                                                 (cl_context_properties)device_platform(rig->device), name, value, 0 };
    cl_int error;
    rig->context = clCreateContext(properties, 1, &rig->device, NULL, NULL, &error);
    rig->queue = NULL;
    return error;
}

static cl_int terminate(struct rig rig)
{
    any_function function = find_function(rig.device, TERMINATE);
    call_enter(TERMINATE);
    cl_int error = ((clTerminateContextKHR_fn)function)(rig.context);
    call_leave();
    return error;
}

/* The texts before OpenCL 3.0 name the error, but it had no value then. */
static struct trial expect_terminated(struct rig rig, const char *call, cl_int error)
{
    if (error == CL_CONTEXT_TERMINATED_KHR ||
        (error != CL_SUCCESS && device_version(rig.device) < OPENCL_VERSION(3, 0)))
        return TRIAL_HELD;
    return (struct trial){ error, text("%s from %s, not CL_CONTEXT_TERMINATED_KHR", error_text(error), call) };
}

static struct trial terminate_idle_context(struct rig rig)
{
    TRY(create_context_with(&rig, CL_CONTEXT_TERMINATE_KHR, CL_TRUE));
    TRY(terminate(rig));
    cl_int error;
    clCreateBuffer(rig.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error);
    TRY_PART(expect_terminated(rig, "clCreateBuffer", error));
    return expect_terminated(rig, "a second " TERMINATE, terminate(rig));
}

TEST(context_termination, .needs = "cl_khr_terminate_context", .cost = 1,
     .summary = "A context that was made for it can be terminated, and no other")
{
    struct rig rig = { device, context, queue };
    if (!find_function(device, TERMINATE))
        return skip_test(MISSING_FUNCTION, TERMINATE);
    if (device_fact(device, CL_DEVICE_TERMINATE_CAPABILITY_KHR) & CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR)
        (void)prove(rig, context_terminates, CAPABILITY, "terminating an idle context", terminate_idle_context(rig));
    else
        prove_refusal(rig, absent_capability_refused, CAPABILITY, "CL_CONTEXT_TERMINATE_KHR without the capability",
                      create_context_with(&rig, CL_CONTEXT_TERMINATE_KHR, CL_TRUE), CL_INVALID_PROPERTY);

    test_error(create_context_with(&rig, 0, 0), "creating a context");
    prove_refusal(rig, context_terminates, TERMINATE, "a context without CL_CONTEXT_TERMINATE_KHR", terminate(rig),
                  CL_INVALID_OPERATION);
    return TEST_PASS;
}

/* It does not name the extension in `needs`, which would count it as exercised: no zeros are read. */
TEST(context_initializing_memory, .cost = 1, .summary = "A context can be asked to initialize local and private memory")
{
    const char *extension = "cl_khr_initialize_memory";
    struct rig rig = { device, context, queue };
    if (!device_has_extension(device, extension))
        return skip_test("needs %s", extension);
    (void)prove(rig, capability_works, extension, "a context with CL_CONTEXT_MEMORY_INITIALIZE_KHR",
                trial_of(create_context_with(&rig, CL_CONTEXT_MEMORY_INITIALIZE_KHR,
                                             CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR |
                                                 CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR)));
    return TEST_PASS;
}
