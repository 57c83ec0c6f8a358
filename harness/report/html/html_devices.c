/* What each device offers: its extensions, its handle types and its limits. */
#include "html_page.h"

#include "coverage.h"
#include "info.h"
#include "matching.h"
#include "wording.h"

/* With more devices than this, the page begins with their blocks folded. */
enum { MOST_UNFOLDED = 3 };

static void begin_block(FILE *stream, const struct run *run, const struct target *target)
{
    print_markup(stream, "<details class=\"block\"%s><summary>", tested_devices(run) <= MOST_UNFOLDED ? " open" : "");
    html_target_name(stream, target);
}

static void end_section(FILE *stream, bool any, const char *why_none)
{
    if (!any)
        print_markup(stream, "<p class=\"card none\">%s</p>\n", why_none);
    fputs("</section>\n", stream);
}

static void write_not_exercised(FILE *stream, const struct run *run, const struct target *target, bool only_required)
{
    string_list names = not_exercised(run, target, only_required);
    if (names.count)
        print_markup(stream,
                     "<p class=\"hint\">%s, but not exercised:", only_required ? "Required and listed" : "Listed");
    FOR_EACH (char *const, name, names)
        print_markup(stream, " <code>%s</code>", *name);
    fputs(names.count ? "</p>\n" : "", stream);
    string_list_free(&names);
}

static void write_platform_coverage(FILE *stream, const struct run *run, const struct target *platform)
{
    string_list names = not_exercised(run, platform, false);
    if (names.count) {
        begin_block(stream, run, platform);
        fputs("</summary>\n", stream);
        write_not_exercised(stream, run, platform, false);
        fputs("</details>\n", stream);
    }
    string_list_free(&names);
}

static void write_coverage(FILE *stream, const struct run *run, const struct target *device)
{
    static const char *const tones[COVERAGE_COUNT] = { "pass", "known", "warning", "skip" };
    static const char *const headings[COVERAGE_COUNT] = { "Exercised", "Only queries and entry points checked",
                                                          "Not checked in this run", "Unknown to the suite" };
    size_t listed = 0;
    for (size_t kind = 0; kind < COVERAGE_COUNT; kind++)
        listed += device->coverage[kind].count;
    begin_block(stream, run, device);
    print_markup(stream, " <small>%zu of %zu exercised</small><span class=\"bar\">",
                 device->coverage[COVERAGE_EXERCISED].count, listed);
    for (size_t kind = 0; kind < COVERAGE_COUNT; kind++)
        html_bar_part(stream, tones[kind], device->coverage[kind].count);
    fputs("</span></summary>\n", stream);
    for (size_t kind = 0; kind < COVERAGE_COUNT; kind++) {
        if (!device->coverage[kind].count)
            continue;
        print_markup(stream, "<h3>%s (%zu)</h3><ul class=\"chips %s\" data-coverage=\"%s\">", headings[kind],
                     device->coverage[kind].count, tones[kind], coverage_name((enum coverage)kind));
        FOR_EACH (char *const, name, device->coverage[kind])
            print_markup(stream, "<li>%s</li>", *name);
        fputs("</ul>\n", stream);
    }
    write_not_exercised(stream, run, device, false);
    write_not_exercised(stream, run, device, true);
    fputs("</details>\n", stream);
}

void html_coverage(FILE *stream, const struct run *run)
{
    fputs("<section id=\"extensions\"><h2>Extension coverage</h2>\n"
          "<p class=\"hint\">How far the tests went with each extension that a device lists, and which Khronos and EXT "
          "extensions of a platform they did not use. "
          "An exercised extension may have findings.</p>\n",
          stream);
    FOR_EACH_TARGET (target, run)
        if (target->platform && target->selected)
            write_coverage(stream, run, target);
        else if (target->selected)
            write_platform_coverage(stream, run, target);
    end_section(stream, tested_devices(run), "No device was tested.");
}

static const struct type_list {
    const char *heading;
    const char *query; /* after CL_PLATFORM_ or CL_DEVICE_ */
} type_lists[] = {
    { "Semaphore types", "SEMAPHORE_TYPES_KHR" },
    { "Semaphore import", "SEMAPHORE_IMPORT_HANDLE_TYPES_KHR" },
    { "Semaphore export", "SEMAPHORE_EXPORT_HANDLE_TYPES_KHR" },
    { "Memory import", "EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR" },
    { "Memory import, images taken as linear", "EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR" },
};

static void write_type_list(FILE *stream, const struct target *target, const char *query)
{
    const json_t *types = json_object_get(target->info, query);
    struct buffer text = { 0 };
    if (!json_array_size(types)) {
        describe_stored_answer(&text, target, query);
        print_markup(stream, "<span class=\"toned %s\">%s</span>", types ? "skip" : "fail", buffer_string(&text));
    } else {
        fputs("<ul class=\"chips known\">", stream);
        for (size_t i = 0; i < json_array_size(types); i++) {
            buffer_clear(&text);
            describe_info_value(&text, json_array_get(types, i));
            print_markup(stream, "<li>%s</li>", buffer_string(&text));
        }
        fputs("</ul>", stream);
    }
    buffer_free(&text);
}

