/* Using gigabytes: whether the machine has them, and host memory of which only the ends are kept. */
#ifndef CLCONFORM_LARGE_MEMORY_H
#define CLCONFORM_LARGE_MEMORY_H

#include "clconform/outcomes.h"

#define GIBIBYTE ((cl_ulong)1 << 30)

bool shares_host_memory(cl_device_id device);
/* Skipped, with the reason, unless the device and the host have so many bytes to spare. */
struct test_outcome needs_room(cl_device_id device, cl_ulong on_device, cl_ulong on_host);

/* Host memory that lasts until the test ends, and takes no room until it is written. Skipped if there is none.

   Hollow memory takes no room after that either: a thread keeps handing back all but HOLLOW_END bytes at each end, so
   what lies between is undefined. Give it only to a CPU device, since any other may pin its pages. */
enum { HOLLOW_END = 4 << 20 };
struct test_outcome new_host_pages(size_t size, bool hollow, void **start);

#endif
