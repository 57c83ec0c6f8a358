/* Tests that tell selftest/cli/test_isolation.py which process ran them, and when. */
#define _POSIX_C_SOURCE 200809L

#include "harness.h"

#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int log_process_and_span(cl_command_queue queue)
{
    double start = now();
    nanosleep(&(struct timespec){ .tv_nsec = 100000000 }, NULL);
    log_info("%ld %f %f", (long)getpid(), start, now());
    test_error(clFinish(queue), "finishing");
    return TEST_PASS;
}

TEST(scheduled_alone, .alone = true, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(scheduled_costly, .cost = 1, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(scheduled_costlier, .cost = 2, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(apart_builds, .cost = 3, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(apart_first, .cost = 2, .start = START_FIRST, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(apart_light, .cost = 1, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}

TEST(apart_last, .cost = 9, .start = START_LAST, .summary = "Sleeps")
{
    return log_process_and_span(queue);
}
