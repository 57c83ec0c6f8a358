#include "c_call.h"

#include "c_arguments.h"
#include "c_compare.h"
#include "call_text.h"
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
                            is_pointer ? "const void*"
                                       : c_type(parameter->type, parameter->kind, parameter->element_size));
    }
    c_line(program, "%s (CL_API_CALL *%s)(%s) =",
           c_type(function->result.type, function->result.kind, function->result.element_size), function->name,
           c_keep(program, &types));
    c_line(program, "    find_function(%s, \"%s\");", program->platform, function->name);
}

static void name_object(struct c_program *program, uint64_t address, size_t index, const char *name)
{
    struct object *object = object_given(&program->symptoms->objects, address, index);
    if (object && object->born == index)
        snprintf(object->name, sizeof object->name, "%s", name);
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
    if (parameter->kind == KIND_BYTE)
        program->outputs[index] = name;
    if (parameter->kind == KIND_BYTE && asks_for_binaries(note))
        c_line(program, "unsigned char **%s = room_for_binaries();", name);
    else if (parameter->kind == KIND_BYTE)
        c_line(program, "unsigned char *%s = unset(%s);", name, c_number(program, count < INT32_MAX ? count : 0));
    else if (is_list)
        c_line(program, "%s *%s = calloc(%s + 1024, sizeof *%s);", type, name,
               c_number(program, count < INT32_MAX ? count : 0), name);
    else if (gives_objects)
        c_line(program, "%s %s = NULL;", type, name);
    else
        c_line(program, "%s %s = 0x%.*s;", type, name, (int)(2 * parameter->element_size), "A5A5A5A5A5A5A5A5");

    for (size_t at = 0; gives_objects && at + sizeof(void *) <= argument->size; at += sizeof(void *))
        name_object(program, value_number(argument_bytes(note, number) + at, sizeof(void *)), index,
                    is_list ? c_string(program, "%s[%zu]", name, at / sizeof(void *)) : name);
    return is_list ? name : c_string(program, "&%s", name);
}

static void compare_outputs(struct c_program *program, size_t index, const char *const *expressions, const char *result)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const struct function *function = note_function(note);
    const char *query = query_asked(note);
    if (note_has_code(note))
        c_line(program, "compare(\"The code of %s\", code, %s);", function->name, c_code(program, note_code(note)));
    if (result)
        c_line(program, "compare(\"%s gave NULL\", %s == NULL, %d);", function->name, result, !note->call->result);
    if (result && note->call->result && note->call->result == note->call->arguments[0].value)
        c_line(program, "compare(\"It gave what it was given\", (void *)%s == (void *)%s, 1);", result, expressions[0]);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        const struct copied_argument *argument = &note->call->arguments[i];
        bool is_value = parameter->kind == KIND_BYTE;
        if (!parameter->is_output || !argument->value || strings_equal(parameter->name, "errcode_ret"))
            continue;
        const char *what = is_value && query ? query
                           : query           ? c_string(program, "The size of %s", query)
                                             : parameter->name;
        bool differs_by_run = is_value && (asks_for_binaries(note) || note_calls(note, "clGetSemaphoreHandle*") ||
                                           note->spoilt_before || note->spoilt_behind);
        if (argument->size && !differs_by_run)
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

void c_call(struct c_program *program, size_t index)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const struct function *function = note_function(note);
    enum role role = program->symptoms->roles[index];
    if (note_calls(note, "clUpdateMutableCommandsKHR") ||
        (note_calls(note, "clEnqueueNativeKernel") &&
         (role != WRONG_CODE || copied_value(note->call, "num_mem_objects"))))
        c_obstacle(program,
                   c_string(program, "the arguments of %s hold pointers that were not followed", function->name));
    if (waits_on_a_thread(note) && role != WRONG_CODE) {
        wait_on_a_thread(program, index);
        return;
    }
    declare_function(program, note);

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
    const char *call = c_string(program, "%s(%s)", function->name, c_keep(program, &arguments));

    bool must_succeed = role == PREPARES && note_code(note) == CL_SUCCESS && note_has_code(note);
    bool is_judged = role == OBSERVED || role == WRONG_CODE;
    const char *result = NULL;
    if (is_judged && copied_value(note->call, "errcode_ret"))
        c_line(program, "code = %d; /* none was stored */", note_code(note) > 0 ? (int)note_code(note) : INT32_MAX);
    if (function->result.kind == KIND_ERROR && must_succeed) {
        c_line(program, "need(%s, \"%s\");", call, function->name);
    } else if (function->result.kind == KIND_ERROR && is_judged) {
        c_line(program, "code = %s;", call);
    } else if (function->result.kind == KIND_ERROR || !function->result.element_size || role == FATAL) {
        c_line(program, "%s;", call);
    } else {
        bool is_handle = function->result.kind == KIND_HANDLE;
        result = c_new_name(program, is_handle                   ? noun_of(function->result.type)
                                     : note_calls(note, "*Map*") ? "mapped"
                                                                 : "address");
        c_line(program, "%s %s = %s;", is_handle ? c_type(function->result.type, KIND_HANDLE, 0) : "unsigned char*",
               result, call);
        name_object(program, note->call->result, index, result);
        if (role == PREPARES && note_code(note) == CL_SUCCESS)
            c_line(program, "need(%s, \"%s\");",
                   must_succeed ? "code" : c_string(program, "%s ? CL_SUCCESS : CL_OUT_OF_RESOURCES", result),
                   function->name);
    }
    for (size_t i = 0; i < function->parameter_count; i++)
        if (is_overwritten_after(program->symptoms, index, i))
            overwrite(program, &function->parameters[i], expressions[i], note->call->arguments[i].size);
    if (role == WRONG_CODE)
        judge_code(program, note);
    /* Such as "CL_SUCCESS with no device". */
    if (role == OBSERVED || (role == WRONG_CODE && note_calls(note, "clGet*") &&
                             starts_with(program->symptoms->finding->actual, "CL_SUCCESS ")))
        compare_outputs(program, index, expressions, result);
}
