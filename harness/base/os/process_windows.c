#include "process.h"

#include "allocate.h"
#include "buffer.h"
#include "interrupts.h"
#include "wide_windows.h"

#include <stdio.h>
#include <string.h>

enum { PIPE_SIZE = 65536, KILL_WAIT_MS = 5000, CLOSING_WAIT_MS = 4500, POLL_MS = 10 };

/* The start of the shared memory, which a child finds by its own id. The handles are the child's, and what a driver
   starts does not inherit them. */
union links {
    struct {
        HANDLE commands, messages;
    } pipes;
    char alignment[64];
};

struct child {
    HANDLE process;
    HANDLE job; /* closing it, as the end of this process does, ends the child and all that it started */
    HANDLE commands;
    HANDLE streams[2];
    HANDLE mapping;
    union links *links;
    bool ended_well;
    char ending[80];
};

static union links parent;

/* Only a worker has a job object. */
void process_adopt_descendants(void)
{
}

void process_end_descendants(void)
{
}

static void close_once(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

static HANDLE or_null(HANDLE file)
{
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

static HANDLE open_inheritable(const char *name, DWORD access)
{
    SECURITY_ATTRIBUTES inheritable = { .nLength = sizeof inheritable, .bInheritHandle = TRUE };
    return or_null(CreateFileA(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inheritable, OPEN_EXISTING, 0, NULL));
}

/* Named, because nothing can wait for an anonymous pipe to have data. */
static bool open_pipe_from_child(HANDLE *read_end, HANDLE *write_end)
{
    static unsigned count;
    char name[96];
    snprintf(name, sizeof name, "\\\\.\\pipe\\clconform-%lu-%lu-%u", GetCurrentProcessId(), GetTickCount(), count++);
    *read_end =
        or_null(CreateNamedPipeA(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                 PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_SIZE, 0, NULL));
    *write_end = *read_end ? open_inheritable(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES) : NULL;
    return *write_end != NULL;
}

static const char *mapping_name(DWORD process_id)
{
    static char name[48];
    snprintf(name, sizeof name, "Local\\clconform-worker-%lu", process_id);
    return name;
}

/* It inherits these two handles and no other: a pipe of our caller's would stay open in a child that cannot be killed.
 */
static bool start_suspended(const char *argument, HANDLE input, HANDLE output, PROCESS_INFORMATION *started)
{
    HANDLE inherited[] = { input, output };
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = { .StartupInfo = { .cb = sizeof startup,
                                                .dwFlags = STARTF_USESTDHANDLES,
                                                .hStdInput = input,
                                                .hStdOutput = output,
                                                .hStdError = output },
                               .lpAttributeList = allocate(size) };
    char *line = format_string("\"%s\" %s", process_own_path(), argument);
    wchar_t *wide_line = to_wide(line);
    wchar_t *program = to_wide_path(process_own_path());

    bool has_list = InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    bool created = with_errno(has_list &&
                              UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                        inherited, sizeof inherited, NULL, NULL) &&
                              CreateProcessW(program, wide_line, NULL, NULL, TRUE,
                                             CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT,
                                             NULL, NULL, &startup.StartupInfo, started));
    if (has_list)
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    free(program);
    free(wide_line);
    free(line);
    return created;
}

/* Before Windows 8 this fails inside another job. The child can still be killed, but not what it starts. */
static HANDLE enclose_in_job(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = { .BasicLimitInformation.LimitFlags =
                                                        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                        JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION };
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job && !(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
                 AssignProcessToJobObject(job, process)))
        close_once(&job);
    return job;
}

static bool hand_over(const struct child *child, HANDLE ours, HANDLE *theirs)
{
    return DuplicateHandle(GetCurrentProcess(), ours, child->process, theirs, 0, FALSE, DUPLICATE_SAME_ACCESS);
}

static bool share_memory(struct child *child, DWORD process_id, size_t shared_size)
{
    child->mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                        (DWORD)(sizeof *child->links + shared_size), mapping_name(process_id));
    if (child->mapping && GetLastError() != ERROR_ALREADY_EXISTS)
        child->links = MapViewOfFile(child->mapping, FILE_MAP_WRITE, 0, 0, 0);
    return child->links != NULL;
}

