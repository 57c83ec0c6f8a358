/* Tests for selftest/cli/test_splitting.py, which several workers share. */
#define _POSIX_C_SOURCE 200809L

#include "testlib.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

RULE(probe_part, .level = MUST, .spec = "api#clFinish", .text = "The part holds.");
RULE(probe_builds, .level = MUST, .spec = "api#clBuildProgram", .text = "The probe builds.");

static bool part_is_told_to(const char *action)
{
    const char *told = getenv(text("PROBE_PART_%u", test_part()));
    return told && strcmp(told, action) == 0;
}

TEST(in_parts, .cost = 1, .parts = 3, .summary = "Each part does what PROBE_PART_<number> says, the last one soonest")
{
    sleep_for(100 * (2 - test_part()));
    log_info("part %u in %ld", test_part(), (long)getpid());
    if (part_is_told_to("skip"))
        return skip_test("as told");
    if (part_is_told_to("crash") && step_begin("told", "")) {
        log_info("about to crash");
        abort();
    }
    check_that(probe_part, "all", !part_is_told_to("fail"), "a pass", text("a failure of part %u", test_part()));
    return part_is_told_to("stop") ? TEST_FAIL : TEST_PASS;
}

TEST(builds_ahead, .cost = 2, .builds_ahead = true, .summary = "Builds 12 probes, of which two are wrong")
{
    struct probe probes[12];
    for (size_t i = 0; i < ARRAY_COUNT(probes); i++)
        probes[i] = (struct probe){ .subject = "claim",
                                    .family = "family",
                                    .name = text("number_%zu", i),
                                    .unrun = text("int number_%zu = %s;", i, i == 2 || i == 7 ? "missing" : "0") };
    run_probes(device, context, queue,
               (struct probe_batch){ "numbers", .probes = probes, .probe_count = ARRAY_COUNT(probes) });
    size_t built_here = 0;
    for (size_t i = 0; i < ARRAY_COUNT(probes); i++) {
        built_here += probes[i].bench != NULL;
        if (probe_was_judged(&probes[i]))
            check_that(probe_builds, probes[i].name, probes[i].outcome == PROBE_DONE, "a build", "none");
    }
    log_info("built %zu", built_here);
    return TEST_PASS;
}

TEST(spoils_context, .setup = risks_context, .summary = "Fails if PROBE_PART_0 says so")
{
    check_that(probe_part, "spoils", !part_is_told_to("fail"), "a pass", "a failure");
    return TEST_PASS;
}

static int finish(cl_command_queue queue)
{
    test_error(clFinish(queue), "finishing");
    return TEST_PASS;
}

TEST(spoils_nothing, .summary = "Runs after that")
{
    return finish(queue);
}

TEST(turn_1_own, .own_context = true, .start = START_FIRST,
     .summary = "Has its own context, and ends once the file in PROBE_SIGNAL, if any, is gone")
{
    const char *path = getenv("PROBE_SIGNAL");
    while (path && access(path, F_OK) == 0)
        sleep_for(10);
    return finish(queue);
}

TEST(turn_2_shared, .summary = "Removes that file, and then takes a while")
{
    const char *path = getenv("PROBE_SIGNAL");
    if (path && unlink(path) == 0)
        sleep_for(500);
    return finish(queue);
}

TEST(turn_3_own, .own_context = true, .cost = 1, .summary = "Has its own context")
{
    return finish(queue);
}

TEST(turn_4_shared, .summary = "Has the worker's context")
{
    return finish(queue);
}
