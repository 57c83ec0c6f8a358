#include "commands.h"

#include "console.h"
#include "outputs.h"
#include "verdict.h"

struct progress {
    struct survey *survey;
    struct console console;
};

static void on_case_start(void *data, struct result *result)
{
    struct progress *progress = data;
    console_case_started(&progress->console, result);
}

static void on_case_end(void *data, struct result *result)
{
    struct progress *progress = data;
    judge_result(&progress->survey->run, &progress->survey->baseline, result);
    console_case_ended(&progress->console, result);
}

/* All that can be wrong with the user's input is found before any driver starts. */
static bool prepare(const struct options *options, test_list *tests, struct baseline *baseline, char **error)
{
    if (!select_tests(&options->tests, tests, error))
        return false;
    FOR_EACH (const char *const, path, options->baseline_paths)
        if (!baseline_read(baseline, *path, error))
            return false;
    return outputs_probe(options, error);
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

static void run_and_report(struct survey *survey, struct options *options, const test_list *tests)
{
    struct progress progress = { .survey = survey };
    struct run *run = &survey->run;
    options->supervisor.pool.on_start = on_case_start;
    options->supervisor.pool.on_end = on_case_end;
    options->supervisor.pool.data = &progress;

    bool any_selected = survey_begin(survey, options);
    progress.console = console_open(console_stream(options, survey->out), options->verbose);
    if (any_selected) {
        plan_cases(run, tests, &survey->baseline);
        console_begin(&progress.console, run);
        supervisor_describe(&survey->supervisor);
        supervisor_run_cases(&survey->supervisor);
    }
    survey_finish(survey, any_runs_on_devices(tests) || options->supervisor.required.count);
    options->supervisor.pool.data = NULL;

    /* Written before the summary, whose last line must not say "pass" if this fails. */
    char *error = NULL;
    if (!write_run_reports(options, survey->out, run, &error)) {
        replace_string(&run->trouble, error);
        summarize_run(run);
    }
    console_findings(&progress.console, run);
    if (any_selected || run->interrupt)
        console_summary(&progress.console, run);
}

int command_run(struct options *options)
{
    struct survey survey = { 0 };
    test_list tests = { 0 };
    char *error;
    int status;
    if (prepare(options, &tests, &survey.baseline, &error)) {
        take_shard(&survey.run, &tests, options->tests.shard);
        run_and_report(&survey, options, &tests);
        status = survey_end(&survey);
    } else {
        survey_free(&survey);
        status = could_not_run(error);
    }
    array_free(tests);
    return status;
}
