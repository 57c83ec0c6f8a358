#include "testlib.h"

HARNESS_RULE(event_info_value, .level = MUST, .spec = "api#event-info-table",
             .text = "An event reports the queue, the context, the type and the status of its command.");
HARNESS_RULE(event_info_unclear, .level = SHOULD, .spec = "api#event-info-table",
             .text = "An event's reference count, which may be stale, should follow its retains and releases. A task, "
                     "which is said to be equivalent to a kernel, should have its own type.");
HARNESS_RULE(event_info_protocol, .level = MUST, .spec = "api#clGetEventInfo", .text = INFO_PROTOCOL_TEXT("an event"));
HARNESS_RULE(profiling_info_value, .level = MUST, .spec = "api#event-profiling-info-table",
             .text = "A completed command of a profiling queue reports when it was enqueued, submitted, started and "
                     "ended, in that order. No other event has such times.");
HARNESS_RULE(profiling_info_protocol, .level = MUST, .spec = "api#clGetEventProfilingInfo",
             .text = INFO_PROTOCOL_TEXT("an event's times"));
HARNESS_RULE(command_works, .level = MUST, .spec = "api#event-objects",
             .text = "A valid command is enqueued and completes, whether or not the caller asks for its event.");
HARNESS_RULE(command_waits, .level = MUST, .spec = "api#event-objects",
             .text = "A command waits for every event that its wait list held when it was enqueued.");
HARNESS_RULE(
    command_errors, .level = MUST, .spec = "api#CL_INVALID_EVENT_WAIT_LIST",
    .text = "An enqueue function refuses a NULL queue, a malformed wait list, and an event of another context.");

INFO_SOURCE(event_source, clGetEventInfo, cl_event, cl_event_info, .value = &rule_event_info_value,
            .unclear = &rule_event_info_unclear, .protocol = &rule_event_info_protocol)
INFO_SOURCE(profiling_source, clGetEventProfilingInfo, cl_event, cl_profiling_info, .value = &rule_profiling_info_value,
            .protocol = &rule_profiling_info_protocol)

struct info_source event_info_source(cl_device_id device, cl_event event, const char *situation)
{
    return event_source(device, event, situation);
}

struct info_source profiling_info_source(cl_device_id device, cl_event event, const char *situation)
{
    return profiling_source(device, event, situation);
}

/* One case on its way through the checks, with the place in the test that findings name. */
struct command_run {
    const struct command_case *command;
    struct test_env env;
    bool profiles;
    bool works;
    bool has_right_event;
    struct work prepared;
    struct background *held;
    cl_event gate;
    const char *file;
    int line;
};

