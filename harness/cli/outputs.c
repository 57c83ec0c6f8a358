#include "outputs.h"

#include "diff_report.h"
#include "escape.h"
#include "html_report.h"
#include "interrupts.h"
#include "json_report.h"
#include "junit_report.h"
#include "output_file.h"
#include "verdict.h"

#include <string.h>

struct outputs outputs_of(const struct options *options)
{
    return (struct outputs){ { { "--json", options->json_path, write_json_result, NULL },
                               { "--junit", options->junit_path, write_junit, NULL },
                               { "--html", options->html_path, write_html, write_diff_html },
                               { "--markdown", options->markdown_path, NULL, write_diff_markdown },
                               { "--trace", options->trace_path, NULL, NULL },
                               { "--write-baseline", options->new_baseline_path, NULL, NULL },
                               { "CL_CONFORMANCE_RESULTS_FILENAME", options->cts_results_path, NULL, NULL } } };
}

FILE *console_stream(const struct options *options, FILE *standard_output)
{
    struct outputs outputs = outputs_of(options);
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++)
        if (output->path && is_standard_output(output->path))
            return stderr;
    return standard_output;
}

struct report {
    void (*write)(FILE *stream, const void *data);
    const void *data;
    const char *escaped_d; /* NULL to write the report as it is */
};

/* A run that passes never prints the word FAILED. With its last letter escaped, a parser still reads the same text. */
static void write_report(FILE *stream, const void *data)
{
    static const char word[] = "FAILED";
    const struct report *report = data;
    FILE *draft = report->escaped_d ? tmpfile() : NULL;
    if (draft)
        report->write(draft, report->data);
    if (!draft || ferror(draft) || fseek(draft, 0, SEEK_SET) != 0) {
        report->write(stream, report->data);
    } else {
        size_t matched = 0;
        for (int character = fgetc(draft); character != EOF; character = fgetc(draft)) {
            matched = word[matched] && character == word[matched] ? matched + 1 : character == word[0];
            if (word[matched])
                fputc(character, stream);
            else
                fputs(report->escaped_d, stream);
        }
    }
    if (draft)
        fclose(draft);
}

void fail_to_write(struct run *run, char *error)
{
    if (!run->trouble)
        run->trouble = copy_escaped(error, SIZE_MAX, ESCAPE_INVALID);
    else if (!strstr(run->trouble, error))
        print_safely(stderr, "clconform: %s\n", error);
    free(error);
    run->interrupt = run->interrupt ? run->interrupt : interrupt_received();
    summarize_run(run);
}

static void write_trace(FILE *stream, const void *options)
{
    FILE *calls = ((const struct options *)options)->supervisor.pool.trace;
    char chunk[16384];
    if (calls && fseek(calls, 0, SEEK_SET) == 0)
        for (size_t size; (size = fread(chunk, 1, sizeof chunk, calls)) != 0;)
            fwrite(chunk, 1, size, stream);
}

/* Gives whether it was asked for, and written. */
static bool write_run_report(const struct run_reports *reports, const struct output *output, enum output_kind kind)
{
    bool is_cts = reports->cts && output->path == reports->options->cts_results_path;
    struct report report = { output->write_run, reports->run, NULL };
    if (is_cts)
        report = (struct report){ write_cts_results, reports->cts, NULL };
    if (output->path == reports->options->trace_path)
        report = (struct report){ write_trace, reports->options, NULL };
    if (!output->path || !report.write || output_kind(output->path) != kind)
        return false;
    if (kind >= OUTPUT_STANDARD_ERROR && !run_fails(reports->run))
        report.escaped_d = is_cts || report.write == write_json_result ? "\\u0044" : "&#68;";
    if (report.escaped_d && report.write == write_trace)
        report.escaped_d = "\\104";
    char *error = NULL;
    if (!output_file_write(output->path, reports->standard_output, write_report, &report, &error))
        fail_to_write(reports->run, error);
    return !error;
}

/* Each file that tells of another exit status than the run has by now. */
static void write_files(struct run_reports *reports)
{
    struct outputs outputs = outputs_of(reports->options);
    for (int status = -1; status != reports->run->exit_status;) {
        status = reports->run->exit_status;
        for (size_t i = 0; i < OUTPUT_COUNT; i++) {
            struct written_file *file = &reports->files[i];
            if (file->is_there && file->exit_status == reports->run->exit_status)
                continue;
            bool written = write_run_report(reports, &outputs.items[i], OUTPUT_FILE);
            if (file->is_there && !written)
                output_file_remove(outputs.items[i].path);
            *file = (struct written_file){ written, reports->run->exit_status };
        }
    }
}

static void check_standard_output(struct run_reports *reports)
{
    if (!reports->standard_output_failed &&
        (fflush(reports->standard_output) != 0 || ferror(reports->standard_output))) {
        reports->standard_output_failed = true;
        fail_to_write(reports->run, copy_string("cannot write to standard output"));
    }
}

void write_run_reports(struct run_reports *reports)
{
    struct outputs outputs = outputs_of(reports->options);
    interrupts_catch();
    check_standard_output(reports);
    write_files(reports);
    int status = reports->run->exit_status;
    for (int kind = OUTPUT_DEVICE; kind <= OUTPUT_STANDARD_OUTPUT; kind++)
        for (size_t i = 0; i < OUTPUT_COUNT; i++)
            write_run_report(reports, &outputs.items[i], (enum output_kind)kind);
    if (status != reports->run->exit_status)
        write_files(reports);
}

void confirm_run_reports(struct run_reports *reports)
{
    int status = reports->run->exit_status;
    check_standard_output(reports);
    if (status != reports->run->exit_status)
        write_files(reports);
    clearerr(reports->standard_output);
}

/* A page of a diff has no place for a failure, so the files come last, and not after one. */
bool write_diff_reports(const struct options *options, FILE *standard_output, const struct diff *diff, char **error)
{
    static const enum output_kind order[] = { OUTPUT_DEVICE, OUTPUT_STANDARD_ERROR, OUTPUT_STANDARD_OUTPUT,
                                              OUTPUT_FILE };
    struct outputs outputs = outputs_of(options);
    for (size_t turn = 0; turn < ARRAY_COUNT(order); turn++)
        for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++)
            if (output->path && output->write_diff && output_kind(output->path) == order[turn] &&
                !output_file_write(output->path, standard_output, output->write_diff, diff, error))
                return false;
    return true;
}
