#include "semaphores.h"

SHARED_RULE(semaphore_created, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "Valid properties give a semaphore and CL_SUCCESS.");
SHARED_RULE(semaphore_refused_is_null, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "A creation that fails gives NULL.");
SHARED_RULE(semaphore_repeated_property_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "Creation with a property that is named twice fails with CL_INVALID_PROPERTY.",
            .subjects_were_split = true);
SHARED_RULE(semaphore_null_refused, .level = MUST, .spec = "api#CL_INVALID_SEMAPHORE_KHR",
            .text = "A function that is given a NULL semaphore fails with CL_INVALID_SEMAPHORE_KHR.",
            .subjects_were_split = true);
SHARED_RULE(semaphore_payload_reset, .level = SHOULD, .spec = "api#CL_SEMAPHORE_PAYLOAD_KHR",
            .text = "The payload is 0 again after a wait. The specification implies this without saying it.");

/* Revision 0.9.0 shared this token with external memory. */
enum { FIRST_DEVICE_LIST_TOKEN = 0x2051 };

static struct test_outcome needs_semaphore_type(cl_device_id device)
{
    /* A driver that refuses this query has its finding, and may well have semaphores. */
    const struct record *record = device_record(device);
    struct u32_list types;
    if (record_has_answer(record, CL_DEVICE_SEMAPHORE_TYPES_KHR) &&
        record_u32_list(record, CL_DEVICE_SEMAPHORE_TYPES_KHR, &types) == CL_SUCCESS && types.count == 0)
        return SKIPPED("the device lists no semaphore type");
    return OUTCOME_OK;
}

struct test_outcome needs_plain_semaphores(struct test_env *env)
{
    TRY(needs_semaphore_type(env->device));
    if (device_has_extension(env->device, EXTERNAL_SEMAPHORES) &&
        !revision_reaches(env->device, EXTERNAL_SEMAPHORES, FINAL_REVISION) && !semaphore_if_any(*env))
        return SKIPPED("the driver takes imported semaphores only, as provisional revisions may");
    return OUTCOME_OK;
}

static struct test_outcome see_a_wait_complete(struct test_env env)
{
    /* A refusal here is the finding of another test, or legal. The calls are no checks, since the test may yet skip. */
    cl_semaphore_khr semaphore = semaphore_if_any(env);
    if (!semaphore)
        return OUTCOME_OK;
    TRY(stop_unless(step_begin_shared(SEMAPHORES, "signaling a semaphore and waiting on it, in one queue")));
    if (submit(command_on(env, SIGNAL, semaphore)).kind == OUTCOME_SUCCEEDED)
        enqueue_command(command_on(env, WAIT, semaphore));
    clFinish(env.queue);
    step_end();
    return OUTCOME_OK;
}

struct test_outcome needs_waits(struct test_env *env)
{
    TRY(needs_plain_semaphores(env));
    return see_a_wait_complete(*env);
}

struct test_outcome needs_sharing(struct test_env *env)
{
    TRY(needs_semaphore_type(env->device));
    return see_a_wait_complete(*env);
}

void add_semaphore_fd_extensions(struct name_set *extensions)
{
    name_set_split(extensions, OPAQUE_FDS " " SYNC_FDS, " ");
}

bool imports_semaphores(cl_device_id device, cl_uint type)
{
    return lists_type(device, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, type);
}

bool exports_semaphores(cl_device_id device, cl_uint type)
{
    return lists_type(device, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type);
}

const char *semaphore_type_text(cl_uint type)
{
    return token_text("cl_external_semaphore_handle_type_khr", type);
}

cl_uint device_list_token(struct test_env env)
{
    const cl_uint token = CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
    cl_version revision = record_extension_revision(device_record(env.device), SEMAPHORES);
    if (revision != 0)
        return revision >= CL_MAKE_VERSION(0U, 9U, 1U) ? token : FIRST_DEVICE_LIST_TOKEN;
    const cl_properties *listed = PROPERTIES(BINARY_TYPE, token, DEVICE_PROPERTY(env.device), 0);
    return clCreateSemaphoreWithPropertiesKHR(env.context, listed, NULL) ? token : FIRST_DEVICE_LIST_TOKEN;
}

struct test_outcome new_semaphore_with(struct test_env env, const char *situation, const cl_properties *properties,
                                       cl_semaphore_khr *semaphore)
{
    cl_int error = NO_CODE_STORED;
    *semaphore = clCreateSemaphoreWithPropertiesKHR(env.context, properties, &error);
    return stop_unless(check_that(semaphore_created, CREATE_SEMAPHORE, *semaphore && error == CL_SUCCESS,
                                  text("a semaphore for %s", situation),
                                  text("%s and %s", *semaphore ? "a semaphore" : "NULL", error_text(error))));
}

