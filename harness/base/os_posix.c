#define _GNU_SOURCE

#include "os.h"

#include "allocate.h"
#include "buffer.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

unsigned os_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}

unsigned os_terminal_width(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

FILE *os_claim_stdout(void)
{
    fflush(stdout);
    int own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = own < 0 ? NULL : fdopen(own, "w");
    if (!stream)
        return stdout;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return stream;
}

enum path_kind os_path_kind(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_MISSING;
    if (S_ISDIR(status.st_mode))
        return PATH_FOLDER;
    return S_ISREG(status.st_mode) ? PATH_FILE : PATH_DEVICE;
}

FILE *os_open_file(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool os_replace_file(const char *from, const char *to)
{
    struct stat status;
    if (stat(to, &status) == 0)
        chmod(from, status.st_mode & 0777);
    return rename(from, to) == 0;
}

bool os_remove_file(const char *path)
{
    return unlink(path) == 0;
}

bool os_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

char *os_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : copy_string(path);
}

bool os_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        visit(data, entry->d_name);
    closedir(folder);
    return true;
}

char *os_make_temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = format_string("%s/clconform-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(path))
        return path;
    free(path);
    return NULL;
}

bool os_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

const char os_path_list_separator[] = ":";

const char *os_variable(const char *name)
{
    return getenv(name);
}

void os_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

unsigned long os_process_id(void)
{
    return (unsigned long)getpid();
}

const char *const os_opencl_libraries[] = { "libOpenCL.so.1", "libOpenCL.so", NULL };

static void *open_library(const char *name, int binding, char **why)
{
    void *library = dlopen(name, binding | RTLD_LOCAL);
    const char *message = library ? NULL : dlerror();
    *why = library ? NULL : copy_string(message ? message : name);
    return library;
}

void *os_library_open(const char *name, char **why)
{
    return open_library(name, RTLD_LAZY, why);
}

void *os_library_open_eagerly(const char *name, char **why)
{
    return open_library(name, RTLD_NOW, why);
}

bool os_library_is_loaded(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return library != NULL;
}

os_function os_library_function(void *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    void *symbol = dlsym(library, name);
    os_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

struct os_mutex {
    pthread_mutex_t handle;
};

struct os_mutex *os_mutex_create(void)
{
    struct os_mutex *mutex = allocate(sizeof *mutex);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&mutex->handle, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return mutex;
}

void os_mutex_lock(struct os_mutex *mutex)
{
    pthread_mutex_lock(&mutex->handle);
}

void os_mutex_unlock(struct os_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->handle);
}
