#include "clconform/reproducing.h"

#include "finding.h"
#include "notes.h"
#include "state.h"

#include <string.h>

bool is_being_reproduced(const struct rule *rule, const char *subject)
{
    if (!worker.recorded_id)
        return false;
    char *id = finding_id(rule->id, subject);
    bool is_meant = id_is_meant(id, worker.recorded_id);
    free(id);
    return is_meant;
}

void note_wrong_bytes(const void *actual, const void *right, size_t size)
{
    enum { ENOUGH = 64 };
    const unsigned char *seen = actual;
    size_t at = 0;
    while (right && at + 1 < size && seen[at] == ((const unsigned char *)right)[at])
        at++;
    if (!right)
        NOTE(NOTE_SUSPECT_BYTES, .address = seen, .bytes = seen, .byte_count = size);
    else if (size <= LARGEST_NOTE)
        NOTE(NOTE_WRONG_BYTES, .address = seen, .size = at, .bytes = right, .byte_count = size);
    else
        NOTE(NOTE_WRONG_BYTES, .address = seen + at, .bytes = (const unsigned char *)right + at,
             .byte_count = size - at < ENOUGH ? size - at : ENOUGH);
}

void note_descriptor_copy(int original, int copy)
{
    if (copy >= 0)
        NOTE(NOTE_DESCRIPTOR_COPY, .number = original, .size = (uint64_t)copy);
}

void note_descriptor_is_closed(int descriptor)
{
    NOTE(NOTE_DESCRIPTOR_CLOSED, .number = descriptor);
}

void note_foreign_memory(int descriptor, enum foreign_memory kind, size_t size)
{
    static const char *const names[] = { "vulkan_opaque_fd", "vulkan_dma_buf", "heap_dma_buf" };
    NOTE(NOTE_FOREIGN_MEMORY, .name = names[kind], .number = descriptor, .size = size);
}

void note_foreign_store(int descriptor, const void *bytes, size_t size)
{
    NOTE(NOTE_BLOCK, .address = bytes, .size = size, .bytes = bytes, .byte_count = size);
    NOTE(NOTE_FOREIGN_STORE, .number = descriptor, .address = bytes, .size = size);
}

void note_foreign_load(int descriptor, const void *bytes, size_t size)
{
    NOTE(NOTE_BLOCK, .address = bytes, .size = size);
    NOTE(NOTE_FOREIGN_LOAD, .number = descriptor, .address = bytes, .size = size);
    NOTE(NOTE_HOST_SAW, .address = bytes, .bytes = bytes, .byte_count = size);
}

void note_foreign_release(int descriptor)
{
    NOTE(NOTE_FOREIGN_RELEASE, .number = descriptor);
}
