/* A run in the words of the Khronos CTS, which wrapper scripts search for. */
#ifndef CLCONFORM_CTS_REPORT_H
#define CLCONFORM_CTS_REPORT_H

#include "console.h"

struct cts_report {
    const struct run *run;
    const char *program;
    const char *arguments;
    struct string_map announced; /* the tests whose outcome has been printed */
};

/* Prints the outcome of a judged case, unless the rest of the run may yet change it. */
void cts_case_ended(struct cts_report *report, struct console *console, const struct result *result);

/* From a finished run: the outcomes that were held back, the last line of the log, and the results file. */
void cts_remaining_outcomes(struct cts_report *report, struct console *console);
void cts_totals(const struct cts_report *report, FILE *stream);
void write_cts_results(FILE *stream, const void *report);

#endif
