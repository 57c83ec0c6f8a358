/* The matrix of devices and suites, and the list of every test. */
#include "html_page.h"

#include "verdict.h"
#include "wording.h"

#include <string.h>

/* Further suites share the last column. */
enum { MOST_COLUMNS = 8 };

struct columns {
    struct string_map numbers;
    const char *names[MOST_COLUMNS];
    size_t count;
};

static size_t column_of(struct columns *columns, const struct result *result)
{
    char *suite = copy_bytes(result->name, strcspn(result->name, "."));
    const struct string_map_entry *entry = string_map_add(&columns->numbers, suite, columns->numbers.count);
    free(suite);
    if (entry->value >= MOST_COLUMNS) {
        columns->names[MOST_COLUMNS - 1] = "others";
        return MOST_COLUMNS - 1;
    }
    if (entry->value == columns->count)
        columns->names[columns->count++] = entry->key;
    return entry->value;
}

static void write_cell(FILE *stream, const char *suite, const struct summary *summary)
{
    static const enum status worst_first[STATUS_COUNT] = { STATUS_CRASH, STATUS_TIMEOUT, STATUS_FAIL, STATUS_BLOCKED,
                                                           STATUS_KNOWN, STATUS_PASS,    STATUS_SKIP };
    print_markup(stream, "<td data-suite=\"%s\" data-verdict=\"%s\"><span class=\"bar\">", suite,
                 summary_verdict(summary));
    for (size_t i = 0; i < STATUS_COUNT; i++)
        html_bar_part(stream, status_name(worst_first[i]), summary->statuses[worst_first[i]]);
    fputs("</span><span class=\"counts\">", stream);
    for (size_t i = 0; i < STATUS_COUNT; i++)
        if (summary->statuses[worst_first[i]])
            print_markup(stream, "<span class=\"toned %s\">%zu %s</span> ", status_name(worst_first[i]),
                         summary->statuses[worst_first[i]], status_name(worst_first[i]));
    fputs(summary->tests ? "</span></td>" : "not run</span></td>", stream);
}

static void write_row(FILE *stream, struct columns *columns, const struct target *target)
{
    struct summary cells[MOST_COLUMNS] = { 0 };
    FOR_EACH (struct result *, result, target->results)
        summary_add(&cells[column_of(columns, *result)], *result);

    print_markup(stream, "<tr class=\"%s\"><th scope=\"row\">", target->platform ? "device" : "platform");
    html_target_name(stream, target);
    if (target->platform)
        print_markup(stream, "<small>%s, driver %s</small>", target->type,
                     *target->driver_version ? target->driver_version : "unknown");
    else
        print_markup(stream, "<small>%s</small>", target->version);
    if (target->machine.number)
        print_markup(stream, "<small>Machine %zu: %s</small>", target->machine.number, target->machine.name);
    print_markup(stream, "</th><td><span class=\"badge %s\">%s</span></td>", target_verdict(target),
                 target_verdict(target));
    for (size_t column = 0; column < columns->count; column++)
        write_cell(stream, columns->names[column], &cells[column]);
    fputs("</tr>\n", stream);
}

void html_matrix(FILE *stream, const struct run *run)
{
    struct columns columns = { 0 };
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            column_of(&columns, *result);

    fputs("<section id=\"devices\"><h2>Devices and suites</h2>\n<div class=\"card\"><table class=\"matrix\">\n"
          "<thead><tr><th>Platform and device</th><th>Verdict</th>",
          stream);
    for (size_t column = 0; column < columns.count; column++)
        print_markup(stream, "<th>%s</th>", columns.names[column]);
    fputs("</tr></thead>\n<tbody>\n", stream);
    FOR_EACH_TARGET (target, run)
        if (target_is_reported(target))
            write_row(stream, &columns, target);
    fputs("</tbody></table></div></section>\n", stream);
    string_map_free(&columns.numbers);
}

static void write_test(FILE *stream, const struct result *result)
{
    print_markup(stream,
                 "<tr><td><span class=\"badge %s\">%s</span></td><th scope=\"row\"><code>%s</code></th>"
                 "<td class=\"number\">%zu</td><td class=\"number\">%.3f</td><td>%s",
                 status_name(result->status), status_name(result->status), result->name, result->checks,
                 result->seconds, result->reason);
    if (result->log.size || result->details.size)
        print_markup(stream, "<pre>%s%s</pre>", buffer_string(&result->log), buffer_string(&result->details));
    if (result->output.size)
        print_markup(stream, "<small>The driver printed:</small><pre>%s</pre>", result->output.data);
    fputs("</td></tr>\n", stream);
}

void html_tests(FILE *stream, const struct run *run)
{
    print_markup(stream, "<section id=\"tests\"><h2>All tests</h2>\n<p class=\"hint\">The run took %.2f s.</p>\n",
                 run->seconds);
    FOR_EACH_TARGET (target, run) {
        if (!target->results.count)
            continue;
        fputs("<details class=\"block appendix\"><summary>", stream);
        html_target_name(stream, target);
        print_markup(
            stream,
            " <small>%zu test%s</small></summary>\n<table class=\"tests\"><thead><tr><th>Status</th><th>Test</th>"
            "<th class=\"number\">Checks</th><th class=\"number\">Seconds</th><th>Reason</th></tr></thead>\n",
            target->results.count, plural(target->results.count));
        FOR_EACH (struct result *, result, target->results)
            write_test(stream, *result);
        fputs("</table></details>\n", stream);
    }
    fputs("</section>\n", stream);
}
