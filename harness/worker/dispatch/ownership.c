#include "ownership.h"

#include "allocate.h"
#include "state.h"

#include <string.h>

typedef ARRAY_OF(struct owned) owned_list;

static owned_list objects;
static owned_list endings;
static owned_list joins;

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

static void run_all(owned_list *list)
{
    for (struct owned item; pop(list, &item);)
        item.release(item.object);
}

void run_test_endings(void)
{
    run_all(&endings);
}

void run_joins(void)
{
    run_all(&joins);
}

bool owned_at(size_t index, struct owned *item)
{
    worker_lock();
    bool any = index < objects.count;
    if (any)
        *item = objects.items[index];
    worker_unlock();
    return any;
}

void put_command_buffers_last(void)
{
    worker_lock();
    for (size_t end = objects.count, i = end; i-- > 0;) {
        struct owned item = objects.items[i];
        if (item.kind != OBJECT_COMMAND_BUFFER)
            continue;
        end--;
        memmove(&objects.items[i], &objects.items[i + 1], (end - i) * sizeof item);
        objects.items[end] = item;
    }
    worker_unlock();
}

bool next_to_release(struct owned *item)
{
    worker_lock();
    bool any = pop(&objects, item);
    if (any && item->kind != OBJECT_OTHER)
        objects.count++;
    worker_unlock();
    return any;
}
