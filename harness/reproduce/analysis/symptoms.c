#include "symptoms.h"

#include "call_text.h"
#include "finding_words.h"
#include "matching.h"
#include "premises.h"
#include "string_map.h"
#include "values.h"
#include "window.h"

#include <string.h>

enum { MOST_OBSERVATIONS = 40 };

static bool has_outputs(const struct note *note)
{
    if (!note->call)
        return note->kind == NOTE_HOST_SAW || note->kind == NOTE_CALLBACKS;
    if (note_calls(note, "clCreate*") && !note_has_code(note)) /* only its result tells whether it failed */
        return true;
    /* A log holds times and the names of temporary files, unless it is empty. */
    const char *query = query_asked(note);
    bool is_log = query && strstr(query, "BUILD_LOG") && copied_argument(note->call, "param_value")->size != 1;
    return note_calls(note, "clGet*") ? !is_log : note_code(note) != CL_SUCCESS;
}

/* Beside the queries that a finding names, only a failure, a callback, or data that it may be about counts. */
static bool counts_beside_named(const struct symptoms *symptoms, const struct note *note)
{
    if (note->kind == NOTE_HOST_SAW)
        return !strstr(symptoms->finding->actual, "complete") && !strstr(symptoms->finding->id, "CL_PROFILING_") &&
               !strstr(symptoms->finding->id, "TIMER");
    return !note->call || asks_named_query(symptoms, note) || !note_calls(note, "clGet*");
}

static bool asks_the_same(const struct note *left, const struct note *right)
{
    if (!left->call || !right->call || left->call->function != right->call->function || !query_asked(left))
        return false;
    for (size_t i = 0; !starts_with(note_function(left)->parameters[i].name, "param_value"); i++) {
        size_t size = left->call->arguments[i].size;
        if (size != right->call->arguments[i].size ||
            (size ? memcmp(argument_bytes(left, i), argument_bytes(right, i), size) != 0
                  : left->call->arguments[i].value != right->call->arguments[i].value))
            return false;
        if (i + 1 == note_function(left)->parameter_count)
            break;
    }
    return true;
}

static bool gives_value(const struct note *note)
{
    return query_asked(note) && note_code(note) == CL_SUCCESS && copied_value(note->call, "param_value");
}

static bool gives_same_value(const struct note *left, const struct note *right)
{
    const struct copied_argument *one = copied_argument(left->call, "param_value");
    const struct copied_argument *other = copied_argument(right->call, "param_value");
    return one->size == other->size &&
           memcmp(left->bytes.data + one->offset, right->bytes.data + other->offset, one->size) == 0;
}

/* A test that waits asks the same again and again. */
static bool is_same_question(const struct note *left, const struct note *right)
{
    if (!left->call || !right->call)
        return left->kind == NOTE_CALLBACKS && right->kind == NOTE_CALLBACKS && left->address == right->address;
    return note_calls(left, "clGetEventInfo") && note_calls(right, "clGetEventInfo") &&
           copied_value(left->call, "param_value_size") == copied_value(right->call, "param_value_size") &&
           !copied_value(left->call, "param_value") == !copied_value(right->call, "param_value") &&
           left->call->arguments[0].value == right->call->arguments[0].value &&
           left->call->arguments[1].value == right->call->arguments[1].value;
}

static bool is_within_one_object(const struct symptoms *symptoms, size_t index)
{
    const struct note *note = note_at(symptoms, index);
    const struct object *object = object_at(&symptoms->objects, note->address, index);
    return object && note->bytes.size && note->address + note->bytes.size <= object->address + object->size;
}

static bool gives_named_answer(const struct symptoms *symptoms, const struct note *note)
{
    return has_outputs(note) && asks_named_query(symptoms, note) && note_code(note) == CL_SUCCESS &&
           copied_value(note->call, "param_value");
}

