/* Work-group and work-item sizes, and work-groups that are not uniform. */
#include "support/claims.h"

RULE(work_size_enforced, .level = MUST, .spec = "api#clEnqueueNDRangeKernel",
     .text = "A range with too many dimensions, or with too large a work-group, is refused with the specified error.");
SHARED_RULE(
    kernel_limit_within_device, .level = MUST, .spec = "api#CL_KERNEL_WORK_GROUP_SIZE",
    .text = "A kernel allows at least one work-item, and no more work-items or sub-groups than its device does. One "
            "that runs uses no more local memory than the device has.");

enum { AXES = 3, MOST_DIMENSIONS = 64 };

struct shape {
    size_t size[AXES];
};

struct launcher {
    struct test_env env;
    cl_kernel kernel;
    cl_uint dimensions;
    struct shape widest; /* along each axis */
    size_t device_items;
    size_t kernel_items;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t volume(struct shape shape)
{
    return shape.size[0] * shape.size[1] * shape.size[2];
}

static struct shape line(size_t axis, size_t length)
{
    struct shape shape = { { 1, 1, 1 } };
    shape.size[axis] = length;
    return shape;
}

/* The kernel reports the first `room` work-items into `out`. */
static cl_int launch(const struct launcher *launcher, cl_uint dimensions, struct shape range, struct shape group,
                     size_t room, cl_mem *out)
{
    struct test_env env = launcher->env;
    size_t global[MOST_DIMENSIONS + 1];
    size_t local[MOST_DIMENSIONS + 1];
    for (size_t i = 0; i < ARRAY_COUNT(global); i++) {
        global[i] = i < AXES ? range.size[i] : 1;
        local[i] = i < AXES ? group.size[i] : 1;
    }
    size_t size = (2 * room + 1) * sizeof(cl_uint);
    cl_uint *words = scratch(size);
    words[0] = (cl_uint)room;
    exchange_byte_order(env.device, words, sizeof *words, 1);
    if (!succeeded(new_buffer(env, size, words, out), "creating a small buffer") ||
        !succeeded(clSetKernelArg(launcher->kernel, 0, sizeof(cl_mem), out), "passing it"))
        return CL_BLOCKED;
    return clEnqueueNDRangeKernel(env.queue, launcher->kernel, dimensions, NULL, global, local, 0, NULL, NULL);
}

/* The range is one group, or a line of them. */
static struct test_outcome run_groups(const struct launcher *launcher, struct shape range, struct shape group)
{
    size_t items = volume(range);
    size_t full = volume(group);
    cl_uint *words = scratch(2 * items * sizeof *words);
    cl_mem out;
    TRY(launch(launcher, launcher->dimensions, range, group, items, &out));
    TRY(clEnqueueReadBuffer(launcher->env.queue, out, CL_TRUE, sizeof *words, 2 * items * sizeof *words, words, 0, NULL,
                            NULL));
    exchange_byte_order(launcher->env.device, words, sizeof *words, 2 * items);
    for (size_t i = 0; i < items; i++) {
        size_t size = least(full, items - i / full * full);
        if (words[2 * i] != size || words[2 * i + 1] != i % full)
            return WRONG("with groups of %zu x %zu x %zu, work-item %zu is number %u of %u, not %zu of %zu",
                         group.size[0], group.size[1], group.size[2], i, words[2 * i + 1], words[2 * i], i % full,
                         size);
    }
    return OUTCOME_OK;
}

static cl_int enqueue_only(const struct launcher *launcher, cl_uint dimensions, struct shape range, struct shape group)
{
    cl_mem out;
    return launch(launcher, dimensions, range, group, 0, &out);
}

static void check_largest_groups(const struct launcher *launcher)
{
    struct test_env env = launcher->env;
    size_t items = limit_within(env, CL_DEVICE_MAX_WORK_GROUP_SIZE, least(launcher->kernel_items, MOST_GROUP_ITEMS),
                                "CL_KERNEL_WORK_GROUP_SIZE or the time of a test allows no more");
    struct shape full = { { 1, 1, 1 } };
    for (size_t axis = 0; axis < AXES; axis++)
        full.size[axis] = least(launcher->widest.size[axis], items / volume(full));
    if (!check_limit(env, CL_DEVICE_MAX_WORK_GROUP_SIZE, "the largest work-group", run_groups(launcher, full, full)))
        return;
    for (size_t axis = 0; axis < AXES; axis++) {
        struct shape group = line(axis, least(launcher->widest.size[axis], items));
        if (!check_limit(env, CL_DEVICE_MAX_WORK_ITEM_SIZES, text("the longest work-group in dimension %zu", axis),
                         run_groups(launcher, group, group)))
            return;
    }
}

/* A group that breaks two limits may get the error of either. */
static void refuse_group(const struct launcher *launcher, const char *subject, const char *step, struct shape group)
{
    bool too_wide = false;
    for (size_t axis = 0; axis < AXES; axis++)
        too_wide |= group.size[axis] > launcher->widest.size[axis];
    bool too_many = volume(group) > launcher->kernel_items;
    expect_error(work_size_enforced, subject, step,
                 TOO_LARGE(enqueue_only(launcher, launcher->dimensions, group, group)),
                 too_wide ? CL_INVALID_WORK_ITEM_SIZE : CL_INVALID_WORK_GROUP_SIZE,
                 too_wide && too_many ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS);
}

static void refuse_larger_groups(const struct launcher *launcher)
{
    struct test_env env = launcher->env;
    if (launcher->device_items < MOST_GROUP_ITEMS)
        refuse_group(launcher, "CL_DEVICE_MAX_WORK_GROUP_SIZE", "a work-group just past the device's limit",
                     (struct shape){ { launcher->device_items / 2 + 1, 2, 1 } });
    /* OpenCL 1.x ties the error to the device's limit alone. */
    if (launcher->kernel_items < least(launcher->device_items, MOST_GROUP_ITEMS) &&
        device_version(env.device) >= OPENCL_VERSION(2, 0))
        refuse_group(launcher, "CL_KERNEL_WORK_GROUP_SIZE", "a work-group one past the kernel's limit",
                     line(0, launcher->kernel_items + 1));
    for (size_t axis = 0; axis < AXES; axis++) {
        if (launcher->widest.size[axis] < MOST_GROUP_ITEMS)
            refuse_group(launcher, "CL_DEVICE_MAX_WORK_ITEM_SIZES",
                         text("a work-group one too long in dimension %zu", axis),
                         line(axis, launcher->widest.size[axis] + 1));
    }
    if (launcher->dimensions == device_fact(env.device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS))
        expect_error(work_size_enforced, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", "one dimension too many",
                     enqueue_only(launcher, launcher->dimensions + 1, line(0, 1), line(0, 1)),
                     CL_INVALID_WORK_DIMENSION);
}

static void check_uneven_range(const struct launcher *launcher)
{
    struct test_env env = launcher->env;
    const char *subject = "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT";
    const char *step = "a range that the work-group does not divide";
    if (least(launcher->kernel_items, launcher->widest.size[0]) < 2)
        return;
    if (CL_VERSION_MAJOR(device_version(env.device)) != 2 &&
        !device_fact(env.device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT))
        expect_error(absent_capability_refused, subject, step, enqueue_only(launcher, 1, line(0, 5), line(0, 2)),
                     CL_INVALID_WORK_GROUP_SIZE);
    else if (device_newest_c_version(env.device) >= OPENCL_VERSION(2, 0))
        check_outcome(capability_works, subject, step, run_groups(launcher, line(0, 5), line(0, 2)));
}

static void check_sub_group_count(const struct launcher *launcher)
{
    cl_device_id device = launcher->env.device;
    cl_ulong limit = device_fact(device, CL_DEVICE_MAX_NUM_SUB_GROUPS);
    size_t count = 0;
    if (limit > 0 && succeeded(clGetKernelSubGroupInfo(launcher->kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL,
                                                       sizeof count, &count, NULL),
                               "asking for a kernel's most sub-groups"))
        check_that(kernel_limit_within_device, "CL_DEVICE_MAX_NUM_SUB_GROUPS", count >= 1 && count <= limit,
                   text("CL_KERNEL_MAX_NUM_SUB_GROUPS from 1 to %llu", (unsigned long long)limit), text("%zu", count));
}

TEST(work_group_limits, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "The largest work-groups run in each dimension, and larger are refused")
{
    struct launcher launcher = { .env = test_env };
    launcher.dimensions = (cl_uint)limit_within(test_env, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, MOST_DIMENSIONS,
                                                "the test has room for no more");
    launcher.device_items = (size_t)device_fact(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    struct answer sizes;
    test_error(record_answer(device_record(device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes), "reading work-item sizes");
    for (size_t axis = 0; axis < least(AXES, sizes.count); axis++)
        launcher.widest.size[axis] = least((size_t)answer_element(sizes, axis), MOST_GROUP_ITEMS);
    if (launcher.dimensions < AXES || launcher.device_items == 0 ||
        least(launcher.widest.size[0], least(launcher.widest.size[1], launcher.widest.size[2])) == 0)
        return skip_test("the device reports no three-dimensional work-group");

    if (!plain_kernel(test_env, "report_groups", &launcher.kernel))
        return TEST_PASS;
    test_error(clGetKernelWorkGroupInfo(launcher.kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
                                        &launcher.kernel_items, NULL),
               "asking for a kernel's largest work-group");
    if (!check_that(kernel_limit_within_device, "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                    launcher.kernel_items >= 1 && launcher.kernel_items <= launcher.device_items,
                    text("CL_KERNEL_WORK_GROUP_SIZE from 1 to %zu", launcher.device_items),
                    text("%zu", launcher.kernel_items)))
        return TEST_PASS;

    check_sub_group_count(&launcher);
    check_largest_groups(&launcher);
    refuse_larger_groups(&launcher);
    check_uneven_range(&launcher);
    return TEST_PASS;
}
