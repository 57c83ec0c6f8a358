/* What the HTML reports share. A tone is a class of report.css, such as "pass", "fail", "warning" or "skip". */
#ifndef CLCONFORM_HTML_PAGE_H
#define CLCONFORM_HTML_PAGE_H

#include "escape.h"
#include "run.h"

/* The build makes these of assets/report.css and assets/report.js. Each ends in a NUL. */
extern const unsigned char report_css[];
extern const unsigned char report_js[];

/* Leaves <header> open, for the caller to add to and to close before <main>. */
void html_begin(FILE *stream, const char *title, const char *verdict, const char *tone, const char *meaning);
void html_end(FILE *stream, const char *release);

void html_notice(FILE *stream, const char *label, const char *text);
void html_figure(FILE *stream, const char *tone, size_t number, const char *label);
/* An address that is not a plain https one is shown as text. */
void html_link(FILE *stream, const char *address, const char *label);
/* A name in code type. A finding's id breaks after its rule. */
void html_id(FILE *stream, const char *id);
void html_target_name(FILE *stream, const struct target *target);
/* One part of a <span class="bar">. */
void html_bar_part(FILE *stream, const char *tone, size_t count);

/* The sections of a run's report. */
void html_matrix(FILE *stream, const struct run *run);
void html_causes(FILE *stream, const struct run *run);
void html_findings(FILE *stream, const struct run *run);
void html_coverage(FILE *stream, const struct run *run);
void html_handle_types(FILE *stream, const struct run *run);
void html_limits(FILE *stream, const struct run *run);
void html_tests(FILE *stream, const struct run *run);

#endif
