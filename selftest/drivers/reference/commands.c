/* A command is two markers with a thread between them: the first says that its turn has come, and the second waits for
   a user event that the thread completes. So no call blocks. */
#include <pthread.h>
#include <stdlib.h>

#include "reference.h"

struct command {
    cl_event *turn; /* all must complete first */
    cl_uint turn_count;
    cl_event done;
    void **objects;
    void *const *callers_objects; /* NULL, but under a fault that reads them late */
    cl_uint count;
    void (*action)(void *object);
    void (*drop)(void *object);
};

/* What the application's events say in place of "marker", for as long as it holds them. */
static struct disguise {
    cl_event event;
    cl_command_type type;
    cl_command_queue queue;
    cl_uint references;
    struct disguise *next;
} * disguises;
static pthread_mutex_t disguise_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_semaphore_command(const struct enqueuing *call)
{
    return call->type == CL_COMMAND_SEMAPHORE_WAIT_KHR || call->type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
}

static cl_int check_event(const struct enqueuing *call, cl_event event)
{
    bool semaphores = is_semaphore_command(call);
    cl_context context = NULL;
    cl_int status = CL_COMPLETE;
    if (!event)
        return refusal(semaphores ? "semaphore_null_event_code" : "memory_null_event_code", CL_INVALID_EVENT_WAIT_LIST);
    driver.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL);
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (context != call->context)
        return refusal("semaphore_foreign_event_code", CL_INVALID_CONTEXT);
    if (status < 0)
        return refusal(semaphores ? "semaphore_failed_event_code" : "memory_failed_event_code",
                       CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    return CL_SUCCESS;
}

cl_int check_enqueuing(struct enqueuing *call)
{
    bool semaphores = is_semaphore_command(call);
    if (!call->queue)
        return refusal(semaphores ? "semaphore_null_queue_code" : "memory_null_queue_code", CL_INVALID_COMMAND_QUEUE);
    driver.clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &call->context, NULL);
    driver.clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &call->device, NULL);
    if (call->events && call->event_count == 0 && semaphores && does("semaphore_takes_event_list_without_count"))
        call->events = NULL;
    if (!call->events != (call->event_count == 0))
        return CL_INVALID_EVENT_WAIT_LIST;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < call->event_count && error == CL_SUCCESS; i++)
        error = check_event(call, call->events[i]);
    return error;
}

static void *run_command(void *argument)
{
    struct command *command = argument;
    for (cl_uint i = 0; i < command->turn_count; i++) {
        driver.clWaitForEvents(1, &command->turn[i]);
        driver.clReleaseEvent(command->turn[i]);
    }
    for (cl_uint i = 0; i < command->count; i++)
        command->action((command->callers_objects ? command->callers_objects : command->objects)[i]);
    for (cl_uint i = 0; i < command->count; i++)
        command->drop(command->objects[i]);
    cl_event done = command->done;
    free(command->turn);
    free(command->objects);
    free(command);
    driver.clSetUserEventStatus(done, CL_COMPLETE);
    driver.clReleaseEvent(done);
    return NULL;
}

