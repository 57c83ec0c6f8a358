/* The operating system: time, files, libraries and locks. Paths are UTF-8. */
#ifndef CLCONFORM_OS_H
#define CLCONFORM_OS_H

#include "clconform/common.h"

#include <stdio.h>

double os_seconds(void); /* from a clock that never goes back */
unsigned os_core_count(void);

bool os_is_terminal(FILE *stream);
unsigned os_terminal_width(FILE *stream);
/* Gives a private stream to standard output, and sends all that is printed there from now on to standard error. */
FILE *os_claim_stdout(void);

/* Sends standard output, that of libraries too, to the file. Gives what os_restore_stdout() takes, or -1. */
int os_divert_stdout(FILE *file);
void os_restore_stdout(int saved);

/* On failure these set errno. */
enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_DEVICE };
enum path_kind os_path_kind(const char *path);
FILE *os_open_file(const char *path, const char *mode);
FILE *os_create_file(const char *path); /* it must not be there yet */
bool os_sync_file(FILE *file);
bool os_replace_file(const char *from, const char *to); /* in one step, keeping the permissions of `to` */
bool os_remove_file(const char *path);
bool os_may_write(const char *path);
char *os_real_path(const char *path);                      /* with links followed, even to a file that does not exist */
bool os_is_same_file(const char *left, const char *right); /* both exist */

/* The descriptor that a path stands for: by a name such as /dev/fd/3, or as the file behind standard output or error.
 */
enum { NO_DESCRIPTOR = -1, FOREIGN_DESCRIPTOR = -2, OUTPUT_DESCRIPTOR = 1, ERROR_DESCRIPTOR = 2 };
int os_descriptor_of(const char *path);
/* Opens a device, a pipe or a descriptor, to add to it. An interrupt ends the wait for a pipe's reader. */
FILE *os_open_stream(const char *path);

char *os_working_folder(void); /* or NULL; the caller frees it */
bool os_change_folder(const char *path);
bool os_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data);
char *os_make_temporary_folder(void); /* the caller frees the name */
bool os_make_folder(const char *path);
bool os_remove_folder(const char *path);

unsigned long os_process_id(void);
extern const char os_path_list_separator[];                /* as in PATH */
const char *os_variable(const char *name);                 /* getenv(), in UTF-8 */
void os_set_variable(const char *name, const char *value); /* NULL removes it from the environment */

typedef void (*os_function)(void);
void *os_library_open(const char *name, char **why);         /* NULL on failure, and the caller frees `why` */
void *os_library_open_eagerly(const char *name, char **why); /* also fails for a symbol that nothing defines */
bool os_library_is_loaded(const char *name);
os_function os_library_function(void *library, const char *name);
/* The names of the system's OpenCL loader, best first, then NULL. */
extern const char *const os_opencl_libraries[];

/* A thread that holds a mutex may lock it again. */
struct os_mutex *os_mutex_create(void);
void os_mutex_lock(struct os_mutex *mutex);
void os_mutex_unlock(struct os_mutex *mutex);

#endif
