#include "symptoms.h"

#include "clconform/registry.h"
#include "matching.h"
#include "string_map.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PREMISES = 12, MOST_OBSERVATIONS = 40 };
#define NONE SIZE_MAX

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)) != NULL; at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return true;
    return false;
}

bool finding_names(const struct finding *finding, const char *word)
{
    return word &&
           (has_word(finding->id, word) || has_word(finding->expected, word) || has_word(finding->actual, word));
}

/* Steps past the next error code that the text names. */
static bool next_code(const char **text, cl_int *code)
{
    while ((*text = strstr(*text, "CL_")) != NULL) {
        size_t length = 0;
        while (is_word_character((*text)[length]))
            length++;
        char *word = copy_bytes(*text, length);
        *code = error_code(word);
        bool is_code = *code || strings_equal(word, "CL_SUCCESS");
        free(word);
        *text += length;
        if (is_code)
            return true;
    }
    return false;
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

static const struct note *note_at(const struct symptoms *symptoms, size_t index)
{
    return &symptoms->recording->notes.items[index];
}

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

/* The next note, past any step in which the harness reads an answer or sets up on its own account. */
static size_t next_own(const struct symptoms *symptoms, size_t index)
{
    const note_list *notes = &symptoms->recording->notes;
    for (index++; index < notes->count && notes->items[index].kind == NOTE_STEP_BEGIN &&
                  notes->items[index].number == STEP_OF_HARNESS;)
        index = end_of_step(symptoms, index);
    return index;
}

#define FOR_EACH_OWN(index, symptoms, from, to) \
    for (size_t index = (from); (index) < (to); (index) = next_own(symptoms, index))

/* The last call in the range that gave the code which the finding says came. */
static size_t call_with_wrong_code(const struct symptoms *symptoms, size_t from, size_t to)
{
    const char *actual = symptoms->finding->actual;
    cl_int code;
    if (!next_code(&actual, &code))
        return NONE;
    bool is_expected = code == CL_SUCCESS && !symptoms->right_codes.count;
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
        if (is_named || !last_is_named) {
            last = i;
            last_is_named = is_named;
        }
    }
    return last;
}

static bool is_action(const struct note *note)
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

