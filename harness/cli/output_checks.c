/* What is found out about the outputs before any work. */
#include "outputs.h"

#include "drivers.h"
#include "folder.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"
#include "process.h"

#include <string.h>

static void add_input(string_list *inputs, const char *path)
{
    if (path)
        array_push(*inputs, copy_string(strings_equal(path, "-") ? "/dev/stdin" : path));
}

static void take_inputs(string_list *inputs, string_list paths)
{
    FOR_EACH (char *, path, paths)
        array_push(*inputs, *path);
    array_free(paths);
}

static void add_driver_files(string_list *inputs, const struct options *options)
{
    add_input(inputs, options->icd);
    add_input(inputs, options->supervisor.library);
    take_inputs(inputs, layer_files());
    take_inputs(inputs, layer_libraries());
    struct drivers drivers = { 0 };
    drivers_list(&drivers);
    FOR_EACH (const struct driver, driver, drivers.list) {
        add_input(inputs, driver->library);
        add_input(inputs, os_path_kind(driver->named_by) == PATH_FILE ? driver->named_by : NULL);
    }
    drivers_free(&drivers);
}

/* All but the baselines. */
static string_list inputs_of(const struct options *options)
{
    string_list inputs = { 0 };
    add_input(&inputs, process_own_path());
    add_input(&inputs, options->replay_path);
    FOR_EACH (const char *const, path, options->operands)
        add_input(&inputs, *path);
    FOR_EACH (const char *const, path, options->tests.list_paths)
        add_input(&inputs, *path);
    add_driver_files(&inputs, options);
    return inputs;
}

static bool is_among(const char *output, const string_list *inputs)
{
    FOR_EACH (char *const, input, *inputs)
        if (is_same_file(output, *input))
            return true;
    return false;
}

/* A folder stands for its .txt files, which a new one would join. */
static bool is_part_of_baseline(const char *output, const char *baseline)
{
    string_list files = { 0 };
    char *real_path = os_real_path(output);
    if (os_path_kind(baseline) == PATH_FOLDER) {
        list_files(baseline, "*.txt", &files);
        if (glob_matches_ignoring_case("*.txt", real_path))
            array_push(files, format_string("%s/%s", baseline, path_base_name(real_path)));
    } else {
        add_input(&files, baseline);
    }
    bool is_part = is_among(output, &files);
    free(real_path);
    string_list_free(&files);
    return is_part;
}

static bool is_input(const struct options *options, const char *output, const string_list *inputs)
{
    if (is_standard_output(output))
        return false;
    bool found = is_among(output, inputs);
    if (output == options->new_baseline_path)
        return found;
    FOR_EACH (const char *const, baseline, options->baseline_paths)
        found = found || is_part_of_baseline(output, *baseline);
    const char *updated = options->new_baseline_path;
    return found || (updated && os_path_kind(updated) == PATH_FOLDER && is_part_of_baseline(output, updated));
}

static bool are_one_output(const char *left, const char *right)
{
    if (is_standard_output(left) || is_standard_output(right))
        return is_standard_output(left) == is_standard_output(right);
    return is_same_file(left, right);
}

static char *find_clash(const struct options *options, const struct output *first, const struct output *output,
                        const string_list *inputs)
{
    for (const struct output *earlier = first; earlier < output; earlier++)
        if (earlier->path && are_one_output(earlier->path, output->path))
            return format_string("%s and %s would both write to %s. Name a file for each", earlier->option,
                                 output->option, is_standard_output(output->path) ? "standard output" : output->path);
    if (is_input(options, output->path, inputs))
        return format_string("%s would overwrite %s, which is an input. Name another file", output->option,
                             output->path);
    return NULL;
}

bool outputs_probe(const struct options *options, char **error)
{
    struct outputs outputs = outputs_of(options);
    string_list inputs = inputs_of(options);
    *error = NULL;
    for (const struct output *output = outputs.items; output < outputs.items + OUTPUT_COUNT && !*error; output++) {
        if (!output->path)
            continue;
        *error = find_clash(options, outputs.items, output, &inputs);
        bool is_baseline_folder =
            output->path == options->new_baseline_path && os_path_kind(output->path) == PATH_FOLDER;
        if (!*error && !is_baseline_folder)
            output_file_probe(output->path, error);
    }
    string_list_free(&inputs);
    return !*error;
}
