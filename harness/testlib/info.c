/* Reads and judges the rows of an object. info_protocol.c then asks for each answer in every other way. */
#include "info_protocol.h"
#include "info_text.h"
#include "notes.h"
#include "testlib.h"
#include "values.h"

#include <string.h>

enum { LARGEST_ANSWER = 16 << 20, ROOMY = 4096, UNKNOWN_NAME = 0x0BAD };

static const struct rule *value_rule(const struct info_query *query)
{
    return query->row->unclear ? query->rules->unclear : query->rules->value;
}

static const char *value_subject(const struct info_query *query)
{
    return query->source->variant ? text("%s:%s", query->name, query->source->variant) : query->name;
}

static const char *expectation(const struct info_query *query)
{
    return text("%s for %s", expected_info_text(query->row), query->source->situation);
}

static void report_refusal(const struct info_query *query, cl_int error)
{
    if (error == CL_BLOCKED)
        return;
    const struct rule *rule = query->rules->answers && !query->row->unclear ? query->rules->answers : value_rule(query);
    if (error == query->row->or_error) {
        check_passed(rule, value_subject(query));
        return;
    }
    if (device_type(query->source->device) & CL_DEVICE_TYPE_CUSTOM)
        rule = &rule_claim_unproven;
    FAILS_HERE(
        check_failed(rule, value_subject(query), expectation(query), error_text(error), query->file, query->line));
}

static bool size_fits(const struct info_row *row, struct observation seen)
{
    if (!seen.size_written || seen.size > LARGEST_ANSWER)
        return false;
    if (row->shape == INFO_SCALAR)
        return seen.size == row->element_size;
    return row->shape == INFO_STRING ? seen.size > 0 : seen.size % row->element_size == 0;
}

static const char *fitting_size_text(const struct info_row *row)
{
    if (row->shape == INFO_STRING)
        return "the size of a string with its terminator";
    return text("%s%zu bytes (%s)", row->shape == INFO_ARRAY ? "a multiple of " : "", row->element_size, row->type);
}

enum reading { NOT_READ, READ_WITH_TROUBLE, READ_WELL };

/* Where the call for the size alone goes wrong, a roomy buffer may still give the value, which is judged all the same.
 */
static enum reading read_size(const struct info_query *query, size_t *size)
{
    const struct info_row *row = query->row;
    const struct query_call alone = { "from a call for the size alone", .no_value = true };
    struct observation seen = observe_info(query, alone);
    *size = seen.size;
    if (seen.error == CL_SUCCESS && size_fits(row, seen))
        return READ_WELL;

    struct observation roomy = observe_info(query, (struct query_call){ .value_size = ROOMY });
    if (seen.error != CL_SUCCESS && roomy.error != CL_SUCCESS) {
        report_refusal(query, seen.error);
        return NOT_READ;
    }
    const char *actual = seen.size > LARGEST_ANSWER ? "more than 16 MiB" : text("%zu", seen.size);
    if (check_part(query, accepted, seen.error == CL_SUCCESS, text("CL_SUCCESS %s", alone.step),
                   error_text(seen.error))) {
        NOTE(NOTE_RIGHT, .number = row->shape == INFO_SCALAR ? RIGHT_SIZE : RIGHT_SOME_SIZE, .size = row->element_size);
        FAILS_HERE(part_failed(query, query->rules->size, "size", text("%s %s", fitting_size_text(row), alone.step),
                               seen.size_written ? actual : "no size was stored"));
    }
    *size = roomy.size;
    return roomy.error == CL_SUCCESS && size_fits(row, roomy) ? READ_WITH_TROUBLE : NOT_READ;
}

static enum reading read_answer_of_row(struct info_query *query)
{
    const struct info_row *row = query->row;
    size_t size;
    enum reading reading = read_size(query, &size);
    if (reading == NOT_READ)
        return NOT_READ;
    unsigned char *bytes = scratch(size + 1);
    if (size > 0) {
        const struct query_call call = { "with a buffer of the size that it announced", .value_size = size };
        struct observation seen = observe_info(query, call);
        if (seen.error != CL_SUCCESS) {
            report_refusal(query, seen.error);
            return NOT_READ;
        }
        if (!check_written(query, call, seen, size))
            return NOT_READ;
        memcpy(bytes, seen.bytes, size);
    }
    if (row->shape == INFO_STRING && !check_part(query, written, memchr(bytes, '\0', size),
                                                 "a NUL within the string's size", text("%zu bytes without one", size)))
        return NOT_READ;
    query->answer = (struct answer){ bytes, size, size / row->element_size };
    return reading;
}

static bool meets_row(const struct info_row *row, struct answer answer)
{
    if (row->test == INFO_ANY)
        return true;
    if (row->test == INFO_AT_LEAST)
        return value_number(answer.bytes, answer.size) >= value_number(row->value, row->size);
    if (row->shape == INFO_STRING)
        return strcmp(answer.bytes, row->value) == 0;
    return answer.size == row->size && (row->size == 0 || memcmp(answer.bytes, row->value, row->size) == 0);
}

