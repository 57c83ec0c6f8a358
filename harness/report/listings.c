#include "listings.h"

#include "catalog.h"
#include "clconform/names.h"
#include "clconform/registry.h"
#include "console.h"
#include "escape.h"
#include "info.h"
#include "matching.h"

void print_devices(FILE *stream, const struct run *run, bool selected_only)
{
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (selected_only && !target->selected)
            continue;
        console_target_line(stream, target);
        if (!target->platform)
            continue;
        print_safely(stream, "      %s\n", target->version);
        if (*target->uuid)
            print_safely(stream, "      UUID %s\n", target->uuid);
        if (!strings_equal(gpu_target(target->name), "unknown"))
            print_safely(stream, "      target %s\n", gpu_target(target->name));
    }
}

static void print_answer(FILE *stream, const struct target *target, const char *name)
{
    struct buffer text = { 0 };
    if (describe_stored_answer(&text, target, name))
        print_safely(stream, "    %-52s %s\n", name, buffer_string(&text));
    buffer_free(&text);
}

void print_answers(FILE *stream, const struct run *run)
{
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (!target->selected)
            continue;
        console_target_line(stream, target);
        size_t count;
        const struct query *queries = registry_queries(target->platform ? OF_DEVICE : OF_PLATFORM, &count);
        for (size_t i = 0; i < count; i++)
            print_answer(stream, target, queries[i].name);
        if (target->platform)
            print_safely(stream, "    %-52s %s\n", "GPU target, from the name", gpu_target(target->name));
        fputc('\n', stream);
    }
}

void print_catalog(FILE *stream)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    fputs("Tests\n", stream);
    for (size_t i = 0; i < count; i++)
        print_safely(stream, "  %-48s %s%s%s%s\n", tests[i]->name, tests[i]->summary ? tests[i]->summary : "",
                     tests[i]->needs ? " (needs " : "", tests[i]->needs ? tests[i]->needs : "",
                     tests[i]->needs ? ")" : "");

    const struct rule *const *rules = catalog_rules(&count);
    fputs("\nRules\n", stream);
    for (size_t i = 0; i < count; i++)
        print_safely(stream, "  %-40s %-7s %s\n", rules[i]->id, level_name(rules[i]->level), rules[i]->text);
}

void print_coverage(FILE *stream, const struct run *run)
{
    static const char *const headings[COVERAGE_COUNT] = { "exercised", "only queries and entry points checked",
                                                          "not checked in this run", "unknown to the suite" };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (!target->selected || !target->platform)
            continue;
        print_safely(stream, "\nExtensions of %s (%s)\n", target_label(target).text, target->name);
        for (size_t kind = 0; kind < COVERAGE_COUNT; kind++) {
            if (target->coverage[kind].count)
                print_safely(stream, "  %s:\n", headings[kind]);
            FOR_EACH (char *const, name, target->coverage[kind])
                print_safely(stream, "    %s\n", *name);
        }
    }
}
