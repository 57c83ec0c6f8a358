/* A platform's lists of semaphore types and handle types, each the intersection of its devices' lists. */
#include "type_lists.h"

RULE(platform_types_on_every_device, .level = MUST, .spec = "api#platform-queries-table",
     .text = "A platform's list of semaphore or handle types holds only types that all of its devices have.");
RULE(platform_lists_common_types, .level = MUST, .spec = "api#platform-queries-table",
     .text = "A platform's list of semaphore or handle types holds every type that all of its devices have.");

/* The first device that lacks the type, or `count`. */
static size_t first_lacking(const struct type_set *of_devices, size_t count, cl_uint type)
{
    size_t device = 0;
    while (device < count && of_devices[device].count > 0 && type_set_has(of_devices[device], type))
        device++;
    return device;
}

static void check_intersection(struct type_set listed, const struct type_set *of_devices, size_t count)
{
    size_t at = 0;
    while (at < listed.count && first_lacking(of_devices, count, listed.items[at]) == count)
        at++;
    check_that(platform_types_on_every_device, listed.query->name, at == listed.count, "types that every device has",
               text("%s, which device %zu lacks", type_name(listed, listed.items[at]),
                    first_lacking(of_devices, count, listed.items[at])));

    struct type_set first = of_devices[0];
    at = 0;
    while (at < first.count &&
           (type_set_has(listed, first.items[at]) || first_lacking(of_devices, count, first.items[at]) < count))
        at++;
    check_that(platform_lists_common_types, listed.query->name, at == first.count,
               text("a list with %s, which every device has", type_name(first, first.items[at])),
               type_set_text(listed));
}

static void check_platform_list(cl_platform_id platform, cl_uint platform_query, cl_uint device_query)
{
    struct type_set listed;
    struct device_list devices;
    if (!examine_type_list(platform_record(platform), platform_query, &listed) ||
        !succeeded(platform_devices(platform, &devices), "listing the devices") || devices.count == 0)
        return;

    /* A device without the extension has no types, whatever it would answer. */
    struct type_set *of_devices = scratch(devices.count * sizeof *of_devices);
    for (size_t i = 0; i < devices.count; i++) {
        const struct record *device = device_record(devices.items[i]);
        if (record_has_extension(device, listed.query->providers[0].extension) &&
            !succeeded(read_type_set(device, device_query, &of_devices[i]), "reading a device's list"))
            return;
    }
    check_intersection(listed, of_devices, devices.count);
}

PLATFORM_TEST(platform_semaphore_types, .needs = "cl_khr_semaphore", .queries_only = true,
              .summary = "The semaphore types that a platform lists")
{
    check_platform_list(platform, CL_PLATFORM_SEMAPHORE_TYPES_KHR, CL_DEVICE_SEMAPHORE_TYPES_KHR);
    return TEST_PASS;
}

PLATFORM_TEST(platform_semaphore_handle_types, .needs = "cl_khr_external_semaphore", .queries_only = true,
              .summary = "The semaphore handle types that a platform imports and exports")
{
    check_platform_list(platform, CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR,
                        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR);
    check_platform_list(platform, CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
                        CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
    return TEST_PASS;
}

PLATFORM_TEST(platform_memory_handle_types, .needs = "cl_khr_external_memory", .queries_only = true,
              .summary = "The memory handle types that a platform imports")
{
    check_platform_list(platform, CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR,
                        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR);
    return TEST_PASS;
}