/* Gives whether the target was asked for any. */
static bool write_handle_types(FILE *stream, const struct run *run, const struct target *target)
{
    bool any = false;
    for (const struct type_list *list = type_lists; list < type_lists + ARRAY_COUNT(type_lists); list++) {
        char *query = format_string("CL_%s_%s", target->platform ? "DEVICE" : "PLATFORM", list->query);
        if (json_object_get(target->info, query) || json_object_get(target->refused, query)) {
            if (!any) {
                begin_block(stream, run, target);
                fputs("</summary>\n<table class=\"changes\">", stream);
            }
            any = true;
            print_markup(stream, "<tr><th scope=\"row\" title=\"%s\">%s</th><td>", query, list->heading);
            write_type_list(stream, target, query);
            fputs("</td></tr>\n", stream);
        }
        free(query);
    }
    fputs(any ? "</table></details>\n" : "", stream);
    return any;
}

void html_handle_types(FILE *stream, const struct run *run)
{
    fputs("<section id=\"handles\"><h2>Handle types</h2>\n"
          "<p class=\"hint\">The semaphores and memory that a driver can share with other APIs.</p>\n",
          stream);
    bool any = false;
    FOR_EACH_TARGET (target, run)
        any |= write_handle_types(stream, run, target);
    end_section(stream, any, "Nothing that was tested lists an extension for semaphores or external memory.");
}

/* In percent. Up to the mark of the minimum it is linear; past it, each doubling adds the same. */
static double bar_length(double ratio)
{
    enum { MARK = 20, PER_DOUBLING = 5 };
    if (ratio < 1)
        return MARK * ratio;
    int length = MARK;
    for (; ratio >= 2 && length < 100; length += PER_DOUBLING)
        ratio /= 2;
    return length < 100 ? length + PER_DOUBLING * (ratio - 1) : 100;
}

/* A number past 2^53 is stored as its digits. */
static double stored_number(const json_t *value)
{
    uint64_t number;
    if (json_is_string(value) && parse_decimal(json_string_value(value), UINT64_MAX, &number))
        return (double)number;
    return json_integer_value(value) > 0 ? (double)json_integer_value(value) : 0;
}

static void write_number_cell(FILE *stream, const json_t *value)
{
    struct buffer digits = { 0 };
    describe_info_value(&digits, value);
    print_markup(stream, "<td class=\"number\">%s</td>", buffer_string(&digits));
    buffer_free(&digits);
}

static bool has_both_numbers(const struct target *device, const char *query)
{
    return json_object_get(device->info, query) && stored_number(json_object_get(device->minimums, query)) > 0;
}

static double limit_ratio(const struct target *device, const char *query)
{
    return stored_number(json_object_get(device->info, query)) /
           stored_number(json_object_get(device->minimums, query));
}

static void write_limit(FILE *stream, const struct target *device, const char *query)
{
    double ratio = limit_ratio(device, query);
    print_markup(stream,
                 "<tr class=\"%s\"><th scope=\"row\"><code>%s</code></th>"
                 "<td><span class=\"gauge\"><i style=\"width:%.1f%%\"></i></span></td><td class=\"number toned\">",
                 ratio < 1 ? "fail" : "pass", query, bar_length(ratio));
    if (ratio < 1)
        fputs("below", stream);
    else if (ratio >= 10 || ratio == (double)(int)ratio)
        print_markup(stream, "%.0f&times;", ratio);
    else
        print_markup(stream, "%.1f&times;", ratio);
    fputs("</td>", stream);
    write_number_cell(stream, json_object_get(device->info, query));
    write_number_cell(stream, json_object_get(device->minimums, query));
    fputs("</tr>\n", stream);
}

static void write_limits(FILE *stream, const struct run *run, const struct target *device)
{
    ARRAY_OF(const char *) queries = { 0 };
    size_t below = 0;
    for (void *at = json_object_iter(device->minimums); at; at = json_object_iter_next(device->minimums, at)) {
        const char *query = json_object_iter_key(at);
        if (!has_both_numbers(device, query))
            continue;
        array_push(queries, query);
        below += limit_ratio(device, query) < 1;
    }
    begin_block(stream, run, device);
    print_markup(stream,
                 " <small class=\"toned %s\">%zu of %zu below the minimum</small></summary>\n<table class=\"limits\">"
                 "<colgroup><col><col><col span=\"3\"></colgroup><thead><tr><th>Limit</th><th colspan=\"2\">Against "
                 "the minimum</th><th class=\"number\">Reported</th>"
                 "<th class=\"number\">Minimum</th></tr></thead>\n",
                 below ? "fail" : "skip", below, queries.count);
    FOR_EACH (const char *, query, queries)
        write_limit(stream, device, *query);
    fputs("</table></details>\n", stream);
    array_free(queries);
}

void html_limits(FILE *stream, const struct run *run)
{
    fputs(
        "<section id=\"limits\"><h2>Limits</h2>\n<p class=\"hint\">The line marks the minimum for the device's version "
        "and profile. Past it, the scale is logarithmic.</p>\n",
        stream);
    bool any = false;
    FOR_EACH_TARGET (target, run) {
        if (!json_object_size(target->minimums))
            continue;
        write_limits(stream, run, target);
        any = true;
    }
    end_section(stream, any, "No minimums were recorded: the test device_info.limits did not run.");
}
