/* How long memory objects live, as their reference counts and destructor callbacks show it. */
#include "transfers/transfers.h"

#define SINCE_1_1 .binds = "OpenCL 1.1 and later"

RULE(mem_destructor_order, .level = MUST, .spec = "api#clSetMemObjectDestructorCallback", SINCE_1_1,
     .text = "A memory object's destructor callbacks run after its last release, each once, the newest first, and get "
             "the object and their own data.");
RULE(mem_destructor_runs, .level = SHOULD, .spec = "api#clSetMemObjectDestructorCallback", SINCE_1_1,
     .text =
         "The destructor callbacks of an unused memory object run soon after its last release. No text says how soon.");
RULE(mem_outlives_release, .level = MUST, .spec = "api#clReleaseMemObject",
     .text = "A memory object lasts while it has a reference, a command that uses it, or a sub-buffer.");
RULE(buffer_outlives_image, .level = SHOULD, .spec = "api#clReleaseMemObject", .binds = "OpenCL 1.2 and later",
     .text = "A buffer should last while an image is made from it. The text says that only of its sub-buffers.");
RULE(mem_lifetime_errors, .level = MUST, .spec = "api#_retaining_and_releasing_memory_objects",
     .text = "The functions of every memory object refuse NULL for the object or for a destructor callback.");

enum { CALLBACKS = 3, MILLISECONDS_TO_WAIT = 3 * PATIENCE_MILLISECONDS };

struct watched {
    cl_mem object;
    struct callback_log *logs[CALLBACKS];
};

static void CL_CALLBACK note_destruction(cl_mem object, void *log)
{
    log_callback(log, object, CL_SUCCESS);
}

static struct test_outcome watch(cl_mem object, struct watched *watched)
{
    watched->object = object;
    for (size_t i = 0; i < CALLBACKS; i++)
        watched->logs[i] = new_callback_log();
    for (size_t i = 0; i < CALLBACKS; i++)
        TRY(clSetMemObjectDestructorCallback(object, note_destruction, watched->logs[i]));
    return outcome_of(clSetMemObjectDestructorCallback(object, note_destruction, NULL));
}

static struct test_outcome still_lives(const struct watched *watched, const char *when)
{
    for (size_t i = 0; i < CALLBACKS; i++) {
        if (callback_calls(watched->logs[i]).count)
            return WRONG("its destructor callback ran %s", when);
    }
    return OUTCOME_OK;
}

static struct test_outcome ran_in_order(const struct watched *watched)
{
    for (size_t i = 0; i < CALLBACKS; i++) {
        if (!is_called_within(watched->logs[i], 20 * PATIENCE_MILLISECONDS))
            return WRONG("some callbacks ran, and others did not");
        TRY(called_once_with(watched->logs[i], watched->object, CL_SUCCESS));
        if (i > 0 && callback_calls(watched->logs[i]).order > callback_calls(watched->logs[i - 1]).order)
            return WRONG("an older callback ran before a newer one");
    }
    return OUTCOME_OK;
}

static bool any_runs(const struct watched *watched)
{
    for (unsigned waited = 0; waited < MILLISECONDS_TO_WAIT; waited++) {
        if (still_lives(watched, "").kind != OUTCOME_SUCCEEDED)
            return true;
        sleep_for(1);
    }
    return false;
}

static void check_destruction(const struct watched *watched, const char *name)
{
    const char *subject = text("clSetMemObjectDestructorCallback:%s", name);
    if (check_that(mem_destructor_runs, subject, any_runs(watched), "a call soon after the last release", "none"))
        check_outcome(mem_destructor_order, subject, "three callbacks, the newest first", ran_in_order(watched));
}

static struct test_outcome release_one_of_two(const struct watched *watched)
{
    TRY(clRetainMemObject(watched->object));
    TRY(clReleaseMemObject(watched->object));
    return still_lives(watched, "before its last release");
}

static void check_lifetime(struct test_env env, cl_mem object, const char *name)
{
    check_reference_count(mem_info_source(env.device, object, name, text("a new %s", name)), CL_MEM_REFERENCE_COUNT,
                          clRetainMemObject(object), clReleaseMemObject(object));
    struct watched watched;
    if (HAS_VERSION(env, 1, 1) && succeeded(watch(object, &watched), "setting destructor callbacks") &&
        check_outcome(mem_outlives_release, text("clRetainMemObject:%s", name), "an object with a reference left",
                      release_one_of_two(&watched)) &&
        succeeded(clReleaseMemObject(object), "releasing the last reference"))
        check_destruction(&watched, name);
}

TEST(mem_lifetimes, .cost = 1,
     .summary = "A memory object lasts until its last release, and then calls its destructors")
{
    cl_mem buffer;
    cl_mem object;
    cl_int error;
    test_error(new_buffer(test_env, STORE_SIZE, NULL, &buffer), "creating a buffer");
    if (succeeded(new_buffer_with(test_env, CL_MEM_USE_HOST_PTR, STORE_SIZE, &object, NULL), "creating a buffer"))
        check_lifetime(test_env, object, "buffer");
    if (HAS_VERSION(test_env, 1, 1) &&
        succeeded(new_sub_buffer(buffer, CL_MEM_READ_WRITE, (cl_buffer_region){ 0, 1 }, &object),
                  "creating a sub-buffer"))
        check_lifetime(test_env, object, "sub_buffer");
    static const cl_mem_object_type types[] = { CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D_BUFFER };
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        struct image_request request = small_image_request(test_env, types[i]);
        request.description.buffer = types[i] == CL_MEM_OBJECT_IMAGE1D_BUFFER ? buffer : NULL;
        if (has_small_image(test_env, types[i]) && succeeded(new_image(&request, &object), "creating an image"))
            check_lifetime(test_env, object, image_type_name(types[i]));
    }
    if (needs_pipes(&test_env).kind == OUTCOME_SUCCEEDED &&
        succeeded(CREATED(object, clCreatePipe(context, 0, 4, 4, NULL, &error), error), "creating a pipe"))
        check_lifetime(test_env, object, "pipe");
    return TEST_PASS;
}

