#include "commands.h"

#include "drivers.h"
#include "escape.h"
#include "interrupts.h"
#include "listings.h"
#include "os.h"
#include "process.h"
#include "verdict.h"
#include "worker.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

static bool driver_may_exit;

/* Otherwise a driver's exit(0) would pass for our own. */
static void refuse_drivers_exit(void)
{
    if (!driver_may_exit)
        return;
    fflush(NULL);
    fputs("clconform: the driver called exit(). Without --in-process, that is a finding and the run goes on\n", stderr);
    process_end_descendants();
    _Exit(EXIT_FOUND);
}

int could_not_run(char *message)
{
    print_safely(stderr, "clconform: %s\n", message);
    free(message);
    return EXIT_COULD_NOT_RUN;
}

int status_after_output(FILE *standard_output, int status)
{
    if ((fflush(standard_output) != 0 || ferror(standard_output)) && status != EXIT_COULD_NOT_RUN &&
        status < EXIT_SIGNAL)
        status = could_not_run(copy_string("cannot write to standard output"));
    clearerr(standard_output);
    return status == EXIT_COULD_NOT_RUN && interrupt_received() ? EXIT_SIGNAL + interrupt_received() : status;
}

static void admit_driver(struct survey *survey)
{
    static const struct in_process_worker in_process = { worker_begin, worker_obey };
    survey->options->supervisor.pool.in_process = &in_process;
    survey->out = os_claim_stdout();
    survey->working_folder = os_working_folder();
    process_adopt_descendants();
    /* Registered first, so that it runs after the driver's own handlers. */
    driver_may_exit = atexit(process_end_descendants) == 0 && atexit(refuse_drivers_exit) == 0;
}

/* Undoes what a driver may have done to this process, and the reports depend on. */
static void recover_from_driver(struct survey *survey)
{
    driver_may_exit = false;
    setlocale(LC_ALL, "C");
    if (survey->working_folder && !os_change_folder(survey->working_folder) && !survey->run.trouble)
        survey->run.trouble = copy_string("the driver left the working folder, and there is no way back");
    replace_string(&survey->working_folder, NULL);
}

/* A replay repeats a crash or a hang by ending its worker. */
static bool needs_workers(const struct options *options)
{
    return !options->in_process || (options->replay_path && strstr(buffer_string(&options->replay.text), "\"lost\""));
}

static char *own_command(const struct options *options)
{
    struct buffer command = { 0 };
    add_shell_word(&command, options->program);
    buffer_add_string(&command, buffer_string(&options->repeated_options));
    char *valid = copy_escaped(command.data, SIZE_MAX, ESCAPE_INVALID);
    buffer_free(&command);
    return valid;
}

/* NULL if there is none. */
static char *layers_in_use(const struct options *options)
{
    string_list libraries = layer_libraries();
    char *joined = string_list_join(&libraries, os_path_list_separator);
    const char *layers = options->replay_path ? options->replay.layers : joined;
    char *valid = layers && *layers ? copy_escaped(layers, SIZE_MAX, ESCAPE_INVALID) : NULL;
    free(joined);
    string_list_free(&libraries);
    return valid;
}

/* One list may serve many machines, so this is no error. But a mistyped item would leave a device untested unseen. */
static void point_out_idle_items(const struct survey *survey)
{
    FOR_EACH (char *const, item, survey->options->devices.items)
        if (survey->device_count && !item_finds_a_device(&survey->run, *item))
            print_safely(stderr, "clconform: '%s' of --device matches no device. `clconform devices` lists them\n",
                         *item);
}

void survey_start(struct survey *survey, struct options *options)
{
    struct run *run = &survey->run;
    survey->options = options;
    survey->out = stdout;
    survey->started = os_seconds();
    run->strict = options->strict;
    run->command = own_command(options);
    run->layers = layers_in_use(options);
    if (options->replay_path) {
        run->replay = copy_escaped(options->replay_path, SIZE_MAX, ESCAPE_INVALID);
        run->constructed = options->replay.constructed;
        options->supervisor.replay = &options->replay;
    }
    if (options->supervisor.pool.capture)
        capture_create(options->supervisor.pool.capture, "clconform " CLCONFORM_VERSION, run->layers);

    if (options->trace_path && (options->supervisor.pool.trace = tmpfile()) == NULL)
        run->trouble = format_string("cannot make a temporary file for --trace: %s", strerror(errno));

    options->supervisor.baseline = &survey->baseline;
    if (!needs_workers(options))
        admit_driver(survey);
    supervisor_start(&survey->supervisor, run, &options->supervisor);
}

bool survey_select(struct survey *survey)
{
    struct run *run = &survey->run;
    supervisor_discover(&survey->supervisor);
    survey->device_count = select_devices(run, &survey->options->devices);
    point_out_idle_items(survey);
    bool any = false;
    FOR_EACH (struct target *, platform, run->platforms)
        any |= (*platform)->selected;
    return any;
}

bool survey_begin(struct survey *survey, struct options *options)
{
    survey_start(survey, options);
    return survey_select(survey);
}

static char *why_no_device(const struct survey *survey)
{
    const struct options *options = survey->options;
    if (options->replay_path && !device_filter_is_set(&options->devices))
        return copy_string("the capture holds no device");
    if (!survey->run.platforms.count)
        return copy_string("no OpenCL platform was found, so there is no device to test. Install a driver (such as "
                           "pocl-opencl-icd), or point OCL_ICD_VENDORS at a folder that holds its .icd file");
    if (!device_filter_is_set(&options->devices))
        return copy_string("no OpenCL device was found. Install or enable a driver for this hardware");

    char *filter = describe_device_filter(&options->devices);
    const char *variables = buffer_string(&options->device_variables);
    char *message = format_string("no device matches '%s'%s%s%s. Choose one of those below with --device", filter,
                                  *variables ? " (with " : "", variables, *variables ? " from the environment)" : "");
    char *valid = copy_escaped(message, SIZE_MAX, ESCAPE_INVALID);
    free(message);
    free(filter);
    return valid;
}

void survey_finish(struct survey *survey, bool needs_device)
{
    struct run *run = &survey->run;
    supervisor_finish(&survey->supervisor);
    recover_from_driver(survey);
    FILE *trace = survey->options->supervisor.pool.trace;
    if (trace && (fflush(trace) != 0 || ferror(trace)) && !run->trouble)
        run->trouble = copy_string("the temporary file for --trace lacks calls. Is its disk full?");
    run->seconds = os_seconds() - survey->started;
    run_drop_unrelated_findings(run);
    judge_run(run, &survey->baseline);

    /* Where a driver failed to list its devices, that finding is the cause, unless the baseline excuses it. */
    bool any_selected = false;
    bool explained = false;
    FOR_EACH (struct target *, platform, run->platforms) {
        any_selected |= (*platform)->selected;
        explained |= (*platform)->selected && (*platform)->devices_unknown && run->exit_status == EXIT_FOUND;
    }
    if (!survey->device_count && (needs_device || !any_selected) && !explained && !run->trouble && !run->interrupt) {
        run->trouble = why_no_device(survey);
        summarize_run(run);
    }
}

void survey_free(struct survey *survey)
{
    run_free(&survey->run);
    baseline_free(&survey->baseline);
}

int survey_end(struct survey *survey)
{
    const struct run *run = &survey->run;
    int status = status_after_output(survey->out, run_exit_status(run));
    if (run->trouble)
        could_not_run(copy_string(run->trouble));
    if (run->trouble && !survey->device_count)
        print_devices(stderr, run, false);
    survey_free(survey);
    return status;
}
