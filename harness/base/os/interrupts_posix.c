#define _GNU_SOURCE

#include "interrupts.h"

#include "descriptors_posix.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

/* A stream has stalled if it has no room at so many ticks in a row. */
enum { TICK_MICROSECONDS = 100000, STALLED_TICKS = 7, MOST_WATCHED = 16 };

static volatile sig_atomic_t interrupt;
static volatile sig_atomic_t watched[MOST_WATCHED] = { STDOUT_FILENO, STDERR_FILENO };
static volatile sig_atomic_t watched_count = 2;
static int wake_pipe[2] = { -1, -1 };

/* A write that blocks is restarted after this, and fails on the read end of a pipe. */
static void cut_off_stalled_streams(MAYBE_UNUSED int number)
{
    static int full_ticks[MOST_WATCHED];
    int saved = errno;
    for (int i = 0; i < watched_count; i++) {
        struct pollfd stream = { .fd = watched[i], .events = POLLOUT };
        full_ticks[i] = poll(&stream, 1, 0) == 0 ? full_ticks[i] + 1 : 0;
        if (full_ticks[i] == STALLED_TICKS)
            dup2(wake_pipe[0], stream.fd);
    }
    errno = saved;
}

static void on_signal(int number)
{
    static const struct itimerval ticks = { { 0, TICK_MICROSECONDS }, { 0, TICK_MICROSECONDS } };
    int saved = errno;
    if (number != SIGCHLD && !interrupt) {
        interrupt = number;
        setitimer(ITIMER_REAL, &ticks, NULL);
    }
    ssize_t ignored = write(wake_pipe[1], "", 1);
    (void)ignored;
    errno = saved;
}

/* Whoever started this program may have left the signal blocked. */
static void handle(int number, void (*handler)(int number))
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigaction(number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

void interrupts_catch(void)
{
    if (wake_pipe[0] >= 0 || !open_private_pipe(&wake_pipe[0], &wake_pipe[1]))
        return;
    never_block(wake_pipe[0]);
    never_block(wake_pipe[1]);

    handle(SIGALRM, cut_off_stalled_streams);
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
    handle(SIGCHLD, on_signal);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup has its way */
        handle(SIGHUP, on_signal);
    /* A write then fails, and is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int interrupt_received(void)
{
    return interrupt;
}

void interrupts_watch_stream(FILE *stream)
{
    if (watched_count == MOST_WATCHED)
        return;
    watched[watched_count] = fileno(stream);
    watched_count = watched_count + 1;
}

intptr_t interrupts_waker(void)
{
    return wake_pipe[0];
}
