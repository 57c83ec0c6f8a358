/* What a device says that it supports of SPIR-V, against its other claims and against its compiler. */
#include <string.h>

#include "il/loading.h"

#define QUERIES "cl_khr_spirv_queries"
#define CITATION .spec = "env#_cl_khr_spirv_queries", .binds = "OpenCL 3.1 and later, and " QUERIES

RULE(spirv_names_accepted, .level = MUST, CITATION,
     .text = "A module may declare each SPIR-V extension and import each instruction set that the device lists.");
RULE(spirv_lists_agree, .level = SHOULD, CITATION,
     .text = "The lists should hold what the environment requires of the device, and no capability of a feature that "
             "it lacks.");

/* Each holds a claim by a query that is not 0, by an extension, or else always. */
static const struct claim {
    const char *capability;
    cl_uint number; /* in the SPIR-V specification */
    cl_device_info query;
    const char *needs;
    const char *spirv_extension;
    bool only_then; /* without the claim, the capability cannot work */
} claims[] = {
    { "Addresses", .number = 4 },
    { "Linkage", .number = 5 },
    { "Kernel", .number = 6 },
    { "Vector16", .number = 7 },
    { "Float16Buffer", .number = 8 },
    { "Int16", .number = 22 },
    { "Int8", .number = 39 },
    { "Float16", 9, .needs = "cl_khr_fp16" },
    { "Float64", 10, CL_DEVICE_DOUBLE_FP_CONFIG, .only_then = true },
    { "Int64", 11, .query = CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG },
    { "Int64Atomics", 12, .needs = "cl_khr_int64_base_atomics+cl_khr_int64_extended_atomics" },
    { "ImageBasic", 13, CL_DEVICE_IMAGE_SUPPORT, .only_then = true },
    { "ImageReadWrite", 14, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, .only_then = true },
    { "LiteralSampler", 20, .query = CL_DEVICE_IMAGE_SUPPORT },
    { "Sampled1D", 43, .query = CL_DEVICE_IMAGE_SUPPORT },
    { "Image1D", 44, .query = CL_DEVICE_IMAGE_SUPPORT },
    { "SampledBuffer", 46, .query = CL_DEVICE_IMAGE_SUPPORT },
    { "ImageBuffer", 47, .query = CL_DEVICE_IMAGE_SUPPORT },
    { "Pipes", 17, CL_DEVICE_MAX_PIPE_ARGS, .only_then = true },
    { "DeviceEnqueue", 19, CL_DEVICE_MAX_ON_DEVICE_QUEUES, .only_then = true },
    { "Groups", 18, .query = CL_DEVICE_MAX_NUM_SUB_GROUPS },
    { "GenericPointer", 38, .query = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT },
    { "GroupNonUniformVote", 62, .needs = "cl_khr_subgroup_non_uniform_vote" },
    { "GroupNonUniformArithmetic", 63, .needs = "cl_khr_subgroup_non_uniform_arithmetic" },
    { "GroupNonUniformBallot", 64, .needs = "cl_khr_subgroup_ballot" },
    { "GroupNonUniformShuffle", 65, .needs = "cl_khr_subgroup_shuffle" },
    { "GroupNonUniformShuffleRelative", 66, .needs = "cl_khr_subgroup_shuffle_relative" },
    { "GroupNonUniformClustered", 67, .needs = "cl_khr_subgroup_clustered_reduce" },
    { .needs = "cl_khr_spirv_no_integer_wrap_decoration", .spirv_extension = "SPV_KHR_no_integer_wrap_decoration" },
    { .needs = "cl_khr_spirv_linkonce_odr", .spirv_extension = "SPV_KHR_linkonce_odr" },
    { .needs = "cl_khr_extended_bit_ops", .spirv_extension = "SPV_KHR_bit_instructions" },
    { .needs = "cl_khr_integer_dot_product", .spirv_extension = "SPV_KHR_integer_dot_product" },
    { .needs = "cl_khr_expect_assume", .spirv_extension = "SPV_KHR_expect_assume" },
    { .needs = "cl_khr_subgroup_rotate", .spirv_extension = "SPV_KHR_subgroup_rotate" },
    { .needs = "cl_khr_work_group_uniform_arithmetic", .spirv_extension = "SPV_KHR_uniform_group_instructions" },
    { .needs = "cl_khr_kernel_clock", .spirv_extension = "SPV_KHR_shader_clock" },
};