static bool is_out_of_order(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

static const char *by_type(const struct enqueuing *call, const char *wait, const char *signal, const char *memory)
{
    if (!is_semaphore_command(call))
        return memory;
    return call->type == CL_COMMAND_SEMAPHORE_WAIT_KHR ? wait : signal;
}

static void await_turn(const struct enqueuing *call, bool jumps_queue, struct command *command)
{
    cl_uint count = call->event_count;
    if (count > 1 && does(by_type(call, "wait_heeds_first_event_only", "signal_heeds_first_event_only",
                                  "acquire_heeds_first_event_only")))
        count = 1;
    if (jumps_queue) {
        command->turn = copy_of(call->events, count * sizeof(cl_event));
        for (; command->turn_count < count; command->turn_count++)
            driver.clRetainEvent(call->events[command->turn_count]);
        return;
    }
    /* A marker without events waits for all before it, which an out-of-order queue does not ask for. */
    cl_event nothing = driver.clCreateUserEvent(call->context, NULL);
    driver.clSetUserEventStatus(nothing, CL_COMPLETE);
    command->turn = layer_reallocate(NULL, sizeof(cl_event));
    command->turn_count = 1;
    driver.clEnqueueMarkerWithWaitList(call->queue, count ? count : 1, count ? call->events : &nothing, command->turn);
    driver.clReleaseEvent(nothing);
}

static void add_disguise(cl_event event, const struct enqueuing *call)
{
    struct disguise disguise = { .event = event, .type = call->type, .queue = call->queue, .references = 1 };
    if (does(by_type(call, "wait_is_a_marker", "signal_is_a_marker", "acquire_is_a_marker")))
        disguise.type = CL_COMMAND_MARKER;
    pthread_mutex_lock(&disguise_lock);
    disguise.next = disguises;
    disguises = copy_of(&disguise, sizeof disguise);
    pthread_mutex_unlock(&disguise_lock);
}

cl_int submit_command(struct enqueuing call, cl_uint count, const void *objects, void (*action)(void *object),
                      void (*drop)(void *object))
{
    bool waits = call.type == CL_COMMAND_SEMAPHORE_WAIT_KHR;
    bool jumps_queue =
        does(by_type(&call, "wait_jumps_the_queue", "signal_jumps_the_queue", "acquire_jumps_the_queue")) ||
        (!waits && is_out_of_order(call.queue) && does("signal_jumps_a_barrier")) ||
        (waits && is_out_of_order(call.queue) && does("wait_trusts_its_own_queue"));
    bool holds_queue = is_semaphore_command(&call) ? !waits || !does("wait_lets_later_work_pass")
                                                   : !call.event_count || !does("acquire_lets_later_work_pass");
    struct command prepared = { .done = driver.clCreateUserEvent(call.context, NULL),
                                .objects = copy_of(objects, count * sizeof(void *)),
                                .count = count,
                                .action = action,
                                .drop = drop };
    if (call.event_count > 0 &&
        (does("semaphore_list_read_late") ||
         does(call.type == CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR ? "acquire_list_read_late"
                                                                       : "release_list_read_late")))
        prepared.callers_objects = objects;
    await_turn(&call, jumps_queue || (!holds_queue && !waits), &prepared);

    cl_event event = prepared.done;
    if (jumps_queue || !holds_queue)
        driver.clRetainEvent(event);
    if (holds_queue)
        driver.clEnqueueMarkerWithWaitList(call.queue, 1, &prepared.done, jumps_queue ? NULL : &event);
    if (call.event) {
        add_disguise(event, &call);
        *call.event = event;
    } else {
        driver.clReleaseEvent(event);
    }

    struct command *command = copy_of(&prepared, sizeof prepared);
    pthread_t thread;
    if (is_semaphore_command(&call) && (does("enqueue_blocks") || does(waits ? "wait_blocks" : "signal_blocks")))
        run_command(command);
    else if (pthread_create(&thread, NULL, run_command, command) != 0 || pthread_detach(thread) != 0)
        layer_fail("cannot start a thread", "for a command");
    return CL_SUCCESS;
}

/* Adds to the count of the event's references, and gives its disguise; that has no event if there is none. */
static struct disguise count_references(cl_event event, int change)
{
    struct disguise found = { 0 };
    pthread_mutex_lock(&disguise_lock);
    struct disguise **link = &disguises;
    while (*link && (*link)->event != event)
        link = &(*link)->next;
    if (*link) {
        (*link)->references += (cl_uint)change;
        found = **link;
        if (found.references == 0) {
            free(*link);
            *link = found.next;
        }
    }
    pthread_mutex_unlock(&disguise_lock);
    return found;
}

static cl_int CL_API_CALL retain_event(cl_event event)
{
    count_references(event, 1);
    return below.clRetainEvent(event);
}

static cl_int CL_API_CALL release_event(cl_event event)
{
    count_references(event, -1);
    return below.clReleaseEvent(event);
}

static cl_int CL_API_CALL event_info(cl_event event, cl_event_info query, size_t size, void *value, size_t *size_ret)
{
    struct disguise disguise = count_references(event, 0);
    if (disguise.event && query == CL_EVENT_COMMAND_TYPE)
        return give_answer(&disguise.type, sizeof disguise.type, size, value, size_ret);
    if (disguise.event && query == CL_EVENT_COMMAND_QUEUE)
        return give_answer(&disguise.queue, sizeof(cl_command_queue), size, value, size_ret);
    return below.clGetEventInfo(event, query, size, value, size_ret);
}

/* PoCL 3.1 gives a size for any name. */
static cl_int CL_API_CALL profiling_info(cl_event event, cl_profiling_info query, size_t size, void *value,
                                         size_t *size_ret)
{
    if (count_references(event, 0).event &&
        (query < CL_PROFILING_COMMAND_QUEUED || query > CL_PROFILING_COMMAND_COMPLETE))
        return CL_INVALID_VALUE;
    return below.clGetEventProfilingInfo(event, query, size, value, size_ret);
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties, cl_int *error)
{
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) && does("out_of_order_queue_runs_in_order"))
        properties ^= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return below.clCreateCommandQueue(context, device, properties, error);
}

void install_commands(void)
{
    HOOK(clRetainEvent, retain_event);
    HOOK(clReleaseEvent, release_event);
    HOOK(clGetEventInfo, event_info);
    HOOK(clGetEventProfilingInfo, profiling_info);
    HOOK(clCreateCommandQueue, create_queue);
}
