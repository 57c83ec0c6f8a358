/* A peer exists to be handed file descriptors, and Windows has none to hand over. No peer starts, so its tests skip. */
#include "peer_link.h"

void peer_link_keep_environment(void)
{
}

struct channel *peer_link_start(MAYBE_UNUSED const char *argument)
{
    return NULL;
}

bool peer_link_end(MAYBE_UNUSED struct channel *channel, char ending[PEER_ENDING_SIZE])
{
    ending[0] = '\0';
    return true;
}

struct channel *peer_link_attach(void)
{
    return NULL;
}

bool channel_send(MAYBE_UNUSED struct channel *channel, MAYBE_UNUSED const void *message, MAYBE_UNUSED size_t size,
                  MAYBE_UNUSED int fd)
{
    return false;
}

bool channel_receive(MAYBE_UNUSED struct channel *channel, MAYBE_UNUSED void *message, MAYBE_UNUSED size_t size,
                     int *fd)
{
    *fd = -1;
    return false;
}
