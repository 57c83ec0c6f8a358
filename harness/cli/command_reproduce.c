#include "commands.h"

#include "catalog.h"
#include "escape.h"
#include "handover.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"

#include <errno.h>
#include <string.h>

struct search {
    const char *id;
    const struct result *result;
    const struct finding *finding;
};

static void search_in(struct search *search, const struct target *target)
{
    FOR_EACH (struct result *const, result, target->results)
        FOR_EACH (const struct finding, finding, (*result)->findings)
            if (!search->finding && id_is_meant(finding->id, search->id))
                *search = (struct search){ search->id, *result, finding };
}

static struct search search_run(struct run *run, const char *id)
{
    struct search search = { .id = id };
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        search_in(&search, target);
    return search;
}

/* An error that may come from the load counts only once the run has it. */
static bool has_found(void *data)
{
    struct survey *survey = data;
    const struct recording *recording = survey->options->supervisor.pool.recording;
    return recording->is_complete && search_run(&survey->run, recording->id).finding;
}

static bool select_raising_tests(const struct options *options, test_list *tests, char **error)
{
    test_list raising = { 0 };
    test_list named = { 0 };
    const char **words = options->operands.items;
    bool selected =
        select_tests(&(struct test_filter){ .globs = { words, 1, 1 } }, &raising, error) &&
        select_tests(&(struct test_filter){ .globs = { words + 1, options->operands.count - 1, 0 } }, &named, error);
    FOR_EACH (const struct test *, test, raising)
        FOR_EACH (const struct test *, other, named)
            if (*test == *other)
                array_push(*tests, *test);
    if (selected && !tests->count)
        *error = format_string("none of those tests can raise %s", words[0]);
    array_free(raising);
    array_free(named);
    return tests->count != 0;
}

static bool prepare(const struct options *options, test_list *tests, char **error)
{
    const char *folder = options->reproducer_folder;
    if (!options->operands.count || !strchr(options->operands.items[0], '/') || !folder) {
        *error =
            copy_string("`reproduce` takes a finding's id and a folder: clconform reproduce RULE/SUBJECT --to DIR");
        return false;
    }
    if (options->replay_path || options->in_process) {
        *error = copy_string(
            "`reproduce` records a live driver in a worker, so it does not go with --replay or --in-process");
        return false;
    }
    if (!select_raising_tests(options, tests, error))
        return false;
    if (os_path_kind(folder) == PATH_FOLDER ? os_may_write(folder) : os_make_folder(folder) && os_remove_folder(folder))
        return true;
    *error = format_string("cannot write into %s: %s", folder, strerror(errno));
    return false;
}

static void write_bytes(FILE *stream, const void *data)
{
    const struct buffer *text = data;
    fwrite(buffer_string(text), 1, text->size, stream);
}

struct tidying {
    const char *folder;
    const struct handover *handover;
};

/* What an earlier run left would pass for a part of this finding. */
static void remove_if_stale(void *data, const char *name)
{
    const struct tidying *tidying = data;
    bool is_stale = is_handover_file(name);
    FOR_EACH (const struct handover_file, file, tidying->handover->files)
        is_stale &= !strings_equal(file->name, name);
    char *path = format_string("%s/%s", tidying->folder, name);
    if (is_stale)
        os_remove_file(path);
    free(path);
}

static void hand_over(struct survey *survey, const struct recording *recording, struct search found)
{
    const char *folder = survey->options->reproducer_folder;
    struct handover handover = handover_for(recording, &survey->run, found.result, found.finding);
    os_make_folder(folder);
    FOR_EACH (const struct handover_file, file, handover.files) {
        char *path = format_string("%s/%s", folder, file->name);
        if (!survey->run.trouble &&
            output_file_write(path, survey->out, write_bytes, &file->text, &survey->run.trouble))
            print_safely(survey->out, "Wrote %s\n", path);
        free(path);
    }
    if (!survey->run.trouble)
        os_list_folder(folder, remove_if_stale, &(struct tidying){ folder, &handover });
    if (handover.obstacle)
        print_safely(survey->out, "There is no repro.c, because %s.\n", handover.obstacle);
    else if (!survey->run.trouble)
        fputs("In that folder: cc repro.c -lOpenCL -pthread -lm && ./a.out\n", survey->out);
    handover_free(&handover);
}

int command_reproduce(struct options *options)
{
    test_list tests = { 0 };
    char *error = NULL;
    if (!prepare(options, &tests, &error)) {
        array_free(tests);
        return could_not_run(error);
    }

    struct recording recording = { .id = options->operands.items[0] };
    struct survey survey = { 0 };
    struct run *run = &survey.run;
    options->supervisor.jobs = 1;
    options->supervisor.pool.recording = &recording;
    options->supervisor.pool.has_enough = has_found;
    options->supervisor.pool.data = &survey;
    if (survey_begin(&survey, options)) {
        plan_cases(run, &tests, &survey.baseline);
        supervisor_describe(&survey.supervisor);
        supervisor_run_cases(&survey.supervisor);
    }
    survey_finish(&survey, !has_found(&survey));
    struct search found = search_run(run, recording.id);
    options->supervisor.pool = (struct pool_options){ 0 };

    if (found.finding && !run->interrupt && !run->trouble) {
        recording_finish(&recording);
        hand_over(&survey, &recording, found);
    } else if (!run->trouble && !run->interrupt) {
        print_safely(survey.out, "%s did not appear, so nothing was written.\n", recording.id);
    }
    if (!run->interrupt)
        run->exit_status = run->trouble ? EXIT_COULD_NOT_RUN : found.finding ? EXIT_PASSED : EXIT_FOUND;
    recording_free(&recording);
    array_free(tests);
    return survey_end(&survey);
}
