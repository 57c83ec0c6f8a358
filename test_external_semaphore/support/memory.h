/* Importing memory in tests. */
#ifndef EXTERNAL_SEMAPHORE_MEMORY_H
#define EXTERNAL_SEMAPHORE_MEMORY_H

#include "allocation.h"

DECLARE_RULE(external_memory_imported);
DECLARE_RULE(external_memory_acquire_sees_data);
DECLARE_RULE(external_memory_release_shows_data);

int prepare_memory(struct side side);
/* Skips unless the device imports the type. */
int prepare_memory_type(struct side side, cl_uint type);
/* An allocation of the first type that the device imports and that can be made here. */
int any_allocation(struct side side, struct allocation **allocation);

void add_memory_fd_extensions(struct name_set *extensions);

#define MEMORY_TEST(id, ...) \
    SIDE_TEST(id, prepare_memory, .needs = EXTERNAL_MEMORY, .exercises = add_memory_fd_extensions, __VA_ARGS__)

/* A test for each kind of file descriptor, of one body that gets `side` and `type`. */
#define MEMORY_TYPE_TESTS(id, dearness, what)                                              \
    static int run_##id(struct side side, cl_uint type);                                   \
    MEMORY_TEST(id##_opaque_fd, .cost = (dearness), .summary = what ", from an opaque fd") \
    {                                                                                      \
        test_step(prepare_memory_type(side, OPAQUE_MEMORY));                               \
        return run_##id(side, OPAQUE_MEMORY);                                              \
    }                                                                                      \
    MEMORY_TEST(id##_dma_buf, .cost = (dearness), .summary = what ", from a dma-buf")      \
    {                                                                                      \
        test_step(prepare_memory_type(side, DMA_BUF));                                     \
        return run_##id(side, DMA_BUF);                                                    \
    }                                                                                      \
    static int run_##id(struct side side, cl_uint type)

const char *memory_type_text(cl_uint type);

/* The arguments of a creation. It is a buffer unless `image` is set. */
struct import {
    cl_context context;
    const cl_properties *properties;
    cl_mem_flags flags;
    void *host_pointer;
    size_t size;
    const cl_image_desc *image; /* of RGBA bytes */
};

const char *import_function(struct import import);
cl_mem try_import(struct import import, cl_int *error);

/* A valid import, with a new copy of the fd. With a `device`, it has a device list. */
struct import import_of(cl_context context, const struct allocation *allocation, cl_device_id device);
/* NULL, with a finding, if the driver refuses. */
cl_mem import_memory(struct import import);

/* An acquire or a release of one object, which must outlast the call that enqueues it. */
struct command memory_command(struct side side, enum command_kind kind, const cl_mem *memory);

#endif
