#include "run.h"

#include "catalog.h"
#include "escape.h"
#include "links.h"
#include "matching.h"

#include <string.h>

/* What one case may hold, whatever the driver does. */
enum { MOST_FINDINGS = 2500, MOST_REPEATS = 16, LONGEST_SUBJECT = 200, LONGEST_FIELD = 1000, LONGEST_LOG = 32768 };

void replace_string(char **field, char *owned)
{
    free(*field);
    *field = owned;
}

void string_list_free(string_list *list)
{
    FOR_EACH (char *, string, *list)
        free(*string);
    array_free(*list);
}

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

void finding_free(struct finding *finding)
{
    free(finding->id);
    free(finding->rule);
    free(finding->message);
    free(finding->expected);
    free(finding->actual);
    free(finding->spec);
    free(finding->source);
    free(finding->known_reason);
    string_list_free(&finding->also);
    json_decref(finding->extra);
}

static void result_free(struct result *result)
{
    FOR_EACH (struct finding, finding, result->findings)
        finding_free(finding);
    FOR_EACH (struct blocker, blocker, result->blockers)
        free(blocker->id);
    array_free(result->findings);
    array_free(result->blockers);
    string_map_free(&result->finding_index);
    string_map_free(&result->passed);
    buffer_free(&result->log);
    buffer_free(&result->details);
    buffer_free(&result->output);
    json_decref(result->extra);
    free(result->name);
    free(result->ending_reason);
    free(result->reason);
    free(result);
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
        if (target->selected || !target->results.count || blocks_a_case(run, target))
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
        if (target->load_failure)
            continue; /* its driver is not tried again */
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (struct finding, finding, (*result)->findings) {
                finding->seen += finding->seen_now;
                finding->seen_now = false;
                finding->runs = runs_so_far;
            }
    }
}

