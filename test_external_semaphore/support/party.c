#include "party.h"

#include "descriptors.h"

SHARED_RULE(external_semaphore_exported, .level = MUST, .spec = "api#clGetSemaphoreHandleForTypeKHR",
            .text = "A handle type in the device's export list can be asked for at creation, and gives a handle.");
SHARED_RULE(external_semaphore_imported, .level = MUST, .spec = "api#external-semaphore-handle-types",
            .text = "A valid handle of a type in the device's import list can be imported, waited on and signaled.");
SHARED_RULE(external_semaphore_handle_usable, .level = MUST, .spec = "api#external-semaphore-handle-types",
            .text = "Compatible APIs and other processes can use an exported handle.");
SHARED_RULE(sync_fd_reimported, .level = MUST, .spec = "api#clReImportSemaphoreSyncFdKHR",
            .text = "A semaphore that was imported from a sync fd takes another, and then stands for that one.",
            .binds = "cl_khr_external_semaphore_sync_fd 0.9.2 and later");

static const struct {
    const char *function;
    const char *doing;
    const struct rule *rule; /* NULL for a prerequisite */
} actions[] = {
    [CREATE_EXPORTABLE] = { CREATE_SEMAPHORE, "creating an exportable semaphore", &rule_external_semaphore_exported },
    [EXPORT] = { "clGetSemaphoreHandleForTypeKHR", "exporting", &rule_external_semaphore_exported },
    [IMPORT] = { CREATE_SEMAPHORE, "importing", &rule_external_semaphore_imported },
    [REIMPORT] = { "clReImportSemaphoreSyncFdKHR", "importing again", &rule_sync_fd_reimported },
    [DESTROY] = { "clReleaseSemaphoreKHR", "releasing a shared semaphore", NULL },
    [READ_PAYLOAD] = { "clGetSemaphoreInfoKHR", "reading a shared semaphore's payload", NULL },
    [BEGIN_SIGNAL] = { "clEnqueueSignalSemaphoresKHR", "enqueueing the signal of a shared semaphore", NULL },
    [END_SIGNAL] = { "clEnqueueSignalSemaphoresKHR", "signaling a shared semaphore", NULL },
    [AWAIT] = { "clEnqueueWaitSemaphoresKHR", "waiting on a shared semaphore", NULL },
};

const char *action_function(enum action action)
{
    return actions[action].function;
}

struct test_outcome needs_handle_type(cl_device_id device, cl_uint type)
{
    if (!exports_semaphores(device, type) && !imports_semaphores(device, type))
        return SKIPPED("the device neither imports nor exports %s", semaphore_type_text(type));
    return has_descriptors() ? OUTCOME_OK : SKIPPED("file descriptors are tested on Linux only");
}

struct test_outcome needs_direction(cl_device_id device, cl_uint type, bool importing)
{
    TRY(needs_handle_type(device, type));
    if (!(importing ? imports_semaphores : exports_semaphores)(device, type))
        return SKIPPED("the device does not %s %s", importing ? "import" : "export", semaphore_type_text(type));
    return OUTCOME_OK;
}

struct test_outcome exporting_party(struct test_env env, cl_uint type, struct party *party)
{
    return exports_semaphores(env.device, type) ? opencl_party(env, "the exporter", party)
                                                : vulkan_party(env, type, true, party);
}

/* The semaphore is the fd itself. */
static void perform_polling(MAYBE_UNUSED const struct party *party, struct request *request)
{
    if (request->action == IMPORT)
        request->semaphore = scratch_copy(&request->fd, sizeof request->fd);
    if (request->action == AWAIT) {
        int fd = *(const int *)request->semaphore;
        call_enter("poll");
        request->error = fd == -1 || fd_await_readable(fd) ? CL_SUCCESS : CL_INVALID_VALUE;
        call_leave();
        fd_close(fd);
    }
}

struct party polling_party(void)
{
    return (struct party){ .kind = POLLING_PARTY, .name = "poll()", .perform = perform_polling };
}

