#include "c_call.h"

#include "c_arguments.h"
#include "c_compare.h"
#include "c_data.h"
#include "call_text.h"
#include "finding_words.h"
#include "handed_on.h"
#include "matching.h"
#include "values.h"

#include <stdio.h>
#include <string.h>

static bool is_passed(const struct note *note, size_t index)
{
    bool has_older_signature = note->address != 0;
    return !has_older_signature || !strings_equal(note_function(note)->parameters[index].name, "properties");
}

static void declare_function(struct c_program *program, const struct note *note)
{
    const struct function *function = note_function(note);
    if ((!function->extension && function->source == FROM_LOADER) ||
        !string_map_add_new(&program->counts, function->name))
        return;
    struct buffer types = { 0 };
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool is_pointer = parameter->extent != BY_VALUE || strchr(parameter->type, '*');
        if (is_passed(note, i))
            buffer_add_item(&types, ", ",
                            is_pointer ? "const void *"
                                       : c_type(parameter->type, parameter->kind, parameter->element_size));
    }
    const char *head =
        c_string(program, "static %s (CL_API_CALL *%s)(",
                 c_type(function->result.type, function->result.kind, function->result.element_size), function->name);
    buffer_printf(&program->top, "%s%s%s);\n\n", head, strlen(head) + types.size > WIDTH ? "\n    " : "",
                  buffer_string(&types));
    buffer_free(&types);
    c_line(program, "%s = find_function(%s, \"%s\");", function->name, program->platform, function->name);
}

static void name_object(struct c_program *program, uint64_t address, size_t index, const char *name)
{
    struct object *object = object_given(&program->symptoms->objects, address, index);
    if (object && object->born == index)
        snprintf(object->name, sizeof object->name, "%s", name);
}

static bool is_unset(const unsigned char *bytes, size_t size)
{
    return size &&
           memcmp(bytes, "\xA5\xA5\xA5\xA5\xA5\xA5\xA5\xA5", size < sizeof(cl_ulong) ? size : sizeof(cl_ulong)) == 0;
}

static void name_answer(struct c_program *program, size_t index, const char *name)
{
    FOR_EACH (struct object, object, program->symptoms->objects.list)
        if (object->born == index && object->class_ != COUNTER)
            snprintf(object->name, sizeof object->name, object->class_ == DESCRIPTOR ? "*(int *)%s" : "(*(char **)%s)",
                     name);
}

/* Declares what an output is stored in, and gives the expression for its address. */
static const char *declare_output(struct c_program *program, size_t index, size_t number)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const struct parameter *parameter = &note_function(note)->parameters[number];
    const struct copied_argument *argument = &note->call->arguments[number];
    if (strings_equal(parameter->name, "errcode_ret"))
        return "&code";
    const char *type = c_type(parameter->element_type, parameter->kind, parameter->element_size);
    bool is_list = parameter->extent == COUNTED;
    bool gives_objects = parameter->kind == KIND_HANDLE && !note_calls(note, "clGet*");
    const char *noun = starts_with(parameter->name, "param_value") ? (is_list ? "value" : "size") : parameter->name;
    const char *name = c_new_name(program, gives_objects && !is_list ? noun_of(parameter->element_type) : noun);
    uint64_t count = is_list ? note->call->arguments[parameter->count].value : 1;
    if (parameter->kind == KIND_BYTE || !program->outputs[index])
        program->outputs[index] = name;
    if (parameter->kind == KIND_BYTE)
        name_answer(program, index, name);
    /* Where the driver may have stored nothing, the output starts as the test's did. */
    const unsigned char *bytes = argument_bytes(note, number);
    size_t start = argument->size < sizeof(cl_ulong) ? argument->size : sizeof(cl_ulong);
    bool is_preset = argument->is_untouched && !gives_objects && program->symptoms->roles[index] == OBSERVED;
    size_t announced;
    if (program->symptoms->roles[index] == WRONG_CODE &&
        source_of_size(&program->symptoms->recording->notes, index, &announced) != NONE)
        count = 65536;
    if (parameter->kind == KIND_BYTE && asks_for_binaries(note))
        c_line(program, "unsigned char **%s = room_for_binaries();", name);
    else if (parameter->kind == KIND_BYTE)
        c_line(program, "unsigned char *%s = unset(%s);", name, c_number(program, count < INT32_MAX ? count : 0));
    else if (is_list)
        c_line(program, "%s *%s = calloc(%s + 1024, sizeof *%s);", type, name,
               c_number(program, count < INT32_MAX ? count : 0), name);
    else if (gives_objects)
        c_line(program, "%s%s%s = NULL;", type, strchr(type, '*') ? "" : " ", name);
    else if (is_preset || program->symptoms->roles[index] != OBSERVED)
        c_line(program, "%s %s = %s;", type, name, c_number(program, is_preset ? value_number(bytes, start) : 0));
    else
        c_line(program, "%s %s = 0x%.*s;", type, name, (int)(2 * parameter->element_size), "A5A5A5A5A5A5A5A5");
    if (is_preset && is_list && !asks_for_binaries(note) && !(parameter->kind == KIND_BYTE && is_unset(bytes, start)))
        c_fill(program, c_string(program, "(char *)%s", name), bytes, start, parameter->kind != KIND_BYTE);

    for (size_t at = 0; gives_objects && at + sizeof(void *) <= argument->size; at += sizeof(void *))
        name_object(program, value_number(argument_bytes(note, number) + at, sizeof(void *)), index,
                    is_list ? c_string(program, "%s[%zu]", name, at / sizeof(void *)) : name);
    return is_list ? name : c_string(program, "&%s", name);
}

