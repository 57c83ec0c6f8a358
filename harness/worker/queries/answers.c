/* Cached answers, by type. */
#include "clconform/checks.h"
#include "records.h"
#include "steps.h"
#include "values.h"

bool record_has_answer(const struct record *record, cl_uint query)
{
    return read_premise(record, query)->state == ANSWER_USABLE;
}

cl_int record_answer(const struct record *record, cl_uint query, struct answer *answer)
{
    const struct cached_answer *cached = read_answer(record, query);
    const struct query *known = registry_query(record->owner, query);
    set_current_subject(known->name);
    *answer = (struct answer){ 0 };
    if (cached->state == ANSWER_USABLE || cached->has_flags) {
        *answer = (struct answer){ cached->bytes, cached->size,
                                   known->is_array && known->element_size ? cached->size / known->element_size : 1 };
        return CL_SUCCESS;
    }

    cl_uint hinges_on;
    enum requirement requirement = quiet_requirement(record, known, &hinges_on);
    if (requirement != NOT_REQUIRED || cached->state == ANSWER_FATAL || cached->state == ANSWER_UNCAPTURED)
        report_unusable(record, query, requirement);
    else if (hinges_on)
        record_requirement(record, query); /* blocks the test */
    else
        return cached->error == CL_SUCCESS ? CL_INVALID_VALUE : cached->error;
    return CL_BLOCKED;
}

cl_int record_number(const struct record *record, cl_uint query, cl_ulong *value)
{
    struct answer answer;
    cl_int code = record_answer(record, query, &answer);
    *value = answer.count ? answer_element(answer, 0) : 0;
    return code;
}

cl_int record_string(const struct record *record, cl_uint query, const char **string)
{
    struct answer answer;
    cl_int code = record_answer(record, query, &answer);
    *string = answer.bytes ? answer.bytes : "";
    return code;
}

cl_int record_u32_list(const struct record *record, cl_uint query, struct u32_list *list)
{
    struct answer answer;
    cl_int code = record_answer(record, query, &answer);
    *list = (struct u32_list){ answer.bytes, answer.size / sizeof *list->items };
    return code;
}

cl_int record_name_versions(const struct record *record, cl_uint query, struct name_version_list *list)
{
    struct answer answer;
    cl_int code = record_answer(record, query, &answer);
    *list = (struct name_version_list){ answer.bytes, answer.size / sizeof *list->items };
    return code;
}

cl_ulong answer_element(struct answer answer, size_t index)
{
    size_t size = answer.size / answer.count;
    return value_number((const char *)answer.bytes + index * size, size);
}

bool u32_list_has(struct u32_list list, cl_uint value)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i] == value)
            return true;
    return false;
}

const char *answer_text(const struct record *record, cl_uint query)
{
    const struct cached_answer *answer = read_answer(record, query);
    const struct query *known = registry_query(record->owner, query);
    if (answer->state != ANSWER_USABLE && !answer->has_flags)
        return "no answer";
    struct buffer out = { 0 };
    if (answer->has_flags)
        describe_element(&out, known, answer->bytes, answer->size);
    else if (known->type == VALUE_STRING_POINTER)
        describe_answer(&out, known, answer->strings.data, answer->strings.size);
    else
        describe_answer(&out, known, answer->bytes, answer->size);
    const char *described = text("%s", buffer_string(&out));
    buffer_free(&out);
    return described;
}

cl_int device_number(cl_device_id device, cl_uint query, cl_ulong *value)
{
    return record_number(device_record(device), query, value);
}

cl_int device_string(cl_device_id device, cl_uint query, const char **string)
{
    return record_string(device_record(device), query, string);
}

cl_int device_u32_list(cl_device_id device, cl_uint query, struct u32_list *list)
{
    return record_u32_list(device_record(device), query, list);
}