static struct test_outcome judge_opencl_request(struct party party, const struct request *request)
{
    const char *type = semaphore_type_text(request->type);
    const char *doing = text("%s in %s", actions[request->action].doing, party.name);
    const struct rule *rule = actions[request->action].rule;
    struct test_outcome outcome = OUTCOME_OK;
    if (request->error != CL_SUCCESS)
        outcome = FAILED_WITH(request->error, "%s from %s", error_text(request->error), doing);
    else if (request->action == EXPORT && !fd_is_open(request->fd) && (request->type != SYNC_FD || request->fd != -1))
        outcome = WRONG("%s, which is no open file descriptor", request->fd == -1 ? "-1" : "a number");
    /* The call may have been made on another thread, or in another process. */
    outcome.call = action_function(request->action);
    if (!rule)
        return outcome;
    TRY(stop_unless(check_outcome_by(rule, type, text("success at %s", doing), outcome)));
    if (request->action == EXPORT || request->action == IMPORT)
        note_exercised(request->type == SYNC_FD ? SYNC_FDS : OPAQUE_FDS);
    return OUTCOME_OK;
}

struct test_outcome judge_request(struct party party, const struct request *request)
{
    const char *doing = actions[request->action].doing;
    const cl_int error = request->error;
    if (error != PEER_LOST && party.kind == OPENCL_PARTY)
        return judge_opencl_request(party, request);
    if (error != PEER_LOST && request->action != (party.kind == VULKAN_PARTY ? IMPORT : AWAIT))
        return error == 0 ? OUTCOME_OK : SKIPPED("%s failed at %s, with VkResult %d", party.name, doing, error);
    const char *failure = party.kind == VULKAN_PARTY ? text("VkResult %d", error) : "an error";
    return stop_unless(check_that(external_semaphore_handle_usable, semaphore_type_text(request->type), error == 0,
                                  text("%s succeeds at %s", party.name, doing),
                                  error == PEER_LOST ? "its process ended" : failure));
}

struct test_outcome begin_action(cl_uint type, enum action action)
{
    return stop_unless(step_begin_shared(semaphore_type_text(type), actions[action].doing));
}

struct test_outcome request_of(struct end *end, enum action action, struct request *request)
{
    *request = (struct request){ .action = action, .type = end->type, .semaphore = end->semaphore, .fd = request->fd };
    bool is_step = end->party.kind == OPENCL_PARTY && !end->party.is_remote && actions[action].rule;
    if (is_step)
        TRY(begin_action(end->type, action));
    end->party.perform(&end->party, request);
    if (is_step)
        step_end();
    end->semaphore = request->semaphore;
    return judge_request(end->party, request);
}

struct test_outcome act(struct end *end, enum action action)
{
    return request_of(end, action, &(struct request){ .fd = -1 });
}

struct test_outcome new_exportable(struct party party, cl_uint type, struct end *end)
{
    *end = (struct end){ party, type, NULL };
    return act(end, CREATE_EXPORTABLE);
}

struct test_outcome export_fd(struct end *end, int *fd)
{
    struct request request = { .fd = -1 };
    TRY(request_of(end, EXPORT, &request));
    *fd = request.fd;
    return OUTCOME_OK;
}

struct test_outcome import_fd(struct party party, cl_uint type, int fd, struct end *end)
{
    *end = (struct end){ party, type, NULL };
    return request_of(end, IMPORT, &(struct request){ .fd = fd });
}

struct test_outcome share(struct end *from, struct party party, struct end *to)
{
    int fd = -1;
    TRY(export_fd(from, &fd));
    return import_fd(party, from->type, fd, to);
}

cl_ulong payload_at(const struct end *end)
{
    struct request request = { .action = READ_PAYLOAD, .semaphore = end->semaphore, .fd = -1, .payload = NO_PAYLOAD };
    end->party.perform(&end->party, &request);
    return request.payload;
}

struct test_outcome export_after_signal(struct party exporter, cl_uint type, struct end *source, int *fd)
{
    TRY(new_exportable(exporter, type, source));
    TRY(act(source, END_SIGNAL));
    return export_fd(source, fd);
}