static const struct rule *rule_of_wrong_answer(const struct info_query *query)
{
    const struct info_row *row = query->row;
    bool has_wrong_size = row->shape == INFO_ARRAY && !row->unclear && query->answer.size != row->size;
    return has_wrong_size && query->rules->size ? query->rules->size : value_rule(query);
}

static void note_right_answer(const struct info_row *row)
{
    enum rightness rightness = row->test == INFO_AT_LEAST  ? RIGHT_AT_LEAST
                               : row->shape == INFO_STRING ? RIGHT_STRING
                               : row->shape == INFO_ARRAY  ? RIGHT_ARRAY
                                                           : RIGHT_NUMBER;
    NOTE(NOTE_RIGHT, .number = rightness, .name = row->type, .size = row->element_size, .bytes = row->value,
         .byte_count = rightness == RIGHT_STRING ? strlen(row->value) : row->size);
}

static bool check_answer_of_row(struct info_query *query)
{
    enum reading reading = read_answer_of_row(query);
    if (reading == NOT_READ)
        return false;
    if (query->rules->answers)
        check_passed(query->rules->answers, value_subject(query));
    bool right = meets_row(query->row, query->answer);
    if (!right)
        note_right_answer(query->row);
    if (right)
        check_passed(value_rule(query), value_subject(query));
    else
        FAILS_HERE(check_failed(rule_of_wrong_answer(query), value_subject(query), expectation(query),
                                actual_info_text(query->row, query->answer), query->file, query->line));
    /* A step of its own, so that a crash there does not hide the value. */
    if (reading == READ_WELL && !query->row->only_value &&
        step_begin(query->name, text("other calls for %s", query->source->situation))) {
        check_protocol(query);
        step_end();
    }
    return right;
}

/* With a buffer, and for the size alone. */
static bool check_refused(const struct info_query *query, const struct rule *rule, const char *subject,
                          const char *situation)
{
    const struct info_row *row = query->row;
    const cl_int allowed[] = { row->error, row->or_error, CL_SUCCESS };
    const struct query_call calls[] = { { .value_size = ROOMY }, { .no_value = true } };
    bool refused = true;
    for (size_t i = 0; refused && i < ARRAY_COUNT(calls); i++) {
        const char *step = text("%s%s", situation, calls[i].no_value ? ", asked for the size alone" : "");
        refused = begin_refusal_step_(subject, step) &&
                  end_refusal_step_(rule, subject, step, refusal_of_code_(observe_info(query, calls[i]).error), allowed,
                                    query->file, query->line);
    }
    return refused;
}

static struct info_query query_of(const struct info_source *source, const struct info_row *row, const char *file,
                                  int line)
{
    return (struct info_query){ .source = source,
                                .row = row,
                                .id = row->query,
                                .name = row->name ? row->name : token_text(source->name_type, row->query),
                                .function = source->function,
                                .rules = source->rules,
                                .file = file,
                                .line = line };
}

bool check_info_at(struct info_source source, struct info_rows rows, const char *file, int line)
{
    bool all_right = true;
    bool any_answered = false;
    for (const struct info_row *row = rows.items; row < rows.items + rows.count; row++) {
        struct info_query query = query_of(&source, row, file, line);
        if (row->into)
            *row->into = query.answer;
        if (row->left_out || (row->since && !record_meets(device_record(source.device), row->since)))
            continue;
        if (row->test == INFO_REFUSED) {
            all_right &= check_refused(&query, value_rule(&query), value_subject(&query), source.situation);
        } else if (step_begin(query.name, text("querying %s", source.situation))) {
            all_right &= check_answer_of_row(&query);
            step_end();
        } else {
            all_right = false;
        }
        any_answered |= query.answer.bytes != NULL;
        if (row->into)
            *row->into = query.answer;
    }

    /* In a state that answers nothing, the error of that state applies to an unknown name too. */
    if (any_answered && source.rules->protocol) {
        const struct info_row unknown = { UNKNOWN_NAME, EXPECT_REFUSAL(CL_INVALID_VALUE) };
        struct info_query query = query_of(&source, &unknown, file, line);
        check_refused(&query, source.rules->protocol, source.function, "a name that is no query");
    }
    return all_right;
}

cl_uint reference_count_(struct info_source source, cl_uint query, const char *after, cl_uint expected,
                         const char *file, int line)
{
    struct answer count;
    if (after)
        source.situation = text("%s, after a %s", source.situation, after);
    const struct info_row rows[] = {
        { query, EXPECT_ANY(cl_uint), .varies = true, .into = &count },
        { query, EXPECT_AT_LEAST(cl_uint, 1), .varies = true, .unclear = true, .left_out = expected != 0 },
        { query, EXPECT(cl_uint, expected), .varies = true, .unclear = true, .left_out = expected == 0 },
    };
    if (!check_info_at(source, (struct info_rows){ rows, 1 }, file, line))
        return 0;
    check_info_at(source, (struct info_rows){ rows + 1, 2 }, file, line);
    return (cl_uint)answer_element(count, 0);
}
