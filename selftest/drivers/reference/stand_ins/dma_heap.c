/* Preloaded, this stands in for the kernel's dma-buf heap, and hands out memfds. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
EXPORTED int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, strcmp(path, "/dev/dma_heap/system") == 0 ? "/dev/null" : path, flags, mode);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == DMA_BUF_IOCTL_SYNC)
        return 0;
    if (request != DMA_HEAP_IOCTL_ALLOC)
        return (int)syscall(SYS_ioctl, fd, request, argument);
    struct dma_heap_allocation_data *allocation = argument;
    int buffer = memfd_create("dma-buf stand-in", MFD_CLOEXEC);
    allocation->fd = (unsigned)buffer;
    return buffer == -1 ? -1 : ftruncate(buffer, (off_t)allocation->len);
}
