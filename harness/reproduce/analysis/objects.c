#include "objects.h"

#include "call_text.h"
#include "matching.h"
#include "values.h"

#include <string.h>

static void add(struct objects *objects, enum object_class class_, uint64_t address, uint64_t size, const char *noun,
                size_t born)
{
    if (address)
        array_push(objects->list, (struct object){ class_, address, size ? size : 1, noun, born, false, "" });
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
            add(&objects, MEMORY, note->address, note->size, "host", i);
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

static bool visit_address(const struct objects *objects, uint64_t address, size_t index, bool (*visit)(struct object *))
{
    struct object *object = object_at(objects, address, index);
    return object && visit(object);
}

bool any_input(const struct objects *objects, size_t index, bool (*visit)(struct object *object))
{
    const struct note *note = &objects->notes->items[index];
    if (!note->call)
        return visit_address(objects, note->address, index, visit);
    bool any = false;
    const struct function *function = note_function(note);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        const struct copied_argument *argument = &note->call->arguments[i];
        enum element_kind kind = parameter->kind;
        bool may_hold_objects = kind == KIND_HANDLE || kind == KIND_ADDRESS || kind == KIND_PROPERTY ||
                                kind == KIND_BYTE || kind == KIND_IMAGE_DESCRIPTION;
        if (!may_hold_objects || parameter->is_output || strings_equal(parameter->name, "user_data") ||
            strings_equal(parameter->name, "il"))
            continue;
        if (parameter->extent == BY_VALUE)
            any |= visit_address(objects, argument->value, index, visit);
        for (size_t at = 0; at + sizeof(void *) <= argument->size; at += sizeof(void *))
            any |= visit_address(objects, value_number(argument_bytes(note, i) + at, sizeof(void *)), index, visit);
    }
    return any;
}
