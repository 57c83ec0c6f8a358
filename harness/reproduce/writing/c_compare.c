#include "c_compare.h"

#include "c_data.h"
#include "c_foreign.h"
#include "call_text.h"
#include "finding_words.h"
#include "matching.h"
#include "premises.h"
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
    const char *actual = program->symptoms->finding->actual;
    bool is_about_equality = !strstr(actual, "earlier") && then != program->last_time_value;
    if (then == 0)
        c_line(program, "compare(\"%s\", %s, 0);", what, value);
    else if (program->last_time && then < program->last_time_value)
        c_line(program, "compare(\"%s is before the last time\", %s < %s, 1);", what, value, program->last_time);
    else if (program->last_time && is_about_equality && strstr(program->symptoms->finding->id, what))
        c_line(program, "compare(\"%s is after the last time\", %s > %s, 1);", what, value, program->last_time);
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
                         size == width ? c_string(program, "*(%s *)%s", type, pointer)
                                       : c_string(program, "((%s *)%s)[%zu]", type, pointer, i),
                         value_number(bytes + i * width, width), index);
    }
}

/* A number of that type by its name, or the object that it is. */
static const char *right_word(struct c_program *program, size_t index, const char *type, uint64_t word, size_t size)
{
    const char *object = size == sizeof(void *) ? c_object(program, word, index) : NULL;
    const struct token_group *group =
        strstr(type, "propert") && word >= 0x1000 ? group_of_property(type, word) : registry_tokens(type);
    if (object)
        return c_string(program, "(size_t)%s", object);
    if (!group || (strstr(type, "propert") && word < 0x1000))
        return c_number(program, word);
    return size == sizeof(cl_bitfield) && !strstr(type, "propert") ? c_bits(program, type, word)
                                                                   : c_token(program, group, word);
}

static const char *right_array(struct c_program *program, size_t index, const struct note *right)
{
    size_t width = right->size == sizeof(cl_ulong) ? sizeof(cl_ulong)
                   : right->size % sizeof(cl_uint) ? 1
                                                   : sizeof(cl_uint);
    struct buffer items = { 0 };
    uint64_t previous = 0;
    for (size_t at = 0; at + width <= right->bytes.size; at += width) {
        uint64_t word = value_number(right->bytes.data + at, width);
        bool is_descriptor =
            takes_a_descriptor(previous) && descriptor_at(&program->symptoms->objects, (int64_t)word, index);
        buffer_add_item(&items, ", ",
                        is_descriptor ? c_descriptor(program, (int64_t)word, index)
                                      : right_word(program, index, right->name, word, width));
        previous = word;
    }
    const char *list = c_keep(program, &items);
    return *list ? c_string(program, "(cl_%s[]){ %s }",
                            width == 1                 ? "uchar"
                            : width == sizeof(cl_uint) ? "uint"
                                                       : "ulong",
                            list)
                 : "\"\"";
}

void c_judge_answer(struct c_program *program, size_t index, const char *value, const char *size)
{
    const struct note *right = program->symptoms->right;
    const char *query = query_asked(note_at(program->symptoms, index));
    const char *what = query ? query : "The answer";
    size_t width = right->bytes.size;
    if (right->number == RIGHT_SIZE) {
        c_line(program, "judge(\"The size of %s\", %s, %s == %s);", what, size, size, c_number(program, right->size));
    } else if (right->number == RIGHT_STRING) {
        c_line(program, "judge_bytes(%s, %s, %zu);", value, c_literal(program, buffer_string(&right->bytes), width),
               width + 1);
    } else if (right->number == RIGHT_ARRAY || (width != sizeof(cl_uint) && width != sizeof(cl_ulong)) ||
               strstr(right->name, "format")) {
        c_line(program, "judge_list(\"%s\", %s, %s, %s, %zu);", what, value, size, right_array(program, index, right),
               width);
    } else {
        const char *number = c_string(program, "*(cl_%s *)%s", width == sizeof(cl_uint) ? "uint" : "ulong", value);
        const char *word = right_word(program, index, right->name, value_number(right->bytes.data, width), width);
        c_line(program, strchr(word, '|') ? "judge(\"%s\", %s, %s %s (%s));" : "judge(\"%s\", %s, %s %s %s);", what,
               number, number, right->number == RIGHT_AT_LEAST ? ">=" : "==", word);
    }
}

static void judge_number(struct c_program *program, const struct query *query, const char *asked)
{
    static const char *const operators[] = { [EXACTLY] = "==", [AT_LEAST] = ">=", [AT_MOST] = "<=" };
    struct bound bound = program->symptoms->bound;
    c_line(program, "cl_ulong number = number_in(%s);", asked);
    if (bound.relation == HAS_BITS)
        c_line(program, "judge(\"%s\", number, !(~number & (%s)));", query->name,
               c_bits(program, query->tokens->type, bound.value));
    else
        c_line(program, "judge(\"%s\", number, number %s %s);", query->name, operators[bound.relation],
               c_number(program, bound.value));
}

