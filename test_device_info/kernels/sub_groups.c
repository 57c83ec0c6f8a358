/* What a kernel says about its sub-groups, held against what it sees when it runs. */
#include "kernel_program.h"
#include "support/optional_features.h"

#include <string.h>

RULE(sub_group_info_value, .level = MUST, .spec = "api#kernel-sub-group-info-table",
     .text =
         "A kernel reports the size and the number of sub-groups that a local size gives it, and a local size of one "
         "dimension, with 1 in the others, that gives a number of them, or zeros if none does.");
RULE(sub_group_info_protocol, .level = MUST, .spec = "api#clGetKernelSubGroupInfo",
     .text = INFO_PROTOCOL_TEXT("a kernel's sub-groups"));

#define LOCAL_SIZE "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT"

typedef cl_int(CL_API_CALL *getter)(cl_kernel, cl_device_id, cl_uint, size_t, const void *, size_t, void *, size_t *);

struct asking {
    struct test_env env;
    cl_kernel kernel;
    bool by_extension;
};

static cl_int get_sub_group_info(const struct info_source *source, cl_uint query, size_t size, void *value,
                                 size_t *size_ret)
{
    getter get = source->index ? clGetKernelSubGroupInfoKHR : clGetKernelSubGroupInfo;
    return get(source->object, source->device, query, source->input_size, source->input, size, value, size_ret);
}

static struct info_source source_of(struct asking asking, const size_t *input, size_t count, const char *situation)
{
    static const struct info_rules rules = { .value = &rule_sub_group_info_value,
                                             .protocol = &rule_sub_group_info_protocol };
    return (struct info_source){ asking.by_extension ? "clGetKernelSubGroupInfoKHR" : "clGetKernelSubGroupInfo",
                                 "cl_kernel_sub_group_info",
                                 &rules,
                                 get_sub_group_info,
                                 asking.env.device,
                                 situation,
                                 asking.by_extension ? "KHR" : NULL,
                                 asking.kernel,
                                 asking.by_extension,
                                 input,
                                 count * sizeof *input };
}

/* What the kernel sees: the size of its first sub-group, their number, and their largest size. */
static struct test_outcome run_with(struct asking asking, const size_t local[3], cl_uint dimensions, cl_uint seen[3])
{
    struct launch launch = { &DATA_ARGUMENT(seen, 3 * sizeof *seen), 1, .dimensions = dimensions };
    memcpy(launch.global, local, sizeof launch.global);
    memcpy(launch.local, local, sizeof launch.local);
    TRY(run_launch(asking.env, asking.kernel, launch));
    exchange_byte_order(asking.env.device, seen, sizeof *seen, 3);
    return OUTCOME_OK;
}

static void check_range(struct asking asking, const size_t local[3], cl_uint dimensions, const cl_uint seen[3])
{
    /* Some drivers name a size that the work-group does not fill, and others the largest that it has. */
    struct answer largest;
    const char *situation = text("a local size in %u dimension%s", dimensions, dimensions > 1 ? "s" : "");
    check_info(source_of(asking, local, dimensions, situation),
               INFO_ROWS({ CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, EXPECT_AT_LEAST(size_t, seen[0]),
                           .name = "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", .into = &largest },
                         { CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, EXPECT(size_t, seen[1]),
                           .name = "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE" }));
    if (largest.bytes)
        check_that(sub_group_info_value, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:too_large",
                   answer_element(largest, 0) <= seen[2] || seen[1] == 1,
                   text("at most get_max_sub_group_size() for %s", situation), "a larger size");
}

/* The size of the buffer says how many dimensions are asked for, so the usual protocol does not apply. */
static struct test_outcome local_size_for(struct asking asking, size_t count, size_t dimensions, size_t local[3])
{
    size_t answer[4];
    size_t size = 0;
    memset(answer, 0xA5, sizeof answer);
    const size_t unwritten = answer[0];
    TRY(clGetKernelSubGroupInfo(asking.kernel, asking.env.device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                sizeof count, &count, dimensions * sizeof *answer, answer, &size));
    if (size != dimensions * sizeof *answer)
        return WRONG("a size of %zu bytes for %zu dimensions", size, dimensions);
    for (size_t i = 0; i < ARRAY_COUNT(answer); i++) {
        if (i < dimensions && answer[i] == unwritten)
            return WRONG("element %zu of %zu was not stored", i, dimensions);
        if (i > 0 && answer[i] != (i < dimensions ? answer[0] != 0 : unwritten))
            return i < dimensions ? WRONG("element %zu of %zu is not %d", i, dimensions, answer[0] != 0)
                                  : WRONG("a write past %zu elements", dimensions);
    }
    local[0] = answer[0];
    local[1] = local[2] = 1;
    return OUTCOME_OK;
}

