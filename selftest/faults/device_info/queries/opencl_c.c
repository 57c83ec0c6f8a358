/* Versions and features of OpenCL C that are missing or disagree with the queries. */
#include "profiles.h"

static void claim_c_version(const char *string, cl_version number)
{
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, string);
    set_uint(DEVICES, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, number);
}

FAULT(compiler_of_no_language, .expect = "version_format/CL_DEVICE_OPENCL_C_VERSION")
{
    claim_c_version("", 0);
}

FAULT(opencl_3_0_with_c_1_1, .expect = "c_version_minimum/CL_DEVICE_OPENCL_C_VERSION")
{
    claim_c_version("OpenCL C 1.1 ", VERSION(1, 1, 0));
}

FAULT(opencl_2_0_with_c_1_2, .on = "opencl_2_0", .expect = "c_version_minimum/CL_DEVICE_OPENCL_C_VERSION")
{
    claim_c_version("OpenCL C 1.2 ", VERSION(1, 2, 0));
}

FAULT(opencl_1_1_with_c_1_0, .on = "opencl_1_1", .expect = "c_version_minimum/CL_DEVICE_OPENCL_C_VERSION")
{
    claim_c_version("OpenCL C 1.0 ", VERSION(1, 0, 0));
}

FAULT(language_newer_than_platform, .on = "opencl_1_1",
      .expect = "c_version_within_platform/CL_DEVICE_OPENCL_C_VERSION")
{
    claim_c_version("OpenCL C 1.2 ", VERSION(1, 2, 0));
}

LEGAL(language_newer_than_device, .on = "language_newer_than_platform")
{
    claim_version(PLATFORM, 1, 2);
}

FAULT(c_2_0_without_one_feature, .on = "has_all_of_opencl_c_2_0",
      .expect = "c_version_fully_supported/CL_DEVICE_OPENCL_C_VERSION")
{
    set_uint(DEVICES, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE);
    remove_feature("__opencl_c_work_group_collective_functions");
}

/* Every version of OpenCL C 3.0's list but one. */
static void list_c_versions_without(cl_version missing)
{
    static const cl_version versions[] = { VERSION(1, 0, 0), VERSION(1, 1, 0), VERSION(1, 2, 0), VERSION(3, 0, 0) };
    set_empty(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    for (size_t i = 0; i < COUNT(versions); i++) {
        if (versions[i] != missing)
            add_name(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C", versions[i]);
    }
}

#define NOT_LISTED "c_versions_listed/CL_DEVICE_OPENCL_C_ALL_VERSIONS"

FAULT(c_1_0_not_listed, .expect = NOT_LISTED)
{
    list_c_versions_without(VERSION(1, 0, 0));
}

FAULT(c_3_0_not_listed, .expect = NOT_LISTED)
{
    list_c_versions_without(VERSION(3, 0, 0));
}

FAULT(c_3_1_not_listed, .on = "opencl_3_1", .expect = NOT_LISTED)
{
    list_c_versions_without(VERSION(3, 1, 0));
}

FAULT(stated_c_version_not_listed, .on = "has_all_of_opencl_c_2_0", .expect = NOT_LISTED)
{
    list_c_versions_without(VERSION(2, 0, 0));
}

FAULT(c_version_misnamed, .expect = "c_versions_named/CL_DEVICE_OPENCL_C_ALL_VERSIONS")
{
    list_c_versions_without(VERSION(3, 0, 0));
    add_name(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C 3.0", VERSION(3, 0, 0));
}

#define DISAGREES(name) "c_feature_matches_query/__opencl_c_" #name " "
#define ADD(name) add_feature("__opencl_c_" #name);
/* clang-format off */
#define FEATURES(X) \
    X(3d_image_writes) X(atomic_order_acq_rel) X(atomic_order_seq_cst) X(atomic_scope_device) \
    X(atomic_scope_all_devices) X(device_enqueue) X(fp64) X(generic_address_space) X(images) X(int64) X(pipes) \
    X(program_scope_global_variables) X(read_write_images) X(subgroups) X(work_group_collective_functions)
#define EXTENSION_FEATURES(X) \
    X(integer_dot_product_input_4x8bit) X(integer_dot_product_input_4x8bit_packed) X(kernel_clock_scope_device) \
    X(kernel_clock_scope_work_group) X(kernel_clock_scope_sub_group)
/* clang-format on */

FAULT(supported_features_not_listed, .on = "has_all_of_opencl_c_2_0 has_sub_groups has_dot_products has_kernel_clocks",
      .expect = FEATURES(DISAGREES) EXTENSION_FEATURES(DISAGREES))
{
    claim_c_version("OpenCL C 1.2 ", VERSION(1, 2, 0));
    set_ulong(DEVICES, DEVICE_KERNEL_CLOCK_CAPABILITIES, 7);
    set_empty(DEVICES, CL_DEVICE_OPENCL_C_FEATURES);
}

FAULT(unsupported_features_listed, .on = "embedded_3_0 no_images least_atomics",
      .expect = FEATURES(DISAGREES)){ FEATURES(ADD) }

LEGAL(scope_of_atomics_and_not_fences, .expect = "c_feature_of_atomics_alone/__opencl_c_atomic_scope_device")
{
    change_bits(DEVICES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, 0, CL_DEVICE_ATOMIC_SCOPE_DEVICE);
    remove_feature("__opencl_c_atomic_scope_device");
}

FAULT(wide_addresses_without_int64, .on = "embedded_3_0", .expect = DISAGREES(int64))
{
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, 64);
}

FAULT(image_writes_without_images, .on = "no_images", .tests = "opencl_c_features",
      .expect = "c_feature_dependency/__opencl_c_3d_image_writes")
{
    add_extension(DEVICES, "cl_khr_3d_image_writes", VERSION(1, 0, 0));
    add_feature("__opencl_c_3d_image_writes");
}

FAULT(feature_of_version_1_0, .expect = "c_feature_version/__opencl_c_int64")
{
    remove_feature("__opencl_c_int64");
    add_name(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_int64", VERSION(1, 0, 0));
}
