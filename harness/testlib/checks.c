#include "clconform/checks.h"

#include "allocate.h"
#include "clconform/cleanup.h"
#include "clconform/outcomes.h"
#include "steps.h"
#include "values.h"

#include <string.h>

HARNESS_RULE(call_succeeds, .level = MUST, .spec = "api#valid-usage",
             .text = "A valid call, which meets none of its function's error conditions, succeeds.");
HARNESS_RULE(claim_unproven, .level = SHOULD, .spec = "api#CL_OUT_OF_RESOURCES",
             .text = "A device should have the resources for what it claims. Running out of them is legal, as is any "
                     "error from a custom device, but it leaves the claim unproven.");

bool is_out_of_resources(cl_int error)
{
    return error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

const struct rule *rule_after_error(const struct rule *rule, cl_int error)
{
    return is_out_of_resources(error) ? &rule_claim_unproven : rule;
}

static bool checks_count(void)
{
    worker_lock();
    bool counts = !worker.job.guessing;
    worker_unlock();
    if (counts)
        count_check();
    return counts;
}

void check_passed(const struct rule *rule, const char *subject)
{
    if (checks_count())
        report_pass(rule, subject, (struct filing){ 0 });
}

void check_failed(const struct rule *rule, const char *subject, const char *expected, const char *actual,
                  const char *file, int line)
{
    if (checks_count())
        report_failure(&(struct failure){ rule, subject, expected, actual, file, line }, (struct filing){ 0 });
}

static const char *kept_until_test_ends(struct buffer *buffer)
{
    char *string = scratch(buffer->size + 1);
    memcpy(string, buffer_string(buffer), buffer->size);
    buffer_free(buffer);
    return string;
}

bool check_error_among(const struct rule *rule, const char *subject, const char *situation, cl_int code,
                       const cl_int *allowed, size_t allowed_count, const char *file, int line)
{
    if (code == CL_BLOCKED)
        return false;
    for (size_t i = 0; i < allowed_count; i++) {
        if (code == allowed[i]) {
            check_passed(rule, subject);
            return true;
        }
    }
    struct buffer expected = { 0 };
    for (size_t i = 0; i < allowed_count; i++)
        if (!i || allowed[i] != allowed[i - 1]) /* a caller may repeat a code where a second applies only at times */
            buffer_add_item(&expected, " or ", error_text(allowed[i]));
    buffer_printf(&expected, " for %s", situation);
    check_failed(rule, subject, kept_until_test_ends(&expected), error_text(code), file, line);
    return false;
}

bool check_prerequisite(cl_int code, const char *doing, const char *file, int line)
{
    /* Reading a cached answer proves nothing, so that alone does not make a test green. */
    bool called_driver = take_unjudged_call();
    if (code == CL_SUCCESS && called_driver)
        check_passed(&rule_call_succeeds, current_subject());
    else if (code != CL_SUCCESS && code != CL_BLOCKED)
        check_failed(&rule_call_succeeds, current_subject(), text("CL_SUCCESS (%s)", doing), error_text(code), file,
                     line);
    return code == CL_SUCCESS;
}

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

void note_exercised(const char *extension)
{
    event_queue(&(struct message){ .kind = EVENT_EXERCISED, .name = extension });
}

void note_minimum(cl_uint query, cl_ulong minimum)
{
    const struct query *known = registry_query(OF_DEVICE, query);
    if (known)
        event_queue(&(struct message){ .kind = EVENT_MINIMUM, .name = known->name, .number = (int64_t)minimum });
}

const char *text(const char *format, ...)
{
    struct buffer out = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&out, format, arguments);
    va_end(arguments);
    return kept_until_test_ends(&out);
}

const char *quoted(const char *driver_text)
{
    enum { LONGEST_QUOTE = 200 };
    return text("\"%.*s%s\"", LONGEST_QUOTE, driver_text, strlen(driver_text) > LONGEST_QUOTE ? "..." : "");
}

const char *error_text(cl_int code)
{
    if (code == NO_CODE_STORED)
        return "nothing in errcode_ret";
    struct buffer out = { 0 };
    describe_error(&out, code);
    return kept_until_test_ends(&out);
}

const char *version_text(cl_version version)
{
    struct buffer out = { 0 };
    describe_version(&out, version);
    return kept_until_test_ends(&out);
}

const char *token_text(const char *type, cl_ulong value)
{
    struct buffer out = { 0 };
    describe_token(&out, registry_tokens(type), value);
    return kept_until_test_ends(&out);
}

const char *bits_text(const char *type, cl_ulong bits)
{
    struct buffer out = { 0 };
    describe_bits(&out, registry_tokens(type), bits);
    return kept_until_test_ends(&out);
}
