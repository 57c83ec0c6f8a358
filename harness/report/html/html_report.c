#include "html_report.h"

#include "html_page.h"
#include "verdict.h"
#include "wording.h"

/* The console tells an engineer what to do next. This tells any reader what the verdict means. */
static char *meaning_of(const struct run *run)
{
    const struct summary *summary = &run->summary;
    if (run_is_incomplete(run))
        return copy_string(closing_advice(run));
    if (run->exit_status == EXIT_ALL_SKIPPED)
        return copy_string(summary->checked_something ? "Nothing was checked on any device."
                                                      : "Nothing was checked, since every selected test was skipped.");
    if (summary->errors)
        return format_string("%zu new error%s against the OpenCL specification.", summary->errors,
                             plural(summary->errors));
    if (run->exit_status == EXIT_PASSED && summary->known)
        return format_string("Nothing new is wrong. The baseline accepts %zu known finding%s.", summary->known,
                             plural(summary->known));
    if (run->exit_status == EXIT_PASSED || summary->fixed_entries || (run->strict && summary->warnings))
        return copy_string(closing_advice(run));
    return copy_string("Not every test could do its work, or the baseline needs mending.");
}

static void write_notices(FILE *stream, const struct run *run)
{
    if (run->trouble)
        html_notice(stream, "Cause", run->trouble);
    FOR_EACH (char *const, gap, run->gaps)
        html_notice(stream, "Incomplete", *gap);
    if (run->shard.count > 1) {
        char *text = format_string("this is shard %zu of %zu.", run->shard.index, run->shard.count);
        html_notice(stream, "Only a part", text);
        free(text);
    }
    if (run->replay)
        html_notice(stream,
                    run->constructed ? "A replay of a constructed capture, which no real driver gave"
                                     : "A replay of a capture, with no device",
                    run->replay);
    if (run->layers)
        html_notice(stream, "Not the driver's own result, since it went through layers", run->layers);
}

static void write_figure(FILE *stream, const char *tone, size_t number, const char *noun)
{
    char *label = format_string("%s%s", noun, plural(number));
    html_figure(stream, tone, number, label);
    free(label);
}

static void write_figures(FILE *stream, const struct run *run)
{
    const struct summary *summary = &run->summary;
    fputs("<ul class=\"figures\">\n", stream);
    write_figure(stream, "fail", summary->errors, "new error");
    write_figure(stream, "warning", summary->warnings, "new warning");
    write_figure(stream, "known", summary->known, "known finding");
    write_figure(stream, "plain", tested_devices(run), "device");
    write_figure(stream, "plain", summary->tests, "test");
    write_figure(stream, "plain", summary->checks, "check");
    fputs("</ul>\n", stream);
}

static void write_baseline_notes(FILE *stream, const struct run *run)
{
    char *weak_entries = describe_weak_entries(run);
    if (!run->notes.count && !weak_entries)
        return;
    fputs("<section id=\"baseline\"><h2>Baseline</h2>\n<div class=\"card\"><table class=\"changes\">\n", stream);
    FOR_EACH (const struct entry_note, note, run->notes)
        print_markup(stream,
                     "<tr><th scope=\"row\"><code>%s</code></th><td>%s:%zu</td><td class=\"toned %s\">%s</td></tr>\n",
                     note->pattern, note->file, note->line, note_fails_run(run, note) ? "fail" : "skip", note->message);
    fputs("</table></div>\n", stream);
    if (weak_entries)
        print_markup(stream, "<p class=\"hint\">%s</p>\n", weak_entries);
    fputs("</section>\n", stream);
    free(weak_entries);
}

void write_html(FILE *stream, const void *data)
{
    const struct run *run = data;
    const char *tone = run->exit_status == EXIT_PASSED ? "pass" : "fail";
    char *meaning = meaning_of(run);
    html_begin(stream, "OpenCL driver report", run_verdict(run),
               run->exit_status == EXIT_ALL_SKIPPED ? "warning" : tone, meaning);
    free(meaning);
    write_notices(stream, run);
    write_figures(stream, run);
    fputs("</header>\n<nav><a href=\"#devices\">Devices</a> <a href=\"#findings\">Findings</a> "
          "<a href=\"#extensions\">Extensions</a> <a href=\"#handles\">Handle types</a> "
          "<a href=\"#limits\">Limits</a> <a href=\"#tests\">All tests</a></nav>\n<main>\n",
          stream);
    html_matrix(stream, run);
    html_causes(stream, run);
    html_findings(stream, run);
    write_baseline_notes(stream, run);
    html_coverage(stream, run);
    html_handle_types(stream, run);
    html_limits(stream, run);
    html_tests(stream, run);
    html_end(stream, run->release);
}
