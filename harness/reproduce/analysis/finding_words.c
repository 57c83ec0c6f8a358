#include "finding_words.h"

#include "clconform/registry.h"
#include "matching.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)) != NULL; at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return true;
    return false;
}

bool finding_names(const struct finding *finding, const char *word)
{
    return word &&
           (has_word(finding->id, word) || has_word(finding->expected, word) || has_word(finding->actual, word));
}

bool next_code(const char **text, cl_int *code)
{
    while ((*text = strstr(*text, "CL_")) != NULL) {
        size_t length = word_length(*text);
        char *word = copy_bytes(*text, length);
        *code = error_code(word);
        bool is_code = *code || strings_equal(word, "CL_SUCCESS");
        free(word);
        *text += length;
        if (is_code)
            return true;
    }
    return false;
}

static void add_name(string_list *names, const char *start, size_t length)
{
    char *name = copy_bytes(start, length);
    if (length && !string_list_has(names, name))
        array_push(*names, name);
    else
        free(name);
}

string_list listed_names_in(const struct finding *finding)
{
    enum { MOST_NAMES = 6 };
    static const char *const prefixes[] = { "cl_*_*", "cles_*", "__opencl_c_*", NULL };
    const char *texts[] = { finding_subject(finding), finding->expected, finding->actual };
    string_list names = { 0 };
    size_t quoted = finding->expected[0] == '"' ? strcspn(finding->expected + 1, "\" ") : 0;
    if (quoted && finding->expected[1 + quoted] == '"')
        add_name(&names, finding->expected + 1, quoted);
    for (size_t i = 0; i < ARRAY_COUNT(texts); i++) {
        for (const char *at = texts[i]; *at && names.count < MOST_NAMES; at += word_length(at) ? word_length(at) : 1) {
            char *word = copy_bytes(at, word_length(at));
            if (glob_among(prefixes, word))
                add_name(&names, word, strlen(word));
            free(word);
        }
    }
    return names;
}
