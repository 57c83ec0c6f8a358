/* The callbacks that OpenCL 2.2 makes when a program is destroyed. Later versions may refuse them. */
#include "testlib.h"

#define SET "clSetProgramReleaseCallback"

RULE(release_callback_works, .level = MUST, .spec = "api#" SET, .binds = "OpenCL 2.2",
     .text = "A program's callbacks are made once each, the newest first, after its last release. A NULL program or "
             "callback is refused.");

static void CL_CALLBACK note_release(cl_program program, void *log)
{
    log_callback(log, program, CL_SUCCESS);
}

static struct test_outcome calls_back(cl_program program)
{
    struct callback_log *older = new_callback_log();
    struct callback_log *newer = new_callback_log();
    TRY(clSetProgramReleaseCallback(program, note_release, older));
    TRY(clSetProgramReleaseCallback(program, note_release, newer));
    TRY(clRetainProgram(program));
    TRY(clReleaseProgram(program));
    if (callback_calls(newer).count > 0)
        return WRONG("a call while the program still had a reference");
    TRY(clReleaseProgram(program));
    TRY(called_once_with(older, program, CL_SUCCESS));
    TRY(called_once_with(newer, program, CL_SUCCESS));
    return callback_calls(newer).order < callback_calls(older).order ? OUTCOME_OK : WRONG("the older one first");
}

TEST(program_release_callbacks, .needs = "CL_VERSION_2_2", .setup = needs_compiler, .cost = 2,
     .summary = "On OpenCL 2.2, a program calls back when it is destroyed")
{
    if (device_version(device) != OPENCL_VERSION(2, 2))
        return skip_test("only OpenCL 2.2 requires these callbacks");
    struct build build = build_source(context, device, "kernel void nothing(void) {}", NULL);
    test_error(build.error, "building a program");
    EXPECT_NULL_REFUSED(release_callback_works, clSetProgramReleaseCallback, (NULL, note_release, NULL),
                        CL_INVALID_PROGRAM);
    expect_error(release_callback_works, SET ":null_callback", "a NULL callback",
                 clSetProgramReleaseCallback(build.program, NULL, NULL), CL_INVALID_VALUE);
    check_outcome(release_callback_works, SET, "two callbacks, in reverse order", calls_back(build.program));
    return TEST_PASS;
}
