/* JUnit XML, as GitLab and Jenkins read it. */
#ifndef CLCONFORM_JUNIT_REPORT_H
#define CLCONFORM_JUNIT_REPORT_H

#include <stdio.h>

void write_junit(FILE *stream, const void *run); /* takes a `const struct run *` */

#endif
