/* The command line and the environment variables that stand in for parts of it. */
#ifndef CLCONFORM_OPTIONS_H
#define CLCONFORM_OPTIONS_H

#include "supervisor.h"

#include <stdio.h>

enum command {
    COMMAND_RUN,
    COMMAND_DEVICES,
    COMMAND_INFO,
    COMMAND_LIST,
    COMMAND_REPORT,
    COMMAND_DIFF,
    COMMAND_EXPLAIN,
    COMMAND_REPRODUCE,
    COMMAND_COUNT
};

struct options {
    const char *program;
    enum command command;
    bool help;
    bool version;
    bool list_names;
    bool verbose;
    bool strict;
    bool renews_pins;
    bool in_process;
    bool ends_with_all; /* there `all` is the type of device, as in the Khronos CTS, and elsewhere a TEST */
    bool has_seed;
    const char *icd;
    const char *replay_path;
    struct replay_file replay;
    const char *json_path;
    const char *junit_path;
    const char *html_path;
    const char *markdown_path;
    const char *trace_path;
    const char *reproducer_folder;
    const char *new_baseline_path;
    char *cts_results_path; /* if set, the run behaves as the Khronos CTS does */
    word_list operands;     /* the words after a subcommand that reads files, or after `explain` or `reproduce` */
    word_list baseline_paths;
    struct test_filter tests;
    struct device_filter devices;
    struct buffer device_variables; /* those that set part of `devices` */
    struct supervisor_options supervisor;
    struct buffer typed_options;
    struct buffer repeated_options; /* what a command that repeats a case needs too, quoted for a shell */
};

/* On failure it gives a message, which the caller frees. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv, char **error);
void options_free(struct options *options);

void print_help(FILE *stream);

#endif
