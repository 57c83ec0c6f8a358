#include "diff_answers.h"

#include "clconform/names.h"
#include "info.h"
#include "losses.h"
#include "matching.h"

#include <string.h>

static enum change_kind kind_for(const struct pair_changes *changes, enum loss_kind loss)
{
    if (!changes->how.strict || loss == NOTHING_LOST)
        return CHANGE_VALUE;
    return loss == LOWERED_LIMIT ? CHANGE_LOWERED_LIMIT : CHANGE_LOST_CAPABILITY;
}

static const char *extensions_query(const struct target *target)
{
    return target->platform ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS";
}

/* Adds the names that only the first set has, to the changes and to `moved`. */
static void add_extensions(struct pair_changes *changes, enum change_kind kind, const struct name_set *here,
                           const struct name_set *not_here, struct string_map *moved)
{
    FOR_EACH (const struct listed_name, item, *here)
        if (!name_set_has(not_here, item->name) && string_map_add_new(moved, item->name))
            add_change(changes, kind, item->name, NULL, "");
}

static void compare_extensions(struct pair_changes *changes, struct string_map *moved)
{
    struct name_set before = { 0 };
    struct name_set after = { 0 };
    const char *query = extensions_query(changes->pair.after);
    name_set_split(&before, target_text(changes->pair.before, query), " \t\r\n");
    name_set_split(&after, target_text(changes->pair.after, query), " \t\r\n");
    add_extensions(changes, CHANGE_LOST_EXTENSION, &before, &after, moved);
    add_extensions(changes, CHANGE_GAINED_EXTENSION, &after, &before, moved);
    name_set_free(&before);
    name_set_free(&after);
}

/* "name 1.0.0" by name. */
static struct string_map revisions_by_name(const json_t *list)
{
    struct string_map positions = { 0 };
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        char *name = item ? copy_bytes(item, strcspn(item, " ")) : NULL;
        if (name)
            string_map_add(&positions, name, i);
        free(name);
    }
    return positions;
}

static const char *revision_of(const json_t *list, const struct string_map *positions, const char *name)
{
    const struct string_map_entry *entry = string_map_find(positions, name);
    if (!entry)
        return "(not listed)";
    const char *revision = json_string_value(json_array_get(list, entry->value)) + strlen(name);
    return revision + strspn(revision, " ");
}

/* The versioned list repeats the plain one, so it shows only what that cannot: a change for each revision. */
static void compare_revisions(struct pair_changes *changes, const char *query, const json_t *before,
                              const json_t *after, const struct string_map *moved)
{
    const json_t *lists[] = { before, after };
    struct string_map positions[] = { revisions_by_name(before), revisions_by_name(after) };
    struct string_map shown = { 0 };
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < json_array_size(lists[side]); i++) {
            const char *item = json_string_value(json_array_get(lists[side], i));
            if (!item)
                continue;
            char *name = copy_bytes(item, strcspn(item, " "));
            const char *old = revision_of(before, &positions[0], name);
            const char *now = revision_of(after, &positions[1], name);
            if (!strings_equal(old, now) && !string_map_find(moved, name) && string_map_add_new(&shown, name)) {
                char *subject = format_string("%s of %s", query, name);
                add_change(changes, kind_for(changes, version_is_lower(old, now) ? LOST_CAPABILITY : NOTHING_LOST),
                           subject, old, now);
                free(subject);
            }
            free(name);
        }
    }
    string_map_free(&positions[0]);
    string_map_free(&positions[1]);
    string_map_free(&shown);
}

/* NULL for one that this release does not know. */
static const struct query *query_named(const struct target *target, const char *name)
{
    size_t count;
    const struct query *queries = registry_queries(target->platform ? OF_DEVICE : OF_PLATFORM, &count);
    for (size_t i = 0; i < count; i++)
        if (strings_equal(queries[i].name, name))
            return &queries[i];
    return NULL;
}

static char *describe_answer_of(const struct target *target, const char *query)
{
    struct buffer text = { 0 };
    if (!describe_stored_answer(&text, target, query))
        buffer_add_string(&text, "(not offered)");
    else if (!text.size)
        buffer_add_string(&text, "(empty)");
    return buffer_take(&text);
}

