#include "commands.h"

#include "console.h"
#include "console_findings.h"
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
    console_folded_cases(&console);
    console_findings(&console, run);
    console_summary(&console, run);
}

static int report(const struct options *options, struct named_run *inputs)
{
    struct run run = { 0 };
    merge_runs(inputs, options->operands.count, &run);
    /* No signal reached this process. */
    if (run.interrupt)
        array_push(run.gaps, copy_string("the run was interrupted"));
    run.interrupt = 0;
    summarize_run(&run);

    struct run_reports reports = { .options = options, .standard_output = stdout, .run = &run };
    write_run_reports(&reports);
    show_run(console_stream(options, stdout), options->verbose, &run);
    confirm_run_reports(&reports);
    if (run.trouble)
        could_not_run(copy_string(run.trouble));
    int status = run.exit_status;
    run_free(&run);
    return status;
}

int command_report(struct options *options)
{
    if (!options->operands.count)
        return could_not_run(copy_string("`report` needs one or more result files: clconform report RESULT..."));
    return with_result_files(options, report);
}
