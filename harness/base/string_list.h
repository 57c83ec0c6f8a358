/* Strings that their holder owns. */
#ifndef CLCONFORM_STRING_LIST_H
#define CLCONFORM_STRING_LIST_H

#include "allocate.h"

typedef ARRAY_OF(char *) string_list;

bool string_list_has(const string_list *list, const char *string);
void string_list_sort(string_list *list);
/* The caller frees it. */
char *string_list_join(const string_list *list, const char *separator);
void string_list_free(string_list *list);

/* Frees what the field held. */
void replace_string(char **field, char *owned);

#endif
