/* Versions and profiles: their formats, and how a device's relate to its platform's. */
#include "versions.h"

#include "support/required.h"

SHARED_RULE(version_exists, .level = MUST, .spec = "api#CL_DEVICE_VERSION",
            .text = "A version is one that was published, or is newer than all of those.");
SHARED_RULE(numeric_version_matches, .level = MUST, .spec = "api#CL_DEVICE_NUMERIC_VERSION",
            .binds = "OpenCL 3.0 and later, or cl_khr_extended_versioning",
            .text = "A numeric version has the major and minor numbers of its version string.");
RULE(device_version_within_platform, .level = MUST, .spec = "api#_mixed_version_support",
     .text = "A device's version is not higher than its platform's.");
RULE(device_profile_within_platform, .level = MUST, .spec = "api#CL_PLATFORM_PROFILE",
     .text = "A platform of the embedded profile has only devices of that profile.");

static bool exists(cl_version version)
{
    cl_uint major = CL_VERSION_MAJOR(version);
    return major >= 3 || (major >= 1 && CL_VERSION_MINOR(version) <= 2);
}

cl_version check_version_string(const struct record *record, cl_uint query, const char *prefix, cl_uint numeric_query)
{
    const char *string;
    if (!required_string(record, query, &string))
        return 0;
    cl_version version = 0;
    const char *rest = "";
    bool parsed = version_parse(string, prefix, &version, &rest);
    check_value(version_format, record, query, parsed && *rest == ' ',
                text("\"%s <major>.<minor> <any text>\", with each of those spaces", prefix));
    if (!parsed || !check_value(version_exists, record, query, exists(version), "1.0 to 1.2, 2.0 to 2.2, or 3.0 on"))
        return 0;

    cl_ulong numeric;
    if (required_number(record, numeric_query, &numeric))
        check_value(numeric_version_matches, record, numeric_query,
                    version_without_patch((cl_version)numeric) == version,
                    text("%s, as in %s", short_version_text(version), query_name(record, query)));
    return version;
}

static cl_version check_version(const struct record *record, cl_uint query, cl_uint numeric_query)
{
    /* Where the harness cannot tell the version at all, it has the finding. */
    if (record_version(record) == 0)
        return 0;
    if (is_newer_than_known(record))
        log_info("OpenCL %s is newer than this suite, which judges it by the rules of %s\n",
                 short_version_text(record_version(record)), short_version_text(registry_newest_version()));
    return check_version_string(record, query, "OpenCL", numeric_query);
}

/* Gives whether it is the embedded one. For any string but the two, the harness has the finding and ends the test. */
static bool check_profile(const struct record *record, cl_uint query)
{
    bool is_embedded = record_is_embedded(record);
    check_passed(&rule_profile_known, query_name(record, query));
    return is_embedded;
}

PLATFORM_TEST(platform_version, .queries_only = true, .summary = "The platform's version, as text and as a number")
{
    check_version(platform_record(platform), CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION);
    return TEST_PASS;
}

TEST(device_version, .queries_only = true, .summary = "The device's version, as text and as a number")
{
    const struct record *record = device_record(device);
    cl_version version = check_version(record, CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION);
    cl_version highest = record_version(platform_record(record->platform));
    if (version != 0 && exists(highest))
        check_value(device_version_within_platform, record, CL_DEVICE_VERSION, version <= highest,
                    text("at most the platform's %s", short_version_text(highest)));
    return TEST_PASS;
}

PLATFORM_TEST(platform_profile, .queries_only = true, .summary = "The platform's profile")
{
    check_profile(platform_record(platform), CL_PLATFORM_PROFILE);
    return TEST_PASS;
}

TEST(device_profile, .queries_only = true, .summary = "The device's profile, and that its platform can have it")
{
    const struct record *record = device_record(device);
    bool is_embedded = check_profile(record, CL_DEVICE_PROFILE);
    if (record_is_embedded(platform_record(record->platform)))
        check_value(device_profile_within_platform, record, CL_DEVICE_PROFILE, is_embedded || is_custom(record),
                    "\"EMBEDDED_PROFILE\", as the platform is");
    return TEST_PASS;
}
