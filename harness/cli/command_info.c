/* `devices`, and `info`, which says more about the same. */
#include "commands.h"

#include "console.h"
#include "console_findings.h"
#include "listings.h"

static int show(struct options *options, bool with_answers)
{
    struct survey survey = { 0 };
    if (survey_begin(&survey, options) && with_answers)
        supervisor_describe(&survey.supervisor);
    survey_finish(&survey, true);

    if (with_answers)
        print_answers(survey.out, &survey.run);
    else if (!survey.run.trouble)
        print_devices(survey.out, &survey.run, true);
    console_origin(survey.out, &survey.run);
    struct console console = console_open(stderr, options->verbose);
    fflush(survey.out);
    console_findings(&console, &survey.run);

    int status = survey_end(&survey);
    return status == EXIT_ALL_SKIPPED ? EXIT_PASSED : status; /* no test was meant to run */
}

int command_devices(struct options *options)
{
    return show(options, false);
}

int command_info(struct options *options)
{
    return options->json_path ? command_capture(options) : show(options, true);
}
