/* What a test can tell `clconform reproduce` beside its calls. In any other run these do nothing. */
#ifndef CLCONFORM_REPRODUCING_H
#define CLCONFORM_REPRODUCING_H

#include "clconform/outcomes.h"

/* Whether that is the finding that a reproducer is being made for. A test may then show it in a smaller way. */
bool is_being_reproduced(const struct rule *rule, const char *subject);

/* `actual` lies in the memory that the driver stored to. `right` is NULL where several values would do. */
void note_wrong_bytes(const void *actual, const void *right, size_t size);
/* WRONG() for such bytes. same_bytes() does this by itself. */
#define WRONG_BYTES(actual, right, size, ...) (note_wrong_bytes(actual, right, size), WRONG(__VA_ARGS__))

void note_descriptor_copy(int original, int copy);
void note_descriptor_is_closed(int descriptor);

/* Memory that was made outside OpenCL goes by its file descriptor. It is written and read as a whole. */
enum foreign_memory { VULKAN_OPAQUE_BUFFER, VULKAN_DMA_BUFFER, DMA_HEAP_BUFFER };
void note_foreign_memory(int descriptor, enum foreign_memory kind, size_t size);
void note_foreign_store(int descriptor, const void *bytes, size_t size);
void note_foreign_load(int descriptor, const void *bytes, size_t size);
void note_foreign_release(int descriptor);

#endif
