/* The versions of OpenCL C that a device must offer. */
#include "languages.h"

#include <string.h>

#include "support/optional_features.h"
#include "support/required.h"
#include "versions.h"

RULE(c_version_minimum, .level = MUST, .spec = "api#CL_DEVICE_OPENCL_C_VERSION", .binds = "OpenCL 1.1 and later",
     .text = "The OpenCL C version is at least the device's own on OpenCL 1.x, 2.0 on OpenCL 2.x, and 1.2 from "
             "OpenCL 3.0 on.");
RULE(c_version_within_platform, .level = SHOULD, .spec = "api#_backwards_compatibility",
     .text = "The OpenCL C version is not higher than the platform's version.");
RULE(c_versions_named, .level = MUST, .spec = "api#CL_DEVICE_OPENCL_C_ALL_VERSIONS", .binds = "OpenCL 3.0 and later",
     .text = "Each entry of the list of OpenCL C versions is named \"OpenCL C\".");
RULE(c_versions_listed, .level = MUST, .spec = "api#CL_DEVICE_OPENCL_C_ALL_VERSIONS", .binds = "OpenCL 3.0 and later",
     .text = "The list of OpenCL C versions has 1.0, 1.1, 1.2, each 3.x up to the device's version, and the version "
             "in CL_DEVICE_OPENCL_C_VERSION.");

static bool has_text(const struct record *record, cl_uint query)
{
    const char *string;
    return required_string(record, query, &string) && *string != '\0';
}

bool compiles_opencl_c(const struct record *device)
{
    struct name_version_list versions;
    if (is_custom(device) || feature_support(device, COMPILER) != SUPPORT_PRESENT)
        return false;
    /* A compiler may take intermediate languages only, and then names no version of OpenCL C. */
    return has_text(device, CL_DEVICE_OPENCL_C_VERSION) || !has_text(device, CL_DEVICE_IL_VERSION) ||
           (required_names(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &versions) && versions.count > 0);
}

TEST(opencl_c_version, .needs = "CL_VERSION_1_1", .queries_only = true,
     .summary = "The OpenCL C version is well formed, and high enough for the device's version")
{
    const struct record *record = device_record(device);
    bool compiles = compiles_opencl_c(record);
    if (!compiles && (is_custom(record) || !has_text(record, CL_DEVICE_OPENCL_C_VERSION)))
        return skip_test(NO_OPENCL_C);
    cl_version version =
        check_version_string(record, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C", CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR);
    if (!compiles || version == 0)
        return TEST_PASS;

    cl_version least = record_version(record) < OPENCL_VERSION(1, 2) ? OPENCL_VERSION(1, 1) : OPENCL_VERSION(1, 2);
    if (is_opencl_2(record))
        least = OPENCL_VERSION(2, 0);
    check_value(c_version_minimum, record, CL_DEVICE_OPENCL_C_VERSION, version >= least,
                text("at least OpenCL C %s", short_version_text(least)));

    /* A device that is itself newer than its platform has a finding for that. */
    cl_version highest = record_version(platform_record(record->platform));
    if (record_version(record) <= highest)
        check_value(c_version_within_platform, record, CL_DEVICE_OPENCL_C_VERSION, version <= highest,
                    text("at most the platform's %s", short_version_text(highest)));
    return TEST_PASS;
}

static bool check_listed(const struct record *record, struct name_version_list list, cl_version version)
{
    bool listed = false;
    for (size_t i = 0; i < list.count; i++)
        listed |= version_without_patch(list.items[i].version) == version;
    return check_value(c_versions_listed, record, CL_DEVICE_OPENCL_C_ALL_VERSIONS, listed,
                       text("a list with OpenCL C %s", short_version_text(version)));
}

TEST(opencl_c_all_versions, .needs = "CL_VERSION_3_0", .queries_only = true,
     .summary = "The list of OpenCL C versions has those that the device must offer")
{
    static const cl_version required[] = { OPENCL_VERSION(1, 0), OPENCL_VERSION(1, 1), OPENCL_VERSION(1, 2),
                                           OPENCL_VERSION(3, 0), OPENCL_VERSION(3, 1) };
    const struct record *record = device_record(device);
    struct name_version_list list;
    if (!compiles_opencl_c(record))
        return skip_test(NO_OPENCL_C);
    if (!required_names(record, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &list))
        return TEST_PASS;

    for (size_t i = 0; i < list.count; i++) {
        if (!check_that(c_versions_named, "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
                        strcmp(list.items[i].name, "OpenCL C") == 0, "\"OpenCL C\"", quoted(list.items[i].name)))
            break;
    }
    for (size_t i = 0; i < ARRAY_COUNT(required) && required[i] <= record_version(record); i++) {
        if (!check_listed(record, list, required[i]))
            return TEST_PASS;
    }
    cl_version stated = stated_c_version(record);
    if (stated != 0)
        check_listed(record, list, stated);
    return TEST_PASS;
}

cl_version stated_c_version(const struct record *device)
{
    const char *string;
    const char *rest;
    cl_version version;
    bool stated = required_string(device, CL_DEVICE_OPENCL_C_VERSION, &string) &&
                  version_parse(string, "OpenCL C", &version, &rest);
    return stated ? version : 0;
}
