#include "supervisor.h"

#include "baseline_audit.h"
#include "late_crash.h"
#include "os.h"

#include <string.h>

/* Each worker holds a driver and its compiler, so more by default would cost much memory and gain little. */
enum { MOST_DEFAULT_WORKERS = 4 };

typedef ARRAY_OF(struct pool_job) job_list;

/* Workers do not open the file themselves: it may be a pipe, or change meanwhile. */
static void send_replay(struct pool *pool, const struct buffer *text)
{
    for (size_t at = 0, size; at < text->size; at += size) {
        size = text->size - at < LARGEST_MESSAGE_BYTES ? text->size - at : LARGEST_MESSAGE_BYTES;
        pool_add_setting(
            pool, &(struct message){
                      .kind = SET_REPLAY, .bytes = text->data + at, .size = size, .number = at + size == text->size });
    }
}

static void watch_rule(void *pool, const struct rule *rule)
{
    pool_add_setting(pool, &(struct message){ .kind = SET_WATCH, .name = rule->id });
}

static void discover_in_new_pool(struct supervisor *supervisor)
{
    const struct supervisor_options *options = supervisor->options;
    struct pool_options pool_options = options->pool;
    pool_options.baseline = options->baseline;
    pool_options.find_cause = options->replay || options->pool.capture ? NULL : find_cause_of_late_crash;
    pool_options.identities = &supervisor->identities;
    struct pool *pool = supervisor->pool = pool_create(supervisor->run, pool_options);
    pool_add_setting(pool, &(struct message){ .kind = SET_UP,
                                              .name = options->library,
                                              .subject = supervisor->quarantine.broken.count ? NULL : options->icd,
                                              .number = options->num_elements });
    if (options->replay)
        send_replay(pool, &options->replay->text);
    if (options->pool.capture)
        pool_add_setting(pool, &(struct message){ .kind = SET_CAPTURE });
    if (options->pool.recording)
        pool_add_setting(pool, &(struct message){ .kind = SET_RECORD });
    if (options->pool.trace)
        pool_add_setting(pool, &(struct message){ .kind = SET_TRACE });
    FOR_EACH (char *const, name, options->required)
        pool_add_setting(pool, &(struct message){ .kind = SET_REQUIRE, .name = *name });
    baseline_watched_rules(options->baseline, NULL, watch_rule, pool);
    pool_do(pool, &(struct pool_job){ .kind = JOB_DISCOVER, .place = { 0, NOWHERE } }, 1, 1);
}

void supervisor_discover(struct supervisor *supervisor, struct run *run, const struct supervisor_options *options)
{
    *supervisor = (struct supervisor){ .run = run, .options = options };
    discover_in_new_pool(supervisor);
    if (options->replay) {
        report_broken_drivers(&options->replay->broken, run);
        return;
    }
    if (!loading_was_fatal(run) ||
        !quarantine_broken_drivers(&supervisor->quarantine, options->library, options->pool.timeout, !options->icd))
        return;
    pool_free(supervisor->pool);
    run_drop_platforms(run);
    buffer_clear(&supervisor->identities);
    if (options->pool.capture)
        capture_start_over(options->pool.capture, &supervisor->quarantine.broken);
    discover_in_new_pool(supervisor);
    report_broken_drivers(&supervisor->quarantine.broken, run);
}

static void assume_extensions(struct supervisor *supervisor, const struct target *device)
{
    const struct baseline *baseline = supervisor->options->baseline;
    FOR_EACH (const struct entry, entry, baseline->entries)
        if (entry->action == ACTION_ASSUME && entry_applies(baseline, entry, device))
            pool_add_setting(supervisor->pool,
                             &(struct message){ .kind = SET_ASSUME, .place = device->place, .name = entry->pattern });
}

static void visit_selected(struct supervisor *supervisor, enum message_kind job)
{
    const struct run *run = supervisor->run;
    job_list jobs = { 0 };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (target->selected && target->platform && job == JOB_DESCRIBE)
            assume_extensions(supervisor, target);
        if (target->selected && !target->load_failure)
            array_push(jobs, (struct pool_job){ .kind = job, .place = target->place });
    }
    pool_do(supervisor->pool, jobs.items, jobs.count, 1);
    array_free(jobs);
}

void supervisor_describe(struct supervisor *supervisor)
{
    /* Each pass of a watched rule costs a message, and now the sections for other drivers can be told. */
    pool_add_setting(supervisor->pool, &(struct message){ .kind = SET_WATCH, .name = "" });
    baseline_watched_rules(supervisor->options->baseline, supervisor->run, watch_rule, supervisor->pool);
    visit_selected(supervisor, JOB_DESCRIBE);
}

void supervisor_complete_capture(struct supervisor *supervisor)
{
    visit_selected(supervisor, JOB_CAPTURE);
}

static int compare_numbers(long left, long right)
{
    return (left > right) - (left < right);
}

static int compare_by_place(const void *left_job, const void *right_job)
{
    const struct pool_job *left = left_job;
    const struct pool_job *right = right_job;
    int order = compare_numbers(left->place.platform, right->place.platform);
    order = order ? order : compare_numbers(left->place.device, right->place.device);
    return order ? order : strcmp(left->result->name, right->result->name);
}

static bool starts_first(const struct pool_job *job)
{
    return job->result->test->start == START_FIRST;
}

