#define _GNU_SOURCE

#include "keeper_posix.h"

#include "descriptors_posix.h"
#include "process.h"

#include <signal.h>

#ifdef __linux__

#include "allocate.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { DISMISSAL = SIGTERM };

typedef ARRAY_OF(pid_t) pid_list;

/* Those of the shell that became this program, such as the reader behind --json >(...). */
static pid_list inherited_children;

/* Of the first thread, which also inherits the orphans. */
static pid_list list_children(void)
{
    pid_list children = { 0 };
    char word[64];
    snprintf(word, sizeof word, "/proc/self/task/%ld/children", (long)getpid());
    FILE *list = fopen(word, "r");
    while (list && fscanf(list, "%63s", word) == 1)
        array_push(children, (pid_t)strtol(word, NULL, 10));
    if (list)
        fclose(list);
    return children;
}

void process_adopt_descendants(void)
{
    inherited_children = list_children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_inherited(pid_t child)
{
    FOR_EACH (const pid_t, inherited, inherited_children)
        if (*inherited == child)
            return true;
    return false;
}

/* Each round inherits the children of those that it ends. */
void process_end_descendants(void)
{
    for (bool any = true; any;) {
        pid_list children = list_children();
        any = false;
        FOR_EACH (const pid_t, child, children)
            if (!is_inherited(*child) && kill(*child, SIGKILL) == 0)
                any |= waitpid(*child, NULL, 0) > 0 || errno == EINTR;
        array_free(children);
    }
}

/* One that has ended before this has left its pipe without a reader. */
static void follow_supervisor(void)
{
    prctl(PR_SET_PDEATHSIG, DISMISSAL);
    if (poll(&(struct pollfd){ .fd = MESSAGES_FD }, 1, 0) > 0)
        _exit(EXIT_FAILURE);
}

/* Gives the worker's status. A signal from anyone but the supervisor was meant for the worker. */
static int await_worker(pid_t worker, pid_t supervisor, const sigset_t *signals)
{
    for (;;) {
        siginfo_t info = { 0 };
        int number = sigwaitinfo(signals, &info);
        if (getppid() != supervisor || (number == DISMISSAL && info.si_pid == supervisor))
            kill(worker, SIGKILL);
        else if (number > 0 && number != SIGCHLD)
            kill(worker, number);
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == worker)
                return status;
    }
}

static _Noreturn void end_likewise(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, WTERMSIG(status));
        prctl(PR_SET_DUMPABLE, 0); /* the worker's core is the one to keep */
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &only, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

void keeper_fork_worker(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pid_t supervisor = getppid();
    pid_t keeper = getpid();
    follow_supervisor();
    sigprocmask(SIG_BLOCK, &all, &before);
    process_adopt_descendants();
    pid_t worker = fork();
    if (worker < 0) {
        perror("clconform: fork");
        _exit(EXIT_FAILURE);
    }
    if (worker == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != keeper)
            _exit(EXIT_FAILURE);
        sigprocmask(SIG_SETMASK, &before, NULL);
        return;
    }

    close(COMMANDS_FD);
    close(MESSAGES_FD);
    int status = await_worker(worker, supervisor, &all);
    process_end_descendants();
    if (getppid() != supervisor)
        kill(0, SIGKILL); /* for a kernel that lists no children */
    end_likewise(status);
}

void keeper_dismiss(pid_t keeper)
{
    kill(keeper, DISMISSAL);
    kill(keeper, SIGCONT);
}

#else

void process_adopt_descendants(void)
{
}

void process_end_descendants(void)
{
}

void keeper_fork_worker(void)
{
}

void keeper_dismiss(pid_t keeper)
{
    kill(keeper, SIGKILL);
}

#endif
