#include "diff_report.h"

#include "console.h"
#include "escape.h"

#include <string.h>

static const struct {
    const char *heading;
    const char *one;
    const char *several;
} words[CHANGE_KIND_COUNT] = {
    [CHANGE_VANISHED] = { "Vanished", "vanished device or platform", "vanished devices or platforms" },
    [CHANGE_NEW_ERROR] = { "New errors", "new error", "new errors" },
    [CHANGE_LOST_EXTENSION] = { "Lost extensions", "lost extension", "lost extensions" },
    [CHANGE_LOST_TEST] = { "Lost tests", "lost test", "lost tests" },
    [CHANGE_FAILING_TEST] = { "Tests that began to fail", "newly failing test", "newly failing tests" },
    [CHANGE_WORSE_FINDING] = { "Findings that got worse", "worse finding", "worse findings" },
    [CHANGE_LOST_CAPABILITY] = { "Lost capabilities", "lost capability", "lost capabilities" },
    [CHANGE_LOWERED_LIMIT] = { "Lowered limits", "lowered limit", "lowered limits" },
    [CHANGE_APPEARED] = { "Appeared", "new device or platform", "new devices or platforms" },
    [CHANGE_NEW_WARNING] = { "New warnings", "new warning", "new warnings" },
    [CHANGE_NEW_KNOWN] = { "New findings that the baseline accepts", "new accepted finding", "new accepted findings" },
    [CHANGE_FINDING] = { "Changed findings", "changed finding", "changed findings" },
    [CHANGE_FIXED] = { "Fixed findings", "fixed finding", "fixed findings" },
    [CHANGE_NOT_RECHECKED] = { "Findings that were not checked again", "finding not checked again",
                               "findings not checked again" },
    [CHANGE_GAINED_EXTENSION] = { "Gained extensions", "gained extension", "gained extensions" },
    [CHANGE_GAINED_TEST] = { "Tests that began to run", "gained test", "gained tests" },
    [CHANGE_STATUS] = { "Other changes of status", "changed status", "changed statuses" },
    [CHANGE_VALUE] = { "Changed values", "changed value", "changed values" },
};

const char *change_heading(enum change_kind kind)
{
    return words[kind].heading;
}

const char *change_noun(enum change_kind kind, size_t count)
{
    return count == 1 ? words[kind].one : words[kind].several;
}

const char *diff_verdict(const struct diff *diff)
{
    if (diff->regressions)
        return "regression";
    return diff->incomplete ? "incomplete" : "no regression";
}

char *diff_totals(const struct diff *diff)
{
    struct buffer totals = { 0 };
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (diff->counts[kind])
            buffer_printf(&totals, "%s%zu %s", totals.size ? ", " : "", diff->counts[kind],
                          change_noun((enum change_kind)kind, diff->counts[kind]));
    if (!totals.size)
        buffer_add_string(&totals, "Nothing changed");
    return buffer_take(&totals);
}

const char *pair_noun(struct pair pair)
{
    return (pair.after ? pair.after : pair.before)->platform ? "Device" : "Platform";
}

char *describe_side(const struct target *target)
{
    if (!target)
        return copy_string("(none)");
    if (!*target->driver_version)
        return format_string("%s %s", target_label(target).text, target_title(target));
    return format_string("%s %s (driver %s)", target_label(target).text, target_title(target), target->driver_version);
}

static void write_change(FILE *stream, const struct change *change)
{
    enum { LONGEST_LINE = 100 };
    if (!change->before)
        print_safely(stream, "    %s%s%s\n", change->subject, *change->after ? ": " : "", change->after);
    else if (strlen(change->subject) + strlen(change->before) + strlen(change->after) <= LONGEST_LINE)
        print_safely(stream, "    %s: %s -> %s\n", change->subject, change->before, change->after);
    else
        print_safely(stream, "    %s\n        old  %s\n        new  %s\n", change->subject, change->before,
                     change->after);
}

static void write_pair(const struct console *console, const struct pair_changes *pair)
{
    FILE *stream = console->stream;
    char *before = describe_side(pair->pair.before);
    char *after = describe_side(pair->pair.after);
    print_safely(stream, "%-8s %s\n      -> %s\n", pair_noun(pair->pair), before, after);
    free(before);
    free(after);
    if (!pair->count)
        fputs("  No change\n", stream);
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (!pair->changes[kind].count)
            continue;
        fputs("  ", stream);
        console_word(console, kind <= LAST_REGRESSION ? RED : PLAIN, 0, change_heading((enum change_kind)kind));
        print_safely(stream, " (%zu)\n", pair->changes[kind].count);
        FOR_EACH (const struct change, change, pair->changes[kind])
            write_change(stream, change);
    }
    fputc('\n', stream);
}

void write_diff_text(FILE *stream, const void *data)
{
    const struct diff *diff = data;
    struct console console = console_open(stream, false);
    print_safely(stream, "From %s to %s\n\n", diff->before->name, diff->after->name);
    FOR_EACH (const struct pair_changes, pair, diff->pairs)
        write_pair(&console, pair);
    FOR_EACH (char *const, caveat, diff->caveats)
        print_safely(stream, "Note: %s\n", *caveat);
    char *totals = diff_totals(diff);
    print_safely(stream, "%s.\nResult: ", totals);
    free(totals);
    console_word(&console, diff->regressions || diff->incomplete ? RED : GREEN, 0, diff_verdict(diff));
    fputs(".\n", stream);
}
