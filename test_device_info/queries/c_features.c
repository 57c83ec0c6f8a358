/* CL_DEVICE_OPENCL_C_FEATURES against the queries that are paired with each feature. */
#include <string.h>

#include "languages.h"
#include "support/required.h"

RULE(c_feature_matches_query, .level = MUST, .spec = "api#opencl-3.0-backwards-compatibility",
     .binds = "OpenCL 3.0 and later",
     .text = "An optional feature of OpenCL C is listed exactly if the query paired with it reports support. The pairs "
             "for dot products and kernel clocks follow the table of device queries, and OpenCL 3.1 keeps every "
             "requirement of 3.0.");
RULE(c_feature_of_atomics_alone, .level = SHOULD, .spec = "api#opencl-3.0-backwards-compatibility",
     .binds = "OpenCL 3.0 and later",
     .text = "The feature for a memory order or scope is listed also where only atomic operations have it. The text "
             "ties the feature to operations and fences together.");
RULE(c_feature_dependency, .level = MUST, .spec = "c#features", .binds = "OpenCL 3.0 and later",
     .text = "A device that lists __opencl_c_3d_image_writes lists __opencl_c_images.");
RULE(c_feature_version, .level = MUST, .spec = "api#CL_DEVICE_OPENCL_C_FEATURES", .binds = "OpenCL 3.0 and later",
     .text = "A feature that OpenCL C 3.0 introduced is listed with the version 3.0.0.");
RULE(c_version_fully_supported, .level = MUST, .spec = "api#CL_DEVICE_OPENCL_C_VERSION",
     .binds = "OpenCL 3.0 and later",
     .text = "CL_DEVICE_OPENCL_C_VERSION is above 1.2 only if the device has every feature of OpenCL C 2.0.");

enum origin {
    IN_C_2_0,
    IN_C_2_0_WITH_IMAGES,
    ALWAYS_OPTIONAL,
    FROM_EXTENSION,
};

static const struct c_feature {
    const char *name;
    enum origin origin;
    cl_uint query;   /* 0: no one query detects it */
    cl_bitfield bit; /* 0: any value but 0 */
} c_features[] = {
    { "__opencl_c_3d_image_writes", IN_C_2_0_WITH_IMAGES, 0, 0 },
    { "__opencl_c_atomic_order_acq_rel", IN_C_2_0, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
      CL_DEVICE_ATOMIC_ORDER_ACQ_REL },
    { "__opencl_c_atomic_order_seq_cst", IN_C_2_0, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
      CL_DEVICE_ATOMIC_ORDER_SEQ_CST },
    { "__opencl_c_atomic_scope_device", IN_C_2_0, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE },
    { "__opencl_c_atomic_scope_all_devices", IN_C_2_0, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
      CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES },
    { "__opencl_c_device_enqueue", IN_C_2_0, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0 },
    { "__opencl_c_fp64", ALWAYS_OPTIONAL, CL_DEVICE_DOUBLE_FP_CONFIG, 0 },
    { "__opencl_c_generic_address_space", IN_C_2_0, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0 },
    { "__opencl_c_images", ALWAYS_OPTIONAL, CL_DEVICE_IMAGE_SUPPORT, 0 },
    { "__opencl_c_int64", ALWAYS_OPTIONAL, 0, 0 },
    { "__opencl_c_pipes", IN_C_2_0, CL_DEVICE_PIPE_SUPPORT, 0 },
    { "__opencl_c_program_scope_global_variables", IN_C_2_0, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0 },
    { "__opencl_c_read_write_images", IN_C_2_0_WITH_IMAGES, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 0 },
    { "__opencl_c_subgroups", ALWAYS_OPTIONAL, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0 },
    { "__opencl_c_work_group_collective_functions", IN_C_2_0, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 0 },
    { "__opencl_c_integer_dot_product_input_4x8bit", FROM_EXTENSION, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
      CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT },
    { "__opencl_c_integer_dot_product_input_4x8bit_packed", FROM_EXTENSION, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
      CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED },
    { "__opencl_c_kernel_clock_scope_device", FROM_EXTENSION, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR,
      CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR },
    { "__opencl_c_kernel_clock_scope_work_group", FROM_EXTENSION, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR,
      CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR },
    { "__opencl_c_kernel_clock_scope_sub_group", FROM_EXTENSION, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR,
      CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR },
};

