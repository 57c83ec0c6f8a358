#include "result_document.h"

#include "baseline.h"
#include "matching.h"
#include "result_file.h"

#include <string.h>

#define SPACES " \t\n"

static char *wrong_kind(const char *name, const char *kind)
{
    return format_string("%s is %s, not a result. A run writes its result with --json FILE", name, kind);
}

static bool is_baseline(const char *text)
{
    struct baseline baseline = { 0 };
    char *error = NULL;
    bool parsed = baseline_parse(&baseline, "", text, &error);
    free(error);
    baseline_free(&baseline);
    return parsed;
}

static char *why_not_json(const char *name, const char *text, const json_error_t *failure)
{
    const char *start = text + strspn(text, SPACES);
    const char *rest = text + failure->position;
    if (!*start)
        return format_string("%s is empty, so the run that was to write it may not have finished", name);
    if (*start == '<')
        return wrong_kind(name, "XML or HTML");
    if (*start != '{')
        return wrong_kind(name, is_baseline(text) ? "a baseline" : "some text that is not JSON");
    if (json_error_code(failure) == json_error_end_of_input_expected)
        return format_string("%s:%d: more follows the end of the JSON. Give each result as a file of its own", name,
                             failure->line);

    /* A cut can fall inside a word or a character, of which the parser then complains. */
    enum { LONGEST_CHARACTER = 4 };
    bool at_end = !rest[strspn(rest, SPACES)] && rest > text && rest[-1] != '}';
    if (json_error_code(failure) == json_error_premature_end_of_input || at_end ||
        (json_error_code(failure) == json_error_invalid_utf8 && strlen(rest) < LONGEST_CHARACTER))
        return format_string("%s is truncated: its JSON breaks off at line %d. Copy or write it again", name,
                             failure->line);
    return format_string("%s:%d:%d: not valid JSON: %s", name, failure->line, failure->column, failure->text);
}

static const char *other_kind(const json_t *root)
{
    if (json_object_get(root, "summary") && json_object_get(root, "platforms"))
        return NULL;
    if (json_object_get(root, "rules"))
        return "a catalogue from `list --json`";
    if (json_object_get(root, "cmd") && json_object_get(root, "results"))
        return "a file in the format of the Khronos CTS";
    if (json_object_get(root, "capture") || json_object_get(root, "platforms"))
        return "a capture from `info --json` (it has no \"summary\"; --replay judges it)";
    return "some other JSON (it has no \"platforms\")";
}

static char *why_not_result(const char *name, const json_t *root)
{
    const json_t *schema = json_object_get(root, "schema");
    /* Before the kind, since a newer schema may have any shape. */
    if (json_integer_value(schema) > RESULT_SCHEMA)
        return format_string("%s has schema %" JSON_INTEGER_FORMAT ", which is newer than the %d that this release "
                             "reads. Use a newer clconform",
                             name, json_integer_value(schema), RESULT_SCHEMA);
    if (other_kind(root))
        return wrong_kind(name, other_kind(root));
    if (json_integer_value(schema) != RESULT_SCHEMA)
        return format_string("%s lacks \"schema\": %d, so it is not a result that this release reads", name,
                             RESULT_SCHEMA);
    return NULL;
}

json_t *result_document_parse(const char *name, const char *text, char **error)
{
    json_error_t failure;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &failure);
    *error = root ? why_not_result(name, root) : why_not_json(name, text, &failure);
    if (!*error)
        return root;
    json_decref(root);
    return NULL;
}