struct child *child_start(const char *argument, size_t shared_size)
{
    struct child *child = allocate(sizeof *child);
    HANDLE nothing = open_inheritable("NUL", GENERIC_READ);
    HANDLE commands = NULL;
    HANDLE messages = NULL;
    HANDLE output = NULL;
    PROCESS_INFORMATION started = { 0 };

    bool running = with_errno(nothing && CreatePipe(&commands, &child->commands, NULL, PIPE_SIZE) &&
                              open_pipe_from_child(&child->streams[CHILD_MESSAGES], &messages) &&
                              open_pipe_from_child(&child->streams[CHILD_OUTPUT], &output)) &&
                   start_suspended(argument, nothing, output, &started);
    if (running) {
        child->process = started.hProcess;
        child->job = enclose_in_job(child->process);
        running = with_errno(share_memory(child, started.dwProcessId, shared_size) &&
                             hand_over(child, commands, &child->links->pipes.commands) &&
                             hand_over(child, messages, &child->links->pipes.messages) &&
                             ResumeThread(started.hThread) != (DWORD)-1);
    }
    close_once(&started.hThread);
    close_once(&nothing);
    close_once(&commands);
    close_once(&messages);
    close_once(&output);
    if (!running)
        child_free(child);
    return running ? child : NULL;
}

void *child_shared(struct child *child)
{
    return child->links + 1;
}

static DWORD one_transfer(size_t size)
{
    return size < PIPE_SIZE ? (DWORD)size : PIPE_SIZE;
}

static bool write_all(HANDLE pipe, const char *bytes, size_t size)
{
    for (DWORD written; size; bytes += written, size -= written)
        if (!WriteFile(pipe, bytes, one_transfer(size), &written, NULL))
            return false;
    return true;
}

void child_send(struct child *child, const void *bytes, size_t size, MAYBE_UNUSED double seconds)
{
    write_all(child->commands, bytes, size); /* a child that has gone shows in child_ending() */
}

size_t child_read(struct child *child, enum child_stream stream, void *bytes, size_t capacity)
{
    HANDLE *pipe = &child->streams[stream];
    DWORD ready = 0;
    if (*pipe && !PeekNamedPipe(*pipe, NULL, 0, NULL, &ready, NULL))
        close_once(pipe);
    if (!*pipe || !ready)
        return 0;
    OVERLAPPED request = { 0 };
    DWORD got = 0;
    if (ReadFile(*pipe, bytes, one_transfer(capacity), NULL, &request) || GetLastError() == ERROR_IO_PENDING)
        GetOverlappedResult(*pipe, &request, &got, TRUE);
    return got;
}

static void describe_ending(struct child *child, DWORD status)
{
    static const struct {
        DWORD status;
        const char *name;
    } exceptions[] = { { 0x80000003, "a breakpoint" },
                       { 0xC0000005, "an access violation" },
                       { 0xC000001D, "an illegal instruction" },
                       { 0xC0000094, "a division by zero" },
                       { 0xC00000FD, "a stack overflow" },
                       { 0xC0000374, "heap corruption" },
                       { 0xC0000409, "abort() or a failed security check" },
                       { 0xE06D7363, "a C++ exception" } };
    const char *name = status >> 28 == 0xC ? "an exception" : NULL;
    for (size_t i = 0; i < ARRAY_COUNT(exceptions); i++)
        if (exceptions[i].status == status)
            name = exceptions[i].name;
    if (name)
        snprintf(child->ending, sizeof child->ending, "was killed by %s (0x%08lX)", name, status);
    else
        snprintf(child->ending, sizeof child->ending, "exited with status %ld", (long)status);
}

const char *child_ending(struct child *child)
{
    DWORD status;
    if (!child->ending[0] && WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(child->process, &status)) {
        close_once(&child->job);
        child->ended_well = status == 0;
        describe_ending(child, status);
    }
    return child->ending[0] ? child->ending : NULL;
}

bool child_ended_well(const struct child *child)
{
    return child->ended_well;
}

/* Windows kills no process for want of memory: its allocations fail. */
bool child_was_killed(MAYBE_UNUSED const struct child *child)
{
    return false;
}

