#include "commands.h"

#include "console.h"
#include "merge.h"
#include "outputs.h"
#include "verdict.h"

static void show_run(FILE *stream, bool verbose, const struct run *run)
{
    struct console console = console_open(stream, verbose);
    console_begin(&console, run);
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            if ((*result)->selected)
                console_case_ended(&console, *result);
    console_findings(&console, run);
    console_summary(&console, run);
}

static int report(const struct options *options, struct named_run *inputs)
{
    struct run run = { 0 };
    merge_runs(inputs, options->operands.count, &run);
    char *error;
    if (!write_run_reports(options, stdout, &run, &error)) {
        replace_string(&run.trouble, error);
        run.interrupt = 0;
        summarize_run(&run);
    }
    show_run(console_stream(options, stdout), options->verbose, &run);
    if (run.trouble)
        could_not_run(copy_string(run.trouble));
    /* No signal reached this process. */
    int status = run.interrupt ? EXIT_FOUND : run.exit_status;
    run_free(&run);
    return status;
}

int command_report(struct options *options)
{
    if (!options->operands.count)
        return could_not_run(copy_string("`report` needs one or more result files: clconform report RESULT..."));
    return with_result_files(options, report);
}