/* An answer that is as it was says that the call succeeded, unless it is one that the driver did not store. */
static bool answer_implies_success(const struct note *note)
{
    const struct copied_argument *value = copied_argument(note->call, "param_value");
    return value && value->size && !value->is_untouched && !note->spoilt_before && !note->spoilt_behind &&
           !asks_for_binaries(note) && !starts_with(query_asked(note) ? query_asked(note) : "", "CL_PROFILING_");
}

/* Such as "an address that is no multiple of 32". */
static void judge_alignment(struct c_program *program, const char *result)
{
    const char *words = strstr(program->symptoms->finding->actual, "multiple of ");
    unsigned long alignment = words ? strtoul(words + strlen("multiple of "), NULL, 10) : 0;
    if (alignment)
        c_line(program, "judge(\"The address modulo %lu\", (size_t)%s %% %lu, (size_t)%s %% %lu == 0);", alignment,
               result, alignment, result, alignment);
}

static void compare_outputs(struct c_program *program, size_t index, const char *const *expressions, const char *result)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const struct function *function = note_function(note);
    const char *query = query_asked(note);
    if (result && function->result.kind != KIND_HANDLE)
        judge_alignment(program, result);
    if (note_has_code(note) && !answer_implies_success(note))
        c_line(program, "compare(\"The code of %s\", code, %s);", function->name, c_code(program, note_code(note)));
    if (result)
        c_line(program, "compare(\"%s gave NULL\", %s == NULL, %d);", function->name, result, !note->call->result);
    const struct object *old = object_given_again(&program->symptoms->objects, index);
    if (result && old && *old->name)
        c_line(program, "compare(\"It gave %s again\", (void *)%s == (void *)%s, 1);", old->name, result, old->name);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        const struct copied_argument *argument = &note->call->arguments[i];
        bool is_value = parameter->kind == KIND_BYTE;
        if (!parameter->is_output || !argument->value || strings_equal(parameter->name, "errcode_ret"))
            continue;
        const char *what = is_value && query ? query
                           : query           ? c_string(program, "The size of %s", query)
                                             : parameter->name;
        bool differs_by_run =
            is_value && (asks_for_binaries(note) ||
                         (note_calls(note, "clGetSemaphoreHandle*") && argument->size >= sizeof(cl_int) &&
                          (cl_int)value_number(argument_bytes(note, i), sizeof(cl_int)) >= 0) ||
                         note->spoilt_before || note->spoilt_behind ||
                         starts_with(program->symptoms->finding->expected, "a size of "));
        bool is_implied =
            query && !is_value && !has_word(program->symptoms->finding->expected, "size") &&
            answer_implies_success(note) && argument->size == sizeof(size_t) &&
            value_number(argument_bytes(note, i), sizeof(size_t)) == copied_value(note->call, "param_value_size");
        if (argument->size && !differs_by_run && !is_implied)
            c_compare_bytes(program, what, expressions[i], argument_bytes(note, i), argument->size, index + 1);
        if (is_value && note->spoilt_before)
            c_line(program, "compare(\"It wrote in front of the buffer\", %s[-%zu] != 0xA5, 1);", expressions[i],
                   note->spoilt_before);
        if (!is_value && parameter->extent == COUNTED && note->spoilt_behind)
            c_line(program, "compare(\"It wrote behind the list\", *(cl_uint *)&%s[%zu] != 0, 1);", expressions[i],
                   (size_t)note->call->arguments[parameter->count].value);
        if (is_value && note->spoilt_behind)
            c_line(program, "compare(\"It wrote behind the buffer\", %s[%zu] != 0xA5, 1);", expressions[i],
                   (size_t)note->call->arguments[parameter->count].value + note->spoilt_behind - 1);
    }
}

