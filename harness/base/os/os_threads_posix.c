#define _POSIX_C_SOURCE 200809L

#include "os_threads.h"

#include "allocate.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum stage { STARTING, RUNNING, ENDED };

struct os_thread {
    void (*function)(void *argument);
    void *argument;
    pthread_t id;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    enum stage stage;
};

static void enter_stage(struct os_thread *thread, enum stage stage)
{
    pthread_mutex_lock(&thread->lock);
    thread->stage = stage;
    pthread_cond_broadcast(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
}

static bool await_stage(struct os_thread *thread, enum stage stage, const struct timespec *deadline)
{
    pthread_mutex_lock(&thread->lock);
    int error = 0;
    while (thread->stage < stage && !error)
        error = deadline ? pthread_cond_timedwait(&thread->changed, &thread->lock, deadline)
                         : pthread_cond_wait(&thread->changed, &thread->lock);
    bool reached = thread->stage >= stage;
    pthread_mutex_unlock(&thread->lock);
    return reached;
}

static void *run_thread(void *argument)
{
    struct os_thread *thread = argument;
    enter_stage(thread, RUNNING);
    thread->function(thread->argument);
    enter_stage(thread, ENDED);
    return NULL;
}

/* By default a timed wait would follow the time of day, which can be set. */
static bool init_monotonic_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    bool made =
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 && pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return made;
}

struct os_thread *os_thread_start(void (*function)(void *argument), void *argument)
{
    struct os_thread *thread = allocate(sizeof *thread);
    thread->function = function;
    thread->argument = argument;
    if (pthread_mutex_init(&thread->lock, NULL) != 0 || !init_monotonic_condition(&thread->changed) ||
        pthread_create(&thread->id, NULL, run_thread, thread) != 0) {
        fputs("clconform: cannot start a thread\n", stderr);
        abort();
    }
    await_stage(thread, RUNNING, NULL);
    return thread;
}

static struct timespec later_than(struct timespec time, unsigned milliseconds)
{
    const long second = 1000000000;
    time.tv_nsec += (long)(milliseconds % 1000) * 1000000;
    time.tv_sec += (time_t)(milliseconds / 1000) + time.tv_nsec / second;
    time.tv_nsec %= second;
    return time;
}

bool os_thread_ends_within(struct os_thread *thread, unsigned milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const struct timespec deadline = later_than(now, milliseconds);
    return await_stage(thread, ENDED, &deadline);
}

void os_thread_wait(struct os_thread *thread)
{
    await_stage(thread, ENDED, NULL);
}

void os_thread_free(struct os_thread *thread)
{
    pthread_join(thread->id, NULL);
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

void os_pause(unsigned milliseconds)
{
    struct timespec rest = later_than((struct timespec){ 0 }, milliseconds);
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR)
        continue;
}
