#include "allocate.h"
#include "notes.h"
#include "state.h"
#include "testlib.h"

struct callback_log {
    struct callback_calls calls;
    struct callback_log *older;
};

static struct callback_log *newest;

struct callback_log *new_callback_log(void)
{
    struct callback_log *log = allocate(sizeof *log);
    worker_lock();
    log->older = newest;
    newest = log;
    worker_unlock();
    return log;
}

void log_callback(void *user_data, const void *object, cl_int status)
{
    static unsigned long order;
    worker_lock();
    /* The driver may pass any pointer. */
    struct callback_log *log = newest;
    while (log && log != user_data)
        log = log->older;
    if (log && log->calls.count++ == 0)
        log->calls = (struct callback_calls){ 1, object, status, ++order };
    worker_unlock();
}

struct callback_calls callback_calls(const struct callback_log *log)
{
    worker_lock();
    struct callback_calls calls = log->calls;
    worker_unlock();
    NOTE(NOTE_CALLBACKS, .address = log, .number = calls.count, .size = calls.order, .bytes = &calls.status,
         .byte_count = sizeof calls.status);
    return calls;
}

bool is_called_within(const struct callback_log *log, unsigned milliseconds)
{
    for (; milliseconds > 0 && callback_calls(log).count == 0; milliseconds--)
        sleep_for(1);
    return callback_calls(log).count > 0;
}

struct test_outcome called_once_with(const struct callback_log *log, const void *object, cl_int status)
{
    while (!is_called_within(log, PATIENCE_MILLISECONDS))
        continue;
    struct callback_calls calls = callback_calls(log);
    if (calls.count > 1)
        return WRONG("more than one call");
    if (calls.object != object)
        return WRONG("a callback with %s", calls.object ? "another object" : "NULL for the object");
    return calls.status == status ? OUTCOME_OK : WRONG("a callback with the status %d, not %d", calls.status, status);
}
