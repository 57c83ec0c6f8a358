/* Global offsets and sizes that do not fit 31 or 32 bits, and more work-groups than fit 16. */
#include "support/claims.h"

RULE(large_grid_works, .level = MUST, .spec = "api#clEnqueueNDRangeKernel",
     .text = "A kernel runs with any global size and offset whose sum fits the device's size_t, and its work-items "
             "get their whole IDs.");

enum { AXES = 3, FEWEST_ITEMS = 1 << 16, MOST_SECONDS = 4 };

/* Every launch has the same work-group and, where it can, an offset: a driver may compile anew for each. */
struct grid {
    struct test_env env;
    cl_kernel kernel;
    size_t group[AXES];
    size_t offset[AXES];
};

static struct test_outcome run_grid(const struct grid *grid, size_t axis, size_t groups)
{
    struct test_env env = grid->env;
    size_t global[AXES] = { grid->group[0], 1, 1 };
    global[axis] *= groups;
    cl_uint words[AXES][2][2] = { { { 0 } } };
    cl_mem out;
    TRY(new_buffer(env, sizeof words, words, &out));
    TRY(clSetKernelArg(grid->kernel, 0, sizeof(cl_mem), &out));
    TRY(clEnqueueNDRangeKernel(env.queue, grid->kernel, AXES, grid->offset[0] ? grid->offset : NULL, global,
                               grid->group, 0, NULL, NULL));
    TRY(clEnqueueReadBuffer(env.queue, out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
    exchange_byte_order(env.device, words, sizeof(cl_uint), sizeof words / sizeof(cl_uint));
    for (size_t i = 0; i < AXES; i++) {
        unsigned long long id = (cl_ulong)words[i][0][1] << 32 | words[i][0][0];
        unsigned long long size = (cl_ulong)words[i][1][1] << 32 | words[i][1][0];
        if (id != grid->offset[i] + global[i] - 1 || size != global[i])
            return WRONG("in dimension %zu the last ID is %llu and the size %llu, not %zu and %zu", i, id, size,
                         grid->offset[i] + global[i] - 1, global[i]);
    }
    return OUTCOME_OK;
}

/* Works up to the size, and stops where that would take too long: a simulator needs days for it. The time only decides
   what is tried. */
static struct test_outcome run_many_groups(const struct grid *grid, size_t axis, size_t groups)
{
    enum { GROWTH = 16, TRIES = 3 };
    const double measurable = 0.02;
    size_t tried = FEWEST_ITEMS / grid->group[0] + 1;
    for (int slow = 0; tried < groups / 2;) {
        double start = host_seconds();
        TRY(run_grid(grid, 0, tried));
        double seconds = host_seconds() - start;
        if (seconds < measurable)
            tried = tried < groups / GROWTH ? tried * GROWTH : groups;
        else if (seconds / (double)tried * (double)groups < MOST_SECONDS)
            break;
        else if (++slow == TRIES)
            return SKIPPED("the device is too slow");
    }
    return run_grid(grid, axis, groups);
}

/* Gives whether it was tried. */
static bool check_size(const struct grid *grid, const char *subject, const char *step, size_t axis, size_t groups)
{
    struct test_outcome outcome = OUTCOME_OK;
    check_outcome(large_grid_works, subject, step, outcome = if_it_fits(run_many_groups(grid, axis, groups)));
    if (outcome.kind == OUTCOME_SKIPPED)
        log_info("%s is not tried, nor anything larger: %s", step, outcome.seen);
    return outcome.kind != OUTCOME_SKIPPED;
}

TEST(large_grids, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "Kernels run with global offsets and sizes past 32 bits, and with many work-groups in each dimension")
{
    struct grid grid = { .env = test_env };
    cl_ulong address_bits = device_fact(device, CL_DEVICE_ADDRESS_BITS);
    if (address_bits < 32 || device_fact(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) < AXES)
        return skip_test("the device has no large three-dimensional range");
    if (!plain_kernel(test_env, "report_range", &grid.kernel))
        return TEST_PASS;
    test_error(largest_group(test_env, grid.kernel, 0, grid.group), "finding the kernel's largest work-group");
    grid.group[1] = grid.group[2] = 1;

    bool is_wide = address_bits > 32 && sizeof(size_t) > sizeof(cl_uint);
    const size_t large = (size_t)(is_wide ? 4 * GIBIBYTE : 2 * GIBIBYTE);
    if (device_version(device) >= OPENCL_VERSION(1, 1)) {
        for (size_t i = 0; i < AXES; i++)
            grid.offset[i] = large + i + 1;
        check_outcome(large_grid_works, "global_work_offset", "a large offset in each dimension",
                      run_grid(&grid, 0, FEWEST_ITEMS / grid.group[0] + 1));
        for (size_t i = 0; i < AXES; i++)
            grid.offset[i] = 1;
    }
    if (!check_size(&grid, "global_work_size:rows", "more than 65536 work-groups in dimension 1", 1, (1 << 16) + 1))
        return TEST_PASS;
    check_size(&grid, "global_work_size:layers", "more than 65536 work-groups in dimension 2", 2, (1 << 16) + 1);
    check_size(&grid, "global_work_size", is_wide ? "a global size past 32 bits" : "a global size past 31 bits", 0,
               large / grid.group[0] + 1);
    return TEST_PASS;
}