static struct test_outcome outlive_parent(struct test_env env, struct store *child, struct watched *parent)
{
    TRY(watch(child->parent, parent));
    TRY(clReleaseMemObject(child->parent));
    child->parent = NULL;
    TRY(still_lives(parent, "while an object made from it was left"));
    TRY(store_is_right(env, child, "the object, after its parent's release"));
    TRY(rewrite_store(env, child));
    TRY(store_is_right(env, child, "the object, written after its parent's release"));
    TRY(clFinish(env.queue));
    TRY(still_lives(parent, "while an object made from it was left"));
    return outcome_of(clReleaseMemObject(child->object));
}

struct delay {
    struct callback_log *may_end;
    struct callback_log *has_ended;
};

/* It ends by itself too, since a call behind it may wait for it. */
static void CL_CALLBACK delay_queue(void *argument)
{
    const struct delay *delay = argument;
    is_called_within(delay->may_end, PATIENCE_MILLISECONDS);
    log_callback(delay->has_ended, NULL, CL_SUCCESS);
}

/* A release is undefined while a user event holds a command back, so a native kernel does that where there are any. */
static struct test_outcome outlive_command(struct test_env env, struct transfer *transfer, struct watched *source)
{
    struct work work = work_of(env, transfer);
    struct delay delay = { new_callback_log(), new_callback_log() };
    bool is_delayed = device_fact(env.device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL;
    transfer->blocking = false;
    TRY(watch(transfer->ends[FROM].store->object, source));
    TRY(prepare_transfer(env, transfer));
    /* native_kernel_command judges a refusal, and whether the arguments are copied. */
    is_delayed = is_delayed && clEnqueueNativeKernel(env.queue, delay_queue, scratch_copy(&delay, sizeof delay),
                                                     sizeof delay, 0, NULL, NULL, 0, NULL, NULL) == CL_SUCCESS;
    TRY(enqueue_transfer(&work, NULL));
    TRY(clReleaseMemObject(source->object));
    struct test_outcome lived = still_lives(source, "while a command that uses it was waiting");
    bool was_waiting = is_delayed && callback_calls(delay.has_ended).count == 0;
    log_callback(delay.may_end, NULL, CL_SUCCESS);
    TRY(clFinish(env.queue));
    if (was_waiting)
        TRY(lived);
    TRY(store_is_right(env, transfer->ends[TO].store, "the destination"));
    return outcome_of(clFinish(env.queue));
}

TEST(mem_dependents, .needs = "CL_VERSION_1_1", .cost = 1,
     .summary = "A released memory object lasts for the commands that use it and the objects made from it")
{
    const struct store_kind children[] = { { BUFFER, "sub_buffer", .in_buffer = true },
                                           image_kind(CL_MEM_OBJECT_IMAGE1D_BUFFER) };
    struct watched watched;
    for (size_t i = 0; i < ARRAY_COUNT(children); i++) {
        struct store *child = new_store(test_env, children[i]);
        const char *name = text("parent_of_%s", children[i].name);
        const struct rule *rule = children[i].class == IMAGE ? &rule_buffer_outlives_image : &rule_mem_outlives_release;
        if (child && check_outcome_by(rule, text("clReleaseMemObject:%s", name),
                                      text("%s, after the buffer's release", store_text(children[i])),
                                      outlive_parent(test_env, child, &watched)))
            check_destruction(&watched, name);
    }
    for (enum store_class family = BUFFER; family <= IMAGE; family++) {
        struct command_list commands = commands_of_family(test_env, family);
        for (size_t i = 0; i < commands.count; i++) {
            const struct transfer_command *command = commands.items[i];
            if (command->classes[FROM] < BUFFER || is_mapping(command))
                continue;
            struct transfer *transfer = new_transfer(test_env, command, (struct store_kind){ .class = BUFFER });
            if (transfer && check_outcome(mem_outlives_release, text("clReleaseMemObject:%s", command->function),
                                          "a command whose source is released while it waits",
                                          outlive_command(test_env, transfer, &watched)))
                check_destruction(&watched, command->function);
        }
    }
    return TEST_PASS;
}

TEST(mem_null_handles, .cost = 1, .summary = "The functions of every memory object refuse NULL")
{
    size_t size;
    expect_error(mem_lifetime_errors, "clRetainMemObject", "NULL", clRetainMemObject(NULL), CL_INVALID_MEM_OBJECT);
    expect_error(mem_lifetime_errors, "clReleaseMemObject", "NULL", clReleaseMemObject(NULL), CL_INVALID_MEM_OBJECT);
    expect_error(mem_lifetime_errors, "clGetMemObjectInfo", "NULL",
                 clGetMemObjectInfo(NULL, CL_MEM_SIZE, sizeof size, &size, NULL), CL_INVALID_MEM_OBJECT);
    if (!HAS_VERSION(test_env, 1, 1))
        return TEST_PASS;
    cl_mem buffer;
    test_error(new_buffer(test_env, 1, NULL, &buffer), "creating a buffer");
    expect_error(mem_lifetime_errors, "clSetMemObjectDestructorCallback", "a NULL object",
                 clSetMemObjectDestructorCallback(NULL, note_destruction, NULL), CL_INVALID_MEM_OBJECT);
    expect_error(mem_lifetime_errors, "clSetMemObjectDestructorCallback:null_callback", "a NULL callback",
                 clSetMemObjectDestructorCallback(buffer, NULL, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}
