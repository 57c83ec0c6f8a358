/* Not getopt_long: MSVC lacks it, and it takes abbreviations, which each new option would break. */
#include "options.h"

#include "matching.h"
#include "os.h"
#include "words.h"

#include <string.h>
#include <time.h>

enum { DEFAULT_TIMEOUT = 120, LONGEST_TIMEOUT = 7 * 24 * 3600, MOST_RUNS = 10000 };

#define FOR(command) (1U << COMMAND_##command)
#define FOR_DRIVERS (FOR(RUN) | FOR(DEVICES) | FOR(INFO) | FOR(LIST) | FOR(REPRODUCE))
#define FOR_ALL (~0U)

/* Each of these gives NULL, or what is wrong with the value. */

/* In a glob, a comma between brackets is a member of the set. */
static size_t item_length(const char *item, bool is_pattern)
{
    size_t length = 0;
    while (item[length] && item[length] != ',')
        length += is_pattern ? glob_element_length(item + length) : 1;
    return length;
}

static char *add_items(string_list *list, const char *value, bool are_patterns)
{
    size_t before = list->count;
    for (const char *at = value; *at; at += *at == ',') {
        size_t length = item_length(at, are_patterns);
        char *item = copy_bytes(at, length);
        if (*trim(item))
            array_push(*list, copy_string(trim(item)));
        free(item);
        at += length;
    }
    return list->count > before ? NULL : copy_string("takes one or more names");
}

static char *set_devices(struct options *options, const char *value)
{
    return add_items(&options->devices.items, value, false);
}

static char *set_required(struct options *options, const char *value)
{
    return add_items(&options->supervisor.required, value, false);
}

static char *set_library(struct options *options, const char *value)
{
    options->supervisor.library = value;
    return NULL;
}

static char *set_icd(struct options *options, const char *value)
{
    if (options->icd)
        return copy_string("takes one driver");
    options->icd = value;
    return NULL;
}

static char *set_replay(struct options *options, const char *value)
{
    if (options->replay_path)
        return copy_string("takes one capture");
    options->replay_path = value;
    return NULL;
}

static char *set_baseline(struct options *options, const char *value)
{
    array_push(options->baseline_paths, value);
    return NULL;
}

static char *set_timeout(struct options *options, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if (*end || !(seconds > 0 && seconds <= LONGEST_TIMEOUT))
        return format_string("takes a number of seconds above 0 and up to %d", LONGEST_TIMEOUT);
    options->supervisor.pool.timeout = seconds;
    return NULL;
}

static char *set_jobs(struct options *options, const char *value)
{
    uint64_t jobs;
    if (!parse_decimal(value, MOST_WORKERS, &jobs) || !jobs)
        return format_string("takes a whole number from 1 to %d", MOST_WORKERS);
    options->supervisor.jobs = (size_t)jobs;
    return NULL;
}

static char *set_repeats(struct options *options, const char *value)
{
    uint64_t repeats;
    if (!parse_decimal(value, MOST_RUNS, &repeats) || !repeats)
        return format_string("takes a whole number from 1 to %d", MOST_RUNS);
    options->supervisor.repeats = (size_t)repeats;
    return NULL;
}

static char *set_seed(struct options *options, const char *value)
{
    uint64_t seed;
    if (!parse_decimal(value, UINT32_MAX, &seed))
        return format_string("takes a whole number from 0 to %lu", (unsigned long)UINT32_MAX);
    options->supervisor.seed = (uint32_t)seed;
    options->supervisor.shuffled = options->has_seed = true;
    return NULL;
}

static char *set_excluded(struct options *options, const char *value)
{
    return add_items(&options->tests.excluded, value, true);
}

static char *set_test_list(struct options *options, const char *value)
{
    array_push(options->tests.list_paths, value);
    return NULL;
}

static char *set_shard(struct options *options, const char *value)
{
    uint64_t index;
    uint64_t count;
    if (!parse_decimal_pair(value, '/', INT32_MAX, &index, &count) || !index || index > count)
        return copy_string("takes I/N, such as 2/4, where I counts from 1 to N");
    options->tests.shard = (struct shard){ (size_t)index, (size_t)count };
    return NULL;
}

/* To the Khronos CTS, 0 means one test at a time. */
static char *set_worker_threads(struct options *options, const char *value)
{
    uint64_t threads;
    if (!parse_decimal(value, INT32_MAX, &threads))
        return copy_string("takes a whole number");
    options->supervisor.jobs = threads > MOST_WORKERS ? MOST_WORKERS : threads ? (size_t)threads : 1;
    return NULL;
}

static char *ignore(MAYBE_UNUSED struct options *options, MAYBE_UNUSED const char *value)
{
    return NULL;
}

