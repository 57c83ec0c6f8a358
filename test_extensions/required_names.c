/* The extension names that a version of OpenCL requires. Those that go with an optional feature are in
   capabilities.c. */
#include "name_lists.h"

#include <string.h>

RULE(extension_required_by_version, .level = MUST, .spec = "api#required-opencl-extensions",
     .binds = "OpenCL 1.1 and later", .text = "A device lists the extensions that its version of OpenCL requires.");
RULE(image_extension_required_by_version, .level = SHOULD, .spec = "api#required-opencl-extensions",
     .binds = "OpenCL 2.0 to 2.2",
     .text = "A device lists the image extensions that its version requires even without images, or in the embedded "
             "profile. The list makes no exception for them, though they may lack the features.");
RULE(promoted_extension_listed, .level = SHOULD, .spec = "api#naming-convention-for-optional-extensions",
     .binds = "OpenCL 2.0 and later",
     .text = "The device or its platform still lists an extension that the device's version has made core. Only an "
             "informative appendix asks this.");

static const struct required {
    const char *name;
    cl_version since;
    bool is_for_images; /* these became optional again in OpenCL 3.0 */
} required[] = {
    { "cl_khr_byte_addressable_store", OPENCL_VERSION(1, 1), false },
    { "cl_khr_global_int32_base_atomics", OPENCL_VERSION(1, 1), false },
    { "cl_khr_global_int32_extended_atomics", OPENCL_VERSION(1, 1), false },
    { "cl_khr_local_int32_base_atomics", OPENCL_VERSION(1, 1), false },
    { "cl_khr_local_int32_extended_atomics", OPENCL_VERSION(1, 1), false },
    { "cl_khr_3d_image_writes", OPENCL_VERSION(2, 0), true },
    { "cl_khr_depth_images", OPENCL_VERSION(2, 0), true },
    { "cl_khr_image2d_from_buffer", OPENCL_VERSION(2, 0), true },
    { "cl_khr_device_uuid", OPENCL_VERSION(3, 1), false },
    { "cl_khr_extended_bit_ops", OPENCL_VERSION(3, 1), false },
    { "cl_khr_integer_dot_product", OPENCL_VERSION(3, 1), false },
    { "cl_khr_spirv_queries", OPENCL_VERSION(3, 1), false },
    { "cl_khr_subgroup_extended_types", OPENCL_VERSION(3, 1), false },
    { "cl_khr_subgroup_rotate", OPENCL_VERSION(3, 1), false },
    { "cl_khr_subgroup_shuffle", OPENCL_VERSION(3, 1), false },
    { "cl_khr_subgroup_shuffle_relative", OPENCL_VERSION(3, 1), false },
    { "cl_khr_suggested_local_work_size", OPENCL_VERSION(3, 1), false },
};

static const char *version_name(cl_version version)
{
    return text("OpenCL %u.%u", (unsigned)CL_VERSION_MAJOR(version), (unsigned)CL_VERSION_MINOR(version));
}

TEST(required_names, .queries_only = true, .hosts = HOSTS_REQUIRED,
     .summary = "The extensions that the device's version requires")
{
    cl_version version = device_version(device);
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device need not support the core features");
    if (version < OPENCL_VERSION(1, 1))
        return skip_test("OpenCL 1.0 requires no extension");

    for (const struct required *row = required; row < required + ARRAY_COUNT(required); row++) {
        if (version < row->since || (row->is_for_images && version >= OPENCL_VERSION(3, 0)))
            continue;
        bool may_lack_feature =
            row->is_for_images && (!device_fact(device, CL_DEVICE_IMAGE_SUPPORT) || device_is_embedded(device));
        check_rule(may_lack_feature ? &rule_image_extension_required_by_version : &rule_extension_required_by_version,
                   row->name, lists_extension(device_record(device), row->name),
                   text("%s on a device of %s", row->name, version_name(version)), "it is not listed");
    }
    return TEST_PASS;
}

/* Whether the appendix's general wish is all that speaks for listing this extension on this device. */
static bool only_promotion_asks_for(cl_device_id device, const char *name)
{
    for (size_t i = 0; i < ARRAY_COUNT(required); i++) {
        if (strcmp(required[i].name, name) == 0)
            return false;
    }
    if (strcmp(name, "cl_khr_il_program") == 0)
        return name_set_has(device_il_versions(device), "SPIR-V");
    /* Doubles have a rule of their own, and cl_khr_subgroups promises more than the core feature does. */
    return strcmp(name, "cl_khr_fp64") != 0 && strcmp(name, "cl_khr_subgroups") != 0;
}

TEST(promoted_names, .needs = "CL_VERSION_2_0", .queries_only = true,
     .summary = "The other extensions that the device's version has made core")
{
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device need not support the core features");
    cl_version version = device_version(device);
    const struct record *platform = platform_record(device_platform(device));
    size_t count;
    const struct extension *extensions = registry_extensions(&count);
    for (const struct extension *extension = extensions; extension < extensions + count; extension++) {
        const char *name = extension->name;
        if (extension->promoted_to && extension->promoted_to <= version && only_promotion_asks_for(device, name))
            check_that(promoted_extension_listed, name,
                       lists_extension(device_record(device), name) || lists_extension(platform, name),
                       text("%s, which is core since %s", name, version_name(extension->promoted_to)),
                       "neither the device nor the platform lists it");
    }
    return TEST_PASS;
}
