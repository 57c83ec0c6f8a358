/* Makes a Windows process look as the rest of the program expects: UTF-8 arguments, and streams of plain bytes. */
#include "process.h"

#include "allocate.h"
#include "wide_windows.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>

enum { LONGEST_PATH = 32768, CONSOLE_BUFFER_SIZE = 16384 };

static const DWORD output_handles[] = { STD_OUTPUT_HANDLE, STD_ERROR_HANDLE };

static struct {
    UINT code_page; /* 0 if this process has not changed it */
    HANDLE handles[ARRAY_COUNT(output_handles)];
    DWORD modes[ARRAY_COUNT(output_handles)];
} found;

/* The console outlives this program. In reverse, since both handles may be one screen. */
static void restore_console(void)
{
    fflush(NULL);
    for (size_t i = ARRAY_COUNT(output_handles); i-- > 0;)
        if (found.handles[i])
            SetConsoleMode(found.handles[i], found.modes[i]);
    if (found.code_page)
        SetConsoleOutputCP(found.code_page);
}

static void prepare_console(void)
{
    for (size_t i = 0; i < ARRAY_COUNT(output_handles); i++) {
        HANDLE handle = GetStdHandle(output_handles[i]);
        if (!GetConsoleMode(handle, &found.modes[i]))
            continue;
        /* A copy, which os_claim_stdout() cannot close. */
        DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &found.handles[i], 0, FALSE,
                        DUPLICATE_SAME_ACCESS);
        SetConsoleMode(handle, found.modes[i] | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        if (!found.code_page)
            found.code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    /* Unbuffered, a console gets single bytes, and so halves of characters. Reports flush as they do for a pipe. */
    if (found.handles[0])
        setvbuf(stdout, NULL, _IOFBF, CONSOLE_BUFFER_SIZE);
    atexit(restore_console);
}

/* main() gets them in the ANSI code page, which loses most of Unicode. */
static char **utf8_arguments(int *argc, char **argv)
{
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (!wide)
        return argv;
    char **arguments = allocate(((size_t)count + 1) * sizeof *arguments);
    for (int i = 0; i < count; i++)
        arguments[i] = to_utf8(wide[i]);
    LocalFree(wide);
    *argc = count;
    return arguments;
}

void process_init(int *argc, char ***argv)
{
    *argv = utf8_arguments(argc, *argv);
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS); /* a library that cannot load opens no dialog */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    prepare_console();
}

const char *process_own_path(void)
{
    static wchar_t wide[LONGEST_PATH];
    static char *path;
    if (!path) {
        GetModuleFileNameW(NULL, wide, LONGEST_PATH - 1);
        path = to_utf8(wide);
    }
    return path;
}