/* A test may ask first, and judge the answer only after other checks. */
static void reach_back_to_named_queries(struct symptoms *symptoms)
{
    struct string_map starts = { 0 };
    string_list queries = { 0 };
    size_t start = symptoms->job;
    FOR_EACH_OWN(i, symptoms, symptoms->job, symptoms->to)
    {
        const struct note *note = note_at(symptoms, i);
        start = note->kind == NOTE_CHECK ? i : start;
        if (!gives_named_answer(symptoms, note))
            continue;
        if (string_map_add_new(&starts, query_asked(note)))
            array_push(queries, copy_string(query_asked(note)));
        string_map_find(&starts, query_asked(note))->value = i < symptoms->from ? start : symptoms->from;
    }
    FOR_EACH (char *const, query, queries)
        if (string_map_find(&starts, *query)->value < symptoms->from)
            symptoms->from = string_map_find(&starts, *query)->value;
    string_map_free(&starts);
    string_list_free(&queries);
}

/* Gives whether the test found wrong bytes. Where it compared a copy, they are the last that it read. */
static bool observe_wrong_bytes(struct symptoms *symptoms)
{
    size_t wrong = NONE;
    FOR_EACH_OWN(i, symptoms, symptoms->from, symptoms->to)
    wrong = note_at(symptoms, i)->kind == NOTE_WRONG_BYTES ? i : wrong;
    if (wrong == NONE)
        return false;
    if (is_within_one_object(symptoms, wrong)) {
        symptoms->roles[wrong] = OBSERVED;
        return true;
    }
    size_t seen = 0;
    for (size_t i = wrong; i-- > symptoms->from && seen < note_at(symptoms, wrong)->bytes.size;) {
        if (note_at(symptoms, i)->kind == NOTE_HOST_SAW) {
            symptoms->roles[i] = OBSERVED;
            seen += note_at(symptoms, i)->bytes.size;
        }
    }
    return seen != 0;
}

/* The checker asks for an answer in many ways. Where it did not blame one of them, one call for the value is enough. */
static void drop_repeated_questions(struct symptoms *symptoms)
{
    for (size_t i = symptoms->from; i < symptoms->to; i++) {
        const struct note *note = note_at(symptoms, i);
        if (symptoms->roles[i] != OBSERVED || !gives_value(note))
            continue;
        bool names_size = has_word(symptoms->finding->actual, "size") || has_word(symptoms->finding->actual, "bytes");
        for (size_t j = i; !names_size && j-- > symptoms->from && asks_the_same(note_at(symptoms, j), note);)
            symptoms->roles[j] = gives_value(note_at(symptoms, j)) ? symptoms->roles[j] : UNUSED;
        for (size_t j = i + 1; j < symptoms->to; j++) {
            const struct note *later = note_at(symptoms, j);
            if (later->kind == NOTE_PAUSE || (later->call && !note_calls(later, "clGet*")))
                break;
            if (asks_the_same(note, later) && (!gives_value(later) || gives_same_value(note, later)))
                symptoms->roles[j] = UNUSED;
        }
    }
}

/* Beside data, it says nothing that a command completed or that a call was refused on purpose. */
static void drop_side_issues(struct symptoms *symptoms)
{
    bool has_data = false;
    bool has_value = false;
    for (size_t i = symptoms->from; i < symptoms->to; i++) {
        has_data |= symptoms->roles[i] == OBSERVED && note_at(symptoms, i)->kind == NOTE_HOST_SAW;
        has_value |= symptoms->roles[i] == OBSERVED && gives_value(note_at(symptoms, i));
    }
    for (size_t i = symptoms->from; i < symptoms->to; i++) {
        const struct note *note = note_at(symptoms, i);
        cl_int status = CL_QUEUED;
        if (note_calls(note, "clGetEventInfo") && !asks_named_query(symptoms, note) &&
            !has_word(symptoms->finding->actual, "status"))
            copied_data(note->call, note_data(note), "param_value", &status, sizeof status);
        bool asks_nonsense = note_calls(note, "clGet*Info") && !query_asked(note) && note_code(note) != CL_SUCCESS;
        if (symptoms->roles[i] == OBSERVED && ((has_data && status == CL_COMPLETE) || (has_value && asks_nonsense)))
            symptoms->roles[i] = UNUSED;
    }
}

