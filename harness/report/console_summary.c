/* What the console shows once a run is over. */
#include "console.h"

#include "catalog.h"
#include "coverage.h"
#include "escape.h"
#include "matching.h"
#include "verdict.h"
#include "wording.h"

#include <string.h>

/* Without -v. The result file has them all. */
enum { DETAILS_FOR_A_RULE = 8, SUBJECTS_FOR_A_RULE = 3 };

static enum colour colour_of(const struct finding *finding)
{
    if (finding->known_reason)
        return FAINT;
    return finding->level == MUST ? RED : YELLOW;
}

static void show_finding(struct console *console, const struct run *run, const struct result *result,
                         const struct finding *finding)
{
    FILE *stream = console->stream;
    char *command = result_command(run, result);
    fputc('\n', stream);
    console_word(console, colour_of(finding), 0, finding_kind(finding));
    print_safely(stream, " %s on %s (%s)\n", finding->id, target_label(result->target).text,
                 target_title(result->target));
    print_safely(stream, "    expected  %s\n    got       %s\n", finding->expected, finding->actual);
    FOR_EACH (char *const, message, finding->also)
        print_safely(stream, "    also      %s\n", *message);
    FOR_EACH (char *const, call, finding->calls)
        print_safely(stream, "    %s     %s\n", call == finding->calls.items ? "calls" : "     ", *call);
    if (finding->mismatch.entry)
        print_safely(stream, "    pin       %s accepts another failure\n    was       %s\n    now       %s\n",
                     finding->mismatch.entry, finding->mismatch.was, finding->mismatch.now);
    if (finding->runs)
        print_safely(stream, "    seen      in %zu of %zu runs\n", finding->seen, finding->runs);
    if (finding->known_reason)
        print_safely(stream, "    accepted  %s\n", finding->known_reason);
    print_safely(stream, "    spec      %s\n    source    %s\n    rerun     %s\n", finding->spec, finding->source,
                 command);
    free(command);
}

void console_findings(struct console *console, const struct run *run)
{
    console_clear_progress(console);
    struct string_map shown = { 0 };
    size_t left_out = 0;
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                if (finding->known_reason && !console->verbose)
                    continue;
                if (console->verbose || finding->mismatch.entry ||
                    string_map_add(&shown, finding->rule, 0)->value++ < DETAILS_FOR_A_RULE)
                    show_finding(console, run, *result, finding);
                else
                    left_out++;
            }
    string_map_free(&shown);
    if (left_out)
        print_safely(console->stream, "\n%zu more finding%s of these rules: -v shows all.\n", left_out,
                     plural(left_out));
    if (console->verbose && run->output.size) {
        fputc('\n', console->stream);
        console_indented(console, "driver | ", run->output.data);
    }
}

/* The findings of one rule that are all new, or all known. */
struct group {
    const struct finding *first;
    struct string_map ids;
    struct buffer subjects;
};

typedef ARRAY_OF(struct group) group_list;

static void add_to_group(group_list *groups, struct string_map *positions, const struct finding *finding)
{
    char *key = format_string("%s %s", finding_kind(finding), finding->rule);
    size_t at = string_map_add(positions, key, groups->count)->value;
    free(key);
    if (at == groups->count)
        array_push(*groups, (struct group){ .first = finding });
    struct group *group = &groups->items[at];
    if (string_map_add_new(&group->ids, finding->id) && group->ids.count <= SUBJECTS_FOR_A_RULE)
        buffer_add_item(&group->subjects, ", ", finding->id + strlen(finding->rule) + 1);
}

static int compare_groups(const void *left_group, const void *right_group)
{
    const struct finding *left = ((const struct group *)left_group)->first;
    const struct finding *right = ((const struct group *)right_group)->first;
    return finding_rank(left) != finding_rank(right) ? finding_rank(left) - finding_rank(right)
                                                     : strcmp(left->rule, right->rule);
}

static void show_groups(struct console *console, const struct run *run)
{
    group_list groups = { 0 };
    struct string_map positions = { 0 };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings)
                add_to_group(&groups, &positions, finding);
    string_map_free(&positions);
    if (groups.count) {
        qsort(groups.items, groups.count, sizeof *groups.items, compare_groups);
        fputs("\nFindings by rule\n", console->stream);
    }
    FOR_EACH (struct group, group, groups) {
        fputs("  ", console->stream);
        console_word(console, colour_of(group->first), 8, finding_kind(group->first));
        print_safely(console->stream, "%s: %s", group->first->rule, buffer_string(&group->subjects));
        if (group->ids.count > SUBJECTS_FOR_A_RULE)
            print_safely(console->stream, " and %zu more", group->ids.count - SUBJECTS_FOR_A_RULE);
        fputc('\n', console->stream);
        string_map_free(&group->ids);
        buffer_free(&group->subjects);
    }
    array_free(groups);
}

