#include "late_crash.h"

#include "catalog.h"
#include "matching.h"
#include "os.h"

enum { LONGEST_LINGERING_MS = 2000, EXTRA_LINGERING_MS = 100 };

struct search {
    const struct late_crash *crash;
    double crashed_at;
};

static bool holds_a_crash(const struct run *run)
{
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings)
                if (strings_equal(finding->rule, rule_crash.id))
                    return true;
    return false;
}

static void do_job(struct pool *pool, const struct run *run, struct pool_job job)
{
    job.split = NULL;
    if (job.result)
        job.result = target_add_result(run_target(run, job.place), job.result->test);
    if (!holds_a_crash(run))
        pool_do(pool, &job, 1, ONE_WORKER);
}

/* A new worker sets up every device and runs the tests. It then stays as long as the crash took to come since then. */
static bool crashes_after(const struct search *search, const struct past_test *tests, size_t count,
                          const struct past_test *left_out, double since)
{
    const struct late_crash *crash = search->crash;
    struct run run = { 0 };
    FOR_EACH_TARGET (target, crash->run)
        run_add_target(&run, target->place);
    struct pool *pool = pool_create(&run, (struct pool_options){ .timeout = crash->timeout, .repeats_nothing = true });
    pool_add_settings(pool, crash->settings);
    FOR_EACH_TARGET (target, crash->run)
        if (target->selected && target->platform && !target->given_up)
            do_job(pool, &run, (struct pool_job){ .kind = JOB_SET_UP, .place = target->place });
    for (const struct past_test *test = tests; test < tests + count; test++)
        if (test != left_out)
            do_job(pool, &run, test->job);

    double milliseconds = (search->crashed_at - since) * 1000;
    unsigned lingering =
        EXTRA_LINGERING_MS + (milliseconds < LONGEST_LINGERING_MS ? (unsigned)milliseconds : LONGEST_LINGERING_MS);
    do_job(pool, &run, (struct pool_job){ .kind = JOB_LINGER, .place = { 0, NOWHERE }, .milliseconds = lingering });
    pool_finish(pool);
    bool crashed = holds_a_crash(&run);
    run_free(&run);
    return crashed;
}

struct result *find_cause_of_late_crash(const struct late_crash *crash)
{
    struct search search = { crash, os_seconds() };
    const struct past_test *all = crash->history;
    /* Mostly it is the running test's own crash, or one that needs no test at all. */
    if (crashes_after(&search, &(struct past_test){ .job = crash->running }, crash->running.result != NULL, NULL,
                      all->started))
        return NULL;

    const struct past_test *first = all;
    bool is_shown = false;
    for (size_t count = crash->history_count; count > 1;) {
        size_t half = count / 2;
        is_shown = crashes_after(&search, first + half, count - half, NULL, first[half].started);
        first += is_shown ? half : 0;
        count = is_shown ? count - half : half;
    }
    bool suffices = is_shown || crashes_after(&search, first, 1, NULL, first->started);
    bool is_the_only = suffices && (crash->history_count == 1 ||
                                    !crashes_after(&search, all, crash->history_count, first, all->started));
    return is_the_only ? first->job.result : NULL;
}
