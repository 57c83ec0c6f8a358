#include "commands.h"

#include "console.h"
#include "escape.h"
#include "merge.h"
#include "output_file.h"
#include "outputs.h"
#include "result_file.h"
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

static int report(const struct options *options, struct merge_input *inputs)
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
    size_t count = options->operands.count;
    if (!count)
        return could_not_run(copy_string("`report` needs one or more result files: clconform report RESULT..."));
    char *error;
    if (!outputs_probe(options, &error))
        return could_not_run(error);

    struct merge_input *inputs = allocate(count * sizeof *inputs);
    bool read = true;
    for (size_t i = 0; i < count && read; i++) {
        inputs[i].name = copy_escaped(options->operands.items[i], SIZE_MAX, ESCAPE_INVALID);
        read = result_file_read(options->operands.items[i], &inputs[i].run, &error);
    }
    int status = read ? report(options, inputs) : could_not_run(error);
    for (size_t i = 0; i < count; i++) {
        free(inputs[i].name);
        run_free(&inputs[i].run);
    }
    free(inputs);
    return status;
}
