#include "console_findings.h"

#include "causes.h"
#include "escape.h"
#include "impact.h"
#include "wording.h"

/* Without -v, so that a first run fits a few screens. The result file has them all. */
enum { FEW_FINDINGS = 8, CAUSES_IN_FULL = 6, MOST_CAUSES = 32, MOST_FURTHER_LINES = 3 };

static enum colour colour_of(const struct finding *finding)
{
    if (finding->known_reason)
        return FAINT;
    return finding->level == MUST ? RED : YELLOW;
}

/* The last of the calls are nearest to the crash, and the first of the messages as good as any. */
static void show_lines(FILE *stream, const char *label, const string_list *lines, bool is_brief, bool keeps_last)
{
    size_t count = is_brief && lines->count > MOST_FURTHER_LINES ? MOST_FURTHER_LINES : lines->count;
    size_t first = keeps_last ? lines->count - count : 0;
    for (size_t i = first; i < first + count; i++)
        print_safely(stream, "    %-10s%s\n", keeps_last && i > first ? "" : label, lines->items[i]);
}

static void show_finding(struct console *console, const struct run *run, const struct result *result,
                         const struct finding *finding, bool is_brief)
{
    FILE *stream = console->stream;
    char *command = result_command(run, result);
    fputc('\n', stream);
    console_word(console, colour_of(finding), 0, finding_kind(finding));
    print_safely(stream, " %s on %s (%s)\n", finding->id, target_label(result->target).text,
                 target_title(result->target));
    print_safely(stream, "    expected  %s\n    got       %s\n", finding->expected, finding->actual);
    show_lines(stream, "also", &finding->also, is_brief, false);
    show_lines(stream, "calls", &finding->calls, is_brief, true);
    show_lines(stream, "stack", &finding->backtrace, is_brief, false);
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

/* A failure that a pin does not accept is always shown, since nothing else says what it was. Gives how many were. */
static size_t show_findings(struct console *console, const struct run *run, bool only_changed)
{
    size_t shown = 0;
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                if (only_changed ? !finding->mismatch.entry : finding->known_reason && !console->verbose)
                    continue;
                show_finding(console, run, *result, finding, only_changed);
                shown++;
            }
    return shown;
}

static size_t show_worst_causes(struct console *console, const struct run *run)
{
    cause_list causes = find_causes(run);
    size_t shown = 0;
    for (size_t i = 0; i < causes.count && i < CAUSES_IN_FULL; i++) {
        const struct cause *cause = &causes.items[i];
        if (cause->finding->known_reason || cause->finding->mismatch.entry)
            continue;
        show_finding(console, run, cause->result, cause->finding, true);
        shown++;
    }
    causes_free(&causes);
    return shown;
}

void console_findings(struct console *console, const struct run *run)
{
    console_clear_progress(console);
    size_t count = run->summary.errors + run->summary.warnings;
    bool shows_all = console->verbose || count <= FEW_FINDINGS;
    size_t shown = show_findings(console, run, !shows_all);
    shown += shows_all ? 0 : show_worst_causes(console, run);
    if (shown < count)
        print_safely(console->stream, "\n%zu more finding%s: -v shows all, and so does --html FILE.\n", count - shown,
                     plural(count - shown));
    if (console->verbose && run->output.size) {
        fputc('\n', console->stream);
        console_indented(console, "driver | ", run->output.data);
    }
}

void console_flaky_findings(struct console *console, const struct run *run)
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

static void show_other_causes(FILE *stream, const struct cause *first, const struct cause *end)
{
    size_t counts[IMPACT_MISUSE + 1] = { 0 };
    size_t known = 0;
    for (const struct cause *cause = first; cause < end; cause++)
        ++*(cause->finding->known_reason ? &known : &counts[cause->finding->impact]);
    struct buffer kinds = { 0 };
    for (int impact = IMPACT_BREAKS; impact <= IMPACT_MISUSE; impact++)
        if (counts[impact])
            buffer_printf(&kinds, "%s%zu %s", kinds.size ? ", " : "", counts[impact], impact_name((enum impact)impact));
    if (known)
        buffer_printf(&kinds, "%s%zu known", kinds.size ? ", " : "", known);
    if (kinds.size)
        print_safely(stream, "  and %zu more (%s): -v shows all\n", (size_t)(end - first), kinds.data);
    buffer_free(&kinds);
}

void console_causes(struct console *console, const struct run *run)
{
    cause_list causes = find_causes(run);
    size_t shown = console->verbose || causes.count < MOST_CAUSES ? causes.count : MOST_CAUSES;
    if (causes.count)
        fputs("\nCauses, worst first\n", console->stream);
    for (size_t i = 0; i < shown; i++) {
        const struct finding *finding = causes.items[i].finding;
        fputs("  ", console->stream);
        console_word(console, colour_of(finding), 8, finding_kind(finding));
        print_safely(console->stream, "%-9s%s\n", impact_name(finding->impact), causes.items[i].title);
    }
    if (shown < causes.count)
        show_other_causes(console->stream, causes.items + shown, causes.items + causes.count);
    if (causes.count && !causes.items[0].finding->known_reason && !run->replay)
        fputs("  `clconform reproduce ID --to DIR` writes a small program that shows one.\n", console->stream);
    causes_free(&causes);
}
