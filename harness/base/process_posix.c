#define _GNU_SOURCE

#include "process.h"

#include "allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

/* Where a child finds its links. The parent keeps its own descriptors above them, so that dup2 never clobbers one. */
enum { COMMANDS_FD = 13, MESSAGES_FD, SHARED_FD, FIRST_PRIVATE_FD };

struct child {
    pid_t pid;
    int commands;
    int streams[2];
    void *shared;
    size_t shared_size;
    bool ended_well;
    char ending[64];
};

static char own_path[4096];
static volatile sig_atomic_t interrupt;
static int wake_pipe[2] = { -1, -1 };

void process_init(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter): Windows changes them */
{
    if (readlink("/proc/self/exe", own_path, sizeof own_path - 1) <= 0)
        snprintf(own_path, sizeof own_path, "%s", *argc ? **argv : "clconform");
}

const char *process_own_path(void)
{
    return own_path;
}

static int made_private(int fd)
{
    int moved = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD);
    if (fd >= 0)
        close(fd);
    return moved;
}

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool open_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    *read_end = made_private(ends[0]);
    *write_end = made_private(ends[1]);
    return *read_end >= 0 && *write_end >= 0;
}

static void never_block(int fd)
{
    fcntl(fd, F_SETFL, O_NONBLOCK);
}

static void on_signal(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        interrupt = number;
    ssize_t ignored = write(wake_pipe[1], "", 1);
    (void)ignored;
    errno = saved;
}

