/* Peers: processes that a test starts, to run one function on its device. */
#include "allocate.h"
#include "clconform/cleanup.h"
#include "discovery.h"
#include "matching.h"
#include "peer_link.h"
#include "worker.h"

#include <stdio.h>

struct assignment {
    struct place place;
    char role[64];
    char library[4096];
};

static struct peer_role *roles;

void peer_role_add(struct peer_role *role)
{
    role->next = roles;
    roles = role;
}

static void end_peer(void *channel)
{
    peer_link_end(channel);
}

struct channel *peer_start(const char *role, cl_device_id device)
{
    struct assignment assignment = { .place = full_record(device_record(device))->place };
    snprintf(assignment.role, sizeof assignment.role, "%s", role);
    snprintf(assignment.library, sizeof assignment.library, "%s", worker.library);
    struct channel *channel = peer_link_start(PEER_ARGUMENT);
    if (!channel)
        return NULL;
    release_later(end_peer, channel);
    channel_send(channel, &assignment, sizeof assignment, -1); /* a peer that has gone shows in its first answer */
    return channel;
}

static void drop_events(MAYBE_UNUSED void *data, MAYBE_UNUSED const char *events, MAYBE_UNUSED size_t size)
{
}

int peer_main(void)
{
    static struct trail trail;
    static struct assignment assignment;
    struct channel *channel = peer_link_attach();
    int fd = -1;
    if (!channel || !channel_receive(channel, &assignment, sizeof assignment, &fd)) {
        fputs("clconform: only a test can start a peer\n", stderr);
        return 2;
    }
    worker_begin(&trail, drop_events, NULL);
    worker_obey(&(struct message){ .kind = SET_UP, .name = assignment.library, .subject = "" });
    worker.job.place = assignment.place;

    const struct peer_role *role = roles;
    while (role && !strings_equal(role->name, assignment.role))
        role = role->next;
    const struct full_record *record = discover_place(assignment.place);
    if (record)
        prepare_wrappers(&record->public);
    if (role)
        role->run(record ? record->public.device : NULL, channel);
    /* The test ends its peer at any moment, so the driver gets no orderly exit here either. */
    _Exit(EXIT_SUCCESS);
}