/* As times_in() of the reproducer counts. */
static int times_listed(const char *list, const char *name)
{
    int count = 0;
    for (const char *at = list; *(at += strspn(at, " ;\t\r\n"));) {
        size_t length = strcspn(at, " ;\t\r\n");
        count += length == strlen(name) && starts_with(at, name);
        at += length;
    }
    return count;
}

static void compare_listing(struct c_program *program, const char *query, const char *asked, const char *name,
                            const char *helper, const char *value)
{
    const char *literal = c_literal(program, name, strlen(name));
    const char *what =
        c_string(program, strstr(helper, "version") ? "The version of %s in %s" : "%s in %s", name, query);
    if (string_map_add_new(&program->counts, c_string(program, "%s %s", asked, what)))
        c_line(program, "compare(%s, %s(%s, %s), %s);", c_literal(program, what, strlen(what)), helper, asked, literal,
               value);
}

/* Of an extension that the finding does not miss there, the revision counts. */
static void compare_entry(struct c_program *program, const char *query, const char *asked, const char *name,
                          const struct buffer *list)
{
    cl_name_version entry;
    cl_version version = 0;
    uint64_t count = 0;
    for (size_t at = 0; at + sizeof entry <= list->size; at += sizeof entry) {
        memcpy(&entry, list->data + at, sizeof entry);
        if (strncmp(entry.name, name, sizeof entry.name) == 0 && count++ == 0)
            version = entry.version;
    }
    if (strstr(query, "EXTENSIONS") && !finding_names(program->symptoms->finding, query))
        compare_listing(program, query, asked, name, "version_in_array", c_token(program, NULL, version));
    else
        compare_listing(program, query, asked, name, "times_in_array", c_number(program, count));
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
    } else if (program->symptoms->roles[index] == JUDGED) {
        judge_number(program, query, asked);
    } else if (counts_by_names(program->symptoms->finding, query->name)) {
        string_list names = listed_names_in(program->symptoms->finding);
        FOR_EACH (char *const, name, names)
            if (query->type == VALUE_NAME_VERSION)
                compare_entry(program, query->name, asked, *name, &note->bytes);
            else
                compare_listing(program, query->name, asked, *name, "times_in",
                                c_number(program, (uint64_t)times_listed((const char *)bytes, *name)));
        string_list_free(&names);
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

/* All of them if the right ones are quickly written, and otherwise a few from the first that was wrong. */
static void judge_data(struct c_program *program, size_t index)
{
    enum { FEW = 16 };
    const struct note *note = note_at(program->symptoms, index);
    const unsigned char *right = note_data(note).bytes;
    size_t size = note->bytes.size;
    size_t at = c_fill_is_short(program, right, size) || note->size >= size ? 0 : (size_t)note->size;
    size = c_fill_is_short(program, right, size) ? size : size - at < FEW ? size - at : FEW;
    const char *place = c_object(program, note->address + at, index);
    if (size == sizeof(cl_uint) && (note->address + at) % size == 0) {
        c_line(program, "judge(\"The word at %s\", *(cl_uint *)%s, *(cl_uint *)%s == %s);", place, place, place,
               c_number(program, value_number(right + at, size)));
        return;
    }
    const char *name = c_new_name(program, "right");
    c_line(program, "unsigned char *%s = calloc(%zu, 1);", name, size);
    c_fill(program, name, right + at, size, true);
    c_line(program, "judge_bytes(%s, %s, %zu);", place, name, size);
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
        const char *query = strings_equal(owner->noun, "device") ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS";
        if (!strstr(symptoms->finding->actual, "repeat"))
            compare_listing(program, query, c_string(program, "ask(%s, %s)", whose(program, owner), query), note->name,
                            "times_in", note->number ? "1" : "0");
    } else if (note->kind == NOTE_CALLBACKS) {
        if (!program->has_just_paused)
            c_line(program, "let_it_run();");
        c_line(program, "compare(\"Calls of the callback\", %s[0], %d);", place, (int)note->number);
        if (note->number && note->bytes.size == sizeof(cl_int) && has_word(symptoms->finding->actual, "status") &&
            note_calls(note_at(symptoms, owner->born), "clSetEventCallback"))
            c_line(program, "compare(\"The status that it got\", %s[2], %d);", place,
                   (int)(cl_int)value_number(bytes, sizeof(cl_int)));
        if (note->number && strstr(symptoms->finding->actual, "NULL for a pointer") &&
            note_calls(note_at(symptoms, owner->born), "clEnqueueSVMFree"))
            c_line(program, "compare(\"It got a NULL pointer\", %s[2], 1);", place);
        if (program->last_callback && note->number && !strings_equal(program->last_callback, place))
            c_line(program, "compare(\"It ran before the last\", %s[1] < %s[1], %d);", place, program->last_callback,
                   note->size < program->last_callback_order);
        program->last_callback = place;
        program->last_callback_order = note->size;
    } else if (note->kind == NOTE_WRONG_BYTES) {
        judge_data(program, index);
    } else if (note->bytes.size) {
        c_compare_bytes(program, place, place, bytes, note->bytes.size, index);
    }
}
