/* The report files that a command line asks for. On failure each function gives a message, which the caller frees. */
#ifndef CLCONFORM_OUTPUTS_H
#define CLCONFORM_OUTPUTS_H

#include "diff.h"
#include "options.h"

/* Before any work: each can be written, and is neither another output nor an input. */
bool outputs_probe(const struct options *options, char **error);

/* Standard output, unless a report goes there. */
FILE *console_stream(const struct options *options, FILE *standard_output);

/* One that fails does not keep the others from being written. */
bool write_run_reports(const struct options *options, FILE *standard_output, const struct run *run, char **error);
bool write_diff_reports(const struct options *options, FILE *standard_output, const struct diff *diff, char **error);

#endif
