/* A party in another process. Requests and file descriptors travel over a socket. */
#include "descriptors.h"
#include "party.h"

struct greeting {
    enum party_kind kind;
    cl_uint type;
};

static int party_for(cl_device_id device, struct greeting greeting, struct party **party)
{
    struct side side = { .device = device };
    if (greeting.kind == POLLING_PARTY)
        return polling_party(party);
    if (!device)
        return TEST_FAIL;
    if (greeting.kind == VULKAN_PARTY)
        return vulkan_party(side, greeting.type, false, party);
    test_step(prepare_semaphores(side));
    test_step(in_new_context(device, &side));
    return opencl_party(side, "the peer", party);
}

PEER_ROLE(semaphore_party)
{
    struct greeting greeting;
    struct party *party = NULL;
    int fd = -1;
    if (!channel_receive(channel, &greeting, sizeof greeting, &fd))
        return;
    int result = party_for(device, greeting, &party);
    if (!channel_send(channel, &result, sizeof result, -1) || result != TEST_PASS)
        return;
    struct request request;
    while (channel_receive(channel, &request, sizeof request, &fd)) {
        request.fd = fd;
        party->perform(party, &request);
        /* Findings made here reach nobody, so a failure must not pass for one that has been recorded. */
        if (request.error == CL_BLOCKED)
            request.error = CL_INVALID_OPERATION;
        channel_send(channel, &request, sizeof request, -1);
    }
}

static void perform(struct party *party, struct request *request)
{
    static const char *const calls[] = {
        [IMPORT] = CREATE_SEMAPHORE,
        [READ_PAYLOAD] = GET_SEMAPHORE_INFO,
        [BEGIN_SIGNAL] = "clEnqueueSignalSemaphoresKHR",
        [END_SIGNAL] = "clEnqueueSignalSemaphoresKHR",
        [AWAIT] = "clEnqueueWaitSemaphoresKHR",
    };
    const char *call = party->kind == OPENCL_PARTY ? calls[request->action] : NULL;
    int fd = request->action == IMPORT ? request->fd : -1;
    bool sent = channel_send(party->state, request, sizeof *request, fd);
    fd_close(fd);
    call_enter(call ? call : party->name);
    if (!sent || !channel_receive(party->state, request, sizeof *request, &fd))
        request->error = PEER_LOST;
    call_leave();
}

int peer_party(struct side side, enum party_kind kind, cl_uint type, struct party **party)
{
    static const char *const names[] = {
        [OPENCL_PARTY] = "another process",
        [VULKAN_PARTY] = "Vulkan in another process",
        [POLLING_PARTY] = "poll() in another process",
    };
    /* Trying Vulkan here first gives the reason if it cannot serve. */
    if (kind == VULKAN_PARTY)
        test_step(vulkan_party(side, type, false, party));
    struct greeting greeting = { kind, type };
    struct channel *channel = peer_start("semaphore_party", side.device);
    int result = TEST_FAIL;
    int fd = -1;
    if (!channel)
        return skip_test("no second process could be started");
    if (!channel_send(channel, &greeting, sizeof greeting, -1) ||
        !channel_receive(channel, &result, sizeof result, &fd))
        return judge_request(&(struct party){ .name = names[kind] },
                             &(struct request){ .action = IMPORT, .type = type, .error = PEER_LOST });
    /* A device may be reserved for one process. */
    if (result != TEST_PASS)
        return skip_test("a second process could not use the device");
    *party = scratch(sizeof **party);
    **party = (struct party){
        .kind = kind, .is_remote = true, .name = names[kind], .perform = perform, .side = side, .state = channel
    };
    return TEST_PASS;
}