static void find_observations(struct symptoms *symptoms)
{
    reach_back_to_named_queries(symptoms);
    if (observe_wrong_bytes(symptoms))
        return;
    size_t last_call = NONE;
    bool any_named = false;
    FOR_EACH_OWN(i, symptoms, symptoms->from, symptoms->to)
    {
        const struct note *note = note_at(symptoms, i);

        any_named |= has_outputs(note) && asks_named_query(symptoms, note);
        last_call = note->call && !note_calls(note, "clRelease*") ? i : last_call;
    }

    size_t previous = NONE;
    FOR_EACH_OWN(i, symptoms, symptoms->from, symptoms->to)
    {
        const struct note *note = note_at(symptoms, i);
        if (note->call && !has_outputs(note))
            previous = NONE;
        if (waits_on_a_thread(note) && finding_names(symptoms->finding, "returned"))
            symptoms->roles[i] = OBSERVED;
        /* A test's callback may log more than its user data. */
        if (note->kind == NOTE_CALLBACKS && !object_at(&symptoms->objects, note->address, i))
            continue;
        if (!has_outputs(note) || (any_named && !counts_beside_named(symptoms, note)))
            continue;
        if (previous != NONE && is_same_question(note_at(symptoms, previous), note))
            symptoms->roles[previous] = UNUSED;
        symptoms->roles[previous = i] = OBSERVED;
    }
    drop_repeated_questions(symptoms);
    drop_side_issues(symptoms);
    size_t kept = 0;
    for (size_t i = symptoms->to; i-- > symptoms->from;)
        if (symptoms->roles[i] == OBSERVED && ++kept > MOST_OBSERVATIONS)
            symptoms->roles[i] = UNUSED;
    if (!kept && last_call != NONE)
        symptoms->roles[last_call] = OBSERVED;
}

static void find_fatal_calls(struct symptoms *symptoms)
{
    bool any = false;
    size_t last = NONE;
    for (size_t i = symptoms->from; i < symptoms->to; i++) {
        if (note_at(symptoms, i)->kind == NOTE_CALLING)
            symptoms->roles[i] = FATAL;
        any |= symptoms->roles[i] == FATAL;
        last = is_action(note_at(symptoms, i)) ? i : last;
    }
    /* A test that waits for a callback, or polls, hangs outside any call. */
    bool was_waiting =
        last != NONE && has_outputs(note_at(symptoms, last)) && strings_equal(symptoms->finding->rule, "timeout");
    if (!any && last != NONE)
        symptoms->roles[last] = was_waiting ? OBSERVED : FATAL;
}

/* Some calls fail only when they are repeated. */
static void keep_first_time(struct symptoms *symptoms, size_t call)
{
    const struct finding *finding = symptoms->finding;
    bool is_repeat =
        finding_names(finding, "again") || finding_names(finding, "twice") || finding_names(finding, "second");
    for (size_t i = call; is_repeat && i-- > symptoms->job;) {
        if (note_calls(note_at(symptoms, i), note_function(note_at(symptoms, call))->name)) {
            symptoms->roles[i] = PREPARES;
            return;
        }
    }
}

static size_t last_query(const struct symptoms *symptoms, size_t before, bool for_size_alone)
{
    for (size_t i = before; i-- > symptoms->job;) {
        const struct note *note = note_at(symptoms, i);
        if (note->call && copied_argument(note->call, "param_value_size_ret") &&
            !(for_size_alone && copied_value(note->call, "param_value")))
            return i;
    }
    return NONE;
}

/* An address or a file descriptor that the reproducer does not get in the same way is of no use to it. */
static bool can_be_written(const struct symptoms *symptoms, size_t index)
{
    const struct note *right = note_at(symptoms, index);
    for (size_t at = 0; right->size == sizeof(void *) && at + sizeof(void *) <= right->bytes.size;
         at += sizeof(void *)) {
        uint64_t word = value_number(right->bytes.data + at, sizeof(void *));
        if (looks_like_address(word) && !object_at(&symptoms->objects, word, index))
            return false;
    }
    return true;
}

