#include "slice.h"

#include "finding_words.h"
#include "handed_on.h"
#include "matching.h"
#include "values.h"

#include <string.h>

struct slice {
    struct symptoms *symptoms;
    size_t end;          /* after the last note of the symptoms */
    bool contents_count; /* and not just what exists */
    bool references_count;
    bool *is_misuse; /* of each note: it lies in another step that makes a call which must be refused */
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
    static const char *const nouns[] = { "context", "queue", "device", "kernel", "program", NULL };
    return (object->is_needed || object->is_alias) && object->class_ != ROOT && !glob_among(nouns, object->noun) &&
           !object->is_user_event;
}

static bool is_needed_or_alias(struct object *object)
{
    return object->is_needed || object->is_alias;
}

static bool is_needed_parent(struct object *object)
{
    return object->is_needed && strings_equal(object->noun, "mem");
}

static bool can_have_aliases(struct object *object)
{
    return is_needed_or_alias(object) && (object->class_ == DESCRIPTOR || strings_equal(object->noun, "mem") ||
                                          strings_equal(object->noun, "command_buffer"));
}

static bool is_needed_queue(struct object *object)
{
    return object->is_needed && strings_equal(object->noun, "queue");
}

static bool acts_on_needed(const struct slice *slice, size_t index)
{
    const struct objects *objects = &slice->symptoms->objects;
    const struct object *first = object_at(objects, objects->notes->items[index].call->arguments[0].value, index);
    return first && (first->is_needed || first->is_alias) && first->class_ != ROOT;
}

static bool launches(const struct note *note)
{
    return note_calls(note, "clEnqueueNDRangeKernel") || note_calls(note, "clEnqueueTask");
}

static bool moves_contents(const struct note *note)
{
    return note_calls(note, "clEnqueueRead*") || note_calls(note, "clEnqueueWrite*") ||
           note_calls(note, "clEnqueue*Copy*") || note_calls(note, "clEnqueue*Fill*") ||
           note_calls(note, "clEnqueue*Memcpy*") || launches(note);
}

static bool is_in_window(const struct symptoms *symptoms, size_t index)
{
    return index >= symptoms->from && index < symptoms->to;
}

static bool sets_argument_of(const struct note *note, uint64_t kernel)
{
    return note->call && note->call->arguments[0].value == kernel && note_calls(note, "clSetKernelArg*") &&
           note_code(note) == CL_SUCCESS;
}

/* Whether a call that is kept sees the argument before another takes its place. */
static bool argument_is_used(const struct slice *slice, size_t index)
{
    const struct symptoms *symptoms = slice->symptoms;
    const struct call_copy *call = note_at(symptoms, index)->call;
    for (size_t i = index + 1; i < slice->end; i++) {
        const struct note *later = note_at(symptoms, i);
        bool sets = sets_argument_of(later, call->arguments[0].value);
        if (sets && !slice->is_misuse[i] && later->call->arguments[1].value == call->arguments[1].value)
            return false;
        if (!sets && later->call && symptoms->roles[i] != UNUSED &&
            (copied_value(later->call, "*kernel") == call->arguments[0].value || note_calls(later, "*CommandBuffer*")))
            return true;
    }
    return true;
}

static bool launch_reaches_needed(const struct slice *slice, size_t index)
{
    const struct objects *objects = &slice->symptoms->objects;
    const struct object *kernel = object_at(objects, copied_value(objects->notes->items[index].call, "kernel"), index);
    bool is_replaced[UINT8_MAX + 1] = { false };
    for (size_t i = index; kernel && i-- > kernel->born;) {
        const struct note *note = &objects->notes->items[i];
        if (!note->call || note->call->arguments[0].value != kernel->address)
            continue;
        bool sets = sets_argument_of(note, kernel->address);
        bool *replaced = &is_replaced[note->call->arguments[1].value & UINT8_MAX];
        if ((sets ? !*replaced : note_calls(note, "clSetKernelExecInfo")) &&
            any_input(objects, i, is_needed_and_changeable))
            return true;
        *replaced |= sets;
    }
    return false;
}

static bool is_while_work_is_held(const struct symptoms *symptoms, size_t index)
{
    struct object *event = NULL;
    while ((event = next_pending_event(&symptoms->objects, index, event)) != NULL && !event->is_needed)
        continue;
    return event != NULL;
}

static bool orders_commands(const struct note *note)
{
    return note_calls(note, "clEnqueue*Semaphores*") || note_calls(note, "clEnqueueBarrier*") ||
           note_calls(note, "clEnqueueMarker*") || note_calls(note, "clEnqueueWaitForEvents");
}

static bool other_note_prepares(const struct slice *slice, size_t index)
{
    const struct symptoms *symptoms = slice->symptoms;
    enum note_kind kind = note_at(symptoms, index)->kind;
    if (kind == NOTE_PAUSE)
        return is_in_window(symptoms, index) ||
               (slice->contents_count && note_at(symptoms, index - 1)->kind != NOTE_PAUSE &&
                is_while_work_is_held(symptoms, index));
    return (kind == NOTE_HOST_WROTE || kind == NOTE_FOREIGN_STORE || kind == NOTE_FOREIGN_LOAD ||
            kind == NOTE_FOREIGN_RELEASE) &&
           slice->contents_count && any_input(&symptoms->objects, index, is_needed);
}

