#include "scratch.h"

#include "allocate.h"
#include "state.h"

#include <string.h>

struct block {
    void *memory;
    size_t size;
};
static ARRAY_OF(struct block) scratch_blocks;

void *scratch(size_t size)
{
    void *memory = allocate(size);
    worker_lock();
    array_push(scratch_blocks, (struct block){ memory, size });
    worker_unlock();
    return memory;
}

size_t scratch_size(const void *memory)
{
    worker_lock();
    size_t after = memory ? scratch_blocks.count : 0;
    while (after && scratch_blocks.items[after - 1].memory != memory)
        after--;
    size_t size = after ? scratch_blocks.items[after - 1].size : 0;
    worker_unlock();
    return size;
}

size_t scratch_from(const void *address)
{
    size_t rest = 0;
    worker_lock();
    FOR_EACH (const struct block, block, scratch_blocks)
        if ((uintptr_t)address - (uintptr_t)block->memory < block->size)
            rest = block->size - ((uintptr_t)address - (uintptr_t)block->memory);
    worker_unlock();
    return rest;
}

void free_scratch(void)
{
    worker_lock();
    while (scratch_blocks.count)
        free(scratch_blocks.items[--scratch_blocks.count].memory);
    worker_unlock();
}

const char *kept_until_test_ends(struct buffer *buffer)
{
    char *string = scratch(buffer->size + 1);
    memcpy(string, buffer_string(buffer), buffer->size);
    buffer_free(buffer);
    return string;
}