/* These two refuse what would not be done, or a pass would claim it. */
static char *need_online(MAYBE_UNUSED struct options *options, const char *value)
{
    return strings_equal(value, "online") ? NULL : copy_string("takes only online, since no offline compiler is used");
}

static char *need_null_objects(MAYBE_UNUSED struct options *options, const char *value)
{
    return strings_equal(value, "nullptr") ? NULL : copy_string("takes only nullptr, the one invalid object tried");
}

struct option {
    const char *name;
    const char *other_name;
    const char *value; /* its name in the help; NULL for a flag */
    char *(*set)(struct options *options, const char *value);
    size_t field; /* without `set`: the offset of a flag's bool, or of the string that keeps the value */
    unsigned commands;
    bool repeated;    /* it changes what a case finds, so the command that repeats the case has it too */
    const char *help; /* NULL keeps it out of the help */
};

#define FLAG(name) .field = offsetof(struct options, name)
#define PATH(name) .value = "FILE", .field = offsetof(struct options, name)

static const struct option known_options[] = {
    { "--device", .value = "LIST", .set = set_devices, .commands = FOR_DRIVERS,
      .help = "types, PLATFORM:DEVICE indices, UUIDs or parts of names, comma-separated" },
    { "--icd", .value = "LIBRARY", .set = set_icd, .commands = FOR_DRIVERS, .repeated = true,
      .help = "test this driver alone, installed or not; an .icd file will do" },
    { "--opencl-library", .value = "LIBRARY", .set = set_library, .commands = FOR_DRIVERS, .repeated = true,
      .help = "use this ICD loader in place of the system's" },
    { "--replay", .value = "FILE", .set = set_replay, .commands = FOR_DRIVERS, .repeated = true,
      .help = "judge a capture from `info --json FILE`; needs no driver" },
    { "--exclude", .value = "GLOB", .set = set_excluded, .commands = FOR(RUN),
      .help = "leave out these tests; may be repeated" },
    { "--tests-from", .value = "FILE", .set = set_test_list, .commands = FOR(RUN),
      .help = "read TEST globs from a file, one a line; - is standard input" },
    { "--shard", .value = "I/N", .set = set_shard, .commands = FOR(RUN),
      .help = "run part I of N even parts of the tests; I counts from 1" },
    { "--quick", FLAG(tests.quick), .commands = FOR(RUN),
      .help = "only tests that compile no kernel and allocate nothing large" },
    { "--require", .value = "EXTENSION", .set = set_required, .commands = FOR(RUN), .repeated = true,
      .help = "its absence is an error, where otherwise its tests would skip" },
    { "--baseline", .value = "FILE", .set = set_baseline, .commands = FOR(RUN), .repeated = true,
      .help = "known findings; a folder stands for its .txt files; may be repeated" },
    { "--write-baseline", PATH(new_baseline_path), .commands = FOR(RUN),
      .help = "create or update a baseline, so that this run would pass" },
    { "--renew-pins", FLAG(renews_pins), .commands = FOR(RUN),
      .help = "with --write-baseline: the suite changed, so write the pins afresh" },
    { "--strict", FLAG(strict), .commands = FOR(RUN) | FOR(DIFF), .repeated = true,
      .help = "warnings fail the run too; for `diff`, lost capabilities and lower limits" },
    { "--timeout", .value = "SECONDS", .set = set_timeout, .commands = FOR_DRIVERS, .repeated = true,
      .help = "for each test on each device (default 120)" },
    { "--jobs", "-j", .value = "N", .set = set_jobs, .commands = FOR(RUN),
      .help = "workers at a time (default: one a core, at most 12)" },
    { "--repeat", .value = "N", .set = set_repeats, .commands = FOR(RUN), .repeated = true,
      .help = "run everything N times, and say which findings are flaky" },
    { "--seed", .value = "N", .set = set_seed, .commands = FOR(RUN),
      .help = "run in the order for which the word `randomize` printed this seed" },
    { "--wimpy", "-w", .set = ignore, .commands = FOR(RUN),
      .help = "no effect; the other common options of the Khronos CTS are taken too" },
    { "--num-worker-threads", .value = "N", .set = set_worker_threads, .commands = FOR(RUN) },
    { "--disable-threadpool", "-m", .set = ignore, .commands = FOR(RUN) },
    { "--num-threadpool-threads", "-t", .value = "N", .set = ignore, .commands = FOR(RUN) },
    { "--invalid-object-scenarios", .value = "LIST", .set = need_null_objects, .commands = FOR(RUN) },
    { "--compilation-mode", .value = "MODE", .set = need_online, .commands = FOR(RUN) },
    { "--compilation-cache-mode", .value = "MODE", .set = ignore, .commands = FOR(RUN) },
    { "--compilation-cache-path", .value = "DIR", .set = ignore, .commands = FOR(RUN) },
    { "--compilation-program", .value = "FILE", .set = ignore, .commands = FOR(RUN) },
    { "--disable-spirv-validation", .set = ignore, .commands = FOR(RUN) },
    { "--spirv-validator", .value = "FILE", .set = ignore, .commands = FOR(RUN) },
    { "--in-process", FLAG(in_process), .commands = FOR_DRIVERS,
      .help = "for debuggers: no worker, so no time-out and no recovery from a crash" },
    { "--json", PATH(json_path), .commands = FOR(RUN) | FOR(INFO) | FOR(LIST) | FOR(REPORT),
      .help = "write the result, or for `info` a capture; - is standard output" },
    { "--junit", PATH(junit_path), .commands = FOR(RUN) | FOR(REPORT),
      .help = "write JUnit XML, for GitLab and Jenkins" },
    { "--html", PATH(html_path), .commands = FOR(RUN) | FOR(REPORT) | FOR(DIFF),
      .help = "write a report as one HTML file" },
    { "--markdown", PATH(markdown_path), .commands = FOR(DIFF),
      .help = "write a diff as Markdown, for a merge request" },
    { "--trace", PATH(trace_path), .commands = FOR(RUN),
      .help = "write every OpenCL call, with its arguments and result" },
    { "--to", .value = "DIR", .field = offsetof(struct options, reproducer_folder), .commands = FOR(REPRODUCE),
      .help = "for `reproduce`: the folder to write into" },
    { "--list", "-list", FLAG(list_names), .commands = FOR(RUN),
      .help = "print the names of the tests; needs no driver" },
    { "--verbose", "-v", FLAG(verbose), .commands = FOR_ALL,
      .help = "also show each skip, known findings and what the driver prints" },
    { "--help", "-h", FLAG(help), .commands = FOR_ALL, .help = "print this help" },
    { "--version", FLAG(version), .commands = FOR_ALL, .help = "print the version" },
};