static struct test_outcome local_size_gives(struct asking asking, size_t count, bool is_possible, bool must_be_possible)
{
    size_t local[3] = { 0 };
    size_t counted = 0;
    for (size_t dimensions = 3; dimensions > 0; dimensions--)
        TRY(local_size_for(asking, count, dimensions, local));
    if (local[0] == 0)
        return must_be_possible ? WRONG("zeros") : OUTCOME_OK;
    if (!is_possible)
        return WRONG("a local size");
    if (local[0] % count != 0)
        return WRONG("a local size that leaves a partial sub-group");
    TRY(clGetKernelSubGroupInfo(asking.kernel, asking.env.device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof *local,
                                local, sizeof counted, &counted, NULL));
    return counted == count ? OUTCOME_OK
                            : WRONG("a local size for which CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE is another number");
}

static struct test_outcome division_of(struct asking asking, const size_t *local, size_t dimensions, size_t *count,
                                       size_t *size)
{
    const struct info_source source = source_of(asking, local, dimensions, "");
    TRY(get_sub_group_info(&source, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof *count, count, NULL));
    return outcome_of(get_sub_group_info(&source, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof *size, size, NULL));
}

/* Whether the driver itself names a work-group of one dimension that has this many, all full. */
static bool some_size_gives(struct asking asking, size_t count, size_t longest_row)
{
    for (size_t local = 1; local <= longest_row && local != 0; local *= 2) {
        size_t counted = 0;
        size_t size = 0;
        if (division_of(asking, &local, 1, &counted, &size).kind == OUTCOME_SUCCEEDED && counted == count &&
            size == local / count)
            return true;
    }
    return false;
}

static void check_counts(struct asking asking, size_t largest_group, size_t longest_row, cl_uint seen_count)
{
    struct answer most;
    if (!check_info(source_of(asking, NULL, 0, "a kernel that requires no number of sub-groups"),
                    INFO_ROWS({ CL_KERNEL_MAX_NUM_SUB_GROUPS, EXPECT_AT_LEAST(size_t, seen_count), .into = &most },
                              { CL_KERNEL_COMPILE_NUM_SUB_GROUPS, EXPECT(size_t, 0) })))
        return;
    check_that(sub_group_info_value, "CL_KERNEL_MAX_NUM_SUB_GROUPS:above_device",
               answer_element(most, 0) <= device_fact(asking.env.device, CL_DEVICE_MAX_NUM_SUB_GROUPS),
               "at most CL_DEVICE_MAX_NUM_SUB_GROUPS", "more");
    check_outcome(sub_group_info_value, LOCAL_SIZE, "a local size for one sub-group, with 1 in further dimensions",
                  local_size_gives(asking, 1, true, true));
    check_outcome(sub_group_info_value, LOCAL_SIZE ":two", "a local size for two sub-groups, or zeros",
                  local_size_gives(asking, 2, true, false));
    for (size_t count = 2; count <= answer_element(most, 0) && count <= longest_row; count *= 2) {
        if (some_size_gives(asking, count, longest_row) &&
            !check_outcome(sub_group_info_value, LOCAL_SIZE ":several",
                           "a local size for a number of sub-groups that some work-group has",
                           local_size_gives(asking, count, true, true)))
            break;
    }
    check_outcome(sub_group_info_value, LOCAL_SIZE ":too_many",
                  "zeros for more sub-groups than a work-group has work-items",
                  local_size_gives(asking, largest_group + 1, false, false));
}

