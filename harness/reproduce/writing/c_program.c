#include "c_program.h"

#include "c_call.h"
#include "c_compare.h"
#include "c_data.h"
#include "c_foreign.h"
#include "c_helpers.h"
#include "finding_words.h"
#include "matching.h"
#include "values.h"

#include <stdio.h>
#include <string.h>

static const char opening[] =
    "/* Shows one fault of an OpenCL driver. clconform wrote it from the calls that led to the finding below.\n"
    "\n"
    "       cc repro.c -lOpenCL -pthread -lm && ./a.out\n"
    "\n"
    "   It exits 1, or dies or hangs, while the driver has the fault; 0 once that is gone; 2 if it cannot run. */\n";

static const char ending[] = "\n"
                             "static int faulty = 1;\n"
                             "\n"
                             "static void finish(int status)\n"
                             "{\n"
                             "    if (status != 2)\n"
                             "        puts(status ? \"The fault is there.\" : \"The fault is gone.\");\n"
                             "    fflush(stdout);\n";

static const struct note *note_of(const struct c_program *program, size_t index)
{
    return &program->symptoms->recording->notes.items[index];
}

static struct object *root_at(const struct c_program *program, struct place place)
{
    FOR_EACH (struct object, object, program->symptoms->objects.list) {
        struct place own = note_of(program, object->born)->place;
        if (object->class_ == ROOT && own.platform == place.platform && own.device == place.device)
            return object;
    }
    return NULL;
}

static const char *declare_platform(struct c_program *program, int index, const char *platform_name)
{
    struct object *object = root_at(program, (struct place){ index, NOWHERE });
    if (!object || *object->name)
        return object ? object->name : "NULL";
    snprintf(object->name, sizeof object->name, "%s", c_new_name(program, "platform"));
    c_line(program, "cl_platform_id %s = find_platform(%d, %s);", object->name, index,
           c_literal(program, platform_name, strlen(platform_name)));
    return object->name;
}

static void declare_root(struct c_program *program, struct object *object)
{
    struct place place = note_of(program, object->born)->place;
    const char *platform = declare_platform(program, place.platform, "");
    if (*object->name)
        return;
    snprintf(object->name, sizeof object->name, "%s", c_new_name(program, "device"));
    c_line(program, "cl_device_id %s = find_device(%s, %d);", object->name, platform, place.device);
}

static void declare_roots(struct c_program *program, const char *platform_name)
{
    const struct symptoms *symptoms = program->symptoms;
    struct place place = note_of(program, symptoms->job)->place;
    struct object *own = root_at(program, place);
    /* A loader does nothing before its first list of platforms. */
    bool any = *note_of(program, symptoms->job)->name;
    FOR_EACH (const struct object, object, symptoms->objects.list)
        any |= object->class_ == ROOT && object->is_needed;
    for (size_t i = 0; own && i < symptoms->recording->notes.count; i++)
        any |= own->is_needed |= symptoms->roles[i] == PREMISE && !note_of(program, i)->address;
    for (size_t i = 0; own && i < symptoms->recording->notes.count; i++)
        own->is_needed |= symptoms->roles[i] != UNUSED && note_of(program, i)->kind == NOTE_FOREIGN_MEMORY;
    program->platform = any ? declare_platform(program, place.platform, platform_name) : "NULL";
    if (own && own->is_needed)
        declare_root(program, own);
    program->device = own && own->is_needed && place.device != NOWHERE ? own->name : "NULL";
    FOR_EACH (struct object, object, symptoms->objects.list)
        if (object->class_ == ROOT && object->is_needed)
            declare_root(program, object);
}

static bool is_root_premise(const struct c_program *program, size_t index)
{
    const struct object *owner = object_at(&program->symptoms->objects, note_of(program, index)->address, index);
    return program->symptoms->roles[index] == PREMISE && (!owner || owner->class_ == ROOT);
}

/* The last of the notes that compare it, or NULL. */
static const struct note *observation_of(const struct symptoms *symptoms, const struct object *object)
{
    for (size_t i = symptoms->recording->notes.count; i-- > object->born;) {
        const struct note *note = note_at(symptoms, i);
        if (symptoms->roles[i] == OBSERVED && !note->call && object_at(&symptoms->objects, note->address, i) == object)
            return note;
    }
    return NULL;
}

