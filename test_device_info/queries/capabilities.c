/* The capabilities that a version or a profile requires, and those that another capability brings with it. */
#include "languages.h"
#include "support/optional_features.h"
#include "support/required.h"

RULE(capability_minimum, .level = MUST, .spec = "api#device-queries-table",
     .text = "A bit-field of capabilities has those that the device's version, profile and features require.");
RULE(capability_implied, .level = MUST, .spec = "api#device-queries-table",
     .text = "A capability that builds on another is reported only together with it.");
RULE(compiler_available, .level = MUST, .spec = "api#CL_DEVICE_COMPILER_AVAILABLE",
     .text = "A device of the full profile has a compiler.");
RULE(compiler_on_full_platform, .level = SHOULD, .spec = "api#CL_PLATFORM_PROFILE",
     .text = "On a platform of the full profile, embedded devices have a compiler too. The embedded profile's own "
             "table does not ask for one.");
RULE(linker_available, .level = MUST, .spec = "api#CL_DEVICE_LINKER_AVAILABLE", .binds = "OpenCL 1.2 and later",
     .text = "A device with a compiler, or of the full profile, has a linker.");
RULE(host_timer_required, .level = MUST, .spec = "api#CL_PLATFORM_HOST_TIMER_RESOLUTION", .binds = "OpenCL 2.1 and 2.2",
     .text = "The platform synchronises device and host timers, so its host timer has a resolution.");

#define NEAREST_WITH_INF_NAN (CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN)

/* The answer has all of `bits`, or all of `other_bits` if there are any. */
static void check_either(const struct record *record, cl_uint query, enum feature with, cl_bitfield bits,
                         cl_bitfield other_bits)
{
    cl_ulong value;
    if (feature_support(record, with) != SUPPORT_PRESENT || !required_number(record, query, &value))
        return;
    const char *type = registry_query(OF_DEVICE, query)->c_type;
    check_value(capability_minimum, record, query,
                (value & bits) == bits || (other_bits && (value & other_bits) == other_bits),
                text("at least %s%s%s (%s)", bits_text(type, bits), other_bits ? ", or " : "",
                     other_bits ? bits_text(type, other_bits) : "", device_class_text(record, with)));
}

static void check_bits(const struct record *record, cl_uint query, enum feature with, cl_bitfield bits)
{
    check_either(record, query, with, bits, 0);
}

TEST(floating_point, .queries_only = true, .summary = "Single, double and half precision have their minimum flags")
{
    const struct record *record = device_record(device);
    if (is_custom(record))
        return skip_test(NOT_FOR_CUSTOM_DEVICES);
    if (record_is_embedded(record))
        check_either(record, CL_DEVICE_SINGLE_FP_CONFIG, EVERY_DEVICE, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO);
    else
        check_bits(record, CL_DEVICE_SINGLE_FP_CONFIG, EVERY_DEVICE, NEAREST_WITH_INF_NAN);

    cl_bitfield directed = record_version(record) < OPENCL_VERSION(2, 0) ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0;
    check_bits(record, CL_DEVICE_DOUBLE_FP_CONFIG, DOUBLES, NEAREST_WITH_INF_NAN | CL_FP_FMA | CL_FP_DENORM | directed);
    check_either(record, CL_DEVICE_HALF_FP_CONFIG, HALVES, CL_FP_ROUND_TO_ZERO, NEAREST_WITH_INF_NAN);
    return TEST_PASS;
}

