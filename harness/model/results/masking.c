#include "masking.h"

#include "escape.h"
#include "matching.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SPACES " \t\r\n"

static bool is_among(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool is_word_character(char character)
{
    return is_among(character, LETTERS DIGITS "_");
}

/* With the dots of "3.0.12" and "CL1.2". */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_character(text[length]) || (length && text[length] == '.' && is_among(text[length + 1], DIGITS)))
        length++;
    return length;
}

static size_t path_length(const char *text)
{
    size_t dots = strspn(text, ".~");
    bool is_posix = dots <= 2 && text[dots] == '/' && (is_word_character(text[dots + 1]) || text[dots + 1] == '.');
    bool is_windows = is_among(text[0], LETTERS) && text[1] == ':' && is_among(text[2], "\\/");
    return is_posix || is_windows ? strcspn(text, SPACES "\"'`),;") : 0;
}

/* All zeros is a fault that every machine shows alike. */
static size_t uuid_length(const char *text)
{
    enum { SHORTEST = 16 };
    size_t length = strspn(text, HEX_DIGITS "-");
    bool is_mixed = strspn(text, DIGITS) < length && strspn(text, "0-") < length && strcspn(text, DIGITS) < length;
    return length >= SHORTEST && text[0] != '-' && is_mixed && !is_word_character(text[length]) ? length : 0;
}

/* A bit-field or a sentinel has very few bits set, or nearly all. */
static bool looks_like_address(uint64_t value, struct masking masking)
{
    int bits = 0;
    for (uint64_t rest = value; rest; rest &= rest - 1)
        bits++;
    return value > (masking.has_short_addresses ? 0xFFFFFU : UINT32_MAX) && bits > 3 && bits < 60 &&
           value != UINT32_MAX;
}

static bool is_hex_number(const char *word, size_t length)
{
    return length > 2 && starts_with_ignoring_case(word, "0x") && strspn(word + 2, HEX_DIGITS) == length - 2;
}

/* NULL if the word stays. */
static const char *placeholder_for(const char *word, size_t length, bool is_negative, struct masking masking)
{
    if (masking.masks_data && (is_hex_number(word, length) || strspn(word, DIGITS ".") >= length))
        return "<n>";
    if (is_hex_number(word, length)) {
        uint64_t value = strtoull(word, NULL, 16);
        return looks_like_address(value, masking) ? "<address>" : NULL;
    }
    size_t digits = strspn(word, DIGITS);
    if (digits < length)
        return masking.masks_fractions && digits && strspn(word, DIGITS ".") >= length ? "<n>" : NULL;

    uint64_t value = strtoull(word, NULL, 10);
    bool is_code_or_size = is_negative || (masking.keeps_byte_counts && starts_with(word + length, " byte"));
    bool is_all_ones = value == UINT32_MAX || value == UINT64_MAX;
    return value > (is_code_or_size ? LARGEST_STABLE_NUMBER : masking.largest_number) && !is_all_ones ? "<n>" : NULL;
}

char *mask_text(const char *text, struct masking masking)
{
    struct buffer masked = { 0 };
    char before = ' ';
    for (text += strspn(text, SPACES); *text; before = text[-1]) {
        size_t path = is_among(before, SPACES "\"'`(=") ? path_length(text) : 0;
        size_t uuid = uuid_length(text);
        size_t length = word_length(text);
        const char *placeholder = NULL;
        if (path || uuid) {
            length = path ? path : uuid;
            placeholder = path ? "<path>" : "<uuid>";
        } else if (length) {
            placeholder = placeholder_for(text, length, before == '-', masking);
        } else if (is_among(*text, SPACES)) {
            length = strspn(text, SPACES);
            placeholder = text[length] ? " " : "";
        } else {
            length = 1;
        }
        if (placeholder)
            buffer_add_string(&masked, placeholder);
        else
            add_escaped(&masked, text, length, ESCAPE_WORD);
        text += length;
    }
    return buffer_take(&masked);
}

char *mask_name(const char *text, const char *name, const char *placeholder)
{
    struct buffer masked = { 0 };
    size_t length = strlen(name);
    for (const char *at = text; *at;) {
        bool is_name = length && starts_with(at, name) && !is_word_character(at[length]) &&
                       (at == text || !is_word_character(at[-1]));
        buffer_add(&masked, is_name ? placeholder : at, is_name ? strlen(placeholder) : 1);
        at += is_name ? length : 1;
    }
    return buffer_take(&masked);
}

char *with_any_numbers(const char *masked)
{
    struct buffer wide = { 0 };
    while (*masked) {
        bool is_masked = starts_with(masked, "<n>");
        size_t length = is_masked ? strlen("<n>") : word_length(masked);
        if (is_masked || is_among(*masked, DIGITS))
            buffer_add_char(&wide, '*');
        else
            buffer_add(&wide, masked, length ? length : 1);
        masked += length ? length : 1;
    }
    return buffer_take(&wide);
}
