/* Under qemu-user a program cannot start itself again, unless root has registered qemu with the kernel. Preloaded,
   this starts each worker through the script that started the supervisor. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>

extern char **environ;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
__attribute__((visibility("default"))) int posix_spawnp(pid_t *pid, const char *file,
                                                        const posix_spawn_file_actions_t *actions,
                                                        const posix_spawnattr_t *attributes, char *const arguments[],
                                                        char *const environment[])
{
    (void)file;
    (void)environment;
    unsetenv("LD_PRELOAD"); /* the host cannot load it */
    const char *launcher = getenv("CLCONFORM_LAUNCHER");
    return launcher ? posix_spawn(pid, launcher, actions, attributes, arguments, environ) : ENOENT;
}