TEST(required_capabilities, .queries_only = true,
     .summary = "Execution, queues, SVM and atomics have their minimum flags")
{
    const struct record *record = device_record(device);
    if (is_custom(record))
        return skip_test(NOT_FOR_CUSTOM_DEVICES);
    const cl_bitfield least_atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    check_bits(record, CL_DEVICE_EXECUTION_CAPABILITIES, EVERY_DEVICE, CL_EXEC_KERNEL);
    check_bits(record, CL_DEVICE_QUEUE_PROPERTIES, EVERY_DEVICE, CL_QUEUE_PROFILING_ENABLE);
    check_bits(record, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, DEVICE_QUEUES,
               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    check_bits(record, CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, EVERY_DEVICE,
               CL_QUEUE_PROFILING_ENABLE);
    check_bits(record, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, EVERY_DEVICE, least_atomics);
    check_bits(record, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, EVERY_DEVICE,
               least_atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    if (is_opencl_2(record))
        check_bits(record, CL_DEVICE_SVM_CAPABILITIES, EVERY_DEVICE, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    return TEST_PASS;
}

/* A bit of a query, or with no bit, any value but 0. */
struct capability {
    cl_uint query;
    cl_bitfield bit;
};

static const char *capability_text(const struct record *record, struct capability capability)
{
    const struct query *query = registry_query(record->owner, capability.query);
    return capability.bit ? bits_text(query->c_type, capability.bit) : query->name;
}

static bool read_capability(const struct record *record, struct capability capability, bool *present)
{
    cl_ulong value;
    if (!required_number(record, capability.query, &value))
        return false;
    *present = (capability.bit ? value & capability.bit : value) != 0;
    return true;
}

static bool check_implied(const struct record *record, struct capability cause, struct capability needed)
{
    bool has_cause;
    bool has_needed;
    if (!read_capability(record, cause, &has_cause) || !read_capability(record, needed, &has_needed))
        return false;
    check_value(capability_implied, record, needed.query, has_needed || !has_cause,
                text("%s, which %s needs", needed.bit ? capability_text(record, needed) : "support",
                     capability_text(record, cause)));
    return true;
}

/* What every device must have is left out: its absence is a breach of the minimum. */
static const struct capability implications[][2] = {
    { { CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST },
      { CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL } },
    { { CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES },
      { CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE } },
    { { CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES },
      { CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE } },
    { { CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT },
      { CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED } },
    { { CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED },
      { CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0 } },
    { { CL_DEVICE_PIPE_SUPPORT, 0 }, { CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0 } },
};

TEST(implied_capabilities, .needs = "CL_VERSION_3_0", .queries_only = true,
     .summary = "Atomics, pipes and device-side enqueue come with what they build on")
{
    const struct record *record = device_record(device);
    for (size_t i = 0; i < ARRAY_COUNT(implications); i++)
        check_implied(record, implications[i][0], implications[i][1]);
    /* This one is asked of the OpenCL C compiler. */
    if (compiles_opencl_c(record))
        check_implied(record, (struct capability){ CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED },
                      (struct capability){ CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0 });
    return TEST_PASS;
}

PLATFORM_TEST(platform_capabilities, .queries_only = true,
              .summary = "The host timer that OpenCL 2.1 and 2.2 require, and the remapping of command buffers")
{
    const struct record *record = platform_record(platform);
    const cl_uint query = CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR;
    bool any = check_implied(record, (struct capability){ query, CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR },
                             (struct capability){ query, CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR });
    cl_ulong resolution;
    if (is_opencl_2(record) && required_number(record, CL_PLATFORM_HOST_TIMER_RESOLUTION, &resolution)) {
        check_value(host_timer_required, record, CL_PLATFORM_HOST_TIMER_RESOLUTION, resolution > 0, "more than 0");
        any = true;
    }
    return any ? TEST_PASS : skip_test("it needs OpenCL 2.1 or 2.2, or cl_khr_command_buffer_multi_device");
}

TEST(compiler_and_linker, .queries_only = true, .summary = "The compiler and the linker that the profile requires")
{
    const struct record *record = device_record(device);
    if (is_custom(record))
        return skip_test(NOT_FOR_CUSTOM_DEVICES);
    enum support support = feature_support(record, COMPILER);
    if (support == SUPPORT_UNKNOWN)
        return TEST_PASS;
    bool compiler = support == SUPPORT_PRESENT;
    bool full = !record_is_embedded(record);
    if (check_value(compiler_available, record, CL_DEVICE_COMPILER_AVAILABLE, compiler || !full, "CL_TRUE"))
        check_value(compiler_on_full_platform, record, CL_DEVICE_COMPILER_AVAILABLE,
                    compiler || record_is_embedded(platform_record(record->platform)), "CL_TRUE");

    cl_ulong linker;
    if ((compiler || full) && required_number(record, CL_DEVICE_LINKER_AVAILABLE, &linker))
        check_value(linker_available, record, CL_DEVICE_LINKER_AVAILABLE, linker != 0, "CL_TRUE");
    return TEST_PASS;
}
