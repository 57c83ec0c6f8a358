/* Allocation that ends the program when memory runs out, and growable arrays. */
#ifndef CLCONFORM_ALLOCATE_H
#define CLCONFORM_ALLOCATE_H

#include "clconform/common.h"

#include <stdlib.h>

void *allocate(size_t size); /* zeroed, never NULL */
void *reallocate(void *memory, size_t count, size_t size);
char *copy_string(const char *string);
char *copy_bytes(const void *bytes, size_t size); /* with a NUL after them */

/* A zeroed ARRAY_OF is empty. Growing moves the items. */
#define ARRAY_OF(type)   \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

void *array_with_room(void *items, size_t count, size_t *capacity, size_t item_size);

/* NOLINTBEGIN(bugprone-sizeof-expression,bugprone-macro-parentheses): items may be pointers, and `type` is a type */
#define array_push(array, ...)                                                                                   \
    do {                                                                                                         \
        (array).items = array_with_room((array).items, (array).count, &(array).capacity, sizeof *(array).items); \
        (array).items[(array).count] = (__VA_ARGS__);                                                            \
        (array).count++;                                                                                         \
    } while (0)

/* FOR_EACH(struct finding, finding, findings) visits a pointer to each item. */
#define FOR_EACH(type, item, array) \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)
/* NOLINTEND(bugprone-sizeof-expression,bugprone-macro-parentheses) */

#define array_free(array)                     \
    do {                                      \
        free((void *)(array).items);          \
        (array).items = NULL;                 \
        (array).count = (array).capacity = 0; \
    } while (0)

#endif
