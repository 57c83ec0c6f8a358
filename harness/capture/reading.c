/* Reading a capture. All of it is checked here, so that a replay never meets a surprise. */
#include "catalog.h"
#include "document.h"
#include "escape.h"
#include "format.h"
#include "matching.h"
#include "text_file.h"

#include <string.h>

enum { MOST_USUAL_MANNERS = 64, LONGEST_QUOTED_KEY = 80 };

struct reading {
    const struct capture *capture;
    struct buffer where; /* the path to the member in hand */
};

static size_t step_into(struct reading *reading, const char *key)
{
    size_t before = reading->where.size;
    char *shown = copy_escaped(key, LONGEST_QUOTED_KEY, ESCAPE_CONTROLS);
    buffer_add_item(&reading->where, ", ", shown);
    free(shown);
    return before;
}

/* After a failure, the path stays as it is for the message. */
static const char *step_out(struct reading *reading, size_t before, const char *wrong)
{
    if (!wrong)
        reading->where.data[reading->where.size = before] = '\0';
    return wrong;
}

static const char *check_outcome(const struct reading *reading, const struct captured_call *call, const json_t *json)
{
    struct outcome outcome;
    const char *wrong = outcome_from_json(reading->capture, call, json, &outcome);
    outcome_free(&outcome);
    return wrong;
}

static const char *check_call(const struct reading *reading, const struct captured_call *call, const char *label,
                              const json_t *json)
{
    struct usual_manner manner;
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    if (!usual_manner_parse(label, &manner) || manner.from_size)
        return "a call is named like \"8\", \"0 no-value\" or \"8 no-size\"";
    return strings_equal(word, LAWFUL) || strings_equal(word, NOT_MADE) ? NULL : check_outcome(reading, call, json);
}

static const char *check_entry(struct reading *reading, const struct captured_call *call, const json_t *entry)
{
    json_t *answer = entry_answer(entry);
    const char *wrong = check_outcome(reading, call, answer);
    if (!wrong && json_object_size(answer) > (json_object_get(answer, "lost") ? 2U : 1U))
        wrong = "an answer is one of \"value\", \"bytes\", \"error\" and \"lost\"";
    json_decref(answer);

    json_t *calls = json_object_get(entry, "calls");
    if (!wrong && calls && !json_is_object(calls))
        wrong = "\"calls\" is an object";
    for (void *at = json_object_iter(calls); at && !wrong; at = json_object_iter_next(calls, at)) {
        size_t before = step_into(reading, json_object_iter_key(at));
        wrong =
            step_out(reading, before, check_call(reading, call, json_object_iter_key(at), json_object_iter_value(at)));
    }
    return wrong;
}

static const char *check_question(struct reading *reading, struct captured_call call, const char *label,
                                  const json_t *entry)
{
    if (strings_equal(label, ANY_QUESTION) || question_parse(label, &call))
        return check_entry(reading, &call, entry);
    /* A later release may know more queries. */
    if (is_query(call.function) && starts_with(label, "CL_"))
        return NULL;
    return "this function has no such question. Numbers are written like 0x1F";
}

static const char *check_table(struct reading *reading, enum captured_function function, json_t *table)
{
    const char *wrong = json_is_object(table) ? NULL : "it is not an object";
    for (void *at = json_object_iter(table); at && !wrong; at = json_object_iter_next(table, at)) {
        const char *label = json_object_iter_key(at);
        size_t before = step_into(reading, label);
        struct captured_call call = { .function = function };
        wrong = step_out(reading, before, check_question(reading, call, label, json_object_iter_value(at)));
    }
    return wrong;
}

/* `members` names the list of owners below this one, then the list below those, and so on. */
static const char *check_owner(struct reading *reading, const json_t *owner, const char *const *members)
{
    const char *wrong = json_is_object(owner) ? NULL : "it is not an object";
    for (enum captured_function function = CALL_NONE + 1; !wrong && function < CALL_FUNCTION_COUNT; function++) {
        json_t *table = json_object_get(owner, function_name(function));
        size_t before = step_into(reading, function_name(function));
        wrong = step_out(reading, before, table ? check_table(reading, function, table) : NULL);
    }
    const json_t *list = *members && !wrong ? json_object_get(owner, *members) : NULL;
    if (list && (!json_is_array(list) || json_array_size(list) > MOST_CAPTURED_HANDLES)) {
        step_into(reading, *members);
        return "it is not a list of at most 1024";
    }
    for (size_t i = 0; !wrong && i < json_array_size(list); i++) {
        char label[48];
        snprintf(label, sizeof label, "%s[%zu]", *members, i);
        size_t before = step_into(reading, label);
        wrong = step_out(reading, before, check_owner(reading, json_array_get(list, i), members + 1));
    }
    return wrong;
}

