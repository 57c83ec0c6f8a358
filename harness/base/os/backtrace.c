#define _GNU_SOURCE
#include "backtrace.h"

#include <stdio.h>
#include <string.h>

#if defined(__GLIBC__) || defined(__APPLE__)
#include <dlfcn.h>
#include <execinfo.h>

enum { MOST_FRAMES = 32 };

static void *frames[MOST_FRAMES];

void backtrace_prepare(void)
{
    backtrace(frames, 1);
}

void backtrace_write(char *text, size_t size)
{
    void *stack[MOST_FRAMES];
    int count = backtrace(stack, MOST_FRAMES);
    Dl_info own = { 0 };
    dladdr((const void *)frames, &own);
    int foreign = 0;
    size_t used = 0;
    for (int i = 0; i < count && used < size; i++) {
        Dl_info frame = { 0 };
        dladdr(stack[i], &frame);
        /* The handler and the system's call of it come first, and the test last. */
        if (frame.dli_fbase == own.dli_fbase && foreign > 1)
            break;
        if (frame.dli_fbase == own.dli_fbase || foreign++ == 0)
            continue;
        const char *path = frame.dli_fname ? frame.dli_fname : "?";
        used += (size_t)snprintf(text + used, size - used, "%s+0x%zx%s%.100s\n",
                                 strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
                                 (size_t)stack[i] - (size_t)frame.dli_fbase, frame.dli_sname ? " " : "",
                                 frame.dli_sname ? frame.dli_sname : "");
    }
}
#else
void backtrace_prepare(void)
{
}

void backtrace_write(char *text, size_t size)
{
    memset(text, 0, size);
}
#endif
