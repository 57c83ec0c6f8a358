#include "commands.h"

#include "baseline_output.h"
#include "console_findings.h"
#include "cts_report.h"
#include "escape.h"
#include "outputs.h"
#include "verdict.h"

struct progress {
    struct survey *survey;
    struct console console;
    struct cts_report cts;
    bool in_last_repeat;
};

static void on_case_start(void *data, struct result *result)
{
    struct progress *progress = data;
    console_case_started(&progress->console, result);
}

static void on_case_end(void *data, struct result *result)
{
    struct progress *progress = data;
    if (!progress->in_last_repeat) {
        progress->console.cases_ended++;
        return;
    }
    judge_result(&progress->survey->run, &progress->survey->baseline, result);
    if (progress->survey->options->cts_results_path)
        cts_case_ended(&progress->cts, &progress->console, result);
    else
        console_case_ended(&progress->console, result);
}

static bool read_baselines(const struct options *options, struct baseline *baseline, char **error)
{
    FOR_EACH (const char *const, path, options->baseline_paths)
        if (!baseline_read(baseline, *path, error))
            return false;
    return true;
}

/* A quick run gains by the overlap. Not for a pipe: once a worker has started, Ctrl-C would not end the wait. */
static bool reads_baselines_while_drivers_load(const struct options *options)
{
    bool can = !options->in_process && !options->new_baseline_path;
    FOR_EACH (const char *const, path, options->baseline_paths)
        can = can && baseline_is_on_disk(*path);
    return can;
}

static void take_shard(struct run *run, test_list *tests, struct shard shard)
{
    FOR_EACH (const struct test *, test, *tests)
        array_push(run->selection, copy_string((*test)->name));
    run->shard = shard;
    keep_shard(tests, shard);
}

static bool any_runs_on_devices(const test_list *tests)
{
    FOR_EACH (const struct test *const, test, *tests)
        if ((*test)->on_device)
            return true;
    return false;
}

static void run_cases(struct progress *progress, const test_list *tests)
{
    struct survey *survey = progress->survey;
    struct run *run = &survey->run;
    size_t repeats = survey->options->supervisor.repeats;
    plan_cases(run, tests, &survey->baseline);
    console_begin(&progress->console, run);
    for (size_t number = 1; number <= repeats && !run->interrupt && !run->trouble; number++) {
        if (repeats > 1)
            console_next_repeat(&progress->console, number, repeats);
        if (number > 1)
            supervisor_restart(&survey->supervisor);
        progress->in_last_repeat = number == repeats;
        supervisor_describe(&survey->supervisor);
        supervisor_run_cases(&survey->supervisor);
    }
}

static void note_options(struct run *run, const struct options *options)
{
    run->shuffled = options->supervisor.shuffled;
    run->seed = options->supervisor.seed;
    struct string_map required = { 0 };
    FOR_EACH (char *const, name, options->supervisor.required)
        if (string_map_add_new(&required, *name))
            array_push(run->required, copy_escaped(*name, SIZE_MAX, ESCAPE_INVALID));
    string_map_free(&required);
    run->skips_exit_0 = options->cts_results_path != NULL;
}

/* All that can be wrong with the user's input is found here, before any test runs or any file is written. */
static bool start(struct progress *progress, struct options *options, test_list *tests,
                  struct baseline_output *new_baseline, char **error)
{
    struct survey *survey = progress->survey;
    bool overlaps = reads_baselines_while_drivers_load(options);
    if (!select_tests(&options->tests, tests, error) ||
        (!overlaps && !read_baselines(options, &survey->baseline, error)) || !outputs_probe(options, error) ||
        (new_baseline->path && !baseline_output_open(new_baseline, &survey->baseline, error)))
        return false;

    take_shard(&survey->run, tests, options->tests.shard);
    note_options(&survey->run, options);
    options->supervisor.pool.on_start = on_case_start;
    options->supervisor.pool.on_end = on_case_end;
    options->supervisor.pool.data = progress;
    survey_start(survey, options);
    if (!overlaps || read_baselines(options, &survey->baseline, error))
        return true;
    supervisor_cancel(&survey->supervisor);
    return false;
}

static void run_and_report(struct progress *progress, const test_list *tests, struct baseline_output *new_baseline)
{
    struct survey *survey = progress->survey;
    const struct options *options = survey->options;
    struct run *run = &survey->run;
    struct console *console = &progress->console;

    respell_failed(true); /* until it is known that the run fails */
    bool any_selected = survey_select(survey);
    *console = console_open(console_stream(options, survey->out), options->verbose);
    if (any_selected)
        run_cases(progress, tests);
    survey_finish(survey, any_runs_on_devices(tests) || options->supervisor.required.count);

    /* Before the summary, whose last line must not say "pass" if this fails. */
    char *error = NULL;
    if (new_baseline->path && !baseline_output_write(new_baseline, &survey->baseline, run, survey->out, &error))
        fail_to_write(run, error);
    struct run_reports reports = {
        .options = options, .standard_output = survey->out, .run = run, .cts = &progress->cts
    };
    write_run_reports(&reports);
    respell_failed(!run_fails(run));
    if (options->cts_results_path)
        cts_remaining_outcomes(&progress->cts, console);
    console_folded_cases(console);
    console_findings(console, run);
    if (any_selected || run->interrupt)
        console_summary(console, run);
    if (new_baseline->path)
        baseline_output_describe(new_baseline, console->stream);
    if (options->cts_results_path)
        cts_totals(&progress->cts, console->stream);
    confirm_run_reports(&reports);
}

int command_run(struct options *options)
{
    struct survey survey = { 0 };
    struct baseline_output new_baseline = { .path = options->new_baseline_path, .renews_pins = options->renews_pins };
    struct progress progress = {
        .survey = &survey, .cts = { &survey.run, options->program, buffer_string(&options->typed_options), { 0 } }
    };
    test_list tests = { 0 };
    char *error;
    int status;
    if (start(&progress, options, &tests, &new_baseline, &error)) {
        run_and_report(&progress, &tests, &new_baseline);
        status = survey_end(&survey);
    } else {
        survey_free(&survey);
        status = could_not_run(error);
    }
    options->supervisor.pool.data = NULL;
    baseline_output_free(&new_baseline);
    array_free(tests);
    return status;
}