struct test_outcome new_semaphore(struct test_env env, cl_semaphore_khr *semaphore)
{
    return new_semaphore_with(env, "the binary type alone", PROPERTIES(BINARY_TYPE), semaphore);
}

cl_semaphore_khr semaphore_if_any(struct test_env env)
{
    return clCreateSemaphoreWithPropertiesKHR(env.context, PROPERTIES(BINARY_TYPE), NULL);
}

cl_int try_creation(cl_context context, const cl_properties *properties)
{
    cl_int error = NO_CODE_STORED;
    cl_semaphore_khr semaphore = clCreateSemaphoreWithPropertiesKHR(context, properties, &error);
    if (error != CL_SUCCESS)
        check_that(semaphore_refused_is_null, CREATE_SEMAPHORE, !semaphore, text("NULL with %s", error_text(error)),
                   "a handle");
    return error;
}

bool begin_held_wait(void)
{
    return step_begin_shared(SEMAPHORES, "waiting for a signal that was held back");
}

struct test_outcome held_waits_end(void)
{
    TRY(stop_unless(begin_held_wait()));
    step_end();
    return OUTCOME_OK;
}

bool may_wait_again(bool signal_returned, cl_ulong payload_before)
{
    if (signal_returned || payload_before == 1)
        return true;
    log_info("the signal's call blocks, so the next wait came after it, and was not seen to be held back");
    return false;
}

struct test_outcome hold_signal(struct test_env env, enum gating gating, struct held_signal *held)
{
    struct work signal = command_on(env, SIGNAL, held->semaphore);
    TRY(hold_back(env, gating, &signal, &held->gate));
    held->background = enqueue_in_background((struct background){ .work = signal });
    return outcome_so_far(held->background);
}

struct test_outcome hold_new_signal(struct test_env env, enum gating gating, struct held_signal *held)
{
    TRY(held_waits_end());
    TRY(new_semaphore(env, &held->semaphore));
    TRY(new_pacer(env, &held->pacer));
    return hold_signal(env, gating, held);
}

cl_ulong payload_of(cl_semaphore_khr semaphore)
{
    cl_ulong payload = NO_PAYLOAD;
    cl_int error = clGetSemaphoreInfoKHR(semaphore, CL_SEMAPHORE_PAYLOAD_KHR, sizeof payload, &payload, NULL);
    return error == CL_SUCCESS ? payload : NO_PAYLOAD;
}

struct payload_reading {
    cl_semaphore_khr semaphore;
    cl_ulong payload;
};

static void read_payload(void *argument)
{
    struct payload_reading *reading = argument;
    reading->payload = payload_of(reading->semaphore);
}

cl_ulong pending_payload_of(cl_semaphore_khr semaphore)
{
    struct payload_reading *reading = scratch(sizeof *reading);
    reading->semaphore = semaphore;
    return task_ends_within(task_start(read_payload, reading), LONG_PATIENCE_MILLISECONDS) ? reading->payload
                                                                                           : NO_PAYLOAD;
}

const char *payload_text(cl_ulong payload)
{
    return payload == NO_PAYLOAD ? "no payload" : text("payload %llu", (unsigned long long)payload);
}

struct test_outcome payload_is(cl_semaphore_khr semaphore, cl_ulong expected)
{
    cl_ulong payload = payload_of(semaphore);
    return payload == expected ? OUTCOME_OK : WRONG("%s", payload_text(payload));
}

static bool payload_follows(struct test_env env, enum command_kind kind, cl_semaphore_khr semaphore)
{
    return succeeded(execute(command_on(env, kind, semaphore)), "a valid command") &&
           payload_of(semaphore) == (kind == SIGNAL);
}

/* A new semaphore whose payload went from 0 to 1 with its signal, or NULL. */
static cl_semaphore_khr seen_signaled(struct test_env env)
{
    cl_semaphore_khr semaphore = semaphore_if_any(env);
    return semaphore && payload_of(semaphore) == 0 && payload_follows(env, SIGNAL, semaphore) ? semaphore : NULL;
}

bool payload_is_reliable(struct test_env env)
{
    return seen_signaled(env) != NULL;
}

bool payload_is_reset(struct test_env env)
{
    cl_semaphore_khr semaphore = seen_signaled(env);
    return semaphore && payload_follows(env, WAIT, semaphore);
}
