#include "wrong_calls.h"

#include <stdlib.h>
#include <string.h>

#include "fault.h"

static void for_each_word(const char *words, void (*apply)(const char *word))
{
    static char kept[4096];
    static size_t used;
    size_t size = strlen(words) + 1;
    if (size > sizeof kept - used)
        abort();
    char *copy = memcpy(kept + used, words, size);
    used += size;
    for (const char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        apply(word);
}

static void give_wrong_code(const char *function)
{
    change_error(function, ANY_ERROR, CL_INVALID_GL_OBJECT);
}

void give_wrong_codes(const char *functions)
{
    for_each_word(functions, give_wrong_code);
}

static void create_only_with_errcode(struct api_call *call)
{
    if (*argument(call, "errcode_ret"))
        call_below(call);
}

static void require_one_errcode(const char *function)
{
    intercept_calls(function, create_only_with_errcode);
}

void require_errcode(const char *functions)
{
    for_each_word(functions, require_one_errcode);
}
