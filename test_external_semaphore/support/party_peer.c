/* A party in another process. Requests and file descriptors travel over a socket. */
#include "descriptors.h"
#include "party.h"

struct greeting {
    enum party_kind kind;
    cl_uint type;
};

static struct test_outcome party_for(cl_device_id device, struct greeting greeting, struct party *party)
{
    struct test_env env = { .device = device };
    *party = polling_party();
    if (greeting.kind == POLLING_PARTY)
        return OUTCOME_OK;
    TRY(stop_unless(device));
    if (greeting.kind == VULKAN_PARTY)
        return vulkan_party(env, greeting.type, false, party);
    TRY(needs_own_context(&env));
    return opencl_party(env, "the peer", party);
}

PEER_ROLE(semaphore_party)
{
    struct greeting greeting;
    struct party party;
    int fd = -1;
    if (!channel_receive(channel, &greeting, sizeof greeting, &fd))
        return;
    bool ready = party_for(device, greeting, &party).kind == OUTCOME_SUCCEEDED;
    if (!channel_send(channel, &ready, sizeof ready, -1) || !ready)
        return;
    struct request request;
    while (channel_receive(channel, &request, sizeof request, &fd)) {
        request.fd = fd;
        party.perform(&party, &request);
        /* Findings made here reach nobody, so a failure must not pass for one that has been recorded. */
        if (request.error == CL_BLOCKED)
            request.error = CL_INVALID_OPERATION;
        channel_send(channel, &request, sizeof request, -1);
    }
}

static void perform(const struct party *party, struct request *request)
{
    int fd = request->action == IMPORT ? request->fd : -1;
    bool sent = channel_send(party->state, request, sizeof *request, fd);
    fd_close(fd);
    call_enter(party->kind == OPENCL_PARTY ? action_function(request->action) : party->name);
    if (!sent || !channel_receive(party->state, request, sizeof *request, &fd))
        request->error = PEER_LOST;
    call_leave();
}

struct test_outcome peer_party(struct test_env env, enum party_kind kind, cl_uint type, struct party *party)
{
    static const char *const names[] = {
        [OPENCL_PARTY] = "another process",
        [VULKAN_PARTY] = "Vulkan in another process",
        [POLLING_PARTY] = "poll() in another process",
    };
    /* Trying Vulkan here first gives the reason if it cannot serve. */
    if (kind == VULKAN_PARTY)
        TRY(vulkan_party(env, type, false, party));
    struct greeting greeting = { kind, type };
    struct channel *channel = peer_start("semaphore_party", env.device);
    if (!channel)
        return SKIPPED("no second process could be started");
    *party = (struct party){
        .kind = kind, .is_remote = true, .name = names[kind], .perform = perform, .env = env, .state = channel
    };
    bool ready = false;
    int fd = -1;
    if (!channel_send(channel, &greeting, sizeof greeting, -1) || !channel_receive(channel, &ready, sizeof ready, &fd))
        return judge_request(*party, &(struct request){ .action = IMPORT, .type = type, .error = PEER_LOST });
    /* A device may be reserved for one process. */
    return ready ? OUTCOME_OK : SKIPPED("a second process could not use the device");
}
