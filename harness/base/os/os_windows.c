#include "os.h"

#include "allocate.h"
#include "buffer.h"
#include "matching.h"
#include "wide_windows.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

double os_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

unsigned os_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* process_init() asks a console to obey escape sequences. One that will not, before Windows 10, gets plain text. */
bool os_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

unsigned os_terminal_width(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return 80;
    return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}

int os_divert_stdout(FILE *file)
{
    fflush(stdout);
    int saved = _dup(OUTPUT_DESCRIPTOR);
    if (saved >= 0)
        _dup2(_fileno(file), OUTPUT_DESCRIPTOR);
    return saved;
}

void os_restore_stdout(int saved)
{
    fflush(stdout);
    _dup2(saved, OUTPUT_DESCRIPTOR);
    _close(saved);
}

FILE *os_claim_stdout(void)
{
    fflush(stdout);
    int own = _dup(_fileno(stdout));
    FILE *stream = own < 0 ? NULL : _fdopen(own, "wb");
    if (!stream)
        return stdout;
    _dup2(_fileno(stderr), _fileno(stdout));
    SetStdHandle(STD_OUTPUT_HANDLE, handle_of(stdout)); /* for a driver with a C library of its own */
    return stream;
}

/* NUL and CON become \\.\NUL and \\.\CON when they are made absolute. */
static bool is_device(const wchar_t *absolute)
{
    return wcsncmp(absolute, L"\\\\.\\", 4) == 0;
}

enum path_kind os_path_kind(const char *path)
{
    wchar_t *wide = to_wide_path(path);
    enum path_kind kind = PATH_DEVICE;
    if (!is_device(wide)) {
        DWORD attributes = GetFileAttributesW(wide);
        kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
        if (!with_errno(attributes != INVALID_FILE_ATTRIBUTES))
            kind = PATH_MISSING;
    }
    free(wide);
    return kind;
}

FILE *os_open_file(const char *path, const char *mode)
{
    wchar_t *wide = to_wide_path(path);
    wchar_t *wide_mode = to_wide(mode);
    FILE *file = _wfopen(wide, wide_mode);
    free(wide_mode);
    free(wide);
    if (!file && errno == EACCES && os_path_kind(path) == PATH_FOLDER)
        errno = EISDIR;
    return file;
}

