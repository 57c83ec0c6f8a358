#include "c_compare.h"

#include "call_text.h"
#include "matching.h"
#include "values.h"

#include <string.h>

enum { LONGEST_TEXT = 200, MOST_WORDS = 8, MOST_POINTERS = 32 };

static unsigned checksum(const unsigned char *bytes, size_t size)
{
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = sum * 16777619 + bytes[i] + 1;
    return sum;
}

static bool holds_addresses(struct c_program *program, const unsigned char *bytes, size_t size, size_t index)
{
    for (size_t at = 0; size % sizeof(void *) == 0 && size <= MOST_POINTERS * sizeof(void *) && at < size;
         at += sizeof(void *)) {
        uint64_t word = value_number(bytes + at, sizeof(void *));
        if (c_object(program, word, index) || looks_like_address(word))
            return true;
    }
    return false;
}

/* No two runs give the same time, but they give it in the same order. */
static void compare_time(struct c_program *program, const char *what, const char *value, uint64_t then)
{
    c_line(program, "compare(\"%s is not 0\", %s != 0, %d);", what, value, then != 0);
    if (program->last_time)
        c_line(program, "compare(\"%s is before the last time\", %s < %s, %d);", what, value, program->last_time,
               then < program->last_time_value);
    program->last_time = value;
    program->last_time_value = then;
}

/* Such as a CL_PROGRAM_CONTEXT that is none of the test's contexts. */
static void compare_strange_address(struct c_program *program, const char *what, const char *value)
{
    c_line(program, "compare(\"%s is an address\", %s > 0xFFFFFFFF, 1);", what, value);
    FOR_EACH (const struct object, object, program->symptoms->objects.list)
        if (*object->name && object->class_ <= CREATED &&
            contains_ignoring_case(what, c_string(program, "_%s", object->noun)))
            c_line(program, "compare(\"It is %s\", (void *)(size_t)%s == (void *)%s, 0);", object->name, value,
                   object->name);
}

static void compare_word(struct c_program *program, const char *what, const char *value, uint64_t then, size_t index)
{
    const char *object = c_object(program, then, index);
    if (starts_with(what, "CL_PROFILING_COMMAND") || strstr(what, "timestamp"))
        compare_time(program, what, value, then);
    else if (object)
        c_line(program, "compare(\"%s is %s\", (void *)(size_t)%s == (void *)%s, 1);", what, object, value, object);
    else if (looks_like_address(then))
        compare_strange_address(program, what, value);
    else if (strstr(what, "EXECUTION_STATUS") && then >= CL_RUNNING && then <= CL_QUEUED &&
             !strings_equal(program->symptoms->finding->actual, c_number(program, then)))
        c_line(program, "compare(\"The command is still to complete\", (cl_int)%s > CL_COMPLETE, 1);", value);
    else
        c_line(program, "compare(\"%s\", %s, %s);", what, value, c_number(program, then));
}

void c_compare_bytes(struct c_program *program, const char *what, const char *pointer, const unsigned char *bytes,
                     size_t size, size_t index)
{
    bool has_addresses = holds_addresses(program, bytes, size, index);
    size_t width = has_addresses                                                     ? sizeof(void *)
                   : size == sizeof(cl_ulong) || size > MOST_WORDS * sizeof(cl_uint) ? sizeof(cl_ulong)
                                                                                     : sizeof(cl_uint);
    if (!has_addresses && size <= LONGEST_TEXT && (looks_like_text(bytes, size, false) || size % sizeof(cl_uint))) {
        c_line(program, "compare_text(\"%s\", %s, %s, %zu);", what, pointer,
               c_literal(program, bytes, size - !bytes[size - 1]), size);
    } else if (size % width || (!has_addresses && size / width > MOST_WORDS)) {
        c_line(program, "compare(\"The checksum of %s\", checksum(%s, %zu), 0x%x);", what, pointer, size,
               checksum(bytes, size));
    } else {
        const char *type = width == sizeof(cl_uint) ? "cl_uint" : "cl_ulong";
        for (size_t i = 0; i < size / width; i++)
            compare_word(program, size == width ? what : c_string(program, "%s[%zu]", what, i),
                         c_string(program, "((%s *)%s)[%zu]", type, pointer, i), value_number(bytes + i * width, width),
                         index);
    }
}

/* The first two arguments of ask(). */
static const char *whose(struct c_program *program, const struct object *owner)
{
    return c_string(program, strings_equal(owner->noun, "device") ? "NULL, %s" : "%s, NULL", owner->name);
}

