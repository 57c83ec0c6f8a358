#include "os_pages.h"
#include "os_threads.h"
#include "state.h"
#include "testlib.h"

bool shares_host_memory(cl_device_id device)
{
    /* The query is deprecated, so a driver may have dropped it. */
    cl_ulong is_unified = CL_FALSE;
    if (record_has_answer(device_record(device), CL_DEVICE_HOST_UNIFIED_MEMORY))
        device_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified);
    return is_unified || (device_type(device) & CL_DEVICE_TYPE_CPU);
}

struct test_outcome needs_room(cl_device_id device, cl_ulong on_device, cl_ulong on_host)
{
    if (on_device > device_fact(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) &&
        on_device > device_fact(device, CL_DEVICE_GLOBAL_MEM_SIZE) / 4 * 3)
        return SKIPPED("the device has no room for %llu MiB", (unsigned long long)on_device >> 20);
    if (shares_host_memory(device))
        on_host += on_device;
    if (on_host > SIZE_MAX / 2 || on_host > os_available_memory() / 4 * 3)
        return SKIPPED("the host has no room for %llu MiB", (unsigned long long)on_host >> 20);
    return OUTCOME_OK;
}

struct pages {
    unsigned char *start;
    size_t size;
    struct os_thread *discarder;
    bool is_done;
};

static void keep_discarding(void *argument)
{
    enum { PAUSE_MILLISECONDS = 2 };
    struct pages *pages = argument;
    for (bool is_done = false; !is_done; os_pause(PAUSE_MILLISECONDS)) {
        os_discard_pages(pages->start + HOLLOW_END, (pages->size / HOLLOW_END - 2) * HOLLOW_END);
        worker_lock();
        is_done = pages->is_done;
        worker_unlock();
    }
}

static void release_pages(void *argument)
{
    struct pages *pages = argument;
    if (pages->discarder) {
        worker_lock();
        pages->is_done = true;
        worker_unlock();
        os_thread_free(pages->discarder);
    }
    os_unmap_pages(pages->start, pages->size);
}

struct test_outcome new_host_pages(size_t size, bool hollow, void **start)
{
    struct pages *pages = scratch(sizeof *pages);
    *start = os_map_pages(size);
    if (!*start)
        return SKIPPED("the host gives no %zu MiB", size >> 20);
    *pages = (struct pages){ .start = *start, .size = size };
    release_later(release_pages, pages);
    os_prefer_large_pages(*start, size);
    if (hollow && size / HOLLOW_END > 2)
        pages->discarder = os_thread_start(keep_discarding, pages);
    return OUTCOME_OK;
}
