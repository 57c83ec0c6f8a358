/* The extension names that a version of OpenCL requires. Those that go with an optional feature are in
   capabilities.c. */
#include "support/name_lists.h"

RULE(extension_required_by_version, .level = MUST, .spec = "api#required-opencl-extensions",
     .binds = "OpenCL 1.1 and later", .text = "A device lists the extensions that its version of OpenCL requires.");
RULE(extension_required_unclear, .level = SHOULD, .spec = "api#required-opencl-extensions",
     .binds = "OpenCL 1.1 to 2.2",
     .text = "A device also lists the required extensions that it may have a right to lack: those for images without "
             "images or in the embedded profile, and those for atomics in the embedded profile or on OpenCL 2.x, whose "
             "own texts did not ask for them.");

/* Those for images became optional again in OpenCL 3.0. */
enum purpose { FOR_ATOMICS, FOR_IMAGES, FOR_OTHER };

static const struct required {
    const char *name;
    cl_version since;
    enum purpose purpose;
} required[] = {
    { "cl_khr_byte_addressable_store", OPENCL_VERSION(1, 1), FOR_OTHER },
    { "cl_khr_global_int32_base_atomics", OPENCL_VERSION(1, 1), FOR_ATOMICS },
    { "cl_khr_global_int32_extended_atomics", OPENCL_VERSION(1, 1), FOR_ATOMICS },
    { "cl_khr_local_int32_base_atomics", OPENCL_VERSION(1, 1), FOR_ATOMICS },
    { "cl_khr_local_int32_extended_atomics", OPENCL_VERSION(1, 1), FOR_ATOMICS },
    { "cl_khr_3d_image_writes", OPENCL_VERSION(2, 0), FOR_IMAGES },
    { "cl_khr_depth_images", OPENCL_VERSION(2, 0), FOR_IMAGES },
    { "cl_khr_image2d_from_buffer", OPENCL_VERSION(2, 0), FOR_IMAGES },
    { "cl_khr_device_uuid", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_extended_bit_ops", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_integer_dot_product", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_spirv_queries", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_subgroup_extended_types", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_subgroup_rotate", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_subgroup_shuffle", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_subgroup_shuffle_relative", OPENCL_VERSION(3, 1), FOR_OTHER },
    { "cl_khr_suggested_local_work_size", OPENCL_VERSION(3, 1), FOR_OTHER },
};

static const char *version_name(cl_version version)
{
    return text("OpenCL %u.%u", (unsigned)CL_VERSION_MAJOR(version), (unsigned)CL_VERSION_MINOR(version));
}

static bool is_plainly_required(cl_device_id device, enum purpose purpose)
{
    cl_uint major = CL_VERSION_MAJOR(device_version(device));
    if (purpose == FOR_ATOMICS)
        return major >= 3 || (major == 1 && !device_is_embedded(device));
    return purpose != FOR_IMAGES || (device_fact(device, CL_DEVICE_IMAGE_SUPPORT) && !device_is_embedded(device));
}

TEST(required_names, .queries_only = true, .owns_findings = FROM_REQUIRE_OPTION,
     .summary = "The extensions that the device's version requires")
{
    cl_version version = device_version(device);
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device need not support the core features");
    if (version < OPENCL_VERSION(1, 1))
        return skip_test("OpenCL 1.0 requires no extension");

    for (const struct required *row = required; row < required + ARRAY_COUNT(required); row++) {
        if (version < row->since || (row->purpose == FOR_IMAGES && version >= OPENCL_VERSION(3, 0)))
            continue;
        check_rule(is_plainly_required(device, row->purpose) ? &rule_extension_required_by_version
                                                             : &rule_extension_required_unclear,
                   row->name, lists_extension(device_record(device), row->name),
                   text("%s on a device of %s", row->name, version_name(version)), "a list without it");
    }
    return TEST_PASS;
}
