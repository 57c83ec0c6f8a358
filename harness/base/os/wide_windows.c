#include "wide_windows.h"

#include "allocate.h"
#include "buffer.h"
#include "matching.h"

#include <errno.h>
#include <wchar.h>

wchar_t *to_wide(const char *utf8)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, utf8, -1, NULL, 0);
    wchar_t *wide = allocate(((size_t)count + 1) * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, count);
    return wide;
}

char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *utf8 = allocate((size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, size, NULL, NULL);
    return utf8;
}

static wchar_t *without_length_limit(const wchar_t *absolute)
{
    char *path = to_utf8(absolute);
    bool is_share = starts_with(path, "\\\\");
    char *prefixed = format_string("\\\\?\\%s%s", is_share ? "UNC" : "", path + is_share);
    wchar_t *wide = to_wide(starts_with(path, "\\\\?\\") ? path : prefixed);
    free(prefixed);
    free(path);
    return wide;
}

wchar_t *to_wide_path(const char *path)
{
    wchar_t *given = to_wide(path);
    DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    if (!count)
        return given;
    wchar_t *absolute = allocate(count * sizeof *absolute);
    GetFullPathNameW(given, count, absolute, NULL);
    free(given);
    if (wcslen(absolute) < MAX_PATH)
        return absolute;
    wchar_t *unlimited = without_length_limit(absolute);
    free(absolute);
    return unlimited;
}

bool with_errno(BOOL succeeded)
{
    static const struct {
        DWORD windows;
        int c;
    } errors[] = { { ERROR_FILE_NOT_FOUND, ENOENT },    { ERROR_PATH_NOT_FOUND, ENOENT },
                   { ERROR_INVALID_NAME, ENOENT },      { ERROR_DIRECTORY, ENOTDIR },
                   { ERROR_ACCESS_DENIED, EACCES },     { ERROR_SHARING_VIOLATION, EACCES },
                   { ERROR_WRITE_PROTECT, EROFS },      { ERROR_DISK_FULL, ENOSPC },
                   { ERROR_NOT_ENOUGH_MEMORY, ENOMEM }, { ERROR_TOO_MANY_OPEN_FILES, EMFILE } };
    if (succeeded)
        return true;
    DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < ARRAY_COUNT(errors); i++)
        if (errors[i].windows == error)
            errno = errors[i].c;
    return false;
}
