#include "capturing.h"
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "loader.h"
#include "records.h"
#include "replay.h"
#include "steps.h"

#include <string.h>

/* The guards are checked. The slack behind them only keeps a long overrun away from the heap. */
enum { GUARD_BEFORE = 64, GUARD_AFTER = 256, SLACK = 1 << 20 };

/* A byte that shows each fill in turn was never stored. A value that varies could mimic two fills by chance. */
static const unsigned char fills[] = { 0xA5, 0x5A, 0xC3, 0x3C, 0x96, 0x69 };
enum { FILLS_FOR_A_STEADY_VALUE = 2 };

static unsigned char *arena_of(size_t size)
{
    static unsigned char *arena;
    static size_t capacity;
    if (size + SLACK > capacity) {
        capacity = size + 2 * SLACK;
        free(arena);
        arena = allocate(capacity);
    }
    return arena;
}

static size_t larger(size_t left, size_t right)
{
    return left > right ? left : right;
}

static size_t touched_before(const unsigned char *guard, size_t size, unsigned char fill)
{
    size_t clean = 0;
    while (clean < size && guard[clean] == fill)
        clean++;
    return size - clean;
}

static size_t touched_after(const unsigned char *guard, size_t size, unsigned char fill)
{
    /* Each byte equals the next: the usual case, and memcmp is far quicker than a loop. */
    if (guard[0] == fill && memcmp(guard, guard + 1, size - 1) == 0)
        return 0;
    while (guard[size - 1] == fill)
        size--;
    return size;
}

static struct observation observe_driver(const struct record *record, cl_uint query, struct query_call call,
                                         size_t whole_answer)
{
    const struct query *known = registry_query(record->owner, query);
    size_t size = call.no_value ? 0 : call.value_size;
    size_t guard_after = GUARD_AFTER + whole_answer;
    unsigned char *value = arena_of(GUARD_BEFORE + size + guard_after) + GUARD_BEFORE;

    unsigned char *bytes = scratch(size + size * sizeof(bool));
    bool *written = (bool *)(bytes + size);
    struct observation seen = { .bytes = bytes, .written = written };
    size_t rounds = known && known->varies ? ARRAY_COUNT(fills) : FILLS_FOR_A_STEADY_VALUE;
    for (size_t round = 0; round < rounds; round++) {
        unsigned char fill = fills[round];
        memset(value - GUARD_BEFORE, fill, GUARD_BEFORE + size + guard_after);
        size_t unset_size;
        memset(&unset_size, fill, sizeof unset_size);
        size_t size_ret = unset_size;

        cl_int error = loader_get_info(record->owner, record_handle(record), query, call.value_size,
                                       call.no_value ? NULL : value, call.no_size ? NULL : &size_ret);
        if (seen.error == CL_SUCCESS)
            seen.error = error;
        if (size_ret != unset_size) {
            seen.size_written = true;
            seen.size = size_ret;
        }
        for (size_t i = 0; i < size; i++)
            written[i] |= value[i] != fill;
        seen.bytes_before = larger(seen.bytes_before, touched_before(value - GUARD_BEFORE, GUARD_BEFORE, fill));
        seen.bytes_beyond = larger(seen.bytes_beyond, touched_after(value + size, guard_after, fill));
    }
    for (size_t i = 0; i < size; i++)
        bytes[i] = written[i] ? value[i] : fills[0];
    return seen;
}

struct observation observe_call(const struct record *record, cl_uint query, struct query_call call, size_t whole_answer)
{
    if (is_replay())
        return replay_query(record, query, call);
    bool captured = capturing_enter_query(record, query, call);
    struct observation seen = observe_driver(record, query, call, whole_answer);
    if (captured)
        capturing_leave_query(seen);
    return seen;
}

struct observation observe_unguarded(const struct full_record *record, cl_uint query, struct query_call call)
{
    const struct record *public = &record->public;
    const struct query *known = registry_query(public->owner, query);
    size_t count;
    size_t whole_answer = known ? record->answers[known - registry_queries(public->owner, &count)].size : 0;
    return observe_call(public, query, call, whole_answer);
}

struct observation observe_query(const struct record *record, cl_uint query, struct query_call call)
{
    const struct query *known = registry_query(record->owner, query);
    const char *function = record->owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo";
    const char *subject = known ? known->name : function;
    struct observation seen = { .error = CL_BLOCKED };

    /* A query that is fatal however it is called has its one finding already. */
    if (known && read_answer(record, query)->state == ANSWER_FATAL) {
        report_unusable(record, query, REQUIRED);
    } else if (step_begin(subject, call.step ? call.step : "")) {
        seen = observe_unguarded(full_record(record), query, call);
        step_end();
    }
    if (seen.error == CL_BLOCKED) {
        seen.bytes = scratch(call.value_size);
        seen.written = scratch(call.value_size * sizeof(bool));
    }
    set_current_subject(subject);
    return seen;
}

static size_t first_unwritten_in(struct observation seen, size_t from, size_t to, bool stop_after_terminator)
{
    for (size_t at = from; at < to; at++) {
        if (!seen.written[at])
            return at;
        if (stop_after_terminator && seen.bytes[at] == '\0')
            break;
    }
    return SIZE_MAX;
}

size_t first_unwritten(const struct record *record, cl_uint query, struct observation seen, size_t size)
{
    const struct query *known = registry_query(record->owner, query);
    if (!known || known->type == VALUE_OPAQUE || !known->element_size)
        return size;
    if ((query == CL_DEVICE_LUID_KHR || query == CL_DEVICE_NODE_MASK_KHR) &&
        !usable_number(record, CL_DEVICE_LUID_VALID_KHR))
        return size;

    size_t first = SIZE_MAX;
    if (known->type != VALUE_NAME_VERSION)
        first = first_unwritten_in(seen, 0, size, known->type == VALUE_STRING);
    else
        for (size_t at = 0; first == SIZE_MAX && at + sizeof(cl_name_version) <= size; at += sizeof(cl_name_version)) {
            size_t name = at + offsetof(cl_name_version, name);
            first = first_unwritten_in(seen, at, name, false);
            if (first == SIZE_MAX)
                first = first_unwritten_in(seen, name, at + sizeof(cl_name_version), true);
        }
    return first == SIZE_MAX ? size : first;
}
