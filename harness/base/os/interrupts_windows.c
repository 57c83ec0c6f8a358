#include "interrupts.h"

#include "wide_windows.h"

#include <signal.h>

/* Enough to end the workers and write the reports. */
enum { LAST_WAIT_MS = 15000, EXIT_BY_SIGNAL = 128 };

static volatile LONG interrupt;
static HANDLE interrupted;

/* It has a thread of its own. When the console closes, the process would end as soon as this returned. */
static BOOL WINAPI on_console_event(DWORD event)
{
    InterlockedExchange(&interrupt, event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? SIGINT : SIGTERM);
    SetEvent(interrupted);
    Sleep(LAST_WAIT_MS);
    return TerminateProcess(GetCurrentProcess(), (UINT)(EXIT_BY_SIGNAL + interrupt));
}

void interrupts_catch(void)
{
    if (interrupted)
        return;
    interrupted = CreateEventW(NULL, TRUE, FALSE, NULL);
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

int interrupt_received(void)
{
    return (int)interrupt;
}

void interrupts_watch_stream(MAYBE_UNUSED FILE *stream)
{
}

intptr_t interrupts_waker(void)
{
    return (intptr_t)interrupted;
}
