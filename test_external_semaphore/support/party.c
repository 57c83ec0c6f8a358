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

int prepare_handle_type(struct side side, cl_uint type)
{
    bool exports = exports_semaphores(side.device, type);
    if (!exports && !imports_semaphores(side.device, type))
        return skip_test("the device neither imports nor exports %s", semaphore_type_text(type));
    if (!has_descriptors())
        return skip_test("file descriptors are tested on Linux only");
    return !exports || load_functions(device_platform(side.device), EXPORT_FUNCTIONS) ? TEST_PASS : TEST_FAIL;
}

int exporting_party(struct side side, cl_uint type, struct party **party)
{
    return exports_semaphores(side.device, type) ? opencl_party(side, "the exporter", party)
                                                 : vulkan_party(side, type, true, party);
}

static void perform_polling(MAYBE_UNUSED struct party *party, struct request *request)
{
    /* The semaphore is the fd itself. */
    if (request->action == IMPORT)
        request->semaphore = FD_PROPERTY(request->fd);
    int fd = (int)(cl_long)request->semaphore;
    if (request->action == AWAIT) {
        call_enter("poll");
        request->error = fd == -1 || fd_await_readable(fd) ? CL_SUCCESS : CL_INVALID_VALUE;
        call_leave();
        fd_close(fd);
    }
}

int polling_party(struct party **party)
{
    *party = scratch(sizeof **party);
    **party = (struct party){ .kind = POLLING_PARTY, .name = "poll()", .perform = perform_polling };
    return TEST_PASS;
}

int judge_request(const struct party *party, const struct request *request)
{
    static const struct {
        const char *doing;
        const struct rule *rule;
    } actions[] = {
        [CREATE_EXPORTABLE] = { "creating an exportable semaphore", &rule_external_semaphore_exported },
        [EXPORT] = { "exporting", &rule_external_semaphore_exported },
        [IMPORT] = { "importing", &rule_external_semaphore_imported },
        [REIMPORT] = { "importing again", &rule_sync_fd_reimported },
        [DESTROY] = { "releasing a shared semaphore", NULL },
        [READ_PAYLOAD] = { "reading a shared semaphore's payload", NULL },
        [BEGIN_SIGNAL] = { "enqueueing the signal of a shared semaphore", NULL },
        [END_SIGNAL] = { "signaling a shared semaphore", NULL },
        [AWAIT] = { "waiting on a shared semaphore", NULL },
    };
    const char *type = semaphore_type_text(request->type);
    const char *doing = actions[request->action].doing;
    const struct rule *rule = actions[request->action].rule;
    cl_int error = request->error;
    bool foreign = party->kind != OPENCL_PARTY;
    bool passed = true;
    if (error == PEER_LOST)
        passed = check_that(external_semaphore_handle_usable, type, false,
                            text("%s lives through %s", party->name, doing), "its process ended");
    else if (foreign && request->action == (party->kind == VULKAN_PARTY ? IMPORT : AWAIT))
        passed = check_that(external_semaphore_handle_usable, type, error == 0, text("%s takes it", party->name),
                            party->kind == VULKAN_PARTY ? text("VkResult %d", error) : "an error");
    else if (foreign && error != 0)
        return skip_test("%s failed at %s, with VkResult %d", party->name, doing, error);
    else if (!foreign && rule)
        passed = check_error_among(rule, type, text("%s in %s", doing, party->name), error,
                                   (const cl_int[]){ CL_SUCCESS }, 1, __FILE__, __LINE__);
    else if (!foreign)
        passed = succeeded(error, doing);
    if (passed && !foreign && request->action == EXPORT)
        passed = check_that(external_semaphore_exported, type,
                            fd_is_open(request->fd) || (request->type == SYNC_FD && request->fd == -1),
                            "an open file descriptor", text("%d", request->fd));
    if (passed && !foreign && (request->action == EXPORT || request->action == IMPORT))
        note_exercised(request->type == SYNC_FD ? SYNC_FDS : OPAQUE_FDS);
    return passed ? TEST_PASS : TEST_FAIL;
}

int request_of(struct end *end, enum action action, struct request *request)
{
    *request = (struct request){ .action = action, .type = end->type, .semaphore = end->semaphore, .fd = request->fd };
    end->party->perform(end->party, request);
    end->semaphore = request->semaphore;
    return judge_request(end->party, request);
}

int act(struct end *end, enum action action)
{
    return request_of(end, action, &(struct request){ .fd = -1 });
}

int new_exportable(struct party *party, cl_uint type, struct end *end)
{
    *end = (struct end){ party, type, 0 };
    return act(end, CREATE_EXPORTABLE);
}

int export_fd(struct end *end, int *fd)
{
    struct request request = { .fd = -1 };
    int result = request_of(end, EXPORT, &request);
    *fd = request.fd;
    return result;
}

int import_fd(struct party *party, cl_uint type, int fd, struct end *end)
{
    *end = (struct end){ party, type, 0 };
    return request_of(end, IMPORT, &(struct request){ .fd = fd });
}

int share(struct end *from, struct party *party, struct end *to)
{
    int fd = -1;
    test_step(export_fd(from, &fd));
    return import_fd(party, from->type, fd, to);
}

int signal_now(struct end *end)
{
    return act(end, END_SIGNAL);
}

cl_ulong payload_at(const struct end *end)
{
    struct request request = { .action = READ_PAYLOAD, .semaphore = end->semaphore, .fd = -1, .payload = UINT64_MAX };
    end->party->perform(end->party, &request);
    return request.payload;
}

int export_after_signal(struct party *exporter, cl_uint type, struct end *source, int *fd)
{
    test_step(new_exportable(exporter, type, source));
    test_step(signal_now(source));
    return export_fd(source, fd);
}
