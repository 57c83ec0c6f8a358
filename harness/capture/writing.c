/* Making a capture: calls are gathered as they come, and at the end those that were lawful are folded into answers. */
#include "document.h"
#include "escape.h"
#include "format.h"
#include "matching.h"

#include <string.h>

void capture_create(struct capture *capture, const char *made_by, const char *layers)
{
    struct capture_host host = this_host();
    *capture = (struct capture){ .host = host };
    size_t count;
    const struct usual_manner *manners = capture_usual_manners(&count);
    json_t *labels = json_array();
    for (size_t i = 0; i < count; i++) {
        array_push(capture->usual, manners[i]);
        json_array_append_new(labels, json_string(usual_manner_label(manners[i]).text));
    }
    capture->root = json_pack("{si ss sb ss* s{si si ss} so s[]}", "capture", CAPTURE_FORMAT, "made_by", made_by,
                              "constructed", false, "layers", layers, "host", "pointer_size", (int)host.pointer_size,
                              "ulong_alignment", (int)host.ulong_alignment, "byte_order",
                              host.big_endian ? "big" : "little", "calls", labels, "platforms");
}

static json_t *valid_string(const char *string)
{
    char *valid = copy_escaped(string, SIZE_MAX, ESCAPE_INVALID);
    json_t *json = json_string(valid);
    free(valid);
    return json;
}

void capture_start_over(struct capture *capture, const broken_driver_list *broken)
{
    for (enum captured_function function = CALL_NONE + 1; function < CALL_FUNCTION_COUNT; function++)
        json_object_del(capture->root, function_name(function));
    json_array_clear(json_object_get(capture->root, "platforms"));
    json_t *list = json_array();
    FOR_EACH (const struct broken_driver, driver, *broken)
        json_array_append_new(list, json_pack("{so ss so so}", "library", valid_string(driver->library), "lost",
                                              driver->rule->id, "in", valid_string(driver->subject), "how",
                                              valid_string(driver->how)));
    json_object_set_new(capture->root, "unloadable", list);
}

static int add_dumped(const char *bytes, size_t size, void *out)
{
    buffer_add(out, bytes, size);
    return 0;
}

static void add_on_one_line(struct buffer *out, const json_t *json)
{
    json_dump_callback(json, add_dumped, out, JSON_ENCODE_ANY);
}

void capture_encode_call(struct buffer *out, const struct captured_call *call, const struct outcome *outcome)
{
    json_t *json = outcome_to_json(call, outcome);
    buffer_add(out, call, sizeof *call);
    add_on_one_line(out, json);
    json_decref(json);
}

static json_t *member(json_t *object, const char *key, json_t *(*create)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, create());
    return json_object_get(object, key);
}

static json_t *item(json_t *owner, const char *key, int index)
{
    json_t *list = member(owner, key, json_array);
    while (json_array_size(list) <= (size_t)index)
        json_array_append_new(list, json_object());
    return json_array_get(list, (size_t)index);
}

/* NULL for a place that cannot be. */
static json_t *add_owner(struct capture *capture, struct place place)
{
    if (place.platform < NOWHERE || place.platform >= MOST_CAPTURED_HANDLES || place.device < NOWHERE ||
        place.device >= MOST_CAPTURED_HANDLES)
        return NULL;
    json_t *owner = place.platform == NOWHERE ? capture->root : item(capture->root, "platforms", place.platform);
    return place.platform == NOWHERE || place.device == NOWHERE ? owner : item(owner, "devices", place.device);
}

static void add_listed_owners(struct capture *capture, const json_t *handles)
{
    for (size_t i = 0; i < json_array_size(handles); i++) {
        const char *name = json_string_value(json_array_get(handles, i));
        char *end = NULL;
        struct place place = { name ? (int)strtol(name, &end, 10) : NOWHERE, NOWHERE };
        if (name && *end == ':')
            place.device = (int)strtol(end + 1, NULL, 10);
        if (end != name)
            add_owner(capture, place);
    }
}

