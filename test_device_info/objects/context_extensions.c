/* The extensions that add a property to contexts. Each check has a context of its own, in which nothing runs. */
#include "context.h"

RULE(context_terminates, .level = MUST, .spec = "api#clTerminateContextKHR", .binds = "cl_khr_terminate_context",
     .text = "A context can be terminated once, if it was made for that. It then creates no object.");

#define TERMINATE "clTerminateContextKHR"
#define CAPABILITY "CL_DEVICE_TERMINATE_CAPABILITY_KHR"

/* Replaces the env's context, and leaves it without a queue. */
static cl_int create_context_with(struct test_env *env, cl_context_properties name, cl_context_properties value)
{
    cl_int error;
    env->context = clCreateContext(context_properties(env->device, name, value), 1, &env->device, NULL, NULL, &error);
    env->queue = NULL;
    return error;
}

/* The texts before OpenCL 3.0 name the error, but it had no value then. */
static struct test_outcome expect_terminated(struct test_env env, const char *call, cl_int error)
{
    if (error == CL_CONTEXT_TERMINATED_KHR ||
        (error != CL_SUCCESS && device_version(env.device) < OPENCL_VERSION(3, 0)))
        return OUTCOME_OK;
    return FAILED_WITH(error, "%s from %s, not CL_CONTEXT_TERMINATED_KHR", error_text(error), call);
}

static struct test_outcome terminate_idle_context(struct test_env env)
{
    TRY(create_context_with(&env, CL_CONTEXT_TERMINATE_KHR, CL_TRUE));
    TRY(clTerminateContextKHR(env.context));
    cl_int error;
    clCreateBuffer(env.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error);
    TRY(expect_terminated(env, "clCreateBuffer", error));
    return expect_terminated(env, "a second " TERMINATE, clTerminateContextKHR(env.context));
}

TEST(context_termination, .needs = "cl_khr_terminate_context", .cost = 1,
     .summary = "A context that was made for it can be terminated, and no other")
{
    if (device_fact(device, CL_DEVICE_TERMINATE_CAPABILITY_KHR) & CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR)
        check_outcome(context_terminates, CAPABILITY, "terminating an idle context", terminate_idle_context(test_env));
    else
        expect_error(absent_capability_refused, CAPABILITY, "CL_CONTEXT_TERMINATE_KHR without the capability",
                     create_context_with(&test_env, CL_CONTEXT_TERMINATE_KHR, CL_TRUE), CL_INVALID_PROPERTY);

    test_error(create_context_with(&test_env, 0, 0), "creating a context");
    expect_error(context_terminates, TERMINATE, "a context without CL_CONTEXT_TERMINATE_KHR",
                 clTerminateContextKHR(test_env.context), CL_INVALID_OPERATION);
    return TEST_PASS;
}

/* It does not name the extension in `needs`, which would count it as exercised: initialized_memory does that. */
TEST(context_initializing_memory, .cost = 1, .summary = "A context can be asked to initialize local and private memory")
{
    const char *extension = "cl_khr_initialize_memory";
    if (!device_has_extension(device, extension))
        return skip_test("needs %s", extension);
    check_outcome(
        capability_works, extension, "a context with CL_CONTEXT_MEMORY_INITIALIZE_KHR",
        create_context_with(&test_env, CL_CONTEXT_MEMORY_INITIALIZE_KHR,
                            CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR));
    return TEST_PASS;
}
