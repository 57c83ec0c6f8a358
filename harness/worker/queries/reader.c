/* It trusts no size, terminator or pointer from a driver. */
#include "reader.h"

#include "capturing.h"
#include "clconform/checks.h"
#include "early_end.h"
#include "guards.h"
#include "notes.h"
#include "replay.h"
#include "steps.h"
#include "values.h"

#include <string.h>

HARNESS_RULE(query_answers, .level = MUST, .spec = "api#device-queries-table",
             .text = "A query of the version in use, or of a listed extension, succeeds.");
HARNESS_RULE(query_answers_unclear, .level = SHOULD, .spec = "api#device-queries-table",
             .text = "A query gives a well-formed answer also where that is not plainly required: on a custom device, "
                     "or where an extension's text or revision leaves it open.");
HARNESS_RULE(query_size, .level = MUST, .spec = "api#device-queries-table",
             .text = "A query reports the size of its return type, or of whole elements for an array.");
HARNESS_RULE(query_size_plausible, .level = MUST, .spec = "api#clGetDeviceInfo",
             .text = "A query reports the actual size of its data. The suite takes more than 16 MiB for a wrong size.");
HARNESS_RULE(query_written, .level = MUST, .spec = "api#clGetDeviceInfo",
             .text = "A query that succeeds stores its whole value.");
HARNESS_RULE(string_terminated, .level = MUST, .spec = "api#platform-queries-table",
             .text = "Each string in an answer, even an empty one, ends with a NUL within its size.");

enum { LARGEST_ANSWER = 16 << 20 };

static const char reading_step[] = "reading its value";

struct observation observe_unguarded(const struct full_record *record, cl_uint query, struct query_call call)
{
    const struct record *public = &record->public;
    const struct query *known = registry_query(public->owner, query);
    size_t count;
    size_t whole_answer = known ? record->answers[known - registry_queries(public->owner, &count)].size : 0;
    return is_replay() ? replay_query(public, query, call) : observe_driver(public, query, call, whole_answer);
}

size_t first_unwritten(const struct record *record, cl_uint query, struct observation seen, size_t size)
{
    const struct query *known = registry_query(record->owner, query);
    if (!known || known->type == VALUE_OPAQUE || !known->element_size)
        return size;
    if ((query == CL_DEVICE_LUID_KHR || query == CL_DEVICE_NODE_MASK_KHR) &&
        !usable_number(record, CL_DEVICE_LUID_VALID_KHR))
        return size;

    size_t first = SIZE_MAX;
    if (known->type != VALUE_NAME_VERSION)
        first = first_unwritten_in(seen, 0, size, known->type == VALUE_STRING);
    else
        for (size_t at = 0; first == SIZE_MAX && at + sizeof(cl_name_version) <= size; at += sizeof(cl_name_version)) {
            size_t name = at + offsetof(cl_name_version, name);
            first = first_unwritten_in(seen, at, name, false);
            if (first == SIZE_MAX)
                first = first_unwritten_in(seen, name, at + sizeof(cl_name_version), true);
        }
    return first == SIZE_MAX ? size : first;
}

static bool found_defect(struct cached_answer *answer, const struct rule *rule, const char *expected,
                         const char *actual, int line)
{
    answer->state = ANSWER_DEFECTIVE;
    answer->rule = rule;
    answer->expected = copy_string(expected);
    answer->actual = copy_string(actual);
    answer->line = line;
    return false;
}