bool finding_is_flaky(const struct finding *finding)
{
    return finding->seen < finding->runs;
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

struct result *target_result(const struct target *target, const struct test *test)
{
    FOR_EACH (struct result *, result, target->results)
        if ((*result)->test == test)
            return *result;
    return NULL;
}

static int compare_name_with_result(const void *name, const void *result)
{
    return strcmp(name, (*(struct result *const *)result)->name);
}

struct result *target_named_result(const struct target *target, const char *name)
{
    size_t count = target->results.count;
    struct result *const *found =
        count ? bsearch(name, target->results.items, count, sizeof(struct result *), compare_name_with_result) : NULL;
    return found ? *found : NULL;
}

void target_insert_result(struct target *target, struct result *result)
{
    result->target = target;
    array_push(target->results, result);
    size_t at = target->results.count - 1;
    for (; at && strcmp(target->results.items[at - 1]->name, result->name) > 0; at--)
        target->results.items[at] = target->results.items[at - 1];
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

char *finding_id(const char *rule, const char *subject)
{
    /* One word of ASCII, so that it can be typed into a baseline. */
    char *word = copy_escaped(subject, LONGEST_SUBJECT, ESCAPE_WORD);
    char *id = format_string("%s/%s", rule, word);
    free(word);
    return id;
}

struct finding *result_finding(const struct result *result, const char *id)
{
    const struct string_map_entry *entry = string_map_find(&result->finding_index, id);
    return entry ? &result->findings.items[entry->value] : NULL;
}

static void add_repeat(struct finding *finding, const char *message)
{
    finding->seen_now = true;
    bool is_new = finding->also.count < MOST_REPEATS && !strings_equal(finding->message, message);
    FOR_EACH (char *, earlier, finding->also)
        is_new &= !strings_equal(*earlier, message);
    if (is_new)
        array_push(finding->also, copy_string(message));
}

void result_add_finding(struct result *result, const struct rule *rule, const struct message *event)
{
    bool expects_rule = !event->expected || !*event->expected;
    struct finding finding = {
        .id = finding_id(rule->id, event->subject),
        .rule = copy_string(rule->id),
        .level = rule->level,
        .seen_now = true,
        .expected = copy_escaped(expects_rule ? rule->text : event->expected, LONGEST_FIELD, ESCAPE_INVALID),
        .actual = copy_escaped(event->actual, LONGEST_FIELD, ESCAPE_INVALID),
        .spec = spec_url(rule->spec),
        .source = copy_escaped(event->source, LONGEST_SUBJECT, ESCAPE_INVALID),
    };
    const char *subject = finding.id + strlen(rule->id) + 1;
    finding.message = expects_rule
                          ? format_string("%s: %s", subject, finding.actual)
                          : format_string("%s: expected %s; got %s", subject, finding.expected, finding.actual);

    struct finding *earlier = result_finding(result, finding.id);
    /* Warnings leave room for errors. */
    size_t room = rule->level == MUST ? 2 * MOST_FINDINGS : MOST_FINDINGS;
    if (earlier)
        add_repeat(earlier, finding.message);
    else if (result->findings.count >= room)
        result->too_many_findings |= rule->level == MUST;
    else {
        string_map_add(&result->finding_index, finding.id, result->findings.count);
        array_push(result->findings, finding);
        return;
    }
    finding_free(&finding);
}

void result_add_blocker(struct result *result, const char *id, struct target *filed_at)
{
    FOR_EACH (struct blocker, blocker, result->blockers)
        if (blocker->filed_at == filed_at && strings_equal(blocker->id, id))
            return;
    if (result->blockers.count < MOST_FINDINGS)
        array_push(result->blockers, (struct blocker){ copy_string(id), filed_at });
    else
        result->too_many_findings = true;
}

void add_to_log(struct buffer *log, const char *bytes, size_t size)
{
    if (log->size >= LONGEST_LOG)
        return;
    add_escaped(log, bytes, size < LONGEST_LOG - log->size ? size : LONGEST_LOG - log->size, ESCAPE_INVALID);
    if (log->size >= LONGEST_LOG)
        buffer_add_string(log, "\n(the rest is left out)\n");
}

void result_end(struct result *result, enum ending ending, const char *reason)
{
    static const int gravity[ENDING_COUNT] = {
        [ENDING_UNSUPPORTED] = 1, [ENDING_SKIPPED] = 1, [ENDING_NOT_REPLAYED] = 1, [ENDING_RAN] = 2,
        [ENDING_STOPPED] = 3,     [ENDING_LOST] = 4,    [ENDING_FAILED] = 5
    };
    if (gravity[ending] < gravity[result->ending])
        return;
    result->ending = ending;
    replace_string(&result->ending_reason, copy_escaped(reason, LONGEST_FIELD, ESCAPE_INVALID));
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

const char *finding_detail(const struct finding *finding)
{
    const char *subject = finding->id + strlen(finding->rule) + 1;
    if (starts_with(finding->message, subject) && starts_with(finding->message + strlen(subject), ": "))
        return finding->message + strlen(subject) + strlen(": ");
    return finding->message;
}

bool blocker_is_foreign(const struct result *result, const struct blocker *blocker)
{
    return blocker->filed_at != result->target || !result_finding(result, blocker->id);
}

const char *status_name(enum status status)
{
    static const char *const names[STATUS_COUNT] = { "pass", "fail", "known", "skip", "blocked", "crash", "timeout" };
    return names[status];
}

const char *coverage_name(enum coverage coverage)
{
    static const char *const names[COVERAGE_COUNT] = { "exercised", "queried", "unchecked", "unknown" };
    return names[coverage];
}

const char *ending_name(enum ending ending)
{
    static const char *const names[ENDING_COUNT] = { "not_run",      "completed", "unsupported", "skipped",
                                                     "not_replayed", "stopped",   "failed",      "lost" };
    return names[ending];
}

const char *entry_state_name(enum entry_state state)
{
    static const char *const names[ENTRY_STATE_COUNT] = { "fixed", "not_run", "unknown_name", "flaky" };
    return names[state];
}
