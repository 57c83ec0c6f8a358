#include "replay.h"

#include "capture.h"
#include "clconform/checks.h"
#include "early_end.h"
#include "loader.h"
#include "scratch.h"
#include "steps.h"

#include <string.h>

static struct capture capture;

bool is_replay(void)
{
    return capture.root != NULL;
}

static bool look_up(struct captured_call call, const void *handle, struct outcome *outcome)
{
    *outcome = (struct outcome){ 0 };
    if (!stand_in_place(handle, &call.place) || !capture_look_up(&capture, call, outcome))
        return false;
    if (outcome->lost) {
        call_enter_quietly(function_name(call.function));
        fputs("(replayed from the capture)\n", stderr);
        event_send(&(struct message){ .kind = EVENT_LOST, .name = outcome->lost, .text = outcome->how });
        _Exit(EXIT_FAILURE);
    }
    return true;
}

static void report_missing_call(struct captured_call call)
{
    struct buffer description = { 0 };
    describe_call(&description, &call);
    report_uncaptured(buffer_string(&description));
    buffer_free(&description);
}

struct observation replay_query(const struct record *record, cl_uint query, struct query_call call)
{
    struct captured_call captured = query_as_call(record, query, call);
    size_t room = call.no_value ? 0 : call.value_size;
    unsigned char *bytes = scratch(room);
    bool *written = scratch(room * sizeof *written);
    struct outcome outcome;
    if (!look_up(captured, record_handle(record), &outcome)) {
        report_missing_call(captured);
        outcome.error = CL_BLOCKED;
    }
    for (size_t i = 0; i < room && i < outcome.bytes.size; i++) {
        bytes[i] = (unsigned char)outcome.bytes.data[i];
        written[i] = outcome.written.data[i];
    }
    outcome_free(&outcome);
    return (struct observation){ outcome.error, outcome.has_size, outcome.size,  bytes,
                                 written,       outcome.before,   outcome.beyond };
}

void replay_exit(void)
{
    struct outcome outcome;
    look_up((struct captured_call){ .function = CALL_EXIT }, NULL, &outcome);
    outcome_free(&outcome);
}

/* For a test's own call, which may not expect CL_BLOCKED. `capacity` is how many bytes can safely be stored. */
static struct outcome serve(struct captured_call call, const void *handle, void *value, size_t capacity)
{
    struct outcome outcome;
    if (!look_up(call, handle, &outcome)) {
        report_missing_call(call);
        cut_short();
        outcome.error = CL_BLOCKED;
    }
    for (size_t i = 0; value && i < capacity && i < outcome.bytes.size; i++)
        if (outcome.written.data[i])
            ((char *)value)[i] = outcome.bytes.data[i];
    outcome_free(&outcome);
    return outcome;
}

static cl_int serve_query(struct record record, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    struct query_call call = { .value_size = size, .no_value = !value, .no_size = !size_ret };
    struct outcome outcome = serve(query_as_call(&record, query, call), record_handle(&record), value, size);
    if (size_ret && outcome.has_size)
        *size_ret = outcome.size;
    return outcome.error;
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_uint query, size_t size, void *value,
                                        size_t *size_ret)
{
    return serve_query((struct record){ OF_PLATFORM, platform, NULL }, query, size, value, size_ret);
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    return serve_query((struct record){ OF_DEVICE, NULL, device }, query, size, value, size_ret);
}

/* A driver that stored more than it was given room for does so again, as far as the test's list goes. */
static cl_int serve_listing(struct captured_call call, cl_platform_id platform, cl_uint room, void *list,
                            cl_uint *count)
{
    call.manner = (struct manner){ room, !list, !count };
    size_t capacity = scratch_size(list) > room * sizeof(void *) ? scratch_size(list) : room * sizeof(void *);
    struct outcome outcome = serve(call, platform, list, capacity);
    if (count && outcome.has_size)
        *count = (cl_uint)outcome.size;
    return outcome.error;
}

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return serve_listing((struct captured_call){ .function = CALL_PLATFORM_IDS }, NULL, room, platforms, count);
}

static cl_int CL_API_CALL device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                                     cl_uint *count)
{
    return serve_listing((struct captured_call){ CALL_DEVICE_IDS, .number = type }, platform, room, devices, count);
}

static cl_int CL_API_CALL uncaptured_function(void)
{
    report_uncaptured("what an extension's function does");
    cut_short();
    return CL_BLOCKED;
}

static void *serve_address(enum captured_function function, cl_platform_id platform, const char *name)
{
    struct captured_call call = { .function = function };
    snprintf(call.name, sizeof call.name, "%s", name ? name : "");
    cl_bool present = CL_FALSE;
    serve(call, platform, &present, sizeof present);
    return present ? (void *)(uintptr_t)uncaptured_function : NULL;
}

static void *CL_API_CALL address(const char *name)
{
    return serve_address(CALL_ADDRESS, NULL, name);
}

static void *CL_API_CALL address_for_platform(cl_platform_id platform, const char *name)
{
    return serve_address(CALL_ADDRESS_FOR_PLATFORM, platform, name);
}

/* NULL for a function that needs a live device. */
static any_function replayed_function(const char *name)
{
    static const any_function functions[CALL_FUNCTION_COUNT] = {
        [CALL_PLATFORM_IDS] = (any_function)platform_ids,
        [CALL_DEVICE_IDS] = (any_function)device_ids,
        [CALL_PLATFORM_INFO] = (any_function)platform_info,
        [CALL_DEVICE_INFO] = (any_function)device_info,
        [CALL_ADDRESS] = (any_function)address,
        [CALL_ADDRESS_FOR_PLATFORM] = (any_function)address_for_platform,
    };
    return functions[captured_function_named(name)];
}

void replay_receive(const struct message *setting)
{
    static struct buffer received;
    buffer_add(&received, setting->bytes, setting->size);
    if (!setting->number)
        return;
    capture_parse_again(&capture, &received);
    buffer_free(&received);
    loader_replace(replayed_function);
}