static void compare_answer(struct c_program *program, const struct note *note, const struct object *owner, size_t index)
{
    bool of_device = strings_equal(owner->noun, "device");
    const struct query *query = registry_query(of_device ? OF_DEVICE : OF_PLATFORM, (cl_uint)note->size);
    const char *asked =
        c_string(program, "ask(%s, %s)", whose(program, owner),
                 c_token(program, registry_tokens(of_device ? "cl_device_info" : "cl_platform_info"), query->id));
    const unsigned char *bytes = (const unsigned char *)buffer_string(&note->bytes);
    const char *value = c_string(program, "%s.bytes", asked);
    if (note->number != CL_SUCCESS) {
        c_line(program, "compare(\"The code for %s\", %s.code, %s);", query->name, asked,
               c_code(program, (cl_int)note->number));
    } else if (query->type == VALUE_STRING) {
        /* The rest of a version is the vendor's, and changes with every build. */
        bool is_version = (query->id == CL_DEVICE_VERSION || query->id == CL_PLATFORM_VERSION) &&
                          !finding_names(program->symptoms->finding, query->name);
        size_t length = strlen((const char *)bytes);
        size_t shown = is_version && length > strlen("OpenCL 3.0") ? strlen("OpenCL 3.0") : length;
        if (shown <= LONGEST_TEXT)
            c_line(program, "compare_text(\"%s\", %s, %s, %zu);", query->name, value, c_literal(program, bytes, shown),
                   shown + (shown == length));
        else
            c_compare_bytes(program, query->name, value, bytes, length + 1, index);
    } else if (!query->is_array && query->type != VALUE_HANDLE &&
               (note->bytes.size == sizeof(cl_uint) || note->bytes.size == sizeof(cl_ulong))) {
        c_line(program, "compare(\"%s\", number_in(%s), %s);", query->name, asked,
               c_number(program, value_number(bytes, note->bytes.size)));
    } else if (query->type != VALUE_HANDLE && note->bytes.size) {
        c_line(program, "compare(\"The checksum of %s\", checksum_of(%s), 0x%x);", query->name, asked,
               checksum(bytes, note->bytes.size));
    } else {
        if (query->is_array || !note->bytes.size)
            c_line(program, "compare(\"The size of %s\", %s.size, %zu);", query->name, asked, note->bytes.size);
        if (note->bytes.size)
            c_compare_bytes(program, query->name, value, bytes, note->bytes.size, index);
    }
}

static const struct object *job_owner(const struct symptoms *symptoms)
{
    struct place place = symptoms->recording->notes.items[symptoms->job].place;
    FOR_EACH (const struct object, object, symptoms->objects.list) {
        struct place own = symptoms->recording->notes.items[object->born].place;
        if (object->class_ == ROOT && own.platform == place.platform && own.device == place.device)
            return object;
    }
    return NULL;
}

void c_compare_note(struct c_program *program, size_t index)
{
    const struct symptoms *symptoms = program->symptoms;
    const struct note *note = &symptoms->recording->notes.items[index];
    const unsigned char *bytes = (const unsigned char *)buffer_string(&note->bytes);
    const struct object *owner =
        note->address ? object_at(&symptoms->objects, note->address, index) : job_owner(symptoms);
    const char *place = note->address ? c_object(program, note->address, index) : "";
    if (!owner || !*owner->name) {
        c_obstacle(program, "it rests on memory or an object that no recorded call gave");
    } else if (note->kind == NOTE_ANSWER) {
        compare_answer(program, note, owner, index);
    } else if (note->kind == NOTE_LISTED) {
        const char *name = c_literal(program, note->name, strlen(note->name));
        c_line(program, "compare(\"The %s lists \" %s, lists(ask(%s, %s), %s), %d);", owner->noun, name,
               whose(program, owner),
               strings_equal(owner->noun, "device") ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS", name,
               note->number != 0);
    } else if (note->kind == NOTE_CALLBACKS) {
        c_line(program, "let_it_run();");
        c_line(program, "compare(\"Calls of the callback\", %s[0], %d);", place, (int)note->number);
        if (program->last_callback && note->number)
            c_line(program, "compare(\"It ran before the last\", %s[1] < %s[1], %d);", place, program->last_callback,
                   note->size < program->last_callback_order);
        program->last_callback = place;
        program->last_callback_order = note->size;
    } else if (note->kind == NOTE_WRONG_BYTES) {
        c_line(program, "unsigned char *right = calloc(%zu, 1);", note->bytes.size);
        c_fill(program, "right", bytes, note->bytes.size, true);
        c_line(program, "judge_bytes(%s, right, %zu);", place, note->bytes.size);
    } else if (note->bytes.size) {
        c_compare_bytes(program, place, place, bytes, note->bytes.size, index);
    }
}
