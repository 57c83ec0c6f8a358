#include "descriptors.h"
#include "party.h"

static void create(struct test_env env, const cl_properties *properties, struct request *request)
{
    request->semaphore = clCreateSemaphoreWithPropertiesKHR(env.context, properties, &request->error);
    if (!request->semaphore && request->error == CL_SUCCESS)
        request->error = CL_INVALID_SEMAPHORE_KHR;
}

/* The driver gets a copy, which shows that the handle survives dup() and close(). */
static void import(struct test_env env, struct request *request)
{
    int fd = fd_copy(request->fd);
    fd_close(request->fd);
    if (request->action == REIMPORT)
        request->error = clReImportSemaphoreSyncFdKHR(request->semaphore, NULL, fd);
    else
        create(env, PROPERTIES(BINARY_TYPE, request->type, FD_PROPERTY(fd)), request);
    if (request->error != CL_SUCCESS)
        fd_close(fd);
}

static struct test_outcome begin_signal(struct test_env env, struct held_signal *held, struct request *request)
{
    held->semaphore = request->semaphore;
    TRY(hold_signal(env, BY_EARLIER_WORK, held));
    request->pending = is_enqueued(held->background);
    return OUTCOME_OK;
}

static struct test_outcome run(struct work work)
{
    TRY(enqueue_command(work));
    return outcome_of(clFinish(work.queue));
}

static struct test_outcome end_signal(struct test_env env, struct held_signal *held, cl_semaphore_khr semaphore)
{
    cl_event gate = held->gate; /* NULL while no signal is begun */
    held->gate = NULL;
    if (!gate)
        return run(command_on(env, SIGNAL, semaphore));
    TRY(open_gate(gate));
    return finish_background(held->background);
}

static void perform(const struct party *party, struct request *request)
{
    const struct test_env env = party->env;
    cl_semaphore_khr semaphore = request->semaphore;
    switch (request->action) {
    case CREATE_EXPORTABLE:
        create(env, PROPERTIES(BINARY_TYPE, EXPORT_TYPES(request->type)), request);
        break;
    case EXPORT:
        request->fd = CLOSED_FD;
        request->error =
            clGetSemaphoreHandleForTypeKHR(semaphore, env.device, request->type, sizeof(int), &request->fd, NULL);
        break;
    case IMPORT:
    case REIMPORT:
        import(env, request);
        break;
    case DESTROY:
        request->error = clReleaseSemaphoreKHR(semaphore);
        break;
    case READ_PAYLOAD:
        request->payload = payload_of(semaphore);
        break;
    case BEGIN_SIGNAL:
        request->error = begin_signal(env, party->state, request).error;
        break;
    case END_SIGNAL:
        request->error = end_signal(env, party->state, semaphore).error;
        break;
    case AWAIT:
        request->error = run(command_on(env, WAIT, semaphore)).error;
        break;
    }
}

struct test_outcome opencl_party(struct test_env env, const char *name, struct party *party)
{
    *party = (struct party){
        .kind = OPENCL_PARTY, .name = name, .perform = perform, .env = env, .state = scratch(sizeof(struct held_signal))
    };
    return use_new_queue(&party->env, 0);
}
