#include "acceptance.h"

#include "catalog.h"
#include "former_ids.h"
#include "matching.h"

#include <string.h>

char *pin_prefix(const struct entry *entry, const struct finding *finding)
{
    if (!finding)
        return copy_string("");
    if (!entry_names_findings(entry))
        return format_string("%s: ", finding->id);
    const struct rule *rule = rule_of_id(finding->id);
    if (rule_means_lost_worker(rule))
        return copy_string(""); /* its parts are the step and the call, which its failed checks name */
    char *whole = copy_string(finding->id);
    while (!glob_matches(entry->pattern, whole) && cut_last_part(rule, whole))
        continue;
    const char *part = finding->id + strlen(whole);
    free(whole);
    return *part ? format_string("%s: ", part + 1) : copy_string("");
}

/* The first few of some texts, for a message. */
struct listing {
    struct buffer text;
    struct string_map items;
};

static void list_item(struct listing *listing, const char *separator, const char *item)
{
    enum { MOST_LISTED = 6 };
    if (listing->items.count <= MOST_LISTED && string_map_add_new(&listing->items, item))
        buffer_add_item(&listing->text, separator, listing->items.count <= MOST_LISTED ? item : "...");
}

/* Adds it to a description, and frees it. */
static void add_listing(struct buffer *description, const char *heading, struct listing *listing)
{
    if (listing->items.count)
        buffer_printf(description, "%s%s%s", description->size ? " | " : "", heading, listing->text.data);
    buffer_free(&listing->text);
    string_map_free(&listing->items);
}

static void describe_pins(struct buffer *was, entry_list entries, enum pin_key key, const char *heading)
{
    struct listing listing = { 0 };
    FOR_EACH (const struct entry *, entry, entries)
        FOR_EACH (const struct pin_item, item, (*entry)->pin->items[key])
            list_item(&listing, key == PIN_GOT ? " | " : ", ", item->glob);
    if (key == PIN_BLOCKS && !listing.items.count)
        list_item(&listing, "", "no test");
    add_listing(was, heading, &listing);
}

/* Several entries for one id may each pin a part of what is seen. Gives the first that accepts any. */
static const struct entry *compare_checks(entry_list entries, const struct seen_failure *failure,
                                          struct listing *others)
{
    const struct entry *first = NULL;
    const struct finding *finding = failure->finding;
    FOR_EACH (const struct failed_check, check, failure->checks) {
        const struct entry *accepting = NULL;
        for (size_t i = 0; i < entries.count && !accepting; i++) {
            char *prefix = pin_prefix(entries.items[i], finding);
            accepting = pin_accepts_check(entries.items[i]->pin, prefix, check) ? entries.items[i] : NULL;
            free(prefix);
        }
        first = first ? first : accepting;
        if (accepting)
            continue;
        char *prefix = pin_prefix(entries.items[0], finding);
        char *line = format_string("%s%s", prefix, check->line);
        list_item(others, " | ", line);
        free(line);
        free(prefix);
    }
    return first;
}

static void compare_blocked_tests(entry_list entries, const struct seen_failure *failure, struct listing *others)
{
    FOR_EACH_KEY (test, failure->blocked) {
        bool is_accepted = false;
        for (size_t i = 0; i < entries.count && !is_accepted; i++)
            is_accepted = pin_accepts_test(entries.items[i]->pin, test->key, false);
        if (!is_accepted)
            list_item(others, ", ", test->key);
    }
}

/* Every entry has a pin. */
static const struct entry *compare_with_pins(entry_list entries, const struct result *result,
                                             const struct finding *finding, struct pin_mismatch *mismatch)
{
    entry_list for_test = { 0 };
    FOR_EACH (const struct entry *, entry, entries)
        if (pin_accepts_test((*entry)->pin, result->name, true))
            array_push(for_test, *entry);
    entry_list compared = for_test.count ? for_test : entries;

    struct seen_failure failure = seen_failure(result, finding);
    struct listing others[PIN_KEY_COUNT] = { 0 };
    const struct entry *accepting = compare_checks(compared, &failure, &others[PIN_GOT]);
    if (!for_test.count)
        list_item(&others[PIN_TESTS], "", result->name);
    compare_blocked_tests(compared, &failure, &others[PIN_BLOCKS]);
    seen_failure_free(&failure);

    static const char *const old_headings[PIN_KEY_COUNT] = { "", "in ", "blocks " };
    static const char *const new_headings[PIN_KEY_COUNT] = { "", "in ", "also blocks " };
    struct buffer was = { 0 };
    struct buffer now = { 0 };
    for (int key = 0; key < PIN_KEY_COUNT; key++) {
        if (others[key].items.count && mismatch)
            describe_pins(&was, compared, (enum pin_key)key, old_headings[key]);
        add_listing(&now, new_headings[key], &others[key]);
    }
    bool differs = now.size != 0;
    if (differs && mismatch)
        *mismatch = (struct pin_mismatch){ format_string("%s:%zu", compared.items[0]->file, compared.items[0]->line),
                                           buffer_take(&was), buffer_take(&now) };
    buffer_free(&was);
    buffer_free(&now);
    array_free(for_test);
    return differs ? NULL : accepting;
}

const struct entry *accepting_entry(entry_list entries, const struct result *result, const struct finding *finding,
                                    struct pin_mismatch *mismatch)
{
    const struct entry *unpinned = NULL;
    entry_list pinned = { 0 };
    for (size_t i = 0; i < entries.count && !unpinned; i++) {
        if (entries.items[i]->pin)
            array_push(pinned, entries.items[i]);
        else
            unpinned = entries.items[i];
    }
    const struct entry *by_pin =
        pinned.count ? compare_with_pins(pinned, result, finding, unpinned ? NULL : mismatch) : NULL;
    array_free(pinned);
    return by_pin ? by_pin : unpinned;
}

const struct entry *baseline_acceptance(const struct baseline *baseline, const struct result *result,
                                        const struct finding *finding, struct pin_mismatch *mismatch)
{
    entry_list entries = baseline_entries_for(baseline, result, finding);
    const struct entry *accepting = accepting_entry(entries, result, finding, mismatch);
    array_free(entries);
    return accepting;
}
