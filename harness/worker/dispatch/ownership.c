#include "ownership.h"

#include "allocate.h"
#include "clconform/checks.h"
#include "state.h"

#include <string.h>

struct owned {
    enum object_kind kind;
    void *object;
    void (*release)(void *object); /* of OBJECT_OTHER */
    cl_context context;            /* of an allocation */
    bool is_retained;
};

typedef ARRAY_OF(struct owned) owned_list;

static owned_list objects;
static owned_list endings;
static owned_list joins;

struct block {
    void *memory;
    size_t size;
};
static ARRAY_OF(struct block) scratch_blocks;

static void push(owned_list *list, struct owned item)
{
    worker_lock();
    array_push(*list, item);
    worker_unlock();
}

static bool pop(owned_list *list, struct owned *item)
{
    worker_lock();
    bool any = list->count != 0;
    if (any)
        *item = list->items[--list->count];
    worker_unlock();
    return any;
}

void own_if(bool call_succeeded, enum object_kind kind, void *object)
{
    if (call_succeeded && object)
        push(&objects, (struct owned){ .kind = kind, .object = object });
}

void own_again_if(bool retained, enum object_kind kind, void *object)
{
    if (retained && object)
        push(&objects, (struct owned){ .kind = kind, .object = object, .is_retained = true });
}

void own_allocation_if(bool call_succeeded, enum object_kind kind, void *address, cl_context context)
{
    if (call_succeeded && address)
        push(&objects, (struct owned){ .kind = kind, .object = address, .context = context });
}

void own_new_event_if(bool enqueued, const cl_event *event)
{
    if (enqueued && event)
        own_event(*event);
}

static void (*note_sub_device)(cl_device_id device);

void on_new_sub_device(void (*function)(cl_device_id device))
{
    note_sub_device = function;
}

struct new_objects new_objects_before(cl_uint room, const void *list, const cl_uint *count)
{
    struct new_objects made = { list ? room : 0, list, count, NULL };
    if (made.room && !count)
        made.before = memcpy(scratch(room * sizeof(void *)), list, room * sizeof(void *));
    return made;
}

void own_new_objects_if(bool call_succeeded, enum object_kind kind, struct new_objects made)
{
    for (size_t i = 0; call_succeeded && i < made.room && (!made.count || i < *made.count); i++) {
        void *object;
        memcpy(&object, (const char *)made.list + i * sizeof object, sizeof object);
        own_if(made.count || object != made.before[i], kind, object);
        if (kind != OBJECT_KERNEL && note_sub_device)
            note_sub_device(object);
    }
}

void own_event(cl_event event)
{
    own_if(true, OBJECT_EVENT, event);
}

void own_mem_object(cl_mem memory)
{
    own_if(true, OBJECT_MEMORY, memory);
}

void own_program(cl_program program)
{
    own_if(true, OBJECT_PROGRAM, program);
}

/* Gives whether that was the reference which the object was created with. */
static bool disown(const void *object)
{
    worker_lock();
    size_t after = objects.count;
    while (after && (objects.items[after - 1].object != object || objects.items[after - 1].kind == OBJECT_OTHER))
        after--;
    bool was_first = after && !objects.items[after - 1].is_retained;
    if (after) {
        for (; after < objects.count; after++)
            objects.items[after - 1] = objects.items[after];
        objects.count--;
    }
    worker_unlock();
    return was_first;
}

void keep_object(void *object)
{
    disown(object);
}

void disown_allocations_if(bool enqueued, cl_uint count, void *const *addresses)
{
    for (cl_uint i = 0; enqueued && addresses && i < count; i++)
        disown(addresses[i]);
}

void disown_context(cl_context context)
{
    if (!disown(context))
        return;
    worker_lock();
    size_t kept = 0;
    FOR_EACH (struct owned, item, objects)
        if (item->context != context)
            objects.items[kept++] = *item;
    objects.count = kept;
    worker_unlock();
}

void on_test_end(void (*function)(void *argument), void *argument)
{
    push(&endings, (struct owned){ .kind = OBJECT_OTHER, .object = argument, .release = function });
}

