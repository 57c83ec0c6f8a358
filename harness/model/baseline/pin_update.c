#include "pin_update.h"

#include "acceptance.h"
#include "catalog.h"
#include "masking.h"
#include "matching.h"

#include <string.h>

char *glob_for_text(const char *text)
{
    struct buffer glob = { 0 };
    for (; *text; text++) {
        if (strchr("*?[", *text))
            buffer_printf(&glob, "[%c]", *text);
        else
            buffer_add_char(&glob, *text);
    }
    return buffer_take(&glob);
}

static char *glob_for_check(const char *prefix, const struct failed_check *check, bool any_numbers)
{
    char *start = glob_for_text(prefix);
    char *value = glob_for_text(check->value);
    char *situation = glob_for_text(check->line + strlen(check->value));
    if (any_numbers)
        replace_string(&value, with_any_numbers(value));
    char *glob = format_string("%s%s%s", start, value, situation);
    free(start);
    free(value);
    free(situation);
    return glob;
}

/* Where --repeat showed that a check's numbers change from run to run, they are left open. */
static void add_checks(struct string_map *added, const char *prefix, const failed_check_list *checks, bool varies)
{
    struct string_map exact = { 0 };
    struct string_map variants = { 0 };
    FOR_EACH (const struct failed_check, check, *checks) {
        char *wide = glob_for_check(prefix, check, true);
        string_map_add(&variants, wide, 0)->value += string_map_add_new(&exact, check->line);
        free(wide);
    }
    FOR_EACH (const struct failed_check, check, *checks) {
        char *glob = glob_for_check(prefix, check, true);
        if (!varies || string_map_find(&variants, glob)->value == 1)
            replace_string(&glob, glob_for_check(prefix, check, false));
        string_map_add_new(added, glob);
        free(glob);
    }
    string_map_free(&exact);
    string_map_free(&variants);
}

static void note_checks(struct pin_update *update, const struct seen_failure *failure, bool widens)
{
    const struct pin *pin = update->entry->pin;
    const struct finding *finding = failure->finding;
    char *prefix = pin_prefix(update->entry, finding);
    failed_check_list others = { 0 }; /* borrowed */
    FOR_EACH (const struct failed_check, check, failure->checks) {
        bool is_pinned = pin && !pin->items[PIN_GOT].count;
        for (size_t i = 0; pin && i < pin->items[PIN_GOT].count; i++) {
            const char *glob = pin->items[PIN_GOT].items[i].glob;
            if (!glob_matches_check(glob, prefix, check))
                continue;
            string_map_add_new(&update->used[PIN_GOT], glob);
            is_pinned = true;
        }
        if (!is_pinned && widens)
            array_push(others, *check);
    }
    add_checks(&update->added[PIN_GOT], prefix, &others, finding && finding->varies);
    array_free(others);
    free(prefix);
}

static void note_test(struct pin_update *update, enum pin_key key, const char *name, bool widens)
{
    const struct pin *pin = update->entry->pin;
    if (widens && !(pin && pin_accepts_test(pin, name, key == PIN_TESTS)))
        string_map_add_new(&update->added[key], name);
    for (int list = PIN_TESTS; pin && list <= PIN_BLOCKS; list++)
        FOR_EACH (const struct pin_item, item, pin->items[list])
            if (test_name_matches(item->glob, name))
                string_map_add_new(&update->used[list], item->glob);
}

static bool leaves_out_a_test(const struct pin *pin, const struct target *target)
{
    const struct target *platform = target->platform ? target->platform : target;
    const struct target *device = target->platform || !target->devices.count ? target : target->devices.items[0];
    bool leaves_out = !pin->items[PIN_TESTS].count;
    for (int key = PIN_TESTS; key <= PIN_BLOCKS; key++) {
        pinned_test_list tests = pinned_tests(pin, (enum pin_key)key);
        FOR_EACH (const struct test *, test, tests)
            leaves_out |= was_left_out(target_result((*test)->on_device ? device : platform, *test));
        array_free(tests);
    }
    return leaves_out;
}

void pin_update_note(struct pin_update *update, const struct seen_failure *failure, bool widens)
{
    note_checks(update, failure, widens);
    note_test(update, PIN_TESTS, failure->result->name, widens);
    FOR_EACH_KEY (test, failure->blocked)
        note_test(update, PIN_BLOCKS, test->key, widens);
    if (update->entry->pin && !update->saw_only_part)
        update->saw_only_part = leaves_out_a_test(update->entry->pin, failure->result->target);
}

/* A line that this run did not meet may be for another machine, so it stays until the failure is seen to change. One
   that is flaky may be for another run as well. */
static bool drops_unused(const struct pin_update *update, enum pin_key key, bool renews)
{
    bool is_replaced = update->added[key].count != 0;
    /* A pin without `got` or without `tests` would accept any. */
    if (update->saw_only_part || (key != PIN_BLOCKS && !is_replaced && !update->used[key].count))
        return false;
    if (update->entry->action == ACTION_FLAKY)
        return renews && is_replaced && !update->used[key].count;
    return renews || (is_replaced && key == PIN_GOT);
}

/* Gives whether they differ from the old. */
static bool list_globs(const struct pin_update *update, enum pin_key key, bool renews, string_list *globs)
{
    const struct pin *pin = update->entry->pin;
    size_t old_count = pin ? pin->items[key].count : 0;
    for (size_t i = 0; i < old_count; i++) {
        const char *glob = pin->items[key].items[i].glob;
        if (string_map_find(&update->used[key], glob) || !drops_unused(update, key, renews))
            array_push(*globs, copy_string(glob));
    }
    size_t kept = globs->count;
    FOR_EACH_KEY (glob, update->added[key])
        if (key != PIN_BLOCKS || !string_map_find(&update->added[PIN_TESTS], glob->key))
            array_push(*globs, copy_string(glob->key));
    string_list_sort(globs);
    return kept != old_count || globs->count != kept;
}

static void write_globs(struct buffer *lines, enum pin_key key, const string_list *globs)
{
    enum { WIDTH = 120 };
    size_t line_start = 0;
    for (size_t i = 0; i < globs->count; i++) {
        if (i && key != PIN_GOT && lines->size - line_start + strlen(", ") + strlen(globs->items[i]) <= WIDTH) {
            buffer_printf(lines, ", %s", globs->items[i]);
            continue;
        }
        buffer_add_string(lines, i ? "\n" : "");
        line_start = lines->size;
        buffer_printf(lines, "    %-6s = %s", pin_key_names[key], globs->items[i]);
    }
    buffer_add_string(lines, globs->count ? "\n" : "");
}

bool pin_update_write(const struct pin_update *update, bool renews, struct buffer *lines)
{
    string_list globs[PIN_KEY_COUNT] = { 0 };
    bool differs = false;
    for (int key = 0; key < PIN_KEY_COUNT; key++)
        differs |= list_globs(update, (enum pin_key)key, renews, &globs[key]);
    for (int key = 0; key < PIN_KEY_COUNT; key++) {
        if (differs)
            write_globs(lines, (enum pin_key)key, &globs[key]);
        string_list_free(&globs[key]);
    }
    return differs;
}

void pin_update_free(struct pin_update *update)
{
    for (int key = 0; key < PIN_KEY_COUNT; key++) {
        string_map_free(&update->added[key]);
        string_map_free(&update->used[key]);
    }
}
