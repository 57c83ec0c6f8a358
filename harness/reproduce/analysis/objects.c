#include "objects.h"

#include "call_text.h"
#include "matching.h"
#include "values.h"

#include <string.h>

static void add(struct objects *objects, enum object_class class_, uint64_t address, uint64_t size, const char *noun,
                size_t born)
{
    if (address)
        array_push(objects->list,
                   (struct object){ .class_ = class_,
                                    .address = address,
                                    .size = size ? size : 1,
                                    .noun = noun,
                                    .born = born,
                                    .is_user_event = note_calls(&objects->notes->items[born], "clCreateUserEvent") });
}

static uint64_t address_of_descriptor(int64_t number)
{
    return number < 0 || number > INT32_MAX ? 0 : 0xFDULL << 56 | (uint64_t)number;
}

static void add_given_by_query(struct objects *objects, size_t index)
{
    const struct note *note = &objects->notes->items[index];
    cl_int descriptor;
    if (note_calls(note, "clGetSemaphoreHandle*") &&
        copied_data(note->call, note_data(note), "handle_ptr", &descriptor, sizeof descriptor))
        add(objects, DESCRIPTOR, address_of_descriptor(descriptor), 1, "fd", index);

    cl_ulong address;
    const struct object *buffer =
        note_calls(note, "clGetMemObjectInfo") && copied_value(note->call, "param_name") == CL_MEM_DEVICE_ADDRESS_EXT
            ? object_at(objects, note->call->arguments[0].value, index)
            : NULL;
    if (buffer && objects->notes->items[buffer->born].call &&
        copied_data(note->call, note_data(note), "param_value", &address, sizeof address) &&
        !object_at(objects, address, index))
        add(objects, MEMORY, address, copied_value(objects->notes->items[buffer->born].call, "size"), "device_address",
            index);
}

static void add_block(struct objects *objects, size_t index)
{
    const note_list *notes = objects->notes;
    const struct note *block = &notes->items[index];
    struct object *earlier = object_at(objects, block->address, index);
    const struct note *first = earlier ? &notes->items[earlier->born] : NULL;
    if (first && first->kind == NOTE_BLOCK && !earlier->is_reused && first->address == block->address &&
        first->bytes.size == block->size && block->bytes.size == block->size &&
        memcmp(buffer_string(&first->bytes), buffer_string(&block->bytes), block->bytes.size) == 0 &&
        note_calls(next_call(notes, earlier->born), "clCreateBuffer") &&
        note_calls(next_call(notes, index), "clEnqueueReadBuffer") &&
        next_call(notes, earlier->born)->call->result == copied_value(next_call(notes, index)->call, "buffer"))
        earlier->is_reused = true;
    else
        add(objects, MEMORY, block->address, block->size, "host", index);
}

static void add_made_by_call(struct objects *objects, size_t index)
{
    const struct note *note = &objects->notes->items[index];
    const struct function *function = note_function(note);
    if (copied_value(note->call, "pfn_*"))
        add(objects, COUNTER, copied_value(note->call, "user_data"), 1, "calls", index);
    if (function->result.kind == KIND_HANDLE)
        add(objects, CREATED, note->call->result, 1, noun_of(function->result.type), index);
    else if (note->size)
        add(objects, MEMORY, note->call->result, note->size, note_calls(note, "*Map*") ? "mapped" : "allocation",
            index);

    for (size_t i = 0; i < function->parameter_count && !note_calls(note, "clGet*"); i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool gives_objects = parameter->is_output && parameter->kind == KIND_HANDLE;
        for (size_t at = 0; gives_objects && at + sizeof(void *) <= note->call->arguments[i].size; at += sizeof(void *))
            add(objects, CREATED, value_number(argument_bytes(note, i) + at, sizeof(void *)), 1,
                noun_of(parameter->element_type), index);
    }
}

struct objects objects_in(const note_list *notes)
{
    struct objects objects = { .notes = notes };
    /* These are there from the start, although the calls that list them come first. */
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].kind == NOTE_ROOT)
            add(&objects, ROOT, notes->items[i].address, 1,
                notes->items[i].place.device == NOWHERE ? "platform" : "device", i);
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        if (note->kind == NOTE_BLOCK)
            add_block(&objects, i);
        else if (note->kind == NOTE_DESCRIPTOR_COPY && descriptor_at(&objects, note->number, i))
            add(&objects, DESCRIPTOR, address_of_descriptor((int64_t)note->size), 1, "fd", i);
        else if (note->kind == NOTE_FOREIGN_MEMORY)
            add(&objects, DESCRIPTOR, address_of_descriptor(note->number), 1, "shared", i);
        else if (query_asked(note) || note_calls(note, "clGetSemaphoreHandle*"))
            add_given_by_query(&objects, i);
        else if (note->call)
            add_made_by_call(&objects, i);
    }
    return objects;
}

struct object *object_at(const struct objects *objects, uint64_t address, size_t index)
{
    for (size_t i = objects->list.count; address && i-- > 0;) {
        struct object *object = &objects->list.items[i];
        if (address - object->address < object->size && (object->born < index || object->class_ == ROOT))
            return object;
    }
    return NULL;
}

struct object *object_given(const struct objects *objects, uint64_t address, size_t index)
{
    return object_at(objects, address, index + 1);
}