static const cl_name_version *find(struct name_version_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i].name, name) == 0)
            return &list.items[i];
    }
    return NULL;
}

static void check_listed_if(struct name_version_list list, const char *name, bool supported, const char *reason)
{
    bool listed = find(list, name) != NULL;
    check_that(c_feature_matches_query, name, listed == supported,
               text("%s, as %s", supported ? "listed" : "not listed", reason), listed ? "listed" : "not listed");
}

static bool is_for_atomics_alone(const struct record *record, const struct c_feature *feature, cl_ulong value)
{
    cl_ulong fences;
    return feature->query == CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES && (value & feature->bit) &&
           required_number(record, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, &fences) && !(fences & feature->bit);
}

static void check_feature(const struct record *record, struct name_version_list list, const struct c_feature *feature)
{
    const cl_name_version *listed = find(list, feature->name);
    cl_ulong value;
    if (feature->query && required_number(record, feature->query, &value)) {
        const char *reason = text("%s is %s", query_name(record, feature->query), answer_text(record, feature->query));
        if (is_for_atomics_alone(record, feature, value))
            check_that(c_feature_of_atomics_alone, feature->name, listed != NULL, text("listed, as %s", reason),
                       "not listed");
        else
            check_listed_if(list, feature->name, (feature->bit ? value & feature->bit : value) != 0, reason);
    }
    if (listed && feature->origin != FROM_EXTENSION)
        check_that(c_feature_version, feature->name, listed->version == OPENCL_VERSION(3, 0), "3.0.0",
                   version_text(listed->version));
}

static void check_int64(const struct record *record, struct name_version_list list)
{
    const char *name = "__opencl_c_int64";
    cl_ulong address_bits;
    if (!record_is_embedded(record))
        check_listed_if(list, name, true, "the device is of the full profile");
    else if (record_has_extension(record, "cles_khr_int64"))
        check_listed_if(list, name, true, "cles_khr_int64 is");
    else if (required_number(record, CL_DEVICE_ADDRESS_BITS, &address_bits))
        check_listed_if(list, name, address_bits == 64,
                        address_bits == 64 ? "addresses have 64 bits" : "cles_khr_int64 is not");
}

static void check_newer_language_is_whole(const struct record *record, struct name_version_list list)
{
    if (stated_c_version(record) < OPENCL_VERSION(2, 0))
        return;
    bool images = find(list, "__opencl_c_images") != NULL;
    for (const struct c_feature *feature = c_features; feature < c_features + ARRAY_COUNT(c_features); feature++) {
        bool needed = feature->origin == IN_C_2_0 || (feature->origin == IN_C_2_0_WITH_IMAGES && images);
        if (needed &&
            !check_value(c_version_fully_supported, record, CL_DEVICE_OPENCL_C_VERSION,
                         find(list, feature->name) != NULL, text("OpenCL C 1.2, as %s is not listed", feature->name)))
            return;
    }
}

TEST(opencl_c_features, .needs = "CL_VERSION_3_0", .queries_only = true,
     .summary = "The optional features of OpenCL C agree with the queries")
{
    const struct record *record = device_record(device);
    struct name_version_list list;
    if (!compiles_opencl_c(record))
        return skip_test(NO_OPENCL_C);
    if (!required_names(record, CL_DEVICE_OPENCL_C_FEATURES, &list))
        return TEST_PASS;
    for (size_t i = 0; i < ARRAY_COUNT(c_features); i++)
        check_feature(record, list, &c_features[i]);
    check_int64(record, list);
    bool writes_3d = record_has_extension(record, "cl_khr_3d_image_writes");
    check_listed_if(list, "__opencl_c_3d_image_writes", writes_3d,
                    writes_3d ? "cl_khr_3d_image_writes is" : "cl_khr_3d_image_writes is not");
    check_newer_language_is_whole(record, list);

    /* The other dependencies between features follow from those between their queries. */
    cl_ulong images;
    if (find(list, "__opencl_c_3d_image_writes") && required_number(record, CL_DEVICE_IMAGE_SUPPORT, &images))
        check_that(c_feature_dependency, "__opencl_c_3d_image_writes", images || find(list, "__opencl_c_images"),
                   "not listed, as the device has no images", "listed");
    return TEST_PASS;
}
