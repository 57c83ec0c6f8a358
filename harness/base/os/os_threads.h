/* Threads. Failing to start one ends the program, as running out of memory does. */
#ifndef CLCONFORM_OS_THREADS_H
#define CLCONFORM_OS_THREADS_H

#include "clconform/common.h"

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread) /* C11's keyword came late to MSVC */
#else
#define THREAD_LOCAL _Thread_local
#endif

struct os_thread *os_thread_start(void (*function)(void *argument), void *argument); /* returns once it runs */
bool os_thread_ends_within(struct os_thread *thread, unsigned milliseconds);
void os_thread_wait(struct os_thread *thread);
void os_thread_free(struct os_thread *thread); /* waits first */
void os_pause(unsigned milliseconds);

#endif