static void judge_code(struct c_program *program, const struct note *note)
{
    struct buffer condition = { 0 };
    FOR_EACH (const cl_int, right, program->symptoms->right_codes)
        buffer_add_item(&condition, " || ", c_string(program, "code == %s", c_code(program, *right)));
    if (condition.size)
        c_line(program, "judge_code(\"%s\", code, %s);", note_function(note)->name, c_keep(program, &condition));
    else
        c_line(program, "compare(\"The code of %s\", code, %s);", note_function(note)->name,
               c_code(program, note_code(note)));
}

static void wait_on_a_thread(struct c_program *program, size_t index)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const char *first = c_input(program, index, 0);
    const char *wait = note_calls(note, "clFinish")
                           ? c_string(program, "%s, 0, NULL", first)
                           : c_string(program, "NULL, %s, %s", first, c_input(program, index, 1));
    if (program->symptoms->roles[index] == OBSERVED)
        c_line(program, "compare(\"%s has returned\", returns_soon(%s), 1);", note_function(note)->name, wait);
    else
        c_line(program, "returns_soon(%s);", wait);
}

/* Some findings are about a driver that reads a command's arrays only after the call has returned. */
static bool is_overwritten_after(const struct symptoms *symptoms, size_t index, size_t number)
{
    const struct note *note = &symptoms->recording->notes.items[index];
    const struct parameter *parameter = &note_function(note)->parameters[number];
    const struct finding *finding = symptoms->finding;
    bool is_array = (parameter->extent == COUNTED || parameter->extent == FIXED_COUNT) && !parameter->is_output;
    if (parameter->kind == KIND_PROPERTY && !parameter->is_output && symptoms->roles[index] == PREPARES)
        return note->call->arguments[number].size && note_calls(note, "clCreate*") &&
               (glob_matches("*/CL_*_PROPERTIES*", finding->id) || strstr(finding->id, "/CL_DEVICE_PARTITION_TYPE"));
    return (strstr(finding->id, "reuse") || strstr(finding->expected, "reuse")) &&
           finding_names(finding, note_function(note)->name) && is_array && !strstr(parameter->name, "wait_list") &&
           note->call->arguments[number].size;
}

/* With values that are still valid. */
static void overwrite(struct c_program *program, const struct parameter *parameter, const char *array, size_t size)
{
    if (strings_equal(parameter->name, "region"))
        c_line(program, "memcpy(%s, (size_t[]){ 1, 1, 1 }, sizeof(size_t[3]));", array);
    else
        c_line(program, "memset(%s, 0, %zu);", array, size);
}

/* A call that blocks would never let main() complete the events that it waits for. Gives whether there are any. */
static bool complete_events_later(struct c_program *program, size_t index)
{
    bool any = false;
    for (struct object *event = NULL;
         (event = next_pending_event(&program->symptoms->objects, index, event)) != NULL;) {
        if (*event->name && !event->is_set_later)
            c_line(program, "complete_later(%s);", event->name);
        event->is_set_later |= *event->name != '\0';
        any |= event->is_set_later;
    }
    return any;
}

static bool sets_event_again(const struct c_program *program, size_t index)
{
    const struct note *note = note_at(program->symptoms, index);
    const struct object *event = note_calls(note, "clSetUserEventStatus")
                                     ? object_at(&program->symptoms->objects, note->call->arguments[0].value, index)
                                     : NULL;
    return event && event->is_set_later;
}

/* The buffer has room for the right answer too. */
static void judge_query(struct c_program *program, size_t index)
{
    const struct note *note = note_at(program->symptoms, index);
    const struct note *right = program->symptoms->right;
    const struct function *function = note_function(note);
    struct buffer arguments = { 0 };
    for (size_t i = 0; !strings_equal(function->parameters[i].name, "param_value_size"); i++)
        buffer_add_item(&arguments, ", ", c_input(program, index, i));
    const char *size = c_new_name(program, "size");
    const char *value = "NULL";
    size_t room = 0;
    if (right->number != RIGHT_SIZE) {
        bool is_number = right->number == RIGHT_NUMBER || right->number == RIGHT_AT_LEAST;
        room = is_number ? right->bytes.size
                         : right->bytes.size + (size_t)copied_value(note->call, "param_value_size") + 256;
        value = c_new_name(program, "value");
        c_line(program, "unsigned char *%s = unset(%zu);", value, room);
    }
    c_line(program, "size_t %s = 0xA5A5A5A5;", size);
    c_line(program, "need(%s(%s, %zu, %s, &%s), \"%s\");", function->name, c_keep(program, &arguments), room, value,
           size, function->name);
    c_judge_answer(program, index, value, size);
}

