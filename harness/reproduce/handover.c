#include "handover.h"

#include "c_program.h"
#include "call_text.h"
#include "catalog.h"
#include "escape.h"
#include "info.h"
#include "matching.h"
#include "slice.h"
#include "symptoms.h"

#include <string.h>

bool is_handover_file(const char *name)
{
    static const char *const globs[] = { "finding.txt",     "calls.txt",        "repro.c",
                                         "program[1-9].cl", "program[1-9].spv", "program[1-9].options",
                                         "program[1-9].log" };
    for (size_t i = 0; i < ARRAY_COUNT(globs); i++)
        if (glob_matches(globs[i], name))
            return true;
    return false;
}

/* Good until the next file is added. */
static struct buffer *add_file(struct handover *handover, char *name)
{
    array_push(handover->files, (struct handover_file){ name, { 0 } });
    return &handover->files.items[handover->files.count - 1].text;
}

static void add_field(struct buffer *out, const char *label, const char *text)
{
    buffer_printf(out, "%-10s", label);
    add_escaped(out, text, strlen(text), ESCAPE_CONTROLS);
    buffer_add_char(out, '\n');
}

static const char *answer_of(const struct target *target, const char *query)
{
    const char *text = json_string_value(json_object_get(target->info, query));
    return text ? text : "";
}

static void describe_finding(struct buffer *out, const struct run *run, const struct result *result,
                             const struct finding *finding, const char *obstacle)
{
    const struct target *target = result->target;
    char *command = result_command(run, result);
    add_field(out, level_name(finding->level), finding->id);
    add_field(out, "rule", catalog_rule(finding->rule)->text);
    add_field(out, "expected", finding->expected);
    add_field(out, "got", finding->actual);
    FOR_EACH (char *const, message, finding->also)
        add_field(out, "also", *message);
    FOR_EACH (char *const, frame, finding->backtrace)
        add_field(out, "stack", *frame);
    add_field(out, "spec", finding->spec);
    add_field(out, "on", target_title(target));
    add_field(out, "version", answer_of(target, target->platform ? "CL_DRIVER_VERSION" : "CL_PLATFORM_VERSION"));
    add_field(out, "source", finding->source);
    add_field(out, "rerun", command);
    if (obstacle) {
        buffer_add_string(out, "\nThere is no repro.c:\n");
        add_field(out, "because", obstacle);
    }
    free(command);
}

static void describe_calls(struct buffer *out, const struct symptoms *symptoms)
{
    struct object_names names = { 0 };
    buffer_add_string(
        out, "The test's calls up to the finding, and earlier ones that it needs. Those in repro.c are marked *.\n\n");
    for (size_t i = 0; i < symptoms->recording->notes.count; i++) {
        const struct note *note = &symptoms->recording->notes.items[i];
        if (!note->call || (i < symptoms->job && symptoms->roles[i] == UNUSED))
            continue;
        buffer_add_string(out, symptoms->roles[i] == UNUSED ? "  " : "* ");
        describe_call_copy(out, note->call, note_data(note), &names);
        buffer_add_char(out, '\n');
    }
    object_names_free(&names);
}

static void add_text_of(struct buffer *out, const struct note *note, const char *parameter, bool is_text)
{
    const struct copied_argument *argument = copied_argument(note->call, parameter);
    const unsigned char *bytes = note_data(note).bytes + argument->offset;
    for (size_t i = 0; i < argument->size; i++)
        if (bytes[i] || !is_text)
            buffer_add_char(out, (char)bytes[i]);
}

static void add_program(struct handover *handover, const struct symptoms *symptoms, const struct object *program,
                        int number)
{
    const note_list *notes = &symptoms->recording->notes;
    const struct note *creation = &notes->items[program->born];
    if (note_calls(creation, "clCreateProgramWithSource"))
        add_text_of(add_file(handover, format_string("program%d.cl", number)), creation, "strings", true);
    else if (note_calls(creation, "clCreateProgramWithIL*"))
        add_text_of(add_file(handover, format_string("program%d.spv", number)), creation, "il", false);

    const struct note *build = note_calls(creation, "clLinkProgram") ? creation : NULL;
    const struct note *log = NULL;
    for (size_t i = program->born + 1; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        if (!note->call || object_at(&symptoms->objects, note->call->arguments[0].value, i) != program)
            continue;
        if (note_calls(note, "clBuildProgram") || note_calls(note, "clCompileProgram"))
            build = note;
        if (query_asked(note) && strings_equal(query_asked(note), "CL_PROGRAM_BUILD_LOG") &&
            copied_value(note->call, "param_value"))
            log = note;
    }
    if (build) {
        struct buffer *options = add_file(handover, format_string("program%d.options", number));
        add_text_of(options, build, "options", true);
        buffer_add_char(options, '\n');
    }
    if (log)
        add_text_of(add_file(handover, format_string("program%d.log", number)), log, "param_value", true);
}

struct handover handover_for(const struct recording *recording, const struct run *run, const struct result *result,
                             const struct finding *finding)
{
    enum { MOST_PROGRAMS = 9 };
    struct handover handover = { 0 };
    struct symptoms symptoms = symptoms_for(recording, finding);
    add_preparations(&symptoms);

    struct buffer code = { 0 };
    const struct target *platform = result->target->platform ? result->target->platform : result->target;
    handover.obstacle = write_c_program(&code, &symptoms, answer_of(platform, "CL_PLATFORM_NAME"));
    describe_finding(add_file(&handover, copy_string("finding.txt")), run, result, finding, handover.obstacle);
    describe_calls(add_file(&handover, copy_string("calls.txt")), &symptoms);
    int programs = 0;
    FOR_EACH (const struct object, object, symptoms.objects.list)
        if (object->is_needed && strings_equal(object->noun, "program") && programs < MOST_PROGRAMS)
            add_program(&handover, &symptoms, object, ++programs);
    if (handover.obstacle)
        buffer_free(&code);
    else
        *add_file(&handover, copy_string("repro.c")) = code;
    symptoms_free(&symptoms);
    return handover;
}

void handover_free(struct handover *handover)
{
    FOR_EACH (struct handover_file, file, handover->files) {
        free(file->name);
        buffer_free(&file->text);
    }
    array_free(handover->files);
    free(handover->obstacle);
}
