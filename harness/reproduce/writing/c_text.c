#include "c_text.h"

#include "call_text.h"
#include "matching.h"

#include <inttypes.h>
#include <string.h>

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
    program->has_just_paused = strings_equal(buffer_string(&text), "let_it_run();");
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

static const char *with_macro(struct c_program *program, const char *name, const char *value)
{
    static const char *const never_in_core[] = { "*_KHR", "*_EXT", "*_INTEL", NULL };
    if (string_map_add_new(&program->counts, name))
        buffer_printf(&program->macros,
                      glob_among(never_in_core, name) ? "%.0s#define %s %s\n" : "#ifndef %s\n#define %s %s\n#endif\n",
                      name, name, value);
    return name;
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
    bool is_core = query ? query->core_since && query->core_since <= OPENCL_VERSION(1, 2) : !token->extension;
    const char *name = query ? query->name : token->name;
    return is_core ? name : with_macro(program, name, c_string(program, "0x%" PRIX64, value));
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
    if (name && code >= CL_INVALID_DEVICE_PARTITION_COUNT)
        return name;
    return name ? with_macro(program, name, c_string(program, "(%d)", (int)code)) : c_string(program, "%d", (int)code);
}

const char *c_type(const char *type, enum element_kind kind, size_t size)
{
    static const char *const marks[] = { "_khr",  "_ext",  "_intel", "_arm",  "_img",
                                         "_qcom", "cl_GL", "cl_gl_", "CLegl", "cl_icdl" };
    for (size_t i = 0; i < ARRAY_COUNT(marks); i++)
        if (strstr(type, marks[i]))
            return kind == KIND_HANDLE || kind == KIND_ADDRESS ? "void *"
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
