/* Retaining and releasing root devices and contexts, and the callbacks at a context's end. */
#include "context.h"

RULE(root_device_retained, .level = MUST, .spec = "api#clRetainDevice", .binds = "OpenCL 1.2 and later",
     .text = "Retaining and releasing a root device succeed, and leave its reference count as it was.");
RULE(null_handle_refused, .level = MUST, .spec = "api#valid-object-definition",
     .text =
         "A function that takes a device or a context gives CL_INVALID_DEVICE or CL_INVALID_CONTEXT for NULL. Behind "
         "an ICD loader, the loader answers.");
RULE(context_destructor_order, .level = MUST, .spec = "api#clSetContextDestructorCallback",
     .binds = "OpenCL 3.0 and later",
     .text = "A context's destructor callbacks run after its last release and that of its objects, each once, the "
             "newest first, and get the "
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

enum { CALLBACKS = 2, SECONDS_TO_WAIT = 2 };

static void CL_CALLBACK note_destruction(cl_context context, void *log)
{
    log_callback(log, context, CL_SUCCESS);
}

static void CL_CALLBACK ignore_destruction(MAYBE_UNUSED cl_context context, MAYBE_UNUSED void *data)
{
}

static struct test_outcome set_callbacks(cl_context context, struct callback_log *logs[CALLBACKS])
{
    expect_error(context_destructor_order, SET_CALLBACK, "a NULL callback",
                 clSetContextDestructorCallback(context, NULL, NULL), CL_INVALID_VALUE);
    REFUSES_NULL(clSetContextDestructorCallback, (NULL, note_destruction, new_callback_log()), CL_INVALID_CONTEXT);
    for (size_t i = 0; i < CALLBACKS; i++)
        TRY(clSetContextDestructorCallback(context, note_destruction, logs[i]));
    return outcome_of(clSetContextDestructorCallback(context, ignore_destruction, NULL));
}

static struct test_outcome ran_newest_first(cl_context context, struct callback_log *logs[CALLBACKS])
{
    for (size_t i = 0; i < CALLBACKS; i++)
        TRY(called_once_with(logs[i], context, CL_SUCCESS));
    return callback_calls(logs[1]).order < callback_calls(logs[0]).order ? OUTCOME_OK : WRONG("the other order");
}

/* It gives up the last reference to the context, and then that to the buffer. */
static struct test_outcome outlive_release(cl_context context, const struct callback_log *log)
{
    enum { PAUSE_MILLISECONDS = 5 };
    cl_mem buffer;
    TRY(new_buffer((struct test_env){ .context = context }, sizeof(cl_uint), NULL, &buffer));
    TRY(clReleaseContext(context));
    if (is_called_within(log, PAUSE_MILLISECONDS)) {
        keep_object(buffer); /* it may be gone with its context */
        return WRONG("a call");
    }
    return outcome_of(clReleaseMemObject(buffer));
}

static void check_destruction(cl_context context, struct callback_log *logs[CALLBACKS])
{
    if (!check_that(context_destructor_order, SET_CALLBACK,
                    !callback_calls(logs[0]).count && !callback_calls(logs[1]).count, "no call before the last release",
                    "a call") ||
        !check_outcome(context_destructor_order, SET_CALLBACK ":with_buffer",
                       "no call while a buffer of the released context remains", outlive_release(context, logs[1])))
        return;
    if (check_that(context_destructor_runs, SET_CALLBACK,
                   is_called_within(logs[0], SECONDS_TO_WAIT * 1000) &&
                       is_called_within(logs[1], SECONDS_TO_WAIT * 1000),
                   text("a call of each within %d seconds", SECONDS_TO_WAIT), "fewer calls"))
        check_outcome(context_destructor_order, SET_CALLBACK,
                      "the second callback and then the first, each with the context and its data",
                      ran_newest_first(context, logs));
}

TEST(context_lifetime, .cost = 1, .summary = "A context lasts until its last release, and then calls its destructors")
{
    /* Nothing is made in it yet, so nothing else holds a reference. */
    cl_int error;
    cl_context own = clCreateContext(context_properties(device, 0, 0), 1, &device, NULL, NULL, &error);
    test_error(error, "creating a context");
    struct callback_log *logs[CALLBACKS] = { new_callback_log(), new_callback_log() };
    bool has_callbacks = device_version(device) >= OPENCL_VERSION(3, 0) &&
                         succeeded(set_callbacks(own, logs), "setting a destructor callback");
    check_context_count(device, own);
    if (has_callbacks)
        check_destruction(own, logs);

    REFUSES_NULL(clRetainContext, (NULL), CL_INVALID_CONTEXT);
    REFUSES_NULL(clReleaseContext, (NULL), CL_INVALID_CONTEXT);
    REFUSES_NULL(clGetContextInfo, (NULL, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &(cl_uint){ 0 }, NULL),
                 CL_INVALID_CONTEXT);
    return TEST_PASS;
}
