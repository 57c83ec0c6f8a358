/* An entry is an answer and the calls that departed from it. This works out what it says of any one call. */
#include "format.h"
#include "matching.h"

#include <string.h>

json_t *entry_answer(const json_t *entry)
{
    if (!json_is_object(entry))
        return json_pack("{sO}", "value", entry);
    json_t *answer = json_copy((json_t *)entry);
    json_object_del(answer, "calls");
    return answer;
}

bool answer_size(const struct capture *capture, const struct captured_call *call, const json_t *answer, uint64_t *size)
{
    const struct query *type = call_type(call);
    const json_t *value = json_object_get(answer, "value");
    const json_t *bytes = json_object_get(answer, "bytes");
    uint64_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (is_listing(call->function))
        *size = count;
    else if (bytes)
        *size = json_string_length(bytes) / 2;
    else if (type->type == VALUE_STRING)
        *size = json_string_length(value) + 1;
    else
        *size = count * (holds_pointers(type) ? capture->host.pointer_size : type->element_size);
    return value || (bytes && !is_listing(call->function));
}

static json_t *refusal(void)
{
    return json_pack("{so}", "error", error_to_json(CL_INVALID_VALUE));
}

static json_t *first_items(const json_t *array, uint64_t count)
{
    json_t *first = json_array();
    for (size_t i = 0; i < count && i < json_array_size(array); i++)
        json_array_append(first, json_array_get(array, i));
    return first;
}

json_t *lawful_outcome(const struct capture *capture, const struct captured_call *call, const json_t *answer)
{
    struct manner manner = call->manner;
    bool listing = is_listing(call->function);
    uint64_t size;
    if (!json_object_size(answer))
        return NULL;
    if (listing && (manner.no_value ? manner.no_size : manner.room == 0))
        return refusal();
    if ((!listing && !is_query(call->function)) || !answer_size(capture, call, answer, &size))
        return json_copy((json_t *)answer);
    if (!listing && !manner.no_value && manner.room < size)
        return refusal();

    json_t *outcome = manner.no_value ? json_object() : json_copy((json_t *)answer);
    if (listing && !manner.no_value)
        json_object_set_new(outcome, "value", first_items(json_object_get(answer, "value"), manner.room));
    if (!manner.no_size)
        json_object_set_new(outcome, "size", number_to_json(size));
    return outcome;
}

static bool same_manner(struct manner left, struct manner right)
{
    return left.room == right.room && !left.no_value == !right.no_value && !left.no_size == !right.no_size;
}

bool is_implied(const struct capture *capture, const struct captured_call *call, const json_t *answer)
{
    uint64_t size;
    if (capture->holds_every_call || !is_query(call->function))
        return capture->holds_every_call || !is_listing(call->function);
    if (!answer_size(capture, call, answer, &size))
        return same_manner(call->manner, SIZE_CALL);
    FOR_EACH (const struct usual_manner, usual, capture->usual) {
        struct manner manner;
        if (usual_manner_for(*usual, size, &manner) && same_manner(manner, call->manner))
            return true;
    }
    return false;
}

/* A query that had no name when it was captured is there by its number. */
static const json_t *find_entry(const struct capture *capture, const struct captured_call *call)
{
    const json_t *table = json_object_get(owner_at(capture, call->place), function_name(call->function));
    const json_t *entry = json_object_get(table, question_label(call).text);
    if (!entry && is_query(call->function))
        entry = json_object_get(table, number_label(call->number).text);
    return entry ? entry : json_object_get(table, ANY_QUESTION);
}

static json_t *held_outcome(const struct capture *capture, const struct captured_call *call, const json_t *entry)
{
    json_t *named = json_object_get(json_object_get(entry, "calls"), manner_label(call->manner).text);
    if (json_is_object(named))
        return json_incref(named);
    json_t *answer = entry_answer(entry);
    bool held = named ? strings_equal(json_string_value(named), LAWFUL) : is_implied(capture, call, answer);
    json_t *outcome = held ? lawful_outcome(capture, call, answer) : NULL;
    json_decref(answer);
    return outcome;
}

/* Where pointers have another size here, a buffer that is as much larger or shorter than the answer was there. */
static uint64_t room_on_its_host(const struct capture *capture, struct captured_call call, const json_t *entry)
{
    uint64_t room = call.manner.room;
    if (call.manner.no_value || !is_query(call.function) || !holds_pointers(call_type(&call)))
        return room;
    call.manner = SIZE_CALL;
    json_t *outcome = held_outcome(capture, &call, entry);
    uint64_t there = 0;
    number_from_json(json_object_get(outcome, "size"), &there);
    json_decref(outcome);
    uint64_t here = size_on_this_host(capture, &call, there);
    return room && room + 1 >= here ? room + there - here : room;
}

bool capture_look_up(const struct capture *capture, struct captured_call call, struct outcome *outcome)
{
    *outcome = (struct outcome){ 0 };
    const json_t *entry = find_entry(capture, &call);
    if (!entry)
        return false;
    call.manner.room = room_on_its_host(capture, call, entry);
    json_t *json = held_outcome(capture, &call, entry);
    bool held = json && !outcome_from_json(capture, &call, json, outcome);
    json_decref(json);
    return held;
}
