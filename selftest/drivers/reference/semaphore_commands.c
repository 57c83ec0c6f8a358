/* Waiting and signaling. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "reference.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The queues of the latest wait and signal, for faults. */
static _Atomic(cl_command_queue) last_waiter;
static _Atomic(cl_command_queue) last_signaler;

void lock_semaphores(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_semaphores(void)
{
    pthread_mutex_unlock(&lock);
}

static bool is_readable(int fd, int milliseconds)
{
    struct pollfd watched = { .fd = fd, .events = POLLIN };
    while (poll(&watched, 1, milliseconds) == -1 && errno == EINTR)
        continue;
    return watched.revents & POLLIN;
}

bool is_signaled(cl_semaphore_khr semaphore)
{
    return is_readable(semaphore->fence != -1 ? semaphore->fence : semaphore->payload, 0);
}

void raise_eventfd(int fd)
{
    eventfd_write(fd, 1);
}

void clear_eventfd(int fd)
{
    eventfd_t count = 0;
    if (is_readable(fd, 0))
        eventfd_read(fd, &count);
}

static void signal_one(void *object)
{
    cl_semaphore_khr semaphore = object;
    lock_semaphores();
    int claim = semaphore->claim;
    semaphore->claim = -1;
    if (claim == -1 && is_signaled(semaphore) && !(semaphore->fence != -1 && does("imported_sync_fd_stays_signaled")))
        undefined_behaviour("two signals without a wait between them");
    if (claim == -1 ? !does("signal_does_not_signal") : does("sync_fd_export_keeps_signal"))
        raise_eventfd(semaphore->payload);
    if (claim != -1) {
        raise_eventfd(claim);
        close(claim);
    }
    unlock_semaphores();
}

static void wait_for_one(void *object)
{
    enum { SLOW_MILLISECONDS = 2500 };
    cl_semaphore_khr semaphore = object;
    if (does("waits_take_seconds"))
        poll(NULL, 0, SLOW_MILLISECONDS);
    lock_semaphores();
    int fence = semaphore->fence;
    semaphore->fence = fence != -1 && does("imported_sync_fd_stays_signaled") ? dup(fence) : -1;
    unlock_semaphores();
    if (!does("wait_does_not_wait") && !(semaphore->import_type && does("imported_wait_does_not_wait")))
        is_readable(fence != -1 ? fence : semaphore->payload, -1);

    lock_semaphores();
    if (fence == -1 && !does("wait_keeps_signal") && !does("signal_blocks_and_wait_keeps_it") &&
        !semaphore->keeps_signal)
        clear_eventfd(semaphore->payload);
    if (fence != -1)
        close(fence);
    unlock_semaphores();
}

static void do_nothing(void *object)
{
    (void)object;
}

static cl_int check_semaphores(struct enqueuing *call, cl_uint count, const cl_semaphore_khr *semaphores)
{
    cl_int error = check_enqueuing(call);
    if (error != CL_SUCCESS)
        return error;
    if (count == 0 && !does("zero_semaphores_taken"))
        return CL_INVALID_VALUE;
    if (!semaphores)
        undefined_behaviour("a count of semaphores without a list");
    for (cl_uint i = 0; i < count; i++) {
        if (!semaphores || !semaphores[i])
            return i > 0 ? refusal("second_null_semaphore_code", CL_INVALID_SEMAPHORE_KHR) : CL_INVALID_SEMAPHORE_KHR;
        if (semaphores[i]->context != call->context && !does("foreign_semaphore_taken") &&
            !(i > 0 && does("second_foreign_semaphore_taken")))
            return CL_INVALID_CONTEXT;
        if (!has_device(semaphores[i]->devices, call->device) && !does("semaphore_works_on_any_device"))
            return CL_INVALID_COMMAND_QUEUE;
    }
    return CL_SUCCESS;
}

static cl_int submit(struct enqueuing call, cl_uint count, const cl_semaphore_khr *semaphores,
                     void (*action)(void *object))
{
    for (cl_uint i = 0; i < count; i++)
        hold_semaphore(semaphores[i]);
    return submit_command(call, count, semaphores, action, drop_semaphore);
}

static cl_int CL_API_CALL enqueue_wait(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                       const cl_semaphore_payload_khr *payloads, cl_uint event_count,
                                       const cl_event *events, cl_event *event)
{
    (void)payloads;
    struct enqueuing call = { CL_COMMAND_SEMAPHORE_WAIT_KHR, queue, event_count, events, event, NULL, NULL };
    cl_int error = check_semaphores(&call, count, semaphores);
    if (error != CL_SUCCESS)
        return error;
    for (cl_uint i = 0; i < count; i++) {
        cl_semaphore_khr semaphore = semaphores[i];
        bool is_shared = semaphore->import_type || semaphore->export_type;
        if (++semaphore->waits > semaphore->signals && semaphore->waits > 1 && !is_shared)
            undefined_behaviour("another wait before the call of its signal has returned");
        semaphore->keeps_signal = i > 0 && does("wait_consumes_first_only");
    }
    last_waiter = queue;
    if (count > 1 && does("wait_forgets_last_semaphore"))
        count--;
    /* As a driver that turns a semaphore into the event of its latest signal. */
    bool never_signaled =
        count == 1 && semaphores[0]->holders == semaphores[0]->references && !is_signaled(semaphores[0]);
    bool passes = (never_signaled && does("wait_needs_queued_signal")) ||
                  (queue == last_signaler && does("wait_trusts_its_own_queue"));
    return submit(call, count, semaphores, passes ? do_nothing : wait_for_one);
}

static cl_int CL_API_CALL enqueue_signal(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                         const cl_semaphore_payload_khr *payloads, cl_uint event_count,
                                         const cl_event *events, cl_event *event)
{
    (void)payloads;
    struct enqueuing call = { CL_COMMAND_SEMAPHORE_SIGNAL_KHR, queue, event_count, events, event, NULL, NULL };
    cl_int error = check_semaphores(&call, count, semaphores);
    if (error != CL_SUCCESS)
        return error;
    last_signaler = queue;
    if (count > 1 && does("signal_forgets_last_semaphore"))
        count--;
    bool is_lost = (event && does("signal_with_event_is_lost")) ||
                   (semaphores[0]->waits > 0 && semaphores[0]->signals > 0 && does("semaphore_works_once"));
    error = submit(call, count, semaphores, is_lost ? do_nothing : signal_one);
    for (cl_uint i = 0; i < count; i++)
        semaphores[i]->signals++;
    return error;
}

static cl_int CL_API_CALL copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t size, cl_uint event_count, const cl_event *events,
                                      cl_event *event)
{
    if (queue == last_waiter && does("data_stale_after_wait"))
        size -= sizeof(cl_uint);
    return below.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, event_count, events, event);
}

void install_semaphore_commands(void)
{
    SUPPLY(clEnqueueWaitSemaphoresKHR, enqueue_wait);
    SUPPLY(clEnqueueSignalSemaphoresKHR, enqueue_signal);
    HOOK(clEnqueueCopyBuffer, copy_buffer);
}
