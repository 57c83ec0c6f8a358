/* Versions and profiles that are malformed or contradict each other. */
#include "profiles.h"

/* browndeer/coprthr#8 */
FAULT(sdk_version_for_platform_version, .expect = "version_format/CL_PLATFORM_VERSION")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "coprthr-1.4.0");
}

FAULT(version_unknowable, .on = "opencl_1_2", .expect = "version_format/CL_DEVICE_VERSION")
{
    set_string(DEVICES, CL_DEVICE_VERSION, "1.2");
}

FAULT(versions_without_final_space, .expect = "version_format/CL_PLATFORM_VERSION version_format/CL_DEVICE_VERSION "
                                              "version_format/CL_DEVICE_OPENCL_C_VERSION")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 3.0.1 vendor");
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 3.0");
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2");
}

FAULT(version_never_published, .on = "opencl_1_2",
      .expect = "version_exists/CL_PLATFORM_VERSION version_exists/CL_DEVICE_VERSION")
{
    claim_version(PLATFORM | DEVICES, 1, 3);
}

FAULT(numeric_versions_one_off,
      .expect = "numeric_version_matches/CL_PLATFORM_NUMERIC_VERSION numeric_version_matches/CL_DEVICE_NUMERIC_VERSION "
                "numeric_version_matches/CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR")
{
    add_extension(DEVICES, "cl_khr_extended_versioning", VERSION(1, 0, 0));
    set_uint(PLATFORM, CL_PLATFORM_NUMERIC_VERSION, VERSION(3, 1, 0));
    set_uint(DEVICES, CL_DEVICE_NUMERIC_VERSION, VERSION(2, 0, 0));
    set_uint(DEVICES, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, VERSION(1, 1, 0));
}

FAULT(device_newer_than_platform, .on = "opencl_3_1", .expect = "device_version_within_platform/CL_DEVICE_VERSION")
{
    claim_version(PLATFORM, 3, 0);
}

FAULT(profiles_with_trailing_space, .expect = "profile_known/CL_PLATFORM_PROFILE profile_known/CL_DEVICE_PROFILE")
{
    set_string(PLATFORM, CL_PLATFORM_PROFILE, "FULL_PROFILE ");
    set_string(DEVICES, CL_DEVICE_PROFILE, "FULL_PROFILE ");
}

FAULT(profile_unknowable, .expect = "profile_known/CL_DEVICE_PROFILE")
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "DESKTOP");
}

FAULT(full_device_on_embedded_platform, .expect = "device_profile_within_platform/CL_DEVICE_PROFILE")
{
    set_string(PLATFORM, CL_PLATFORM_PROFILE, "EMBEDDED_PROFILE");
}
