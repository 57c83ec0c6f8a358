/* A comparison of two runs as text, Markdown and HTML. Each writer takes a `const struct diff *`. */
#ifndef CLCONFORM_DIFF_REPORT_H
#define CLCONFORM_DIFF_REPORT_H

#include "diff.h"

#include <stdio.h>

void write_diff_text(FILE *stream, const void *diff);
void write_diff_markdown(FILE *stream, const void *diff);
void write_diff_html(FILE *stream, const void *diff);

/* For the files of this folder. */
const char *change_heading(enum change_kind kind);            /* "New errors" */
const char *change_noun(enum change_kind kind, size_t count); /* "new error" or "new errors" */
const char *diff_verdict(const struct diff *diff);            /* "regression", "incomplete" or "no regression" */
char *diff_totals(const struct diff *diff);                   /* "2 new errors, 1 changed value"; the caller frees it */
const char *pair_noun(struct pair pair);                      /* "Platform" or "Device" */
char *describe_side(const struct target *target);             /* its label, name and version; the caller frees it */

#endif
