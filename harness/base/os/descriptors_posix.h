/* What the POSIX files share: descriptors that no child inherits. */
#ifndef CLCONFORM_DESCRIPTORS_POSIX_H
#define CLCONFORM_DESCRIPTORS_POSIX_H

#include "clconform/common.h"

#include <fcntl.h>
#include <unistd.h>

/* Where a child finds its links. The parent keeps its own descriptors above them, so that dup2 never clobbers one. */
enum { COMMANDS_FD = 13, MESSAGES_FD, SHARED_FD, FIRST_PRIVATE_FD };

static inline int made_private(int fd)
{
    int moved = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD);
    if (fd >= 0)
        close(fd);
    return moved;
}

static inline bool open_private_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    *read_end = made_private(ends[0]);
    *write_end = made_private(ends[1]);
    return *read_end >= 0 && *write_end >= 0;
}

static inline void never_block(int fd)
{
    fcntl(fd, F_SETFL, O_NONBLOCK);
}

#endif