/* A driver can scribble on a worker, so neither the call nor the outcome is trusted. It takes the outcome. */
static void add_call(struct capture *capture, struct captured_call call, json_t *json)
{
    call.name[sizeof call.name - 1] = '\0';
    bool possible = call.function > CALL_NONE && call.function < CALL_FUNCTION_COUNT && call.manner.room <= UINT32_MAX;
    json_t *owner = possible ? add_owner(capture, call.place) : NULL;
    if (owner && is_listing(call.function))
        add_listed_owners(capture, json_object_get(json, "value"));

    struct outcome outcome = { 0 };
    if (owner && !outcome_from_json(capture, &call, json, &outcome)) {
        json_t *entry =
            member(member(owner, function_name(call.function), json_object), question_label(&call).text, json_object);
        json_t *calls = member(entry, "calls", json_object);
        if (!json_object_get(calls, manner_label(call.manner).text))
            json_object_set(calls, manner_label(call.manner).text, json);
    }
    outcome_free(&outcome);
    json_decref(json);
}

void capture_add_encoded(struct capture *capture, const void *bytes, size_t size)
{
    struct captured_call call;
    if (size < sizeof call)
        return;
    memcpy(&call, bytes, sizeof call);
    add_call(capture, call, json_loadb((const char *)bytes + sizeof call, size - sizeof call, 0, NULL));
}

void capture_add_loss(struct capture *capture, struct captured_call call, const char *rule, const char *how)
{
    ++*(call.function == CALL_NONE ? &capture->stray_losses : &capture->losses);
    add_call(capture, call, json_pack("{ss ss}", "lost", rule, "how", how));
}

static json_t *only(const json_t *outcome, const char *key, const char *other_key)
{
    return json_pack("{sO* sO*}", key, json_object_get(outcome, key), other_key, json_object_get(outcome, other_key));
}

static json_t *failure_of(const json_t *outcome)
{
    return json_object_get(outcome, "lost") ? only(outcome, "lost", "how") : only(outcome, "error", "lost");
}

/* The value of the call whose buffer had the announced size, or how the call for the size failed. */
static json_t *query_answer(const struct capture *capture, const struct captured_call *call, const json_t *calls)
{
    const json_t *size_call = json_object_get(calls, manner_label(SIZE_CALL).text);
    struct manner exact = { 0 };
    if (!number_from_json(json_object_get(size_call, "size"), &exact.room))
        return failure_of(size_call);
    json_t *answer = only(json_object_get(calls, manner_label(exact).text), "value", "bytes");
    uint64_t size;
    if (!answer_size(capture, call, answer, &size) || size != exact.room)
        json_object_clear(answer);
    return answer;
}

/* The first whole list, or else the first failure. */
static json_t *listing_answer(json_t *calls)
{
    const char *label;
    const json_t *outcome;
    json_object_foreach(calls, label, outcome)
    {
        const json_t *value = json_object_get(outcome, "value");
        uint64_t count;
        if (value && number_from_json(json_object_get(outcome, "size"), &count) && count == json_array_size(value))
            return only(outcome, "value", "bytes");
    }
    return failure_of(json_object_iter_value(json_object_iter(calls)));
}

static json_t *answer_of(const struct capture *capture, const struct captured_call *call, json_t *calls)
{
    if (is_query(call->function))
        return query_answer(capture, call, calls);
    if (is_listing(call->function))
        return listing_answer(calls);
    const json_t *outcome = json_object_iter_value(json_object_iter(calls));
    return json_object_get(outcome, "value") ? only(outcome, "value", "bytes") : failure_of(outcome);
}

static json_t *departures(const struct capture *capture, struct captured_call call, json_t *calls, const json_t *answer)
{
    json_t *named = json_object();
    const char *label;
    json_t *outcome;
    json_object_foreach(calls, label, outcome)
    {
        struct usual_manner manner;
        usual_manner_parse(label, &manner);
        usual_manner_for(manner, 0, &call.manner);
        json_t *lawful = lawful_outcome(capture, &call, answer);
        if (!json_equal(outcome, lawful))
            json_object_set(named, label, outcome);
        else if (!is_implied(capture, &call, answer))
            json_object_set_new(named, label, json_string(LAWFUL));
        json_decref(lawful);
    }

    uint64_t size;
    if (is_query(call.function) && answer_size(capture, &call, answer, &size))
        FOR_EACH (const struct usual_manner, usual, capture->usual)
            if (usual_manner_for(*usual, size, &call.manner) && !json_object_get(calls, manner_label(call.manner).text))
                json_object_set_new(named, manner_label(call.manner).text, json_string(NOT_MADE));
    return named;
}