/* The program also has a kernel that requires `required_size`. */
static void check_intel_queries(struct asking asking, cl_ulong required_size)
{
    cl_program program = NULL;
    check_info(work_group_info_source(asking.env.device, asking.kernel, "a small kernel"),
               INFO_ROWS({ CL_KERNEL_SPILL_MEM_SIZE_INTEL, EXPECT_ANY(cl_ulong) }));
    check_info(source_of(asking, NULL, 0, "a kernel that requires no size of sub-groups"),
               INFO_ROWS({ CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, EXPECT(size_t, 0) }));
    if (succeeded(clGetKernelInfo(asking.kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL),
                  "finding a kernel's program") &&
        succeeded(new_kernel(program, "sized", &asking.kernel), "creating a kernel"))
        check_info(source_of(asking, NULL, 0, "a kernel with intel_reqd_sub_group_size"),
                   INFO_ROWS({ CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, EXPECT(size_t, (size_t)required_size) }));
}

/* One that cl_intel_required_subgroup_size offers, or 0. */
static cl_ulong size_to_require(cl_device_id device)
{
    struct answer sizes;
    if (!device_has_extension(device, "cl_intel_required_subgroup_size") ||
        record_answer(device_record(device), CL_DEVICE_SUB_GROUP_SIZES_INTEL, &sizes) != CL_SUCCESS || sizes.count == 0)
        return 0;
    return answer_element(sizes, sizes.count / 2);
}

/* However a driver divides a work-group, each work-item is in one sub-group. */
static struct test_outcome covers_work_group(struct asking asking, const size_t local[3], size_t dimensions)
{
    size_t items = local[0] * local[1] * local[2];
    size_t count = 0;
    size_t size = 0;
    TRY(division_of(asking, local, dimensions, &count, &size));
    if (count == 0 || count > items)
        return WRONG("%s", count ? "more sub-groups than work-items" : "no sub-group");
    return size >= (items + count - 1) / count ? OUTCOME_OK : WRONG("too few sub-groups, or too small ones");
}

static bool fits(const size_t local[3], size_t largest, struct answer sizes)
{
    return sizes.count >= 3 && local[0] * local[1] * local[2] <= largest && local[0] <= answer_element(sizes, 0) &&
           local[1] <= answer_element(sizes, 1) && local[2] <= answer_element(sizes, 2);
}

/* These are not run. */
static void check_shapes(struct asking asking, size_t largest, struct answer sizes)
{
    static const size_t shapes[][3] = { { 1, 1, 1 }, { 3, 5, 1 }, { 16, 8, 1 }, { 1, 64, 1 }, { 1, 1, 33 } };
    for (size_t i = 0; i < ARRAY_COUNT(shapes); i++) {
        const size_t *local = shapes[i];
        if (fits(local, largest, sizes))
            check_outcome(sub_group_info_value, text("%s:shapes", source_of(asking, NULL, 0, "").function),
                          text("sub-groups that hold a work-group of %zu x %zu x %zu", local[0], local[1], local[2]),
                          covers_work_group(asking, local,
                                            local[2] > 1   ? 3
                                            : local[1] > 1 ? 2
                                                           : 1));
    }
}

/* The Khronos loader refused a NULL device itself until 2020, and that of CUDA 13 still does. Neither has
   cl_loader_info, whose function ocl-icd gives out only where no platform is named. */
