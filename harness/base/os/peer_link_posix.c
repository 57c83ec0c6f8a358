#define _GNU_SOURCE

#include "peer_link.h"

#include "allocate.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#else
extern char **environ;
#endif

enum { PEER_FD = 12 };

struct channel {
    int socket;
    pid_t peer;
};

static ARRAY_OF(char *) environment;

void peer_link_keep_environment(void)
{
    for (char **setting = environ; *setting; setting++)
        array_push(environment, copy_string(*setting));
    array_push(environment, NULL);
}

struct channel *peer_link_start(const char *argument)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    /* dup2 onto itself would leave the descriptor to be closed on exec. */
    int far_end = fcntl(ends[1], F_DUPFD_CLOEXEC, PEER_FD + 1);
    close(ends[1]);

    pid_t peer = 0;
    posix_spawn_file_actions_t actions;
    char *arguments[] = { (char *)process_own_path(), (char *)argument, NULL };
    bool started = posix_spawn_file_actions_init(&actions) == 0;
    if (started) {
        started = posix_spawn_file_actions_adddup2(&actions, far_end, PEER_FD) == 0 &&
                  posix_spawnp(&peer, arguments[0], &actions, NULL, arguments, environment.items) == 0;
        posix_spawn_file_actions_destroy(&actions);
    }
    if (far_end >= 0)
        close(far_end);
    if (!started) {
        close(ends[0]);
        return NULL;
    }
    struct channel *channel = allocate(sizeof *channel);
    *channel = (struct channel){ ends[0], peer };
    return channel;
}

/* A peer that is already dying keeps its own status. */
bool peer_link_end(struct channel *channel, char ending[PEER_ENDING_SIZE])
{
    siginfo_t info = { 0 };
    waitid(P_PID, (id_t)channel->peer, &info, WEXITED | WNOHANG | WNOWAIT);
    bool had_ended = info.si_pid != 0;
    kill(channel->peer, SIGKILL);
    while (waitid(P_PID, (id_t)channel->peer, &info, WEXITED) != 0 && errno == EINTR)
        continue;
    close(channel->socket);
    free(channel);
    describe_process_end(ending, PEER_ENDING_SIZE, info.si_code == CLD_EXITED, info.si_status);
    return info.si_status == 0 || (!had_ended && info.si_code == CLD_KILLED && info.si_status == SIGKILL);
}

struct channel *peer_link_attach(void)
{
    static struct channel channel = { .socket = PEER_FD };
    struct stat status;
    if (fstat(PEER_FD, &status) != 0 || !S_ISSOCK(status.st_mode) || fcntl(PEER_FD, F_SETFD, FD_CLOEXEC) != 0)
        return NULL;
#ifdef __linux__
    /* Had the parent gone before this, the first message would not come. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    return &channel;
}

union attachment {
    char bytes[CMSG_SPACE(sizeof(int))];
    size_t alignment;
};

bool channel_send(struct channel *channel, const void *message, size_t size, int fd)
{
    union attachment attachment = { { 0 } };
    struct iovec part = { (void *)message, size };
    struct msghdr header = { .msg_iov = &part, .msg_iovlen = 1 };
    if (fd != -1) {
        header.msg_control = attachment.bytes;
        header.msg_controllen = sizeof attachment.bytes;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    }
    ssize_t sent;
    do
        sent = sendmsg(channel->socket, &header, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent == (ssize_t)size;
}

bool channel_receive(struct channel *channel, void *message, size_t size, int *fd)
{
    union attachment attachment;
    struct iovec part = { message, size };
    struct msghdr header = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = attachment.bytes, .msg_controllen = sizeof attachment.bytes
    };
    ssize_t got;
    do
        got = recvmsg(channel->socket, &header, MSG_CMSG_CLOEXEC);
    while (got < 0 && errno == EINTR);
    struct cmsghdr *rights = got > 0 ? CMSG_FIRSTHDR(&header) : NULL;
    *fd = -1;
    if (rights && rights->cmsg_type == SCM_RIGHTS)
        memcpy(fd, CMSG_DATA(rights), sizeof *fd);
    return got == (ssize_t)size;
}