static json_t *folded_entry(const struct capture *capture, const struct captured_call *call, json_t *calls)
{
    json_t *entry = answer_of(capture, call, calls);
    json_t *named = departures(capture, *call, calls, entry);
    json_t *value = json_object_get(entry, "value");
    if (json_object_size(named)) {
        json_object_set(entry, "calls", named);
    } else if (value) {
        json_incref(value);
        json_decref(entry);
        entry = value;
    }
    json_decref(named);
    return entry;
}

static void begin_line(struct buffer *out, int depth, const char *key)
{
    char last = out->data[out->size - 1];
    buffer_printf(out, "%s\n%*s", last == '{' || last == '[' ? "" : ",", depth, "");
    json_t *quoted_key = json_string(key);
    if (quoted_key) {
        add_on_one_line(out, quoted_key);
        buffer_add_string(out, ": ");
    }
    json_decref(quoted_key);
}

static int compare_calls(const void *left_call, const void *right_call)
{
    const struct captured_call *left = left_call;
    const struct captured_call *right = right_call;
    return left->number != right->number ? (left->number > right->number) - (left->number < right->number)
                                         : strcmp(left->name, right->name);
}

/* In a fixed order, so that two captures can be compared line by line. */
static void add_table(const struct capture *capture, struct buffer *out, int depth, enum captured_function function,
                      json_t *table)
{
    ARRAY_OF(struct captured_call) questions = { 0 };
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        struct captured_call call = { .function = function };
        if (question_parse(json_object_iter_key(at), &call))
            array_push(questions, call);
    }
    if (!questions.count)
        return;
    qsort(questions.items, questions.count, sizeof *questions.items, compare_calls);

    begin_line(out, depth, function_name(function));
    buffer_add_char(out, '{');
    FOR_EACH (const struct captured_call, call, questions) {
        struct label label = question_label(call);
        json_t *entry = folded_entry(capture, call, json_object_get(json_object_get(table, label.text), "calls"));
        begin_line(out, depth + 1, label.text);
        add_on_one_line(out, entry);
        json_decref(entry);
    }
    buffer_printf(out, "\n%*s}", depth, "");
    array_free(questions);
}

static void add_owner_text(const struct capture *capture, struct buffer *out, int depth, const json_t *owner)
{
    for (enum captured_function function = CALL_NONE + 1; function < CALL_FUNCTION_COUNT; function++)
        add_table(capture, out, depth + 1, function, json_object_get(owner, function_name(function)));
    const char *key = owner == capture->root ? "platforms" : "devices";
    const json_t *list = json_object_get(owner, key);
    if (list) {
        begin_line(out, depth + 1, key);
        buffer_add_char(out, '[');
        for (size_t i = 0; i < json_array_size(list); i++) {
            begin_line(out, depth + 2, NULL);
            buffer_add_char(out, '{');
            add_owner_text(capture, out, depth + 2, json_array_get(list, i));
        }
        buffer_printf(out, "\n%*s]", depth + 1, "");
    }
    buffer_printf(out, "\n%*s}", depth, "");
}

void capture_finish(struct capture *capture, struct buffer *text)
{
    buffer_add_char(text, '{');
    const char *key;
    const json_t *value;
    json_object_foreach(capture->root, key, value)
    {
        if (strings_equal(key, "platforms") || captured_function_named(key) != CALL_NONE)
            continue;
        begin_line(text, 1, key);
        add_on_one_line(text, value);
    }
    add_owner_text(capture, text, 0, capture->root);
    buffer_add_char(text, '\n');
}
