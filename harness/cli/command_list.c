#include "commands.h"

#include "console.h"
#include "console_findings.h"
#include "coverage.h"
#include "json_report.h"
#include "listings.h"
#include "output_file.h"
#include "outputs.h"

int command_list_names(struct options *options)
{
    test_list tests = { 0 };
    char *error;
    if (!select_tests(&options->tests, &tests, &error))
        return could_not_run(error);
    keep_shard(&tests, options->tests.shard);
    FOR_EACH (const struct test *, test, tests)
        printf("\t%s\n", (*test)->name);
    array_free(tests);
    return EXIT_PASSED;
}

int command_list(struct options *options)
{
    char *error;
    if (!outputs_probe(options, &error))
        return could_not_run(error);

    struct survey survey = { 0 };
    struct run *run = &survey.run;
    if (survey_begin(&survey, options))
        supervisor_describe(&survey.supervisor);
    survey_finish(&survey, true);
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        if (target->selected && target->platform)
            predict_coverage(target);

    /* The tests and rules need no driver, so a missing one matters only to somebody who asked for it. */
    if (!device_filter_is_set(&options->devices))
        replace_string(&run->trouble, NULL);
    if (!run->interrupt && !run->trouble)
        run->exit_status = EXIT_PASSED;

    if (!options->json_path) {
        print_catalog(survey.out);
        print_coverage(survey.out, run);
        console_origin(survey.out, run);
    } else if (!output_file_write(options->json_path, survey.out, write_json_catalog, run, &error)) {
        run->exit_status = could_not_run(error);
    }
    struct console console = console_open(stderr, options->verbose);
    fflush(survey.out);
    console_findings(&console, run);
    return survey_end(&survey);
}
