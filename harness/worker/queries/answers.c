/* What tests ask of a record: cached answers by type, single calls, and the addresses of functions. */
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "early_end.h"
#include "entry_points.h"
#include "facts.h"
#include "last_calls.h"
#include "reader.h"
#include "steps.h"
#include "values.h"

bool record_has_answer(const struct record *record, cl_uint query)
{
    use_answer(record, query);
    bool is_usable = read_premise(record, query)->state == ANSWER_USABLE;
    end_test_if_cut_short();
    return is_usable;
}

bool check_answer(const struct record *record, cl_uint query)
{
    enum requirement requirement = record_requirement(record, query);
    const struct cached_answer *answer = read_answer(record, query);
    note_answer(query_name(record, query), CODE_UNKNOWN);
    end_test_if_cut_short();
    if (requirement != NOT_REQUIRED)
        count_check();

    /* A query that is no longer required breaks no rule either, which a baseline should hear of. */
    if ((answer->state == ANSWER_USABLE && !answer->is_known_empty) || requirement == NOT_REQUIRED)
        report_usable(record, query);
    else
        report_unusable(record, query, requirement);
    return answer->state == ANSWER_USABLE;
}

static cl_int give_answer(const struct record *record, cl_uint query, struct answer *answer)
{
    const struct cached_answer *cached = use_answer(record, query);
    const struct query *known = registry_query(record->owner, query);
    *answer = (struct answer){ 0 };
    if (cached->state == ANSWER_USABLE || cached->has_flags) {
        *answer = (struct answer){ cached->bytes, cached->size,
                                   known->is_array && known->element_size ? cached->size / known->element_size : 1 };
        return CL_SUCCESS;
    }

    cl_uint hinges_on;
    enum requirement requirement = quiet_requirement(record, known, &hinges_on);
    end_test_if_cut_short();
    if (requirement != NOT_REQUIRED || cached->state == ANSWER_FATAL || cached->state == ANSWER_UNCAPTURED)
        report_unusable(record, query, requirement);
    else if (hinges_on)
        record_requirement(record, query); /* blocks the test */
    else
        return cached->error == CL_SUCCESS ? CL_INVALID_VALUE : cached->error;
    return CL_BLOCKED;
}

cl_int record_answer(const struct record *record, cl_uint query, struct answer *answer)
{
    cl_int code = give_answer(record, query, answer);
    note_answer(query_name(record, query), code);
    return code;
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
    const struct cached_answer *answer = use_answer(record, query);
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

struct observation observe_query(const struct record *record, cl_uint query, struct query_call call)
{
    const struct query *known = registry_query(record->owner, query);
    const char *function = record->owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo";
    const char *subject = known ? known->name : function;
    struct observation seen = { .error = CL_BLOCKED };

    /* A query that is fatal however it is called has its one finding already. */
    if (known && read_answer(record, query)->state == ANSWER_FATAL) {
        report_unusable(record, query, REQUIRED);
    } else if (step_begin(subject, call.step ? call.step : "")) {
        seen = observe_unguarded(full_record(record), query, call);
        step_end();
    }
    if (seen.error == CL_BLOCKED) {
        seen.bytes = scratch(call.value_size);
        seen.written = scratch(call.value_size * sizeof(bool));
    }
    note_answer(subject, seen.error);
    end_test_if_cut_short();
    return seen;
}

cl_int extension_function(cl_platform_id platform, const char *name, any_function *function)
{
    const struct record *record = platform_record(platform);
    cl_version version = record_version(record);
    *function = NULL;
    /* Filed with the platform, since the answer is the same for all its devices and tests. */
    bool answered = version && ask_for_address(platform, version, answers_filing(full_record(record)), name, function);
    cl_int code = answered && !is_cut_short() ? CL_SUCCESS : CL_BLOCKED;
    note_answer(name, code);
    end_test_if_cut_short();
    return code;
}