struct object *object_given_again(const struct objects *objects, size_t index)
{
    const struct note *note = &objects->notes->items[index];
    struct object *object = note->call && note_function(note)->result.kind == KIND_HANDLE
                                ? object_at(objects, note->call->result, index)
                                : NULL;
    for (const struct note *earlier = note; object && earlier-- > objects->notes->items + object->born;)
        if (earlier->kind == NOTE_JOB ||
            (note_calls(earlier, "clRelease*") && earlier->call->arguments[0].value == object->address))
            return NULL;
    return object && object->class_ == CREATED ? object : NULL;
}

struct object *descriptor_at(const struct objects *objects, int64_t number, size_t index)
{
    return object_at(objects, address_of_descriptor(number), index);
}

bool takes_a_descriptor(cl_ulong property)
{
    return property == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || property == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR ||
           property == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR || property == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR;
}

struct object *next_pending_event(const struct objects *objects, size_t index, struct object *previous)
{
    for (size_t i = previous ? (size_t)(previous - objects->list.items) + 1 : 0; i < objects->list.count; i++) {
        struct object *event = &objects->list.items[i];
        bool is_pending = event->born < index && event->is_user_event;
        for (const struct note *note = objects->notes->items + event->born;
             is_pending && note < objects->notes->items + index; note++)
            is_pending = note->kind != NOTE_JOB &&
                         !((note_calls(note, "clSetUserEventStatus") || note_calls(note, "clReleaseEvent")) &&
                           note->call->arguments[0].value == event->address);
        if (is_pending)
            return event;
    }
    return NULL;
}

struct visitor {
    const struct objects *objects;
    size_t index;
    bool (*visit)(struct object *object);
    int depth; /* to which the pointers within an argument are followed */
};

static bool visit_words(struct visitor visitor, const void *bytes, size_t size);

static bool visit_address(struct visitor visitor, uint64_t address)
{
    const struct note *nested = visitor.depth-- > 0 ? pointed_to(visitor.objects->notes, visitor.index, address) : NULL;
    if (nested)
        return visit_words(visitor, nested->bytes.data, nested->bytes.size);
    struct object *object = object_at(visitor.objects, address, visitor.index);
    return object && visitor.visit(object);
}

static bool visit_words(struct visitor visitor, const void *bytes, size_t size)
{
    bool any = false;
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *))
        any |= visit_address(visitor, value_number((const char *)bytes + at, sizeof(void *)));
    return any;
}

static bool visit_descriptors(struct visitor visitor, const unsigned char *list, size_t size)
{
    bool any = false;
    for (size_t at = 0; at + 2 * sizeof(cl_ulong) <= size; at += sizeof(cl_ulong))
        if (takes_a_descriptor(value_number(list + at, sizeof(cl_ulong))))
            any |= visit_address(
                visitor, address_of_descriptor((int64_t)value_number(list + at + sizeof(cl_ulong), sizeof(cl_ulong))));
    return any;
}

static bool any_argument(struct visitor visitor, const struct note *note)
{
    bool any = false;
    const struct function *function = note_function(note);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        const struct copied_argument *argument = &note->call->arguments[i];
        enum element_kind kind = parameter->kind;
        bool may_hold_objects = kind == KIND_HANDLE || kind == KIND_ADDRESS || kind == KIND_PROPERTY ||
                                kind == KIND_BYTE || kind == KIND_IMAGE_DESCRIPTION ||
                                strstr(parameter->type, "device_address");
        if (strings_equal(parameter->name, "fd"))
            any |= visit_address(visitor, address_of_descriptor((cl_int)argument->value));
        if (!may_hold_objects || parameter->is_output || strings_equal(parameter->name, "user_data") ||
            strings_equal(parameter->name, "il"))
            continue;
        visitor.depth = strings_equal(parameter->name, "configs") ? 3 : 0;
        if (parameter->extent == BY_VALUE && !strings_equal(parameter->name, "args_mem_loc"))
            any |= visit_address(visitor, argument->value);
        any |= visit_words(visitor, argument_bytes(note, i), argument->size);
        if (kind == KIND_PROPERTY)
            any |= visit_descriptors(visitor, argument_bytes(note, i), argument->size);
    }
    return any;
}

bool any_input(const struct objects *objects, size_t index, bool (*visit)(struct object *object))
{
    const struct note *note = &objects->notes->items[index];
    struct visitor visitor = { objects, index, visit, 0 };
    if (note->call)
        return any_argument(visitor, note);
    bool has_descriptor =
        note->kind >= NOTE_DESCRIPTOR_COPY && note->kind <= NOTE_FOREIGN_RELEASE && note->kind != NOTE_FOREIGN_MEMORY;
    bool any = has_descriptor && visit_address(visitor, address_of_descriptor(note->number));
    return (note->kind != NOTE_BLOCK && visit_address(visitor, note->address)) || any;
}

struct object *object_stored_at(const struct objects *objects, size_t index, size_t offset)
{
    enum { FARTHEST = 4096 };
    const struct note *note = &objects->notes->items[index];
    const struct note *call = next_call(objects->notes, index);
    if (offset > FARTHEST || offset + sizeof(void *) > note->bytes.size ||
        (note->kind == NOTE_BLOCK ? offset : note->address + offset) % sizeof(void *) ||
        (note->kind == NOTE_BLOCK && note_calls(call, "clEnqueueRead*")))
        return NULL;
    struct object *object = object_at(objects, value_number(note->bytes.data + offset, sizeof(void *)), index);
    return object && (strings_equal(object->noun, "allocation") || strings_equal(object->noun, "device_address") ||
                      (strings_equal(object->noun, "mem") && note_calls(call, "clEnqueueNativeKernel")))
               ? object
               : NULL;
}
