#include "junit_report.h"

#include "escape.h"
#include "impact.h"
#include "matching.h"
#include "verdict.h"
#include "wording.h"

#include <string.h>

enum outcome { PASSED, FAILURE, BROKEN, SKIPPED, OUTCOME_COUNT };

static const char *const elements[OUTCOME_COUNT] = { NULL, "failure", "error", "skipped" };

struct tally {
    size_t tests;
    size_t outcomes[OUTCOME_COUNT];
    double seconds;
};

/* What fails a run without being a test's fault, so that a CI page is red whenever the run is. */
struct problem {
    char *name;
    char *message;
};
typedef ARRAY_OF(struct problem) problem_list;

/* JUnit has no expected failure. As in pytest, it is a skip that says so. */
static enum outcome outcome_of(const struct result *result)
{
    if (result->fails_run)
        return result->status == STATUS_FAIL ? FAILURE : BROKEN;
    return result->status == STATUS_PASS ? PASSED : SKIPPED;
}

static void tally_target(struct tally *tally, const struct target *target)
{
    FOR_EACH (struct result *, result, target->results) {
        tally->tests++;
        tally->outcomes[outcome_of(*result)]++;
        tally->seconds += (*result)->seconds;
    }
}

static void end_tag_with_tally(FILE *stream, const struct tally *tally)
{
    print_markup(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
                 tally->tests, tally->outcomes[FAILURE], tally->outcomes[BROKEN], tally->outcomes[SKIPPED],
                 tally->seconds);
}

static void write_findings(FILE *stream, const struct run *run, const struct result *result)
{
    FOR_EACH (const struct finding, finding, result->findings) {
        print_markup(stream, "%s %s\n    expected  %s\n    got       %s\n", finding_kind(finding), finding->id,
                     finding->expected, finding->actual);
        FOR_EACH (char *const, message, finding->also)
            print_markup(stream, "    also      %s\n", *message);
        FOR_EACH (char *const, call, finding->calls)
            print_markup(stream, "    %s     %s\n", call == finding->calls.items ? "calls" : "     ", *call);
        if (finding->mismatch.entry)
            print_markup(stream, "    pin       %s\n    was       %s\n    now       %s\n", finding->mismatch.entry,
                         finding->mismatch.was, finding->mismatch.now);
        if (finding_is_flaky(finding))
            print_markup(stream, "    flaky     in %zu of %zu runs\n", finding->seen, finding->runs);
        if (finding->known_reason)
            print_markup(stream, "    accepted  %s\n", finding->known_reason);
        print_markup(stream, "    spec      %s\n    source    %s\n", finding->spec, finding->source);
    }
    char *command = result_command(run, result);
    print_markup(stream, "rerun: %s\n", command);
    free(command);
}

/* GitLab and Jenkins attach the file that "[[ATTACHMENT|path]]" names in a test's output, which a driver must not
   be able to ask for. */
static void write_output(FILE *stream, const char *element, const char *text)
{
    static const char marker[] = "[[ATTACHMENT|";
    print_markup(stream, "   <%s>", element);
    for (const char *found = strstr(text, marker); found; found = strstr(text, marker)) {
        char *before = copy_bytes(text, (size_t)(found - text));
        print_markup(stream, "%s[[ATTACHMENT\\x7c", before);
        free(before);
        text = found + strlen(marker);
    }
    print_markup(stream, "%s</%s>\n", text, element);
}

/* A test view shows only this until it is unfolded, so it names the finding behind the status. The caller frees it. */
static char *message_of(const struct result *result)
{
    const struct finding *named = NULL;
    size_t others = 0;
    FOR_EACH (const struct finding, finding, result->findings) {
        if (!named && !finding->known_reason && strings_equal(finding->message, result->reason))
            named = finding;
        else
            others += !finding->known_reason;
    }
    if (!named || !starts_with(named->message, finding_subject(named)))
        return format_string("%s%s", result->status == STATUS_KNOWN ? "known failure: " : "", result->reason);
    struct buffer message = { 0 };
    buffer_printf(&message, "%s/%s (%s", named->rule, named->message, impact_name(named->impact));
    if (others)
        buffer_printf(&message, "; %zu more finding%s", others, plural(others));
    buffer_add_char(&message, ')');
    return buffer_take(&message);
}