static cl_int read_names(cl_device_id device, cl_device_info query, struct name_list *names)
{
    struct answer answer;
    cl_int error = record_answer(device_record(device), query, &answer);
    *names = (struct name_list){ answer.bytes, answer.count };
    return error;
}

static void check_listed(struct name_list names, const char *name, const char *reason)
{
    bool is_listed = false;
    for (size_t i = 0; i < names.count; i++)
        is_listed |= strcmp(names.items[i], name) == 0;
    check_that(spirv_lists_agree, name, is_listed, text("listed, for %s", reason), "not listed");
}

static void check_claims(cl_device_id device, struct u32_list capabilities, struct name_list extensions)
{
    const struct record *record = device_record(device);
    for (const struct claim *claim = claims; claim < claims + ARRAY_COUNT(claims); claim++) {
        if (claim->query && record_requirement(record, claim->query) != REQUIRED)
            continue;
        bool holds =
            claim->query ? device_fact(device, claim->query) != 0 : !claim->needs || record_meets(record, claim->needs);
        const char *reason = claim->query   ? query_name(record, claim->query)
                             : claim->needs ? claim->needs
                                            : "every device";
        bool is_listed = claim->capability && u32_list_has(capabilities, claim->number);
        if (claim->spirv_extension && holds)
            check_listed(extensions, claim->spirv_extension, reason);
        else if (claim->capability && (holds || claim->only_then))
            check_that(spirv_lists_agree, claim->capability, is_listed == holds,
                       text(holds ? "listed, for %s" : "not listed, as %s is 0", reason),
                       is_listed ? "listed" : "not listed");
    }
}

static struct test_outcome module_is_accepted(struct test_env env, struct name_list extensions, struct name_list sets)
{
    cl_version newest = 0;
    for (cl_version next = oldest_spirv_from(env.device, 0); next; next = oldest_spirv_from(env.device, next + 1))
        newest = next;
    struct module plain =
        assemble_inverter(newest, device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64, USES_NOTHING);
    size_t size;
    const cl_uint *words = with_declarations(&plain, extensions, sets, &size);
    cl_int error;
    cl_kernel kernel;
    cl_program program = create_with_il(env.context, has_core_function(env.device), words, size, &error);
    TRY(error);
    return kernel_of_build(build_program(program, env.device, NULL), MODULE_KERNEL, &kernel);
}

/* One build shows all the names, unless it fails. An instruction set may need any of the extensions. */
static void check_names(struct test_env env, struct name_list extensions, struct name_list sets)
{
    const struct name_list none = { 0 };
    bool all_work = false;
    if (step_begin_tentatively(QUERIES, "a module with every listed name")) {
        all_work = module_is_accepted(env, extensions, sets).kind == OUTCOME_SUCCEEDED;
        step_end();
    }
    /* il_modules judges a module that declares nothing. */
    if (!all_work && module_is_accepted(env, none, none).kind != OUTCOME_SUCCEEDED)
        return;
    const char **working = scratch((extensions.count + 1) * sizeof *working);
    size_t count = 0;
    for (size_t i = 0; i < extensions.count + sets.count; i++) {
        bool is_extension = i < extensions.count;
        const struct name_list one = { is_extension ? &extensions.items[i] : &sets.items[i - extensions.count], 1 };
        if (check_outcome(spirv_names_accepted, *one.items, "a module that declares it",
                          all_work       ? OUTCOME_OK
                          : is_extension ? module_is_accepted(env, one, none)
                                         : module_is_accepted(env, (struct name_list){ working, count }, one)) &&
            is_extension)
            working[count++] = *one.items;
    }
}

static void add_queries(struct name_set *extensions)
{
    name_set_split(extensions, QUERIES, " ");
}

TEST(spirv_queries, .needs = "CL_VERSION_3_1," QUERIES, .setup = needs_spirv, .cost = 2, .exercises = add_queries,
     .summary = "The SPIR-V names that a device lists fit its other claims, and a module may declare them")
{
    struct name_list extensions;
    struct name_list sets;
    struct u32_list capabilities;
    test_error(read_names(device, CL_DEVICE_SPIRV_EXTENSIONS, &extensions), "reading the SPIR-V extensions");
    test_error(read_names(device, CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, &sets), "reading the instruction sets");
    test_error(device_u32_list(device, CL_DEVICE_SPIRV_CAPABILITIES, &capabilities), "reading the capabilities");
    note_exercised(QUERIES);
    check_claims(device, capabilities, extensions);
    check_listed(sets, "OpenCL.std", "every device");
    check_names(test_env, extensions, sets);
    return TEST_PASS;
}