/* An object holds a reference to those that it was made from, and a new queue may become the default. */
static bool creation_prepares(const struct slice *slice, size_t index)
{
    const struct symptoms *symptoms = slice->symptoms;
    if (slice->references_count)
        return any_input(&symptoms->objects, index, is_in_window(symptoms, index) ? is_needed : is_needed_parent);
    return is_in_window(symptoms, index) && note_calls(note_at(symptoms, index), "clCreateCommandQueueWith*") &&
           finding_names(symptoms->finding, "CL_QUEUE_DEVICE_DEFAULT");
}

static bool prepares(const struct slice *slice, size_t index)
{
    const struct symptoms *symptoms = slice->symptoms;
    const struct objects *objects = &symptoms->objects;
    const struct note *note = note_at(symptoms, index);
    bool in_window = is_in_window(symptoms, index);
    if (!note->call)
        return index > symptoms->job && other_note_prepares(slice, index);
    /* Such as "unchanged by refused writes". */
    if (note_code(note) != CL_SUCCESS && index >= symptoms->job && slice->contents_count &&
        strstr(symptoms->finding->expected, "refus") && note_calls(note, "clEnqueue*"))
        return any_input(objects, index, is_needed_parent);
    if (slice->is_misuse[index] && note_code(note) != CL_BUILD_PROGRAM_FAILURE &&
        note_code(note) != CL_COMPILE_PROGRAM_FAILURE)
        return false;
    if (note_calls(note, "clBuildProgram") || note_calls(note, "clCompileProgram"))
        return acts_on_needed(slice, index);
    if (note_calls(note, "clUnload*")) /* it acts on no object */
        return index >= symptoms->job;
    /* An update that fails may still have changed something, and an export may use up a signal. */
    if (note_calls(note, "clUpdateMutable*") || (note_calls(note, "clGetSemaphoreHandle*") && slice->contents_count))
        return acts_on_needed(slice, index);
    if (index < symptoms->job || note_code(note) != CL_SUCCESS || note_calls(note, "clGet*") ||
        (symptoms->is_afresh && !in_window && !note_calls(note, "clEnqueueWrite*")))
        return false;
    if (note_calls(note, "clRetain*") || note_calls(note, "clRelease*")) {
        const struct object *object = object_at(objects, note->call->arguments[0].value, index);
        return (in_window || slice->references_count) && object && object->is_needed && object->class_ != ROOT &&
               (slice->references_count || !note_calls(note, "clReleaseEvent") ||
                strstr(symptoms->finding->id, "Event"));
    }
    if (note_function(note)->result.kind == KIND_HANDLE)
        return creation_prepares(slice, index);
    if (note_calls(note, "clSetKernelArg*"))
        return acts_on_needed(slice, index)
                   ? in_window || argument_is_used(slice, index)
                   : slice->references_count && in_window && any_input(objects, index, is_needed_parent);
    if (note_calls(note, "clFlush") || note_calls(note, "clFinish") || note_calls(note, "clTerminate*") ||
        note_calls(note, "clSet*"))
        return acts_on_needed(slice, index);
    if (moves_contents(note) && (!slice->contents_count || (note_calls(note, "clEnqueueRead*") && !in_window)))
        return launches(note) && in_window && slice->references_count && any_input(objects, index, is_needed_queue);
    return any_input(objects, index, is_needed_and_changeable) ||
           (slice->contents_count && (in_window || (orders_commands(note) && is_while_work_is_held(symptoms, index))) &&
            any_input(objects, index, is_needed_queue)) ||
           ((launches(note) || note_calls(note, "clCommandNDRange*")) && launch_reaches_needed(slice, index));
}

/* An answer may be an object, which the reproducer must then have, to compare it. */
static void need_objects_in(const struct symptoms *symptoms, const struct buffer *bytes, size_t index)
{
    for (size_t at = 0; at + sizeof(void *) <= bytes->size && at < 512; at += sizeof(cl_uint)) {
        struct object *object = object_at(&symptoms->objects, value_number(bytes->data + at, sizeof(void *)), index);
        if (object)
            need(object);
    }
}

static void need_descriptors_in(const struct symptoms *symptoms, const struct buffer *list, size_t index)
{
    for (size_t at = 0; at + 2 * sizeof(cl_ulong) <= list->size; at += sizeof(cl_ulong)) {
        int64_t number = (int64_t)value_number(list->data + at + sizeof(cl_ulong), sizeof(cl_ulong));
        struct object *descriptor = descriptor_at(&symptoms->objects, number, index);
        if (descriptor && takes_a_descriptor(value_number(list->data + at, sizeof(cl_ulong))))
            need(descriptor);
    }
}

