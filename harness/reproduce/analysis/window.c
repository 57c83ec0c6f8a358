#include "window.h"

#include "finding_words.h"
#include "matching.h"

#include <string.h>

/* The index after the end of the step that begins here. */
static size_t end_of_step(const struct symptoms *symptoms, size_t begin)
{
    size_t depth = 0;
    for (size_t i = begin; i < symptoms->recording->notes.count; i++) {
        depth += note_at(symptoms, i)->kind == NOTE_STEP_BEGIN;
        if (note_at(symptoms, i)->kind == NOTE_STEP_END && --depth == 0)
            return i + 1;
    }
    return symptoms->recording->notes.count;
}

size_t next_own(const struct symptoms *symptoms, size_t index)
{
    const note_list *notes = &symptoms->recording->notes;
    for (index++; index < notes->count && notes->items[index].kind == NOTE_STEP_BEGIN &&
                  notes->items[index].number == STEP_OF_HARNESS;)
        index = end_of_step(symptoms, index);
    return index;
}

size_t call_with_wrong_code(const struct symptoms *symptoms, size_t from, size_t to)
{
    const char *actual = symptoms->finding->actual;
    cl_int code;
    if (!next_code(&actual, &code))
        return NONE;
    bool is_expected = code == CL_SUCCESS && !symptoms->right_codes.count && !starts_with(actual, " from ");
    FOR_EACH (const cl_int, right, symptoms->right_codes)
        is_expected |= *right == code;
    size_t last = NONE;
    bool last_is_named = false;
    FOR_EACH_OWN(i, symptoms, from, is_expected ? from : to)
    {
        const struct note *note = note_at(symptoms, i);
        if (!note->call || !note_has_code(note) || note_code(note) != code)
            continue;
        bool is_named = finding_names(symptoms->finding, note_function(note)->name) ||
                        finding_names(symptoms->finding, query_asked(note));
        /* A test releases what it should not have got. */
        bool tidies = code == CL_SUCCESS && last != NONE && note_calls(note, "clRelease*");
        if (is_named || !(last_is_named || tidies)) {
            last = i;
            last_is_named = is_named;
        }
    }
    return last;
}

bool is_action(const struct note *note)
{
    return note->call || note->kind == NOTE_CALLBACKS || note->kind == NOTE_UNSEEN;
}

static bool is_about_subject(const struct symptoms *symptoms, size_t index)
{
    const struct note *step = note_at(symptoms, index);
    if (step->kind != NOTE_STEP_BEGIN)
        return false;
    char *id = finding_id(symptoms->finding->rule, step->name);
    bool is_about = id_is_meant(symptoms->finding->id, id);
    free(id);
    /* A step of the harness's that went well only gave the test what it then judged. */
    bool must_fail = step->number == STEP_OF_HARNESS && symptoms->recording->origin == FROM_TEST;
    FOR_EACH_OWN(i, symptoms, index, is_about ? end_of_step(symptoms, index) : index)
    {
        const struct note *note = note_at(symptoms, i);
        if (must_fail ? note->call && note_code(note) != CL_SUCCESS : is_action(note))
            return true;
    }
    return false;
}

/* The last step with the finding's subject; of several, the last that met the finding's code. */
static size_t step_about_subject(const struct symptoms *symptoms)
{
    size_t first = symptoms->recording->origin == FROM_TEST ? symptoms->job : 0;
    size_t last = NONE;
    for (size_t i = symptoms->recording->notes.count; i-- > first;) {
        if (!is_about_subject(symptoms, i))
            continue;
        if (call_with_wrong_code(symptoms, i, end_of_step(symptoms, i)) != NONE)
            return i;
        last = last == NONE ? i : last;
    }
    return last;
}

/* The test's last calls: from the check before them, or from the start of the step that they are in. */
static void find_last_calls(struct symptoms *symptoms, bool *are_judged)
{
    size_t count = symptoms->recording->notes.count;
    size_t start = symptoms->job;
    size_t step_ends = 0;
    symptoms->from = count;
    FOR_EACH_OWN(i, symptoms, symptoms->job, count)
    {
        const struct note *note = note_at(symptoms, i);
        if (note->kind == NOTE_STEP_BEGIN && i >= step_ends) {
            start = i;
            step_ends = end_of_step(symptoms, i);
        } else if (note->kind == NOTE_CHECK) {
            start = i >= step_ends ? i : start;
            *are_judged = true;
        } else if (is_action(note)) {
            symptoms->from = start;
            *are_judged = false;
        }
    }
    symptoms->to = count;
}