FILE *os_create_file(const char *path)
{
    wchar_t *wide = to_wide_path(path);
    int fd = _wopen(wide, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    free(wide);
    return fd < 0 ? NULL : _fdopen(fd, "wb");
}

bool os_sync_file(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool os_replace_file(const char *from, const char *to)
{
    wchar_t *wide_from = to_wide_path(from);
    wchar_t *wide_to = to_wide_path(to);
    /* The first keeps the permissions, but needs a file to replace. */
    bool replaced = ReplaceFileW(wide_to, wide_from, NULL, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL) ||
                    with_errno(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
    free(wide_to);
    free(wide_from);
    return replaced;
}

static bool apply_to_path(BOOL(WINAPI *function)(LPCWSTR path), const char *path)
{
    wchar_t *wide = to_wide_path(path);
    bool done = with_errno(function(wide));
    free(wide);
    return done;
}

bool os_remove_file(const char *path)
{
    return apply_to_path(DeleteFileW, path);
}

static HANDLE open_existing(const char *path, DWORD access)
{
    wchar_t *wide = to_wide_path(path);
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    bool opened = with_errno(file != INVALID_HANDLE_VALUE);
    free(wide);
    return opened ? file : NULL;
}

bool os_may_write(const char *path)
{
    if (os_path_kind(path) == PATH_DEVICE)
        return true; /* to open a named pipe would use it up */
    HANDLE file = open_existing(path, GENERIC_WRITE);
    return file && CloseHandle(file);
}

/* NULL if it does not exist. */
static char *final_path(const char *path)
{
    HANDLE file = os_path_kind(path) == PATH_DEVICE ? NULL : open_existing(path, 0);
    DWORD count = file ? GetFinalPathNameByHandleW(file, NULL, 0, 0) : 0;
    wchar_t *wide = allocate((count + 1) * sizeof *wide);
    char *real = count && GetFinalPathNameByHandleW(file, wide, count + 1, 0) ? to_utf8(wide) : NULL;
    if (file)
        CloseHandle(file);
    free(wide);
    /* Without its prefix it can be joined with a slash, and shown. */
    if (real && starts_with(real, "\\\\?\\") && real[4] && real[5] == ':')
        memmove(real, real + 4, strlen(real + 4) + 1);
    return real;
}

/* A link that dangles is not followed here. It cannot be opened, so os_may_write() refuses it. */
char *os_real_path(const char *path)
{
    char *real = final_path(path);
    if (real)
        return real;
    size_t length = strlen(path);
    while (length && !strchr("/\\", path[length - 1]))
        length--;
    char *folder = format_string("%.*s.", (int)length, path);
    char *real_folder = final_path(folder);
    real = real_folder ? format_string("%s\\%s", real_folder, path + length) : copy_string(path);
    free(real_folder);
    free(folder);
    return real;
}

bool os_is_same_file(const char *left, const char *right)
{
    char *real_left = final_path(left);
    char *real_right = final_path(right);
    bool same = real_left && real_right && strings_equal(real_left, real_right);
    free(real_left);
    free(real_right);
    return same;
}

/* No path names one, and a file that a shell has redirected to cannot be replaced. */
int os_descriptor_of(MAYBE_UNUSED const char *path)
{
    return NO_DESCRIPTOR;
}

FILE *os_open_stream(const char *path)
{
    return os_open_file(path, "wb");
}

char *os_working_folder(void)
{
    wchar_t *wide = _wgetcwd(NULL, 0);
    char *path = wide ? to_utf8(wide) : NULL;
    free(wide);
    return path;
}

bool os_change_folder(const char *path)
{
    return apply_to_path(SetCurrentDirectoryW, path);
}

bool os_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    char *pattern = format_string("%s\\*", path);
    wchar_t *wide = to_wide_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    bool listed = with_errno(search != INVALID_HANDLE_VALUE);
    for (bool more = listed; more; more = FindNextFileW(search, &entry)) {
        char *name = to_utf8(entry.cFileName);
        visit(data, name);
        free(name);
    }
    if (listed)
        FindClose(search);
    free(wide);
    free(pattern);
    return listed;
}

char *os_make_temporary_folder(void)
{
    wchar_t wide_parent[MAX_PATH + 1] = L"";
    GetTempPathW(MAX_PATH + 1, wide_parent);
    char *parent = to_utf8(wide_parent);
    char *path = format_string("%sclconform-%lu-%lu", parent, GetCurrentProcessId(), GetTickCount());
    free(parent);
    if (os_make_folder(path))
        return path;
    free(path);
    return NULL;
}

bool os_make_folder(const char *path)
{
    wchar_t *wide = to_wide_path(path);
    bool made = with_errno(CreateDirectoryW(wide, NULL));
    free(wide);
    return made;
}

bool os_remove_folder(const char *path)
{
    return apply_to_path(RemoveDirectoryW, path);
}

unsigned long os_process_id(void)
{
    return GetCurrentProcessId();
}

const char os_path_list_separator[] = ";";

const char *os_variable(const char *name)
{
    wchar_t *wide_name = to_wide(name);
    const wchar_t *value = _wgetenv(wide_name);
    free(wide_name);
    return value ? to_utf8(value) : NULL; /* never freed: a run reads a handful */
}

void os_set_variable(const char *name, const char *value)
{
    wchar_t *wide_name = to_wide(name);
    wchar_t *wide_value = to_wide(value ? value : "");
    _wputenv_s(wide_name, wide_value);
    free(wide_value);
    free(wide_name);
}

const char *const os_opencl_libraries[] = { "OpenCL.dll", NULL };

static char *why_not_loaded(const char *name, DWORD error)
{
    wchar_t wide[512] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   error, 0, wide, ARRAY_COUNT(wide), NULL);
    char *message = to_utf8(wide);
    char *why = format_string("%s: %s (error %lu)", name, trim(message), error);
    free(message);
    return why;
}

static bool is_path(const char *name)
{
    return strpbrk(name, "/\\") != NULL;
}

static wchar_t *library_name(const char *name)
{
    return is_path(name) ? to_wide_path(name) : to_wide(name);
}

void *os_library_open(const char *name, char **why)
{
    wchar_t *wide = library_name(name);
    /* Given a path, the libraries that it needs are looked for beside it. */
    HMODULE library = LoadLibraryExW(wide, NULL, is_path(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
    *why = library ? NULL : why_not_loaded(name, GetLastError());
    free(wide);
    return library;
}

void *os_library_open_eagerly(const char *name, char **why)
{
    return os_library_open(name, why); /* Windows knows no other way */
}

bool os_library_is_loaded(const char *name)
{
    wchar_t *wide = library_name(name);
    bool loaded = GetModuleHandleW(wide) != NULL;
    free(wide);
    return loaded;
}

os_function os_library_function(void *library, const char *name)
{
    return (os_function)GetProcAddress(library, name);
}

struct os_mutex {
    CRITICAL_SECTION section;
};

struct os_mutex *os_mutex_create(void)
{
    struct os_mutex *mutex = allocate(sizeof *mutex);
    InitializeCriticalSection(&mutex->section);
    return mutex;
}

void os_mutex_lock(struct os_mutex *mutex)
{
    EnterCriticalSection(&mutex->section);
}

void os_mutex_unlock(struct os_mutex *mutex)
{
    LeaveCriticalSection(&mutex->section);
}
