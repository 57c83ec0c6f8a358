/* `info --json`. It runs the query tests, since their calls are what a replay needs, and leaves judging to that. */
#include "commands.h"

#include "catalog.h"
#include "escape.h"
#include "output_file.h"
#include "outputs.h"
#include "wording.h"

static void make_calls(struct survey *survey)
{
    size_t count;
    const struct test *const *all_tests = catalog_tests(&count);
    test_list tests = { 0 };
    for (size_t i = 0; i < count; i++)
        if (all_tests[i]->queries_only)
            array_push(tests, all_tests[i]);
    plan_cases(&survey->run, &tests, &survey->baseline);
    array_free(tests);

    supervisor_describe(&survey->supervisor);
    supervisor_run_cases(&survey->supervisor);
    supervisor_complete_capture(&survey->supervisor);
}

static void write_text(FILE *stream, const void *text)
{
    fputs(buffer_string(text), stream);
}

static void say_what_was_captured(const struct survey *survey, const struct capture *capture)
{
    print_safely(stderr, "Captured %zu device%s. `clconform --replay FILE` judges the capture on any machine.\n",
                 survey->device_count, plural(survey->device_count));
    if (capture->losses)
        print_safely(stderr, "The driver crashed or hung in %zu call%s, which the capture holds too.\n",
                     capture->losses, plural(capture->losses));
    if (capture->stray_losses)
        fputs("The driver crashed or hung between calls. A replay cannot show that, and skips what it kept from being "
              "captured.\n",
              stderr);
}

static void write_capture(struct survey *survey, struct capture *capture)
{
    struct buffer text = { 0 };
    char *error = NULL;
    capture_finish(capture, &text);
    if (text.size > LARGEST_CAPTURE)
        error = format_string("the capture would pass the limit of %d MiB. Take fewer devices, with --device",
                              LARGEST_CAPTURE >> 20);
    else if (output_file_write(survey->options->json_path, survey->out, write_text, &text, &error))
        say_what_was_captured(survey, capture);
    replace_string(&survey->run.trouble, error);
    survey->run.exit_status = error ? EXIT_COULD_NOT_RUN : EXIT_PASSED;
    buffer_free(&text);
}

int command_capture(struct options *options)
{
    char *error;
    if (!outputs_probe(options, &error))
        return could_not_run(error);

    struct capture capture = { 0 };
    struct survey survey = { 0 };
    options->supervisor.pool.capture = &capture;
    options->supervisor.jobs = 1;
    if (survey_begin(&survey, options))
        make_calls(&survey);
    survey_finish(&survey, false);
    options->supervisor.pool.capture = NULL;

    if (!survey.run.trouble && !survey.run.interrupt)
        write_capture(&survey, &capture);
    capture_free(&capture);
    return survey_end(&survey);
}
