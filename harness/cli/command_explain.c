#include "commands.h"

#include "escape.h"
#include "explanation.h"
#include "matching.h"

#include <string.h>

static char *nothing_named(const char *id, const char *rule_part)
{
    struct nearest nearest = { .word = rule_part };
    const char *rule = catalog_nearest_rule(rule_part);
    if (rule)
        nearest_offer(&nearest, rule);
    const char *subject_part = id + strlen(rule_part);
    char *test = *subject_part ? NULL : catalog_nearest_test(id);
    if (test)
        nearest_offer(&nearest, test);

    char *hint = nearest.best ? format_string(" Did you mean '%s%s'?", nearest.best, subject_part) : NULL;
    char *message = format_string("no %s is named '%.200s'.%s `clconform list` prints the names",
                                  *subject_part ? "rule" : "rule or test", rule_part, hint ? hint : "");
    free(hint);
    free(test);
    return message;
}

/* A rule and the last part of a test's name may be the same word, and then both are meant. */
static size_t explain_matches(const char *program, const char *glob, const char *subject)
{
    size_t matches = 0;
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    for (size_t i = 0; i < count; i++) {
        if (!glob_matches_ignoring_case(glob, rules[i]->id))
            continue;
        fputs(matches++ ? "\n" : "", stdout);
        explain_rule(stdout, program, rules[i], subject && *subject ? subject : NULL);
    }
    const struct test *const *tests = catalog_tests(&count);
    for (size_t i = 0; i < count && !subject; i++) {
        if (!test_name_matches(glob, tests[i]->name))
            continue;
        fputs(matches++ ? "\n" : "", stdout);
        explain_test(stdout, program, tests[i]);
    }
    return matches;
}

int command_explain(struct options *options)
{
    if (options->operands.count != 1)
        return could_not_run(copy_string("`explain` takes one rule, finding id or test: clconform explain ID"));
    const char *id = options->operands.items[0];
    const char *slash = strchr(id, '/');
    char *rule_part = copy_bytes(id, strcspn(id, "/"));
    struct buffer program = { 0 };
    add_shell_word(&program, options->program);

    bool found = explain_matches(program.data, rule_part, slash ? slash + 1 : NULL) != 0;
    int status = found ? EXIT_PASSED : could_not_run(nothing_named(id, rule_part));
    buffer_free(&program);
    free(rule_part);
    return status;
}
