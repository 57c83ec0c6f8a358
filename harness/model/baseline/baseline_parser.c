#include "baseline.h"

#include "catalog.h"
#include "escape.h"
#include "folder.h"
#include "former_ids.h"
#include "matching.h"
#include "os.h"
#include "text_file.h"

#include <errno.h>
#include <string.h>

const char *const section_key_names[KEY_COUNT] = { "platform", "device", "driver", "type", "target" };
const char *const action_names[] = { "fail", "flaky", "skip", "assume" };
static const char blanks[] = " \t";

/* Each parser gives NULL, or the cause of an error. */

static size_t index_of(const char *word, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && !equal_ignoring_case(word, names[index]))
        index++;
    return index;
}

/* Device names hold commas, so only a comma that is followed by "word=" ends a value. */
static char *next_condition(char *value)
{
    for (char *comma = strchr(value, ','); comma; comma = strchr(comma + 1, ',')) {
        char *word = comma + 1 + strspn(comma + 1, blanks);
        char *after = word + strcspn(word, " \t,=");
        if (!*word || after[strspn(after, blanks)] == '=') {
            *comma = '\0';
            return word;
        }
    }
    return NULL;
}

static char *without_quotes(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || (value[0] != '"' && value[0] != '\'') || value[length - 1] != value[0])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool names_a_type(const char *glob)
{
    static const char *const types[] = { "cpu", "gpu", "accelerator", "custom", "unknown" };
    for (size_t i = 0; i < ARRAY_COUNT(types); i++)
        if (glob_matches_ignoring_case(glob, types[i]))
            return true;
    return false;
}

/* Without this, "[type=gpu; driver=1*]" would be one value, which matches nothing. */
static const char *key_inside(const char *value)
{
    for (const char *at = value; *at; at++)
        for (size_t key = 0; key < KEY_COUNT && strchr(" \t;", *at); key++)
            if (starts_with_ignoring_case(at + 1, section_key_names[key]) &&
                at[1 + strlen(section_key_names[key])] == '=')
                return section_key_names[key];
    return NULL;
}

static char *parse_condition(struct section *section, const char *name, const char *value)
{
    size_t key = index_of(name, section_key_names, KEY_COUNT);
    if (key == KEY_COUNT)
        return format_string("unknown key '%s'; a section takes platform, device, driver, type and target", name);
    if (section->globs[key])
        return format_string("the key '%s' is given twice", name);
    if (!*value)
        return format_string("the key '%s' has no value", name);
    if (key_inside(value))
        return format_string("a comma is missing before '%s='", key_inside(value));
    if (key == KEY_TYPE && !names_a_type(value))
        return format_string("'%s' is no device type; use cpu, gpu, accelerator or custom", value);
    section->globs[key] = value;
    return NULL;
}

static char *parse_section(struct baseline *baseline, char *line, size_t number)
{
    char *end = strchr(line, ']');
    while (end && end[1 + strspn(end + 1, blanks)] != '\0' && end[1 + strspn(end + 1, blanks)] != '#')
        end = strchr(end + 1, ']');
    if (!end)
        return copy_string("a section has a line to itself, and ends with ']'");
    *end = '\0';

    struct section section = { .line = number };
    for (char *condition = trim(line + 1); condition && *condition;) {
        char *value = strchr(condition, '=');
        if (!value)
            return format_string("'%s' is not KEY=GLOB, such as type=gpu", condition);
        *value++ = '\0';
        char *next = next_condition(value);
        char *cause = parse_condition(&section, trim(condition), without_quotes(trim(value)));
        if (cause)
            return cause;
        condition = next;
    }
    array_push(baseline->sections, section);
    return NULL;
}

static char *cut_word(char **line)
{
    char *word = *line;
    char *end = word + strcspn(word, blanks);
    *line = end + strspn(end, blanks);
    *end = '\0';
    return word;
}

static void index_pattern(struct baseline *baseline, const struct entry *entry)
{
    if (!entry_names_findings(entry) && names_a_test(entry->pattern))
        array_push(baseline->test_patterns, entry->pattern);
    else if (entry_names_findings(entry) && is_glob(entry->pattern))
        glob_index_add(&baseline->id_globs, entry->pattern);
    size_t count;
    const struct rule *const *renamed = catalog_renamed_rules(&count);
    bool is_former = false;
    for (size_t i = 0; i < count; i++)
        is_former |= covers_former_ids(entry->pattern, renamed[i]);
    if (is_former)
        array_push(baseline->former_patterns, entry->pattern);
}

