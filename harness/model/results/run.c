/* A run as a tree of platforms, devices and cases. */
#include "run.h"

#include "catalog.h"
#include "escape.h"

#include <string.h>

struct target *run_target(const struct run *run, struct place place)
{
    if (place.platform < 0 || (size_t)place.platform >= run->platforms.count)
        return NULL;
    struct target *platform = run->platforms.items[place.platform];
    if (place.device == NOWHERE)
        return platform;
    return place.device >= 0 && (size_t)place.device < platform->devices.count ? platform->devices.items[place.device]
                                                                               : NULL;
}

static struct target *new_target(struct place place, struct target *platform)
{
    struct target *target = allocate(sizeof *target);
    *target = (struct target){ .place = place,
                               .index = platform ? place.device : place.platform,
                               .platform = platform,
                               .name = copy_string(""),
                               .type = copy_string(platform ? "unknown" : ""),
                               .version = copy_string(""),
                               .driver_version = copy_string(""),
                               .uuid = copy_string(""),
                               .info = json_object(),
                               .refused = json_object(),
                               .image_formats = json_object(),
                               .minimums = json_object() };
    return target;
}

struct target *run_add_target(struct run *run, struct place place)
{
    struct target *platform = run_target(run, (struct place){ place.platform, NOWHERE });
    if (place.device == NOWHERE && place.platform == (int)run->platforms.count)
        array_push(run->platforms, new_target(place, NULL));
    else if (platform && place.device == (int)platform->devices.count)
        array_push(platform->devices, new_target(place, platform));
    return run_target(run, place);
}

struct target *run_next_target(const struct run *run, const struct target *previous)
{
    if (!previous)
        return run_target(run, (struct place){ 0, NOWHERE });
    struct target *device = run_target(run, (struct place){ previous->place.platform, previous->place.device + 1 });
    return device ? device : run_target(run, (struct place){ previous->place.platform + 1, NOWHERE });
}

void target_free(struct target *target)
{
    FOR_EACH (struct target *, device, target->devices)
        target_free(*device);
    FOR_EACH (struct result *, result, target->results)
        result_free(*result);
    array_free(target->devices);
    array_free(target->results);
    for (size_t i = 0; i < COVERAGE_COUNT; i++)
        string_list_free(&target->coverage[i]);
    string_map_free(&target->passed);
    string_map_free(&target->exercised);
    json_decref(target->info);
    json_decref(target->refused);
    json_decref(target->image_formats);
    json_decref(target->minimums);
    json_decref(target->extra);
    free(target->machine.name);
    free(target->machine.command);
    free(target->name);
    free(target->type);
    free(target->version);
    free(target->driver_version);
    free(target->uuid);
    free(target->load_failure);
    free(target->out_of_reach);
    free(target);
}

static bool blocks_a_case(const struct run *run, const struct target *holder)
{
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct blocker, blocker, (*result)->blockers)
                if (blocker->filed_at == holder)
                    return true;
    return false;
}

void run_drop_unrelated_findings(struct run *run)
{
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (target->selected || !target->results.count || target->holds_stray_loss || blocks_a_case(run, target))
            continue;
        FOR_EACH (struct result *, result, target->results)
            result_free(*result);
        array_free(target->results);
    }
}

bool run_is_incomplete(const struct run *run)
{
    return run->interrupt || run->trouble || run->gaps.count;
}

void entry_note_free(struct entry_note *note)
{
    free(note->file);
    free(note->pattern);
    free(note->message);
}

void run_count_findings(struct run *run, size_t runs_so_far)
{
    FOR_EACH_TARGET (target, run) {
        if (target->load_failure || target->given_up)
            continue; /* it is not tried again */
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (struct finding, finding, (*result)->findings) {
                finding->seen += finding->seen_now;
                finding->seen_now = false;
                finding->runs = runs_so_far;
            }
    }
}

void run_drop_platforms(struct run *run)
{
    FOR_EACH (struct target *, platform, run->platforms)
        target_free(*platform);
    array_free(run->platforms);
}

void run_free(struct run *run)
{
    run_drop_platforms(run);
    FOR_EACH (struct entry_note, note, run->notes)
        entry_note_free(note);
    array_free(run->notes);
    string_list_free(&run->selection);
    string_list_free(&run->required);
    buffer_free(&run->output);
    string_list_free(&run->gaps);
    json_decref(run->extra);
    json_decref(run->summary_extra);
    free(run->doubt);
    free(run->release);
    free(run->command);
    free(run->layers);
    free(run->replay);
    free(run->trouble);
    *run = (struct run){ 0 };
}

/* How many of the target's results have an earlier name. */
static size_t position_of(const struct target *target, const char *name)
{
    size_t low = 0;
    for (size_t high = target->results.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(target->results.items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct result *target_named_result(const struct target *target, const char *name)
{
    size_t at = position_of(target, name);
    return at < target->results.count && strcmp(target->results.items[at]->name, name) == 0 ? target->results.items[at]
                                                                                            : NULL;
}

struct result *target_result(const struct target *target, const struct test *test)
{
    return target_named_result(target, test->name);
}

void target_insert_result(struct target *target, struct result *result)
{
    size_t at = position_of(target, result->name);
    size_t later = target->results.count - at;
    result->target = target;
    array_push(target->results, result);
    memmove((void *)&target->results.items[at + 1], (void *)&target->results.items[at],
            later * sizeof(struct result *));
    target->results.items[at] = result;
}

struct result *target_add_result(struct target *target, const struct test *test)
{
    struct result *result = target_result(target, test);
    if (result)
        return result;
    result = allocate(sizeof *result);
    *result = (struct result){
        .name = copy_string(test->name), .test = test, .ending_reason = copy_string(""), .reason = copy_string("")
    };
    target_insert_result(target, result);
    return result;
}

bool target_is_reported(const struct target *target)
{
    FOR_EACH (struct target *, device, target->devices)
        if (target_is_reported(*device))
            return true;
    return target->selected || target->results.count;
}

const char *target_title(const struct target *target)
{
    return *target->name ? target->name : "(no name)";
}

struct place_label target_label(const struct target *target)
{
    const struct target *platform = target->platform ? target->platform : target;
    char machine[24] = "";
    if (platform->machine.number)
        snprintf(machine, sizeof machine, "%zu/", platform->machine.number);
    struct place_label label;
    if (target->platform)
        snprintf(label.text, sizeof label.text, "%s%d:%d", machine, platform->index, target->index);
    else
        snprintf(label.text, sizeof label.text, "%s%d", machine, target->index);
    return label;
}

char *result_command(const struct run *run, const struct result *result)
{
    const struct target *target = result->target;
    const struct target *platform = target->platform ? target->platform : target;
    struct buffer command = { 0 };
    buffer_add_string(&command, platform->machine.command ? platform->machine.command : run->command);
    if (target->platform)
        buffer_printf(&command, " --device %d:%d ", platform->index, target->index);
    else
        buffer_printf(&command, " pid%d ", target->index);
    add_shell_word(&command, result->name);
    return buffer_take(&command);
}

const char *coverage_name(enum coverage coverage)
{
    static const char *const names[COVERAGE_COUNT] = { "exercised", "queried", "unchecked", "unknown" };
    return names[coverage];
}

const char *entry_state_name(enum entry_state state)
{
    static const char *const names[ENTRY_STATE_COUNT] = { "fixed", "not_run", "unknown_name", "flaky", "renamed" };
    return names[state];
}
