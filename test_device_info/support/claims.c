#include "trials.h"

#include <string.h>

#include "optional_features.h"

SHARED_RULE(limit_holds, .level = MUST, .spec = "api#device-queries-table",
            .text = "A use that stays within a limit that the device reports works, up to the limit itself.");
SHARED_RULE(capability_works, .level = MUST, .spec = "api#device-queries-table",
            .text = "A capability that the device reports works.");
SHARED_RULE(absent_capability_refused, .level = MUST, .spec = "api#opencl-3.0-backwards-compatibility",
            .text = "Where a device reports that it lacks an optional capability, the functions of that capability "
                    "give the specified error or empty answer.");

cl_int create_rig(cl_device_id device, struct rig *rig)
{
    const cl_context_properties platform[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(device), 0 };
    cl_int error;
    *rig = (struct rig){ device, clCreateContext(platform, 1, &device, NULL, NULL, &error), NULL };
    if (error == CL_SUCCESS)
        rig->queue = clCreateCommandQueue(rig->context, device, 0, &error);
    return error;
}

struct trial trial_of(cl_int error)
{
    if (error == CL_SUCCESS)
        return TRIAL_HELD;
    return (struct trial){ error, text("%s from %s", error_text(error), current_subject()) };
}

const char *claim_name(struct rig rig, cl_uint query)
{
    return query_name(device_record(rig.device), query);
}

any_function find_function(cl_device_id device, const char *name)
{
    any_function function = NULL;
    return extension_function(device_platform(device), name, &function) == CL_SUCCESS ? function : NULL;
}

static bool is_always_legal(struct rig rig, cl_int error)
{
    return is_out_of_resources(error) || (error != CL_SUCCESS && (device_type(rig.device) & CL_DEVICE_TYPE_CUSTOM));
}

bool end_trial(struct rig rig, const struct rule *rule, const char *subject, const char *step, struct trial trial,
               const char *file, int line)
{
    step_end();
    if (!trial.seen) {
        check_passed(rule, subject);
    } else if (trial.error != CL_BLOCKED) {
        bool legal = is_always_legal(rig, trial.error) || trial.error == CL_DEVICE_PARTITION_FAILED;
        check_failed(legal ? &rule_claim_unproven : rule, subject, step, trial.seen, file, line);
    }
    return !trial.seen;
}

bool end_limit_trial(struct rig rig, cl_uint query, const char *step, struct trial trial, const char *file, int line)
{
    if (trial.seen)
        step = text("%s (the device reports %s)", step, answer_text(device_record(rig.device), query));
    return end_trial(rig, &rule_limit_holds, claim_name(rig, query), step, trial, file, line);
}

bool end_refusal(struct rig rig, const struct rule *rule, const char *subject, const char *step, cl_int code,
                 const cl_int *allowed, const char *file, int line)
{
    step_end();
    size_t count = 0;
    bool listed = false;
    for (; allowed[count] != CL_SUCCESS; count++)
        listed |= allowed[count] == code;
    if (!listed && is_always_legal(rig, code))
        return check_error_among(&rule_claim_unproven, subject, step, code, allowed, count, file, line);
    /* The wrong error has an id of its own, so that a baseline which accepts it does not accept a success too. */
    if (code != CL_SUCCESS && code != CL_BLOCKED) {
        check_passed(rule, subject);
        subject = text("%s:code", subject);
    }
    return check_error_among(rule, subject, step, code, allowed, count, file, line);
}

size_t limit_within(struct rig rig, cl_uint query, cl_ulong room, const char *why)
{
    cl_ulong limit = device_fact(rig.device, query);
    if (room > SIZE_MAX)
        room = SIZE_MAX;
    if (limit <= room)
        return (size_t)limit;
    log_info("%s is tried only up to %llu of %llu: %s", claim_name(rig, query), (unsigned long long)room,
             (unsigned long long)limit, why);
    return (size_t)room;
}

void fill_pattern(void *bytes, size_t size, cl_uint seed)
{
    cl_uint state = seed * 2654435761U + 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        ((unsigned char *)bytes)[i] = (unsigned char)(state >> 24);
    }
}

struct trial same_bytes(const void *expected, const void *actual, size_t size, const char *what)
{
    if (memcmp(expected, actual, size) == 0)
        return TRIAL_HELD;
    const unsigned char *right = expected;
    const unsigned char *seen = actual;
    size_t at = 0;
    while (right[at] == seen[at])
        at++;
    return TRIAL_WRONG("%s: byte %zu of %zu is 0x%02x, not 0x%02x", what, at, size, seen[at], right[at]);
}

struct trial pass_through_queue(struct rig rig, cl_event *read_event)
{
    enum { SIZE = 64 };
    unsigned char *sent = scratch(SIZE);
    unsigned char *received = scratch(SIZE);
    fill_pattern(sent, SIZE, 1);
    cl_int error;
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, SIZE, NULL, &error);
    TRY(error);
    cl_event written;
    TRY(clEnqueueWriteBuffer(rig.queue, buffer, CL_FALSE, 0, SIZE, sent, 0, NULL, &written));
    TRY(clEnqueueReadBuffer(rig.queue, buffer, CL_FALSE, 0, SIZE, received, 1, &written, read_event));
    TRY(clFinish(rig.queue));
    return same_bytes(sent, received, SIZE, "data read back through the queue");
}

bool lacks_device_queues(struct rig rig)
{
    const struct record *record = device_record(rig.device);
    if (record_version(record) >= OPENCL_VERSION(3, 0) &&
        !record_has_answer(record, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))
        return device_fact(rig.device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) == 0;
    return feature_support(record, DEVICE_QUEUES) == SUPPORT_ABSENT;
}
