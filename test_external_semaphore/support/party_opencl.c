#include "descriptors.h"
#include "gates.h"
#include "party.h"

struct held_signal {
    cl_semaphore_khr semaphore;
    cl_event gate; /* NULL while no signal is begun */
    struct background *background;
};

cl_semaphore_khr opencl_semaphore(struct end end)
{
    return (cl_semaphore_khr)(uintptr_t)end.semaphore;
}

static void create(struct side side, const cl_properties *properties, struct request *request)
{
    request->semaphore = (uintptr_t)create_semaphore(side.context, properties, &request->error);
    if (!request->semaphore && request->error == CL_SUCCESS)
        request->error = CL_INVALID_SEMAPHORE_KHR;
}

/* The driver gets a copy, which shows that the handle survives dup() and close(). */
static void import(struct side side, cl_semaphore_khr semaphore, struct request *request)
{
    int fd = fd_copy(request->fd);
    fd_close(request->fd);
    if (request->action == REIMPORT)
        request->error = reimport_sync_fd(semaphore, NULL, fd);
    else
        create(side, PROPERTIES(BINARY_TYPE, request->type, FD_PROPERTY(fd)), request);
    if (request->error != CL_SUCCESS)
        fd_close(fd);
}

/* A failure inside the helpers has its finding already, which CL_BLOCKED says. */
static cl_int begin_signal(struct side side, struct held_signal *held, bool *pending)
{
    struct command command = signal_of(side, &held->semaphore);
    held->gate = shut_gate(side, BY_EARLIER_WORK, &command);
    if (!held->gate)
        return CL_BLOCKED;
    held->background = side_enqueue_in_background((struct background){ .command = command });
    *pending = task_ends_within(held->background->task, 0);
    return *pending && !held->background->enqueued ? CL_BLOCKED : CL_SUCCESS;
}

static cl_int run(struct command command)
{
    cl_int error = enqueue(command, NULL);
    return error == CL_SUCCESS ? clFinish(command.queue) : error;
}

static cl_int end_signal(struct side side, struct held_signal *held, cl_semaphore_khr semaphore)
{
    cl_event gate = held->gate;
    held->gate = NULL;
    if (!gate)
        return run(signal_of(side, &semaphore));
    return side_open_gate(gate) && side_finish_background(held->background) ? CL_SUCCESS : CL_BLOCKED;
}

static void perform(struct party *party, struct request *request)
{
    struct side side = party->side;
    struct held_signal *held = party->state;
    cl_semaphore_khr semaphore = opencl_semaphore((struct end){ .semaphore = request->semaphore });
    switch (request->action) {
    case CREATE_EXPORTABLE:
        create(side, PROPERTIES(BINARY_TYPE, EXPORT_TYPES(request->type)), request);
        break;
    case EXPORT:
        request->fd = CLOSED_FD;
        request->error = get_semaphore_handle(semaphore, side.device, request->type, sizeof(int), &request->fd, NULL);
        break;
    case IMPORT:
    case REIMPORT:
        import(side, semaphore, request);
        break;
    case DESTROY:
        request->error = destroy_semaphore(semaphore);
        break;
    case READ_PAYLOAD:
        request->payload = payload_of(semaphore);
        break;
    case BEGIN_SIGNAL:
        held->semaphore = semaphore;
        request->error = begin_signal(side, held, &request->pending);
        break;
    case END_SIGNAL:
        request->error = end_signal(side, held, semaphore);
        break;
    case AWAIT:
        request->error = run(wait_for(side, &semaphore));
        break;
    }
}

int opencl_party(struct side side, const char *name, struct party **party)
{
    *party = scratch(sizeof **party);
    **party = (struct party){
        .kind = OPENCL_PARTY, .name = name, .perform = perform, .state = scratch(sizeof(struct held_signal))
    };
    return with_new_queue(side, 0, &(*party)->side);
}