/* With the most expensive first, the cheap ones fill the gaps at the end. */
static int compare_by_cost(const void *left_job, const void *right_job)
{
    const struct pool_job *left = left_job;
    const struct pool_job *right = right_job;
    int order = compare_numbers(left->job_class, right->job_class);
    order = order ? order : compare_numbers(starts_first(right), starts_first(left));
    order = order ? order : compare_numbers((long)right->result->test->cost, (long)left->result->test->cost);
    return order ? order : compare_by_place(left, right);
}

static enum job_class class_of(const struct test *test)
{
    if (test->start == START_LAST)
        return CLASS_LAST_TO_BUILD;
    if (test->shares_builds)
        return CLASS_SHARES_BUILDS;
    return test->cost > 1 ? CLASS_ORDINARY : CLASS_BUILDS_NOTHING;
}

static void order_for_several_workers(job_list *jobs)
{
    FOR_EACH (struct pool_job, job, *jobs)
        job->job_class = class_of(job->result->test);
    qsort(jobs->items, jobs->count, sizeof *jobs->items, compare_by_cost);
}

/* A job's rank depends on nothing but the seed and the job, so leaving tests out keeps the order of the rest. */
static uint64_t shuffled_rank(const struct supervisor *supervisor, const struct pool_job *job)
{
    char *key = format_string("%lu %zu %s %s", (unsigned long)supervisor->options->seed, supervisor->repeats_done,
                              target_label(job->result->target).text, job->result->name);
    uint64_t rank = 0;
    for (const char *at = key; *at; at++) {
        rank = (rank + (unsigned char)*at) * UINT64_C(0x9E3779B97F4A7C15);
        rank ^= rank >> 29;
    }
    free(key);
    return rank;
}

static int compare_by_rank(const void *left_job, const void *right_job)
{
    const struct pool_job *left = left_job;
    const struct pool_job *right = right_job;
    if (left->result->rank != right->result->rank)
        return left->result->rank < right->result->rank ? -1 : 1;
    return compare_by_place(left, right);
}

static void shuffle(const struct supervisor *supervisor, job_list *jobs)
{
    FOR_EACH (struct pool_job, job, *jobs)
        job->result->rank = shuffled_rank(supervisor, job);
    if (jobs->count)
        qsort(jobs->items, jobs->count, sizeof *jobs->items, compare_by_rank);
}

static size_t worker_count(const struct supervisor_options *options, const job_list *jobs)
{
    /* Only one worker can repeat an order exactly. */
    size_t allowed = options->jobs ? options->jobs : options->shuffled;
    if (!allowed)
        allowed = os_core_count() < MOST_DEFAULT_WORKERS ? os_core_count() : MOST_DEFAULT_WORKERS;
    /* Starting a driver takes longer than all the cheap tests together. */
    size_t expensive = 0;
    FOR_EACH (const struct pool_job, job, *jobs)
        expensive += job->result->test->cost != 0;
    if (options->pool.in_process || !expensive)
        return 1;
    return expensive < allowed ? expensive : allowed;
}

/* Tests that build nothing often wait, and their worker holds no compiler. So it needs no core of its own. */
static bool gains_by_extra_worker(const struct supervisor_options *options, const job_list *ordered, size_t workers)
{
    return !options->jobs && workers > 1 && ordered->items && workers <= ordered->count &&
           ordered->items[workers - 1].job_class != CLASS_BUILDS_NOTHING;
}

void supervisor_run_cases(struct supervisor *supervisor)
{
    const struct run *run = supervisor->run;
    const struct pool_options *listener = &supervisor->options->pool;
    job_list shared = { 0 };
    job_list alone = { 0 };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        FOR_EACH (struct result *, each, target->results) {
            struct result *result = *each;
            job_list *list = result->test->alone ? &alone : &shared;
            if (result->selected && !result->skipped_by_baseline && !target->load_failure)
                array_push(*list, (struct pool_job){ .kind = JOB_TEST, .place = target->place, .result = result });
            else if (result->selected && listener->on_end)
                listener->on_end(listener->data, result);
        }
    }

    size_t workers = worker_count(supervisor->options, &shared);
    if (supervisor->options->shuffled) {
        shuffle(supervisor, &shared);
        shuffle(supervisor, &alone);
    } else if (workers > 1 && shared.count) {
        order_for_several_workers(&shared);
    }
    if (gains_by_extra_worker(supervisor->options, &shared, workers))
        pool_do_with_extra_worker(supervisor->pool, shared.items, shared.count, workers);
    else
        pool_do(supervisor->pool, shared.items, shared.count, workers);
    pool_do(supervisor->pool, alone.items, alone.count, 1);
    array_free(shared);
    array_free(alone);
}

static void finish_pool(struct supervisor *supervisor)
{
    struct run *run = supervisor->run;
    pool_finish(supervisor->pool);
    supervisor->pool = NULL;
    if (supervisor->options->repeats > 1 && !run->interrupt && !run->trouble)
        run_count_findings(run, ++supervisor->repeats_done);
}

void supervisor_restart(struct supervisor *supervisor)
{
    finish_pool(supervisor);
    discover_in_new_pool(supervisor);
}

void supervisor_finish(struct supervisor *supervisor)
{
    finish_pool(supervisor);
    quarantine_free(&supervisor->quarantine);
    buffer_free(&supervisor->identities);
}