void child_kill(struct child *child)
{
    if (!child->process || child_ending(child))
        return;
    TerminateProcess(child->process, EXIT_FAILURE);
    close_once(&child->job);
    /* A process stuck in a kernel driver may never die, and must not take the run with it. */
    WaitForSingleObject(child->process, KILL_WAIT_MS);
    if (!child_ending(child))
        snprintf(child->ending, sizeof child->ending, "could not be killed");
}

void child_free(struct child *child)
{
    child_kill(child);
    close_once(&child->commands);
    close_once(&child->streams[CHILD_MESSAGES]);
    close_once(&child->streams[CHILD_OUTPUT]);
    if (child->links)
        UnmapViewOfFile(child->links);
    close_once(&child->mapping);
    close_once(&child->process);
    free(child);
}

static size_t watches;

static void CALLBACK end_watch(MAYBE_UNUSED DWORD error, MAYBE_UNUSED DWORD size, MAYBE_UNUSED OVERLAPPED *request)
{
    watches--;
}

/* A read of no bytes ends once there are some, and takes none. Its end interrupts an alertable wait. */
void children_wait(struct child *const *children, size_t count, double seconds)
{
    static char no_bytes;
    OVERLAPPED *requests = allocate((2 * count + 1) * sizeof *requests);
    DWORD milliseconds = seconds > 0 ? (DWORD)(seconds * 1000) + 1 : 0;
    for (size_t i = 0; i < 2 * count; i++) {
        HANDLE pipe = children[i / 2]->streams[i % 2];
        if (pipe && ReadFileEx(pipe, &no_bytes, 0, &requests[i], end_watch))
            watches++;
        else if (pipe)
            milliseconds = 0; /* closed, as child_read() is about to find */
    }

    HANDLE watched[MAXIMUM_WAIT_OBJECTS] = { (HANDLE)interrupts_waker() };
    DWORD watched_count = watched[0] != NULL;
    for (size_t i = 0; i < count; i++) {
        if (watched_count < MAXIMUM_WAIT_OBJECTS)
            watched[watched_count++] = children[i]->process;
        else if (milliseconds > POLL_MS)
            milliseconds = POLL_MS;
    }
    WaitForMultipleObjectsEx(watched_count, watched, FALSE, milliseconds, TRUE);

    for (size_t i = 0; i < 2 * count; i++)
        if (children[i / 2]->streams[i % 2])
            CancelIo(children[i / 2]->streams[i % 2]);
    while (watches)
        SleepEx(INFINITE, TRUE);
    free(requests);
}

/* Ctrl-Break reaches every process of a console, and only the supervisor may act on it. */
static BOOL WINAPI ignore_keyboard(DWORD event)
{
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(CLOSING_WAIT_MS);
    return TRUE;
}

static void (*note_crash)(void);

void parent_on_crash(void (*note)(void))
{
    note_crash = note;
}

/* At once, so that no debugger or error report keeps the supervisor waiting. */
static LONG WINAPI end_with_exception(EXCEPTION_POINTERS *exception)
{
    if (note_crash)
        note_crash();
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void open_no_dialogs(void)
{
    SetUnhandledExceptionFilter(end_with_exception);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    _set_error_mode(_OUT_TO_STDERR);
#ifdef _UCRT
    _set_abort_behavior(0, _WRITE_ABORT_MSG | _CALL_REPORTFAULT);
#endif
}

void *parent_attach(MAYBE_UNUSED size_t shared_size)
{
    HANDLE mapping = OpenFileMappingA(FILE_MAP_WRITE, FALSE, mapping_name(GetCurrentProcessId()));
    union links *links = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    close_once(&mapping);
    if (!links)
        return NULL;
    parent = *links;
    open_no_dialogs();
    SetConsoleCtrlHandler(ignore_keyboard, TRUE);
    setvbuf(stdout, NULL, _IONBF, 0); /* there is no buffering by line here */
    setvbuf(stderr, NULL, _IONBF, 0);
    return links + 1;
}

bool parent_send(const void *bytes, size_t size)
{
    return write_all(parent.pipes.messages, bytes, size);
}

size_t parent_read(void *bytes, size_t capacity)
{
    DWORD got;
    return ReadFile(parent.pipes.commands, bytes, one_transfer(capacity), &got, NULL) ? got : 0;
}