static void show_flaky_findings(struct console *console, const struct run *run)
{
    const char *heading = "\nFlaky findings\n";
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                if (!finding_is_flaky(finding))
                    continue;
                fprintf(console->stream, "%s  ", heading);
                console_word(console, colour_of(finding), 8, finding_kind(finding));
                print_safely(console->stream, "%s on %s: flaky, in %zu of %zu runs\n", finding->id,
                             target_label(target).text, finding->seen, finding->runs);
                heading = "";
            }
}

static void show_notes(struct console *console, const struct run *run)
{
    size_t not_run = 0;
    char *weak_entries = describe_weak_entries(run);
    if (run->notes.count || weak_entries)
        fputs("\nBaseline\n", console->stream);
    FOR_EACH (const struct entry_note, note, run->notes) {
        if (note->state == ENTRY_NOT_RUN && !console->verbose && ++not_run > SUBJECTS_FOR_A_RULE)
            continue;
        print_safely(console->stream, "  %s:%zu: %s ", note->file, note->line, note->pattern);
        console_word(console,
                     note_fails_run(run, note)      ? RED
                     : note->state == ENTRY_NOT_RUN ? FAINT
                                                    : YELLOW,
                     0, note->message);
        fputc('\n', console->stream);
    }
    if (not_run > SUBJECTS_FOR_A_RULE)
        print_safely(console->stream, "  %zu more not run\n", not_run - SUBJECTS_FOR_A_RULE);
    if (weak_entries)
        print_safely(console->stream, "  %s\n", weak_entries);
    free(weak_entries);
}

static void show_wrapped(FILE *stream, const char *label, const string_list *names)
{
    enum { WIDTH = 112 };
    struct buffer line = { 0 };
    for (size_t i = 0; i < names->count; i++) {
        buffer_add_item(&line, " ", names->items[i]);
        if (i + 1 < names->count && line.size + strlen(names->items[i + 1]) < WIDTH)
            continue;
        print_safely(stream, "  %-4s %s\n", label, line.data);
        buffer_clear(&line);
        label = "";
    }
    buffer_free(&line);
}

static void show_not_exercised(struct console *console, const struct run *run, bool only_required)
{
    const char *heading =
        only_required ? "\nRequired and listed, but not exercised\n" : "\nListed, but not exercised\n";
    FOR_EACH_TARGET (target, run) {
        string_list names = not_exercised(run, target, only_required);
        if (names.count && target->selected) {
            fputs(heading, console->stream);
            show_wrapped(console->stream, target_label(target).text, &names);
            heading = "";
        }
        string_list_free(&names);
    }
}

static enum colour verdict_colour(const char *verdict)
{
    if (strings_equal(verdict, "pass"))
        return GREEN;
    return strings_equal(verdict, "skip") ? YELLOW : RED;
}

static void show_verdicts(struct console *console, const struct run *run)
{
    fputs("\nVerdicts\n", console->stream);
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (!target->results.count)
            continue;
        const char *verdict = target_verdict(target);
        fputs("  ", console->stream);
        console_word(console, verdict_colour(verdict), 7, verdict);
        print_safely(console->stream, " %-4s %s\n", target_label(target).text, target_title(target));
    }
}

static void show_totals(struct console *console, const struct run *run)
{
    const struct summary *summary = &run->summary;
    FILE *stream = console->stream;
    print_safely(stream, "\n%zu test%s", summary->tests, plural(summary->tests));
    const char *separator = ": ";
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (!summary->statuses[status])
            continue;
        print_safely(stream, "%s%zu %s", separator, summary->statuses[status], status_name((enum status)status));
        separator = ", ";
    }
    print_safely(stream, ". %zu check%s in %.2f s: %zu new error%s, %zu new warning%s, %zu known.\n", summary->checks,
                 plural(summary->checks), run->seconds, summary->errors, plural(summary->errors), summary->warnings,
                 plural(summary->warnings), summary->known);
    if (run->shard.count)
        print_safely(stream, "This is shard %zu of %zu: `clconform report` merges the results into one verdict.\n",
                     run->shard.index, run->shard.count);
    console_origin(stream, run);
}

void console_summary(struct console *console, const struct run *run)
{
    show_not_exercised(console, run, false);
    show_not_exercised(console, run, true);
    show_groups(console, run);
    show_flaky_findings(console, run);
    show_notes(console, run);
    show_verdicts(console, run);
    show_totals(console, run);
    FOR_EACH (char *const, gap, run->gaps)
        print_safely(console->stream, "Incomplete: %s\n", *gap);
    fputs("Result: ", console->stream);
    console_word(console, verdict_colour(run_verdict(run)), 0, run_verdict(run));
    print_safely(console->stream, ". %s\n", closing_advice(run));
    fflush(console->stream);
}
