#include "escape.h"

#include "allocate.h"
#include "matching.h"

#include <string.h>

/* The length of the well-formed character at the start, or 0. */
static size_t decode_utf8(const unsigned char *bytes, size_t size, uint32_t *code_point)
{
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;
    *code_point &= 0xFFU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code_point >= 0xD800 && *code_point <= 0xDFFF;
    return *code_point < smallest[length] || *code_point > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

static const char *entity(uint32_t code_point)
{
    switch (code_point) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\n':
        return "&#10;";
    case '\t':
        return "&#9;";
    default:
        return NULL;
    }
}

static bool passes(uint32_t code_point, enum escaping escaping)
{
    if (escaping == ESCAPE_WORD)
        return code_point > ' ' && code_point < 0x7F;
    if (escaping == ESCAPE_MARKUP && entity(code_point))
        return false;
    return escaping == ESCAPE_INVALID ? code_point != 0 : !is_control(code_point);
}

/* Nearly all text is of characters that pass unchanged. The blocks have no branch, so compilers can vectorize them. */
static size_t plain_length(const unsigned char *bytes, size_t size, enum escaping escaping)
{
    enum { BLOCK = 16 };
    static const unsigned char lowest_of[] = {
        [ESCAPE_INVALID] = 1, [ESCAPE_CONTROLS] = ' ', [ESCAPE_WORD] = '!', [ESCAPE_MARKUP] = '?'
    };
    unsigned char lowest = lowest_of[escaping];
    size_t at = 0;
    for (; at + BLOCK <= size; at += BLOCK) {
        unsigned char any_other = 0;
        for (size_t i = 0; i < BLOCK; i++)
            any_other |= (bytes[at + i] < lowest) | (bytes[at + i] >= 0x7F);
        if (any_other)
            break;
    }
    while (at < size && bytes[at] >= lowest && bytes[at] < 0x7F)
        at++;
    return at;
}

void add_escaped(struct buffer *out, const char *bytes, size_t size, enum escaping escaping)
{
    size_t clean_from = 0;
    for (size_t at = 0; at < size;) {
        at += plain_length((const unsigned char *)bytes + at, size - at - 1, escaping);
        uint32_t code_point;
        size_t length = decode_utf8((const unsigned char *)bytes + at, size - at, &code_point);
        if (length && passes(code_point, escaping)) {
            at += length;
            continue;
        }
        buffer_add(out, bytes + clean_from, at - clean_from);
        if (escaping == ESCAPE_MARKUP && entity((unsigned char)bytes[at]))
            buffer_add_string(out, entity((unsigned char)bytes[at]));
        else
            buffer_printf(out, "\\x%02x", (unsigned char)bytes[at]);
        clean_from = ++at;
    }
    buffer_add(out, bytes + clean_from, size - clean_from);
}

char *copy_escaped(const char *string, size_t longest, enum escaping escaping)
{
    size_t size = strlen(string);
    bool cut = size > longest;
    if (cut)
        for (size = longest; size && longest - size < 3 && (string[size] & 0xC0) == 0x80;)
            size--;
    struct buffer out = { 0 };
    add_escaped(&out, string, size, escaping);
    if (cut)
        buffer_add_string(&out, "...");
    return buffer_take(&out);
}

static bool respells_failed;

void respell_failed(bool on)
{
    respells_failed = on;
}

/* The format's own line ends and markup must stay, and those of its arguments must not. So it is printed a second time
   with its own masked: where the two results differ, the character is the format's. */
PRINTF_LIKE(3, 0)
static void add_with_escaped_arguments(struct buffer *out, enum escaping escaping, const char *format,
                                       va_list arguments)
{
    char *masked_format = copy_string(format);
    for (char *at = masked_format; *at; at++)
        if ((unsigned char)*at < 0x80 && !passes((unsigned char)*at, escaping))
            *at = '_';
    struct buffer plain = { 0 };
    struct buffer masked = { 0 };
    va_list again;
    va_copy(again, arguments);
    buffer_vprintf(&plain, format, arguments);
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-nonliteral" /* its conversions are those of the checked format */
#endif
    buffer_vprintf(&masked, masked_format, again);
#ifdef __clang__
#pragma clang diagnostic pop
#endif
    va_end(again);

    size_t from = 0;
    for (size_t at = 0; at < plain.size && at < masked.size; at++) {
        if (plain.data[at] != masked.data[at]) {
            add_escaped(out, plain.data + from, at - from, escaping);
            buffer_add_char(out, plain.data[at]);
            from = at + 1;
        }
    }
    add_escaped(out, buffer_string(&plain) + from, plain.size - from, escaping);
    buffer_free(&masked);
    buffer_free(&plain);
    free(masked_format);
}

PRINTF_LIKE(3, 0) static void print_escaped(FILE *stream, enum escaping escaping, const char *format, va_list arguments)
{
    struct buffer out = { 0 };
    add_with_escaped_arguments(&out, escaping, format, arguments);
    for (char *word = out.data;
         respells_failed && escaping == ESCAPE_CONTROLS && word && (word = strstr(word, "FAILED")) != NULL;)
        for (size_t i = 1; i < strlen("FAILED"); i++)
            word[i] = ascii_lower(word[i]);
    fputs(buffer_string(&out), stream);
    buffer_free(&out);
}

void print_safely(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, ESCAPE_CONTROLS, format, arguments);
    va_end(arguments);
}

void print_markup(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, ESCAPE_MARKUP, format, arguments);
    va_end(arguments);
}

#define PLAIN_IN_A_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@"

#ifdef _WIN32
/* Backslashes stand for themselves, except before a quote, where they are doubled. */
void add_shell_word(struct buffer *out, const char *word)
{
    if (*word && !word[strspn(word, PLAIN_IN_A_SHELL "\\")]) {
        buffer_add_string(out, word);
        return;
    }
    buffer_add_char(out, '"');
    for (; *word; word++) {
        char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            buffer_add_char(out, '\\');
        buffer_add_char(out, *word);
    }
    buffer_add_char(out, '"');
}
#else
void add_shell_word(struct buffer *out, const char *word)
{
    if (*word && !word[strspn(word, PLAIN_IN_A_SHELL)]) {
        buffer_add_string(out, word);
        return;
    }
    buffer_add_char(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buffer_add_string(out, "'\\'");
        buffer_add_char(out, *word);
    }
    buffer_add_char(out, '\'');
}
#endif

void add_utf8(struct buffer *out, uint32_t code_point)
{
    static const unsigned char first_byte[] = { 0x00, 0xC0, 0xE0, 0xF0 };
    unsigned following = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    buffer_add_char(out, (char)(first_byte[following] | code_point >> 6 * following));
    while (following--)
        buffer_add_char(out, (char)(0x80 | (code_point >> 6 * following & 0x3F)));
}
