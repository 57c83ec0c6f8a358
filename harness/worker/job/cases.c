#include "cases.h"

#include "clconform/environment.h"
#include "contexts.h"
#include "early_end.h"
#include "release.h"
#include "replay.h"
#include "steps.h"

#include <string.h>

HARNESS_RULE(required_extension, .level = MUST, .spec = "api#CL_DEVICE_EXTENSIONS",
             .text = "A device lists each extension that is named with --require.");

static struct name_set required;

void require_extension(const char *name)
{
    name_set_add(&required, name, strlen(name), 0);
}

static void check_required(const struct full_record *device, const char *name)
{
    struct filing filing = { device->place, FROM_REQUIRE_OPTION };
    if (record_has_extension(&device->public, name))
        report_pass(&rule_required_extension, name, filing);
    else if (!is_cut_short())
        block_by(&(struct failure){ &rule_required_extension, name, "the extension, as --require asks",
                                    "an extension list without it", __FILE__, __LINE__ },
                 filing);
}

void check_required_extensions(const struct full_record *device)
{
    FOR_EACH (const struct listed_name, item, required)
        check_required(device, item->name);
}

/* Says what the test needs, and blocks it by any of that which the user required. */
static const char *unmet_needs(const struct full_record *record, const char *needs)
{
    struct name_set names = { 0 };
    name_set_split(&names, needs, "+,()");
    FOR_EACH (const struct listed_name, item, names)
        if (record->public.device && name_set_has(&required, item->name))
            check_required(record, item->name);
    name_set_free(&names);

    struct buffer words = { 0 };
    for (const char *at = needs; *at; at++) {
        if (*at == '+' || *at == ',')
            buffer_add_string(&words, *at == '+' ? " and " : " or ");
        else
            buffer_add_char(&words, *at);
    }
    const char *reason = text("needs %s", buffer_string(&words));
    buffer_free(&words);
    return reason;
}

static const char *first_given(const char *first, const char *second, const char *fallback)
{
    if (first)
        return first;
    return second ? second : fallback;
}

static struct case_end ending_for(int returned)
{
    const struct job *job = &worker.job;
    bool stopped = returned != TEST_PASS;
    bool checked = worker.trail->checks != 0;
    if ((job->has_error || job->blocked) && (stopped || job->is_cut_short || job->uncaptured))
        return (struct case_end){ ENDING_STOPPED, "it stopped early" };
    if (job->has_error || job->blocked)
        return (struct case_end){ ENDING_RAN, "" };
    if (job->uncaptured)
        return (struct case_end){ ENDING_NOT_REPLAYED, job->uncaptured };
    if (job->lack && (stopped || job->is_cut_short || !checked))
        return (struct case_end){ ENDING_SKIPPED, job->lack };
    if (returned == TEST_SKIPPED_ITSELF)
        return (struct case_end){ ENDING_SKIPPED, first_given(job->skip_reason, job->last_info, "it skipped itself") };
    if (stopped)
        return (struct case_end){ ENDING_FAILED,
                                  first_given(job->last_error, NULL, "it returned a failure, and logged no error") };
    if (!checked && job->test->parts > 1)
        return (struct case_end){ ENDING_SKIPPED, "the device has nothing that it checks" };
    if (!checked && !job->part.builds_ahead)
        return (struct case_end){ ENDING_FAILED, "it checked nothing, which is a fault of the test: it must make a "
                                                 "check, or say with skip_test() why it cannot" };
    return (struct case_end){ ENDING_RAN, "" };
}

unsigned test_part(void)
{
    return worker.job.part.number;
}

static int run_on_platform(const void *record)
{
    return worker.job.test->on_platform(((const struct record *)record)->platform);
}

static struct test_outcome set_up(const struct test *test, struct test_env *env)
{
    if (test->own_context && !env->context)
        TRY(needs_own_context(env));
    return test->setup ? test->setup(env) : OUTCOME_OK;
}

static int run_on_device(const void *given)
{
    const struct test *test = worker.job.test;
    struct test_env env = *(const struct test_env *)given;
    struct test_outcome outcome = set_up(test, &env);
    if (outcome.kind != OUTCOME_SUCCEEDED) {
        check_prerequisite_outcome(outcome, "setting the test up", test->file, test->line);
        return TEST_FAIL;
    }
    steps_reset();
    return test->on_device(env.device, env.context, env.queue, worker.num_elements);
}

struct case_end run_case(const struct full_record *record)
{
    const struct test *test = worker.job.test;
    const struct record *public = &record->public;
    bool needs_context = test->on_device && !test->queries_only;
    cl_context context = NULL;
    cl_command_queue queue = NULL;

    bool supported = !test->needs || record_meets(public, test->needs);
    bool available = !supported || !needs_context || device_is_available(public->device);
    if (is_cut_short())
        return ending_for(TEST_FAIL);
    if (!supported)
        return (struct case_end){ ENDING_UNSUPPORTED, unmet_needs(record, test->needs) };
    if (is_replay() && !test->queries_only)
        return (struct case_end){ ENDING_NOT_REPLAYED, "it needs a live device, and this is a replay" };
    if (!available) {
        report_shortage();
        return (struct case_end){ ENDING_UNAVAILABLE, "the device is not available (CL_DEVICE_AVAILABLE)" };
    }
    if (needs_context && !(test->own_context ? context_acquire_unshared : context_acquire)(record, &context, &queue))
        return ending_for(TEST_FAIL);

    steps_reset();
    int returned = test->on_device
                       ? run_until_cut_short(run_on_device, &(struct test_env){ public->device, context, queue })
                       : run_until_cut_short(run_on_platform, public);
    steps_reset();
    release_owned(test->own_context ? NULL : queue);
    struct case_end end = ending_for(returned);

    /* The next test must not inherit a queue that a failure has left in doubt. */
    bool is_in_doubt = end.ending == ENDING_STOPPED || end.ending == ENDING_FAILED ||
                       (worker.job.risks_context && worker.job.has_finding);
    if (needs_context && !test->own_context && is_in_doubt)
        context_release(record->place);
    return end;
}
