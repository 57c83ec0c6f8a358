/* A run as one HTML file that needs no network and no script. */
#ifndef CLCONFORM_HTML_REPORT_H
#define CLCONFORM_HTML_REPORT_H

#include <stdio.h>

void write_html(FILE *stream, const void *run); /* takes a `const struct run *` */

#endif
