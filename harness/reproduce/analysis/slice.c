#include "slice.h"

#include "handed_on.h"
#include "matching.h"
#include "values.h"

#include <string.h>

struct slice {
    struct symptoms *symptoms;
    size_t end;          /* after the last note of the symptoms */
    bool contents_count; /* and not just what exists */
    bool references_count;
};

static bool need(struct object *object)
{
    object->is_needed = true;
    return true;
}

static bool is_needed(struct object *object)
{
    return object->is_needed;
}

/* Nearly every call has one of these among its arguments, and few change it. */
static bool is_needed_and_changeable(struct object *object)
{
    return object->is_needed && object->class_ != ROOT && !strings_equal(object->noun, "context") &&
           !strings_equal(object->noun, "queue") && !strings_equal(object->noun, "device");
}

static bool is_needed_queue(struct object *object)
{
    return object->is_needed && strings_equal(object->noun, "queue");
}

static bool acts_on_needed(const struct slice *slice, size_t index)
{
    const struct objects *objects = &slice->symptoms->objects;
    const struct object *first = object_at(objects, objects->notes->items[index].call->arguments[0].value, index);
    return first && first->is_needed && first->class_ != ROOT;
}

static bool moves_contents(const struct note *note)
{
    return note_calls(note, "clEnqueueRead*") || note_calls(note, "clEnqueueWrite*") ||
           note_calls(note, "clEnqueue*Copy*") || note_calls(note, "clEnqueue*Fill*") ||
           note_calls(note, "clEnqueue*Memcpy*");
}

static bool prepares(const struct slice *slice, size_t index)
{
    const struct symptoms *symptoms = slice->symptoms;
    const struct objects *objects = &symptoms->objects;
    const struct note *note = &objects->notes->items[index];
    bool in_window = index >= symptoms->from;
    if (!note->call)
        return (note->kind == NOTE_HOST_WROTE && slice->contents_count && any_input(objects, index, is_needed)) ||
               (note->kind == NOTE_PAUSE && in_window);
    if (note_calls(note, "clBuildProgram") || note_calls(note, "clCompileProgram"))
        return acts_on_needed(slice, index);
    if (note_calls(note, "clUnload*")) /* it acts on no object */
        return index >= symptoms->job;
    if (index < symptoms->job || note_code(note) != CL_SUCCESS || note_calls(note, "clGet*"))
        return false;
    if (note_calls(note, "clRetain*") || note_calls(note, "clRelease*"))
        return (in_window || slice->references_count) && acts_on_needed(slice, index);
    /* An object holds a reference to those that it was made from. */
    if (note_function(note)->result.kind == KIND_HANDLE)
        return in_window && slice->references_count && any_input(objects, index, is_needed);
    if (note_calls(note, "clFlush") || note_calls(note, "clFinish") || note_calls(note, "clTerminate*") ||
        note_calls(note, "clSet*"))
        return acts_on_needed(slice, index) ||
               (slice->contents_count && any_input(objects, index, is_needed_and_changeable));
    if (moves_contents(note) && (!slice->contents_count || (note_calls(note, "clEnqueueRead*") && !in_window)))
        return false;
    return any_input(objects, index, is_needed_and_changeable) ||
           (in_window && slice->contents_count && any_input(objects, index, is_needed_queue));
}

/* An answer may be an object, which the reproducer must then have, to compare it. */
static void need_answers(const struct symptoms *symptoms, size_t index)
{
    const struct note *note = &symptoms->recording->notes.items[index];
    for (size_t at = 0; note->kind != NOTE_HOST_SAW && note->kind != NOTE_WRONG_BYTES &&
                        at + sizeof(void *) <= note->bytes.size && at < 512;
         at += sizeof(cl_uint)) {
        struct object *object =
            object_at(&symptoms->objects, value_number(note->bytes.data + at, sizeof(void *)), index);
        if (object)
            need(object);
    }
}

static bool grow(const struct slice *slice, bool *is_followed)
{
    struct symptoms *symptoms = slice->symptoms;
    bool grew = false;
    for (size_t i = slice->end; i-- > 0;) {
        if (symptoms->roles[i] == UNUSED && prepares(slice, i))
            symptoms->roles[i] = PREPARES;
        if (symptoms->roles[i] == UNUSED || is_followed[i])
            continue;
        grew = is_followed[i] = true;
        any_input(&symptoms->objects, i, need);
        size_t source = source_of(&symptoms->recording->notes, i);
        if (source != SIZE_MAX && symptoms->roles[source] == UNUSED)
            symptoms->roles[source] = PREPARES;
        if (symptoms->roles[i] == OBSERVED || symptoms->roles[i] == PREMISE)
            need_answers(symptoms, i);
    }
    FOR_EACH (struct object, object, symptoms->objects.list) {
        /* Whoever waits for a kept command's event must be kept too. */
        if (object->class_ != ROOT && symptoms->roles[object->born] != UNUSED && !object->is_needed)
            grew = need(object);
        if (object->class_ != ROOT && symptoms->roles[object->born] == UNUSED && object->is_needed) {
            symptoms->roles[object->born] = PREPARES;
            grew = true;
        }
    }
    return grew;
}

/* A flush or a finish with no command before it, and a pause after a pause. */
static void drop_idle(struct symptoms *symptoms, size_t end)
{
    bool any_enqueued = false;
    bool has_paused = true;
    for (size_t i = 0; i < end; i++) {
        const struct note *note = &symptoms->recording->notes.items[i];
        if (symptoms->roles[i] == UNUSED || symptoms->roles[i] == PREMISE)
            continue;
        bool waits = note_calls(note, "clFlush") || note_calls(note, "clFinish");
        if (symptoms->roles[i] == PREPARES && (waits ? !any_enqueued : note->kind == NOTE_PAUSE && has_paused))
            symptoms->roles[i] = UNUSED;
        else
            has_paused = note->kind == NOTE_PAUSE;
        any_enqueued |= note_calls(note, "clEnqueue*");
    }
}

void add_preparations(struct symptoms *symptoms)
{
    const note_list *notes = &symptoms->recording->notes;
    struct slice slice = { symptoms, 0, true, false };
    size_t count = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        if (symptoms->roles[i] == UNUSED)
            continue;
        count = i + 1;
        if (symptoms->roles[i] == PREMISE)
            continue;
        const char *query = query_asked(note);
        slice.end = i + 1;
        slice.contents_count = symptoms->roles[i] != WRONG_CODE || note_calls(note, "clFinish") ||
                               note_calls(note, "clWait*") || note_calls(note, "clGetEvent*");
        slice.references_count |= note->kind == NOTE_CALLBACKS || note_calls(note, "clRelease*") ||
                                  (query && strstr(query, "REFERENCE_COUNT"));
    }
    /* The premises of a sub-device may come later, and need no more than that it exists. */
    for (size_t i = slice.end; i < count; i++) {
        if (symptoms->roles[i] == PREMISE) {
            any_input(&symptoms->objects, i, need);
            need_answers(symptoms, i);
        }
    }
    bool *is_followed = allocate(notes->count + 1);
    while (grow(&slice, is_followed))
        continue;
    free(is_followed);
    drop_idle(symptoms, slice.end);
}