void print_help(FILE *stream)
{
    fputs("Checks what an OpenCL driver says about itself, and that it is true.\n\n"
          "Usage: clconform [OPTION...] [TEST...] [pidN] [idN] [TYPE] [NUM_ELEMENTS] [randomize]\n"
          "       clconform devices    list the platforms and devices\n"
          "       clconform info       print their answers to every query\n"
          "       clconform list       list the tests and rules, and how far they cover each device's extensions\n"
          "       clconform explain ID          explain a rule, a finding or a test\n"
          "       clconform reproduce ID [TEST...] --to DIR    write a program that shows the finding\n"
          "       clconform diff OLD NEW        compare the results of two releases; exit 1 on a regression\n"
          "       clconform report RESULT...    merge the results of shards and machines, in any format\n\n"
          "TEST is a glob for a test's full name (suite.test), its suite, or the part after the dot. The id of a\n"
          "finding stands for the tests that can raise it. By default every test runs on every device.\n"
          "pidN picks a platform, TYPE (cpu, gpu, accelerator, custom, default) a kind of device, and idN one\n"
          "of those; they override CL_PLATFORM_INDEX, CL_DEVICE_TYPE and CL_DEVICE_INDEX.\n"
          "With CL_CONFORMANCE_RESULTS_FILENAME set, it tests one device and reports as the Khronos CTS does.\n\n",
          stream);
    for (const struct option *option = known_options; option < known_options + ARRAY_COUNT(known_options); option++) {
        if (!option->help)
            continue;
        char *usage = format_string("%s%s%s %s", option->other_name ? option->other_name : "",
                                    option->other_name ? ", " : "", option->name, option->value ? option->value : "");
        fprintf(stream, "  %-26s%s\n", usage, option->help);
        free(usage);
    }
    fputs("\nExit status: 0 nothing new is wrong, 1 something is, 2 could not run, 77 every test skipped.\n", stream);
}

static const struct option *find_option(const char *name, char **error)
{
    struct nearest nearest = { .word = name };
    for (const struct option *option = known_options; option < known_options + ARRAY_COUNT(known_options); option++) {
        if (strings_equal(name, option->name) || (option->other_name && strings_equal(name, option->other_name)))
            return option;
        nearest_offer(&nearest, option->name);
    }
    if (nearest.best)
        *error = format_string("unknown option '%s'. Did you mean '%s'?", name, nearest.best);
    else
        *error = format_string("unknown option '%s'. `clconform --help` lists the options", name);
    return NULL;
}

