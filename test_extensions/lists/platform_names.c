/* The platform's extension string against those of its devices. OpenCL 2.1 turned the requirement around: before it,
   what the platform lists had to hold for every device; since, what every device lists has to be on the platform. */
#include "support/name_lists.h"

RULE(platform_lists_common_extensions, .level = MUST, .spec = "api#CL_PLATFORM_EXTENSIONS",
     .binds = "OpenCL 2.1 and later", .text = "A platform lists every extension that all of its devices list.");
RULE(early_platform_lists_common_extensions, .level = SHOULD, .spec = "api#CL_PLATFORM_EXTENSIONS",
     .binds = "OpenCL 1.0 to 2.0",
     .text = "A platform lists every extension that all of its devices list. The unified specification asks this of "
             "every version, but the texts of these versions did not.");
RULE(early_platform_extension_on_every_device, .level = SHOULD, .spec = "api#CL_PLATFORM_EXTENSIONS",
     .binds = "OpenCL 1.0 to 2.0",
     .text = "An extension that the platform lists is not confined to some of its devices. The texts of these versions "
             "asked this, but the unified specification does not.");

#define QUERY "CL_PLATFORM_EXTENSIONS"

static void check_common_names(const struct record *platform, struct device_list devices, const struct rule *rule)
{
    const struct name_set *names = record_extensions(device_record(devices.items[0]));
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].name;
        if (!is_first_of_its_name(names, i))
            continue;
        bool is_common = count_devices_listing(devices, name) == devices.count;
        check_rule(rule, name_as_subject(name, QUERY), !is_common || lists_extension(platform, name),
                   text("%s in " QUERY ", as every device lists it", quoted(name)), "a list without it");
    }
}

/* A name that no device lists, such as cl_khr_icd, is an extension of the platform itself. */
static void check_names_hold_everywhere(const struct record *platform, struct device_list devices)
{
    const struct name_set *names = record_extensions(platform);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].name;
        size_t listing = count_devices_listing(devices, name);
        check_that(early_platform_extension_on_every_device, name_as_subject(name, QUERY),
                   listing == 0 || listing == devices.count, text("%s on every device", quoted(name)),
                   text("%zu of %zu devices list it", listing, devices.count));
    }
}

PLATFORM_TEST(platform_common_names, .queries_only = true,
              .summary = "The platform's extensions against those of its devices")
{
    const struct record *record = platform_record(platform);
    struct device_list devices;
    test_error(platform_devices(platform, &devices), "listing the devices");
    if (devices.count == 0)
        return skip_test("the platform has no device");
    if (record_extensions(device_record(devices.items[0]))->count == 0)
        return skip_test("its first device lists no extension");

    bool is_early = record_version(record) < OPENCL_VERSION(2, 1);
    check_common_names(record, devices,
                       is_early ? &rule_early_platform_lists_common_extensions
                                : &rule_platform_lists_common_extensions);
    if (is_early)
        check_names_hold_everywhere(record, devices);
    return TEST_PASS;
}
