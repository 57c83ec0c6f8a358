#include "diff_report.h"

#include "html_page.h"

static const char *tone_of(int kind)
{
    if (kind <= LAST_REGRESSION)
        return "fail";
    if (kind == CHANGE_NEW_WARNING || kind == CHANGE_NEW_KNOWN || kind == CHANGE_FINDING ||
        kind == CHANGE_NOT_RECHECKED)
        return "warning";
    return kind == CHANGE_STATUS || kind == CHANGE_VALUE ? "skip" : "pass";
}

static void write_changes(FILE *stream, int kind, const change_list *changes)
{
    print_markup(stream, "<details class=\"block %s\" open><summary>%s <span class=\"badge\">%zu</span></summary>\n",
                 tone_of(kind), change_heading((enum change_kind)kind), changes->count);
    bool only_names = kind == CHANGE_LOST_EXTENSION || kind == CHANGE_GAINED_EXTENSION;
    fputs(only_names ? "<ul class=\"chips\">" : "<table class=\"changes\">", stream);
    if (changes->items[0].before)
        fputs("<thead><tr><td></td><th>Old</th><th>New</th></tr></thead>", stream);
    FOR_EACH (const struct change, change, *changes) {
        if (only_names) {
            print_markup(stream, "<li>%s</li>\n", change->subject);
            continue;
        }
        fputs("<tr><th scope=\"row\">", stream);
        html_id(stream, change->subject);
        fputs("</th>", stream);
        if (change->before)
            print_markup(stream, "<td class=\"old\">%s</td>", change->before);
        print_markup(stream, "<td>%s ", change->after);
        if (*change->spec)
            html_link(stream, change->spec, "Specification");
        fputs("</td></tr>\n", stream);
    }
    fputs(only_names ? "</ul></details>\n" : "</table></details>\n", stream);
}

static void write_pair(FILE *stream, const struct pair_changes *pair)
{
    char *before = describe_side(pair->pair.before);
    char *after = describe_side(pair->pair.after);
    print_markup(stream, "<section><h2>%s <span class=\"sides\">%s <b>&rarr;</b> %s</span></h2>\n",
                 pair_noun(pair->pair), before, after);
    free(before);
    free(after);
    if (!pair->count)
        fputs("<p class=\"hint\">No change.</p>\n", stream);
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (pair->changes[kind].count)
            write_changes(stream, kind, &pair->changes[kind]);
    fputs("</section>\n", stream);
}

void write_diff_html(FILE *stream, const void *data)
{
    const struct diff *diff = data;
    char *meaning = format_string("From %s to %s.%s", diff->before->name, diff->after->name,
                                  diff->regressions || diff->incomplete ? "" : " Nothing counts as a regression.");
    html_begin(stream, "OpenCL driver comparison", diff_verdict(diff),
               diff->regressions || diff->incomplete ? "fail" : "pass", meaning);
    free(meaning);
    FOR_EACH (char *const, caveat, diff->caveats)
        html_notice(stream, "Note", *caveat);
    fputs("<ul class=\"figures\">\n", stream);
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (diff->counts[kind])
            html_figure(stream, tone_of(kind), diff->counts[kind],
                        change_noun((enum change_kind)kind, diff->counts[kind]));
    fputs("</ul></header>\n<main>\n", stream);
    FOR_EACH (const struct pair_changes, pair, diff->pairs)
        write_pair(stream, pair);
    html_end(stream, diff->after->run.release);
}
