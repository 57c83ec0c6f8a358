/* One case of a run: its findings, blockers and log. */
#include "run.h"

#include "escape.h"
#include "links.h"
#include "matching.h"

#include <string.h>

/* What one case may hold, whatever the driver does. */
enum { MOST_FINDINGS = 2500, MOST_REPEATS = 16, LONGEST_SUBJECT = 200, LONGEST_FIELD = 1000, LONGEST_LOG = 32768 };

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

void result_free(struct result *result)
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

bool finding_is_flaky(const struct finding *finding)
{
    return finding->seen < finding->runs;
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
        [ENDING_STOPPED] = 3,     [ENDING_LOST] = 4,    [ENDING_UNAVAILABLE] = 5,  [ENDING_FAILED] = 6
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