/* Gives the name of the result, if it has one that is kept. */
static const char *write_statement(struct c_program *program, size_t index, const char *call)
{
    const struct note *note = note_at(program->symptoms, index);
    const struct function *function = note_function(note);
    const struct finding *finding = program->symptoms->finding;
    enum role role = program->symptoms->roles[index];
    bool must_succeed = (role == PREPARES || role == RETURNS_EARLY) && note_code(note) == CL_SUCCESS;
    const struct copied_argument *code = copied_argument(note->call, "errcode_ret");
    if (role != PREPARES && code && code->is_untouched && note_code(note) != CL_SUCCESS)
        c_line(program, "code = %d; /* it may store none */", (int)note_code(note));

    if (function->result.kind == KIND_ERROR) {
        /* Such as "profiling is enabled, or the call fails". */
        if (must_succeed && strstr(finding->expected, "or the call fails") && finding_names(finding, function->name))
            c_line(program, "faulty &= %s == CL_SUCCESS;", call);
        else if (must_succeed)
            c_line(program, "need(%s, \"%s\");", call, function->name);
        else
            c_line(program, role == OBSERVED || role == WRONG_CODE ? "code = %s;" : "%s;", call);
        return NULL;
    }
    bool has_only_a_code = role == WRONG_CODE && note_has_code(note) && !note_calls(note, "clGet*");
    if (!function->result.element_size || role == FATAL || has_only_a_code) {
        c_line(program, "%s;", call);
        return NULL;
    }
    bool is_handle = function->result.kind == KIND_HANDLE;
    const char *result = c_new_name(program, is_handle                   ? noun_of(function->result.type)
                                             : note_calls(note, "*Map*") ? "mapped"
                                                                         : "address");
    const char *type = is_handle ? c_type(function->result.type, KIND_HANDLE, 0) : "unsigned char *";
    c_line(program, "%s%s%s = %s;", type, strchr(type, '*') ? "" : " ", result, call);
    name_object(program, note->call->result, index, result);
    if (must_succeed)
        c_line(program, "need(%s, \"%s\");",
               note_has_code(note) ? "code" : c_string(program, "%s ? CL_SUCCESS : CL_OUT_OF_RESOURCES", result),
               function->name);
    return result;
}

static void write_call(struct c_program *program, size_t index)
{
    const struct note *note = note_at(program->symptoms, index);
    const struct function *function = note_function(note);
    enum role role = program->symptoms->roles[index];
    const char *expressions[MOST_PARAMETERS] = { 0 };
    struct buffer arguments = { 0 };
    for (size_t i = 0; i < function->parameter_count; i++) {
        bool is_output = function->parameters[i].is_output && note->call->arguments[i].value;
        expressions[i] = is_output ? declare_output(program, index, i) : c_input(program, index, i);
        if (is_overwritten_after(program->symptoms, index, i)) {
            const char *name = c_new_name(program, "array");
            c_line(program, "void *%s = %s;", name, expressions[i]);
            expressions[i] = name;
        }
        if (is_passed(note, i))
            buffer_add_item(&arguments, ", ", expressions[i]);
    }
    bool is_held = blocks_on_a_thread(note) && complete_events_later(program, index);
    const char *result =
        write_statement(program, index, c_string(program, "%s(%s)", function->name, c_keep(program, &arguments)));
    for (size_t i = 0; i < function->parameter_count; i++)
        if (is_overwritten_after(program->symptoms, index, i))
            overwrite(program, &function->parameters[i], expressions[i], note->call->arguments[i].size);

    if (role == RETURNS_EARLY && !is_held)
        c_obstacle(program, "the call that had to block waits for no event that was recorded");
    else if (role == RETURNS_EARLY)
        c_line(program,
               "judge(\"The number of incomplete events at its return\", incomplete_events, incomplete_events == 0);");
    if (role == WRONG_CODE && note_calls(note, "clBuildProgram") && note_code(note) == CL_BUILD_PROGRAM_FAILURE)
        c_line(program, "print_build_log(%s);", expressions[0]);
    if (role == WRONG_CODE)
        judge_code(program, note);
    /* Such as "CL_SUCCESS with no device". */
    if (role == OBSERVED || (role == WRONG_CODE && note_calls(note, "clGet*") &&
                             starts_with(program->symptoms->finding->actual, "CL_SUCCESS ")))
        compare_outputs(program, index, expressions, result);
}

void c_call(struct c_program *program, size_t index)
{
    const struct note *note = note_at(program->symptoms, index);
    enum role role = program->symptoms->roles[index];
    if (waits_on_a_thread(note) && role != WRONG_CODE) {
        wait_on_a_thread(program, index);
    } else if (!sets_event_again(program, index)) {
        declare_function(program, note);
        (role == JUDGED ? judge_query : write_call)(program, index);
    }
}
