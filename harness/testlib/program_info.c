#include "testlib.h"

#include <string.h>

HARNESS_RULE(program_info_value, .level = MUST, .spec = "api#program-info-table",
             .text =
                 "A program reports its context, devices, source or IL, binaries and kernels. Without an executable, "
                 "a query of its kernels gives CL_INVALID_PROGRAM_EXECUTABLE.");
HARNESS_RULE(program_info_unclear, .level = SHOULD, .spec = "api#program-info-table",
             .text =
                 "Where the text leaves room, a program should give the likely answer: a reference count that follows "
                 "its retains, an empty string for no source, and no binary after a failed build.");
HARNESS_RULE(program_info_protocol, .level = MUST, .spec = "api#clGetProgramInfo",
             .text = INFO_PROTOCOL_TEXT("a program"));
HARNESS_RULE(build_info_value, .level = MUST, .spec = "api#program-build-info-table",
             .text = "A program reports the status, the options, the log and the type of binary of its last build, "
                     "compilation or link for a device.");
HARNESS_RULE(build_info_unclear, .level = SHOULD, .spec = "api#program-build-info-table",
             .text = "Where the text leaves room, a build should give the likely answer: its options with their white "
                     "space, a log after a failure, and the type of a binary that is loaded and not yet built.");
HARNESS_RULE(build_info_protocol, .level = MUST, .spec = "api#clGetProgramBuildInfo",
             .text = INFO_PROTOCOL_TEXT("a build"));

INFO_SOURCE(program_source, clGetProgramInfo, cl_program, cl_program_info, .value = &rule_program_info_value,
            .unclear = &rule_program_info_unclear, .protocol = &rule_program_info_protocol)

struct info_source program_info_source(cl_device_id device, cl_program program, const char *situation)
{
    return program_source(device, program, situation);
}

static cl_int get_build_info(const struct info_source *source, cl_uint query, size_t size, void *value,
                             size_t *size_ret)
{
    return clGetProgramBuildInfo(source->object, source->device, query, size, value, size_ret);
}

struct info_source build_info_source(cl_device_id device, cl_program program, const char *situation)
{
    static const struct info_rules rules = { .value = &rule_build_info_value,
                                             .unclear = &rule_build_info_unclear,
                                             .protocol = &rule_build_info_protocol };
    return (struct info_source){
        "clGetProgramBuildInfo", "cl_program_build_info", &rules, get_build_info, device, situation, .object = program
    };
}

/* The state, and the place in the test that findings name. */
struct judging {
    const struct program_state *state;
    const char *file;
    int line;
};

static void judge(const struct judging *at, const struct rule *rule, const char *query, bool passed,
                  const char *expected, const char *actual)
{
    const char *subject = text("%s:%s", query, at->state->variant);
    if (passed)
        check_passed(rule, subject);
    else
        check_failed(rule, subject, text("%s for %s", expected, at->state->situation), actual, at->file, at->line);
}

static size_t count_pieces(const char *list, const char *piece, size_t length)
{
    size_t count = 0;
    for (const char *at = list; *at; at += *at == ';') {
        size_t own_length = strcspn(at, ";");
        count += own_length > 0 && (!piece || (own_length == length && strncmp(at, piece, length) == 0));
        at += own_length;
    }
    return count;
}

static bool same_names(const char *expected, const char *actual)
{
    for (const char *at = expected; *at; at += *at == ';') {
        size_t length = strcspn(at, ";");
        if (count_pieces(actual, at, length) != 1)
            return false;
        at += length;
    }
    return count_pieces(expected, NULL, 0) == count_pieces(actual, NULL, 0);
}

