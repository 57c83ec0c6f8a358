/* The host's memory, by the page. */
#ifndef CLCONFORM_OS_PAGES_H
#define CLCONFORM_OS_PAGES_H

#include "clconform/common.h"

/* What this process could still get without swapping. Where the system does not tell, half of all there is. */
uint64_t os_available_memory(void);

/* Zeroed pages that take no memory until they are written; NULL on failure. */
void *os_map_pages(size_t size);
void os_unmap_pages(void *start, size_t size);
/* Asks for the large pages that are quickest to write in bulk. */
void os_prefer_large_pages(void *start, size_t size);
/* Gives the memory back where the system can. The pages stay valid, and what they hold is lost. */
void os_discard_pages(void *start, size_t size);

#endif
