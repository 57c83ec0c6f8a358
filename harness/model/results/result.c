#include "result.h"

#include "catalog.h"
#include "escape.h"
#include "impact.h"
#include "matching.h"

#include <string.h>

/* What one case may hold, whatever the driver does. */
enum { MOST_FINDINGS = 2500, LONGEST_REASON = 1000, LONGEST_LOG = 32768 };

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
    string_map_free(&result->exercised);
    buffer_free(&result->log);
    buffer_free(&result->details);
    buffer_free(&result->output);
    json_decref(result->extra);
    free(result->name);
    free(result->ending_reason);
    free(result->reason);
    free(result);
}

struct finding *result_finding(const struct result *result, const char *id)
{
    const struct string_map_entry *entry = string_map_find(&result->finding_index, id);
    return entry ? &result->findings.items[entry->value] : NULL;
}

static bool is_in_a_file_of_tests(const char *source)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    for (size_t i = 0; i < count; i++)
        if (starts_with(source, tests[i]->file) && source[strlen(tests[i]->file)] == ':')
            return true;
    return false;
}

void result_add_finding(struct result *result, const struct rule *rule, const struct message *event)
{
    struct finding finding = finding_from(rule, event);
    finding.impact = impact_of(&finding, result->test);
    /* A line of a shared helper or of the harness, as for a crash, says nothing of what was tried. */
    if (result->test && !is_in_a_file_of_tests(finding.source))
        replace_string(&finding.source, format_string("%s:%d", result->test->file, result->test->line));
    struct finding *earlier = result_finding(result, finding.id);
    /* Warnings leave room for errors. */
    size_t room = rule->level == MUST ? 2 * MOST_FINDINGS : MOST_FINDINGS;
    if (earlier) {
        finding_add_message(earlier, finding.message);
        earlier->impact = finding.impact < earlier->impact ? finding.impact : earlier->impact;
    } else if (result->findings.count >= room) {
        result->too_many_findings |= rule->level == MUST;
    } else {
        string_map_add(&result->finding_index, finding.id, result->findings.count);
        array_push(result->findings, finding);
        return;
    }
    finding_free(&finding);
}

bool result_is_blocked_by(const struct result *result, const char *id, const struct target *filed_at)
{
    FOR_EACH (const struct blocker, blocker, result->blockers)
        if (blocker->filed_at == filed_at && strings_equal(blocker->id, id))
            return true;
    return false;
}

void result_add_blocker(struct result *result, const char *id, struct target *filed_at)
{
    if (result_is_blocked_by(result, id, filed_at))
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

bool ending_is_worse(enum ending ending, enum ending other)
{
    static const int gravity[ENDING_COUNT] = {
        [ENDING_UNSUPPORTED] = 1, [ENDING_SKIPPED] = 1, [ENDING_NOT_REPLAYED] = 1, [ENDING_RAN] = 2,
        [ENDING_STOPPED] = 3,     [ENDING_LOST] = 4,    [ENDING_UNAVAILABLE] = 5,  [ENDING_FAILED] = 6
    };
    return gravity[ending] > gravity[other];
}

void result_end(struct result *result, enum ending ending, const char *reason)
{
    if (ending_is_worse(result->ending, ending))
        return;
    result->ending = ending;
    replace_string(&result->ending_reason, copy_escaped(reason, LONGEST_REASON, ESCAPE_INVALID));
}

bool blocker_is_foreign(const struct result *result, const struct blocker *blocker)
{
    return blocker->filed_at != result->target || !result_finding(result, blocker->id);
}

bool was_left_out(const struct result *result)
{
    return !result || !result->selected || result->skipped_by_baseline || result->ending == ENDING_NOT_RUN ||
           result->ending == ENDING_NOT_REPLAYED || result->ending == ENDING_UNAVAILABLE;
}

const char *status_name(enum status status)
{
    static const char *const names[STATUS_COUNT] = { "pass", "fail", "known", "skip", "blocked", "crash", "timeout" };
    return names[status];
}

const char *ending_name(enum ending ending)
{
    static const char *const names[ENDING_COUNT] = { "not_run", "completed", "unsupported", "skipped", "not_replayed",
                                                     "stopped", "failed",    "unavailable", "lost" };
    return names[ending];
}