/* What a read overwrites need not be there first. */
static bool is_overwritten(const struct symptoms *symptoms, const struct object *object)
{
    enum { LONGEST_COINCIDENCE = 3 };
    const note_list *notes = &symptoms->recording->notes;
    const struct buffer *before = &notes->items[object->born].bytes;
    for (size_t i = object->born; i < notes->count; i++) {
        const struct note *after = &notes->items[i];
        if (after->kind != NOTE_HOST_SAW || after->bytes.size != before->size ||
            object_at(&symptoms->objects, after->address, i) != object)
            continue;
        size_t same = 0;
        for (size_t at = 0; at < before->size && same <= LONGEST_COINCIDENCE; at++)
            same = before->data[at] == after->bytes.data[at] ? same + 1 : 0;
        return same <= LONGEST_COINCIDENCE;
    }
    return false;
}

static bool contents_count(const struct symptoms *symptoms)
{
    for (size_t i = 0; i < symptoms->recording->notes.count; i++)
        if (symptoms->roles[i] == OBSERVED && !symptoms->recording->notes.items[i].call)
            return true;
    return symptoms->recording->ends_in_loss;
}

static void write_contents(struct c_program *program, size_t index, const char *place, bool holds_zeros)
{
    const struct note *note = note_of(program, index);
    const struct objects *objects = &program->symptoms->objects;
    unsigned char *bytes = (unsigned char *)copy_bytes(buffer_string(&note->bytes), note->bytes.size);
    for (size_t at = 0; at < note->bytes.size; at++)
        if (object_stored_at(objects, index, at))
            memset(bytes + at, 0, sizeof(void *));
    c_fill(program, place, bytes, note->bytes.size, holds_zeros);
    free(bytes);
    for (size_t at = 0; at < note->bytes.size; at++) {
        const char *object = object_stored_at(objects, index, at)
                                 ? c_object(program, value_number(note->bytes.data + at, sizeof(void *)), index)
                                 : NULL;
        if (object)
            c_line(program, "*(void **)(%s + %zu) = %s;", place, at, object);
    }
}

static void write_block(struct c_program *program, size_t index)
{
    const struct note *note = note_of(program, index);
    struct object *object = object_given(&program->symptoms->objects, note->address, index);
    snprintf(object->name, sizeof object->name, "%s", c_new_name(program, "host"));
    /* A test of an error may state any size. */
    c_line(program, "unsigned char *%s = calloc(%s, 1);", object->name,
           c_number(program, note->size && note->size < UINT32_MAX ? note->size : 4096));
    const struct symptoms *symptoms = program->symptoms;
    const struct note *call = next_call(&symptoms->recording->notes, index);
    const struct note *observation = observation_of(symptoms, object);
    /* What a read starts with matters only if it may store less than all, and then the right bytes say enough. */
    if (note_calls(call, "clEnqueueReadBuffer") && observation && observation->kind == NOTE_WRONG_BYTES)
        c_line(program, "memset(%s, 0xA5, %s);", object->name, c_number(program, note->size));
    else if (note_calls(call, "clEnqueueRead*")
                 ? observation && (observation->kind == NOTE_WRONG_BYTES || !is_overwritten(symptoms, object))
                 : contents_count(symptoms) || note_calls(call, "clEnqueueNativeKernel"))
        write_contents(program, index, object->name, true);
}

static void write_note(struct c_program *program, size_t index)
{
    const struct note *note = note_of(program, index);
    const char *place = c_object(program, note->address, index);
    if (note->call)
        c_call(program, index);
    else if (note->kind == NOTE_BLOCK)
        write_block(program, index);
    else if (note->kind == NOTE_PAUSE)
        c_line(program, "let_it_run();");
    else if (note->kind == NOTE_HOST_WROTE && place)
        write_contents(program, index, place, false);
    else if (note->kind >= NOTE_DESCRIPTOR_COPY && note->kind <= NOTE_FOREIGN_RELEASE)
        c_foreign_note(program, index);
    else if (note->kind != NOTE_UNSEEN)
        c_compare_note(program, index);
}

/* What the finding may rest on, though no note tells of it; or NULL. */
static const char *unseen_part(const struct symptoms *symptoms, size_t index)
{
    const struct note *note = note_at(symptoms, index);
    if (note_calls(note, "clEnqueueNativeKernel") && symptoms->roles[index] != UNUSED &&
        copied_value(note->call, "args"))
        for (size_t i = index; i < symptoms->recording->notes.count; i++)
            if (symptoms->roles[i] == OBSERVED && !note_at(symptoms, i)->call)
                return "a native kernel's function";
    if (note->kind != NOTE_UNSEEN)
        return NULL;
    /* A second process that only gave answers matters if the finding says so. */
    if (strstr(note->name, "process") && glob_matches("*/CL_D*_UUID*", symptoms->finding->id))
        return finding_names(symptoms->finding, "process") ? note->name : NULL;
    if (!starts_with(note->name, "vk"))
        return note->name;
    bool is_fatal = symptoms->roles[index] == FATAL;
    return is_fatal ? "Vulkan" : strstr(note->name, "Semaphore") ? "a Vulkan semaphore" : NULL;
}