static void check_kernel_list(const struct judging *at, struct info_source source)
{
    const struct program_state *state = at->state;
    const cl_int none = CL_INVALID_PROGRAM_EXECUTABLE;
    struct answer names;
    /* Whether an executable that is loaded and not yet built counts as built is left open. */
    if (state->origin == FROM_BINARY && state->status == CL_BUILD_NONE &&
        state->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return;
    /* A device without constructors may say so in any state. */
    check_info_at(
        source,
        INFO_ROWS({ CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, EXPECT(cl_bool, CL_FALSE), .since = "CL_VERSION_2_2",
                    .or_error = state->kernel_names && state->origin != FROM_BUILT_INS ? CL_SUCCESS : none },
                  { CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, EXPECT(cl_bool, CL_FALSE), .since = "CL_VERSION_2_2",
                    .or_error = state->kernel_names && state->origin != FROM_BUILT_INS ? CL_SUCCESS : none }),
        at->file, at->line);
    if (!state->kernel_names) {
        check_info_at(source,
                      INFO_ROWS({ CL_PROGRAM_NUM_KERNELS, EXPECT_REFUSAL(none), .since = "CL_VERSION_1_2" },
                                { CL_PROGRAM_KERNEL_NAMES, EXPECT_REFUSAL(none), .since = "CL_VERSION_1_2" }),
                      at->file, at->line);
        return;
    }
    bool unclear = state->origin == FROM_BUILT_INS;
    check_info_at(source,
                  INFO_ROWS({ CL_PROGRAM_NUM_KERNELS, EXPECT(size_t, count_pieces(state->kernel_names, NULL, 0)),
                              .since = "CL_VERSION_1_2", .unclear = unclear },
                            { CL_PROGRAM_KERNEL_NAMES, EXPECT_ANY_STRING, .since = "CL_VERSION_1_2", .unclear = unclear,
                              .into = &names }),
                  at->file, at->line);
    if (names.bytes)
        judge(at, &rule_program_info_value, "CL_PROGRAM_KERNEL_NAMES", same_names(state->kernel_names, names.bytes),
              text("%s in any order", quoted(state->kernel_names)), quoted(names.bytes));
}

static void check_source(const struct judging *at, struct info_source source)
{
    const struct program_state *state = at->state;
    struct answer kept;
    check_info_at(
        source,
        INFO_ROWS({ CL_PROGRAM_SOURCE, EXPECT_STRING(state->source), .left_out = state->origin != FROM_SOURCE },
                  { CL_PROGRAM_SOURCE, EXPECT_ANY_ARRAY(char), .left_out = state->origin == FROM_SOURCE,
                    .unclear = state->origin == FROM_LINKING, .into = &kept },
                  { CL_PROGRAM_IL, EXPECT_ARRAY(char, state->il, state->il_size), .name = "CL_PROGRAM_IL",
                    .since = "CL_VERSION_2_1,cl_khr_il_program", .unclear = state->origin == FROM_LINKING }),
        at->file, at->line);
    if (!kept.bytes || state->origin == FROM_LINKING)
        return;
    const char *string = kept.bytes;
    judge(at, &rule_program_info_unclear, "CL_PROGRAM_SOURCE", kept.size > 0, "at least a terminator", "a size of 0");
    judge(at, &rule_program_info_value, "CL_PROGRAM_SOURCE",
          (kept.size == 0 || memchr(string, '\0', kept.size)) &&
              (!*string || !state->source || strcmp(string, state->source) == 0),
          "an empty string or its source, with a terminator", quoted(string));
}

static void check_binary_size(const struct judging *at, struct info_source source)
{
    const struct program_state *state = at->state;
    bool has_binary = state->type != CL_PROGRAM_BINARY_TYPE_NONE;
    bool is_open = state->origin == FROM_BUILT_INS;
    check_info_at(source,
                  INFO_ROWS({ CL_PROGRAM_BINARY_SIZES, EXPECT_ANY(size_t), .left_out = !is_open },
                            { CL_PROGRAM_BINARY_SIZES, EXPECT_AT_LEAST(size_t, 1), .left_out = is_open || !has_binary },
                            { CL_PROGRAM_BINARY_SIZES, EXPECT(size_t, 0), .left_out = is_open || has_binary,
                              .unclear = state->status == CL_BUILD_ERROR || state->origin == FROM_IL }),
                  at->file, at->line);
}

static bool same_words(const char *left, const char *right)
{
    static const char spaces[] = " \t\r\n";
    for (;;) {
        left += strspn(left, spaces);
        right += strspn(right, spaces);
        size_t length = strcspn(left, spaces);
        if (length != strcspn(right, spaces) || strncmp(left, right, length) != 0)
            return false;
        if (length == 0)
            return true;
        left += length;
        right += length;
    }
}

static void check_build(const struct judging *at, struct info_source source)
{
    const struct program_state *state = at->state;
    bool is_new = state->status == CL_BUILD_NONE;
    bool is_open = state->origin == FROM_BUILT_INS;
    bool type_is_unclear = state->status == CL_BUILD_ERROR ||
                           (is_new && (state->origin == FROM_IL || state->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE));
    struct answer options;
    struct answer log;
    check_info_at(source,
                  INFO_ROWS({ CL_PROGRAM_BUILD_STATUS, EXPECT(cl_build_status, state->status), .left_out = is_open },
                            { CL_PROGRAM_BUILD_STATUS, EXPECT_ANY(cl_build_status), .left_out = !is_open },
                            { CL_PROGRAM_BUILD_OPTIONS, EXPECT_ANY_STRING, .into = &options },
                            { CL_PROGRAM_BUILD_LOG, EXPECT_STRING(""), .left_out = !is_new || is_open },
                            { CL_PROGRAM_BUILD_LOG, EXPECT_ANY_STRING, .left_out = is_new && !is_open, .into = &log },
                            { CL_PROGRAM_BINARY_TYPE, EXPECT(cl_program_binary_type, state->type),
                              .since = "CL_VERSION_1_2", .left_out = is_open, .unclear = type_is_unclear },
                            { CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, EXPECT_ANY(size_t),
                              .since = "CL_VERSION_2_0", .unclear = !state->kernel_names || is_open }),
                  at->file, at->line);
    const char *given = state->options ? state->options : "";
    if (options.bytes) {
        bool same = same_words(given, options.bytes);
        judge(at, &rule_build_info_value, "CL_PROGRAM_BUILD_OPTIONS", same, quoted(given), quoted(options.bytes));
        if (same)
            judge(at, &rule_build_info_unclear, "CL_PROGRAM_BUILD_OPTIONS", strcmp(given, options.bytes) == 0,
                  quoted(given), quoted(options.bytes));
    }
    if (log.bytes && state->status == CL_BUILD_ERROR)
        judge(at, &rule_build_info_unclear, "CL_PROGRAM_BUILD_LOG", *(const char *)log.bytes, "a log that says why",
              "an empty string");
}

void check_program_at(struct test_env env, cl_program program, struct program_state state, const char *file, int line)
{
    const struct judging at = { &state, file, line };
    struct info_source source = program_source(env.device, program, state.situation);
    struct info_source build = build_info_source(env.device, program, state.situation);
    source.variant = build.variant = state.variant;
    check_info_at(source,
                  INFO_ROWS({ CL_PROGRAM_CONTEXT, EXPECT(cl_context, env.context) },
                            { CL_PROGRAM_NUM_DEVICES, EXPECT(cl_uint, 1) },
                            { CL_PROGRAM_DEVICES, EXPECT_ARRAY(cl_device_id, &env.device, 1) },
                            { CL_PROGRAM_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true }),
                  file, line);
    check_source(&at, source);
    check_kernel_list(&at, source);
    check_build(&at, build);
    if (!state.binary_is_expensive)
        check_binary_size(&at, source);
}
