#include "supervisor.h"

#include "baseline_audit.h"
#include "late_crash.h"
#include "schedule.h"
#include "split.h"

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

static void watch_checks(void *pool, const struct rule *rule, const char *start)
{
    pool_add_setting(pool, &(struct message){ .kind = SET_WATCH, .name = rule->id, .subject = start });
}

static void start_new_pool(struct supervisor *supervisor)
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
        pool_add_setting(pool, &(struct message){ .kind = SET_RECORD, .name = options->pool.recording->id });
    if (options->pool.trace)
        pool_add_setting(pool, &(struct message){ .kind = SET_TRACE });
    FOR_EACH (char *const, name, options->required)
        pool_add_setting(pool, &(struct message){ .kind = SET_REQUIRE, .name = *name });
    pool_start(pool, (struct pool_job){ .kind = JOB_DISCOVER, .place = { 0, NOWHERE } });
}

static void discover_in_new_pool(struct supervisor *supervisor)
{
    start_new_pool(supervisor);
    pool_await(supervisor->pool);
}

void supervisor_start(struct supervisor *supervisor, struct run *run, const struct supervisor_options *options)
{
    *supervisor = (struct supervisor){ .run = run, .options = options };
    start_new_pool(supervisor);
}

void supervisor_cancel(struct supervisor *supervisor)
{
    pool_free(supervisor->pool);
    supervisor->pool = NULL;
}

void supervisor_discover(struct supervisor *supervisor)
{
    struct run *run = supervisor->run;
    const struct supervisor_options *options = supervisor->options;
    pool_await(supervisor->pool);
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
    pool_do(supervisor->pool, jobs.items, jobs.count, ONE_WORKER);
    array_free(jobs);
}

void supervisor_describe(struct supervisor *supervisor)
{
    /* Each pass costs a message, and now the baseline's sections for other drivers can be told. */
    pool_add_setting(supervisor->pool, &(struct message){ .kind = SET_WATCH, .name = "" });
    baseline_watched_checks(supervisor->options->baseline, supervisor->run, watch_checks, supervisor->pool);
    visit_selected(supervisor, JOB_DESCRIBE);
}

void supervisor_complete_capture(struct supervisor *supervisor)
{
    visit_selected(supervisor, JOB_CAPTURE);
}

static void do_cases(struct supervisor *supervisor, job_list *cases, struct staffing staffing)
{
    /* A reproducer is made from the calls of one worker. */
    struct split_cases split =
        split_cases(cases, supervisor->options->pool.recording ? 1 : staffing.workers - staffing.last_is_extra);
    pool_do(supervisor->pool, split.jobs.items, split.jobs.count, staffing);
    split_cases_free(&split, supervisor->run);
    array_free(*cases);
}

void supervisor_run_cases(struct supervisor *supervisor)
{
    const struct run *run = supervisor->run;
    const struct supervisor_options *options = supervisor->options;
    job_list shared = { 0 };
    job_list alone = { 0 };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        FOR_EACH (struct result *, each, target->results) {
            struct result *result = *each;
            job_list *list = result->test->alone ? &alone : &shared;
            if (result->selected && !result->skipped_by_baseline && !target->load_failure)
                array_push(*list, (struct pool_job){ .kind = JOB_TEST, .place = target->place, .result = result });
            else if (result->selected && options->pool.on_end)
                options->pool.on_end(options->pool.data, result);
        }
    }

    if (options->shuffled) {
        schedule_shuffle(&shared, options->seed, supervisor->repeats_done);
        schedule_shuffle(&alone, options->seed, supervisor->repeats_done);
    }
    /* Only one worker can repeat an order exactly. */
    size_t asked = options->pool.in_process ? 1 : options->jobs ? options->jobs : options->shuffled;
    struct staffing staffing = schedule_workers(&shared, asked);
    if (!options->shuffled && staffing.workers > 1)
        schedule_order(&shared, &staffing, asked == 0);
    do_cases(supervisor, &shared, staffing);
    do_cases(supervisor, &alone, ONE_WORKER);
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
