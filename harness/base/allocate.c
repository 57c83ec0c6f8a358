#include "allocate.h"

#include <stdio.h>
#include <string.h>

static _Noreturn void out_of_memory(void)
{
    fputs("clconform: out of memory\n", stderr);
    _Exit(2);
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        out_of_memory();
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        out_of_memory();
    size_t total = count * size;
    void *moved = realloc(memory, total ? total : 1);
    if (!moved)
        out_of_memory();
    return moved;
}

char *copy_string(const char *string)
{
    return copy_bytes(string, strlen(string));
}

char *copy_bytes(const void *bytes, size_t size)
{
    char *copy = allocate(size + 1);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

void *array_with_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = *capacity ? 2 * *capacity : 4;
    return reallocate(items, *capacity, item_size);
}
