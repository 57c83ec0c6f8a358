#include "document.h"

#include "baseline.h"
#include "matching.h"

#include <string.h>

#define SPACES " \t\n"

static const struct kind {
    const char *noun;
    const char *version_key;
    const char *version_name;
    int version;
    const char *advice;
} kinds[] = {
    [DOCUMENT_RESULT] = { "result", "schema", "schema", RESULT_SCHEMA, "A run writes its result with --json FILE" },
    [DOCUMENT_CAPTURE] = { "capture", "capture", "capture format", CAPTURE_FORMAT,
                           "`clconform info --json FILE` writes a capture" },
};

static char *wrong_kind(const struct kind *wanted, const char *name, const char *kind)
{
    return format_string("%s is %s, not a %s. %s", name, kind, wanted->noun, wanted->advice);
}

/* Its beginning tells, however large it is. */
static bool is_baseline(const char *text)
{
    size_t length = strlen(text);
    if (length > LONGEST_BASELINE_LINE)
        length = LONGEST_BASELINE_LINE + strcspn(text + LONGEST_BASELINE_LINE, "\n");
    char *start = copy_bytes(text, length);
    struct baseline baseline = { 0 };
    char *error = NULL;
    bool parsed = baseline_parse(&baseline, "", start, &error);
    free(start);
    free(error);
    baseline_free(&baseline);
    return parsed;
}

static char *why_not_json(const struct kind *wanted, const char *name, const char *text, const json_error_t *failure)
{
    const char *start = text + strspn(text, SPACES);
    const char *rest = text + failure->position;
    if (!*start)
        return format_string("%s is empty, so the run that was to write it may not have finished", name);
    if (*start == '<')
        return wrong_kind(wanted, name, "XML or HTML");
    if (*start != '{')
        return wrong_kind(wanted, name, is_baseline(text) ? "a baseline" : "some text that is not JSON");
    if (json_error_code(failure) == json_error_end_of_input_expected)
        return format_string("%s:%d: more follows the end of the JSON. Give each %s as a file of its own", name,
                             failure->line, wanted->noun);

    /* A cut can fall inside a word or a character, of which the parser then complains. */
    enum { LONGEST_CHARACTER = 4 };
    bool at_end = !rest[strspn(rest, SPACES)] && rest > text && rest[-1] != '}';
    if (json_error_code(failure) == json_error_premature_end_of_input || at_end ||
        (json_error_code(failure) == json_error_invalid_utf8 && strlen(rest) < LONGEST_CHARACTER))
        return format_string("%s is truncated: its JSON breaks off at line %d. Copy or write it again", name,
                             failure->line);
    return format_string("%s:%d:%d: not valid JSON: %s", name, failure->line, failure->column, failure->text);
}

static const char *other_kind(const struct kind *wanted, const json_t *root)
{
    bool wants_result = wanted == &kinds[DOCUMENT_RESULT];
    if (json_object_get(root, "summary") && json_object_get(root, "platforms"))
        return wants_result ? NULL : "the result of a run (`clconform report` reads it)";
    if (json_object_get(root, "rules"))
        return "a catalogue from `list --json`";
    if (json_object_get(root, "cmd") && json_object_get(root, "results"))
        return "a file in the format of the Khronos CTS";
    if (json_object_get(root, "capture") || json_object_get(root, "platforms"))
        return wants_result ? "a capture from `info --json` (it has no \"summary\"; --replay judges it)" : NULL;
    return "some other JSON (it has no \"platforms\")";
}

static char *why_not_wanted(const struct kind *wanted, const char *name, const json_t *root)
{
    double version = json_number_value(json_object_get(root, wanted->version_key));
    /* Before the kind, since a newer version may have any shape. */
    if (version > wanted->version)
        return format_string("%s has %s %g, which is newer than the %d that this release "
                             "reads. Use a newer clconform",
                             name, wanted->version_name, version, wanted->version);
    if (other_kind(wanted, root))
        return wrong_kind(wanted, name, other_kind(wanted, root));
    if (version != wanted->version)
        return format_string("%s lacks \"%s\": %d, so it is not a %s that this release reads", name,
                             wanted->version_key, wanted->version, wanted->noun);
    return NULL;
}

/* About what Jansson would need for the text, in bytes. An empty object is 2 bytes of text and a hundred times that
   of memory, so the size of a file alone sets no useful limit. */
static uint64_t parsing_cost(const char *text)
{
    enum { OBJECT = 230, ARRAY = 130, MEMBER = 80, STRING = 40, ELEMENT = 40 };
    uint64_t cost = 0;
    for (const char *at = text; *(at += strcspn(at, "{[:,\"")); at++) {
        cost += *at == '{' ? OBJECT : *at == '[' ? ARRAY : *at == ':' ? MEMBER : *at == ',' ? ELEMENT : 0;
        if (*at != '"')
            continue;
        const char *start = at++;
        while (*(at += strcspn(at, "\\\"")) == '\\' && at[1])
            at += 2;
        if (*at != '"')
            break;
        cost += (uint64_t)(at - start) + (at[1] == ':' ? 0 : STRING);
    }
    return cost;
}

static char *why_too_dense(const struct kind *wanted, const char *name, const char *text)
{
    enum { MIB = 1 << 20, FREE_MIB = 64, TIMES_THE_TEXT = 16, MOST_MIB = 1024 };
    uint64_t limit = FREE_MIB + (uint64_t)strlen(text) * TIMES_THE_TEXT / MIB;
    limit = limit < MOST_MIB ? limit : MOST_MIB;
    if (text[strspn(text, SPACES)] == '<' || parsing_cost(text) <= limit * MIB)
        return NULL;
    return format_string(
        "%s has far more values than a %s of its size: reading them would pass the limit of %u MiB of memory", name,
        wanted->noun, (unsigned)limit);
}

json_t *document_parse(enum document_kind kind, const char *name, const char *text, char **error)
{
    *error = why_too_dense(&kinds[kind], name, text);
    if (*error)
        return NULL;
    json_error_t failure;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &failure);
    *error = root ? why_not_wanted(&kinds[kind], name, root) : why_not_json(&kinds[kind], name, text, &failure);
    if (!*error)
        return root;
    json_decref(root);
    return NULL;
}
