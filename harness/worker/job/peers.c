/* Peers: processes that a test starts, to run one function on its device. */
#include "allocate.h"
#include "catalog.h"
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "discovery.h"
#include "facts.h"
#include "identity.h"
#include "matching.h"
#include "notes.h"
#include "peer_link.h"
#include "worker.h"

#include <stdio.h>

struct assignment {
    struct place place;
    struct identity identity;
    char role[64];
    char library[4096];
};

static struct peer_role *roles;

void peer_role_add(struct peer_role *role)
{
    role->next = roles;
    roles = role;
}

/* A test that was talking to its peer when that was lost has reported it. */
static void end_peer(void *channel)
{
    /* The peer may have found the device taken. */
    if (worker.job.skip_reason || worker.job.lack)
        report_shortage();
    char ending[PEER_ENDING_SIZE];
    if (!peer_link_end(channel, ending) && !worker.job.has_error)
        report_failure(&(struct failure){ &rule_crash, "peer", "the second process to last until the test ends",
                                          text("the process %s", ending), __FILE__, __LINE__ },
                       (struct filing){ 0 });
}

struct channel *peer_start(const char *role, cl_device_id device)
{
    const struct full_record *record = full_record(device_record(device));
    struct assignment assignment = { .place = record->place, .identity = identity_of(record) };
    snprintf(assignment.role, sizeof assignment.role, "%s", role);
    snprintf(assignment.library, sizeof assignment.library, "%s", worker.library);
    struct channel *channel = peer_link_start(PEER_ARGUMENT);
    if (!channel)
        return NULL;
    NOTE(NOTE_UNSEEN, .name = "a second process");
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
    if (record && identity_difference(record, &assignment.identity))
        record = NULL;
    if (role)
        role->run(record ? record->public.device : NULL, channel);
    /* The test ends its peer at any moment, so the driver gets no orderly exit here either. */
    _Exit(EXIT_SUCCESS);
}
