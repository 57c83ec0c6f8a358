#include "schedule.h"

#include "os.h"
#include "os_pages.h"

#include <string.h>

/* A worker holds a compiler in the host's memory, and up to a few contexts in the device's. */
#define HOST_MEMORY_PER_WORKER (UINT64_C(768) << 20)
#define DEVICE_MEMORY_PER_WORKER (UINT64_C(1) << 30)

/* Past these, the workers mostly wait for each other in the driver. */
enum { MOST_DEFAULT_WORKERS = 12, MOST_WORKERS_ON_DEMAND = 6 };
enum { FEWEST_WORKERS_TO_SPARE_ONE = 4 };

static uint64_t smaller(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

/* A CPU's memory is the host's, whatever part of it the driver names. */
static uint64_t workers_that_fit_on(const struct target *target)
{
    json_int_t size = json_integer_value(json_object_get(target->info, "CL_DEVICE_GLOBAL_MEM_SIZE"));
    return size <= 0 || (target->type_bits & CL_DEVICE_TYPE_CPU) ? UINT64_MAX
                                                                 : (uint64_t)size / DEVICE_MEMORY_PER_WORKER;
}

static size_t workers_that_fit(const job_list *jobs)
{
    uint64_t most = smaller(os_core_count(), MOST_DEFAULT_WORKERS);
    most = smaller(most, os_available_memory() / HOST_MEMORY_PER_WORKER);
    FOR_EACH (const struct pool_job, job, *jobs)
        most = smaller(most, workers_that_fit_on(job->result->target));
    return most ? (size_t)most : 1;
}

struct staffing schedule_workers(const job_list *jobs, size_t asked)
{
    size_t allowed = asked ? asked : workers_that_fit(jobs);
    size_t expensive = 0;
    size_t with_context = 0;
    FOR_EACH (const struct pool_job, job, *jobs) {
        const struct test *test = job->result->test;
        if (test->cost)
            expensive += test->builds_ahead ? allowed : test->parts ? test->parts : 1;
        with_context += test->on_device && !test->queries_only;
    }
    if (expensive)
        return (struct staffing){ .workers = (size_t)smaller(expensive, allowed) };
    /* Most drivers take longer to start than all the cheap tests take together. */
    size_t workers = (size_t)smaller(smaller(with_context, MOST_WORKERS_ON_DEMAND), allowed);
    return workers > 1 ? (struct staffing){ .workers = workers, .on_demand = true } : ONE_WORKER;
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

static enum job_class class_of(const struct test *test, size_t workers)
{
    if (test->shares_spare_context && workers >= FEWEST_WORKERS_TO_SPARE_ONE)
        return CLASS_SHARES_SPARE_CONTEXT;
    if (test->start == START_LAST)
        return CLASS_LAST_TO_BUILD;
    if (test->shares_builds)
        return CLASS_SHARES_BUILDS;
    return test->cost > 1 ? CLASS_ORDINARY : CLASS_BUILDS_NOTHING;
}

/* Further workers, which may never start, have the slow tests waiting. But one that needs two contexts goes to the
   first worker, which has a head start. */
static enum job_class class_on_demand(const struct test *test)
{
    return test->start == START_FIRST && !test->shares_spare_context ? CLASS_ORDINARY : CLASS_SHARES_BUILDS;
}

void schedule_order(job_list *jobs, struct staffing *staffing, bool may_add_worker)
{
    FOR_EACH (struct pool_job, job, *jobs)
        job->job_class =
            staffing->on_demand ? class_on_demand(job->result->test) : class_of(job->result->test, staffing->workers);
    qsort(jobs->items, jobs->count, sizeof *jobs->items, compare_by_cost);
    /* Tests that build nothing often wait, and their worker holds no compiler. So it needs no core of its own. */
    staffing->last_is_extra = may_add_worker && !staffing->on_demand && staffing->workers <= jobs->count &&
                              jobs->items[staffing->workers - 1].job_class < CLASS_BUILDS_NOTHING;
    staffing->workers += staffing->last_is_extra;
}

/* A job's rank depends on nothing but the seed and the job, so leaving tests out keeps the order of the rest. */
static uint64_t shuffled_rank(const struct pool_job *job, uint32_t seed, size_t repeat)
{
    char *key = format_string("%lu %zu %s %s", (unsigned long)seed, repeat, target_label(job->result->target).text,
                              job->result->name);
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

void schedule_shuffle(job_list *jobs, uint32_t seed, size_t repeat)
{
    FOR_EACH (struct pool_job, job, *jobs)
        job->result->rank = shuffled_rank(job, seed, repeat);
    if (jobs->count)
        qsort(jobs->items, jobs->count, sizeof *jobs->items, compare_by_rank);
}
