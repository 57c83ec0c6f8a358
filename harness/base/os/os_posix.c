#define _GNU_SOURCE

#include "os.h"

#include "allocate.h"
#include "buffer.h"
#include "interrupts.h"
#include "matching.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

static int claimed_stdout = STDOUT_FILENO;

int os_divert_stdout(FILE *file)
{
    fflush(stdout);
    int saved = dup(OUTPUT_DESCRIPTOR);
    if (saved >= 0)
        dup2(fileno(file), OUTPUT_DESCRIPTOR);
    return saved;
}

void os_restore_stdout(int saved)
{
    fflush(stdout);
    dup2(saved, OUTPUT_DESCRIPTOR);
    close(saved);
}

FILE *os_claim_stdout(void)
{
    fflush(stdout);
    int own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = own < 0 ? NULL : fdopen(own, "w");
    if (!stream)
        return stdout;
    claimed_stdout = own;
    interrupts_watch_stream(stream);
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

FILE *os_create_file(const char *path)
{
    return fopen(path, "wbx");
}

/* Some file systems have nothing to sync. */
bool os_sync_file(FILE *file)
{
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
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
    int descriptor = os_descriptor_of(path);
    if (descriptor < 0)
        return access(path, W_OK) == 0;
    int flags = fcntl(descriptor, F_GETFL);
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static char *real_folder_of(const char *path)
{
    char *folder = format_string("%.*s.", (int)(last_name(path) - path), path);
    char *real = realpath(folder, NULL);
    free(folder);
    return real;
}

static int descriptor_in(const char *folder, const char *name)
{
    uint64_t number;
    if (!(glob_matches("/proc/*/fd", folder) || strings_equal(folder, "/dev/fd")) ||
        !parse_decimal(name, INT_MAX, &number))
        return NO_DESCRIPTOR;
    char *own = format_string("/proc/%ld/", (long)getpid());
    bool is_own = starts_with(folder, own) || starts_with(folder, "/dev/");
    free(own);
    return is_own ? (int)number : FOREIGN_DESCRIPTOR;
}

/* One link at a time, since realpath() fails on one that dangles, and hides one that names a descriptor. */
static char *follow_links(const char *path, int *descriptor)
{
    enum { MOST_LINKS = 40 };
    char *at = copy_string(path);
    *descriptor = NO_DESCRIPTOR;
    bool is_link = true;
    for (int links = 0; is_link && links < MOST_LINKS; links++) {
        char *folder = real_folder_of(at);
        if (!folder)
            break;
        if (*descriptor == NO_DESCRIPTOR)
            *descriptor = descriptor_in(folder, last_name(at));
        char target[PATH_MAX] = "";
        is_link = readlink(at, target, sizeof target - 1) > 0;
        char *next =
            *target == '/' ? copy_string(target) : format_string("%s/%s", folder, is_link ? target : last_name(at));
        free(folder);
        free(at);
        at = next;
    }
    return at;
}

char *os_real_path(const char *path)
{
    int descriptor;
    return follow_links(path, &descriptor);
}

static bool is_one_file(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool os_is_same_file(const char *left, const char *right)
{
    struct stat left_file;
    struct stat right_file;
    return stat(left, &left_file) == 0 && stat(right, &right_file) == 0 && is_one_file(&left_file, &right_file);
}

int os_descriptor_of(const char *path)
{
    int descriptor;
    free(follow_links(path, &descriptor));
    struct stat named;
    struct stat opened;
    if (descriptor != NO_DESCRIPTOR || stat(path, &named) != 0 || !S_ISREG(named.st_mode))
        return descriptor;
    if (fstat(claimed_stdout, &opened) == 0 && is_one_file(&named, &opened))
        return OUTPUT_DESCRIPTOR;
    return fstat(STDERR_FILENO, &opened) == 0 && is_one_file(&named, &opened) ? ERROR_DESCRIPTOR : NO_DESCRIPTOR;
}

static int open_when_read(const char *path)
{
    enum { PAUSE_NANOSECONDS = 20000000 };
    struct stat status;
    bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    for (;;) {
        int fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (fd >= 0)
            fcntl(fd, F_SETFL, O_APPEND);
        if (fd >= 0 || !is_pipe || errno != ENXIO || interrupt_received())
            return fd;
        nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NANOSECONDS }, NULL);
    }
}

FILE *os_open_stream(const char *path)
{
    int descriptor = os_descriptor_of(path);
    int fd = descriptor >= 0 ? dup(descriptor) : open_when_read(path);
    if (fd >= 0)
        lseek(fd, 0, SEEK_END);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "wb");
    if (stream)
        interrupts_watch_stream(stream);
    else if (fd >= 0)
        close(fd);
    return stream;
}

char *os_working_folder(void)
{
    return getcwd(NULL, 0);
}

bool os_change_folder(const char *path)
{
    return chdir(path) == 0;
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

bool os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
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
