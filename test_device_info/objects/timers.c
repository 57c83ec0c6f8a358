/* Profiling, and the synchronized device and host timers. No check depends on how fast the machine is. */
#include "support/claims.h"

RULE(profiling_times_ordered, .level = MUST, .spec = "api#event-profiling-info-table",
     .text = "A command is queued, submitted, started, ended and complete in that order, and a later command has later "
             "times.");
RULE(timer_counts_nanoseconds, .level = SHOULD, .spec = "api#profiling-operations",
     .text = "Timers count nanoseconds, so they should keep pace with the host's clock. A simulator's may not.");
RULE(timers_agree, .level = MUST, .spec = "api#clGetDeviceAndHostTimer",
     .text = "clGetDeviceAndHostTimer shares its host time base with clGetHostTimer, and its device time base with "
             "event profiling.",
     .binds = "OpenCL 2.1 and later");

enum { QUEUED, SUBMIT, START, END, COMPLETE, TIME_COUNT };
enum { PAUSE_MILLISECONDS = 10 };
/* Timers are only "reasonably synchronized"; another time base is off by far more. */
#define SLACK_NANOSECONDS 100e6

static const char *time_name(size_t index)
{
    return token_text("cl_profiling_info", CL_PROFILING_COMMAND_QUEUED + index);
}

/* Readings of the driver's timers, all taken between two of the host's clock. */
struct sample {
    double earliest;
    double latest;
    cl_ulong times[TIME_COUNT];
};

static size_t time_count(struct test_env env)
{
    return device_version(env.device) >= OPENCL_VERSION(2, 0) ? TIME_COUNT : COMPLETE;
}

static struct test_outcome profile_command(struct test_env env, struct sample *sample)
{
    cl_event event;
    sample->earliest = host_seconds();
    TRY(pass_through_queue(env, &event));
    for (cl_uint i = 0; i < time_count(env); i++)
        TRY(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof(cl_ulong), &sample->times[i], NULL));
    sample->latest = host_seconds();
    return OUTCOME_OK;
}

static bool sample_profiling(struct test_env env, const char *step, struct sample *sample)
{
    return check_outcome(capability_works, "CL_QUEUE_PROFILING_ENABLE", step, profile_command(env, sample));
}