static size_t step_around(const struct symptoms *symptoms, size_t index)
{
    size_t depth = 0;
    for (size_t i = index; i-- > symptoms->job;) {
        depth += note_at(symptoms, i)->kind == NOTE_STEP_END;
        if (note_at(symptoms, i)->kind == NOTE_STEP_BEGIN && depth-- == 0)
            return i;
    }
    return NONE;
}

void move_window_to(struct symptoms *symptoms, size_t index)
{
    size_t step = step_around(symptoms, index);
    symptoms->is_afresh = false;
    symptoms->from = step == NONE ? index : step;
    if (step != NONE)
        symptoms->to = end_of_step(symptoms, step);
}

static size_t fresh_start(const struct symptoms *symptoms)
{
    for (size_t i = symptoms->recording->notes.count; i-- > symptoms->job && note_at(symptoms, i)->kind != NOTE_CHECK;)
        if (note_at(symptoms, i)->kind == NOTE_AFRESH)
            return i;
    return NONE;
}

/* Where a test builds one source in several ways, the finding says with which options. */
static size_t step_with_named_options(const struct symptoms *symptoms)
{
    size_t step = NONE;
    size_t found = NONE;
    FOR_EACH_OWN(i, symptoms, symptoms->job, symptoms->recording->notes.count)
    {
        const struct note *note = note_at(symptoms, i);
        const struct copied_argument *options = note->call ? copied_argument(note->call, "options") : NULL;
        step = note->kind == NOTE_STEP_BEGIN ? i : step;
        char *words = options ? copy_bytes(buffer_string(&note->bytes) + options->offset, options->size) : NULL;
        if (words && finding_names(symptoms->finding, words))
            found = step;
        free(words);
    }
    return found;
}

static bool acts_outside_steps(const struct symptoms *symptoms, size_t from)
{
    size_t step_ends = 0;
    FOR_EACH_OWN(i, symptoms, from, symptoms->recording->notes.count)
    {
        if (i >= step_ends && note_at(symptoms, i)->kind == NOTE_STEP_BEGIN)
            step_ends = end_of_step(symptoms, i);
        if (i >= step_ends && is_action(note_at(symptoms, i)))
            return true;
    }
    return false;
}

bool asks_named_query(const struct symptoms *symptoms, const struct note *note)
{
    const char *query = query_asked(note);
    /* A finding about the order of commands speaks of what completed. */
    bool is_about_status = query && strstr(query, "EXECUTION_STATUS") &&
                           strstr(symptoms->finding->actual, "complete") &&
                           !strstr(symptoms->finding->actual, "kernel");
    return is_about_status || finding_names(symptoms->finding, query);
}

void find_window(struct symptoms *symptoms)
{
    bool are_judged = true;
    find_last_calls(symptoms, &are_judged);
    if (symptoms->recording->ends_in_loss) {
        size_t open = step_around(symptoms, symptoms->recording->notes.count);
        symptoms->from = open != NONE ? open : symptoms->job;
        return;
    }
    symptoms->is_afresh = fresh_start(symptoms) != NONE;
    if (symptoms->is_afresh) {
        symptoms->from = fresh_start(symptoms);
        return;
    }
    size_t step = step_about_subject(symptoms);
    step = step == NONE ? step_with_named_options(symptoms) : step;
    if (step == NONE)
        return;
    size_t end = end_of_step(symptoms, step);
    bool only_step_has_code = call_with_wrong_code(symptoms, step, end) != NONE &&
                              call_with_wrong_code(symptoms, symptoms->from, symptoms->to) == NONE;
    are_judged &= !acts_outside_steps(symptoms, end - 1);
    FOR_EACH_OWN(i, symptoms, symptoms->from, symptoms->from >= end ? symptoms->to : 0)
    are_judged &= !asks_named_query(symptoms, note_at(symptoms, i));
    bool is_failed_look_up =
        note_at(symptoms, step)->number == STEP_OF_HARNESS && starts_with(note_at(symptoms, step)->name, "cl");
    if (are_judged || only_step_has_code || is_failed_look_up || end == symptoms->to ||
        symptoms->recording->origin != FROM_TEST) {
        symptoms->from = step;
        symptoms->to = end;
    }
}
