/* declare.h, common.h, checks.h, calls.h and cleanup.h */
#include "shared.h"

SHARED_RULE(released_holds, .level = MUST, .spec = "api#valid-usage", .text = "The harness does what it did.");
RULE(released_advice, .level = SHOULD, .spec = "api#valid-usage", .text = "It still does.", .binds = "OpenCL 1.2");
HARNESS_RULE(released_anywhere, .level = SHOULD, .spec = "api#valid-usage", .text = "Any test may raise this.");

static int declared_by_hand(MAYBE_UNUSED cl_platform_id platform)
{
    return skip_test("as it should: %d", TEST_SKIPPED_ITSELF);
}

BEFORE_MAIN(declare_by_hand)
{
    static const struct rule rule = {
        .id = "released_by_hand", .file = __FILE__, .reach = REACH_FILE, .spec = "api#valid-usage", .text = "A rule."
    };
    static const struct test test = { .name = CLCONFORM_SUITE ".by_hand",
                                      .file = __FILE__,
                                      .on_platform = declared_by_hand,
                                      .summary = "A test without the macro" };
    catalog_add_rule(&rule);
    catalog_add_test(&test);
}

PRINTF_LIKE(1, 2) static size_t format_length(const char *format, ...)
{
    return strlen(format);
}

static void list_extension(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_icd", " ");
}

TEST(checks, .summary = "Checks and texts", .queries_only = true, .hosts = HOSTS_NOTHING, .exercises = list_extension)
{
    const enum host hosts[] = { HOSTS_NOTHING, HOSTS_DISCOVERY, HOSTS_ANSWERS, HOSTS_CONTEXT, HOSTS_REQUIRED };
    HOLDS(ARRAY_COUNT(hosts) == 5 && format_length("%d", 1) == 2);
    HOLDS(rule_released_holds.reach == REACH_SUITE && rule_released_anywhere.reach == REACH_ALL);

    cl_ulong units;
    test_error(device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, &units), "reading a number");
    HOLDS(strcmp(current_subject(), "CL_DEVICE_MAX_COMPUTE_UNITS") == 0);
    check(released_advice, units > 0, "%llu", (unsigned long long)units);
    check_rule(&rule_released_anywhere, "table", units > 0, "", "");
    check_error(released_advice, "codes", "two codes", CL_INVALID_VALUE, CL_INVALID_DEVICE, CL_INVALID_VALUE);
    check_passed(&rule_released_advice, "by hand");
    HOLDS(
        check_error_among(&rule_released_advice, "among", "one code", 1, (const cl_int[]){ 1 }, 1, __FILE__, __LINE__));
    HOLDS(check_prerequisite(CL_SUCCESS, "nothing", __FILE__, __LINE__) && !succeeded(CL_BLOCKED, "nothing"));
    HOLDS(is_out_of_resources(CL_OUT_OF_RESOURCES));
    HOLDS(rule_after_error(&rule_released_holds, CL_INVALID_VALUE) == &rule_released_holds);
    HOLDS(rule_claim_unproven.level == SHOULD);

    HOLDS(strcmp(text("%s %s", quoted("a"), error_text(CL_INVALID_VALUE)), "\"a\" CL_INVALID_VALUE") == 0);
    HOLDS(strcmp(version_text(OPENCL_VERSION(3, 0)), "3.0.0") == 0);
    HOLDS(strcmp(token_text("cl_device_local_mem_type", CL_LOCAL), "CL_LOCAL") == 0);
    HOLDS(strcmp(bits_text("cl_device_fp_config", CL_FP_DENORM), "CL_FP_DENORM") == 0);
    log_info("a line of %s", "information");
    log_detail("a detail");
    note_exercised("cl_khr_icd");
    note_minimum(CL_DEVICE_MAX_COMPUTE_UNITS, 1);
    return TEST_PASS;
}

PLATFORM_TEST(fails, .summary = "Fails on purpose")
{
    check_failed(&rule_released_holds, "on_purpose", "this", "that", __FILE__, __LINE__);
    log_error("on purpose");
    return TEST_FAIL;
}

static void do_nothing(MAYBE_UNUSED void *argument)
{
}

TEST(calls, .summary = "Steps, and a function through its pointer", .needs = "CL_VERSION_1_2+cl_khr_command_buffer",
     .alone = true)
{
    double start = host_seconds();
    any_function found;
    test_error(extension_function(device_platform(device), "clRetainCommandBufferKHR", &found), "looking it up");
    cl_int(CL_API_CALL * clRetainCommandBufferKHR)(void *) = (cl_int(CL_API_CALL *)(void *))found;
    if (HOLDS(found != NULL) && attempt_begin("clRetainCommandBufferKHR", "with NULL")) {
        call_enter("clRetainCommandBufferKHR");
        cl_int error = clRetainCommandBufferKHR(NULL);
        call_leave();
        HOLDS(error == CL_INVALID_COMMAND_BUFFER_KHR);
        attempt_end();
    }
    if (HOLDS(attempt_begin_tentatively("several", "at once")))
        attempt_end();
    if (HOLDS(attempt_begin_shared("shared", "by tests")))
        attempt_end();
    HOLDS(host_seconds() >= start);

    on_test_end(do_nothing, scratch(1));
    release_later(do_nothing, NULL);
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, &error);
    test_error(error, "creating a buffer");
    keep_object(buffer);
    own_mem_object(buffer);
    own_event(NULL);
    own_program(NULL);
    return TEST_PASS;
}
