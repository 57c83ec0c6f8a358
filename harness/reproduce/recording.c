#include "recording.h"

#include "clconform/registry.h"
#include "finding.h"
#include "matching.h"

#include <string.h>

enum { LARGEST_RECORDING = 512 << 20 };

static void note_free(struct note *note)
{
    free(note->name);
    free(note->call);
    buffer_free(&note->bytes);
}

static void notes_free(note_list *notes)
{
    FOR_EACH (struct note, note, *notes)
        note_free(note);
    array_free(*notes);
}

void recording_free(struct recording *recording)
{
    notes_free(&recording->notes);
    notes_free(&recording->in_progress);
    notes_free(&recording->of_last_loss);
}

/* A driver can scribble on a worker. */
static bool take_call(struct note *note)
{
    if (note->bytes.size < sizeof *note->call)
        return false;
    note->call = memcpy(allocate(sizeof *note->call), note->bytes.data, sizeof *note->call);
    buffer_drop_front(&note->bytes, sizeof *note->call);
    for (const struct copied_argument *each = note->call->arguments; each < note->call->arguments + MOST_PARAMETERS;
         each++)
        if (each->offset > note->bytes.size || each->size > note->bytes.size - each->offset)
            return false;
    return note->call->function < function_count;
}

/* Gives the number of notes that there were when it began. */
static size_t forget_call_of(note_list *in_progress, int64_t thread)
{
    size_t after = in_progress->count;
    while (after && in_progress->items[after - 1].number != thread)
        after--;
    if (!after)
        return SIZE_MAX;
    size_t began = (size_t)in_progress->items[after - 1].size;
    note_free(&in_progress->items[after - 1]);
    memmove(in_progress->items + after - 1, in_progress->items + after,
            (in_progress->count-- - after) * sizeof(struct note));
    return began;
}

/* Only the first round of a guarded query stays, whose fill a reproducer uses too. */
static void fold_rounds(note_list *notes, const struct note *guarded)
{
    for (int64_t round = 1; round < guarded->number && notes->count > 1 && notes->items[notes->count - 1].call; round++)
        note_free(&notes->items[--notes->count]);
    if (notes->count) {
        notes->items[notes->count - 1].spoilt_before = (size_t)guarded->address;
        notes->items[notes->count - 1].spoilt_behind = (size_t)guarded->size;
    }
}

static void take_note(struct recording *recording, const struct message *event)
{
    struct note_numbers numbers;
    if (event->number < 0 || event->number >= NOTE_KIND_COUNT || event->size < sizeof numbers)
        return;
    memcpy(&numbers, event->bytes, sizeof numbers);
    struct note note = { .kind = (enum note_kind)event->number,
                         .name = copy_string(event->name),
                         .place = event->place,
                         .address = numbers.address,
                         .size = numbers.size,
                         .number = numbers.number };
    buffer_add(&note.bytes, (const char *)event->bytes + sizeof numbers, event->size - sizeof numbers);
    note_list *notes = &recording->notes;
    bool is_idle = note.kind == NOTE_CHECK && notes->count && notes->items[notes->count - 1].kind == NOTE_CHECK;
    if (note.kind == NOTE_GUARDED)
        fold_rounds(notes, &note);
    size_t began = note.kind == NOTE_CALLED ? forget_call_of(&recording->in_progress, note.number) : SIZE_MAX;
    if (is_idle || note.kind == NOTE_GUARDED ||
        ((note.kind == NOTE_CALLING || note.kind == NOTE_CALLED) && !take_call(&note))) {
        note_free(&note);
    } else if (note.kind == NOTE_CALLING) {
        note.size = notes->count;
        array_push(recording->in_progress, note);
    } else {
        array_push(*notes, note);
        recording->size += sizeof note + event->size;
        /* What it sets free on other threads may return before it does. */
        if (note_calls(&note, "clSetUserEventStatus") && began < notes->count) {
            memmove(notes->items + began + 1, notes->items + began, (notes->count - 1 - began) * sizeof note);
            notes->items[began] = note;
        }
    }
}

static bool is_wanted(const struct recording *recording, const char *rule, const char *subject)
{
    char *id = finding_id(rule, subject);
    bool is_meant = id_is_meant(id, recording->id);
    free(id);
    return is_meant;
}

