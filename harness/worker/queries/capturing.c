#include "capturing.h"

#include "capture.h"
#include "guards.h"
#include "loader.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

static bool is_on;
/* Each call that was made. A call for a size has that size, plus one. */
static struct string_map calls_made;

/* Handles are numbered as the lists first give them, which is the same in every worker. */
static struct string_map stand_in_by_address;
static int platform_count;
static int device_counts[MOST_CAPTURED_HANDLES];

static struct {
    cl_int(CL_API_CALL *platform_ids)(cl_uint, cl_platform_id *, cl_uint *);
    cl_int(CL_API_CALL *device_ids)(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *);
    cl_int(CL_API_CALL *platform_info)(cl_platform_id, cl_platform_info, size_t, void *, size_t *);
    cl_int(CL_API_CALL *device_info)(cl_device_id, cl_device_info, size_t, void *, size_t *);
    void *(CL_API_CALL *address)(const char *);
    void *(CL_API_CALL *address_for_platform)(cl_platform_id, const char *);
} loader;

struct key {
    char text[200];
};

static struct key call_key(const struct captured_call *call)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%" PRIu32 " %d:%d %" PRIu64 " %.95s %" PRIu64 " %d %d", call->function,
             call->place.platform, call->place.device, call->number, call->name, call->manner.room,
             call->manner.no_value, call->manner.no_size);
    return key;
}

static struct key address_key(const void *handle)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%p", handle);
    return key;
}

static void *stand_in_of(const void *handle)
{
    const struct string_map_entry *entry = string_map_find(&stand_in_by_address, address_key(handle).text);
    if (!entry)
        return handle ? foreign_stand_in() : NULL;
    return (void *)(uintptr_t)entry->value;
}

static void number_handle(const struct captured_call *call, const void *handle)
{
    bool is_device = call->function == CALL_DEVICE_IDS;
    if (stand_in_of(handle) != foreign_stand_in() || (is_device && call->place.platform == NOWHERE))
        return;
    int *count = is_device ? &device_counts[call->place.platform] : &platform_count;
    struct place place = { is_device ? call->place.platform : *count, is_device ? *count : NOWHERE };
    if (*count < MOST_CAPTURED_HANDLES) {
        string_map_add(&stand_in_by_address, address_key(handle).text, (uintptr_t)stand_in_for(place));
        ++*count;
    }
}

void capturing_avoid(const struct message *setting)
{
    struct captured_call call;
    memcpy(&call, setting->bytes, sizeof call);
    string_map_add_new(&calls_made, call_key(&call).text);
}

static bool is_new(struct captured_call *call, const void *handle)
{
    return is_on && stand_in_place(stand_in_of(handle), &call->place) &&
           !string_map_find(&calls_made, call_key(call).text);
}

static bool enter(struct captured_call call, const void *handle)
{
    if (!is_new(&call, handle))
        return false;
    string_map_add_new(&calls_made, call_key(&call).text);
    worker.trail->captured = call;
    return true;
}

static void leave(struct outcome *outcome)
{
    struct buffer encoded = { 0 };
    capture_encode_call(&encoded, &worker.trail->captured, outcome);
    worker.trail->captured.function = CALL_NONE;
    if (encoded.size <= LARGEST_MESSAGE_BYTES)
        event_send(&(struct message){ .kind = EVENT_CAPTURED, .bytes = encoded.data, .size = encoded.size });
    buffer_free(&encoded);
    outcome_free(outcome);
}

/* What a driver puts behind its answer, in a larger buffer, means nothing and may be its private memory. */
static size_t bytes_to_keep(struct captured_call call, struct observation seen)
{
    size_t kept = call.manner.no_value ? 0 : (size_t)call.manner.room;
    call.manner = (struct manner){ .no_value = true };
    const struct string_map_entry *size = string_map_find(&calls_made, call_key(&call).text);
    if (size && size->value)
        return kept < size->value ? kept : size->value - 1;
    while (kept && !seen.written[kept - 1])
        kept--;
    return kept;
}

static void leave_query(struct observation seen)
{
    struct captured_call call = worker.trail->captured;
    struct outcome outcome = { .error = seen.error,
                               .has_size = seen.size_written,
                               .size = seen.size,
                               .before = seen.bytes_before,
                               .beyond = seen.bytes_beyond };
    size_t kept = bytes_to_keep(call, seen);
    buffer_add(&outcome.bytes, seen.bytes, kept);
    buffer_add(&outcome.written, seen.written, kept);
    if (seen.error == CL_SUCCESS && seen.size_written)
        string_map_add(&calls_made, call_key(&call).text, 0)->value = seen.size + 1;

    const struct query *known =
        registry_query(call.function == CALL_DEVICE_INFO ? OF_DEVICE : OF_PLATFORM, (cl_uint)call.number);
    for (size_t at = 0; known && known->type == VALUE_HANDLE && at + sizeof(void *) <= kept; at += sizeof(void *)) {
        void *stand_in = stand_in_of((void *)(uintptr_t)value_number(seen.bytes + at, sizeof(void *)));
        memcpy(outcome.bytes.data + at, &stand_in, sizeof stand_in);
    }
    leave(&outcome);
}

struct record_query {
    const struct record *record;
    cl_uint id;
};

static cl_int ask_loader(const void *data, size_t size, void *value, size_t *size_ret)
{
    const struct record_query *query = data;
    return loader_get_info(query->record->owner, record_handle(query->record), query->id, size, value, size_ret);
}

