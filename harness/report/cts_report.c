#include "cts_report.h"

#include "escape.h"
#include "verdict.h"

/* Where one name has several cases, the greatest counts. */
enum outcome { OUTCOME_SKIP, OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_COUNT };

struct named_outcome {
    const char *name;
    enum outcome outcome;
    const struct result *result; /* or NULL */
};

typedef ARRAY_OF(struct named_outcome) outcome_list;

static struct named_outcome outcome_of(const struct result *result)
{
    bool checked = result->status == STATUS_PASS || result->status == STATUS_KNOWN;
    enum outcome outcome = result->fails_run ? OUTCOME_FAIL : checked ? OUTCOME_PASS : OUTCOME_SKIP;
    return (struct named_outcome){ result->name, outcome, result };
}

static outcome_list all_outcomes(const struct run *run)
{
    outcome_list outcomes = { 0 };
    struct string_map positions = { 0 };
    bool any_failed = false;
    FOR_EACH_TARGET (target, run) {
        FOR_EACH (struct result *, result, target->results) {
            if (!(*result)->selected && !(*result)->fails_run)
                continue;
            struct named_outcome next = outcome_of(*result);
            size_t at = string_map_add(&positions, next.name, outcomes.count)->value;
            if (at >= outcomes.count)
                array_push(outcomes, next);
            else if (next.outcome > outcomes.items[at].outcome)
                outcomes.items[at] = next;
            any_failed |= next.outcome == OUTCOME_FAIL;
        }
    }
    /* With no device, say, or a stale baseline. A wrapper that reads only the outcomes must still see a failure. */
    if (!any_failed && run_fails(run))
        array_push(outcomes, (struct named_outcome){ "clconform", OUTCOME_FAIL, NULL });
    string_map_free(&positions);
    return outcomes;
}

static void announce(struct cts_report *report, struct console *console, struct named_outcome test)
{
    static const char *const words[OUTCOME_COUNT] = { "test not supported", "passed", "FAILED" };
    if (!string_map_add_new(&report->announced, test.name))
        return;
    console_clear_progress(console);
    print_safely(console->stream, "%s...\n", test.name);
    if (test.result) {
        console_case_output(console, test.result);
        if (*test.result->reason)
            print_safely(console->stream, "    %s: %s\n", status_name(test.result->status), test.result->reason);
    }
    fprintf(console->stream, "%s %s\n", test.name, words[test.outcome]);
    fflush(console->stream);
}

void cts_case_ended(struct cts_report *report, struct console *console, const struct result *result)
{
    size_t platforms = 0;
    FOR_EACH (struct target *, platform, report->run->platforms)
        platforms += (*platform)->selected;
    console->cases_ended++;
    if (result->test->owns_findings == FROM_TEST && platforms == 1)
        announce(report, console, outcome_of(result));
}

void cts_remaining_outcomes(struct cts_report *report, struct console *console)
{
    outcome_list outcomes = all_outcomes(report->run);
    FOR_EACH (const struct named_outcome, test, outcomes)
        announce(report, console, *test);
    array_free(outcomes);
    string_map_free(&report->announced);
}

void cts_totals(const struct cts_report *report, FILE *stream)
{
    size_t counts[OUTCOME_COUNT] = { 0 };
    outcome_list outcomes = all_outcomes(report->run);
    FOR_EACH (const struct named_outcome, test, outcomes)
        counts[test->outcome]++;
    array_free(outcomes);
    size_t failed = counts[OUTCOME_FAIL];
    size_t total = failed + counts[OUTCOME_PASS];
    fprintf(stream, "%s %zu of %zu tests.\n", failed ? "FAILED" : "PASSED", failed ? failed : total, total);
}

static void write_field(FILE *stream, const char *key, const char *bytes)
{
    char *valid = copy_escaped(bytes, SIZE_MAX, ESCAPE_INVALID);
    json_t *value = json_string(valid);
    fprintf(stream, "\t\"%s\": ", key);
    json_dumpf(value, stream, JSON_ENCODE_ANY);
    fputs(",\n", stream);
    json_decref(value);
    free(valid);
}

/* Laid out by hand, since wrappers read it line by line as well. */
void write_cts_results(FILE *stream, const void *data)
{
    static const char *const words[OUTCOME_COUNT] = { "skip", "pass", "fail" };
    const struct cts_report *report = data;
    fputs("{\n", stream);
    write_field(stream, "cmd", report->program);
    write_field(stream, "args", report->arguments);
    fputs("\t\"results\": {", stream);
    outcome_list outcomes = all_outcomes(report->run);
    FOR_EACH (const struct named_outcome, test, outcomes)
        fprintf(stream, "%s\n\t\t\"%s\": \"%s\"", test == outcomes.items ? "" : ",", test->name, words[test->outcome]);
    array_free(outcomes);
    fputs("\n\t}\n}\n", stream);
}
