/* The part of the program that talks to drivers. */
#ifndef CLCONFORM_WORKER_H
#define CLCONFORM_WORKER_H

#include "trail.h"

/* As a process of its own: serves the supervisor that started it, and gives the exit status. */
int worker_main(void);

/* As a test's peer, which clconform/system.h describes. */
#define PEER_ARGUMENT "--internal-peer"
int peer_main(void);

/* Within the supervisor's process: worker_begin() once, then worker_obey() for each setting or job. */
void worker_begin(struct trail *trail, void (*deliver)(void *data, const char *events, size_t size), void *data);
void worker_obey(const struct message *command);

#endif
