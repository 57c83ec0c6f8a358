#include "findings.h"

#include <stdlib.h>
#include <string.h>

SHARED_RULE(language_claim_builds, .level = MUST, .spec = "c#optional-functionality", .subjects_were_split = true,
            .text = "Every type and built-in function of an extension or optional feature that a device lists compiles "
                    "and links, in each of its overloads.");
SHARED_RULE(language_claim_expected, .level = SHOULD, .spec = "c#optional-functionality", .subjects_were_split = true,
            .text = "A built-in function also builds where the text leaves room for a refusal: a floating-point atomic "
                    "operation that the device reports without listing its feature, and a sub-group function in a "
                    "kernel that requires one of the listed sub-group sizes.");
SHARED_RULE(language_claim_runs, .level = MUST, .spec = "c#optional-functionality", .subjects_were_split = true,
            .text = "A kernel that uses an extension or optional feature that the device lists runs, and gives the "
                    "specified result.");

enum stage { BUILDING, RUNNING };

static int compare_numbers(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

static int compare_for_building(const void *first, const void *second)
{
    const struct line *left = first;
    const struct line *right = second;
    int order = compare_numbers(left->program, right->program);
    order = order ? order : compare_numbers(left->claim, right->claim);
    /* Equal parameters side by side make fewer kernels. */
    if (order == 0 && left->probe.unrun)
        order = strcmp(left->probe.unrun_parameters, right->probe.unrun_parameters);
    return order ? order : compare_numbers(left->order, right->order);
}

static int compare_for_judging(const void *first, const void *second)
{
    const struct line *left = first;
    const struct line *right = second;
    int order = compare_numbers(left->claim, right->claim);
    order = order ? order : strcmp(left->probe.family, right->probe.family);
    return order ? order : compare_numbers(left->order, right->order);
}

static bool same_program(const struct line *line, const struct line *other)
{
    return line->program == other->program;
}

static bool same_claim(const struct line *line, const struct line *other)
{
    return line->claim == other->claim;
}

static bool same_family(const struct line *line, const struct line *other)
{
    return strcmp(line->probe.family, other->probe.family) == 0;
}

/* Takes the lines that are like the first from the front of the list. */
static struct line_list take_alike(struct line_list *lines, bool (*alike)(const struct line *, const struct line *))
{
    struct line_list taken = { .items = lines->items };
    while (taken.count < lines->count && alike(&lines->items[0], &lines->items[taken.count]))
        taken.count++;
    lines->items += taken.count;
    lines->count -= taken.count;
    return taken;
}

static void run_program(struct test_env env, struct line_list lines, struct probe_batch batch)
{
    if (lines.items[0].program > 0)
        batch.name = text("%s_%u", batch.name, lines.items[0].program);
    batch.options = text("-w %s%s", newest_c_option(env), batch.options ? batch.options : "");
    batch.probes = scratch(lines.count * sizeof *batch.probes);
    batch.probe_count = lines.count;
    for (size_t i = 0; i < lines.count; i++)
        batch.probes[i] = lines.items[i].probe;
    run_probes(env.device, env.context, env.queue, batch);

    for (size_t i = 0; i < lines.count; i++) {
        struct line *line = &lines.items[i];
        line->probe = batch.probes[i];
        if (line->probe.outcome == PROBE_NOT_RUN)
            line->result = FAILED_WITH(line->probe.error, "%s", line->probe.failure);
        else if (line->probe.outcome == PROBE_DONE && line->judge)
            line->result = line->judge(env, line);
        else
            line->result = (struct test_outcome){ .kind = OUTCOME_SKIPPED };
    }
}

static bool has_failed(const struct line *line, enum stage stage)
{
    return stage == BUILDING ? line->probe.outcome == PROBE_NOT_BUILT : line->result.kind == OUTCOME_FAILED;
}

struct tally {
    size_t passed;
    size_t failed;
    size_t unchecked;
    const struct line *shown; /* the first of the gravest failures */
};

static struct tally tally_of(struct line_list lines, enum stage stage)
{
    struct tally tally = { 0 };
    for (const struct line *line = lines.items; line < lines.items + lines.count; line++) {
        tally.passed += stage == BUILDING ? line->probe.outcome == PROBE_DONE : line->result.kind == OUTCOME_SUCCEEDED;
        tally.unchecked += !probe_was_judged(&line->probe);
        if (!has_failed(line, stage))
            continue;
        tally.failed++;
        if (!tally.shown || (tally.shown->loose && !line->loose))
            tally.shown = line;
    }
    return tally;
}

/* The judge notes the wrong bytes, by themselves if they are wrong there too. */
static void judge_for_reproducer(const struct line *line)
{
    struct line alone = *line;
    struct test_env env = retry_probe_alone(&alone.probe);
    if (alone.probe.outcome != PROBE_DONE || line->judge(env, &alone).kind != OUTCOME_FAILED)
        line->judge(env, line);
}

/* One finding for the failures among these lines. A baseline that accepts it accepts all that it stands for, so the
   reader is told how many they are. */
static void report(const char *subject, struct tally tally, enum stage stage)
{
    const struct line *line = tally.shown;
    const struct rule *rule = line->rule ? line->rule : &rule_language_claim_runs;
    if (stage == BUILDING)
        rule = line->loose ? &rule_language_claim_expected : &rule_language_claim_builds;
    if ((stage == BUILDING ? line->probe.error : line->result.error) == CL_BLOCKED)
        return;
    const char *seen = stage == BUILDING ? line->probe.failure : line->result.seen;
    if (tally.failed > 1)
        seen = text("%s (%zu more fail)", seen, tally.failed - 1);
    if (tally.unchecked > 0)
        seen = text("%s (%zu more went unchecked)", seen, tally.unchecked);
    if (line->probe.outcome == PROBE_DONE && line->judge && is_being_reproduced(rule, subject))
        judge_for_reproducer(line);
    check_probe_failed(rule, subject, stage == BUILDING ? text("this builds: %s", line->probe.name) : line->expected,
                       seen, &line->probe);
}

static const char *with_part(const char *subject, const char *part)
{
    return part && *part ? text("%s:%s", subject, part) : subject;
}

static void report_family(struct line_list family, enum stage stage)
{
    struct tally tally = tally_of(family, stage);
    const char *claim = family.items[0].probe.subject;
    if (tally.failed > PROBE_FEW_FAILURES || (tally.failed > 1 && tally.passed == 0) ||
        (tally.failed > 0 && tally.unchecked > 0 && stage == BUILDING)) {
        report(with_part(claim, family.items[0].probe.family), tally, stage);
        return;
    }
    for (const struct line *line = family.items; line < family.items + family.count; line++) {
        if (!has_failed(line, stage))
            continue;
        const char *subject = with_part(with_part(claim, line->signature.function), line->signature.overload);
        report(with_part(subject, stage == RUNNING ? line->variant : NULL),
               (struct tally){ .failed = 1, .shown = line }, stage);
    }
}

static void check_claim(struct line_list lines, enum stage stage)
{
    const char *claim = lines.items[0].probe.subject;
    struct tally tally = tally_of(lines, stage);
    size_t failed_families = 0;
    for (struct line_list rest = lines; rest.count > 0;)
        failed_families += tally_of(take_alike(&rest, same_family), stage).failed > 0;

    if (tally.failed == 0 && tally.passed > 0)
        check_passed(stage == BUILDING ? &rule_language_claim_builds : &rule_language_claim_runs, claim);
    if (failed_families > PROBE_FEW_FAILED_FAMILIES || (failed_families > PROBE_FEW_FAILURES && tally.passed == 0)) {
        report(claim, tally, stage);
        return;
    }
    while (lines.count > 0)
        report_family(take_alike(&lines, same_family), stage);
}

static void note_coverage(struct line_list lines)
{
    const struct line *first = &lines.items[0];
    const struct line *unproven = NULL;
    bool has_run = false;
    for (const struct line *line = first; line < first + lines.count; line++) {
        has_run |= line->result.kind == OUTCOME_SUCCEEDED || line->result.kind == OUTCOME_FAILED;
        if (!unproven && line->result.kind == OUTCOME_UNPROVEN)
            unproven = line;
    }
    if (has_run || unproven)
        check_that(claim_unproven, first->probe.subject, !unproven, unproven->expected, unproven->result.seen);
    if (has_run && first->probe.subject == claims[first->claim].extension)
        note_exercised(first->probe.subject);
    log_detail("%s: %zu of %zu probes built", first->probe.subject, tally_of(lines, BUILDING).passed, lines.count);
}

void check_lines(struct test_env env, struct line_list lines, struct probe_batch batch)
{
    if (lines.count == 0)
        return;
    qsort(lines.items, lines.count, sizeof *lines.items, compare_for_building);
    for (struct line_list rest = lines; rest.count > 0;)
        run_program(env, take_alike(&rest, same_program), batch);

    qsort(lines.items, lines.count, sizeof *lines.items, compare_for_judging);
    while (lines.count > 0) {
        struct line_list of_claim = take_alike(&lines, same_claim);
        check_claim(of_claim, BUILDING);
        check_claim(of_claim, RUNNING);
        note_coverage(of_claim);
    }
}
