#include "allocation.h"

#include "descriptors.h"

static struct test_outcome access_heap(struct allocation *self, const cl_uint *from, cl_uint *to)
{
    return dma_buf_access(self->fd, ALLOCATION_BYTES, from, to) ? OUTCOME_OK
                                                                : SKIPPED("the host could not access a dma-buf");
}

static struct test_outcome store(struct allocation *self, const cl_uint *words, MAYBE_UNUSED const void *signal)
{
    return access_heap(self, words, NULL);
}

static struct test_outcome load(struct allocation *self, cl_uint *words, MAYBE_UNUSED const void *wait)
{
    return access_heap(self, NULL, words);
}

static void release(void *argument)
{
    struct allocation *self = argument;
    note_foreign_release(self->fd);
    fd_close(self->fd);
    self->fd = -1;
}

struct test_outcome new_allocation(struct test_env env, cl_uint type, enum layout layout,
                                   struct allocation **allocation)
{
    int fd = type == DMA_BUF && layout == LINEAR ? dma_heap_allocate(ALLOCATION_BYTES) : -1;
    if (fd == -1 && type == DMA_BUF && layout == LINEAR)
        log_info("/dev/dma_heap/system gave no dma-buf, so Vulkan is asked for one");
    if (fd == -1)
        return vulkan_allocation(env, type, layout, allocation);
    log_info("the dma-buf comes from the kernel's system heap");
    note_foreign_memory(fd, DMA_HEAP_BUFFER, ALLOCATION_BYTES);
    *allocation = scratch(sizeof **allocation);
    **allocation = (struct allocation){ .type = type, .fd = fd, .store = store, .load = load, .release = release };
    release_later(release, *allocation);
    return OUTCOME_OK;
}
