/* Drivers that behave differently from one process to the next, or that disturb the process which they run in. Each is
   itself only in the processes that CLCONFORM_FAULT_PROCESSES names, such as "1" or "2-", and by default in all. */
#define _GNU_SOURCE

#include "fault.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static const char *setting(const char *name, const char *otherwise)
{
    return getenv(name) ? getenv(name) : otherwise;
}

/* Those that load the layer count themselves in the file CLCONFORM_FAULT_COUNTER, one byte each. */
static bool is_chosen_process(void)
{
    FILE *counter = fopen(setting("CLCONFORM_FAULT_COUNTER", ""), "a");
    if (!counter)
        return true;
    fputc('.', counter);
    fflush(counter);
    long number = ftell(counter);
    fclose(counter);
    char *rest;
    long first = strtol(setting("CLCONFORM_FAULT_PROCESSES", "1-"), &rest, 10);
    return *rest == '-' ? number >= first : number == first;
}

static void start_process(bool leaves_the_group)
{
    pid_t child = fork();
    if (child == 0 && leaves_the_group)
        setsid();
    if (child == 0) {
        sleep(600);
        _exit(0);
    }
    FILE *list = fopen(setting("CLCONFORM_FAULT_CHILDREN", ""), "a");
    if (list) {
        fprintf(list, "%ld\n", (long)child);
        fclose(list);
    }
}

static mtx_t fuse;

static int crash_when_lit(void *unused)
{
    (void)unused;
    mtx_lock(&fuse);
    crash();
}

/* On a thread of the driver's own, in the next call of CLCONFORM_FAULT_LATER_IN, or else as the process exits. */
static void light_fuse(void)
{
    mtx_unlock(&fuse);
    hang();
}

static bool has_fuse;

static void light_fuse_in_call(struct api_call *call)
{
    if (has_fuse)
        light_fuse();
    call_below(call);
}

static void lay_fuse(void)
{
    thrd_t thread;
    if (has_fuse)
        return;
    has_fuse = mtx_init(&fuse, mtx_plain) == thrd_success && mtx_lock(&fuse) == thrd_success &&
               thrd_create(&thread, crash_when_lit, NULL) == thrd_success && atexit(light_fuse) == 0;
}

static void act(const char *action, struct api_call *call)
{
    if (strcmp(action, "crash") == 0)
        crash();
    if (strcmp(action, "hang") == 0)
        hang();
    if (strcmp(action, "pause") == 0)
        sleep(1);
    while (strcmp(action, "flood") == 0)
        printf("%65535s\n", "");
    if (strcmp(action, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(action, "child") == 0 || strcmp(action, "daemon") == 0)
        start_process(*action == 'd');
    if (strcmp(action, "crash_later") == 0)
        lay_fuse();
    if (strcmp(action, "crash_at_exit") == 0 && atexit(crash) != 0)
        abort();
    if (strcmp(action, "twin") == 0 && fork() < 0)
        abort();
    if (strcmp(action, "chdir") == 0 && chdir("/") != 0)
        abort();
    if (strcmp(action, "remove") == 0)
        unlink(setting("CLCONFORM_FAULT_FILE", ""));
    if (*action == '-')
        call->error = (cl_int)strtol(action, NULL, 10);
}

static void act_in_call(struct api_call *call)
{
    char *actions = strdup(setting("CLCONFORM_FAULT_DOES", ""));
    call->error = CL_SUCCESS;
    for (char *rest = actions; rest;)
        act(strsep(&rest, " "), call);
    free(actions);
    if (call->error == CL_SUCCESS)
        call_below(call);
}

/* In the functions CLCONFORM_FAULT_IN it does each word of CLCONFORM_FAULT_DOES, where a number is an error to give. */
FIXTURE(does_as_it_is_told, .expect = "")
{
    if (!is_chosen_process() || !getenv("CLCONFORM_FAULT_IN"))
        return;
    if (getenv("CLCONFORM_FAULT_LATER_IN"))
        intercept_calls(getenv("CLCONFORM_FAULT_LATER_IN"), light_fuse_in_call);
    intercept_calls(getenv("CLCONFORM_FAULT_IN"), act_in_call);
    if (getenv("CLCONFORM_FAULT_ONCE"))
        only_call(1);
}

FIXTURE(becomes_unavailable, .expect = "")
{
    if (is_chosen_process())
        set_uint(DEVICES, CL_DEVICE_AVAILABLE, CL_FALSE);
}

FIXTURE(second_device_is_unavailable, .environment = TWO_DEVICES)
{
    set_uint(DEVICE(1), CL_DEVICE_AVAILABLE, CL_FALSE);
}

FIXTURE(loses_an_extension, .expect = "")
{
    if (is_chosen_process())
        remove_extension(DEVICES, "cl_khr_fp64");
}

FIXTURE(loses_its_images, .expect = "")
{
    if (is_chosen_process())
        set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
}

FIXTURE(gets_another_driver, .expect = "")
{
    if (is_chosen_process())
        set_string(DEVICES, CL_DRIVER_VERSION, "99");
}

FIXTURE(shuffles_its_extensions, .expect = "")
{
    if (!is_chosen_process())
        return;
    remove_word(DEVICES, CL_DEVICE_EXTENSIONS, "cl_khr_byte_addressable_store");
    add_word(DEVICES, CL_DEVICE_EXTENSIONS, "cl_khr_byte_addressable_store");
}

FIXTURE(has_other_devices, .expect = "")
{
    if (is_chosen_process())
        setenv("POCL_DEVICES", setting("CLCONFORM_FAULT_DEVICES", ""), 1);
}
