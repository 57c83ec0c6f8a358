#include "trace.h"

#include "call_text.h"
#include "escape.h"
#include "matching.h"
#include "text_file.h"

#include <string.h>

enum { MOST_LAST_CALLS = 8 };

static void forget_call_of(struct worker_trace *trace, int64_t thread)
{
    size_t after = trace->in_progress.count;
    struct held_line *held = trace->in_progress.items;
    while (after && held[after - 1].thread != thread)
        after--;
    if (!after)
        return;
    free(held[after - 1].text);
    memmove(held + after - 1, held + after, (trace->in_progress.count-- - after) * sizeof *held);
}

void trace_event(struct worker_trace *trace, FILE *file, size_t worker, const char *job, const struct message *event)
{
    struct buffer line = { 0 };
    buffer_printf(&line, "w%zu t%lld %s ", worker, (long long)event->number, job);
    add_escaped(&line, event->bytes, event->size, ESCAPE_CONTROLS);
    buffer_add_char(&line, '\n');
    if (event->kind == EVENT_CALLING) {
        array_push(trace->in_progress, (struct held_line){ event->number, buffer_take(&line) });
        return;
    }
    forget_call_of(trace, event->number);
    fputs(line.data, file);
    buffer_free(&line);
}

void trace_worker_end(struct worker_trace *trace, FILE *file)
{
    FOR_EACH (struct held_line, held, trace->in_progress) {
        fputs(held->text, file);
        free(held->text);
    }
    array_free(trace->in_progress);
}

static int compare_order(const void *left_call, const void *right_call)
{
    uint64_t left = ((const struct recent_call *)left_call)->order;
    uint64_t right = ((const struct recent_call *)right_call)->order;
    return (left > right) - (left < right);
}

string_list last_calls_in(struct trail *trail)
{
    string_list calls = { 0 };
    struct object_names names = { 0 };
    qsort(trail->recent, TRAIL_RECENT_CALLS, sizeof *trail->recent, compare_order);
    for (size_t i = 0; i < TRAIL_RECENT_CALLS; i++) {
        struct recent_call *call = &trail->recent[i];
        if (!call->order || (i < TRAIL_RECENT_CALLS - MOST_LAST_CALLS && call->copy.has_returned))
            continue;
        struct buffer line = { 0 };
        if (call->thread != 1)
            buffer_printf(&line, "on thread %u: ", (unsigned)call->thread);
        describe_call_copy(&line, &call->copy, RECENT_CALL_DATA(call), &names);
        array_push(calls, buffer_take(&line));
    }
    object_names_free(&names);
    return calls;
}

string_list backtrace_in(struct trail *trail)
{
    string_list frames = { 0 };
    trail->backtrace[sizeof trail->backtrace - 1] = '\0';
    char *text = trail->backtrace;
    for (char *line = next_line(&text); line; line = next_line(&text))
        if (*line)
            array_push(frames, copy_escaped(line, SIZE_MAX, ESCAPE_CONTROLS));
    return frames;
}