static struct test_outcome excuse_old_loader(struct asking asking, cl_int code)
{
    struct test_outcome outcome = outcome_of(code);
    if (code != CL_INVALID_DEVICE || asking.by_extension ||
        !record_has_extension(platform_record(device_platform(asking.env.device)), "cl_khr_icd") ||
        clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"))
        return outcome;
    return UNPROVEN("%s, which an old ICD loader gives in the driver's place: name a newer one with --opencl-library",
                    outcome.seen);
}

static void check_errors(struct asking asking)
{
    getter get = asking.by_extension ? clGetKernelSubGroupInfoKHR : clGetKernelSubGroupInfo;
    const char *function = source_of(asking, NULL, 0, "").function;
    const cl_uint query = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    cl_device_id device = asking.env.device;
    size_t local = 1;
    size_t value;
    expect_error(kernel_errors, text("%s:null_input", function), "NULL for the local size",
                 get(asking.kernel, device, query, sizeof local, NULL, sizeof value, &value, NULL), CL_INVALID_VALUE);
    expect_error(kernel_errors, text("%s:input_size", function), "an input of 0 bytes",
                 get(asking.kernel, device, query, 0, &local, sizeof value, &value, NULL), CL_INVALID_VALUE);
    expect_error(kernel_errors, text("%s:null", function), "a NULL kernel",
                 get(NULL, device, query, sizeof local, &local, sizeof value, &value, NULL), CL_INVALID_KERNEL);
    check_outcome(
        sub_group_info_value, text("%s:null_device", function), "a NULL device, where the kernel has one",
        excuse_old_loader(asking, get(asking.kernel, NULL, query, sizeof local, &local, sizeof value, &value, NULL)));
}

static struct test_outcome needs_sub_groups(struct test_env *env)
{
    TRY(needs_compiler(env));
    bool in_language = device_has_extension(env->device, "cl_intel_subgroups") ||
                       (device_newest_c_version(env->device) >= OPENCL_VERSION(2, 0) &&
                        (device_has_extension(env->device, "cl_khr_subgroups") ||
                         (device_version(env->device) >= OPENCL_VERSION(3, 0) &&
                          feature_support(device_record(env->device), SUB_GROUPS) == SUPPORT_PRESENT)));
    return in_language ? OUTCOME_OK : SKIPPED("the device has no sub-groups in OpenCL C");
}

TEST(sub_group_info, .needs = "CL_VERSION_2_1,cl_khr_subgroups,cl_intel_subgroups", .setup = needs_sub_groups,
     .cost = 3, .summary = "Each query of a kernel's sub-groups agrees with what the kernel sees")
{
    static const char source[] = "#ifdef cl_khr_subgroups\n"
                                 "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                                 "#endif\n"
                                 "kernel void test(global uint *seen)\n"
                                 "{\n"
                                 "    if (get_sub_group_id() > 0 || get_sub_group_local_id() > 0) return;\n"
                                 "    seen[0] = get_sub_group_size();\n"
                                 "    seen[1] = get_num_sub_groups();\n"
                                 "    seen[2] = get_max_sub_group_size();\n"
                                 "}\n";
    struct asking core = { .env = test_env };
    size_t largest = 0;
    struct answer sizes;
    cl_ulong required_size = size_to_require(device);
    const char *sized =
        text("kernel __attribute__((intel_reqd_sub_group_size(%llu))) void sized(global uint *out) { *out = 1; }\n",
             (unsigned long long)required_size);
    test_error(build_kernel(test_env, text("%s%s", source, required_size ? sized : ""), &core.kernel),
               "building a kernel with sub-groups");
    test_error(clGetKernelWorkGroupInfo(core.kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL),
               "reading its work-group size");
    test_error(record_answer(device_record(device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes),
               "reading the sizes of work-groups");
    struct asking extension = { test_env, core.kernel, true };
    bool has_core = device_version(device) >= OPENCL_VERSION(2, 1) &&
                    feature_support(device_record(device), SUB_GROUPS) == SUPPORT_PRESENT;
    bool has_extension = device_has_extension(device, "cl_khr_subgroups") && can_call("clGetKernelSubGroupInfoKHR");
    if (!has_core && !has_extension)
        return skip_test("the device has no query of sub-groups");

    /* The first leaves a partial sub-group for most sizes. */
    static const size_t ranges[][3] = { { 67, 1, 1 }, { 8, 4, 2 }, { 1, 1, 1 } };
    cl_uint most_seen = 0;
    for (size_t i = 0; i < ARRAY_COUNT(ranges) && (i < 2 || !most_seen); i++) {
        const size_t *local = ranges[i];
        cl_uint dimensions = local[1] > 1 ? 3 : 1;
        cl_uint seen[3] = { 0 };
        if (!fits(local, largest, sizes))
            continue;
        test_error(run_with(core, local, dimensions, seen), "running a kernel with sub-groups");
        most_seen = seen[1] > most_seen ? seen[1] : most_seen;
        if (has_core)
            check_range(core, local, dimensions, seen);
        if (has_extension)
            check_range(extension, local, dimensions, seen);
    }
    check_shapes(has_core ? core : extension, largest, sizes);
    if (has_core) {
        size_t widest = sizes.count ? (size_t)answer_element(sizes, 0) : 0;
        check_counts(core, largest, widest < largest ? widest : largest, most_seen);
        check_errors(core);
    }
    if (has_extension)
        check_errors(extension);
    if (required_size)
        check_intel_queries(has_core ? core : extension, required_size);
    return TEST_PASS;
}
