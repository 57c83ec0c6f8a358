/* The report files that a command line asks for. */
#ifndef CLCONFORM_OUTPUTS_H
#define CLCONFORM_OUTPUTS_H

#include "cts_report.h"
#include "diff.h"
#include "options.h"

struct output {
    const char *option;
    const char *path; /* NULL if it was not asked for */
    void (*write_run)(FILE *stream, const void *run);
    void (*write_diff)(FILE *stream, const void *diff);
};

enum { OUTPUT_COUNT = 7 };
struct outputs {
    struct output items[OUTPUT_COUNT];
};
struct outputs outputs_of(const struct options *options);

/* Before any work: each can be written, and is neither another output nor an input. On failure it gives a message,
   which the caller frees. */
bool outputs_probe(const struct options *options, char **error);

/* Standard output, unless a report goes there. */
FILE *console_stream(const struct options *options, FILE *standard_output);

struct written_file {
    bool is_there;
    int exit_status; /* that it tells of */
};

struct run_reports {
    const struct options *options;
    FILE *standard_output;
    struct run *run;
    const struct cts_report *cts; /* or NULL */
    struct written_file files[OUTPUT_COUNT];
    bool standard_output_failed;
};

/* One that fails does not keep the others from being written. It becomes the run's trouble, which they then tell of. */
void write_run_reports(struct run_reports *reports);
/* The same for standard output, once the console has its last line. */
void confirm_run_reports(struct run_reports *reports);
/* Makes that message, which it frees, the run's trouble. */
void fail_to_write(struct run *run, char *error);

/* On failure it gives a message, which the caller frees, and replaces no more files. */
bool write_diff_reports(const struct options *options, FILE *standard_output, const struct diff *diff, char **error);

#endif
