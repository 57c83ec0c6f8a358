#include "testlib.h"

#include <ctype.h>
#include <string.h>

HARNESS_RULE(
    kernel_info_value, .level = MUST, .spec = "api#kernel-info-table",
    .text = "A kernel reports its name, the number of its arguments, its context, its program and its attributes.");
HARNESS_RULE(kernel_info_unclear, .level = SHOULD, .spec = "api#kernel-info-table",
             .text = "A kernel's reference count, which may be stale, should follow its retains and releases. Its "
                     "attributes should be as they were declared, and empty unless it was built from source.");
HARNESS_RULE(kernel_info_protocol, .level = MUST, .spec = "api#clGetKernelInfo",
             .text = INFO_PROTOCOL_TEXT("a kernel"));
HARNESS_RULE(work_group_info_value, .level = MUST, .spec = "api#kernel-workgroup-info-table",
             .text =
                 "A kernel reports a work-group size within the device's, the size that its source requires, and at "
                 "least the local memory that it uses. Only a built-in kernel has a global size.");
HARNESS_RULE(work_group_info_unclear, .level = SHOULD, .spec = "api#kernel-workgroup-info-table",
             .text = "A kernel's preferred multiple should not be 0, and its work-group size should allow the size "
                     "that it requires.");
HARNESS_RULE(work_group_info_protocol, .level = MUST, .spec = "api#clGetKernelWorkGroupInfo",
             .text = INFO_PROTOCOL_TEXT("a kernel's work-groups"));

INFO_SOURCE(kernel_source, clGetKernelInfo, cl_kernel, cl_kernel_info, .value = &rule_kernel_info_value,
            .unclear = &rule_kernel_info_unclear, .protocol = &rule_kernel_info_protocol)

struct info_source kernel_info_source(cl_device_id device, cl_kernel kernel, const char *situation)
{
    return kernel_source(device, kernel, situation);
}

/* An index of 1 asks with a NULL device. */
static cl_int get_work_group_info(const struct info_source *source, cl_uint query, size_t size, void *value,
                                  size_t *size_ret)
{
    return clGetKernelWorkGroupInfo(source->object, source->index ? NULL : source->device, query, size, value,
                                    size_ret);
}

struct info_source work_group_info_source(cl_device_id device, cl_kernel kernel, const char *situation)
{
    static const struct info_rules rules = { .value = &rule_work_group_info_value,
                                             .unclear = &rule_work_group_info_unclear,
                                             .protocol = &rule_work_group_info_protocol };
    return (struct info_source){ "clGetKernelWorkGroupInfo",
                                 "cl_kernel_work_group_info",
                                 &rules,
                                 get_work_group_info,
                                 device,
                                 situation,
                                 .object = kernel };
}

static const char *without_spaces(const char *string)
{
    char *kept = scratch(strlen(string) + 1);
    for (char *end = kept; *string; string++) {
        if (!isspace((unsigned char)*string))
            *end++ = *string;
    }
    return kept;
}

/* A driver may add attributes of its own, and the text fixes no order. */
static bool has_attributes(const char *reported, const char *declared)
{
    reported = without_spaces(reported);
    for (const char *at = declared; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        if (!strstr(reported, text("%.*s", (int)length, at)))
            return false;
        at += length;
    }
    return true;
}

static void check_work_groups(struct info_source source, const struct kernel_state *state, const char *file, int line)
{
    const size_t *required = state->required_size;
    struct answer largest;
    check_info_at(
        source,
        INFO_ROWS(
            { CL_KERNEL_WORK_GROUP_SIZE, EXPECT_AT_LEAST(size_t, 1), .into = &largest },
            { CL_KERNEL_WORK_GROUP_SIZE, EXPECT_AT_LEAST(size_t, required[0] * required[1] * required[2]),
              .unclear = true, .left_out = !required[0] },
            { CL_KERNEL_COMPILE_WORK_GROUP_SIZE, EXPECT_ARRAY(size_t, required, 3), .left_out = state->is_built_in },
            { CL_KERNEL_LOCAL_MEM_SIZE, EXPECT_AT_LEAST(cl_ulong, state->local_memory) },
            { CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, EXPECT_ANY(size_t), .since = "CL_VERSION_1_1" },
            { CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, EXPECT_AT_LEAST(size_t, 1), .since = "CL_VERSION_1_1",
              .unclear = true },
            { CL_KERNEL_PRIVATE_MEM_SIZE, EXPECT_ANY(cl_ulong), .since = "CL_VERSION_1_1" },
            { CL_KERNEL_GLOBAL_WORK_SIZE, EXPECT_ANY(size_t[3]), .left_out = !state->is_built_in },
            /* Older editions gave a custom device's kernels one too. */
            { CL_KERNEL_GLOBAL_WORK_SIZE, EXPECT_REFUSAL(CL_INVALID_VALUE), .since = "CL_VERSION_1_2",
              .left_out = state->is_built_in || (device_type(source.device) & CL_DEVICE_TYPE_CUSTOM) }),
        file, line);
    if (!largest.bytes)
        return;
    cl_ulong limit = device_fact(source.device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const char *subject = "CL_KERNEL_WORK_GROUP_SIZE:above_device";
    if (answer_element(largest, 0) <= limit)
        check_passed(&rule_work_group_info_value, subject);
    else
        check_failed(&rule_work_group_info_value, subject,
                     text("at most CL_DEVICE_MAX_WORK_GROUP_SIZE for %s", source.situation),
                     text("%llu, with a limit of %llu", (unsigned long long)answer_element(largest, 0),
                          (unsigned long long)limit),
                     file, line);
}

void check_kernel_at(struct test_env env, cl_program program, cl_kernel kernel, struct kernel_state state,
                     const char *file, int line)
{
    struct info_source source = kernel_source(env.device, kernel, state.situation);
    struct answer attributes;
    source.variant = state.variant;
    check_info_at(
        source,
        INFO_ROWS({ CL_KERNEL_FUNCTION_NAME, EXPECT_STRING(state.name) },
                  { CL_KERNEL_NUM_ARGS, EXPECT(cl_uint, state.argument_count), .left_out = state.is_built_in },
                  { CL_KERNEL_NUM_ARGS, EXPECT_ANY(cl_uint), .left_out = !state.is_built_in },
                  { CL_KERNEL_CONTEXT, EXPECT(cl_context, env.context) },
                  { CL_KERNEL_PROGRAM, EXPECT(cl_program, program) },
                  { CL_KERNEL_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true },
                  { CL_KERNEL_ATTRIBUTES, EXPECT_ANY_STRING, .since = "CL_VERSION_1_2", .into = &attributes },
                  { CL_KERNEL_ATTRIBUTES, EXPECT_STRING(""), .since = "CL_VERSION_1_2", .unclear = true,
                    .left_out = state.attributes != NULL }),
        file, line);
    if (attributes.bytes && state.attributes) {
        const char *subject = text("CL_KERNEL_ATTRIBUTES:%s", state.variant);
        if (has_attributes(attributes.bytes, state.attributes))
            check_passed(&rule_kernel_info_value, subject);
        else
            check_failed(&rule_kernel_info_value, subject, text("%s for %s", quoted(state.attributes), state.situation),
                         quoted(attributes.bytes), file, line);
    }

    source = work_group_info_source(env.device, kernel, state.situation);
    source.variant = state.variant;
    check_work_groups(source, &state, file, line);
    if (state.also_without_device) {
        source.index = 1;
        source.situation = text("%s, asked with a NULL device", state.situation);
        source.variant = "null_device";
        check_work_groups(source, &state, file, line);
    }
}
