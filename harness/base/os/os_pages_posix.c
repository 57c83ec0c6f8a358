#define _GNU_SOURCE

#include "os_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The number after `label` in a file of the kernel, or 0. */
static uint64_t number_in(const char *path, const char *label)
{
    char content[1024] = { 0 };
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    size_t size = fread(content, 1, sizeof content - 1, file);
    fclose(file);
    const char *found = size ? strstr(content, label) : NULL;
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

uint64_t os_available_memory(void)
{
    uint64_t available = number_in("/proc/meminfo", "MemAvailable:") * 1024;
    if (available == 0)
        available = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    uint64_t of_container = number_in("/sys/fs/cgroup/memory.max", "");
    return of_container && of_container < available ? of_container : available;
}

void *os_map_pages(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void os_unmap_pages(void *start, size_t size)
{
    munmap(start, size);
}

void os_prefer_large_pages(MAYBE_UNUSED void *start, MAYBE_UNUSED size_t size)
{
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
}

void os_discard_pages(void *start, size_t size)
{
    madvise(start, size, MADV_DONTNEED);
}