static void compare_value(struct pair_changes *changes, const char *query, const struct string_map *moved)
{
    const struct target *target = changes->pair.after;
    const json_t *before = json_object_get(changes->pair.before->info, query);
    const json_t *after = json_object_get(target->info, query);
    bool both_list_extensions = before && after && starts_with(query, extensions_query(target));
    if (json_equal(before, after))
        return;
    const struct query *known = query_named(target, query);
    if ((known && known->varies) || (both_list_extensions && strings_equal(query, extensions_query(target))))
        return;
    if (both_list_extensions && json_is_array(before) && json_is_array(after)) {
        compare_revisions(changes, query, before, after, moved);
        return;
    }
    char *old = describe_answer_of(changes->pair.before, query);
    char *now = describe_answer_of(target, query);
    if (!strings_equal(old, now))
        add_change(changes, kind_for(changes, loss_between(known, before, after)), query, old, now);
    free(old);
    free(now);
}

/* Adds the formats that only the first list has, as "lost A, B". */
static void add_formats(struct buffer *change, const char *verb, const char *here, const char *not_here)
{
    struct name_set formats = { 0 };
    struct name_set others = { 0 };
    name_set_split(&formats, here, " ");
    name_set_split(&others, not_here, " ");
    size_t count = 0;
    FOR_EACH (const struct listed_name, format, formats) {
        if (name_set_has(&others, format->name))
            continue;
        if (!count++)
            buffer_add_item(change, "; ", verb);
        buffer_printf(change, "%s%s", count == 1 ? " " : ", ", format->name);
    }
    name_set_free(&formats);
    name_set_free(&others);
}

/* A format mostly comes or goes for many kinds of image at once, so those that changed alike make one change. */
static void compare_image_formats(struct pair_changes *changes)
{
    json_t *before = changes->pair.before->image_formats;
    struct string_map counts = { 0 };
    ARRAY_OF(const char *) first_uses = { 0 };
    for (void *at = json_object_iter(before); at; at = json_object_iter_next(before, at)) {
        const char *use = json_object_iter_key(at);
        const char *old = json_string_value(json_object_iter_value(at));
        const char *now = json_string_value(json_object_get(changes->pair.after->image_formats, use));
        struct buffer change = { 0 };
        if (old && now) {
            add_formats(&change, "lost", old, now);
            add_formats(&change, "gained", now, old);
        }
        if (change.size && !string_map_add(&counts, change.data, 0)->value++)
            array_push(first_uses, use);
        buffer_free(&change);
    }
    const struct string_map_entry *change = NULL;
    FOR_EACH (const char *, use, first_uses) {
        change = string_map_next(&counts, change);
        char *subject = change->value == 1
                            ? format_string("image formats of %s", *use)
                            : format_string("image formats of %s, and of %zu more", *use, change->value - 1);
        add_change(changes, kind_for(changes, starts_with(change->key, "lost") ? LOST_CAPABILITY : NOTHING_LOST),
                   subject, NULL, change->key);
        free(subject);
    }
    array_free(first_uses);
    string_map_free(&counts);
}

void compare_answers(struct pair_changes *changes)
{
    const struct target *before = changes->pair.before;
    const struct target *after = changes->pair.after;
    /* One that was not selected was not asked. */
    if (!before->selected || !after->selected)
        return;
    struct string_map moved = { 0 };
    compare_extensions(changes, &moved);

    json_t *sources[] = { after->info, after->refused, before->info, before->refused };
    for (size_t source = 0; source < ARRAY_COUNT(sources); source++) {
        for (void *at = json_object_iter(sources[source]); at; at = json_object_iter_next(sources[source], at)) {
            const char *query = json_object_iter_key(at);
            bool compared = false;
            for (size_t earlier = 0; earlier < source; earlier++)
                compared |= json_object_get(sources[earlier], query) != NULL;
            if (!compared)
                compare_value(changes, query, &moved);
        }
    }
    string_map_free(&moved);
    compare_image_formats(changes);
}
