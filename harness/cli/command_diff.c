#include "commands.h"

#include "diff_report.h"
#include "outputs.h"

static int compare(const struct options *options, struct named_run *sides)
{
    struct diff diff = diff_runs(&sides[0], &sides[1], options->strict);
    int status = diff.regressions || diff.incomplete ? EXIT_FOUND : EXIT_PASSED;
    char *error;
    if (write_diff_reports(options, stdout, &diff, &error))
        write_diff_text(console_stream(options, stdout), &diff);
    else
        status = could_not_run(error);
    diff_free(&diff);
    return status;
}

int command_diff(struct options *options)
{
    if (options->operands.count != 2)
        return could_not_run(copy_string("`diff` needs two result files: clconform diff OLD NEW"));
    return with_result_files(options, compare);
}