/* Gives whether the condition holds, and notes the defect if not. */
#define require(rule, condition, expected, actual) \
    ((condition) || found_defect(answer, &rule_##rule, expected, actual, __LINE__))

static bool size_fits(const struct query *query, size_t size)
{
    if (!query->element_size)
        return true;
    return query->is_array ? size % query->element_size == 0 : size == query->element_size;
}

/* Flags and tokens lie in the low bits. A wrong width is one finding, and need not block the rules on the value. */
static void salvage_flags(const struct full_record *record, const struct query *query, struct cached_answer *answer,
                          size_t size)
{
    bool is_flags = query->type == VALUE_BITS || query->type == VALUE_TOKEN || query->type == VALUE_BOOL;
    if (!is_flags || query->is_array || (size != sizeof(cl_uint) && size != sizeof(cl_ulong)))
        return;
    struct observation seen = observe_unguarded(record, query->id, (struct query_call){ .value_size = size });
    answer->has_flags = seen.error == CL_SUCCESS && first_unwritten(&record->public, query->id, seen, size) == size;
    if (answer->has_flags) {
        answer->bytes = memcpy(allocate(size), seen.bytes, size);
        answer->size = size;
    }
}

static bool read_size(const struct full_record *record, const struct query *query, struct cached_answer *answer)
{
    struct observation seen = observe_unguarded(record, query->id, (struct query_call){ .no_value = true });
    answer->error = seen.error;
    bool usable =
        require(query_answers, seen.error == CL_SUCCESS, "CL_SUCCESS", error_text(seen.error)) &&
        require(query_size, seen.size_written, "the size of the answer", "CL_SUCCESS, but no size was stored") &&
        require(query_size_plausible, seen.size <= LARGEST_ANSWER, "at most 16 MiB",
                text("a size of %zu bytes", seen.size)) &&
        require(
            query_size, size_fits(query, seen.size),
            text("%s%zu bytes, for %s", query->is_array ? "a multiple of " : "", query->element_size, query->c_type),
            text("%zu bytes", seen.size));
    answer->size = usable ? seen.size : 0;
    if (!usable && answer->rule == &rule_query_size)
        salvage_flags(record, query, answer, seen.size);
    return usable;
}

static bool read_value(const struct full_record *record, const struct query *query, struct cached_answer *answer)
{
    size_t size = answer->size;
    struct observation seen = observe_unguarded(record, query->id, (struct query_call){ .value_size = size });
    answer->error = seen.error;
    if (!require(query_answers, seen.error == CL_SUCCESS,
                 text("CL_SUCCESS with a buffer of the %zu bytes that it announced", size), error_text(seen.error))) {
        answer->is_known_empty =
            size == 0 && query->is_array && query->type != VALUE_STRING && seen.error != CL_BLOCKED;
        if (!answer->is_known_empty)
            return false;
    }

    answer->bytes = allocate(size + 1);
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)answer->bytes)[i] = seen.written[i] ? seen.bytes[i] : 0;
    size_t unwritten = first_unwritten(&record->public, query->id, seen, size);
    return require(query_written, unwritten == size, text("all %zu bytes stored", size),
                   text("byte %zu left as it was", unwritten));
}

static bool follow_string_pointers(struct cached_answer *answer)
{
    const char *const *strings = answer->bytes;
    for (size_t i = 0; i < answer->size / sizeof *strings; i++) {
        if (!require(string_terminated, strings[i], "a string", text("a NULL pointer as element %zu", i)))
            return false;
        size_t room = LARGEST_ANSWER - answer->strings.size;
        size_t length = 0;
        while (length < room && strings[i][length])
            length++;
        if (!require(query_size_plausible, length < room, "at most 16 MiB", "strings that are longer"))
            return false;
        buffer_add(&answer->strings, strings[i], length + 1);
    }
    return true;
}

static bool strings_end(const struct query *query, struct cached_answer *answer)
{
    if (query->type == VALUE_STRING)
        return require(string_terminated, memchr(answer->bytes, '\0', answer->size), "a NUL within its size",
                       text("%zu bytes without one: %s", answer->size, quoted(answer->bytes)));
    if (query->type == VALUE_STRING_POINTER)
        return follow_string_pointers(answer);

    const cl_name_version *items = answer->bytes;
    for (size_t i = 0; query->type == VALUE_NAME_VERSION && i < answer->size / sizeof *items; i++)
        if (!require(string_terminated, memchr(items[i].name, '\0', sizeof items[i].name), "a NUL within each name",
                     text("none in element %zu", i)))
            return false;
    return true;
}