#define check_step(run, rule, subject, step, result)                                                              \
    (step_begin(subject, step) ? end_outcome_step_(&rule_##rule, subject, step, result, (run)->file, (run)->line) \
                               : false)

static struct test_outcome prepare(const struct command_run *run, struct work *work)
{
    *work = run->command->work;
    work->queue = run->env.queue;
    return run->command->prepare ? run->command->prepare(run->env, work->data) : OUTCOME_OK;
}

static struct test_outcome run_to_its_end(const struct command_run *run, cl_event *event)
{
    struct work work;
    TRY(prepare(run, &work));
    TRY(work.enqueue(&work, event));
    if (event && !*event)
        return WRONG("CL_SUCCESS, but no event was stored");
    if (event)
        TRY(clWaitForEvents(1, event));
    return outcome_of(clFinish(work.queue));
}

enum { TIMES = 5 };

/* An older device lacks the last. */
static struct test_outcome times_are_in_order(const struct answer times[TIMES])
{
    static const char *const names[] = { "QUEUED", "SUBMIT", "START", "END", "COMPLETE" };
    for (size_t i = 1; i < TIMES && times[i].bytes; i++) {
        if (answer_element(times[i], 0) < answer_element(times[i - 1], 0))
            return WRONG("CL_PROFILING_COMMAND_%s is before CL_PROFILING_COMMAND_%s", names[i], names[i - 1]);
    }
    return OUTCOME_OK;
}

void check_event_times_at(cl_device_id device, const char *function, cl_event event, const char *file, int line)
{
    const struct command_run place = { .file = file, .line = line };
    struct answer times[TIMES];
    struct info_source source = profiling_source(device, event, text("the completed event of %s", function));
    source.variant = function;
    if (check_info_at(source,
                      INFO_ROWS({ CL_PROFILING_COMMAND_QUEUED, EXPECT_ANY(cl_ulong), .into = &times[0] },
                                { CL_PROFILING_COMMAND_SUBMIT, EXPECT_ANY(cl_ulong), .into = &times[1] },
                                { CL_PROFILING_COMMAND_START, EXPECT_ANY(cl_ulong), .into = &times[2] },
                                { CL_PROFILING_COMMAND_END, EXPECT_ANY(cl_ulong), .into = &times[3] },
                                { CL_PROFILING_COMMAND_COMPLETE, EXPECT_ANY(cl_ulong), .since = "CL_VERSION_2_0",
                                  .into = &times[4] }),
                      file, line))
        check_step(&place, profiling_info_value, text("%s:order", function), "times that never go back",
                   times_are_in_order(times));
}

static bool check_event(const struct command_run *run, cl_event event, bool is_done)
{
    const char *function = run->command->function;
    const char *situation = text("the %s event of %s", is_done ? "completed" : "waiting", function);
    struct info_source source = event_source(run->env.device, event, situation);
    source.variant = is_done ? function : text("%s:waiting", function);
    /* Before OpenCL 3.0, one command may have any type, and another may have no times. */
    cl_command_type type = run->command->type;
    bool is_old = device_version(run->env.device) < OPENCL_VERSION(3, 0);
    bool is_right = check_info_at(
        source,
        INFO_ROWS({ CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, type), .unclear = run->command->type_is_unclear,
                    .left_out = is_old && type == CL_COMMAND_SVM_MIGRATE_MEM },
                  { CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, run->env.queue) },
                  { CL_EVENT_CONTEXT, EXPECT(cl_context, run->env.context), .since = "CL_VERSION_1_1" },
                  { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT(cl_int, CL_COMPLETE), .left_out = !is_done }),
        run->file, run->line);
    if (is_done && run->profiles && !(is_old && type == CL_COMMAND_SVM_FREE))
        check_event_times_at(run->env.device, function, event, run->file, run->line);
    return is_right;
}

static void check_runs(struct command_run *run)
{
    const char *function = run->command->function;
    cl_event event = NULL;
    run->works = check_step(run, command_works, function, "a valid command with an event", run_to_its_end(run, &event));
    if (!run->works)
        return;
    run->has_right_event = check_event(run, event, true);
    check_step(run, command_works, text("%s:no_event", function), "a valid command with NULL for its event",
               run_to_its_end(run, NULL));
}

static struct test_outcome enqueue_held(struct command_run *run)
{
    struct work work = run->prepared;
    TRY(hold_back(run->env, BY_EVENT_LIST, &work, &run->gate));
    run->held = enqueue_in_background((struct background){ .work = work });
    /* The gate stands between two complete events. */
    if (is_enqueued(run->held))
        ((cl_event *)work.wait_list)[1] = work.wait_list[0];
    return OUTCOME_OK;
}

static struct test_outcome ends_after_gate(const struct command_run *run)
{
    bool early = is_enqueued(run->held) && is_complete(run->held->event);
    if (run->has_right_event && is_enqueued(run->held))
        check_event(run, run->held->event, false);
    TRY(open_gate(run->gate));
    TRY(finish_background(run->held));
    return early ? WRONG("it completed while an event in its wait list was incomplete") : OUTCOME_OK;
}

/* The gates open one at a time, so that a crash has one culprit. Both halves are one step, or a command that has cost a
   worker would be left in its queue. */
static struct test_outcome check_waits(struct test_env env, struct command_run *runs, size_t count)
{
    const char *step = "completion after its wait list";
    struct work pacer;
    TRY(new_pacer(env, &pacer));
    /* Before any is held back: preparing may wait for the device, which may have one queue for them all. */
    for (struct command_run *run = runs; run < runs + count; run++) {
        if (run->works && step_begin(run->command->function, step)) {
            run->works = succeeded(prepare(run, &run->prepared), "preparing a command");
            step_end();
        }
    }
    for (struct command_run *run = runs; run < runs + count; run++) {
        if (run->works && step_begin(run->command->function, step)) {
            succeeded(enqueue_held(run), "holding a command back");
            step_end();
        }
    }
    let_device_run(pacer);
    for (const struct command_run *run = runs; run < runs + count; run++) {
        if (run->held)
            check_step(run, command_waits, run->command->function, step, ends_after_gate(run));
    }
    return OUTCOME_OK;
}