static void look_for_obstacles(struct c_program *program)
{
    const struct symptoms *symptoms = program->symptoms;
    bool any = false;
    for (size_t i = 0; i < symptoms->recording->notes.count; i++) {
        any |= symptoms->roles[i] != UNUSED;
        const char *unseen = i >= symptoms->job ? unseen_part(symptoms, i) : NULL;
        if (unseen)
            c_obstacle(program, c_string(program, "the test uses %s, which is outside the recorded calls", unseen));
    }
    if (symptoms->recording->is_too_large)
        c_obstacle(program, "the calls before it pass the limit of 512 MiB. Name its test after the id");
    if (!any && !symptoms->recording->ends_in_loss)
        c_obstacle(program, "no call or answer leads to it");
}

/* A crash may come from a command that is still running. */
static void write_survival(struct c_program *program)
{
    const struct symptoms *symptoms = program->symptoms;
    bool has_gate = false;
    for (size_t i = 0; i < symptoms->recording->notes.count; i++)
        has_gate |= symptoms->roles[i] != UNUSED && note_calls(note_of(program, i), "clCreateUserEvent");
    if (strstr(buffer_string(&program->body), "clEnqueue") || has_gate)
        c_line(program, "let_it_run();");
    c_line(program, "faulty = 0; /* it has survived */");
}

static void write_main(struct c_program *program, const char *platform_name)
{
    const struct symptoms *symptoms = program->symptoms;
    const struct finding *finding = symptoms->finding;
    size_t count = symptoms->recording->notes.count;
    c_line(program, "puts(\"Finding:  \" %s);", c_literal(program, finding->id, strlen(finding->id)));
    c_line(program, "puts(\"Expected: \" %s);", c_literal(program, finding->expected, strlen(finding->expected)));
    c_line(program, "puts(\"Got:      \" %s);", c_literal(program, finding->actual, strlen(finding->actual)));
    c_line(program, "fflush(stdout);\n");
    declare_roots(program, platform_name);

    bool any_premise = false;
    bool any_other = false;
    for (size_t i = 0; i < count; i++) {
        if (is_root_premise(program, i))
            c_compare_note(program, i);
        any_premise |= is_root_premise(program, i);
        any_other |= !is_root_premise(program, i) && symptoms->roles[i] != UNUSED;
    }
    if (any_premise && any_other)
        c_line(program, "if (!faulty) /* the driver no longer says what the finding rests on */\n        finish(0);");
    bool any_call = false;
    for (size_t i = 0; i < count; i++)
        any_call |= symptoms->roles[i] != UNUSED && note_of(program, i)->call;
    if (any_call)
        buffer_add_string(&program->body, "\n    cl_int code = CL_SUCCESS;\n");
    for (size_t i = 0; i < count; i++)
        if (symptoms->roles[i] != UNUSED && !is_root_premise(program, i))
            write_note(program, i);
    bool is_observed = false;
    for (size_t i = 0; i < count; i++)
        is_observed |= symptoms->roles[i] == OBSERVED;
    if (symptoms->recording->ends_in_loss && !is_observed)
        write_survival(program);
    c_line(program, "finish(faulty);");
}

char *write_c_program(struct buffer *out, struct symptoms *symptoms, const char *platform_name)
{
    if (!symptoms->recording->notes.count)
        return copy_string("no call was recorded for it");
    struct c_program program = { .symptoms = symptoms,
                                 .outputs = allocate(symptoms->recording->notes.count * sizeof(const char *)) };
    look_for_obstacles(&program);
    write_main(&program, platform_name);

    /* With commands held back, a sound driver too may hang in its clean-up. */
    bool is_about_exit = strings_equal(finding_subject(symptoms->finding), "exit");
    struct buffer code = { 0 };
    buffer_printf(&code, "%s    %s(status);\n}\n\n", ending, is_about_exit ? "exit" : "_Exit");
    buffer_printf(&program.top, "int main(void)\n{\n%s}\n%s", buffer_string(&program.body),
                  buffer_string(&program.bottom));
    add_helpers_for(&code, program.top.data);
    buffer_add_string(&code, program.top.data);
    buffer_add_string(out, opening);
    add_includes_for(out, code.data);
    buffer_printf(out, "%s%s%s", program.macros.size ? "\n" : "", buffer_string(&program.macros), code.data);

    c_forget_patterns(&program);
    buffer_free(&code);
    buffer_free(&program.macros);
    buffer_free(&program.bottom);
    free((void *)program.outputs);
    buffer_free(&program.top);
    buffer_free(&program.body);
    string_map_free(&program.counts);
    string_list_free(&program.strings);
    return program.obstacle;
}
