#define _POSIX_C_SOURCE 200809L
#include "sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct change {
    const char *words[2];
    const char *text; /* a prologue if there are no words; NULL for a crash */
};

static struct change changes[8];
static size_t change_count;

static bool holds_words(const char *text, const struct change *change)
{
    return change->words[0] && strstr(text, change->words[0]) && strstr(text, change->words[1]);
}

static const char *changed_line(const char *line)
{
    for (size_t i = 0; i < change_count; i++) {
        if (changes[i].text && holds_words(line, &changes[i]))
            return changes[i].text;
    }
    return line;
}

static cl_program CL_API_CALL change_source(cl_context context, cl_uint count, const char **strings,
                                            const size_t *lengths, cl_int *error)
{
    if (count != 1 || lengths)
        return below.clCreateProgramWithSource(context, count, strings, lengths, error);
    FIRED(clCreateProgramWithSource);

    char *source = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&source, &size);
    char *lines = strdup(strings[0]);
    if (!out || !lines)
        abort();
    for (size_t i = 0; i < change_count; i++) {
        if (!changes[i].words[0])
            fputs(changes[i].text, out);
        else if (!changes[i].text && holds_words(strings[0], &changes[i]))
            crash();
    }
    char *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        fprintf(out, "%s\n", changed_line(line));
    fclose(out);

    cl_program program = below.clCreateProgramWithSource(context, 1, (const char *[]){ source }, NULL, error);
    free(lines);
    free(source);
    return program;
}

static void add_change(struct change change)
{
    if (change_count == 0)
        HOOK(clCreateProgramWithSource, change_source);
    if (change_count == COUNT(changes))
        abort();
    changes[change_count++] = change;
}

void add_prologue(const char *text)
{
    add_change((struct change){ .text = text });
}

void replace_lines(const char *word, const char *other_word, const char *replacement)
{
    add_change((struct change){ { word, other_word }, replacement });
}

void crash_on_source(const char *word, const char *other_word)
{
    add_change((struct change){ { word, other_word }, NULL });
}
