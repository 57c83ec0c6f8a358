/* When a command reads its arguments, when a blocking call returns, and each command's event and wait list. */
#include <string.h>

#include "transfers.h"

/* Host memory can always be mapped. */
static struct store_kind kind_for(enum store_class family, const struct transfer_command *command)
{
    struct store_kind kind =
        family == IMAGE ? image_kind(CL_MEM_OBJECT_IMAGE2D) : (struct store_kind){ .class = family };
    kind.name = NULL;
    kind.flags = is_mapping(command) && family != SVM ? CL_MEM_ALLOC_HOST_PTR : 0;
    return kind;
}

/* Harmless values, so that a driver which reads them late has a wrong effect and no worse. */
static void reuse_arguments(struct transfer *given)
{
    for (size_t axis = 0; axis < 3; axis++) {
        given->ends[FROM].origin[axis] = given->ends[TO].origin[axis] = 0;
        given->region[axis] = 1;
    }
    if (given->pattern)
        memset(given->pattern, 0, sizeof(cl_long16));
}

static struct test_outcome run_with_reused_arguments(struct test_env env, struct transfer *transfer)
{
    transfer->blocking = false;
    TRY(prepare_transfer(env, transfer));
    struct transfer *given = scratch_copy(transfer, sizeof *transfer);
    struct work work = work_of(env, given);
    cl_event gate;
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    if (is_enqueued(held))
        reuse_arguments(given);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    transfer->mapping = given->mapping;
    return verify_transfer(env, transfer);
}

static void check_reused_arguments(struct test_env env, enum store_class family)
{
    struct command_list commands = commands_of_family(env, family);
    for (size_t i = 0; i < commands.count; i++) {
        const struct transfer_command *command = commands.items[i];
        /* A driver may keep a short pattern by value, and a long one by its address. */
        for (size_t pass = 0; pass < (is_fill(command) && family != IMAGE ? 2U : 1U); pass++) {
            struct transfer *transfer = new_transfer(env, command, kind_for(family, command));
            if (!transfer)
                continue;
            if (pass)
                transfer->ends[TO].origin[0] = transfer->region[0] = transfer->pattern_size = largest_type_size(env);
            check_outcome_by(command->works, transfer_subject(transfer, "held"),
                             text("%s that waits for an event, while the caller reuses its arrays and its%s pattern",
                                  transfer_text(transfer), pass ? " long" : ""),
                             run_with_reused_arguments(env, transfer));
        }
    }
}

struct blocking_call {
    struct work work;
    cl_int error;
    struct task *task;
    bool returned_early;
};

/* The source of a write is the caller's again once the call returns. Older texts let that be before it has run. */
static void make_blocking_call(void *argument)
{
    struct blocking_call *call = argument;
    const struct transfer *transfer = call->work.data;
    call->error = enqueue_transfer(&call->work, NULL);
    struct store *source = transfer->ends[FROM].store;
    if (source->kind.class == HOST_MEMORY) {
        memset(source->address, 0, source->size);
        memset(source->expected, 0, source->size);
    }
}

static struct test_outcome end_blocking_call(struct test_env env, struct blocking_call *call)
{
    struct transfer *transfer = call->work.data;
    env.queue = call->work.queue;
    task_join(call->task);
    TRY(call->error);
    TRY(clFinish(env.queue));
    TRY(verify_transfer(env, transfer));
    return call->returned_early && transfer->command->classes[FROM] != HOST_MEMORY
               ? WRONG("it returned while an event in its wait list was incomplete")
               : OUTCOME_OK;
}

/* Each call has a queue and a thread of its own, so that all share one pause. */
static struct test_outcome hold_blocking_calls(struct test_env env, struct blocking_call *calls, size_t count)
{
    struct work pacer;
    cl_event *gate = scratch(sizeof(cl_event));
    TRY(new_pacer(env, &pacer));
    TRY(new_gate(env, gate));
    for (struct blocking_call *call = calls; call < calls + count; call++) {
        TRY(use_new_queue(&env, 0));
        TRY(prepare_transfer(env, call->work.data));
        call->work = (struct work){ env.queue, enqueue_transfer, call->work.data, 1, gate };
    }
    for (struct blocking_call *call = calls; call < calls + count; call++)
        call->task = task_start(make_blocking_call, call);
    let_device_run(pacer);
    for (struct blocking_call *call = calls; call < calls + count; call++)
        call->returned_early = task_ends_within(call->task, 0);
    TRY(open_gate(*gate));
    for (struct blocking_call *call = calls; call < calls + count; call++)
        task_join(call->task);
    return OUTCOME_OK;
}

