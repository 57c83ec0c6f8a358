/* What a test says: the log of clconform/checks.h, and its reason to skip. */
#include "allocate.h"
#include "clconform/checks.h"
#include "state.h"

static void remember(char **field, struct buffer *message)
{
    while (message->size && message->data[message->size - 1] == '\n')
        message->data[--message->size] = '\0';
    worker_lock();
    free(*field);
    *field = buffer_take(message);
    worker_unlock();
}

int skip_test(const char *format, ...)
{
    struct buffer reason = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&reason, format, arguments);
    va_end(arguments);
    remember(&worker.job.skip_reason, &reason);
    return TEST_SKIPPED_ITSELF;
}

/* Each call is a line of its own, with or without the line end that printf would need. A detail has no `last`. */
PRINTF_LIKE(3, 0) static void log_line(char **last, const char *prefix, const char *format, va_list arguments)
{
    struct buffer message = { 0 };
    buffer_vprintf(&message, format, arguments);
    bool ends_line = message.size && message.data[message.size - 1] == '\n';
    char *line = format_string("%s%s%s", prefix, buffer_string(&message), ends_line ? "" : "\n");
    event_send(&(struct message){ .kind = EVENT_LOG, .text = line, .number = !last });
    free(line);
    if (last)
        remember(last, &message);
    else
        buffer_free(&message);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(&worker.job.last_info, "", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(&worker.job.last_error, "error: ", format, arguments);
    va_end(arguments);
}

void log_detail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(NULL, "", format, arguments);
    va_end(arguments);
}