static char *apply_option(struct options *options, const struct option *option, const char *value)
{
    if (!option->value && value)
        return format_string("%s takes no value", option->name);
    if (option->value && (!value || !*value))
        return format_string("%s needs a value: %s %s", option->name, option->name, option->value);
    buffer_add_item(&options->typed_options, " ", option->name);
    if (value)
        buffer_add_item(&options->typed_options, " ", value);
    if (option->repeated)
        repeat_word(options, option->name);
    if (option->repeated && value)
        repeat_word(options, value);

    char *wrong = option->set ? option->set(options, value) : NULL;
    char *error = wrong ? format_string("%s %s, not '%s'", option->name, wrong, value) : NULL;
    void *field = (char *)options + option->field;
    if (!option->set && value)
        *(const char **)field = value;
    else if (!option->set)
        *(bool *)field = true;
    free(wrong);
    return error;
}

/* Takes "--name", "--name=value", "--name value" or "-j4", and gives the option. */
static const struct option *parse_option(struct options *options, char ***arguments, char **error)
{
    const char *argument = *(*arguments)++;
    bool has_joined_number = argument[1] != '-' && argument[2] >= '0' && argument[2] <= '9';
    size_t length = has_joined_number ? strlen("-j") : strcspn(argument, "=");
    char *name = copy_bytes(argument, length);
    const struct option *option = find_option(name, error);
    free(name);
    const char *value = argument[length] ? argument + length + !has_joined_number : NULL;
    if (option && option->value && !value && **arguments && !starts_with(**arguments, "--"))
        value = *(*arguments)++;
    if (option)
        *error = apply_option(options, option, value);
    return option;
}

static char *replay_conflict(const struct options *options)
{
    if (options->supervisor.library || options->icd)
        return copy_string("--replay uses no loader and no driver, so it does not go with --opencl-library or --icd");
    if (options->command == COMMAND_INFO && options->json_path)
        return copy_string("`info --json` captures live drivers, so it does not go with --replay");
    return NULL;
}

static char *complete_run_options(struct options *options)
{
    read_cts_variables(options);
    if (options->supervisor.shuffled && !options->has_seed)
        options->supervisor.seed = (uint32_t)((uint64_t)time(NULL) * 1000003U + os_process_id());
    if (options->in_process && options->supervisor.repeats > 1)
        return copy_string("--repeat starts the driver anew for each run, so it does not go with --in-process");
    return NULL;
}

bool options_parse(struct options *options, int argc, char **argv, char **error)
{
    *options = (struct options){
        .program = argc ? argv[0] : "clconform",
        .devices = { .platform_index = ANY_INDEX, .device_index = ANY_INDEX },
        .supervisor = { .num_elements = DEFAULT_NUM_ELEMENTS, .repeats = 1, .pool.timeout = DEFAULT_TIMEOUT }
    };
    *error = NULL;
    bool given[ARRAY_COUNT(known_options)] = { false };
    bool only_words = false;
    size_t words = 0;
    for (char **arguments = argv + (argc != 0); *arguments && !*error;) {
        if (!only_words && strings_equal(*arguments, "--")) {
            only_words = *arguments++ != NULL;
        } else if (!only_words && (*arguments)[0] == '-' && (*arguments)[1]) {
            const struct option *option = parse_option(options, &arguments, error);
            if (option)
                given[option - known_options] = true;
        } else {
            *error = parse_word(options, *arguments++, words++ == 0);
        }
    }

    for (size_t i = 0; i < ARRAY_COUNT(known_options) && !*error; i++)
        if (given[i] && !(known_options[i].commands & 1U << options->command))
            *error = format_string("%s does not go with %s", known_options[i].name, command_names[options->command]);
    if (!*error && options->command == COMMAND_RUN)
        *error = complete_run_options(options);
    if (!*error && options->renews_pins && !options->new_baseline_path)
        *error = copy_string("--renew-pins needs --write-baseline, which names the baseline to renew");
    if (!*error && options->replay_path)
        *error = replay_conflict(options);
    /* --device says exactly what is wanted, so nothing that the shell happens to hold may narrow it. */
    bool uses_drivers = FOR_DRIVERS & 1U << options->command;
    if (!*error && uses_drivers && !options->devices.items.count && !options->help && !options->version &&
        !options->list_names)
        *error = read_device_variables(options);
    return !*error;
}

void options_free(struct options *options)
{
    replay_file_free(&options->replay);
    array_free(options->baseline_paths);
    array_free(options->operands);
    array_free(options->tests.globs);
    array_free(options->tests.list_paths);
    string_list_free(&options->tests.excluded);
    string_list_free(&options->devices.items);
    string_list_free(&options->supervisor.required);
    free(options->supervisor.icd);
    free(options->cts_results_path);
    if (options->supervisor.pool.trace)
        fclose(options->supervisor.pool.trace);
    buffer_free(&options->typed_options);
    buffer_free(&options->device_variables);
    buffer_free(&options->repeated_options);
}