static void keep(struct symptoms *symptoms, size_t index)
{
    if (index != NONE && symptoms->roles[index] == UNUSED)
        symptoms->roles[index] = PREPARES;
}

static void follow(const struct slice *slice, size_t index)
{
    struct symptoms *symptoms = slice->symptoms;
    const struct note *note = note_at(symptoms, index);
    enum role role = symptoms->roles[index];
    size_t announced;
    any_input(&symptoms->objects, index, need);
    keep(symptoms, source_of(&symptoms->recording->notes, index));
    if (role == WRONG_CODE)
        keep(symptoms, source_of_size(&symptoms->recording->notes, index, &announced));
    if ((role == OBSERVED && note->call) || role == PREMISE)
        need_objects_in(symptoms, &note->bytes, index);
    if (role == OBSERVED && object_given_again(&symptoms->objects, index))
        need(object_given_again(&symptoms->objects, index));
    if (role == JUDGED && symptoms->right) {
        need_objects_in(symptoms, &symptoms->right->bytes, index);
        need_descriptors_in(symptoms, &symptoms->right->bytes, index);
    }
    for (size_t at = 0; (note->kind == NOTE_BLOCK || note->kind == NOTE_HOST_WROTE) && at < note->bytes.size; at++)
        if (object_stored_at(&symptoms->objects, index, at))
            need(object_stored_at(&symptoms->objects, index, at));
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
        follow(slice, i);
    }
    FOR_EACH (struct object, object, symptoms->objects.list) {
        if (object->class_ == ROOT)
            continue;
        /* Whoever waits for a kept command's event must be kept too. */
        if (symptoms->roles[object->born] != UNUSED && !object->is_needed)
            grew = need(object);
        if (symptoms->roles[object->born] == UNUSED && object->is_needed) {
            symptoms->roles[object->born] = PREPARES;
            grew = true;
        }
        if (slice->contents_count && !is_needed_or_alias(object) && object->born >= symptoms->job &&
            object->born < slice->end && !slice->is_misuse[object->born] && !symptoms->is_afresh &&
            (object->class_ == DESCRIPTOR || (object->class_ == CREATED && !strings_equal(object->noun, "event"))) &&
            any_input(&symptoms->objects, object->born, can_have_aliases))
            grew = object->is_alias = true;
    }
    return grew;
}

static bool *misuses_in(const struct symptoms *symptoms)
{
    bool *is_misuse = allocate(symptoms->recording->notes.count + 1);
    size_t depth = 0;
    for (size_t i = 0; i + 1 < symptoms->from; i++) {
        enum note_kind kind = note_at(symptoms, i)->kind;
        depth += kind == NOTE_MISUSE || (depth && kind == NOTE_STEP_BEGIN);
        depth -= depth && kind == NOTE_STEP_END;
        /* An argument that was set on the way stays set. */
        is_misuse[i] = depth && !(note_calls(note_at(symptoms, i), "clSetKernelArg*") &&
                                  note_at(symptoms, i + 1)->kind != NOTE_STEP_END);
    }
    return is_misuse;
}

/* A flush or a finish with no command before it, the same finish again, and a pause after a pause. */
static void drop_idle(struct symptoms *symptoms, size_t end)
{
    bool any_enqueued = false;
    bool has_paused = true;
    uint64_t finished = 0;
    for (size_t i = 0; i < end; i++) {
        const struct note *note = note_at(symptoms, i);
        if (symptoms->roles[i] == UNUSED || symptoms->roles[i] == PREMISE)
            continue;
        bool waits = note_calls(note, "clFlush") || note_calls(note, "clFinish");
        bool is_idle = waits ? !any_enqueued || note->call->arguments[0].value == finished
                             : note->kind == NOTE_PAUSE && has_paused;
        if (symptoms->roles[i] == PREPARES && is_idle)
            symptoms->roles[i] = UNUSED;
        else
            has_paused = note->kind == NOTE_PAUSE;
        any_enqueued |= note_calls(note, "clEnqueue*");
        if (note_calls(note, "clEnqueue*"))
            finished = 0;
        else if (note_calls(note, "clFinish") && note->number == 1)
            finished = note->call->arguments[0].value;
    }
}

void add_preparations(struct symptoms *symptoms)
{
    const note_list *notes = &symptoms->recording->notes;
    struct slice slice = { symptoms, 0, true, false, misuses_in(symptoms) };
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
                               note_calls(note, "clWait*") || note_calls(note, "clGetEvent*") ||
                               note_calls(note, "clRelease*");
        slice.references_count |= note->kind == NOTE_CALLBACKS || note_calls(note, "clRelease*") ||
                                  (query && strstr(query, "REFERENCE_COUNT"));
    }
    /* The premises of a sub-device may come later, and need no more than that it exists. */
    for (size_t i = slice.end; i < count; i++) {
        if (symptoms->roles[i] == PREMISE)
            follow(&slice, i);
    }
    bool *is_followed = allocate(notes->count + 1);
    while (grow(&slice, is_followed))
        continue;
    free(is_followed);
    free(slice.is_misuse);
    drop_idle(symptoms, slice.end);
}
