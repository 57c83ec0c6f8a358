#include "notes.h"
#include "testlib.h"

#include <string.h>

void fill_pattern(void *bytes, size_t size, cl_uint seed)
{
    NOTE(NOTE_PATTERN, .number = seed, .size = size);
    cl_uint state = seed * 2654435761U + 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        ((unsigned char *)bytes)[i] = (unsigned char)(state >> 24);
    }
}

void *new_pattern(size_t size, cl_uint seed)
{
    void *bytes = scratch(size);
    fill_pattern(bytes, size, seed);
    return bytes;
}

void *scratch_copy(const void *bytes, size_t size)
{
    return memcpy(scratch(size), bytes, size);
}

struct test_outcome same_bytes(const void *expected, const void *actual, size_t size, const char *what)
{
    if (memcmp(expected, actual, size) == 0)
        return OUTCOME_OK;
    note_wrong_bytes(actual, expected, size);
    const unsigned char *right = expected;
    const unsigned char *seen = actual;
    size_t at = 0;
    while (right[at] == seen[at])
        at++;
    return WRONG("%s: byte %zu of %zu is 0x%02x, not 0x%02x", what, at, size, seen[at], right[at]);
}

struct test_outcome new_buffer(struct test_env env, size_t size, const void *contents, cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    *buffer = clCreateBuffer(env.context, CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0), size,
                             (void *)contents, &error);
    return outcome_of(error);
}

struct test_outcome buffer_holds(struct test_env env, cl_mem buffer, size_t offset, const void *expected, size_t size)
{
    /* Every byte starts wrong, so a read that stores nothing cannot pass. */
    unsigned char *seen = scratch(size);
    for (size_t i = 0; i < size; i++)
        seen[i] = (unsigned char)~((const unsigned char *)expected)[i];
    TRY(clEnqueueReadBuffer(env.queue, buffer, CL_TRUE, offset, size, seen, 0, NULL, NULL));
    return same_bytes(expected, seen, size, "the buffer");
}

size_t largest_type_size(struct test_env env)
{
    bool has_longs = !device_is_embedded(env.device) || device_has_extension(env.device, "cles_khr_int64");
    return has_longs ? sizeof(cl_long16) : sizeof(cl_int16);
}
