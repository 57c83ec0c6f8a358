#include "system.h"

#include "allocate.h"
#include "clconform/cleanup.h"
#include "clconform/record.h"
#include "notes.h"
#include "os.h"
#include "os_threads.h"
#include "ownership.h"
#include "steps.h"

struct task {
    struct os_thread *thread;
};

struct ending_step {
    void (*function)(void *argument);
    void *argument;
};

struct spare {
    cl_device_id device;
    cl_context context;
};

static ARRAY_OF(struct ending_step) endings;
static ARRAY_OF(struct spare) spares;

static void free_task(void *task)
{
    os_thread_free(((struct task *)task)->thread);
}

struct task *task_start(void (*function)(void *argument), void *argument)
{
    struct task *task = scratch(sizeof *task);
    task->thread = os_thread_start(function, argument);
    join_later(free_task, task);
    return task;
}

bool task_ends_within(struct task *task, unsigned milliseconds)
{
    return os_thread_ends_within(task->thread, milliseconds);
}

void task_join(struct task *task)
{
    os_thread_wait(task->thread);
}

void sleep_for(unsigned milliseconds)
{
    NOTE(NOTE_PAUSE);
    os_pause(milliseconds);
}

any_function library_function(const char *library, const char *name)
{
    char *why = NULL;
    call_enter_quietly(library);
    void *opened = os_library_open(library, &why);
    call_leave();
    free(why);
    return opened ? os_library_function(opened, name) : NULL;
}

void on_worker_end(void (*function)(void *argument), void *argument)
{
    array_push(endings, (struct ending_step){ function, argument });
}

void run_worker_endings(void)
{
    while (endings.count) {
        struct ending_step step = endings.items[--endings.count];
        step.function(step.argument);
    }
}

static void release_spare(void *context)
{
    clReleaseContext(context);
}

cl_int spare_context(cl_device_id device, cl_context *context)
{
    FOR_EACH (const struct spare, spare, spares) {
        *context = spare->context;
        if (spare->device == device)
            return CL_SUCCESS;
    }
    cl_int code = CL_SUCCESS;
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(device),
                                                 0 };
    *context = clCreateContext(properties, 1, &device, NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        keep_object(*context);
        array_push(spares, (struct spare){ device, *context });
        on_worker_end(release_spare, *context);
    }
    return code;
}