static const char *read_host(const json_t *json, struct capture_host *host)
{
    int pointer_size = 0;
    int alignment = 0;
    const char *order = "";
    json_unpack((json_t *)json, "{si si ss}", "pointer_size", &pointer_size, "ulong_alignment", &alignment,
                "byte_order", &order);
    *host = (struct capture_host){ (size_t)pointer_size, (size_t)alignment, strings_equal(order, "big") };
    if ((pointer_size != 4 && pointer_size != 8) || (alignment != 4 && alignment != 8) ||
        (!host->big_endian && !strings_equal(order, "little")))
        return "\"host\" needs a \"pointer_size\" and a \"ulong_alignment\" of 4 or 8, and a \"byte_order\" of "
               "\"little\" or "
               "\"big\"";
    return NULL;
}

static const char *read_usual_manners(struct capture *capture, const json_t *calls)
{
    const char *wrong = "\"calls\" is \"all\", or a list of at most 64 names such as \"size+1\" and \"0 no-value\"";
    capture->holds_every_call = json_is_string(calls) && strings_equal(json_string_value(calls), "all");
    if (!capture->holds_every_call && (!json_is_array(calls) || json_array_size(calls) > MOST_USUAL_MANNERS))
        return wrong;
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const char *label = json_string_value(json_array_get(calls, i));
        struct usual_manner usual;
        if (!label || !usual_manner_parse(label, &usual))
            return wrong;
        array_push(capture->usual, usual);
    }
    return NULL;
}

static const char *read_broken_drivers(struct capture *capture, const json_t *list)
{
    const char *wrong =
        "\"unloadable\" is a list of at most 1024 objects with \"library\", \"lost\", \"in\" and \"how\"";
    if (list && (!json_is_array(list) || json_array_size(list) > MOST_CAPTURED_HANDLES))
        return wrong;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *library;
        const char *lost;
        const char *subject;
        const char *how;
        if (json_unpack(json_array_get(list, i), "{ss ss ss ss}", "library", &library, "lost", &lost, "in", &subject,
                        "how", &how) != 0 ||
            !loss_rule(lost))
            return wrong;
        array_push(capture->broken, (struct broken_driver){ copy_string(library), loss_rule(lost), copy_string(subject),
                                                            copy_string(how) });
    }
    return NULL;
}

static const char *read_header(struct capture *capture)
{
    const json_t *constructed = json_object_get(capture->root, "constructed");
    const json_t *layers = json_object_get(capture->root, "layers");
    capture->constructed = json_is_true(constructed);
    capture->layers = json_string_value(layers);
    if (!json_is_boolean(constructed))
        return "\"constructed\" is true or false";
    if (layers && !json_is_string(layers))
        return "\"layers\" is a string";
    if (!json_object_get(capture->root, "platforms"))
        return "it has no \"platforms\"";
    const char *wrong = read_host(json_object_get(capture->root, "host"), &capture->host);
    if (!wrong)
        wrong = read_usual_manners(capture, json_object_get(capture->root, "calls"));
    if (!wrong)
        wrong = read_broken_drivers(capture, json_object_get(capture->root, "unloadable"));
    if (!wrong && capture->holds_every_call && !capture->constructed)
        return "only a constructed capture can hold \"all\" calls";
    return wrong;
}

void capture_parse_again(struct capture *capture, const struct buffer *text)
{
    *capture = (struct capture){ .root = json_loads(buffer_string(text), 0, NULL) };
    if (read_header(capture))
        abort();
    registry_size_types_for(capture->host.pointer_size, capture->host.ulong_alignment);
}

bool capture_parse(struct capture *capture, const char *name, const struct buffer *text, char **error)
{
    *capture = (struct capture){ .root = document_parse(DOCUMENT_CAPTURE, name, buffer_string(text), error) };
    if (!capture->root)
        return false;

    struct reading reading = { .capture = capture };
    const char *wrong = read_header(capture);
    if (!wrong) {
        registry_size_types_for(capture->host.pointer_size, capture->host.ulong_alignment);
        wrong = check_owner(&reading, capture->root, (const char *const[]){ "platforms", "devices", NULL });
    }
    if (wrong)
        *error = format_string("%s is a damaged capture: %s%s%s", name, buffer_string(&reading.where),
                               reading.where.size ? ": " : "", wrong);
    buffer_free(&reading.where);
    return !wrong;
}

void capture_free(struct capture *capture)
{
    json_decref(capture->root);
    array_free(capture->usual);
    broken_drivers_free(&capture->broken);
    *capture = (struct capture){ 0 };
}

bool replay_file_read(struct replay_file *file, const char *path, char **error)
{
    struct capture capture = { 0 };
    bool read =
        text_file_read(path, LARGEST_CAPTURE, &file->text, error) && capture_parse(&capture, path, &file->text, error);
    file->constructed = capture.constructed;
    file->layers = capture.layers ? copy_string(capture.layers) : NULL;
    file->broken = capture.broken;
    capture.broken = (broken_driver_list){ 0 };
    capture_free(&capture);
    return read;
}

void replay_file_free(struct replay_file *file)
{
    buffer_free(&file->text);
    free(file->layers);
    broken_drivers_free(&file->broken);
}
