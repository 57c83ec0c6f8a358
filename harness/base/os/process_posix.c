#define _GNU_SOURCE

#include "process.h"

#include "allocate.h"
#include "descriptors_posix.h"
#include "interrupts.h"
#include "keeper_posix.h"
#include "os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#else
extern char **environ;
#endif

struct child {
    pid_t pid;
    int commands;
    int streams[2];
    void *shared;
    size_t shared_size;
    bool ended_well;
    bool was_killed;
    char ending[64];
};

static const char running_program[] = "/proc/self/exe";
static char own_path[4096];
static struct stat own_file;

/* Otherwise the next file to be opened would get what is printed. Opened the wrong way round, it still fails. */
static void occupy_if_closed(int fd)
{
    if (fcntl(fd, F_GETFD) < 0)
        open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void process_init(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter): Windows changes them */
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        occupy_if_closed(fd);
    if (readlink(running_program, own_path, sizeof own_path - 1) <= 0)
        snprintf(own_path, sizeof own_path, "%s", *argc ? **argv : "clconform");
    stat(own_path, &own_file);
}

/* The path comes first, since under an emulator or Valgrind the link in /proc starts that tool. */
const char *process_own_path(void)
{
    struct stat now;
    bool is_there = stat(own_path, &now) == 0 && now.st_dev == own_file.st_dev && now.st_ino == own_file.st_ino;
    return is_there || access(running_program, X_OK) != 0 ? own_path : running_program;
}

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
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

static int connect_child(posix_spawn_file_actions_t *actions, struct child_ends ends)
{
    const int copies[][2] = { { ends.output, STDOUT_FILENO },
                              { ends.output, STDERR_FILENO },
                              { ends.commands, COMMANDS_FD },
                              { ends.messages, MESSAGES_FD },
                              { ends.shared, SHARED_FD } };
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (size_t i = 0; i < ARRAY_COUNT(copies) && !error; i++)
        error = posix_spawn_file_actions_adddup2(actions, copies[i][0], copies[i][1]);
    return error;
}

/* A group of its own keeps Ctrl-C from the child, and lets the parent end whatever a driver has started. */
static int shield_child(posix_spawnattr_t *attributes)
{
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    sigaddset(&defaults, SIGTERM);
    int error = posix_spawnattr_setsigdefault(attributes, &defaults);
    return error ? error : posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
}

/* Not fork(): after that, the parent's first write to each of its pages is a fault. Gives -1, with errno set. */
static pid_t spawn_child(const char *argument, struct child_ends ends)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    char *arguments[] = { own_path, (char *)argument, NULL };
    pid_t pid = -1;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        errno = error;
        return -1;
    }
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        error = connect_child(&actions, ends);
        error = error ? error : shield_child(&attributes);
        error = error ? error : posix_spawnp(&pid, process_own_path(), &actions, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? -1 : pid;
}

struct child *child_start(const char *argument, size_t shared_size)
{
    struct child *child = allocate(sizeof *child);
    *child = (struct child){ .pid = -1, .commands = -1, .streams = { -1, -1 }, .shared_size = shared_size };
    struct child_ends ends = { -1, -1, -1, open_shared_memory(shared_size) };
    child->shared = ends.shared < 0 ? NULL : map_shared(ends.shared, shared_size);

    if (child->shared && open_private_pipe(&ends.commands, &child->commands) &&
        open_private_pipe(&child->streams[CHILD_MESSAGES], &ends.messages) &&
        open_private_pipe(&child->streams[CHILD_OUTPUT], &ends.output))
        child->pid = spawn_child(argument, ends);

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
    setpgid(child->pid, child->pid); /* in case posix_spawn has returned before the child got there */
    never_block(child->commands);
    never_block(child->streams[CHILD_MESSAGES]);
    never_block(child->streams[CHILD_OUTPUT]);
    return child;
}

void *child_shared(struct child *child)
{
    return child->shared;
}

/* After a call that failed: whether it is worth making again. Negative seconds wait without end. */
static bool becomes_ready(int fd, short event, double seconds)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return !interrupt_received() &&
           poll(&(struct pollfd){ .fd = fd, .events = event }, 1, seconds < 0 ? -1 : (int)(seconds * 1000) + 1) != 0;
}

static bool write_all(int fd, const char *bytes, size_t size, double seconds)
{
    while (size) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && becomes_ready(fd, POLLOUT, seconds))
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

