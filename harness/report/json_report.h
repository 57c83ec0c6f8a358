/* The result file and the catalogue, as docs/reference/formats.md describes them. Each takes a `const struct run *`. */
#ifndef CLCONFORM_JSON_REPORT_H
#define CLCONFORM_JSON_REPORT_H

#include <stdio.h>

void write_json_result(FILE *stream, const void *data);
void write_json_catalog(FILE *stream, const void *data);

#endif
