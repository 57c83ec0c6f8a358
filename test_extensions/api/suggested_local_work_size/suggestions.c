/* The local size that a driver suggests, against the one that it chooses. */
#include <string.h>

#include "testlib.h"

#define SUGGESTIONS "cl_khr_suggested_local_work_size"
#define CITATION .spec = "api#clGetKernelSuggestedLocalWorkSize", .binds = "OpenCL 3.1 and later, and " SUGGESTIONS

RULE(suggestion_is_usable, .level = MUST, CITATION,
     .text = "The suggested local size has work_dim elements, and the kernel can be launched with it.");
RULE(suggestion_is_used, .level = SHOULD, CITATION,
     .text = "The suggested local size is expected to be the one that a launch of the same range without a local size "
             "gets.");
RULE(suggestion_errors, .level = MUST, CITATION,
     .text = "No local size is suggested for an invalid queue, kernel or range, or while an argument is not set.");
RULE(suggestion_unclear, .level = SHOULD, CITATION,
     .text = "No local size should be suggested for 0 dimensions, or without a place to store it.");

typedef cl_int(CL_API_CALL *suggester)(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global, size_t *local);

static const struct function {
    const char *name;
    const char *needs;
    suggester suggest;
} functions[] = {
    { "clGetKernelSuggestedLocalWorkSize", "CL_VERSION_3_1", clGetKernelSuggestedLocalWorkSize },
    { "clGetKernelSuggestedLocalWorkSizeKHR", SUGGESTIONS, clGetKernelSuggestedLocalWorkSizeKHR },
};

/* The first group is whole, even where the groups are not uniform. A loop over the axes aborts some compilers. */
static const char source[] =
    "#define IS_LATER(d) (get_group_id(d) || get_local_id(d))\n"
    "#define REPORT { if (IS_LATER(0) || IS_LATER(1) || IS_LATER(2)) return; \\\n"
    "                 out[0] = get_local_size(0); out[1] = get_local_size(1); out[2] = get_local_size(2); }\n"
    "kernel void any_size(global uint *out) REPORT\n"
    "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fixed_size(global uint *out) REPORT\n";

static const struct range {
    const char *part;
    const char *situation;
    cl_uint dimensions;
    size_t global[3];
    size_t offset[3];
    bool has_fixed_size;
} ranges[] = {
    { "1d", "65536 work-items", 1, .global = { 65536 } },
    { "prime", "1031 work-items", 1, .global = { 1031 } },
    { "2d", "96 x 20 work-items", 2, .global = { 96, 20 } },
    { "3d", "6 x 16 x 40 work-items", 3, .global = { 6, 16, 40 } },
    { "offset", "96 x 20 work-items from (3, 5)", 2, { 96, 20 }, .offset = { 3, 5 } },
    { "required_size", "a kernel that requires groups of one", 1, { 64 }, .has_fixed_size = true },
};

static struct test_outcome new_reporter(struct test_env env, bool has_fixed_size, cl_kernel *kernel, cl_mem *out)
{
    TRY(kernel_of_build(build_source_once(env.context, env.device, source, newest_c_option(env)),
                        has_fixed_size ? "fixed_size" : "any_size", kernel));
    if (!out)
        return OUTCOME_OK;
    TRY(new_buffer(env, 3 * sizeof(cl_uint), scratch(3 * sizeof(cl_uint)), out));
    return outcome_of(clSetKernelArg(*kernel, 0, sizeof(cl_mem), out));
}

/* A launch with the suggestion may cost a compilation, so it is tried only if the driver chose another size. */
static struct test_outcome is_usable(struct test_env env, suggester suggest, const struct range *range, bool *is_used)
{
    cl_kernel kernel;
    cl_mem out;
    TRY(new_reporter(env, range->has_fixed_size, &kernel, &out));
    const size_t *offset = range->offset[0] ? range->offset : NULL;
    size_t suggested[] = { SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX };
    struct test_outcome suggestion =
        outcome_of(suggest(env.queue, kernel, range->dimensions, offset, range->global, suggested));
    cl_int error =
        clEnqueueNDRangeKernel(env.queue, kernel, range->dimensions, offset, range->global, NULL, 0, NULL, NULL);
    if (range->has_fixed_size && error == CL_INVALID_WORK_GROUP_SIZE)
        return SKIPPED("such a kernel is not launched without a local size");
    TRY(error);
    cl_uint used[3];
    TRY(clEnqueueReadBuffer(env.queue, out, CL_TRUE, 0, sizeof used, used, 0, NULL, NULL));
    exchange_byte_order(env.device, used, sizeof *used, 3);
    TRY(suggestion);
    for (size_t d = 0; d < ARRAY_COUNT(suggested); d++) {
        if (d >= range->dimensions ? suggested[d] != SIZE_MAX : suggested[d] == SIZE_MAX)
            return WRONG("element %zu of the suggestion was %s", d, suggested[d] == SIZE_MAX ? "not stored" : "stored");
        if (d < range->dimensions && suggested[d] == 0)
            return WRONG("element %zu of the suggestion is 0", d);
        *is_used &= d >= range->dimensions || d >= ARRAY_COUNT(used) || suggested[d] == used[d];
    }
    if (*is_used)
        return OUTCOME_OK;
    TRY(clEnqueueNDRangeKernel(env.queue, kernel, range->dimensions, offset, range->global, suggested, 0, NULL, NULL));
    return outcome_of(clFinish(env.queue));
}

