#include "semaphores.h"

SHARED_RULE(semaphore_created, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "Valid properties give a semaphore and CL_SUCCESS.");
SHARED_RULE(semaphore_refused_is_null, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "A creation that fails gives NULL.");
SHARED_RULE(semaphore_repeated_property_refused, .level = MUST, .spec = "api#clCreateSemaphoreWithPropertiesKHR",
            .text = "Creation with a property that is named twice fails with CL_INVALID_PROPERTY.");
SHARED_RULE(semaphore_null_refused, .level = MUST, .spec = "api#CL_INVALID_SEMAPHORE_KHR",
            .text = "A function that is given a NULL semaphore fails with CL_INVALID_SEMAPHORE_KHR.");
SHARED_RULE(semaphore_payload_reset, .level = SHOULD, .spec = "api#CL_SEMAPHORE_PAYLOAD_KHR",
            .text = "The payload is 0 again after a wait. The specification implies this without saying it.");

/* Revision 0.9.0 shared this token with external memory. */
enum { FIRST_DEVICE_LIST_TOKEN = 0x2051 };

int prepare_semaphores(struct side side)
{
    /* A driver that refuses this query has its finding, and may well have semaphores. */
    const struct record *record = device_record(side.device);
    struct u32_list types;
    if (record_has_answer(record, CL_DEVICE_SEMAPHORE_TYPES_KHR) &&
        record_u32_list(record, CL_DEVICE_SEMAPHORE_TYPES_KHR, &types) == CL_SUCCESS && types.count == 0)
        return skip_test("the device lists no semaphore type");
    return load_functions(device_platform(side.device), SEMAPHORE_FUNCTIONS) ? TEST_PASS : TEST_FAIL;
}

int prepare_plain_semaphores(struct side side)
{
    test_step(prepare_semaphores(side));
    if (device_has_extension(side.device, EXTERNAL_SEMAPHORES) &&
        !revision_reaches(side.device, EXTERNAL_SEMAPHORES, FINAL_REVISION) &&
        !create_semaphore(side.context, PROPERTIES(BINARY_TYPE), NULL))
        return skip_test("the driver takes imported semaphores only, as provisional revisions may");
    return TEST_PASS;
}

static int see_a_wait_complete(struct side side)
{
    /* A refusal here is the finding of another test, or legal. The calls are no checks, since the test may yet skip. */
    cl_semaphore_khr semaphore = create_semaphore(side.context, PROPERTIES(BINARY_TYPE), NULL);
    if (!semaphore)
        return TEST_PASS;
    if (!step_begin_shared(SEMAPHORES, "signaling a semaphore and waiting on it, in one queue"))
        return TEST_FAIL;
    if (enqueue(signal_of(side, &semaphore), NULL) == CL_SUCCESS && clFlush(side.queue) == CL_SUCCESS)
        enqueue(wait_for(side, &semaphore), NULL);
    clFinish(side.queue);
    step_end();
    return TEST_PASS;
}

int prepare_waits(struct side side)
{
    test_step(prepare_plain_semaphores(side));
    return see_a_wait_complete(side);
}

int prepare_sharing(struct side side)
{
    test_step(prepare_semaphores(side));
    return see_a_wait_complete(side);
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

cl_uint device_list_token(struct side side)
{
    const cl_uint token = CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
    cl_version revision = record_extension_revision(device_record(side.device), SEMAPHORES);
    if (revision != 0)
        return revision >= CL_MAKE_VERSION(0U, 9U, 1U) ? token : FIRST_DEVICE_LIST_TOKEN;
    return create_semaphore(side.context, PROPERTIES(BINARY_TYPE, token, DEVICE_PROPERTY(side.device), 0), NULL)
               ? token
               : FIRST_DEVICE_LIST_TOKEN;
}

cl_semaphore_khr new_semaphore_with(cl_context context, const char *situation, const cl_properties *properties)
{
    cl_int error = CL_INVALID_VALUE;
    cl_semaphore_khr semaphore = create_semaphore(context, properties, &error);
    bool created = check_that(semaphore_created, CREATE_SEMAPHORE, semaphore && error == CL_SUCCESS,
                              text("a semaphore for %s", situation),
                              text("%s and %s", semaphore ? "a semaphore" : "NULL", error_text(error)));
    return created ? semaphore : NULL;
}

cl_semaphore_khr new_semaphore(struct side side)
{
    return new_semaphore_with(side.context, "the binary type alone", PROPERTIES(BINARY_TYPE));
}

cl_int check_creation_refused(const struct rule *rule, const char *situation, cl_context context,
                              const cl_properties *properties, cl_int code, cl_int other_code)
{
    cl_int error = CL_SUCCESS;
    if (!step_begin(CREATE_SEMAPHORE, situation))
        return CL_BLOCKED;
    cl_semaphore_khr semaphore = create_semaphore(context, properties, &error);
    step_end();
    check_error_among(rule, CREATE_SEMAPHORE, situation, error, (const cl_int[]){ code, other_code },
                      code == other_code ? 1 : 2, __FILE__, __LINE__);
    if (error != CL_SUCCESS)
        check_that(semaphore_refused_is_null, CREATE_SEMAPHORE, !semaphore, text("NULL for %s", situation), "a handle");
    return error;
}

struct command wait_for(struct side side, const cl_semaphore_khr *semaphore)
{
    return (struct command){ .kind = WAIT, .queue = side.queue, .count = 1, .semaphores = semaphore };
}

struct command signal_of(struct side side, const cl_semaphore_khr *semaphore)
{
    return (struct command){ .kind = SIGNAL, .queue = side.queue, .count = 1, .semaphores = semaphore };
}

cl_ulong payload_of(cl_semaphore_khr semaphore)
{
    cl_ulong payload = UINT64_MAX;
    cl_int error = get_semaphore_info(semaphore, CL_SEMAPHORE_PAYLOAD_KHR, sizeof payload, &payload, NULL);
    return error == CL_SUCCESS ? payload : UINT64_MAX;
}

const char *payload_text(cl_ulong payload)
{
    return payload == UINT64_MAX ? "no payload" : text("payload %llu", (unsigned long long)payload);
}

bool check_payload(const struct rule *rule, const char *subject, const char *situation, cl_semaphore_khr semaphore,
                   cl_ulong expected)
{
    cl_ulong payload = payload_of(semaphore);
    return check_rule(rule, subject, payload == expected, text("payload %u %s", (unsigned)expected, situation),
                      payload_text(payload));
}

static bool payload_follows(struct side side, bool to_the_wait)
{
    cl_semaphore_khr semaphore = create_semaphore(side.context, PROPERTIES(BINARY_TYPE), NULL);
    return semaphore && payload_of(semaphore) == 0 && execute(signal_of(side, &semaphore)) &&
           payload_of(semaphore) == 1 &&
           (!to_the_wait || (execute(wait_for(side, &semaphore)) && payload_of(semaphore) == 0));
}

bool payload_is_reliable(struct side side)
{
    return payload_follows(side, false);
}

bool payload_is_reset(struct side side)
{
    return payload_follows(side, true);
}
