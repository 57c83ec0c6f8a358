/* File descriptors, and the kernel's dma-buf heap. Where the system has none, every call fails. */
#ifndef EXTERNAL_SEMAPHORE_DESCRIPTORS_H
#define EXTERNAL_SEMAPHORE_DESCRIPTORS_H

#include "harness.h"

/* Too high to be open. */
enum { CLOSED_FD = 0x3FFFFFFF };

bool has_descriptors(void);
bool fd_is_open(int fd);
/* A copy with a high number, which a driver's own files will not take. After a failed import it can then be closed
   whether or not the driver has done so. -1 stays -1. */
int fd_copy(int fd);
void fd_close(int fd); /* ignores -1 */
/* For the copy that an import by that function refused. It should be the caller's still. */
void close_refused_fd(const char *function, int fd);
/* Blocks until a sync file has signaled. False on an error. */
bool fd_await_readable(int fd);

int dma_heap_allocate(size_t size); /* -1 on failure */
/* Copies between a dma-buf and the host, whichever of `from` and `to` is not NULL. */
bool dma_buf_access(int fd, size_t size, const void *from, void *to);

#endif