static void check_range(struct test_env env, const struct function *function, const struct range *range)
{
    const char *subject = text("%s:%s", function->name, range->part);
    bool is_used = true;
    if (check_outcome(suggestion_is_usable, subject, text("a local size that works for %s", range->situation),
                      is_usable(env, function->suggest, range, &is_used)))
        check_that(suggestion_is_used, subject, is_used, text("one local size for %s", range->situation),
                   "the launch gets another than the suggestion");
}

static bool is_present(cl_device_id device, const struct function *function)
{
    return record_meets(device_record(device), function->needs) && can_call(function->name);
}

static void add_suggestions(struct name_set *extensions)
{
    name_set_split(extensions, SUGGESTIONS, " ");
}

TEST(suggested_local_size, .needs = "CL_VERSION_3_1," SUGGESTIONS, .setup = needs_compiler, .cost = 2,
     .shares_builds = true, .exercises = add_suggestions, .summary = "A launch gets the local size that was suggested")
{
    bool any = false;
    for (const struct function *function = functions; function < functions + ARRAY_COUNT(functions); function++) {
        if (!is_present(device, function))
            continue;
        any = true;
        if (strcmp(function->needs, SUGGESTIONS) == 0)
            note_exercised(SUGGESTIONS);
        for (const struct range *range = ranges; range < ranges + ARRAY_COUNT(ranges); range++) {
            if (range->dimensions <= device_fact(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) &&
                (!range->offset[0] || device_version(device) >= OPENCL_VERSION(1, 1)))
                check_range(test_env, function, range);
        }
    }
    return any ? TEST_PASS : skip_test("the loader lacks the function");
}

static struct test_outcome check_bad_calls(struct test_env env, const struct function *function)
{
    cl_kernel kernel;
    cl_kernel unset;
    cl_mem out;
    struct test_env other = env;
    TRY(new_reporter(env, false, &kernel, &out));
    TRY(new_reporter(env, false, &unset, NULL));
    TRY(use_spare_context(&other));
    /* No device has more dimensions than these arrays. */
    enum { ROOM = 64 };
    cl_ulong most = device_fact(env.device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    size_t global[ROOM];
    size_t local[ROOM];
    for (size_t d = 0; d < ROOM; d++)
        global[d] = 2;
    const size_t with_zero[] = { 2, 0 };
    const size_t far = device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64 ? SIZE_MAX : CL_UINT_MAX;
    bool can_overflow = device_fact(env.device, CL_DEVICE_ADDRESS_BITS) <= 8 * sizeof(size_t);
    const struct {
        const char *part;
        const char *situation;
        cl_int code;
        cl_command_queue queue;
        cl_kernel kernel;
        cl_uint dimensions;
        const size_t *global;
        const size_t *offset;
        bool left_out;
    } cases[] = {
        { "null_queue", "a NULL queue", CL_INVALID_COMMAND_QUEUE, NULL, kernel, 1, .global = global },
        { "null_kernel", "a NULL kernel", CL_INVALID_KERNEL, env.queue, NULL, 1, .global = global },
        { "foreign_queue", "a queue of another context", CL_INVALID_CONTEXT, other.queue, kernel, 1, .global = global },
        { "unset_argument", "an argument that is not set", CL_INVALID_KERNEL_ARGS, env.queue, unset, 1,
          .global = global },
        { "too_many_dimensions", "one dimension too many", CL_INVALID_WORK_DIMENSION, env.queue, kernel,
          (cl_uint)most + 1, global, .left_out = most >= ROOM },
        { "null_size", "a NULL global size", CL_INVALID_GLOBAL_WORK_SIZE, env.queue, kernel, .dimensions = 1 },
        { "size_0", "a global size with a 0", CL_INVALID_GLOBAL_WORK_SIZE, env.queue, kernel, 2, with_zero,
          .left_out = most < 2 },
        { "offset", "a range that ends past the device's size_t", CL_INVALID_GLOBAL_OFFSET, env.queue, kernel, 1,
          global, &far, !can_overflow },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        if (!cases[i].left_out)
            expect_error(suggestion_errors, text("%s:%s", function->name, cases[i].part), cases[i].situation,
                         function->suggest(cases[i].queue, cases[i].kernel, cases[i].dimensions, cases[i].offset,
                                           cases[i].global, local),
                         cases[i].code);
    }
    expect_error(suggestion_unclear, text("%s:no_dimensions", function->name), "0 dimensions",
                 function->suggest(env.queue, kernel, 0, NULL, global, local), CL_INVALID_WORK_DIMENSION);
    expect_error(suggestion_unclear, text("%s:null_result", function->name), "NULL for the suggestion",
                 function->suggest(env.queue, kernel, 1, NULL, global, NULL), CL_INVALID_VALUE);
    return OUTCOME_OK;
}

TEST(suggested_local_size_errors, .needs = "CL_VERSION_3_1," SUGGESTIONS, .setup = needs_compiler, .cost = 2,
     .shares_builds = true, .summary = "No local size is suggested for what could not be launched")
{
    bool any = false;
    for (const struct function *function = functions; function < functions + ARRAY_COUNT(functions); function++) {
        if (is_present(device, function)) {
            any = true;
            test_error(check_bad_calls(test_env, function), "making kernels and queues");
        }
    }
    return any ? TEST_PASS : skip_test("the loader lacks the function");
}
