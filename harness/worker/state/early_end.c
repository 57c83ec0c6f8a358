#include "early_end.h"

#include "os_threads.h"
#include "state.h"

#include <setjmp.h>

static jmp_buf end_of_test;
static THREAD_LOCAL bool is_in_test;
static THREAD_LOCAL int holds;

int run_until_cut_short(int (*test)(const void *data), const void *data)
{
    if (setjmp(end_of_test))
        return TEST_FAIL;
    holds = 0;
    is_in_test = true;
    int returned = test(data);
    is_in_test = false;
    return returned;
}

void cut_short(void)
{
    worker_lock();
    worker.job.is_cut_short = true;
    worker_unlock();
}

bool is_cut_short(void)
{
    worker_lock();
    bool is_cut = worker.job.is_cut_short;
    worker_unlock();
    return is_cut;
}

void end_test_if_cut_short(void)
{
    if (!is_in_test || holds > 0 || !is_cut_short())
        return;
    is_in_test = false;
    longjmp(end_of_test, 1);
}

void hold_early_end(void)
{
    holds++;
}

void allow_early_end(void)
{
    holds--;
}
