/* The supervisor's end of one worker: a process, or with --in-process a pair of functions. */
#ifndef CLCONFORM_WORKER_LINK_H
#define CLCONFORM_WORKER_LINK_H

#include "trail.h"

/* The argument that makes this program a worker. */
#define WORKER_ARGUMENT "--internal-worker"

struct in_process_worker {
    void (*begin)(struct trail *trail, void (*deliver)(void *data, const char *events, size_t size), void *data);
    void (*obey)(const struct message *command);
};

struct link_listener {
    void (*on_event)(void *data, const struct message *event);
    void (*on_output)(void *data, const char *bytes, size_t size);
    void *data;
};

struct worker_link {
    struct child *child; /* NULL in process */
    const struct in_process_worker *in_process;
    struct link_listener listener;
    struct trail *trail;
    struct buffer inbox;
    size_t settings_sent;
    bool corrupt;
    size_t output_size;        /* since the last job was sent */
    struct buffer output_tail; /* likewise */
};

/* `in_process` may be NULL. On failure it sets errno. */
bool link_open(struct worker_link *link, const struct in_process_worker *in_process, struct link_listener listener);
/* Sends what the worker has not seen of the encoded settings, and then the job. */
void link_send_job(struct worker_link *link, const struct buffer *settings, double timeout, const struct message *job);
/* Hands what has arrived to the listener. It never waits, and returns even if the worker never stops writing. */
void link_receive(struct worker_link *link);
/* The last line that the worker printed in this job. */
const char *link_last_output(struct worker_link *link);
void link_close(struct worker_link *link);

#endif