void process_catch_interrupts(void)
{
    if (wake_pipe[0] >= 0 || !open_pipe(&wake_pipe[0], &wake_pipe[1]))
        return;
    never_block(wake_pipe[0]);
    never_block(wake_pipe[1]);

    struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGCHLD, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup has its way */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

int process_interrupted(void)
{
    return interrupt;
}

static int open_shared_memory(size_t size)
{
    int fd = -1;
#ifdef SYS_memfd_create /* Android's C library lacks the function before version 11 */
    fd = made_private((int)syscall(SYS_memfd_create, "clconform", 0));
#endif
    FILE *file = fd < 0 ? tmpfile() : NULL;
    if (file) {
        fd = made_private(dup(fileno(file)));
        fclose(file);
    }
    if (fd >= 0 && ftruncate(fd, (off_t)size) != 0)
        close_once(&fd);
    return fd;
}

static void *map_shared(int fd, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

struct child_ends {
    int commands, messages, output, shared;
};

static _Noreturn void become_child(const char *argument, struct child_ends ends)
{
    /* A group of its own keeps Ctrl-C from it, and lets the parent end whatever a driver has started. */
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    signal(SIGPIPE, SIG_DFL);
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO) {
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
    dup2(ends.output, STDOUT_FILENO);
    dup2(ends.output, STDERR_FILENO);
    dup2(ends.commands, COMMANDS_FD);
    dup2(ends.messages, MESSAGES_FD);
    dup2(ends.shared, SHARED_FD);
    execlp(own_path, own_path, argument, (char *)NULL);
    perror(own_path);
    _exit(127);
}

struct child *child_start(const char *argument, size_t shared_size)
{
    struct child *child = allocate(sizeof *child);
    *child = (struct child){ .pid = -1, .commands = -1, .streams = { -1, -1 }, .shared_size = shared_size };
    struct child_ends ends = { -1, -1, -1, open_shared_memory(shared_size) };
    child->shared = ends.shared < 0 ? NULL : map_shared(ends.shared, shared_size);

    if (child->shared && open_pipe(&ends.commands, &child->commands) &&
        open_pipe(&child->streams[CHILD_MESSAGES], &ends.messages) &&
        open_pipe(&child->streams[CHILD_OUTPUT], &ends.output))
        child->pid = fork();
    if (child->pid == 0)
        become_child(argument, ends);

    int saved = errno;
    close_once(&ends.commands);
    close_once(&ends.messages);
    close_once(&ends.output);
    close_once(&ends.shared);
    if (child->pid < 0) {
        child_free(child);
        errno = saved;
        return NULL;
    }
    setpgid(child->pid, child->pid);
    never_block(child->streams[CHILD_MESSAGES]);
    never_block(child->streams[CHILD_OUTPUT]);
    return child;
}

void *child_shared(struct child *child)
{
    return child->shared;
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

void child_send(struct child *child, const void *bytes, size_t size)
{
    write_all(child->commands, bytes, size); /* a child that has gone shows in child_ending() */
}

size_t child_read(struct child *child, enum child_stream stream, void *bytes, size_t capacity)
{
    ssize_t got = child->streams[stream] < 0 ? -1 : read(child->streams[stream], bytes, capacity);
    if (got == 0)
        close_once(&child->streams[stream]);
    return got > 0 ? (size_t)got : 0;
}

static const char *signal_name(int number)
{
    static const struct {
        int number;
        const char *name;
    } names[] = { { SIGSEGV, "SIGSEGV" }, { SIGABRT, "SIGABRT" }, { SIGBUS, "SIGBUS" },   { SIGILL, "SIGILL" },
                  { SIGFPE, "SIGFPE" },   { SIGKILL, "SIGKILL" }, { SIGTRAP, "SIGTRAP" }, { SIGTERM, "SIGTERM" } };
    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        if (names[i].number == number)
            return names[i].name;
    return strsignal(number);
}

const char *child_ending(struct child *child)
{
    siginfo_t info = { 0 };
    if (!child->ending[0] && waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid) {
        /* Until it is reaped its id cannot be reused, so this reaches only what the child left behind. */
        kill(-child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
        child->ended_well = info.si_code == CLD_EXITED && info.si_status == 0;
        if (info.si_code == CLD_EXITED)
            snprintf(child->ending, sizeof child->ending, "exited with status %d", info.si_status);
        else
            snprintf(child->ending, sizeof child->ending, "was killed by %s", signal_name(info.si_status));
    }
    return child->ending[0] ? child->ending : NULL;
}

bool child_ended_well(const struct child *child)
{
    return child->ended_well;
}

void child_kill(struct child *child)
{
    if (child->pid <= 0 || child_ending(child))
        return;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    /* A process stuck in a kernel driver may never die, and must not take the run with it. */
    for (int waited = 0; waited < 5000 && !child_ending(child); waited++)
        nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
    if (!child->ending[0])
        snprintf(child->ending, sizeof child->ending, "could not be killed");
}

void child_free(struct child *child)
{
    child_kill(child);
    close_once(&child->commands);
    close_once(&child->streams[CHILD_MESSAGES]);
    close_once(&child->streams[CHILD_OUTPUT]);
    if (child->shared)
        munmap(child->shared, child->shared_size);
    free(child);
}

void children_wait(struct child *const *children, size_t count, double seconds)
{
    struct pollfd *watched = allocate((2 * count + 1) * sizeof *watched);
    for (size_t i = 0; i < 2 * count; i++)
        watched[i] = (struct pollfd){ .fd = children[i / 2]->streams[i % 2], .events = POLLIN };
    watched[2 * count] = (struct pollfd){ .fd = wake_pipe[0], .events = POLLIN };
    poll(watched, (nfds_t)(2 * count + 1), seconds > 0 ? (int)(seconds * 1000) + 1 : 0);

    char wakes[64];
    if (watched[2 * count].revents)
        while (read(wake_pipe[0], wakes, sizeof wakes) > 0)
            continue;
    free(watched);
}

void *parent_attach(size_t shared_size)
{
    struct stat status;
    if (fstat(SHARED_FD, &status) != 0 || (size_t)status.st_size != shared_size ||
        fcntl(COMMANDS_FD, F_SETFD, FD_CLOEXEC) != 0 || fcntl(MESSAGES_FD, F_SETFD, FD_CLOEXEC) != 0)
        return NULL;
    void *shared = map_shared(SHARED_FD, shared_size);
    close(SHARED_FD);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return shared;
}

bool parent_send(const void *bytes, size_t size)
{
    return write_all(MESSAGES_FD, bytes, size);
}

size_t parent_read(void *bytes, size_t capacity)
{
    ssize_t got;
    do
        got = read(COMMANDS_FD, bytes, capacity);
    while (got < 0 && errno == EINTR);
    return got > 0 ? (size_t)got : 0;
}