static bool judge_query(struct symptoms *symptoms, size_t index)
{
    const struct note *right = note_at(symptoms, index);
    size_t call = last_query(symptoms, index, right->number == RIGHT_SIZE || right->number == RIGHT_SOME_SIZE);
    bool is_known =
        right->number != RIGHT_IS_UNKNOWN && right->number != RIGHT_SOME_SIZE && can_be_written(symptoms, index);
    if (call == NONE || (!is_known && call_with_wrong_code(symptoms, symptoms->from, symptoms->to) != NONE))
        return false;
    symptoms->roles[call] = is_known ? JUDGED : OBSERVED;
    symptoms->right = is_known ? right : NULL;
    return true;
}

static bool shows_bytes(const struct symptoms *symptoms, size_t index)
{
    enum note_kind kind = note_at(symptoms, index)->kind;
    return (kind == NOTE_WRONG_BYTES || kind == NOTE_SUSPECT_BYTES) && is_within_one_object(symptoms, index);
}

/* Gives whether the check itself noted what was wrong, after its last call. */
static bool observe_as_told(struct symptoms *symptoms)
{
    size_t count = symptoms->recording->notes.count;
    size_t first = count;
    while (first > symptoms->job && !note_at(symptoms, first - 1)->call &&
           note_at(symptoms, first - 1)->kind != NOTE_CHECK)
        first--;
    size_t born = NONE;
    for (size_t i = count; i-- > first;) {
        const struct note *note = note_at(symptoms, i);
        if (note->kind == NOTE_DESCRIPTOR_CLOSED && descriptor_at(&symptoms->objects, note->number, i)) {
            symptoms->roles[i] = OBSERVED;
            return true;
        }
        const struct object *object = shows_bytes(symptoms, i) ? object_at(&symptoms->objects, note->address, i) : NULL;
        if (object && (born == NONE || born == object->born)) {
            symptoms->roles[i] = OBSERVED;
            born = object->born;
        }
        if (note->kind == NOTE_WRONG_BYTES)
            break;
    }
    if (born < symptoms->from && (symptoms->is_afresh || born >= symptoms->job))
        move_window_to(symptoms, born);
    for (size_t i = first; born == NONE && i < count; i++)
        if (note_at(symptoms, i)->kind == NOTE_RIGHT)
            return judge_query(symptoms, i);
    return born != NONE;
}

static bool observe_early_return(struct symptoms *symptoms)
{
    const struct finding *finding = symptoms->finding;
    for (size_t i = symptoms->recording->notes.count; strstr(finding->id, "block") && i-- > symptoms->job;) {
        const struct note *note = note_at(symptoms, i);
        if (!blocks_on_a_thread(note) || !finding_names(finding, note_function(note)->name))
            continue;
        if (!next_pending_event(&symptoms->objects, i, NULL))
            return false;
        symptoms->roles[i] = RETURNS_EARLY;
        move_window_to(symptoms, i);
        return true;
    }
    return false;
}

/* A command was seen to complete by a wait that ended while an event still held the work back. */
static bool observe_early_wait(struct symptoms *symptoms)
{
    const char *actual = symptoms->finding->actual;
    if (!strstr(actual, "completed") || has_word(actual, "callback"))
        return false;
    const struct object *gate = NULL;
    for (size_t i = symptoms->recording->notes.count; i-- > (gate ? gate->born : symptoms->job);) {
        if (asks_named_query(symptoms, note_at(symptoms, i)) && !gate)
            return false;
        const struct object *pending =
            waits_on_a_thread(note_at(symptoms, i)) ? next_pending_event(&symptoms->objects, i, NULL) : NULL;
        if (pending) {
            symptoms->roles[i] = OBSERVED;
            gate = pending;
        }
    }
    if (gate) {
        symptoms->from = gate->born;
        symptoms->to = symptoms->recording->notes.count;
    }
    return gate != NULL;
}

