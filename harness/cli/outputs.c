#include "outputs.h"

#include "diff_report.h"
#include "escape.h"
#include "html_report.h"
#include "json_report.h"
#include "junit_report.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"

struct output {
    const char *option;
    const char *path; /* NULL if it was not asked for */
    void (*write_run)(FILE *stream, const void *run);
    void (*write_diff)(FILE *stream, const void *diff);
};

enum { OUTPUT_COUNT = 4 };
struct outputs {
    struct output items[OUTPUT_COUNT];
};

static struct outputs outputs_of(const struct options *options)
{
    return (struct outputs){ { { "--json", options->json_path, write_json_result, NULL },
                               { "--junit", options->junit_path, write_junit, NULL },
                               { "--html", options->html_path, write_html, write_diff_html },
                               { "--markdown", options->markdown_path, NULL, write_diff_markdown } } };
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
            !spares_inputs(output, &options->baseline_paths, error) ||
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

/* Of a run or of a diff; the other is NULL. */
static bool write_reports(const struct options *options, FILE *standard_output, const struct run *run,
                          const struct diff *diff, char **error)
{
    struct outputs outputs = outputs_of(options);
    const void *data = run ? (const void *)run : diff;
    *error = NULL;
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++) {
        void (*write)(FILE *, const void *) = run ? output->write_run : output->write_diff;
        char *why = NULL;
        if (output->path && write && !output_file_write(output->path, standard_output, write, data, &why)) {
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