struct bad_call {
    const char *part;
    const char *situation;
    cl_int error;
    cl_uint wait_count;
    const cl_event *wait_list;
    bool no_queue;
    bool asks_for_event;
};

static void check_bad_call(const struct command_run *run, struct bad_call bad)
{
    const char *subject = text("%s:%s", run->command->function, bad.part);
    struct work work;
    if (!succeeded(prepare(run, &work), "preparing a command") || !begin_refusal_step_(subject, bad.situation))
        return;
    work.queue = bad.no_queue ? NULL : work.queue;
    work.wait_count = bad.wait_count;
    work.wait_list = bad.wait_list;
    cl_int code = work.enqueue(&work, bad.asks_for_event ? &(cl_event){ NULL } : NULL);
    clFinish(run->env.queue);
    end_refusal_step_(&rule_command_errors, subject, bad.situation, refusal_of_code_(code),
                      (const cl_int[]){ bad.error, CL_SUCCESS }, run->file, run->line);
}

static struct test_outcome check_bad_calls(struct test_env env, const struct command_run *runs, size_t count)
{
    cl_event with_null[2] = { NULL, NULL };
    cl_event foreign;
    struct test_env other = env;
    TRY(new_complete_event(env, &with_null[0]));
    TRY(spare_context(env.device, &other.context));
    TRY(new_complete_event(other, &foreign));
    const struct bad_call bad_calls[] = {
        { "null_queue", "a NULL queue", CL_INVALID_COMMAND_QUEUE, .no_queue = true },
        { "count_without_list", "an event count without a wait list", CL_INVALID_EVENT_WAIT_LIST, .wait_count = 1,
          .asks_for_event = true },
        { "list_without_count", "a wait list with a count of 0", CL_INVALID_EVENT_WAIT_LIST, .wait_list = with_null },
        { "null_event", "a NULL event after a valid one", CL_INVALID_EVENT_WAIT_LIST, 2, .wait_list = with_null },
        { "foreign_event", "an event of another context", CL_INVALID_CONTEXT, 1, .wait_list = &foreign },
    };
    for (const struct command_run *run = runs; run < runs + count; run++) {
        /* In a queue of their own: some drivers fail every command of a queue after one has failed. */
        struct command_run apart = *run;
        cl_command_queue_properties same = run->profiles ? CL_QUEUE_PROFILING_ENABLE : 0;
        if (!run->works ||
            (!run->command->work.queue && !succeeded(use_new_queue(&apart.env, same), "creating a queue")))
            continue;
        /* The text of this one command lists no error for the last call, which leaves it undefined. */
        size_t end = ARRAY_COUNT(bad_calls) - (run->command->type == CL_COMMAND_SVM_FREE);
        for (size_t i = run->command->takes_no_queue; i < end; i++)
            check_bad_call(&apart, bad_calls[i]);
        clFinish(apart.env.queue);
    }
    return OUTCOME_OK;
}

void check_commands_at(struct test_env env, const struct command_case *cases, size_t count, const char *file, int line)
{
    /* A queue for each, or the first command that waits would hold back the rest. */
    cl_command_queue_properties profiling =
        device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE;
    struct command_run *runs = scratch(count * sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        struct command_run *run = &runs[i];
        *run = (struct command_run){ &cases[i], env, profiling && !cases[i].work.queue, .file = file, .line = line };
        run->env.queue = cases[i].work.queue;
        if (run->env.queue || succeeded(use_new_queue(&run->env, profiling), "creating a queue"))
            check_runs(run);
    }
    if (device_version(env.device) < OPENCL_VERSION(1, 2)) {
        log_detail("wait lists were not tried: that takes OpenCL 1.2");
        return;
    }
    /* In this order, or each crash on a bad list would repeat the pauses. */
    succeeded(check_bad_calls(env, runs, count), "making events for bad wait lists");
    succeeded(check_waits(env, runs, count), "holding commands back");
}