struct observation observe_driver(const struct record *record, cl_uint query, struct query_call call,
                                  size_t whole_answer)
{
    bool captured = is_on && enter(query_as_call(record, query, call), record_handle(record));
    const struct query *known = registry_query(record->owner, query);
    struct observation seen = observe_guarded(ask_loader, &(struct record_query){ record, query }, call,
                                              known && known->varies, whole_answer);
    if (captured)
        leave_query(seen);
    return seen;
}

bool capture_lacks(const struct record *record, cl_uint query, struct query_call call)
{
    struct captured_call captured = query_as_call(record, query, call);
    return is_new(&captured, record_handle(record));
}

void capturing_enter_exit(void)
{
    enter((struct captured_call){ .function = CALL_EXIT }, NULL);
}

/* A test's own buffer has no guards, so the call is first made on one that has. */
static void record_query(struct record record, cl_uint query, size_t size, const void *value, const size_t *size_ret)
{
    struct query_call call = { .value_size = size, .no_value = !value, .no_size = !size_ret };
    if (capture_lacks(&record, query, call))
        observe_driver(&record, query, call, 0);
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_uint query, size_t size, void *value,
                                        size_t *size_ret)
{
    record_query((struct record){ OF_PLATFORM, platform, NULL }, query, size, value, size_ret);
    return loader.platform_info(platform, query, size, value, size_ret);
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    record_query((struct record){ OF_DEVICE, NULL, device }, query, size, value, size_ret);
    return loader.device_info(device, query, size, value, size_ret);
}

/* Likewise, first on a list with room to spare. */
static void record_listing(struct captured_call call, cl_platform_id platform)
{
    if (call.manner.room > 2 * MOST_CAPTURED_HANDLES || !enter(call, platform))
        return;
    const cl_uint unset = 0xA5A5A5A5;
    cl_uint count = unset;
    size_t stored = 4 * MOST_CAPTURED_HANDLES;
    void **handles = allocate(stored * sizeof *handles);
    void **list = call.manner.no_value ? NULL : handles;
    cl_uint *count_ret = call.manner.no_size ? NULL : &count;
    cl_uint room = (cl_uint)call.manner.room;
    struct outcome outcome = { .error =
                                   call.function == CALL_DEVICE_IDS
                                       ? loader.device_ids(platform, call.number, room, (cl_device_id *)list, count_ret)
                                       : loader.platform_ids(room, (cl_platform_id *)list, count_ret) };
    outcome.has_size = count != unset;
    outcome.size = count;
    while (stored && !handles[stored - 1])
        stored--;
    for (size_t i = 0; outcome.error == CL_SUCCESS && i < stored; i++) {
        number_handle(&worker.trail->captured, handles[i]);
        outcome_add_number(&outcome, (uintptr_t)stand_in_of(handles[i]), sizeof(void *));
    }
    free(handles);
    leave(&outcome);
}

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    record_listing((struct captured_call){ CALL_PLATFORM_IDS, .manner = { room, !platforms, !count } }, NULL);
    return loader.platform_ids(room, platforms, count);
}

static cl_int CL_API_CALL device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                                     cl_uint *count)
{
    record_listing((struct captured_call){ CALL_DEVICE_IDS, .number = type, .manner = { room, !devices, !count } },
                   platform);
    return loader.device_ids(platform, type, room, devices, count);
}

static void *record_address(enum captured_function function, cl_platform_id platform, const char *name)
{
    struct captured_call call = { .function = function };
    bool entered =
        name && (size_t)snprintf(call.name, sizeof call.name, "%s", name) < sizeof call.name && enter(call, platform);
    void *found = function == CALL_ADDRESS ? loader.address(name) : loader.address_for_platform(platform, name);
    if (entered) {
        struct outcome outcome = { 0 };
        outcome_add_number(&outcome, found != NULL, sizeof(cl_bool));
        leave(&outcome);
    }
    return found;
}

static void *CL_API_CALL address(const char *name)
{
    return record_address(CALL_ADDRESS, NULL, name);
}

static void *CL_API_CALL address_for_platform(cl_platform_id platform, const char *name)
{
    return record_address(CALL_ADDRESS_FOR_PLATFORM, platform, name);
}

static any_function recording_function(const char *name, any_function function)
{
    static const struct {
        any_function recording;
        void *original;
    } functions[CALL_FUNCTION_COUNT] = {
        [CALL_PLATFORM_IDS] = { (any_function)platform_ids, &loader.platform_ids },
        [CALL_DEVICE_IDS] = { (any_function)device_ids, &loader.device_ids },
        [CALL_PLATFORM_INFO] = { (any_function)platform_info, &loader.platform_info },
        [CALL_DEVICE_INFO] = { (any_function)device_info, &loader.device_info },
        [CALL_ADDRESS] = { (any_function)address, &loader.address },
        [CALL_ADDRESS_FOR_PLATFORM] = { (any_function)address_for_platform, &loader.address_for_platform },
    };
    enum captured_function named = function ? captured_function_named(name) : CALL_NONE;
    if (!functions[named].recording)
        return function;
    memcpy(functions[named].original, &function, sizeof function);
    return functions[named].recording;
}

void capturing_begin(void)
{
    is_on = true;
    loader_intercept(recording_function);
}
