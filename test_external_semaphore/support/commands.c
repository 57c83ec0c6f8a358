#include "commands.h"

#include <string.h>

static cl_int enqueue(const struct work *work, cl_event *event)
{
    const struct command *command = work->data;
    const void *objects = command->objects;
    if (command->kind == SIGNAL || command->kind == WAIT)
        return (command->kind == SIGNAL ? clEnqueueSignalSemaphoresKHR : clEnqueueWaitSemaphoresKHR)(
            work->queue, command->count, objects, command->payloads, work->wait_count, work->wait_list, event);
    cl_int error =
        (command->kind == ACQUIRE ? clEnqueueAcquireExternalMemObjectsKHR : clEnqueueReleaseExternalMemObjectsKHR)(
            work->queue, command->count, objects, work->wait_count, work->wait_list, event);
    if (command->acquired && command->count > 0 && error == CL_SUCCESS)
        *command->acquired = command->kind == ACQUIRE;
    return error;
}

struct work command_on_list(struct test_env env, enum command_kind kind, const void *objects, cl_uint count)
{
    struct command command = { .kind = kind, .count = count };
    if (objects)
        command.objects = memcpy(scratch((count + 1) * sizeof(void *)), objects, count * sizeof(void *));
    return (struct work){ .queue = env.queue, .enqueue = enqueue, .data = scratch_copy(&command, sizeof command) };
}

struct work command_on(struct test_env env, enum command_kind kind, void *object)
{
    return command_on_list(env, kind, &object, 1);
}

struct command *command_of(struct work work)
{
    return work.data;
}

const char *command_function(enum command_kind kind)
{
    static const char *const functions[] = {
        [SIGNAL] = "clEnqueueSignalSemaphoresKHR",
        [WAIT] = "clEnqueueWaitSemaphoresKHR",
        [ACQUIRE] = "clEnqueueAcquireExternalMemObjectsKHR",
        [RELEASE] = "clEnqueueReleaseExternalMemObjectsKHR",
    };
    return functions[kind];
}

cl_int enqueue_command(struct work work)
{
    return enqueue(&work, NULL);
}

struct test_outcome submit(struct work work)
{
    TRY(enqueue_command(work));
    return outcome_of(clFlush(work.queue));
}

struct test_outcome execute(struct work work)
{
    /* The specification ties the state of a semaphore to the command's event. */
    cl_event event = NULL;
    TRY(enqueue(&work, &event));
    TRY(clFinish(work.queue));
    return event ? outcome_of(clWaitForEvents(1, &event)) : OUTCOME_OK;
}

struct test_outcome execute_with_list_reused(struct test_env env, struct work work, void *other)
{
    cl_event gate;
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    if (is_enqueued(held))
        command_of(work)->objects[0] = other;
    else
        log_info("the call had not returned, so its list was not reused");
    TRY(open_gate(gate));
    return finish_background(held);
}

cl_int try_command(struct work work)
{
    cl_int error = enqueue_command(work);
    if (error == CL_SUCCESS && work.queue)
        clFinish(work.queue);
    return error;
}
