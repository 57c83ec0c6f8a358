/* Calls as text: every one for --trace, and the last few for the finding of a lost worker. */
#ifndef CLCONFORM_TRACE_H
#define CLCONFORM_TRACE_H

#include "string_list.h"
#include "trail.h"

#include <stdio.h>

struct held_line {
    int64_t thread;
    char *text;
};

/* One worker's lines. That of a call in progress is held, and written only if the call never returns. */
struct worker_trace {
    ARRAY_OF(struct held_line) in_progress;
};

/* `worker` is its number, and `job` says what it is doing. */
void trace_event(struct worker_trace *trace, FILE *file, size_t worker, const char *job, const struct message *event);
void trace_worker_end(struct worker_trace *trace, FILE *file);

/* Oldest first, with every call that is in progress. */
string_list last_calls_in(struct trail *trail);
string_list backtrace_in(struct trail *trail);

#endif