void join_later(void (*function)(void *argument), void *argument)
{
    push(&joins, (struct owned){ .kind = OBJECT_OTHER, .object = argument, .release = function });
}

void release_later(void (*function)(void *argument), void *argument)
{
    push(&objects, (struct owned){ .kind = OBJECT_OTHER, .object = argument, .release = function });
}

void *scratch(size_t size)
{
    void *memory = allocate(size);
    worker_lock();
    array_push(scratch_blocks, (struct block){ memory, size });
    worker_unlock();
    return memory;
}

size_t scratch_size(const void *memory)
{
    worker_lock();
    size_t after = memory ? scratch_blocks.count : 0;
    while (after && scratch_blocks.items[after - 1].memory != memory)
        after--;
    size_t size = after ? scratch_blocks.items[after - 1].size : 0;
    worker_unlock();
    return size;
}

static void run_all(owned_list *list)
{
    for (struct owned item; pop(list, &item);)
        item.release(item.object);
}

void free_scratch(void)
{
    worker_lock();
    while (scratch_blocks.count)
        free(scratch_blocks.items[--scratch_blocks.count].memory);
    worker_unlock();
}

static void complete_if_open(cl_event event)
{
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        clSetUserEventStatus(event, CL_COMPLETE);
}

/* All are flushed before any is waited for, since one queue may wait on another. */
static void finish_queued_work(cl_command_queue queue)
{
    for (size_t i = 0; i < objects.count; i++)
        if (objects.items[i].kind == OBJECT_USER_EVENT)
            complete_if_open(objects.items[i].object);
    run_all(&joins);

    static cl_int(CL_API_CALL *const steps[])(cl_command_queue) = { clFlush, clFinish };
    for (size_t step = 0; step < ARRAY_COUNT(steps); step++) {
        if (queue)
            steps[step](queue);
        for (size_t i = 0; i < objects.count; i++)
            if (objects.items[i].kind == OBJECT_QUEUE)
                steps[step](objects.items[i].object);
    }
}

static cl_int release(struct owned item)
{
    switch (item.kind) {
    case OBJECT_CONTEXT:
        return clReleaseContext(item.object);
    case OBJECT_QUEUE:
        return clReleaseCommandQueue(item.object);
    case OBJECT_MEMORY:
        return clReleaseMemObject(item.object);
    case OBJECT_SAMPLER:
        return clReleaseSampler(item.object);
    case OBJECT_PROGRAM:
        return clReleaseProgram(item.object);
    case OBJECT_KERNEL:
        return clReleaseKernel(item.object);
    case OBJECT_EVENT:
    case OBJECT_USER_EVENT:
        return clReleaseEvent(item.object);
    case OBJECT_DEVICE:
        return clReleaseDevice(item.object);
    case OBJECT_DEVICE_EXT:
        return clReleaseDeviceEXT(item.object);
    case OBJECT_SEMAPHORE:
        return clReleaseSemaphoreKHR(item.object);
    case OBJECT_COMMAND_BUFFER:
        return clReleaseCommandBufferKHR(item.object);
    case OBJECT_ACCELERATOR:
        return clReleaseAcceleratorINTEL(item.object);
    case OBJECT_SVM:
        clSVMFree(item.context, item.object);
        return CL_SUCCESS;
    case OBJECT_SVM_ARM:
        clSVMFreeARM(item.context, item.object);
        return CL_SUCCESS;
    case OBJECT_UNIFIED_SVM:
        return clSVMFreeWithPropertiesKHR(item.context, NULL, 0, item.object);
    case OBJECT_USM:
        return clMemBlockingFreeINTEL(item.context, item.object);
    default:
        item.release(item.object);
        return CL_SUCCESS;
    }
}

void release_owned(cl_command_queue queue)
{
    run_all(&endings);
    finish_queued_work(queue);
    for (struct owned item; pop(&objects, &item);) {
        /* The wrapper of a release function forgets one reference itself. */
        if (item.kind != OBJECT_OTHER)
            push(&objects, item);
        cl_int code = release(item);
        if (code != CL_SUCCESS)
            succeeded(code, "releasing what the test acquired");
    }
}
