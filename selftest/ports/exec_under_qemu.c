/* Under qemu-user a program cannot start itself again, unless root has registered qemu with the kernel. Preloaded,
   this starts each worker through the script that started the supervisor. */
#define _POSIX_C_SOURCE 200809L

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((visibility("default"))) int execlp(const char *file, const char *arg, ...)
{
    va_list rest;
    va_start(rest, arg);
    char *arguments[] = { (char *)file, va_arg(rest, char *), NULL };
    va_end(rest);
    unsetenv("LD_PRELOAD"); /* the host cannot load it */
    const char *launcher = getenv("CLCONFORM_LAUNCHER");
    return launcher ? execv(launcher, arguments) : -1;
}
