#include "selection.h"

#include "clconform/registry.h"
#include "matching.h"

#include <string.h>

static const struct {
    const char *word;
    cl_device_type bits;
} device_types[] = { { "cpu", CL_DEVICE_TYPE_CPU },
                     { "gpu", CL_DEVICE_TYPE_GPU },
                     { "accelerator", CL_DEVICE_TYPE_ACCELERATOR },
                     { "custom", CL_DEVICE_TYPE_CUSTOM },
                     { "default", CL_DEVICE_TYPE_DEFAULT },
                     { "all", CL_DEVICE_TYPE_ALL } };

cl_device_type parse_device_type(const char *word)
{
    static const char prefix[] = "CL_DEVICE_TYPE_";
    if (starts_with_ignoring_case(word, prefix))
        word += strlen(prefix);
    for (size_t i = 0; i < ARRAY_COUNT(device_types); i++)
        if (equal_ignoring_case(word, device_types[i].word))
            return device_types[i].bits;
    return 0;
}

/* A device that cannot give the answer that a selector looks at may be the one that was meant, so it passes. Otherwise
   the very fault would drop it, and its finding, from a run that then passes. */
static bool is_unanswered(const struct target *target, cl_uint query)
{
    return json_object_get(target->refused, registry_query(target->platform ? OF_DEVICE : OF_PLATFORM, query)->name);
}

static bool has_type(const struct target *device, cl_device_type type)
{
    if (type == CL_DEVICE_TYPE_DEFAULT)
        return device->is_default;
    return type == CL_DEVICE_TYPE_ALL || (device->type_bits & type) || is_unanswered(device, CL_DEVICE_TYPE);
}

static bool parse_place(const char *item, struct place *place)
{
    uint64_t platform;
    uint64_t device;
    bool parsed = parse_decimal_pair(item, ':', INT32_MAX, &platform, &device);
    if (parsed)
        *place = (struct place){ (int)platform, (int)device };
    return parsed;
}

/* With or without its dashes. */
static bool is_same_uuid(const char *typed, const char *uuid)
{
    for (bool any = false;; typed++, uuid++, any = true) {
        typed += strspn(typed, "-{}");
        uuid += strspn(uuid, "-");
        if (!*uuid || ascii_lower(*typed) != ascii_lower(*uuid))
            return any && !*typed && !*uuid;
    }
}

static bool looks_like_uuid(const char *typed)
{
    return strlen(typed) >= 2 * CL_UUID_SIZE_KHR && !typed[strspn(typed, "0123456789abcdefABCDEF-{}")];
}

static bool item_matches(const char *item, const struct target *device)
{
    struct place place;
    if (parse_device_type(item))
        return has_type(device, parse_device_type(item));
    if (parse_place(item, &place))
        return place.platform == device->place.platform && place.device == device->place.device;
    if (looks_like_uuid(item)
            ? is_unanswered(device, CL_DEVICE_UUID_KHR)
            : is_unanswered(device, CL_DEVICE_NAME) || is_unanswered(device->platform, CL_PLATFORM_NAME))
        return true;
    return is_same_uuid(item, device->uuid) || contains_ignoring_case(device->name, item) ||
           contains_ignoring_case(device->platform->name, item);
}

static bool on_chosen_platform(const struct device_filter *filter, const struct target *target)
{
    return filter->platform_index == ANY_INDEX || filter->platform_index == target->place.platform;
}

static bool device_passes(const struct device_filter *filter, const struct target *device)
{
    bool listed = !filter->items.count;
    FOR_EACH (char *const, item, filter->items)
        listed |= item_matches(*item, device);
    return listed && on_chosen_platform(filter, device) && (!filter->type || has_type(device, filter->type));
}

static bool asks_for_devices(const struct device_filter *filter)
{
    return filter->items.count || filter->device_index != ANY_INDEX || filter->type;
}

bool device_filter_is_set(const struct device_filter *filter)
{
    return asks_for_devices(filter) || filter->platform_index != ANY_INDEX;
}

/* A platform whose devices could not be listed may hold the very device that was asked for. */
static bool may_hide_item(const char *item, const struct target *platform)
{
    struct place place;
    return platform->devices_unknown && (!parse_place(item, &place) || place.platform == platform->place.platform);
}

static bool may_hide_a_match(const struct device_filter *filter, const struct target *platform)
{
    bool possible = !filter->items.count && platform->devices_unknown;
    FOR_EACH (char *const, item, filter->items)
        possible |= may_hide_item(*item, platform);
    return possible;
}

bool item_finds_a_device(const struct run *run, const char *item)
{
    FOR_EACH_TARGET (target, run)
        if (target->platform ? item_matches(item, target) : may_hide_item(item, target))
            return true;
    return false;
}

size_t select_devices(struct run *run, const struct device_filter *filter)
{
    size_t selected = 0;
    int passed = 0;
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        bool has_enough = filter->first_only && selected;
        if (!target->platform) {
            /* A driver that did not load is listed last, but might have come first. */
            bool may_matter = may_hide_a_match(filter, target) && (!has_enough || target->load_failure);
            target->selected =
                on_chosen_platform(filter, target) && (may_matter || !(asks_for_devices(filter) || filter->first_only));
        } else if (!has_enough && device_passes(filter, target) &&
                   (filter->device_index == passed++ || filter->device_index == ANY_INDEX)) {
            target->selected = target->platform->selected = true;
            selected++;
        }
    }
    return selected;
}

char *describe_device_filter(const struct device_filter *filter)
{
    struct buffer out = { 0 };
    FOR_EACH (char *const, item, filter->items)
        buffer_printf(&out, "%s%s", out.size ? "," : "--device ", *item);
    if (filter->platform_index != ANY_INDEX)
        buffer_printf(&out, "%spid%d", out.size ? " " : "", filter->platform_index);
    if (filter->device_index != ANY_INDEX)
        buffer_printf(&out, "%sid%d", out.size ? " " : "", filter->device_index);
    for (size_t i = 0; i < ARRAY_COUNT(device_types); i++)
        if (filter->type == device_types[i].bits)
            buffer_add_item(&out, " ", device_types[i].word);
    return buffer_take(&out);
}

void plan_cases(struct run *run, const test_list *tests, const struct baseline *baseline)
{
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        FOR_EACH (const struct test *const, test, *tests) {
            if (!target->selected || ((*test)->on_device != NULL) != (target->platform != NULL))
                continue;
            struct result *result = target_add_result(target, *test);
            const struct entry *skip = baseline_skip(baseline, target, result->name);
            result->selected = true;
            result->skipped_by_baseline = skip != NULL;
            if (skip) {
                result_end(result, ENDING_SKIPPED, skip->reason);
            } else if (target->load_failure) {
                result_add_blocker(result, target->load_failure, target);
                result_end(result, ENDING_STOPPED, "its driver could not be loaded");
            }
        }
    }
}
