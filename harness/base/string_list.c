#include "string_list.h"

#include "buffer.h"

#include <string.h>

bool string_list_has(const string_list *list, const char *string)
{
    FOR_EACH (char *const, item, *list)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void string_list_sort(string_list *list)
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}

char *string_list_join(const string_list *list, const char *separator)
{
    struct buffer joined = { 0 };
    FOR_EACH (char *const, item, *list)
        buffer_add_item(&joined, separator, *item);
    return buffer_take(&joined);
}

void string_list_free(string_list *list)
{
    FOR_EACH (char *, string, *list)
        free(*string);
    array_free(*list);
}

void replace_string(char **field, char *owned)
{
    free(*field);
    *field = owned;
}