static void add_blocking_calls(struct test_env env, enum store_class family, struct blocking_call *calls, size_t *count)
{
    struct command_list commands = commands_of_family(env, family);
    for (size_t i = 0; i < commands.count; i++) {
        const struct transfer_command *command = commands.items[i];
        calls[*count].work.data = can_block(command) ? new_transfer(env, command, kind_for(family, command)) : NULL;
        *count += calls[*count].work.data != NULL;
    }
}

enum { MOST_CASES = 24 };

TEST(blocking_transfers, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "A blocking read, write, copy or mapping is done with the host's memory when it returns")
{
    struct blocking_call *calls = scratch(MOST_CASES * sizeof *calls);
    size_t count = 0;
    for (enum store_class family = BUFFER; family <= SVM; family++)
        add_blocking_calls(test_env, family, calls, &count);
    if (!step_begin("clSetUserEventStatus", "blocking calls that wait for it"))
        return TEST_PASS;
    struct test_outcome held = hold_blocking_calls(test_env, calls, count);
    step_end();
    test_error(held, "holding blocking calls back");
    for (size_t i = 0; i < count; i++) {
        const struct transfer *transfer = calls[i].work.data;
        check_outcome_by(transfer->command->works, transfer_subject(transfer, "blocking"),
                         text("%s that blocks while it waits for an event", transfer_text(transfer)),
                         end_blocking_call(test_env, &calls[i]));
    }
    return TEST_PASS;
}

TEST(held_transfers, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "A command that has to wait uses its origins, region and pattern as they were during the call")
{
    for (enum store_class family = BUFFER; family <= SVM; family++)
        check_reused_arguments(test_env, family);
    return TEST_PASS;
}

/* These keep a store mapped once at most, whatever becomes of each call. */
static struct test_outcome end_mapping(struct test_env env, void *data)
{
    struct transfer *transfer = data;
    struct work work = work_of(env, transfer);
    /* A refused call may have ended it, which unmap_errors judges. */
    if (transfer->mapping.address)
        enqueue_unmap(&work, NULL);
    transfer->mapping.address = NULL;
    return outcome_of(clFinish(env.queue));
}

static struct test_outcome begin_mapping(struct test_env env, void *data)
{
    struct transfer *transfer = data;
    struct work work = work_of(env, transfer);
    TRY(end_mapping(env, data));
    return outcome_of(enqueue_transfer(&work, NULL));
}

static cl_int enqueue_noted_unmap(const struct work *work, cl_event *event)
{
    cl_int error = enqueue_unmap(work, event);
    if (error == CL_SUCCESS)
        ((struct transfer *)work->data)->mapping.address = NULL;
    return error;
}

static void check_events(struct test_env env, enum store_class family)
{
    struct command_case cases[MOST_CASES];
    size_t count = 0;
    struct command_list commands = commands_of_family(env, family);
    for (size_t i = 0; i < commands.count; i++) {
        const struct transfer_command *command = commands.items[i];
        struct transfer *transfer = new_transfer(env, command, kind_for(family, command));
        if (!transfer)
            continue;
        transfer->blocking = false;
        cases[count++] = (struct command_case){ command->function,
                                                command->type,
                                                { .enqueue = enqueue_transfer, .data = transfer },
                                                .prepare = is_mapping(command) ? end_mapping : NULL };
        if (is_mapping(command) && (transfer = new_transfer(env, command, kind_for(family, command))))
            cases[count++] = (struct command_case){ family == SVM ? "clEnqueueSVMUnmap" : "clEnqueueUnmapMemObject",
                                                    family == SVM ? CL_COMMAND_SVM_UNMAP : CL_COMMAND_UNMAP_MEM_OBJECT,
                                                    { .enqueue = enqueue_noted_unmap, .data = transfer },
                                                    .prepare = begin_mapping };
    }
    check_commands(env, cases, count);
    for (size_t i = 0; i < count; i++) {
        if (cases[i].prepare)
            succeeded(end_mapping(env, cases[i].work.data), "ending a mapping");
    }
}

TEST(buffer_command_events, .cost = 1, .summary = "Each command of buffers has its event, and follows its wait list")
{
    check_events(test_env, BUFFER);
    return TEST_PASS;
}

TEST(image_command_events, .setup = needs_plain_images, .cost = 1,
     .summary = "Each command of images has its event, and follows its wait list")
{
    check_events(test_env, IMAGE);
    return TEST_PASS;
}

TEST(svm_command_events, .setup = needs_svm, .cost = 1, .shares_spare_context = true,
     .summary = "Copying, filling, mapping and unmapping SVM have their events, and follow their wait lists")
{
    check_events(test_env, SVM);
    return TEST_PASS;
}
