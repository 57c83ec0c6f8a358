/* The subcommands, each of which gives the exit status, and the steps that they share. */
#ifndef CLCONFORM_COMMANDS_H
#define CLCONFORM_COMMANDS_H

#include "options.h"

int command_run(struct options *options);
int command_list_names(struct options *options);
int command_devices(struct options *options);
int command_info(struct options *options);
int command_capture(struct options *options); /* `info --json` */
int command_explain(struct options *options);
int command_reproduce(struct options *options);
int command_list(struct options *options);
int command_report(struct options *options);
int command_diff(struct options *options);

/* Probes the outputs, reads each operand as a result, and gives the exit status of `use`. */
struct named_run;
int with_result_files(const struct options *options, int (*use)(const struct options *options, struct named_run *runs));

/* Prints the message, frees it, and gives EXIT_COULD_NOT_RUN. */
int could_not_run(char *message);
/* Flushes standard output, and gives the status, or another one if that or an interrupt has spoilt the output. */
int status_after_output(FILE *standard_output, int status);

/* One use of the drivers, from discovery to teardown. */
struct survey {
    struct options *options;
    FILE *out; /* standard output, safe from what a driver prints */
    double started;
    char *working_folder; /* with --in-process, where a driver may change it */
    struct baseline baseline;
    struct run run;
    struct supervisor supervisor;
    size_t device_count; /* selected */
};

/* Discovers and selects. `survey` is zeroed but for its baseline. Gives whether a platform or device is selected. */
bool survey_begin(struct survey *survey, struct options *options);
/* The same in two steps, between which a worker loads the drivers. */
void survey_start(struct survey *survey, struct options *options);
bool survey_select(struct survey *survey);
/* Tears down, and judges the run. With `needs_device`, a run without one is in trouble. */
void survey_finish(struct survey *survey, bool needs_device);
/* Explains any trouble, frees the survey, and gives the run's exit status. */
int survey_end(struct survey *survey);
void survey_free(struct survey *survey);

#endif