/* A child that has gone shows in child_ending(), and one that is stuck in its time-out. */
void child_send(struct child *child, const void *bytes, size_t size, double seconds)
{
    write_all(child->commands, bytes, size, seconds);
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

void describe_process_end(char *text, size_t size, bool exited, int number)
{
    if (exited)
        snprintf(text, size, "exited with status %d", number);
    else
        snprintf(text, size, "was killed by %s", signal_name(number));
}

const char *child_ending(struct child *child)
{
    siginfo_t info = { 0 };
    if (!child->ending[0] && waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid) {
        /* Until it is reaped its id cannot be reused, so this reaches only what the child left behind. */
        kill(-child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
        child->ended_well = info.si_code == CLD_EXITED && info.si_status == 0;
        child->was_killed = info.si_code == CLD_KILLED && info.si_status == SIGKILL;
        describe_process_end(child->ending, sizeof child->ending, info.si_code == CLD_EXITED, info.si_status);
    }
    return child->ending[0] ? child->ending : NULL;
}

bool child_ended_well(const struct child *child)
{
    return child->ended_well;
}

bool child_was_killed(const struct child *child)
{
    return child->was_killed;
}

void child_kill(struct child *child)
{
    if (child->pid <= 0 || child_ending(child))
        return;
    keeper_dismiss(child->pid);
    /* A process stuck in a kernel driver may never die, and must not take the run with it. */
    for (int waited = 0; waited < 5000 && !child_ending(child); waited++)
        nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
    child->was_killed = false;
    if (child->ending[0])
        return;
    kill(-child->pid, SIGKILL);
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

/* Most jobs of a quick run take less time than waking a processor that has gone to sleep. So a worker and its
   supervisor each stay awake for a moment, which they leave to any other process that is ready. */
static bool is_ready_soon(struct pollfd *watched, size_t count)
{
    const double moment = 0.0003;
    for (double start = os_seconds(); os_seconds() - start < moment; sched_yield())
        if (poll(watched, (nfds_t)count, 0) != 0)
            return true;
    return false;
}

void children_wait(struct child *const *children, size_t count, double seconds)
{
    struct pollfd *watched = allocate((2 * count + 1) * sizeof *watched);
    for (size_t i = 0; i < 2 * count; i++)
        watched[i] = (struct pollfd){ .fd = children[i / 2]->streams[i % 2], .events = POLLIN };
    watched[2 * count] = (struct pollfd){ .fd = (int)interrupts_waker(), .events = POLLIN };
    if (count > 1 || !is_ready_soon(watched, 2 * count + 1))
        poll(watched, (nfds_t)(2 * count + 1), seconds > 0 ? (int)(seconds * 1000) + 1 : 0);

    char wakes[64];
    if (watched[2 * count].revents)
        while (read(watched[2 * count].fd, wakes, sizeof wakes) > 0)
            continue;
    free(watched);
}

static void *own_shared;
static size_t own_shared_size;

/* A copy of the worker that a driver forks must not speak for it. */
static void detach_from_parent(void)
{
    if (!own_shared)
        return;
    close(COMMANDS_FD);
    close(MESSAGES_FD);
    (void)mmap(own_shared, own_shared_size, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANON, -1, 0);
    own_shared = NULL;
}

void *parent_attach(size_t shared_size)
{
    struct stat status;
    if (fstat(SHARED_FD, &status) != 0 || (size_t)status.st_size != shared_size ||
        fcntl(COMMANDS_FD, F_SETFD, FD_CLOEXEC) != 0 || fcntl(MESSAGES_FD, F_SETFD, FD_CLOEXEC) != 0)
        return NULL;
    own_shared = map_shared(SHARED_FD, shared_size);
    own_shared_size = shared_size;
    close(SHARED_FD);
    keeper_fork_worker();
    pthread_atfork(NULL, NULL, detach_from_parent);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return own_shared;
}

static const int crash_signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGABRT };
static struct sigaction earlier_actions[ARRAY_COUNT(crash_signals)]; /* such as a sanitizer's */
static void (*note_crash)(void);

/* An instruction that failed does so again on the return. */
static void on_crash(int number, siginfo_t *info, MAYBE_UNUSED void *context)
{
    note_crash();
    for (size_t i = 0; i < ARRAY_COUNT(crash_signals); i++)
        if (crash_signals[i] == number)
            sigaction(number, &earlier_actions[i], NULL);
    if (!info || info->si_code <= 0)
        raise(number);
}

void parent_on_crash(void (*note)(void))
{
    note_crash = note;
    for (size_t i = 0; i < ARRAY_COUNT(crash_signals); i++)
        sigaction(crash_signals[i], &(struct sigaction){ .sa_sigaction = on_crash, .sa_flags = SA_SIGINFO },
                  &earlier_actions[i]);
}

bool parent_send(const void *bytes, size_t size)
{
    return own_shared && write_all(MESSAGES_FD, bytes, size, -1);
}

size_t parent_read(void *bytes, size_t capacity)
{
    ssize_t got;
    is_ready_soon(&(struct pollfd){ .fd = COMMANDS_FD, .events = POLLIN }, 1);
    do
        got = read(COMMANDS_FD, bytes, capacity);
    while (got < 0 && becomes_ready(COMMANDS_FD, POLLIN, -1));
    return got > 0 ? (size_t)got : 0;
}
