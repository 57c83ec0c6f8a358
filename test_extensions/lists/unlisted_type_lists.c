/* The lists of semaphore and handle types on a driver without their extensions. This is not in the suite
   external_semaphore, whose tests all skip on such a driver. */
#include "support/name_lists.h"

#include <string.h>

RULE(type_list_without_extension, .level = SHOULD, .spec = "api#clGetDeviceInfo",
     .text = "Without its extension, a list of semaphore or handle types is empty, or refused with CL_INVALID_VALUE.");

static bool is_type_list(const struct query *query)
{
    return query->is_array && query->tokens &&
           (strstr(query->tokens->type, "_semaphore_") || strstr(query->tokens->type, "_external_memory_"));
}

static int check_unlisted(const struct record *record, struct device_list devices)
{
    size_t count;
    size_t checked = 0;
    const struct query *queries = registry_queries(record->owner, &count);
    for (const struct query *query = queries; query < queries + count; query++) {
        if (!is_type_list(query))
            continue;
        const char *extension = query->providers[0].extension;
        /* Where all its devices have the extension, a platform's fault is the missing name, and not the answer. */
        if (record_has_extension(record, extension) ||
            (devices.count > 0 && count_devices_listing(devices, extension) == devices.count))
            continue;
        struct observation seen =
            observe_query(record, query->id, (struct query_call){ "for its size", .no_value = true });
        if (seen.error == CL_BLOCKED)
            continue;
        bool is_empty = seen.error == CL_SUCCESS && (!seen.size_written || seen.size == 0);
        check_that(type_list_without_extension, query->name, is_empty || seen.error == CL_INVALID_VALUE,
                   text("CL_INVALID_VALUE or an empty list, as %s is not listed", extension),
                   seen.error == CL_SUCCESS ? text("a list of %zu bytes", seen.size) : error_text(seen.error));
        checked++;
    }
    return checked > 0 ? TEST_PASS : skip_test("the extensions of all these lists are there");
}

PLATFORM_TEST(platform_unlisted_type_lists, .queries_only = true,
              .summary = "The platform's lists of semaphore and handle types, without their extensions")
{
    struct device_list devices;
    test_error(platform_devices(platform, &devices), "listing the devices");
    return check_unlisted(platform_record(platform), devices);
}

TEST(unlisted_type_lists, .queries_only = true,
     .summary = "The device's lists of semaphore and handle types, without their extensions")
{
    return check_unlisted(device_record(device), (struct device_list){ 0 });
}
