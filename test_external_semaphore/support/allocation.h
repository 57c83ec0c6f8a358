/* Memory that is made outside OpenCL, for the driver to import. */
#ifndef EXTERNAL_SEMAPHORE_ALLOCATION_H
#define EXTERNAL_SEMAPHORE_ALLOCATION_H

#include "extensions.h"

#define OPAQUE_MEMORY CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
#define DMA_BUF CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR

/* Each allocation holds as much as a square image of RGBA bytes. */
enum { IMAGE_SIDE = 256, ALLOCATION_BYTES = IMAGE_SIDE * IMAGE_SIDE * 4 };

#define ALLOCATING "allocating memory outside OpenCL"

enum layout { LINEAR, TILED_IMAGE };

/* `store` and `load` serve a linear allocation. Their last argument is NULL, or a semaphore of a Vulkan party for an
   allocation that Vulkan made. With one, `store` signals it and returns at once, and `load` waits on it first. */
struct allocation {
    cl_uint type;
    int fd; /* import a copy of it */
    struct test_outcome (*store)(struct allocation *self, const cl_uint *words, const void *signal);
    struct test_outcome (*load)(struct allocation *self, cl_uint *words, const void *wait);
    void (*release)(void *self); /* drops all that the exporter holds; the end of the test does so too */
    void *state;
};

/* A dma-buf comes from the kernel's heap if there is one. */
struct test_outcome new_allocation(struct test_env env, cl_uint type, enum layout layout,
                                   struct allocation **allocation);
struct test_outcome vulkan_allocation(struct test_env env, cl_uint type, enum layout layout,
                                      struct allocation **allocation);

#endif