/* False where the device has no profiling queue: other tests report that. */
static bool use_profiling_queue(struct test_env *env)
{
    return (device_fact(env->device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE) &&
           !use_new_queue(env, CL_QUEUE_PROFILING_ENABLE).seen;
}

static double difference(cl_ulong later, cl_ulong earlier)
{
    return later >= earlier ? (double)(later - earlier) : -(double)(earlier - later);
}

static void check_pace(const char *subject, const struct sample *samples, size_t index, cl_ulong resolution)
{
    double counted = difference(samples[1].times[index], samples[0].times[index]);
    double least = (samples[1].earliest - samples[0].latest) * 1e9;
    double most = (samples[1].latest - samples[0].earliest) * 1e9;
    check_that(timer_counts_nanoseconds, subject,
               counted >= least / 2 - (double)resolution && counted <= most * 2 + (double)resolution,
               "the pace of the host's clock", counted < least ? "less than half of it" : "more than twice that");
}

static void check_order(struct test_env env, const struct sample *sample)
{
    const cl_ulong *times = sample->times;
    for (size_t i = SUBMIT; i < time_count(env); i++) {
        if (!check_that(profiling_times_ordered, time_name(i), times[i] >= times[i - 1],
                        text("%s or later", time_name(i - 1)), "an earlier time"))
            return;
    }
    if (device_version(env.device) >= OPENCL_VERSION(3, 0) && lacks_device_queues(env))
        check_that(absent_capability_refused, time_name(COMPLETE), times[COMPLETE] == times[END],
                   "CL_PROFILING_COMMAND_END, without on-device queues", "a later time");
}

static cl_int profile_without_profiling(struct test_env env)
{
    cl_event event;
    cl_ulong time;
    if (!succeeded(pass_through_queue(env, &event), "running a command"))
        return CL_BLOCKED;
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

/* Those of a command that waits for a gate, and of what follows it in its queue. */
static const char *const followers[] = { "clEnqueueFillBuffer", "clEnqueueMarkerWithWaitList",
                                         "clEnqueueBarrierWithWaitList", "clEnqueueFillBuffer" };
struct chain {
    struct work small;
    cl_event events[ARRAY_COUNT(followers)];
};

static cl_int enqueue_chain(const struct work *work, cl_event *event)
{
    struct chain *chain = work->data;
    struct work first = *work;
    first.data = chain->small.data;
    cl_int error = chain->small.enqueue(&first, &chain->events[0]);
    if (error == CL_SUCCESS)
        error = clEnqueueMarkerWithWaitList(work->queue, 0, NULL, &chain->events[1]);
    if (error == CL_SUCCESS)
        error = clEnqueueBarrierWithWaitList(work->queue, 0, NULL, &chain->events[2]);
    if (error == CL_SUCCESS)
        error = chain->small.enqueue(&chain->small, &chain->events[3]);
    *event = chain->events[3];
    return error;
}

static struct test_outcome run_chain(struct test_env env, struct chain *chain)
{
    struct work work = { env.queue, enqueue_chain, .data = chain };
    cl_event gate;
    TRY(new_small_work(env, &chain->small));
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    sleep_for(PAUSE_MILLISECONDS);
    TRY(open_gate(gate));
    return finish_background(held);
}

/* A driver may read some times from the host's clock, so only what is earlier by half of the pause counts. */
static struct test_outcome follows(struct test_env env, cl_event earlier, cl_event later, cl_profiling_info query)
{
    cl_ulong end = 0;
    cl_ulong time = 0;
    if (clGetEventProfilingInfo(earlier, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) != CL_SUCCESS ||
        clGetEventProfilingInfo(later, query, sizeof time, &time, NULL) != CL_SUCCESS)
        return SKIPPED("a command has no times, which the test of its event judges");
    double slack = PAUSE_MILLISECONDS * 1e6 / 2 + (double)device_fact(env.device, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    return difference(time, end) >= -slack ? OUTCOME_OK : WRONG("an earlier time");
}

static void check_chain(struct test_env env)
{
    struct chain *chain = scratch(sizeof *chain);
    if (!succeeded(run_chain(env, chain), "running commands behind one that waits"))
        return;
    for (size_t i = 1; i < ARRAY_COUNT(followers); i++) {
        /* A marker may be said to start when it begins to wait. */
        size_t time = i + 1 < ARRAY_COUNT(followers) ? END : START;
        check_outcome(profiling_times_ordered, text("%s:%s", time_name(time), followers[i]),
                      "a time after the end of the command in front of it, in an in-order queue",
                      follows(env, chain->events[0], chain->events[i], CL_PROFILING_COMMAND_QUEUED + (cl_uint)time));
    }
}

TEST(profiling, .cost = 1, .summary = "Profiled commands have ordered times, in nanoseconds")
{
    expect_error(absent_capability_refused, "clGetEventProfilingInfo", "an event of a queue without profiling",
                 profile_without_profiling(test_env), CL_PROFILING_INFO_NOT_AVAILABLE);
    if (!use_profiling_queue(&test_env))
        return skip_test("the device has no profiling queue");

    struct sample samples[2] = { { 0 } };
    if (!sample_profiling(test_env, "the times of a finished command", &samples[0]))
        return TEST_PASS;
    check_order(test_env, &samples[0]);
    sleep_for(PAUSE_MILLISECONDS);
    if (!sample_profiling(test_env, "the times of a later command", &samples[1]))
        return TEST_PASS;

    cl_ulong resolution = device_fact(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    double counted = difference(samples[1].times[END], samples[0].times[END]);
    double paused = (samples[1].earliest - samples[0].latest) * 1e9;
    if (check_that(profiling_times_ordered, "CL_DEVICE_PROFILING_TIMER_RESOLUTION",
                   counted > 0 || (counted == 0 && (double)resolution > paused / 2),
                   text("a later end for a command %d ms later", PAUSE_MILLISECONDS),
                   counted < 0 ? "an earlier one" : "the same"))
        check_pace("CL_DEVICE_PROFILING_TIMER_RESOLUTION", samples, END, resolution);
    if (device_version(device) >= OPENCL_VERSION(1, 2))
        check_chain(test_env);
    return TEST_PASS;
}

enum { DEVICE_TIME, HOST_TIME, HOST_TIME_ALONE };

static struct test_outcome read_timers(struct test_env env, struct sample *sample)
{
    sample->earliest = host_seconds();
    TRY(clGetDeviceAndHostTimer(env.device, &sample->times[DEVICE_TIME], &sample->times[HOST_TIME]));
    TRY(clGetHostTimer(env.device, &sample->times[HOST_TIME_ALONE]));
    sample->latest = host_seconds();
    return OUTCOME_OK;
}

static void check_between(const char *subject, const char *what, cl_ulong time, const struct sample *samples,
                          size_t index, cl_ulong resolution)
{
    cl_ulong first = samples[0].times[index];
    cl_ulong last = samples[1].times[index];
    double slack = SLACK_NANOSECONDS + (double)resolution;
    check_that(timers_agree, subject, difference(time, first) >= -slack && difference(last, time) >= -slack,
               text("%s between the readings before and after it", what),
               time < first ? "an earlier time" : "a later time");
}

TEST(timers, .needs = "CL_VERSION_2_1", .setup = needs_timers, .cost = 1,
     .summary = "The device and host timers run, on their time bases")
{
    const char *subject = "CL_PLATFORM_HOST_TIMER_RESOLUTION";
    cl_ulong host_resolution;
    record_number(platform_record(device_platform(device)), CL_PLATFORM_HOST_TIMER_RESOLUTION, &host_resolution);

    struct sample samples[2] = { { 0 } };
    struct sample command = { 0 };
    if (!check_outcome(capability_works, subject, "reading both timers", read_timers(test_env, &samples[0])))
        return TEST_PASS;
    bool profiled = use_profiling_queue(&test_env) && !profile_command(test_env, &command).seen;
    sleep_for(PAUSE_MILLISECONDS);
    if (!check_outcome(capability_works, subject, "reading both timers again", read_timers(test_env, &samples[1])))
        return TEST_PASS;

    cl_ulong device_resolution = device_fact(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    check_pace("clGetHostTimer", samples, HOST_TIME_ALONE, host_resolution);
    check_pace("clGetDeviceAndHostTimer", samples, DEVICE_TIME, device_resolution);
    check_between("clGetHostTimer", "a host time", samples[0].times[HOST_TIME_ALONE], samples, HOST_TIME,
                  host_resolution);
    if (profiled)
        check_between("clGetDeviceAndHostTimer", "a command's end", command.times[END], samples, DEVICE_TIME,
                      device_resolution);
    return TEST_PASS;
}