static const struct query *known_query(const struct record *record, cl_uint id)
{
    const struct query *query = registry_query(record->owner, id);
    if (!query) {
        log_error("the test reads query 0x%X, which the registry lacks for a %s", id,
                  record->owner == OF_DEVICE ? "device" : "platform");
        abort();
    }
    return query;
}

const char *query_name(const struct record *record, cl_uint query)
{
    return known_query(record, query)->name;
}

const struct cached_answer *read_answer(const struct record *record, cl_uint query)
{
    struct full_record *full = full_record(record);
    const struct query *known = known_query(record, query);
    size_t count;
    struct cached_answer *answer = &full->answers[known - registry_queries(record->owner, &count)];
    if (answer->state == ANSWER_UNCAPTURED)
        report_uncaptured(known->name);
    if (answer->state != ANSWER_UNREAD)
        return answer;

    answer->state = ANSWER_FATAL;
    if (!step_is_avoided(answers_filing(full), known->name, reading_step) &&
        step_begin_for(answers_filing(full), known->name, reading_step)) {
        if (read_size(full, known, answer) && read_value(full, known, answer) && strings_end(known, answer))
            answer->state = ANSWER_USABLE;
        else if (answer->error == CL_BLOCKED)
            answer->state = ANSWER_UNCAPTURED;
        step_end();
    }
    return answer;
}

const struct cached_answer *use_answer(const struct record *record, cl_uint query)
{
    const struct cached_answer *answer = read_answer(record, query);
    bool is_usable = answer->state == ANSWER_USABLE || answer->has_flags;
    if (is_usable || (answer->state == ANSWER_DEFECTIVE && answer->error != CL_SUCCESS))
        NOTE(NOTE_ANSWER, .address = record_handle(record), .size = query,
             .number = is_usable ? CL_SUCCESS : answer->error, .bytes = answer->bytes,
             .byte_count = is_usable ? answer->size : 0);
    return answer;
}

const struct cached_answer *read_premise(const struct record *record, cl_uint query)
{
    const struct cached_answer *answer = read_answer(record, query);
    if (answer->state == ANSWER_UNCAPTURED)
        cut_short();
    return answer;
}

const char *usable_string(const struct record *record, cl_uint query)
{
    const struct cached_answer *answer = read_premise(record, query);
    return answer->state == ANSWER_USABLE ? answer->bytes : NULL;
}

cl_ulong usable_number(const struct record *record, cl_uint query)
{
    const struct cached_answer *answer = read_premise(record, query);
    return answer->state == ANSWER_USABLE || answer->has_flags ? value_number(answer->bytes, answer->size) : 0;
}

void report_unusable(const struct record *record, cl_uint query, enum requirement requirement)
{
    const struct cached_answer *answer = read_answer(record, query);
    const struct full_record *full = full_record(record);
    const char *name = query_name(record, query);
    if (answer->state == ANSWER_UNCAPTURED)
        return;
    if (answer->state == ANSWER_FATAL) {
        step_begin_for(answers_filing(full), name, reading_step); /* refused, which blocks the test */
        return;
    }

    const char *actual = full->is_sub_device ? text("%s, on a sub-device", answer->actual) : answer->actual;
    struct failure failure = { answer->rule, name, answer->expected, actual, __FILE__, answer->line };
    if (requirement != REQUIRED)
        failure.rule = &rule_query_answers_unclear;
    if (requirement == REQUIRED && !answer->is_known_empty)
        block_by(&failure, answers_filing(full));
    else
        report_failure(&failure, answers_filing(full));
    if (requirement != REQUIRED && !answer->is_known_empty)
        report_lack(text("%s has no usable answer, and need not have one", name));
}

void report_usable(const struct record *record, cl_uint query)
{
    static const struct rule *const rules[] = { &rule_query_answers,        &rule_query_size,
                                                &rule_query_size_plausible, &rule_query_written,
                                                &rule_string_terminated,    &rule_query_answers_unclear };
    for (size_t i = 0; i < ARRAY_COUNT(rules); i++)
        report_pass(rules[i], query_name(record, query), answers_filing(full_record(record)));
}
