#include "split.h"

/* Every further build has a price, which only several workers make up for. Two for each even out their lengths. */
enum { FEWEST_WORKERS_TO_BUILD_AHEAD = 3, BUILDS_PER_WORKER = 2 };

struct part {
    struct buffer findings; /* encoded, of all its tries */
    struct buffer log;      /* the same, of its last */
};

struct split {
    struct task whole;
    size_t jobs_left;
    bool has_stopped;
    ARRAY_OF(struct part) parts;
    enum ending ending;
    char *reason;
};

static void add_split(struct split_cases *cases, struct pool_job job, uint32_t count, bool builds_ahead)
{
    struct split *split = allocate(sizeof *split);
    *split = (struct split){ .whole.job = job, .jobs_left = count };
    array_push(cases->splits, split);
    buffer_clear(&job.result->log);
    buffer_clear(&job.result->details);
    job.split = split;
    for (uint32_t number = 0; number < count; number++) {
        job.part = (struct job_part){ number, builds_ahead ? count : 0 };
        array_push(cases->jobs, job);
        if (!builds_ahead)
            array_push(split->parts, (struct part){ 0 });
    }
}

struct split_cases split_cases(const job_list *cases, size_t workers)
{
    struct split_cases split = { 0 };
    FOR_EACH (const struct pool_job, job, *cases) {
        const struct test *test = job->result->test;
        if (test->parts > 1)
            add_split(&split, *job, test->parts, false);
        else if (test->builds_ahead && workers >= FEWEST_WORKERS_TO_BUILD_AHEAD)
            add_split(&split, *job, (uint32_t)workers * BUILDS_PER_WORKER, true);
        else
            array_push(split.jobs, *job);
    }
    return split;
}

static void record_all(struct buffer *events, struct result *result, struct run *run)
{
    struct message event;
    for (size_t at = 0; message_next(events, &at, &event);)
        record_event(run, result, &event);
    buffer_free(events);
}

static void record_parts(struct split *split, struct run *run)
{
    FOR_EACH (struct part, part, split->parts) {
        record_all(&part->findings, split->whole.job.result, run);
        record_all(&part->log, split->whole.job.result, run);
    }
}

void split_cases_free(struct split_cases *cases, struct run *run)
{
    FOR_EACH (struct split *, each, cases->splits) {
        struct split *split = *each;
        record_parts(split, run);
        task_end(&split->whole, run);
        array_free(split->parts);
        free(split->reason);
        free(split);
    }
    array_free(cases->splits);
    array_free(cases->jobs);
}

static struct part *part_of(const struct pool_job *job)
{
    return job->part.builds_ahead ? NULL : &job->split->parts.items[job->part.number];
}

void split_begin_try(const struct pool_job *job)
{
    if (part_of(job))
        buffer_clear(&part_of(job)->log);
}

bool split_holds_back(const struct pool_job *job, const struct message *event)
{
    struct part *part = part_of(job);
    if (!part)
        return event->kind == EVENT_LOG;
    struct buffer *held = event->kind == EVENT_LOG ? &part->log : &part->findings;
    bool is_own_finding = event->kind == EVENT_FINDING && event->origin == FROM_TEST;
    if ((!is_own_finding && event->kind != EVENT_LOG) || held->size > MOST_HELD_BYTES)
        return false;
    message_encode(held, event);
    return true;
}

bool split_end_part(const struct pool_job *job, struct run *run, enum ending *ending, const char **reason)
{
    struct split *split = job->split;
    if (*ending == ENDING_SKIPPED) {
        char *line =
            format_string("part %u of %zu was skipped: %s\n", job->part.number + 1, split->parts.count, *reason);
        split_holds_back(job, &(struct message){ .kind = EVENT_LOG, .text = line });
        free(line);
    }
    /* A case has not run to its end unless each part has. */
    if (!split->reason || *ending == ENDING_NOT_RUN ||
        (split->ending != ENDING_NOT_RUN && ending_is_worse(*ending, split->ending))) {
        split->ending = *ending;
        replace_string(&split->reason, copy_string(*reason));
    }
    if (--split->jobs_left)
        return false;
    record_parts(split, run);
    *ending = split->ending;
    *reason = split->reason;
    return true;
}

void split_stop_building_ahead(const struct pool_job *job)
{
    job->split->has_stopped = true;
}

bool split_has_stopped(const struct pool_job *job)
{
    return job->split->has_stopped;
}

bool split_end_build(struct task *build, struct task *whole)
{
    struct split *split = build->job.split;
    FOR_EACH (const struct doubt, doubt, build->doubts)
        array_push(split->whole.doubts, *doubt);
    build->doubts.count = 0;
    if (--split->jobs_left)
        return false;
    *whole = split->whole;
    split->whole = (struct task){ .job = whole->job };
    return true;
}
