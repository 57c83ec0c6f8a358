/* Starting this program again beside a driver, with a socket to it that also carries file descriptors. The functions
   for messages are in clconform/system.h. */
#ifndef CLCONFORM_PEER_LINK_H
#define CLCONFORM_PEER_LINK_H

#include "clconform/system.h"

/* Loaders cut up the settings that they read, so call this before one is opened. Peers get this copy. */
void peer_link_keep_environment(void);

/* NULL on failure. The peer stays in the caller's process group, and dies with the caller. */
struct channel *peer_link_start(const char *argument);
/* Gives false, and says how, if the peer had already died. */
enum { PEER_ENDING_SIZE = 64 };
bool peer_link_end(struct channel *channel, char ending[PEER_ENDING_SIZE]);

/* In the peer: NULL if peer_link_start() did not start this process. */
struct channel *peer_link_attach(void);

#endif
