/* Telling a result from the files that are mistaken for one. */
#ifndef CLCONFORM_RESULT_DOCUMENT_H
#define CLCONFORM_RESULT_DOCUMENT_H

#include <jansson.h>

/* The JSON of a result of a schema that this release reads. Else NULL and a message, which the caller frees. */
json_t *result_document_parse(const char *name, const char *text, char **error);

#endif