void recording_take(struct recording *recording, size_t worker, const struct message *event)
{
    if (recording->is_complete)
        return;
    if (worker != recording->worker) {
        notes_free(&recording->notes);
        notes_free(&recording->in_progress);
        recording->worker = worker;
        recording->size = 0;
    }
    recording->is_too_large = recording->size > LARGEST_RECORDING;
    if (event->kind == EVENT_NOTE && !recording->is_too_large)
        take_note(recording, event);
    if (event->kind == EVENT_FINDING && is_wanted(recording, event->name, event->subject)) {
        recording->is_complete = true;
        recording->origin = event->origin;
    }
}

void recording_take_loss(struct recording *recording, const char *rule, const char *subject)
{
    if (recording->is_complete)
        return;
    FOR_EACH (struct note, note, recording->in_progress) {
        note->size = 0;
        array_push(recording->notes, *note);
    }
    array_free(recording->in_progress);
    recording->is_complete = recording->ends_in_loss = is_wanted(recording, rule, subject);
    if (!recording->is_complete) {
        notes_free(&recording->of_last_loss);
        recording->of_last_loss = recording->notes;
        recording->notes = (note_list){ 0 };
    }
}

void recording_finish(struct recording *recording)
{
    if (recording->is_complete)
        return;
    notes_free(&recording->notes);
    recording->notes = recording->of_last_loss;
    recording->of_last_loss = (note_list){ 0 };
    recording->ends_in_loss = recording->notes.count != 0;
}

const struct function *note_function(const struct note *note)
{
    return &function_table[note->call->function];
}

struct call_data note_data(const struct note *note)
{
    return (struct call_data){ (unsigned char *)buffer_string(&note->bytes), note->bytes.size, true };
}

bool note_calls(const struct note *note, const char *glob)
{
    return note->call && glob_matches(glob, note_function(note)->name);
}

const unsigned char *argument_bytes(const struct note *note, size_t index)
{
    return note_data(note).bytes + note->call->arguments[index].offset;
}

bool note_has_code(const struct note *note)
{
    return note_function(note)->result.kind == KIND_ERROR || copied_value(note->call, "errcode_ret");
}

cl_int note_code(const struct note *note)
{
    const struct parameter *result = &note_function(note)->result;
    cl_int code = note->call->result || !result->element_size ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    if (result->kind == KIND_ERROR)
        return (cl_int)note->call->result;
    copied_data(note->call, note_data(note), "errcode_ret", &code, sizeof code);
    return code;
}

const char *query_asked(const struct note *note)
{
    const struct copied_argument *argument = note->call ? copied_argument(note->call, "param_name") : NULL;
    if (!argument)
        return NULL;
    const char *type = note_function(note)->parameters[argument - note->call->arguments].type;
    const struct query *query = NULL;
    if (strings_equal(type, "cl_device_info") || strings_equal(type, "cl_platform_info"))
        query =
            registry_query(strings_equal(type, "cl_device_info") ? OF_DEVICE : OF_PLATFORM, (cl_uint)argument->value);
    const struct token *token = token_find(registry_tokens(type), argument->value);
    return query ? query->name : token ? token->name : NULL;
}

bool waits_on_a_thread(const struct note *note)
{
    return note->kind == NOTE_CALLED && note->number != 1 &&
           (note_calls(note, "clFinish") || note_calls(note, "clWaitForEvents"));
}

bool blocks_on_a_thread(const struct note *note)
{
    return note->kind == NOTE_CALLED && note->number != 1 &&
           (copied_value(note->call, "blocking*") || note_calls(note, "*Blocking*"));
}

const struct note *pointed_to(const note_list *notes, size_t index, uint64_t address)
{
    enum { FARTHEST = 1024 };
    for (size_t i = index; address && i-- > 0 && index - i < FARTHEST;)
        if (notes->items[i].kind == NOTE_POINTED_TO && notes->items[i].address == address)
            return &notes->items[i];
    return NULL;
}

const struct note *next_call(const note_list *notes, size_t index)
{
    while (index + 1 < notes->count && !notes->items[index].call)
        index++;
    return &notes->items[index];
}
