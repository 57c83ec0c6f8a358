/* What the Windows files share: UTF-16, and Windows' errors as errno. */
#ifndef CLCONFORM_WIDE_WINDOWS_H
#define CLCONFORM_WIDE_WINDOWS_H

#include "clconform/common.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The caller frees what these three give. */
wchar_t *to_wide(const char *utf8);
char *to_utf8(const wchar_t *wide);
wchar_t *to_wide_path(const char *path); /* absolute, and in the form that may be longer than MAX_PATH if it is */

/* Gives `succeeded`. If that is false, it sets errno from GetLastError(). */
bool with_errno(BOOL succeeded);

#endif
