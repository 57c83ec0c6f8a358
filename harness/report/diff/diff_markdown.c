/* Lists and not tables, since a bar in a code span would end a table's cell. */
#include "diff_report.h"

#include "escape.h"
#include "wording.h"

#include <string.h>

/* In a code span, a driver's text cannot become markup, a link, an emoji or a mention of somebody. */
static void write_code(FILE *stream, const char *text)
{
    struct buffer fence = { 0 };
    buffer_add_char(&fence, '`');
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        while (fence.size <= strspn(at, "`"))
            buffer_add_char(&fence, '`');
    const char *padding = fence.size > 1 || !*text ? " " : "";
    print_safely(stream, "%s%s%s%s%s", fence.data, padding, text, padding, fence.data);
    buffer_free(&fence);
}

static void write_change(FILE *stream, const struct change *change)
{
    fputs("- ", stream);
    write_code(stream, change->subject);
    if (change->before || *change->after)
        fputs(": ", stream);
    if (change->before) {
        write_code(stream, change->before);
        fputs(" &rarr; ", stream);
    }
    if (change->before || *change->after)
        write_code(stream, change->after);
    if (is_plain_link(change->spec))
        print_safely(stream, " ([specification](%s))", change->spec);
    fputc('\n', stream);
}

static void write_side(FILE *stream, const struct target *target)
{
    char *side = describe_side(target);
    write_code(stream, side);
    free(side);
}

static void write_pair(FILE *stream, const struct pair_changes *pair)
{
    fprintf(stream, "\n### %s ", pair_noun(pair->pair));
    write_side(stream, pair->pair.before);
    fputs(" &rarr; ", stream);
    write_side(stream, pair->pair.after);
    fputc('\n', stream);
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        const char *heading = change_heading((enum change_kind)kind);
        size_t count = pair->changes[kind].count;
        if (!count)
            continue;
        /* Only what needs a reviewer is unfolded. */
        if (kind <= LAST_REGRESSION)
            print_safely(stream, "\n**%s (%zu)**\n\n", heading, count);
        else
            print_safely(stream, "\n<details><summary>%s (%zu)</summary>\n\n", heading, count);
        FOR_EACH (const struct change, change, pair->changes[kind])
            write_change(stream, change);
        if (kind > LAST_REGRESSION)
            fputs("\n</details>\n", stream);
    }
}

void write_diff_markdown(FILE *stream, const void *data)
{
    const struct diff *diff = data;
    fprintf(stream, "## clconform: %s\n\nFrom ", diff_verdict(diff));
    write_code(stream, diff->before->name);
    fputs(" to ", stream);
    write_code(stream, diff->after->name);
    char *totals = diff_totals(diff);
    fprintf(stream, ". %s.\n", totals);
    free(totals);
    FOR_EACH (char *const, caveat, diff->caveats) {
        fputs("\n> Note: ", stream);
        write_code(stream, *caveat);
        fputc('\n', stream);
    }
    FOR_EACH (const struct pair_changes, pair, diff->pairs)
        if (pair->count)
            write_pair(stream, pair);
}
