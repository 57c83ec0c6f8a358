#include "guards.h"

#include "allocate.h"
#include "clconform/cleanup.h"
#include "notes.h"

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

struct observation observe_guarded(query_function ask, const void *data, struct query_call call, bool varies,
                                   size_t whole_answer)
{
    size_t size = call.no_value ? 0 : call.value_size;
    size_t guard_after = GUARD_AFTER + whole_answer;
    unsigned char *value = arena_of(GUARD_BEFORE + size + guard_after) + GUARD_BEFORE;

    unsigned char *bytes = scratch(size + size * sizeof(bool));
    bool *written = (bool *)(bytes + size);
    struct observation seen = { .bytes = bytes, .written = written };
    size_t rounds = varies ? ARRAY_COUNT(fills) : FILLS_FOR_A_STEADY_VALUE;
    for (size_t round = 0; round < rounds; round++) {
        unsigned char fill = fills[round];
        memset(value - GUARD_BEFORE, fill, GUARD_BEFORE + size + guard_after);
        size_t unset_size;
        memset(&unset_size, fill, sizeof unset_size);
        size_t size_ret = unset_size;

        cl_int error = ask(data, call.value_size, call.no_value ? NULL : value, call.no_size ? NULL : &size_ret);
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
    NOTE(NOTE_GUARDED, .number = (int64_t)rounds, .address = (const void *)seen.bytes_before,
         .size = seen.bytes_beyond);
    return seen;
}

size_t first_unwritten_in(struct observation seen, size_t from, size_t to, bool stop_after_terminator)
{
    for (size_t at = from; at < to; at++) {
        if (!seen.written[at])
            return at;
        if (stop_after_terminator && seen.bytes[at] == '\0')
            break;
    }
    return SIZE_MAX;
}
