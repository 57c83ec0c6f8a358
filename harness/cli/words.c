#include "words.h"

#include "catalog.h"
#include "escape.h"
#include "matching.h"
#include "os.h"

#include <string.h>

enum { MOST_ELEMENTS = 1 << 26 };

const char *const command_names[COMMAND_COUNT] = { "a test run", "devices", "info",    "list",
                                                   "report",     "diff",    "explain", "reproduce" };

void repeat_word(struct options *options, const char *word)
{
    buffer_add_char(&options->repeated_options, ' ');
    add_shell_word(&options->repeated_options, word);
}

static bool is_number_after(const char *word, const char *prefix)
{
    const char *digits = word + (starts_with_ignoring_case(word, prefix) ? strlen(prefix) : strlen(word));
    return *digits && !digits[strspn(digits, "0123456789")];
}

static char *set_index(int *index, const char *digits, const char *whole)
{
    uint64_t number;
    if (!parse_decimal(digits, INT32_MAX, &number))
        return format_string("'%s' is not an index, which is a whole number from 0", whole);
    if (*index != ANY_INDEX && *index != (int)number)
        return format_string("'%s' contradicts an earlier index. --device takes a list", whole);
    *index = (int)number;
    return NULL;
}

static void offer_commands(struct nearest *nearest)
{
    for (int command = COMMAND_RUN + 1; command < COMMAND_COUNT; command++)
        nearest_offer(nearest, command_names[command]);
}

/* NULL unless the word matches no test, and is nearer to a subcommand than to any. */
static char *mistyped_command(const char *word)
{
    struct nearest command = { .word = word };
    offer_commands(&command);
    if (!command.best || is_glob(word) || names_a_test(word))
        return NULL;
    struct nearest nearest = { .word = word };
    char *test = catalog_nearest_test(word);
    if (test)
        nearest_offer(&nearest, test);
    offer_commands(&nearest);
    bool means_command = nearest.best && nearest.best != test;
    free(test);
    if (!means_command)
        return NULL;
    return format_string("no test matches '%s'. Did you mean '%s'? That is a subcommand, and comes first", word,
                         nearest.best);
}

char *parse_word(struct options *options, const char *word, bool is_first)
{
    struct device_filter *devices = &options->devices;
    for (int command = COMMAND_RUN + 1; is_first && command < COMMAND_COUNT; command++) {
        if (strings_equal(word, command_names[command])) {
            options->command = (enum command)command;
            return NULL;
        }
    }
    if (options->command == COMMAND_REPORT || options->command == COMMAND_DIFF || options->command == COMMAND_EXPLAIN) {
        array_push(options->operands, word);
        return NULL;
    }
    if (options->ends_with_all && !is_number_after(word, "") && !equal_ignoring_case(word, "randomize")) {
        options->ends_with_all = false;
        array_push(options->tests.globs, "all");
    }
    if (options->command == COMMAND_RUN && equal_ignoring_case(word, "all")) {
        options->ends_with_all = true;
        return NULL;
    }
    if (is_number_after(word, "pid"))
        return set_index(&devices->platform_index, word + strlen("pid"), word);
    if (is_number_after(word, "id"))
        return set_index(&devices->device_index, word + strlen("id"), word);
    if (parse_device_type(word) && !equal_ignoring_case(word, "all")) {
        if (devices->type && devices->type != parse_device_type(word))
            return format_string("'%s' contradicts an earlier type. --device takes a list", word);
        devices->type = parse_device_type(word);
        return NULL;
    }
    if (options->command == COMMAND_REPRODUCE && !is_number_after(word, "")) {
        array_push(options->operands, word);
        return NULL;
    }
    if (options->command != COMMAND_RUN && options->command != COMMAND_REPRODUCE)
        return format_string("`%s` does not take '%s'", command_names[options->command], word);
    if (equal_ignoring_case(word, "randomize")) {
        options->supervisor.shuffled = true;
        return NULL;
    }
    if (!is_number_after(word, "")) {
        array_push(options->tests.globs, word);
        return mistyped_command(word);
    }

    uint64_t count;
    if (!parse_decimal(word, MOST_ELEMENTS, &count))
        return format_string("NUM_ELEMENTS is at most %d, not %s", MOST_ELEMENTS, word);
    options->supervisor.num_elements = count ? (int)count : DEFAULT_NUM_ELEMENTS;
    repeat_word(options, word);
    return NULL;
}

/* Gives "NAME=value" if the variable is set, and else NULL. The caller frees it. */
static char *device_variable(struct options *options, const char *name)
{
    const char *value = os_variable(name);
    char *copy = copy_string(value ? value : "");
    char *setting = *trim(copy) ? format_string("%s=%s", name, trim(copy)) : NULL;
    free(copy);
    if (setting)
        buffer_add_item(&options->device_variables, " ", setting);
    return setting;
}

static char *read_index_variable(struct options *options, const char *name, int *index)
{
    char *setting = *index == ANY_INDEX ? device_variable(options, name) : NULL;
    char *error = setting ? set_index(index, setting + strlen(name) + 1, setting) : NULL;
    free(setting);
    return error;
}

char *read_device_variables(struct options *options)
{
    struct device_filter *devices = &options->devices;
    char *error = read_index_variable(options, "CL_PLATFORM_INDEX", &devices->platform_index);
    if (!error)
        error = read_index_variable(options, "CL_DEVICE_INDEX", &devices->device_index);
    char *setting =
        error || devices->type || options->ends_with_all ? NULL : device_variable(options, "CL_DEVICE_TYPE");
    if (setting && (devices->type = parse_device_type(strchr(setting, '=') + 1)) == 0)
        error = format_string("'%s' is no device type. Use cpu, gpu, accelerator, custom or default", setting);
    free(setting);
    return error;
}

void read_cts_variables(struct options *options)
{
    const char *path = os_variable("CL_CONFORMANCE_RESULTS_FILENAME");
    if (!path || !*path)
        return;
    const char *folder = os_variable("BAZEL_TEST") && *path != '/' ? os_variable("TEST_UNDECLARED_OUTPUTS_DIR") : NULL;
    options->cts_results_path = folder ? format_string("%s/%s", folder, path) : copy_string(path);
    options->devices.first_only = true;
}
