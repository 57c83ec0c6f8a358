#include "outputs.h"

#include "json_report.h"
#include "junit_report.h"
#include "output_file.h"

struct output {
    const char *option;
    const char *path; /* NULL if it was not asked for */
    void (*write_run)(FILE *stream, const void *run);
};

enum { OUTPUT_COUNT = 2 };
struct outputs {
    struct output items[OUTPUT_COUNT];
};

static struct outputs outputs_of(const struct options *options)
{
    return (struct outputs){ { { "--json", options->json_path, write_json_result },
                               { "--junit", options->junit_path, write_junit } } };
}

static bool spares_inputs(const struct output *output, const word_list *inputs, char **error)
{
    FOR_EACH (const char *const, input, *inputs) {
        if (!is_standard_output(output->path) && is_same_file(output->path, *input)) {
            *error =
                format_string("%s would overwrite %s, which is an input. Name another file", output->option, *input);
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

bool write_run_reports(const struct options *options, FILE *standard_output, const struct run *run, char **error)
{
    struct outputs outputs = outputs_of(options);
    *error = NULL;
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT; output++) {
        char *why = NULL;
        if (output->path && output->write_run &&
            !output_file_write(output->path, standard_output, output->write_run, run, &why))
            replace_string(error, why);
    }
    return !*error;
}
