#include "c_text.h"

#include "call_text.h"
#include "matching.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

enum { WIDTH = 118, SHORTEST_RUN = 32, MOST_SEEDS = 1 << 16, BYTES_IN_A_LINE = 26 };

const char *c_keep(struct c_program *program, struct buffer *text)
{
    array_push(program->strings, buffer_take(text));
    return program->strings.items[program->strings.count - 1];
}

const char *c_string(struct c_program *program, const char *format, ...)
{
    struct buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return c_keep(program, &text);
}

const char *c_new_name(struct c_program *program, const char *noun)
{
    size_t number = ++string_map_add(&program->counts, noun, 0)->value;
    return number == 1 ? noun : c_string(program, "%s%zu", noun, number);
}

void c_obstacle(struct c_program *program, const char *reason)
{
    if (!program->obstacle)
        program->obstacle = copy_string(reason);
}

/* Up to and with the next comma outside a string. */
static size_t piece_length(const char *text)
{
    bool in_string = false;
    size_t length = 0;
    for (; text[length] && (in_string || text[length] != ','); length++) {
        in_string ^= text[length] == '"';
        length += text[length] == '\\' && text[length + 1];
    }
    return length + (text[length] == ',');
}

void c_line(struct c_program *program, const char *format, ...)
{
    struct buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    size_t column = 4;
    buffer_add_string(&program->body, text.size ? "    " : "");
    for (const char *at = buffer_string(&text); *at; at += piece_length(at)) {
        if (at != text.data && column + piece_length(at) > WIDTH) {
            buffer_add_string(&program->body, "\n       ");
            column = 7;
        }
        buffer_add(&program->body, at, piece_length(at));
        column += piece_length(at);
    }
    buffer_add_char(&program->body, '\n');
    buffer_free(&text);
}

const char *c_literal(struct c_program *program, const void *bytes, size_t size)
{
    struct buffer text = { 0 };
    add_quoted(&text, bytes, size);
    return c_keep(program, &text);
}

const char *c_number(struct c_program *program, uint64_t value)
{
    return c_string(program, value > INT32_MAX ? "0x%" PRIx64 : "%" PRIu64, value);
}

const char *c_token(struct c_program *program, const struct token_group *group, uint64_t value)
{
    const struct token *token = token_find(group, value);
    if (!token)
        return c_string(program, value < 10 ? "%" PRIu64 : "0x%" PRIX64, value);
    bool of_device = strings_equal(group->type, "cl_device_info");
    const struct query *query = of_device || strings_equal(group->type, "cl_platform_info")
                                    ? registry_query(of_device ? OF_DEVICE : OF_PLATFORM, (cl_uint)value)
                                    : NULL;
    bool is_core = query ? query->core_since && query->core_since <= OPENCL_VERSION(3, 0) : !token->extension;
    const char *name = query ? query->name : token->name;
    return is_core ? name : c_string(program, "0x%" PRIX64 " /* %s */", value, name);
}

const char *c_bits(struct c_program *program, const char *type, uint64_t bits)
{
    if (!bits || (strings_equal(type, "cl_device_type") && bits == CL_DEVICE_TYPE_ALL))
        return bits ? "CL_DEVICE_TYPE_ALL" : "0";
    const struct token_group *group = registry_tokens(type);
    struct buffer text = { 0 };
    uint64_t unnamed = 0;
    for (uint64_t bit = 1; bit; bit <<= 1) {
        if (bits & bit && token_find(group, bit))
            buffer_add_item(&text, " | ", c_token(program, group, bit));
        else
            unnamed |= bits & bit;
    }
    if (unnamed)
        buffer_add_item(&text, " | ", c_token(program, NULL, unnamed));
    return c_keep(program, &text);
}

const char *c_code(struct c_program *program, cl_int code)
{
    const char *name = error_name(code);
    if (name && code >= CL_MAX_SIZE_RESTRICTION_EXCEEDED)
        return name;
    return name ? c_string(program, "%d /* %s */", (int)code, name) : c_string(program, "%d", (int)code);
}

