#include "os_pages.h"

#include <windows.h>

uint64_t os_available_memory(void)
{
    MEMORYSTATUSEX status = { .dwLength = sizeof status };
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPhys : 0;
}

void *os_map_pages(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void os_unmap_pages(void *start, MAYBE_UNUSED size_t size)
{
    VirtualFree(start, 0, MEM_RELEASE);
}

/* Large pages take a privilege here. */
void os_prefer_large_pages(MAYBE_UNUSED void *start, MAYBE_UNUSED size_t size)
{
}

void os_discard_pages(void *start, size_t size)
{
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}
