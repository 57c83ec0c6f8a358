#define _POSIX_C_SOURCE 200809L
#include "descriptors.h"

#include "clconform/reproducing.h"

SHARED_RULE(refused_fd_stays_open, .level = SHOULD, .spec = "api#external-semaphore-handle-types",
            .text = "An import that fails leaves the file descriptor open. The specification gives it to the driver "
                    "after a successful one, and says nothing of a failure.");

void close_refused_fd(const char *function, int fd)
{
    if (fd != -1 &&
        check_that(refused_fd_stays_open, function, fd_is_open(fd), "an fd that is still open", "it was closed"))
        fd_close(fd);
}

#if defined(__linux__)

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HIGH_FD = 512 };

bool has_descriptors(void)
{
    return true;
}

bool fd_is_open(int fd)
{
    bool is_open = fcntl(fd, F_GETFD) != -1;
    if (!is_open)
        note_descriptor_is_closed(fd);
    return is_open;
}

int fd_copy(int fd)
{
    int copy = fd == -1 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, HIGH_FD);
    copy = copy == -1 && fd != -1 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : copy;
    note_descriptor_copy(fd, copy);
    return copy;
}

void fd_close(int fd)
{
    if (fd != -1)
        close(fd);
}

bool fd_await_readable(int fd)
{
    struct pollfd watched = { .fd = fd, .events = POLLIN };
    while (poll(&watched, 1, -1) == -1 && errno == EINTR)
        continue;
    return watched.revents != 0 && !(watched.revents & (POLLERR | POLLNVAL));
}

#else

bool has_descriptors(void)
{
    return false;
}

bool fd_is_open(MAYBE_UNUSED int fd)
{
    return false;
}

int fd_copy(MAYBE_UNUSED int fd)
{
    return -1;
}

void fd_close(MAYBE_UNUSED int fd)
{
}

bool fd_await_readable(MAYBE_UNUSED int fd)
{
    return false;
}

#endif

#if defined(CLCONFORM_DMA_HEAP)

#include <linux/dma-buf.h>
#include <linux/dma-heap.h>

int dma_heap_allocate(size_t size)
{
    struct dma_heap_allocation_data request = { .len = size, .fd_flags = O_RDWR | O_CLOEXEC };
    int heap = open("/dev/dma_heap/system", O_RDONLY | O_CLOEXEC);
    bool allocated = heap != -1 && ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &request) == 0;
    fd_close(heap);
    return allocated ? (int)request.fd : -1;
}

static bool synchronize(int fd, uint64_t moment)
{
    struct dma_buf_sync request = { .flags = moment | DMA_BUF_SYNC_RW };
    int result = 0;
    do
        result = ioctl(fd, DMA_BUF_IOCTL_SYNC, &request);
    while (result == -1 && (errno == EINTR || errno == EAGAIN));
    return result == 0;
}

bool dma_buf_access(int fd, size_t size, const void *from, void *to)
{
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED)
        return false;
    bool began = synchronize(fd, DMA_BUF_SYNC_START);
    if (began)
        memcpy(from ? mapped : to, from ? from : mapped, size);
    bool ended = began && synchronize(fd, DMA_BUF_SYNC_END);
    munmap(mapped, size);
    if (from)
        note_foreign_store(fd, from, size);
    else
        note_foreign_load(fd, to, size);
    return ended;
}

#else

int dma_heap_allocate(MAYBE_UNUSED size_t size)
{
    return -1;
}

bool dma_buf_access(MAYBE_UNUSED int fd, MAYBE_UNUSED size_t size, MAYBE_UNUSED const void *from, MAYBE_UNUSED void *to)
{
    return false;
}

#endif
