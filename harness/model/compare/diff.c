#include "diff.h"

#include "diff_answers.h"
#include "diff_findings.h"
#include "diff_tests.h"
#include "matching.h"

static void add_lone_target(struct pair_changes *changes, enum change_kind kind, const struct target *target)
{
    size_t count = 0;
    FOR_EACH (struct result *, result, target->results)
        count += test_ran(*result);
    char *remark = format_string("%zu test%s ran on it", count, count == 1 ? "" : "s");
    add_change(changes, kind, target_title(target), NULL, remark);
    free(remark);
}

static void compare_pair(struct pair_changes *changes)
{
    struct pair pair = changes->pair;
    if (!pair.after) {
        add_lone_target(changes, CHANGE_VANISHED, pair.before);
        return;
    }
    compare_findings(changes);
    compare_tests(changes);
    if (!pair.before) {
        add_lone_target(changes, CHANGE_APPEARED, pair.after);
        return;
    }
    compare_answers(changes);
}

static void add_caveats(struct diff *diff, const struct named_run *side)
{
    const struct run *run = &side->run;
    if (run->interrupt)
        array_push(diff->caveats, format_string("%s is incomplete: the run was interrupted", side->name));
    if (run->trouble)
        array_push(diff->caveats, format_string("%s is incomplete: %s", side->name, run->trouble));
    FOR_EACH (char *const, gap, run->gaps)
        array_push(diff->caveats, format_string("%s is incomplete: %s", side->name, *gap));
    if (run->doubt)
        array_push(diff->caveats, format_string("%s: %s", side->name, run->doubt));
    if (run->shard.count > 1)
        array_push(diff->caveats,
                   format_string("%s is only shard %zu of %zu", side->name, run->shard.index, run->shard.count));
    if (run->replay)
        array_push(diff->caveats, format_string("%s is a replay of the %scapture %s", side->name,
                                                run->constructed ? "constructed " : "", run->replay));
    if (run->layers)
        array_push(diff->caveats, format_string("%s went through the layers %s", side->name, run->layers));
}

struct diff diff_runs(const struct named_run *before, const struct named_run *after, bool strict)
{
    struct comparison how = { .strict = strict,
                              .before_has_released_ids = before->run.has_released_ids,
                              .after_has_released_ids = after->run.has_released_ids };
    how.releases_differ = !strings_equal(before->run.release, after->run.release) ||
                          how.before_has_released_ids != how.after_has_released_ids;
    struct diff diff = { .before = before, .after = after, .incomplete = run_is_incomplete(&after->run) };
    pair_list pairs = pair_targets(&before->run, &after->run);
    FOR_EACH (const struct pair, pair, pairs) {
        struct pair_changes changes = { .pair = *pair, .how = how };
        compare_pair(&changes);
        for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
            diff.counts[kind] += changes.changes[kind].count;
            diff.regressions += kind <= LAST_REGRESSION ? changes.changes[kind].count : 0;
        }
        array_push(diff.pairs, changes);
    }
    array_free(pairs);

    add_caveats(&diff, before);
    add_caveats(&diff, after);
    if (!strings_equal(before->run.release, after->run.release))
        array_push(diff.caveats, format_string("the results are from clconform %s and %s, whose tests may differ",
                                               before->run.release, after->run.release));
    return diff;
}

void diff_free(struct diff *diff)
{
    FOR_EACH (struct pair_changes, pair, diff->pairs)
        pair_changes_free(pair);
    array_free(diff->pairs);
    string_list_free(&diff->caveats);
}