static void write_case(FILE *stream, const struct run *run, const struct result *result, const char *class_name)
{
    const char *element = elements[outcome_of(result)];
    print_markup(stream, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n", class_name, result->name,
                 result->seconds);
    if (element) {
        char *message = message_of(result);
        print_markup(stream, "   <%s type=\"%s\" message=\"%s\">", element, status_name(result->status), message);
        free(message);
        if (result->findings.count || result->fails_run)
            write_findings(stream, run, result);
        print_markup(stream, "</%s>\n", element);
    }

    struct buffer out = { 0 };
    for (size_t i = 0; !element && i < result->findings.count; i++) {
        const struct finding *finding = &result->findings.items[i];
        buffer_printf(&out, "%s %s: %s\n", finding_kind(finding), finding->id, finding->message);
    }
    buffer_add(&out, result->log.data, result->log.size);
    buffer_add(&out, result->details.data, result->details.size);
    if (out.size)
        write_output(stream, "system-out", out.data);
    if (result->output.size)
        write_output(stream, "system-err", result->output.data);
    buffer_free(&out);
    fputs("  </testcase>\n", stream);
}

/* A CI server follows a test from run to run by its class and name, so these hold no index or driver version, and it
   keeps one of each pair, so twins are numbered. Jenkins would cut the class at a dot. */
static char *class_name(const struct target *target, struct string_map *used)
{
    struct buffer name = { 0 };
    if (target->platform)
        buffer_printf(&name, "%s / ", target_title(target->platform));
    buffer_add_string(&name, target_title(target));
    for (char *dot = strchr(name.data, '.'); dot; dot = strchr(dot, '.'))
        *dot = '_';
    size_t twins = ++string_map_add(used, name.data, 0)->value;
    if (twins > 1)
        buffer_printf(&name, " #%zu", twins);
    return buffer_take(&name);
}

static void write_property(FILE *stream, const char *name, const char *value)
{
    if (value && *value)
        print_markup(stream, "   <property name=\"%s\" value=\"%s\"/>\n", name, value);
}

static void write_target(FILE *stream, const struct run *run, const struct target *target, struct string_map *used)
{
    struct tally tally = { 0 };
    tally_target(&tally, target);
    char *name = class_name(target, used);
    if (tally.tests) {
        print_markup(stream, " <testsuite name=\"%s\"", name);
        end_tag_with_tally(stream, &tally);
        fputs("  <properties>\n", stream);
        write_property(stream, "index", target_label(target).text);
        write_property(stream, "version", target->version);
        write_property(stream, "driver_version", target->driver_version);
        write_property(stream, "machine", (target->platform ? target->platform : target)->machine.name);
        write_property(stream, "layers", run->layers);
        if (run->replay)
            write_property(stream, run->constructed ? "constructed replay" : "replay", run->replay);
        fputs("  </properties>\n", stream);
        FOR_EACH (struct result *, result, target->results)
            write_case(stream, run, *result, name);
        fputs(" </testsuite>\n", stream);
    }
    free(name);
}

static problem_list find_problems(const struct run *run)
{
    problem_list problems = { 0 };
    struct buffer why = { 0 };
    if (run->interrupt)
        buffer_add_item(&why, "; ", "the run was interrupted");
    if (run->trouble)
        buffer_add_item(&why, "; ", run->trouble);
    FOR_EACH (char *const, gap, run->gaps)
        buffer_add_item(&why, "; ", *gap);
    if (why.data)
        array_push(problems, (struct problem){ copy_string("the run is complete"), buffer_take(&why) });

    FOR_EACH (const struct entry_note, note, run->notes)
        if (note_fails_run(run, note))
            array_push(problems, (struct problem){ format_string("baseline %s:%zu", note->file, note->line),
                                                   format_string("%s %s", note->pattern, note->message) });
    return problems;
}

static void write_problems(FILE *stream, const problem_list *problems)
{
    fputs(" <testsuite name=\"clconform\"", stream);
    end_tag_with_tally(stream, &(struct tally){ .tests = problems->count, .outcomes[BROKEN] = problems->count });
    FOR_EACH (const struct problem, problem, *problems)
        print_markup(stream,
                     "  <testcase classname=\"clconform\" name=\"%s\" time=\"0.000\">\n"
                     "   <error type=\"run\" message=\"%s\">%s</error>\n  </testcase>\n",
                     problem->name, problem->message, problem->message);
    fputs(" </testsuite>\n", stream);
}

void write_junit(FILE *stream, const void *data)
{
    const struct run *run = data;
    problem_list problems = find_problems(run);
    struct tally total = { .tests = problems.count, .outcomes[BROKEN] = problems.count };
    FOR_EACH_TARGET (target, run)
        tally_target(&total, target);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clconform\"", stream);
    end_tag_with_tally(stream, &total);

    struct string_map used = { 0 };
    FOR_EACH_TARGET (target, run)
        if (target_is_reported(target))
            write_target(stream, run, target, &used);
    if (problems.count)
        write_problems(stream, &problems);
    fputs("</testsuites>\n", stream);

    string_map_free(&used);
    FOR_EACH (struct problem, problem, problems) {
        free(problem->name);
        free(problem->message);
    }
    array_free(problems);
}