static size_t open_step(const struct symptoms *symptoms)
{
    size_t count = symptoms->recording->notes.count;
    size_t depth = 0;
    for (size_t i = count; i-- > symptoms->job;) {
        depth += note_at(symptoms, i)->kind == NOTE_STEP_END;
        if (note_at(symptoms, i)->kind == NOTE_STEP_BEGIN && depth-- == 0)
            return i;
    }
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

static bool asks_named_query(const struct symptoms *symptoms, const struct note *note)
{
    const char *query = query_asked(note);
    /* A finding about the order of commands speaks of what completed. */
    bool is_about_status = query && strstr(query, "EXECUTION_STATUS") &&
                           strstr(symptoms->finding->actual, "complete") &&
                           !strstr(symptoms->finding->actual, "kernel");
    return is_about_status || finding_names(symptoms->finding, query);
}

static void find_window(struct symptoms *symptoms)
{
    bool are_judged = true;
    find_last_calls(symptoms, &are_judged);
    if (symptoms->recording->ends_in_loss) {
        symptoms->from = open_step(symptoms) != NONE ? open_step(symptoms) : symptoms->job;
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

static bool has_outputs(const struct note *note)
{
    if (!note->call)
        return note->kind == NOTE_HOST_SAW || note->kind == NOTE_CALLBACKS;
    if (note_calls(note, "clCreate*") && !note_has_code(note)) /* only its result tells whether it failed */
        return true;
    /* A log holds times and the names of temporary files. */
    const char *query = query_asked(note);
    return (note_calls(note, "clGet*") && !(query && strstr(query, "BUILD_LOG"))) || note_code(note) != CL_SUCCESS;
}

/* Beside the queries that a finding names, only a failure, a callback, or data that it may be about counts. */
static bool counts_beside_named(const struct symptoms *symptoms, const struct note *note)
{
    if (note->kind == NOTE_HOST_SAW)
        return !strstr(symptoms->finding->actual, "complete");
    return !note->call || asks_named_query(symptoms, note) || note_code(note) != CL_SUCCESS;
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
        if (!has_outputs(note) || (any_named && !counts_beside_named(symptoms, note)))
            continue;
        if (previous != NONE && is_same_question(note_at(symptoms, previous), note))
            symptoms->roles[previous] = UNUSED;
        symptoms->roles[previous = i] = OBSERVED;
    }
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

static const char *premise_name(const struct symptoms *symptoms, size_t index)
{
    const struct note *note = note_at(symptoms, index);
    if (note->kind != NOTE_ANSWER)
        return note->kind == NOTE_LISTED ? note->name : NULL;
    const struct object *owner = object_at(&symptoms->objects, note->address, index);
    const struct query *query =
        owner ? registry_query(strings_equal(owner->noun, "device") ? OF_DEVICE : OF_PLATFORM, (cl_uint)note->size)
              : NULL;
    return query && (!query->varies || finding_names(symptoms->finding, query->name)) &&
                   query->type != VALUE_STRING_POINTER
               ? query->name
               : NULL;
}

/* Nearly every test that builds a kernel reads these. Beside calls, they would only tie a reproducer to one machine. */
static bool is_routine(const char *name)
{
    static const char *const names[] = { "CL_DEVICE_TYPE",
                                         "CL_DEVICE_ENDIAN_LITTLE",
                                         "CL_DEVICE_MAX_COMPUTE_UNITS",
                                         "CL_DEVICE_OPENCL_C_VERSION",
                                         "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
                                         "CL_*_EXTENSIONS_WITH_VERSION" };
    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        if (glob_matches(names[i], name))
            return true;
    return false;
}

static bool has_other_symptom(const struct symptoms *symptoms)
{
    for (size_t i = symptoms->from; i < symptoms->to; i++)
        if (symptoms->roles[i] != UNUSED && symptoms->roles[i] != PREMISE)
            return true;
    return false;
}

static void add_premises(struct symptoms *symptoms, size_t from, size_t to, bool only_named, size_t *count)
{
    bool is_beside_calls = has_other_symptom(symptoms);
    bool drops_routine = is_beside_calls && !strstr(symptoms->finding->expected, "-cl-std");
    for (size_t i = to; i-- > from && *count < (is_beside_calls ? MOST_PREMISES / 2 : MOST_PREMISES);) {
        const char *name = premise_name(symptoms, i);
        bool is_new =
            name && (finding_names(symptoms->finding, name) || !(only_named || (drops_routine && is_routine(name))));
        for (size_t other = symptoms->job; is_new && other < symptoms->recording->notes.count; other++)
            is_new = symptoms->roles[other] != PREMISE ||
                     note_at(symptoms, other)->address != note_at(symptoms, i)->address ||
                     !strings_equal(premise_name(symptoms, other), name);
        if (is_new) {
            symptoms->roles[i] = PREMISE;
            ++*count;
        }
    }
}

/* What the finding names, what the test read for this check, and what it read before its first. */
static void find_premises(struct symptoms *symptoms)
{
    size_t end = symptoms->recording->notes.count;
    size_t first_check = symptoms->job;
    while (first_check < end && note_at(symptoms, first_check)->kind != NOTE_CHECK)
        first_check++;
    size_t latest = symptoms->from >= symptoms->job ? symptoms->from : end;
    while (latest > symptoms->job && (latest == end || (symptoms->from == end && !premise_name(symptoms, latest))))
        latest--;
    while (latest > symptoms->job && note_at(symptoms, latest)->kind != NOTE_CHECK)
        latest--;

    size_t count = 0;
    add_premises(symptoms, symptoms->job, end, true, &count);
    add_premises(symptoms, latest, end, false, &count);
    add_premises(symptoms, symptoms->job, first_check, false, &count);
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
    size_t wrong_code = call_with_wrong_code(&symptoms, symptoms.from, symptoms.to);
    if (recording->ends_in_loss)
        find_fatal_calls(&symptoms);
    else if (wrong_code != NONE)
        symptoms.roles[wrong_code] = WRONG_CODE;
    else
        find_observations(&symptoms);
    if (!recording->ends_in_loss && wrong_code != NONE)
        keep_first_time(&symptoms, wrong_code);
    find_premises(&symptoms);
    return symptoms;
}

void symptoms_free(struct symptoms *symptoms)
{
    array_free(symptoms->objects.list);
    array_free(symptoms->right_codes);
    free(symptoms->roles);
}
