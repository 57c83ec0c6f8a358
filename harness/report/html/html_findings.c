/* The findings, by rule. One that several devices have is one row. */
#include "html_page.h"

#include "catalog.h"
#include "causes.h"
#include "impact.h"
#include "links.h"
#include "matching.h"
#include "wording.h"

#include <string.h>

enum { MOST_PLACES_NAMED = 3, MOST_CAUSES_UNFOLDED = 12 };

struct occurrence {
    const struct finding *finding;
    const struct result *result;
    size_t order;
    enum impact worst; /* of its rule */
};

static int compare_rules(const struct occurrence *left, const struct occurrence *right)
{
    int order = finding_rank(left->finding) - finding_rank(right->finding);
    order = order ? order : (int)left->worst - (int)right->worst;
    return order ? order : strcmp(left->finding->rule, right->finding->rule);
}

static int compare_ids(const struct occurrence *left, const struct occurrence *right)
{
    int order = compare_rules(left, right);
    return order ? order : strcmp(left->finding->id, right->finding->id);
}

static int compare_occurrences(const void *left_occurrence, const void *right_occurrence)
{
    const struct occurrence *left = left_occurrence;
    const struct occurrence *right = right_occurrence;
    int order = compare_ids(left, right);
    return order ? order : (left->order > right->order) - (left->order < right->order);
}

static const struct occurrence *end_of_group(const struct occurrence *first, const struct occurrence *end,
                                             int (*compare)(const struct occurrence *, const struct occurrence *))
{
    const struct occurrence *at = first;
    while (at < end && compare(first, at) == 0)
        at++;
    return at;
}