static char *parse_entry(struct baseline *baseline, char *line, struct entry entry)
{
    entry.pattern = cut_word(&line);
    const char *word = cut_word(&line);
    size_t action = index_of(word, action_names, ARRAY_COUNT(action_names));
    entry.action = (enum action)action;
    entry.reason = line;
    entry.section = baseline->sections.count - 1;

    if (!*word)
        return format_string("'%s' needs an action (fail, flaky, skip or assume) and a reason", entry.pattern);
    if (strings_equal(word, "="))
        return format_string("unknown key '%s'; a pin takes got, tests and blocks", entry.pattern);
    if (action == ARRAY_COUNT(action_names))
        return format_string("unknown action '%s'; after the name comes fail, flaky, skip or assume", word);
    if (!line[strspn(line, "# \t")])
        return format_string("'%s' needs a reason after '%s'", entry.pattern, word);
    if (action == ACTION_SKIP && entry_names_findings(&entry))
        return format_string("'skip' takes a test's name, and '%s' is a finding's id", entry.pattern);
    if (action == ACTION_ASSUME && strpbrk(entry.pattern, "*?[/."))
        return format_string("'assume' takes the whole name of an extension, not '%s'", entry.pattern);

    size_t index = baseline->entries.count;
    if (action != ACTION_ASSUME) {
        struct string_map_entry *last = string_map_add(&baseline->patterns, entry.pattern, 0);
        if (!last->value)
            index_pattern(baseline, &entry);
        entry.same_pattern = last->value;
        last->value = index + 1;
    }
    array_push(baseline->entries, entry);
    return NULL;
}

/* A line whose second word is an action is an entry, whatever its first word is. */
static bool has_action(const char *line)
{
    const char *second = line + strcspn(line, blanks);
    second += strspn(second, blanks);
    for (size_t i = 0; i < ARRAY_COUNT(action_names); i++)
        if (starts_with_ignoring_case(second, action_names[i]) && strcspn(second, blanks) == strlen(action_names[i]))
            return true;
    return false;
}

static char *parse_pin(struct baseline *baseline, enum pin_key key, char *line, size_t number)
{
    struct entry *entry = baseline->entries.count ? &baseline->entries.items[baseline->entries.count - 1] : NULL;
    if (!entry || entry->section != baseline->sections.count - 1)
        return copy_string("a pin goes under an entry. If this pin's entry was deleted, delete the pin too");
    if (entry->action != ACTION_FAIL && entry->action != ACTION_FLAKY)
        return format_string("a pin goes under a 'fail' or 'flaky' entry, and the one above says '%s'",
                             action_names[entry->action]);
    if (!entry->pin)
        entry->pin = allocate(sizeof *entry->pin);
    return pin_parse_line(entry->pin, key, line, number);
}

bool baseline_parse(struct baseline *baseline, const char *name, const char *text, char **error)
{
    char *file = copy_escaped(name, SIZE_MAX, ESCAPE_INVALID);
    char *rest = copy_escaped(text, SIZE_MAX, ESCAPE_INVALID);
    array_push(baseline->texts, file);
    array_push(baseline->texts, rest);
    array_push(baseline->sections, (struct section){ 0 });

    size_t number = 1;
    for (char *line = next_line(&rest); line; line = next_line(&rest), number++) {
        char *cause = NULL;
        if (*line == '#' || !*line)
            continue;
        enum pin_key key = pin_line_key(line);
        if (strlen(line) > LONGEST_BASELINE_LINE)
            cause = format_string("the line is longer than the limit of %d bytes", LONGEST_BASELINE_LINE);
        else if (*line == '[')
            cause = parse_section(baseline, line, number);
        else if (*line == '{')
            cause = copy_string("this is JSON, not a baseline");
        else if (key != PIN_KEY_COUNT && !has_action(line))
            cause = parse_pin(baseline, key, line, number);
        else
            cause = parse_entry(baseline, line, (struct entry){ .file = file, .line = number });
        if (cause) {
            *error = format_string("%s:%zu: %s", name, number, cause);
            free(cause);
            return false;
        }
    }
    return true;
}

static bool read_file(struct baseline *baseline, const char *path, char **error)
{
    struct buffer text = { 0 };
    bool read = text_file_read(path, LARGEST_BASELINE, &text, error) &&
                baseline_parse(baseline, path, buffer_string(&text), error);
    buffer_free(&text);
    return read;
}

bool baseline_files(const char *path, string_list *files, char **error)
{
    *error = NULL;
    if (os_path_kind(path) != PATH_FOLDER)
        array_push(*files, copy_string(path));
    else if (!list_files(path, "*.txt", files))
        *error = format_string("cannot read %s: %s", path, strerror(errno));
    return !*error;
}

bool baseline_is_on_disk(const char *path)
{
    string_list files = { 0 };
    char *error;
    bool is_on_disk = baseline_files(path, &files, &error) && !strings_equal(path, "-");
    FOR_EACH (char *, file, files)
        is_on_disk = is_on_disk && os_path_kind(*file) == PATH_FILE;
    string_list_free(&files);
    free(error);
    return is_on_disk;
}

bool baseline_read(struct baseline *baseline, const char *path, char **error)
{
    string_list files = { 0 };
    if (baseline_files(path, &files, error) && !files.count)
        *error = format_string("the folder %s holds no baseline, whose name would end in .txt", path);
    for (size_t i = 0; i < files.count && !*error; i++)
        read_file(baseline, files.items[i], error);
    string_list_free(&files);
    return !*error;
}
