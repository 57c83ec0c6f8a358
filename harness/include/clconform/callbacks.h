/* Seeing the callbacks that a driver makes. They may come on any thread, and after the test has ended. */
#ifndef CLCONFORM_CALLBACKS_H
#define CLCONFORM_CALLBACKS_H

#include "clconform/outcomes.h"

/* Pass one as a callback's user data. It lasts as long as the process. */
struct callback_log *new_callback_log(void);
/* For the callback to call, with its user data. */
void log_callback(void *user_data, const void *object, cl_int status);

struct callback_calls {
    unsigned count;
    /* Of the first call. */
    const void *object;
    cl_int status;
    unsigned long order; /* among the calls of all logs, from 1 */
};

struct callback_calls callback_calls(const struct callback_log *log);
/* Whether it has been called by then. False proves nothing about a driver: the machine may be slow. */
bool is_called_within(const struct callback_log *log, unsigned milliseconds);
/* Waits for a call that must come, which is left to the test's time-out. Fails unless there was one, with these
   arguments. */
struct test_outcome called_once_with(const struct callback_log *log, const void *object, cl_int status);

#endif