static void write_fact(FILE *stream, const char *name, const char *value)
{
    if (value && *value)
        print_markup(stream, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static void write_folded(FILE *stream, const char *name, const char *text)
{
    if (text && *text)
        print_markup(stream, "<dt>%s</dt><dd><details><summary>Show</summary><pre>%s</pre></details></dd>", name, text);
}

static void write_occurrence(FILE *stream, const struct run *run, const struct occurrence *occurrence, bool is_first)
{
    const struct finding *finding = occurrence->finding;
    const struct target *target = occurrence->result->target;
    print_markup(stream, "<dl data-target=\"%s\"", target_label(target).text);
    if (is_first) /* a link to what is folded unfolds it */
        print_markup(stream, " id=\"%s:%s\"", finding_kind(finding), finding->id);
    fputs("><dt>On</dt><dd>", stream);
    html_target_name(stream, target);
    fputs("</dd>", stream);
    write_fact(stream, "Impact", impact_name(finding->impact));
    write_fact(stream, "Expected", finding->expected);
    write_fact(stream, "Got", finding->actual);
    FOR_EACH (char *const, message, finding->also)
        write_fact(stream, "Also", *message);
    FOR_EACH (char *const, call, finding->calls)
        write_fact(stream, "Call", *call);
    FOR_EACH (char *const, frame, finding->backtrace)
        write_fact(stream, "Frame", *frame);
    write_folded(stream, "Kernel", finding->kernel);
    write_folded(stream, "Build log", finding->build_log);
    write_fact(stream, "Pin", finding->mismatch.entry);
    write_fact(stream, "Was", finding->mismatch.was);
    write_fact(stream, "Now", finding->mismatch.now);
    if (finding_is_flaky(finding))
        print_markup(stream, "<dt>Flaky</dt><dd>in %zu of %zu runs</dd>", finding->seen, finding->runs);
    write_fact(stream, "Accepted", finding->known_reason);
    if (*finding->spec) {
        fputs("<dt>Spec</dt><dd>", stream);
        const char *anchor = strchr(finding->spec, '#');
        html_link(stream, finding->spec, anchor ? anchor + 1 : finding->spec);
        fputs("</dd>", stream);
    }
    write_fact(stream, "Source", finding->source);
    char *command = result_command(run, occurrence->result);
    print_markup(stream, "<dt>Rerun</dt><dd><code class=\"command\">%s</code></dd></dl>\n", command);
    free(command);
}

/* Those of one target stand together. */
static bool begins_place(const struct occurrence *first, const struct occurrence *at)
{
    return at == first || at[-1].result->target != at->result->target;
}

static void write_places(FILE *stream, const struct occurrence *first, const struct occurrence *end)
{
    size_t count = 0;
    for (const struct occurrence *at = first; at < end; at++)
        count += begins_place(first, at);
    if (count > MOST_PLACES_NAMED) {
        print_markup(stream, "<span class=\"label\">%zu places</span>", count);
        return;
    }
    for (const struct occurrence *at = first; at < end; at++)
        if (begins_place(first, at))
            print_markup(stream, "<span class=\"label\" title=\"%s\">%s</span> ", target_title(at->result->target),
                         target_label(at->result->target).text);
}

static void write_finding(FILE *stream, const struct run *run, const struct occurrence *first,
                          const struct occurrence *end)
{
    const struct finding *finding = first->finding;
    fputs("<details class=\"finding\"><summary>", stream);
    html_id(stream, finding->id);
    print_markup(stream, "<span class=\"detail\">%s", finding_detail(finding));
    if (finding->known_reason)
        print_markup(stream, "<small>Accepted: %s</small>", finding->known_reason);
    fputs("</span><span class=\"places\">", stream);
    write_places(stream, first, end);
    fputs("</span></summary>\n", stream);
    for (const struct occurrence *at = first; at < end; at++)
        write_occurrence(stream, run, at, at == first);
    fputs("</details>\n", stream);
}

static void write_rule(FILE *stream, const struct run *run, const struct occurrence *first,
                       const struct occurrence *end)
{
    const struct finding *finding = first->finding;
    const struct rule *rule = catalog_rule(finding->rule);
    const char *kind = finding_kind(finding);
    print_markup(
        stream,
        "<div class=\"card rule %s\" data-kind=\"%s\"><div class=\"heading\"><h3><span class=\"badge\">%s</span> "
        "<code>%s</code></h3><p>%s ",
        kind, kind, kind, finding->rule, rule ? rule->text : "");
    bool links_differ = false;
    for (const struct occurrence *at = first; at < end; at++)
        links_differ |= !strings_equal(at->finding->spec, finding->spec);
    char *link = links_differ && rule ? spec_url(rule->spec) : copy_string(finding->spec);
    html_link(stream, link, "Specification");
    free(link);
    fputs("</p></div>\n", stream);
    while (first < end) {
        const struct occurrence *next = end_of_group(first, end, compare_ids);
        write_finding(stream, run, first, next);
        first = next;
    }
    fputs("</div>\n", stream);
}

/* report.js unhides it. */
static void write_filters(FILE *stream, const struct run *run)
{
    fputs("<div id=\"filters\" hidden><input id=\"search\" type=\"search\" placeholder=\"Search the findings\" "
          "aria-label=\"Search the findings\">\n<select id=\"target\" aria-label=\"Platform or device\">"
          "<option value=\"\">Every platform and device</option>\n",
          stream);
    FOR_EACH_TARGET (target, run)
        if (target->results.count)
            print_markup(stream, "<option value=\"%s\">%s %s</option>\n", target_label(target).text,
                         target_label(target).text, target_title(target));
    fputs("</select>\n<label><input type=\"checkbox\" value=\"error\" checked> Errors</label>\n"
          "<label><input type=\"checkbox\" value=\"warning\" checked> Warnings</label>\n"
          "<label><input type=\"checkbox\" value=\"known\" checked> Known</label></div>\n"
          "<p id=\"shown\" class=\"hint\" role=\"status\"></p>\n",
          stream);
}

static void write_bare_failures(FILE *stream, const struct run *run)
{
    FOR_EACH_TARGET (target, run) {
        FOR_EACH (struct result *, each, target->results) {
            const struct result *result = *each;
            if (result->fails_run && !result->findings.count && result->status != STATUS_BLOCKED)
                print_markup(stream, "<p class=\"notice fail\"><b>%s on %s:</b> %s</p>\n", result->name,
                             target_label(target).text, result->reason);
        }
    }
}

static void write_title(FILE *stream, const struct cause *cause)
{
    const char *id = cause->finding->id;
    if (!starts_with(cause->title, id)) { /* it was cut short */
        print_markup(stream, "%s", cause->title);
        return;
    }
    print_markup(stream, "<a href=\"#%s:%s\">", finding_kind(cause->finding), id);
    html_id(stream, id);
    print_markup(stream, "</a><span class=\"detail\">%s</span>", cause->title + strlen(id));
}

static void write_cause(FILE *stream, const struct cause *cause)
{
    const char *kind = finding_kind(cause->finding);
    print_markup(stream, "<tr><td><span class=\"badge %s\">%s</span></td><td>%s</td><td class=\"number\">%zu</td><td>",
                 kind, kind, impact_name(cause->finding->impact), cause->ids.count);
    if (cause->ids.count == 1) {
        write_title(stream, cause);
        fputs("</td></tr>\n", stream);
        return;
    }
    fputs("<details><summary><span>", stream);
    write_title(stream, cause);
    fputs("</span></summary><ul>", stream);
    FOR_EACH (const char *, id, cause->ids)
        print_markup(stream, "<li><a href=\"#%s:%s\"><code>%s</code></a></li>", kind, *id, *id);
    fputs("</ul></details></td></tr>\n", stream);
}

static void write_cause_table(FILE *stream, const struct cause *causes, size_t count)
{
    fputs("<table class=\"causes\">\n"
          "<thead><tr><th>Level</th><th>Impact</th><th class=\"number\">Findings</th><th>Cause</th></tr></thead>\n",
          stream);
    for (size_t i = 0; i < count; i++)
        write_cause(stream, &causes[i]);
    fputs("</table>", stream);
}

void html_causes(FILE *stream, const struct run *run)
{
    cause_list causes = find_causes(run);
    size_t unfolded = causes.count < MOST_CAUSES_UNFOLDED ? causes.count : MOST_CAUSES_UNFOLDED;
    if (causes.count) {
        fputs("<section id=\"causes\"><h2>Causes, worst first</h2>\n<p class=\"hint\"><b>breaks</b>: a valid program "
              "crashes, hangs, is refused or gets wrong data. <b>misleads</b>: an answer is wrong or malformed. "
              "<b>misuse</b>: only a program that is itself wrong can notice. <code>clconform reproduce ID --to "
              "DIR</code> writes a small program that shows a finding.</p>\n<div class=\"card\">",
              stream);
        write_cause_table(stream, causes.items, unfolded);
        fputs("</div>\n", stream);
        if (causes.count > unfolded) {
            print_markup(stream, "<details class=\"block\"><summary>%zu more</summary>", causes.count - unfolded);
            write_cause_table(stream, causes.items + unfolded, causes.count - unfolded);
            fputs("</details>\n", stream);
        }
        fputs("</section>\n", stream);
    }
    causes_free(&causes);
}

void html_findings(FILE *stream, const struct run *run)
{
    ARRAY_OF(struct occurrence) all = { 0 };
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings)
                array_push(all, (struct occurrence){ finding, *result, all.count, finding->impact });
    struct string_map worst = { 0 };
    FOR_EACH (const struct occurrence, each, all) {
        size_t *impact = &string_map_add(&worst, each->finding->rule, each->worst)->value;
        *impact = each->worst < *impact ? each->worst : *impact;
    }
    FOR_EACH (struct occurrence, each, all)
        each->worst = (enum impact)string_map_find(&worst, each->finding->rule)->value;
    string_map_free(&worst);

    fputs("<section id=\"findings\"><h2>Findings</h2>\n", stream);
    write_bare_failures(stream, run);
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, compare_occurrences);
        write_filters(stream, run);
        for (const struct occurrence *first = all.items, *end = first + all.count; first < end;) {
            const struct occurrence *next = end_of_group(first, end, compare_rules);
            write_rule(stream, run, first, next);
            first = next;
        }
    } else {
        fputs("<p class=\"hint\">There are none.</p>\n", stream);
    }
    fputs("</section>\n", stream);
    array_free(all);
}
