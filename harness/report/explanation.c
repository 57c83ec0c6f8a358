#include "explanation.h"

#include "allocate.h"
#include "escape.h"
#include "links.h"
#include "matching.h"

#include <string.h>

static void print_field(FILE *stream, const char *label, const char *value)
{
    print_safely(stream, "    %-10s%s\n", label, value);
}

static void print_made_field(FILE *stream, const char *label, char *value)
{
    print_field(stream, label, value);
    free(value);
}

static bool whole_suite_can_raise(const struct test *member, const struct rule *rule)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    for (size_t i = 0; i < count; i++)
        if (tests_share_suite(tests[i], member) && !test_can_raise(tests[i], rule))
            return false;
    return true;
}

/* It runs the tests that can raise the rule: all of them, whole suites, or single ones. */
static char *command_for(const char *program, const struct rule *rule)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    struct buffer names = { 0 };
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        const char *name = tests[i]->name;
        if (!test_can_raise(tests[i], rule))
            all = false;
        else if (!whole_suite_can_raise(tests[i], rule))
            buffer_printf(&names, " %s", name);
        else if (!i || !tests_share_suite(tests[i - 1], tests[i]))
            buffer_printf(&names, " %.*s", (int)strcspn(name, "."), name);
    }
    char *command = format_string("%s%s", program, all ? "" : buffer_string(&names));
    buffer_free(&names);
    return command;
}

void explain_rule(FILE *stream, const char *program, const struct rule *rule, const char *subject)
{
    if (subject)
        print_safely(stream, "Finding %s/%s: the rule %s, broken for %s\n", rule->id, subject, rule->id, subject);
    else
        print_safely(stream, "Rule %s\n", rule->id);
    print_safely(stream, "\n    %s\n\n", rule->text);
    print_field(stream, "level",
                rule->level == MUST ? "error: it fails the run"
                                    : "warning: the specification only advises this, or is unclear. It fails the run "
                                      "only with --strict");
    print_field(stream, "binds", rule->binds ? rule->binds : "every version of OpenCL");
    print_made_field(stream, "spec", spec_url(rule->spec));
    print_made_field(stream, "rerun", command_for(program, rule));
    print_made_field(stream, "baseline", format_string("%s/%s  fail  REASON", rule->id, subject ? subject : "SUBJECT"));
}

static void print_own_rules(FILE *stream, const struct test *test)
{
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    const char *label = "rules";
    for (size_t i = 0; i < count; i++) {
        if (rules[i]->unit != test->unit)
            continue;
        print_made_field(stream, label,
                         format_string("%s (%s): %s", rules[i]->id, level_name(rules[i]->level), rules[i]->text));
        label = "";
    }
}

void explain_test(FILE *stream, const char *program, const struct test *test)
{
    print_safely(stream, "Test %s\n\n    %s\n\n", test->name, test->summary ? test->summary : "");
    print_field(stream, "runs on", test->on_device ? "each device" : "each platform");
    print_field(stream, "needs", test->needs ? test->needs : "no particular version or extension");
    print_field(stream, "--quick", test_is_quick(test) ? "runs it" : "leaves it out");
    print_made_field(stream, "rerun", format_string("%s %s", program, test->name));
    print_own_rules(stream, test);
}
