/* Drivers that crash, hang, exit or flood. selftest/cli/test_isolation.py combines each way with each place. */
#define _POSIX_C_SOURCE 200809L

#include "fault.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void flood(void)
{
    static char line[4096];
    memset(line, 'x', sizeof line - 1);
    for (;;)
        puts(line);
}

/* CLCONFORM_FAULT_DEATH says how, and the default is a crash. */
static _Noreturn void die(void)
{
    const char *way = getenv("CLCONFORM_FAULT_DEATH");
    puts("the driver's last words");
    if (way && strcmp(way, "exit") == 0)
        exit(0);
    if (way && strcmp(way, "hang") == 0)
        hang();
    if (way && strcmp(way, "flood") == 0)
        flood();
    if (way && strcmp(way, "orphan") == 0 && fork() == 0)
        hang(); /* and holds the worker's pipes open */
    crash();
}

static cl_int die_in_query(struct request request)
{
    (void)request;
    die();
}

FAULT(dies_in_device_name, .expect = "crash/CL_DEVICE_NAME")
{
    intercept(DEVICES, CL_DEVICE_NAME, die_in_query);
}

FAULT(dies_in_platform_vendor, .expect = "crash/CL_PLATFORM_VENDOR")
{
    intercept(PLATFORM, CL_PLATFORM_VENDOR, die_in_query);
}

FAULT(dies_in_local_memory_size, .expect = "crash/CL_DEVICE_LOCAL_MEM_SIZE")
{
    intercept(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, die_in_query);
}

FAULT(second_device_dies_in_name, .expect = "crash/CL_DEVICE_NAME", .environment = TWO_DEVICES)
{
    intercept(DEVICE(1), CL_DEVICE_NAME, die_in_query);
}

FAULT(second_device_dies_in_type, .expect = "crash/CL_DEVICE_TYPE", .environment = TWO_DEVICES)
{
    intercept(DEVICE(1), CL_DEVICE_TYPE, die_in_query);
}

/* The hook takes no parameters: it never returns, so it may ignore those that it is called with. */
#define DIES_IN(name, entry)                                  \
    static void die_in_##entry(void)                          \
    {                                                         \
        FIRED(entry);                                         \
        die();                                                \
    }                                                         \
    FAULT(name, .expect = "crash/" #entry)                    \
    {                                                         \
        HOOK(entry, (__typeof__(below.entry))die_in_##entry); \
    }

DIES_IN(dies_listing_platforms, clGetPlatformIDs)
DIES_IN(dies_listing_devices, clGetDeviceIDs)
DIES_IN(dies_creating_a_context, clCreateContext)
DIES_IN(dies_creating_a_queue, clCreateCommandQueue)
DIES_IN(dies_flushing, clFlush)
DIES_IN(dies_finishing, clFinish)
DIES_IN(dies_releasing_a_queue, clReleaseCommandQueue)
DIES_IN(dies_releasing_a_context, clReleaseContext)
DIES_IN(dies_in_a_context_query, clGetContextInfo)

static cl_int arm_exit_handler(struct request request)
{
    static bool armed;
    armed = armed || atexit(die) == 0;
    return serve(request);
}

FAULT(dies_at_exit, .expect = "crash/exit")
{
    intercept(PLATFORM, CL_PLATFORM_NAME, arm_exit_handler);
}
