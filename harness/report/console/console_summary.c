/* What the console shows once a run is over. */
#include "console.h"

#include "console_findings.h"
#include "coverage.h"
#include "escape.h"
#include "matching.h"
#include "verdict.h"
#include "wording.h"

#include <string.h>

/* Without -v. The result file has them all. */
enum { MOST_NOT_RUN = 3 };

static void show_notes(struct console *console, const struct run *run)
{
    size_t not_run = 0;
    char *weak_entries = describe_weak_entries(run);
    if (run->notes.count || weak_entries)
        fputs("\nBaseline\n", console->stream);
    FOR_EACH (const struct entry_note, note, run->notes) {
        if (note->state == ENTRY_NOT_RUN && !console->verbose && ++not_run > MOST_NOT_RUN)
            continue;
        print_safely(console->stream, "  %s:%zu: %s ", note->file, note->line, note->pattern);
        console_word(console,
                     note_fails_run(run, note)      ? RED
                     : note->state == ENTRY_NOT_RUN ? FAINT
                                                    : YELLOW,
                     0, note->message);
        fputc('\n', console->stream);
    }
    if (not_run > MOST_NOT_RUN)
        print_safely(console->stream, "  %zu more not run\n", not_run - MOST_NOT_RUN);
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
    console_flaky_findings(console, run);
    show_notes(console, run);
    console_causes(console, run);
    show_verdicts(console, run);
    show_totals(console, run);
    FOR_EACH (char *const, gap, run->gaps)
        print_safely(console->stream, "Incomplete: %s\n", *gap);
    fputs("Result: ", console->stream);
    console_word(console, verdict_colour(run_verdict(run)), 0, run_verdict(run));
    print_safely(console->stream, ". %s\n", closing_advice(run));
    fflush(console->stream);
}
