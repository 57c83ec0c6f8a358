#include "claims.h"

#include <string.h>

#define C_1_2 OPENCL_VERSION(1, 2)
#define C_2_0 OPENCL_VERSION(2, 0)
#define C_3_0 OPENCL_VERSION(3, 0)

#define FEATURE_OF_2_0(name) .feature = "__opencl_c_" name, .since = C_2_0, .in_2_0 = true
/* Written against OpenCL C 2.0 or later, with no word on older versions. */
#define RECENT(name) .extension = (name), .plain_since = C_2_0
#define VENDORS(name) .extension = (name), .since = C_1_2, .has_no_macro = true
#define PART_OF(name, feature_name, device_query, device_bit) \
    .extension = (name), .feature = "__opencl_c_" feature_name, .query = (device_query), .bit = (device_bit)
#define FLOAT_ATOMIC(name, precision, operation)                                                     \
    PART_OF("cl_ext_float_atomics", "ext_" name, CL_DEVICE_##precision##_FP_ATOMIC_CAPABILITIES_EXT, \
            CL_DEVICE_##operation##_EXT),                                                            \
        .since = C_2_0, .bit_is_loose = true
#define DOT_PRODUCT(name, input)                                             \
    PART_OF("cl_khr_integer_dot_product", "integer_dot_product_input_" name, \
            CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_##input##_KHR)
#define CLOCK(name, scope)                                                                              \
    PART_OF("cl_khr_kernel_clock", "kernel_clock_scope_" name, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, \
            CL_DEVICE_KERNEL_CLOCK_SCOPE_##scope##_KHR)

const struct claim claims[] = {
    { .extension = "cles_khr_int64", .feature = "__opencl_c_int64", .plain_since = UINT32_MAX },
    { .feature = "__opencl_c_images" },
    { .extension = "cl_khr_3d_image_writes", .feature = "__opencl_c_3d_image_writes" },
    { FEATURE_OF_2_0("read_write_images") },
    { .extension = "cl_khr_byte_addressable_store" },
    { .extension = "cl_khr_fp64", .feature = "__opencl_c_fp64" },
    { .extension = "cl_khr_fp16" },
    { .extension = "cl_khr_select_fprounding_mode" },
    { FEATURE_OF_2_0("generic_address_space") },
    { FEATURE_OF_2_0("program_scope_global_variables") },

    { .extension = "cl_khr_depth_images", .since = C_1_2 },
    { .extension = "cl_khr_gl_msaa_sharing", .built_only = true, .since = C_1_2 },
    { .extension = "cl_khr_srgb_image_writes", .since = C_1_2, .plain_since = C_2_0 },
    { .extension = "cl_khr_mipmap_image", .since = C_1_2, .plain_since = C_2_0 },
    { .extension = "cl_khr_mipmap_image_writes", .since = C_1_2, .plain_since = C_2_0 },
    { .extension = "cl_ext_image_raw10_raw12",
      .feature = "__opencl_c_ext_image_raw10_raw12",
      .built_only = true,
      .since = C_1_2,
      .plain_since = UINT32_MAX },
    { .feature = "__opencl_c_ext_image_unorm_int_2_101010", .since = C_3_0 },
    { .feature = "__opencl_c_ext_image_unsigned_10x6_12x4_14x2", .since = C_3_0 },

    { RECENT("cl_khr_extended_bit_ops") },
    { RECENT("cl_khr_integer_dot_product") },
    { DOT_PRODUCT("4x8bit", 4x8BIT) },
    { DOT_PRODUCT("4x8bit_packed", 4x8BIT_PACKED) },
    { RECENT("cl_khr_extended_async_copies") },
    { RECENT("cl_khr_async_work_group_copy_fence") },
    { FEATURE_OF_2_0("pipes") },
    { FEATURE_OF_2_0("device_enqueue") },
    { .extension = "cl_khr_device_enqueue_local_arg_types", .built_only = true, .since = C_2_0 },

    { FEATURE_OF_2_0("work_group_collective_functions") },
    { .extension = "cl_khr_work_group_uniform_arithmetic", .since = C_2_0 },
    { .extension = "cl_khr_subgroups", .feature = "__opencl_c_subgroups", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_extended_types", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_non_uniform_vote", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_ballot", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_non_uniform_arithmetic", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_clustered_reduce", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_shuffle", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_shuffle_relative", .since = C_2_0 },
    { .extension = "cl_khr_subgroup_rotate", .since = C_2_0 },
    { RECENT("cl_khr_kernel_clock") },
    { CLOCK("device", DEVICE) },
    { CLOCK("work_group", WORK_GROUP) },
    { CLOCK("sub_group", SUB_GROUP) },

    { .extension = "cl_khr_global_int32_base_atomics" },
    { .extension = "cl_khr_global_int32_extended_atomics" },
    { .extension = "cl_khr_local_int32_base_atomics" },
    { .extension = "cl_khr_local_int32_extended_atomics" },
    { .extension = "cl_ext_atomic_counters_32", .built_only = true, .since = OPENCL_VERSION(1, 1) },
    { .extension = "cl_ext_atomic_counters_64", .built_only = true, .since = OPENCL_VERSION(1, 1) },
    { FEATURE_OF_2_0("atomic_scope_device") },
    { FEATURE_OF_2_0("atomic_scope_all_devices") },
    { FEATURE_OF_2_0("atomic_order_acq_rel") },
    { FEATURE_OF_2_0("atomic_order_seq_cst") },
    { .extension = "cl_khr_int64_base_atomics" },
    { .extension = "cl_khr_int64_extended_atomics" },
    { .extension = "cl_ext_float_atomics", .since = C_2_0 },
    { FLOAT_ATOMIC("fp16_global_atomic_load_store", HALF, GLOBAL_FP_ATOMIC_LOAD_STORE) },
    { FLOAT_ATOMIC("fp16_local_atomic_load_store", HALF, LOCAL_FP_ATOMIC_LOAD_STORE) },
    { FLOAT_ATOMIC("fp16_global_atomic_add", HALF, GLOBAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp16_local_atomic_add", HALF, LOCAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp16_global_atomic_min_max", HALF, GLOBAL_FP_ATOMIC_MIN_MAX) },
    { FLOAT_ATOMIC("fp16_local_atomic_min_max", HALF, LOCAL_FP_ATOMIC_MIN_MAX) },
    { FLOAT_ATOMIC("fp32_global_atomic_add", SINGLE, GLOBAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp32_local_atomic_add", SINGLE, LOCAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp32_global_atomic_min_max", SINGLE, GLOBAL_FP_ATOMIC_MIN_MAX) },
    { FLOAT_ATOMIC("fp32_local_atomic_min_max", SINGLE, LOCAL_FP_ATOMIC_MIN_MAX) },
    { FLOAT_ATOMIC("fp64_global_atomic_add", DOUBLE, GLOBAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp64_local_atomic_add", DOUBLE, LOCAL_FP_ATOMIC_ADD) },
    { FLOAT_ATOMIC("fp64_global_atomic_min_max", DOUBLE, GLOBAL_FP_ATOMIC_MIN_MAX) },
    { FLOAT_ATOMIC("fp64_local_atomic_min_max", DOUBLE, LOCAL_FP_ATOMIC_MIN_MAX) },

    { VENDORS("cl_intel_subgroups") },
    { VENDORS("cl_intel_subgroups_short") },
    { VENDORS("cl_intel_subgroups_char") },
    { VENDORS("cl_intel_subgroups_long") },
    { VENDORS("cl_intel_subgroup_local_block_io") },
    { VENDORS("cl_intel_subgroup_buffer_prefetch") },
    { VENDORS("cl_intel_required_subgroup_size") },
    { VENDORS("cl_intel_split_work_group_barrier") },
};
const size_t claim_count = ARRAY_COUNT(claims);

struct name_version_list listed_features(cl_device_id device)
{
    struct name_version_list features = { 0 };
    if (device_version(device) >= OPENCL_VERSION(3, 0))
        record_name_versions(device_record(device), CL_DEVICE_OPENCL_C_FEATURES, &features);
    return features;
}

const cl_name_version *listed_feature(cl_device_id device, const char *name)
{
    struct name_version_list features = listed_features(device);
    for (size_t i = 0; i < features.count; i++) {
        if (strcmp(features.items[i].name, name) == 0)
            return &features.items[i];
    }
    return NULL;
}

static bool has_feature(cl_device_id device, const struct claim *claim)
{
    if (!claim->feature)
        return false;
    if (device_newest_c_version(device) >= C_3_0)
        return listed_feature(device, claim->feature) != NULL;
    if (strcmp(claim->feature, "__opencl_c_images") == 0)
        return device_fact(device, CL_DEVICE_IMAGE_SUPPORT) != 0;
    if (strcmp(claim->feature, "__opencl_c_int64") == 0)
        return !device_is_embedded(device);
    return claim->in_2_0;
}

const char *claimed_as(cl_device_id device, const struct claim *claim)
{
    if (device_newest_c_version(device) < claim->since)
        return NULL;
    bool as_feature = has_feature(device, claim);
    if (!claim->extension || !device_has_extension(device, claim->extension))
        return as_feature ? claim->feature : NULL;

    cl_ulong bits = 0;
    if (claim->query && !as_feature && record_has_answer(device_record(device), claim->query))
        device_number(device, claim->query, &bits);
    return !claim->query || as_feature || (bits & claim->bit) ? claim->extension : NULL;
}

bool is_claimed_loosely(cl_device_id device, const struct claim *claim)
{
    return claim->bit_is_loose && !has_feature(device, claim);
}

const struct claim *extension_claim(const char *name)
{
    for (size_t i = 0; i < claim_count; i++) {
        if (claims[i].extension && strcmp(claims[i].extension, name) == 0)
            return &claims[i];
    }
    return NULL;
}

const struct claim *sub_groups_claim(cl_device_id device)
{
    const struct claim *standard = extension_claim("cl_khr_subgroups");
    return claimed_as(device, standard) ? standard : extension_claim("cl_intel_subgroups");
}

void add_claimed_extensions(struct name_set *extensions, const char *first, const char *last)
{
    for (const struct claim *claim = extension_claim(first); claim <= extension_claim(last); claim++) {
        if (claim->extension && !claim->built_only)
            name_set_add(extensions, claim->extension, strlen(claim->extension), 0);
    }
}
