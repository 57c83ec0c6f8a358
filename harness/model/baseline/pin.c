#include "pin.h"

#include "catalog.h"
#include "matching.h"

#include <string.h>

const char *const pin_key_names[PIN_KEY_COUNT] = { "got", "tests", "blocks" };
static const char blanks[] = " \t";

enum pin_key pin_line_key(const char *line)
{
    int key = 0;
    for (; key < PIN_KEY_COUNT; key++) {
        if (!starts_with_ignoring_case(line, pin_key_names[key]))
            continue;
        const char *after = line + strlen(pin_key_names[key]);
        if (after[strspn(after, blanks)] == '=')
            break;
    }
    return (enum pin_key)key;
}

static void squeeze_blanks(char *text)
{
    if (!strchr(text, '\t') && !strstr(text, "  "))
        return;
    char *to = text;
    while (*text) {
        size_t length = strspn(text, blanks);
        *to++ = (char)(length ? ' ' : *text);
        text += length ? length : 1;
    }
    *to = '\0';
}

char *pin_parse_line(struct pin *pin, enum pin_key key, char *line, size_t number)
{
    char *value = trim(strchr(line, '=') + 1);
    if (!value[strspn(value, key == PIN_GOT ? "" : ", \t")])
        return format_string("'%s =' has no value; write * to accept any", pin_key_names[key]);
    /* Without this, deleting an entry's line would hand its pin to the entry above. */
    for (int later = (int)key + 1; later < PIN_KEY_COUNT; later++)
        if (pin->items[later].count)
            return format_string("'%s' comes before '%s' in a pin. If this pin's entry was deleted, delete the pin too",
                                 pin_key_names[key], pin_key_names[later]);
    squeeze_blanks(value);
    if (key == PIN_GOT) {
        array_push(pin->items[key], (struct pin_item){ value, number });
        return NULL;
    }
    for (value += strspn(value, ", "); *value; value += strspn(value, ", ")) {
        array_push(pin->items[key], (struct pin_item){ value, number });
        value += strcspn(value, ", ");
        if (*value)
            *value++ = '\0';
    }
    return NULL;
}

void pin_free(struct pin *pin)
{
    for (int key = 0; pin && key < PIN_KEY_COUNT; key++)
        array_free(pin->items[key]);
    free(pin);
}

static bool matches_with_prefix(const char *glob, const char *prefix, const char *text)
{
    if (glob_matches(glob, text))
        return true;
    char *whole = *prefix ? format_string("%s%s", prefix, text) : NULL;
    bool matches = whole && glob_matches(glob, whole);
    free(whole);
    return matches;
}

bool glob_matches_check(const char *glob, const char *prefix, const struct failed_check *check)
{
    return matches_with_prefix(glob, prefix, check->line) || matches_with_prefix(glob, prefix, check->value);
}

bool pin_accepts_check(const struct pin *pin, const char *prefix, const struct failed_check *check)
{
    FOR_EACH (const struct pin_item, item, pin->items[PIN_GOT])
        if (glob_matches_check(item->glob, prefix, check))
            return true;
    return !pin->items[PIN_GOT].count;
}

static bool pin_lists_test(const struct pin *pin, enum pin_key key, const char *test_name)
{
    FOR_EACH (const struct pin_item, item, pin->items[key])
        if (test_name_matches(item->glob, test_name))
            return true;
    return false;
}

/* Of the tests that meet one crash, it is the first to run that raises it, so the two lists count as one. */
bool pin_accepts_test(const struct pin *pin, const char *test_name, bool raises)
{
    bool is_open = !pin->items[PIN_TESTS].count && (raises || !pin->items[PIN_BLOCKS].count);
    return is_open || pin_lists_test(pin, PIN_TESTS, test_name) || pin_lists_test(pin, PIN_BLOCKS, test_name);
}

pinned_test_list pinned_tests(const struct pin *pin, enum pin_key key)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    pinned_test_list named = { 0 };
    struct string_map seen = { 0 };
    FOR_EACH (const struct pin_item, item, pin->items[key]) {
        const struct test *exact = catalog_test(item->glob);
        if (exact && string_map_add_new(&seen, exact->name))
            array_push(named, exact);
        if (exact || !names_a_test(item->glob))
            continue;
        for (size_t i = 0; i < count; i++)
            if (test_name_matches(item->glob, tests[i]->name) && string_map_add_new(&seen, tests[i]->name))
                array_push(named, tests[i]);
    }
    string_map_free(&seen);
    return named;
}

static void add_blocked_on(struct string_map *names, const struct target *target, const struct target *filed_at,
                           const char *id)
{
    FOR_EACH (struct result *, result, target->results)
        if (result_is_blocked_by(*result, id, filed_at) && (target != filed_at || !result_finding(*result, id)))
            string_map_add_new(names, (*result)->name);
    FOR_EACH (struct target *, device, target->devices)
        add_blocked_on(names, *device, filed_at, id);
}

struct seen_failure seen_failure(const struct result *result, const struct finding *finding)
{
    struct seen_failure failure = { .result = result, .finding = finding };
    const struct target *target = result->target;
    add_failed_checks(&failure.checks, result, finding);
    if (finding)
        add_blocked_on(&failure.blocked, target->platform ? target->platform : target, target, finding->id);
    return failure;
}

void seen_failure_free(struct seen_failure *failure)
{
    failed_checks_free(&failure->checks);
    string_map_free(&failure->blocked);
}