const char *c_type(const char *type, enum element_kind kind, size_t size)
{
    static const char *const marks[] = { "_khr",  "_ext",  "_intel", "_arm",  "_img",
                                         "_qcom", "cl_GL", "cl_gl_", "CLegl", "cl_icdl" };
    for (size_t i = 0; i < ARRAY_COUNT(marks); i++)
        if (strstr(type, marks[i]))
            return kind == KIND_HANDLE || kind == KIND_ADDRESS ? "void*"
                   : size == sizeof(cl_uint)                   ? "cl_uint"
                                                               : "cl_ulong";
    return type;
}

const char *c_object(struct c_program *program, uint64_t address, size_t index)
{
    const struct object *object = object_at(&program->symptoms->objects, address, index);
    if (!object || !*object->name)
        return NULL;
    return address == object->address
               ? object->name
               : c_string(program, "(%s + %" PRIu64 ")", object->name, address - object->address);
}

static size_t same_bytes_from(const unsigned char *bytes, size_t size)
{
    size_t length = 1;
    while (length < size && bytes[length] == bytes[0])
        length++;
    return length;
}

static cl_uint word_at(const unsigned char *bytes, size_t index)
{
    return (cl_uint)value_number(bytes + index * sizeof(cl_uint), sizeof(cl_uint));
}

static size_t counting_words_from(const unsigned char *bytes, size_t size)
{
    size_t count = 2;
    while ((count + 1) * sizeof(cl_uint) <= size &&
           word_at(bytes, count) - word_at(bytes, count - 1) == word_at(bytes, 1) - word_at(bytes, 0))
        count++;
    return count * sizeof(cl_uint) <= size ? count * sizeof(cl_uint) : 0;
}

/* Of fill_pattern() in the test library, and in the reproducer. */
static size_t pattern_from(const unsigned char *bytes, size_t size, cl_uint *seed)
{
    for (*seed = 0; size >= SHORTEST_RUN && *seed < MOST_SEEDS; ++*seed) {
        cl_uint state = *seed * 2654435761U + 1;
        size_t length = 0;
        while (length < size && bytes[length] == (state = state * 1664525U + 1013904223U) >> 24)
            length++;
        if (length >= SHORTEST_RUN)
            return length;
    }
    return 0;
}

static const char *moved(struct c_program *program, const char *pointer, size_t offset)
{
    return offset ? c_string(program, "%s + %zu", pointer, offset) : pointer;
}

static void store_literally(struct c_program *program, const char *pointer, const unsigned char *bytes, size_t size)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < size; i++)
        buffer_printf(&text, "%s\\x%02x", i && i % BYTES_IN_A_LINE == 0 ? "\"\n        \"" : "", bytes[i]);
    if (size)
        c_line(program, "memcpy(%s, \"%s\", %zu);", pointer, buffer_string(&text), size);
    buffer_free(&text);
}

void c_fill(struct c_program *program, const char *pointer, const unsigned char *bytes, size_t size, bool holds_zeros)
{
    size_t done = 0;
    for (size_t at = 0; at < size;) {
        cl_uint seed = 0;
        size_t same = same_bytes_from(bytes + at, size - at);
        size_t counting = at % sizeof(cl_uint) ? 0 : counting_words_from(bytes + at, size - at);
        size_t pattern = at == done ? pattern_from(bytes + at, size - at, &seed) : 0;
        bool is_same = same >= SHORTEST_RUN || same == size;
        if (!is_same && counting < SHORTEST_RUN && !pattern) {
            at++;
            continue;
        }
        store_literally(program, moved(program, pointer, done), bytes + done, at - done);
        const char *place = moved(program, pointer, at);
        if (is_same && (bytes[at] || !holds_zeros))
            c_line(program, "memset(%s, 0x%02x, %zu);", place, bytes[at], same);
        else if (!is_same && pattern)
            c_line(program, "fill_pattern(%s, %zu, %u);", place, pattern, (unsigned)seed);
        else if (!is_same)
            c_line(program, "fill_words(%s, %zu, 0x%x, 0x%x);", place, counting / sizeof(cl_uint),
                   (unsigned)word_at(bytes + at, 0), (unsigned)(word_at(bytes + at, 1) - word_at(bytes + at, 0)));
        done = at += is_same ? same : pattern ? pattern : counting;
    }
    store_literally(program, moved(program, pointer, done), bytes + done, size - done);
}
