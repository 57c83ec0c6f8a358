#include "outputs.h"

#include "diff_report.h"
#include "escape.h"
#include "html_report.h"
#include "json_report.h"
#include "junit_report.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"
#include "verdict.h"

struct output {
    const char *option;
    const char *path; /* NULL if it was not asked for */
    void (*write_run)(FILE *stream, const void *run);
    void (*write_diff)(FILE *stream, const void *diff);
};

enum { OUTPUT_COUNT = 6 };
struct outputs {
    struct output items[OUTPUT_COUNT];
};

static struct outputs outputs_of(const struct options *options)
{
    return (struct outputs){ { { "--json", options->json_path, write_json_result, NULL },
                               { "--junit", options->junit_path, write_junit, NULL },
                               { "--html", options->html_path, write_html, write_diff_html },
                               { "--markdown", options->markdown_path, NULL, write_diff_markdown },
                               { "--write-baseline", options->new_baseline_path, NULL, NULL },
                               { "CL_CONFORMANCE_RESULTS_FILENAME", options->cts_results_path, NULL, NULL } } };
}

/* A folder of baselines stands for its .txt files. */
static bool would_overwrite(const char *output, const char *input)
{
    if (is_standard_output(output) || os_path_kind(input) != PATH_FOLDER)
        return !is_standard_output(output) && is_same_file(output, input);
    char *inside = format_string("%s/%s", input, path_base_name(output));
    bool is_read = glob_matches_ignoring_case("*.txt", output) && is_same_file(output, inside);
    free(inside);
    return is_read;
}

static bool spares_inputs(const struct output *output, const word_list *inputs, char **error)
{
    FOR_EACH (const char *const, input, *inputs) {
        if (would_overwrite(output->path, *input)) {
            *error = format_string("%s would overwrite %s, which is an input. Name another file", output->option,
                                   output->path);
            return false;
        }
    }
    return true;
}

bool outputs_probe(const struct options *options, char **error)
{
    struct outputs outputs = outputs_of(options);
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++) {
        if (!output->path)
            continue;
        for (const struct output *earlier = outputs.items; earlier < output; earlier++) {
            if (earlier->path && is_same_file(earlier->path, output->path)) {
                *error =
                    format_string("%s and %s would both write to %s. Name a file for each", earlier->option,
                                  output->option, is_standard_output(output->path) ? "standard output" : output->path);
                return false;
            }
        }
        const char *replay = options->replay_path;
        if (!spares_inputs(output, &(word_list){ &replay, replay != NULL, 1 }, error) ||
            !spares_inputs(output, &options->operands, error) ||
            (output->path != options->new_baseline_path && !spares_inputs(output, &options->baseline_paths, error)) ||
            !spares_inputs(output, &options->tests.list_paths, error) || !output_file_probe(output->path, error))
            return false;
    }
    return true;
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

/* Of a run or of a diff; the other is NULL. */
static bool write_reports(const struct options *options, FILE *standard_output, const struct run *run,
                          const struct diff *diff, char **error)
{
    struct outputs outputs = outputs_of(options);
    const void *data = run ? (const void *)run : diff;
    *error = NULL;
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++) {
        struct report report = { run ? output->write_run : output->write_diff, data, NULL };
        if (run && !run_fails(run) && output->path && is_standard_output(output->path))
            report.escaped_d = report.write == write_json_result ? "\\u0044" : "&#68;";
        char *why = NULL;
        if (output->path && report.write &&
            !output_file_write(output->path, standard_output, write_report, &report, &why)) {
            replace_string(error, copy_escaped(why, SIZE_MAX, ESCAPE_INVALID));
            free(why);
        }
    }
    return !*error;
}

bool write_run_reports(const struct options *options, FILE *standard_output, const struct run *run, char **error)
{
    return write_reports(options, standard_output, run, NULL, error);
}

bool write_diff_reports(const struct options *options, FILE *standard_output, const struct diff *diff, char **error)
{
    return write_reports(options, standard_output, NULL, diff, error);
}
