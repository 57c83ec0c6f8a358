/* Retaining and releasing root devices and contexts, and the callbacks at a context's end. */
#include "support/claims.h"

RULE(root_device_retained, .level = MUST, .spec = "api#clRetainDevice", .binds = "OpenCL 1.2 and later",
     .text = "Retaining and releasing a root device succeed, and leave its reference count as it was.");
RULE(context_count_follows, .level = SHOULD, .spec = "api#clRetainContext",
     .text = "Retaining a context adds one to its reference count, and releasing takes one away. The count that a "
             "query gives may be stale.");
RULE(null_handle_refused, .level = MUST, .spec = "api#valid-object-definition",
     .text =
         "A function that takes a device or a context gives CL_INVALID_DEVICE or CL_INVALID_CONTEXT for NULL. Behind "
         "an ICD loader, the loader answers.");
RULE(context_destructor_order, .level = MUST, .spec = "api#clSetContextDestructorCallback",
     .binds = "OpenCL 3.0 and later",
     .text = "A context's destructor callbacks run after its last release, each once, the newest first, and get the "
             "context and their own data. A NULL callback gives CL_INVALID_VALUE.");
RULE(context_destructor_runs, .level = SHOULD, .spec = "api#clSetContextDestructorCallback",
     .binds = "OpenCL 3.0 and later",
     .text = "The destructor callbacks of an unused context run soon after its last release. No text says how soon.");

#define REFUSES_NULL(function, arguments, code) \
    expect_error(null_handle_refused, #function, "a NULL handle", function arguments, code)
#define SET_CALLBACK "clSetContextDestructorCallback"

static struct test_outcome leave_count_alone(struct test_env env, cl_int(CL_API_CALL *change)(cl_device_id))
{
    cl_uint before = 0;
    cl_uint after = 0;
    TRY(clGetDeviceInfo(env.device, CL_DEVICE_REFERENCE_COUNT, sizeof before, &before, NULL));
    TRY(change(env.device));
    TRY(clGetDeviceInfo(env.device, CL_DEVICE_REFERENCE_COUNT, sizeof after, &after, NULL));
    return before == after ? OUTCOME_OK : WRONG("it went from %u to %u", before, after);
}

TEST(root_device_lifetime, .needs = "CL_VERSION_1_2", .summary = "Retaining and releasing leave a root device as it is")
{
    const char *step = "an unchanged reference count";
    cl_ulong count;
    test_error(device_number(device, CL_DEVICE_REFERENCE_COUNT, &count), "reading the reference count");
    if (check_outcome(root_device_retained, "clRetainDevice", step, leave_count_alone(test_env, clRetainDevice)))
        check_outcome(root_device_retained, "clReleaseDevice", step, leave_count_alone(test_env, clReleaseDevice));
    REFUSES_NULL(clRetainDevice, (NULL), CL_INVALID_DEVICE);
    REFUSES_NULL(clReleaseDevice, (NULL), CL_INVALID_DEVICE);
    return TEST_PASS;
}

/* Static, because a driver may call back after the test has ended. */
enum { CALLBACKS = 2, SECONDS_TO_WAIT = 2 };
static char callback_data[CALLBACKS];
static volatile struct {
    cl_context context;
    unsigned calls;
    const void *data[CALLBACKS];
} destruction;

static void CL_CALLBACK note_destruction(cl_context context, void *data)
{
    if (destruction.calls < CALLBACKS)
        destruction.data[destruction.calls] = context == destruction.context ? data : NULL;
    destruction.calls++;
}

static bool set_callbacks(cl_context context)
{
    destruction.context = context;
    destruction.calls = 0;
    expect_error(context_destructor_order, SET_CALLBACK, "a NULL callback",
                 clSetContextDestructorCallback(context, NULL, NULL), CL_INVALID_VALUE);
    REFUSES_NULL(clSetContextDestructorCallback, (NULL, note_destruction, NULL), CL_INVALID_CONTEXT);
    for (size_t i = 0; i < CALLBACKS; i++) {
        if (!succeeded(clSetContextDestructorCallback(context, note_destruction, &callback_data[i]),
                       "setting a destructor callback"))
            return false;
    }
    return true;
}

static void check_destruction(cl_context context)
{
    if (!check_that(context_destructor_order, SET_CALLBACK, destruction.calls == 0, "no call before the last release",
                    text("%u calls", destruction.calls)) ||
        !succeeded(clReleaseContext(context), "releasing the last reference"))
        return;
    double deadline = host_seconds() + SECONDS_TO_WAIT;
    while (destruction.calls < CALLBACKS && host_seconds() < deadline)
        continue;
    if (!check_that(context_destructor_runs, SET_CALLBACK, destruction.calls >= CALLBACKS,
                    text("%d calls within %d seconds", CALLBACKS, SECONDS_TO_WAIT), text("%u", destruction.calls)))
        return;
    check_that(context_destructor_order, SET_CALLBACK,
               destruction.calls == CALLBACKS && destruction.data[0] == &callback_data[1] &&
                   destruction.data[1] == &callback_data[0],
               "the second callback and then the first, each with the context and its data",
               text("%u calls, in another order or with other arguments", destruction.calls));
}

static cl_int read_count(cl_context context, cl_uint *count)
{
    return clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof *count, count, NULL);
}

TEST(context_lifetime, .cost = 1, .summary = "A context lasts until its last release, and then calls its destructors")
{
    /* Nothing is made in it, so nothing else holds a reference. */
    const cl_context_properties platform[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(device), 0 };
    cl_int error;
    cl_context own = clCreateContext(platform, 1, &device, NULL, NULL, &error);
    test_error(error, "creating a context");
    bool has_callbacks = device_version(device) >= OPENCL_VERSION(3, 0) && set_callbacks(own);

    cl_uint counts[3] = { 0 };
    test_error(read_count(own, &counts[0]), "reading the reference count");
    test_error(clRetainContext(own), "retaining the context");
    test_error(read_count(own, &counts[1]), "reading the reference count");
    test_error(clReleaseContext(own), "releasing one of two references");
    test_error(read_count(own, &counts[2]), "reading the reference count");
    check_that(context_count_follows, "CL_CONTEXT_REFERENCE_COUNT",
               counts[1] == counts[0] + 1 && counts[2] == counts[0], "one more, and then one less",
               text("%u, %u and %u", counts[0], counts[1], counts[2]));
    if (has_callbacks)
        check_destruction(own);

    REFUSES_NULL(clRetainContext, (NULL), CL_INVALID_CONTEXT);
    REFUSES_NULL(clReleaseContext, (NULL), CL_INVALID_CONTEXT);
    REFUSES_NULL(clGetContextInfo, (NULL, CL_CONTEXT_REFERENCE_COUNT, sizeof *counts, counts, NULL),
                 CL_INVALID_CONTEXT);
    return TEST_PASS;
}