static bool leaves_an_output_untouched(const struct note *note)
{
    for (size_t i = 0; note->call && i < note_function(note)->parameter_count; i++)
        if (note->call->arguments[i].is_untouched &&
            !strings_equal(note_function(note)->parameters[i].name, "errcode_ret"))
            return true;
    return false;
}

/* Such as "no count was stored". */
static bool observe_missing_output(struct symptoms *symptoms)
{
    const char *actual = symptoms->finding->actual;
    if (!has_word(actual, "stored") || !(has_word(actual, "no") || has_word(actual, "nothing")))
        return false;
    for (size_t i = symptoms->to; i-- > symptoms->job;) {
        const struct note *note = note_at(symptoms, i);
        if (leaves_an_output_untouched(note) && finding_names(symptoms->finding, note_function(note)->name)) {
            symptoms->roles[i] = OBSERVED;
            symptoms->from = i < symptoms->from ? i : symptoms->from;
            return true;
        }
    }
    return false;
}

/* Such as the CL_KERNEL_WORK_GROUP_SIZE that a launch goes past. */
static void observe_limit_of_object(struct symptoms *symptoms, size_t call)
{
    for (size_t i = call; !note_calls(note_at(symptoms, call), "clGet*") && i-- > symptoms->job;) {
        const struct note *note = note_at(symptoms, i);
        if (gives_value(note) && starts_with(query_asked(note), "CL_KERNEL_") &&
            has_word(symptoms->finding->id, query_asked(note))) {
            symptoms->roles[i] = OBSERVED;
            return;
        }
    }
}

static bool observe_wrong_code(struct symptoms *symptoms)
{
    const char *actual = symptoms->finding->actual;
    const char *rest = actual + error_name_length(actual);
    size_t call = call_with_wrong_code(symptoms, symptoms->from, symptoms->to);
    /* A test may clean up before it judges a code. */
    if (call == NONE && rest != actual && !starts_with(actual, "CL_SUCCESS")) {
        call = call_with_wrong_code(symptoms, symptoms->job, symptoms->from);
        if (call == NONE || !finding_names(symptoms->finding, note_function(note_at(symptoms, call))->name))
            return false;
        move_window_to(symptoms, call);
    }
    if (call == NONE)
        return false;
    symptoms->roles[call] = WRONG_CODE;
    keep_first_time(symptoms, call);
    observe_limit_of_object(symptoms, call);
    /* Such as "CL_INVALID_VALUE from clCreateImage", where the check was about something that had to work. */
    const char *instead = strstr(rest, ", not CL_");
    for (cl_int code; instead && next_code(&instead, &code);)
        array_push(symptoms->right_codes, code);
    if (!symptoms->right_codes.count && rest != actual && note_code(note_at(symptoms, call)) != CL_SUCCESS &&
        (starts_with(rest, " from ") || starts_with(rest, " when ") || *rest == ':'))
        array_push(symptoms->right_codes, CL_SUCCESS);
    return true;
}

struct symptoms symptoms_for(const struct recording *recording, const struct finding *finding)
{
    const note_list *notes = &recording->notes;
    struct symptoms symptoms = { .recording = recording,
                                 .finding = finding,
                                 .objects = objects_in(notes),
                                 .roles = allocate((notes->count + 1) * sizeof(enum role)) };
    for (size_t i = 0; i < notes->count; i++)
        symptoms.job = notes->items[i].kind == NOTE_JOB ? i : symptoms.job;
    cl_int code;
    for (const char *expected = finding->expected; next_code(&expected, &code);)
        array_push(symptoms.right_codes, code);

    find_window(&symptoms);
    if (recording->ends_in_loss)
        find_fatal_calls(&symptoms);
    else if (!observe_early_return(&symptoms) && !observe_as_told(&symptoms) && !observe_missing_output(&symptoms) &&
             !observe_wrong_code(&symptoms) && !observe_early_wait(&symptoms))
        find_observations(&symptoms);
    find_premises(&symptoms);
    return symptoms;
}

void symptoms_free(struct symptoms *symptoms)
{
    array_free(symptoms->objects.list);
    array_free(symptoms->right_codes);
    free(symptoms->roles);
}
