/* Telling a result or a capture from the files that are mistaken for one. */
#ifndef CLCONFORM_DOCUMENT_H
#define CLCONFORM_DOCUMENT_H

#include <jansson.h>

enum document_kind { DOCUMENT_RESULT, DOCUMENT_CAPTURE };
enum { RESULT_SCHEMA = 1, CAPTURE_FORMAT = 1 };

/* The JSON of a file of that kind, in a version that this release reads. Else NULL and a message, which the caller
   frees. Text that would take more than about 16 times its size to hold is refused before it is parsed. */
json_t *document_parse(enum document_kind kind, const char *name, const char *text, char **error);

#endif
