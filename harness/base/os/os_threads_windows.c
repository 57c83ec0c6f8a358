#include "os_threads.h"

#include "allocate.h"
#include "wide_windows.h"

#include <stdio.h>

struct os_thread {
    void (*function)(void *argument);
    void *argument;
    HANDLE running;
    HANDLE handle;
};

static DWORD WINAPI run_thread(void *argument)
{
    struct os_thread *thread = argument;
    SetEvent(thread->running);
    thread->function(thread->argument);
    return 0;
}

struct os_thread *os_thread_start(void (*function)(void *argument), void *argument)
{
    struct os_thread *thread = allocate(sizeof *thread);
    *thread = (struct os_thread){ function, argument, CreateEventW(NULL, TRUE, FALSE, NULL), NULL };
    thread->handle = thread->running ? CreateThread(NULL, 0, run_thread, thread, 0, NULL) : NULL;
    if (!thread->handle) {
        fputs("clconform: cannot start a thread\n", stderr);
        abort();
    }
    WaitForSingleObject(thread->running, INFINITE);
    return thread;
}

bool os_thread_ends_within(struct os_thread *thread, unsigned milliseconds)
{
    return WaitForSingleObject(thread->handle, milliseconds) == WAIT_OBJECT_0;
}

void os_thread_wait(struct os_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
}

void os_thread_free(struct os_thread *thread)
{
    os_thread_wait(thread);
    CloseHandle(thread->handle);
    CloseHandle(thread->running);
    free(thread);
}

void os_pause(unsigned milliseconds)
{
    Sleep(milliseconds);
}
