/* Tests that fail as selftest/support/scripted.py tells them to, for the self-tests of pins and of `diff`. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

RULE(scripted, .level = MUST, .spec = "api#clGetDeviceInfo", .text = "The script names no failure.");
RULE(scripted_in_parts, .level = MUST, .spec = "api#clGetDeviceInfo", .text = "The same.", .subjects_were_split = true);
RULE(scripted_renamed, .level = SHOULD, .spec = "api#clGetDeviceInfo", .text = "The same.",
     .former_ids = "scripted_gone scripted/OLD_*");

static const struct rule *const rules[] = { &rule_scripted, &rule_scripted_in_parts, &rule_scripted_renamed };

static const char *next_field(const char **script)
{
    size_t length = strcspn(*script, "\t");
    const char *field = text("%.*s", (int)length, *script);
    *script += length + ((*script)[length] != '\0');
    return field;
}

/* The variable holds a rule, a subject, what was expected and what came, again and again, with tabs between. A check
   passes if the last two are equal. */
static int follow_script(const char *variable)
{
    check_passed(&rule_scripted, "start");
    for (const char *script = getenv(variable); script && *script;) {
        const char *rule = next_field(&script);
        const char *subject = next_field(&script);
        const char *expected = next_field(&script);
        const char *actual = next_field(&script);
        for (size_t i = 0; i < ARRAY_COUNT(rules); i++)
            if (strcmp(rules[i]->id, rule) == 0)
                check_rule(rules[i], subject, strcmp(expected, actual) == 0, expected, actual);
    }
    return TEST_PASS;
}

TEST(scripted_first, .queries_only = true, .summary = "Follows a script")
{
    return follow_script("CLCONFORM_FIRST_SCRIPT");
}

TEST(scripted_second, .queries_only = true, .summary = "Follows another")
{
    return follow_script("CLCONFORM_SECOND_SCRIPT");
}
