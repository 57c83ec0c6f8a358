/* Test data: making it, putting it in a buffer, and comparing it. */
#ifndef CLCONFORM_DATA_H
#define CLCONFORM_DATA_H

#include "clconform/outcomes.h"

/* Bytes that differ for each seed, and have no short period. */
void fill_pattern(void *bytes, size_t size, cl_uint seed);
void *new_pattern(size_t size, cl_uint seed); /* in scratch memory */
void *scratch_copy(const void *bytes, size_t size);

/* `what` names the data in a finding, such as "the pixels read back". */
struct test_outcome same_bytes(const void *expected, const void *actual, size_t size, const char *what);

/* Of the built-in data types that the device has, in bytes. */
size_t largest_type_size(struct test_env env);

/* A buffer for reading and writing that holds a copy of `contents`, unless that is NULL. */
struct test_outcome new_buffer(struct test_env env, size_t size, const void *contents, cl_mem *buffer);
/* Reads a part of a buffer, behind the queue's earlier commands, and compares it. */
struct test_outcome buffer_holds(struct test_env env, cl_mem buffer, size_t offset, const void *expected, size_t size);

#endif
