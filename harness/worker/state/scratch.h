/* Memory that lasts until the job ends. */
#ifndef CLCONFORM_WORKER_SCRATCH_H
#define CLCONFORM_WORKER_SCRATCH_H

#include "buffer.h"
#include "clconform/cleanup.h"

size_t scratch_size(const void *memory);                 /* 0 unless scratch() gave it */
size_t scratch_from(const void *address);                /* the bytes from there to the end of its block, or 0 */
const char *kept_until_test_ends(struct buffer *buffer); /* frees the buffer */
void free_scratch(void);

#endif
