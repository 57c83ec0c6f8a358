/* A device's lists of semaphore types, semaphore handle types and memory handle types. */
#include "type_lists.h"

#include <string.h>

RULE(semaphore_binary_listed, .level = MUST, .spec = "api#CL_SEMAPHORE_TYPE_BINARY_KHR",
     .text = "A device's semaphore types, if it has any, include binary.");
RULE(semaphore_types_on_some_device, .level = MUST, .spec = "api#CL_DEVICE_SEMAPHORE_TYPES_KHR",
     .text = "With cl_khr_semaphore, at least one device of the platform has a semaphore type.");
RULE(semaphore_types_on_this_device, .level = SHOULD, .spec = "api#CL_DEVICE_SEMAPHORE_TYPES_KHR",
     .text = "Each device that lists cl_khr_semaphore has a semaphore type. The query lets another device stand in, "
             "but binary semaphores are mandatory.");
RULE(semaphore_imports_or_exports, .level = MUST, .spec = "api#CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR",
     .text = "A device that lists cl_khr_external_semaphore can import or export at least one handle type.");
RULE(memory_handle_types_on_some_device, .level = MUST, .spec = "api#CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR",
     .text = "With cl_khr_external_memory, at least one device of the platform can import a handle type.");
RULE(linear_image_types_importable, .level = MUST,
     .spec = "api#CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
     .text = "The handle types whose images are assumed to be linear are among those that the device can import.");
RULE(handle_type_has_extension, .level = SHOULD, .spec = "api#external-semaphore-handle-types",
     .text = "A device that offers a semaphore or memory handle type lists the extension that defines it.");
RULE(
    extension_has_handle_type, .level = SHOULD, .spec = "api#external-semaphore-handle-types",
    .text = "A device that lists the extension for some semaphore or memory handle types offers at least one of them.");

/* Gives CL_SUCCESS, or CL_BLOCKED where it cannot be known. */
static cl_int any_device_has_types(cl_device_id device, const char *extension, cl_uint query, bool *found)
{
    struct device_list devices;
    cl_int error = platform_devices(device_platform(device), &devices);
    *found = false;
    for (size_t i = 0; error == CL_SUCCESS && !*found && i < devices.count; i++) {
        struct type_set types;
        if (!device_has_extension(devices.items[i], extension))
            continue;
        error = read_type_set(device_record(devices.items[i]), query, &types);
        *found = types.count > 0;
    }
    return error;
}

static bool offers_type_of(const char *extension, struct type_set first, struct type_set second)
{
    const struct token_group *group = first.query->tokens;
    for (const struct token *type = group->tokens; type < group->tokens + group->count; type++) {
        if (strcmp(type->extension, extension) == 0 &&
            (type_set_has(first, (cl_uint)type->value) || type_set_has(second, (cl_uint)type->value)))
            return true;
    }
    return false;
}

/* A type may be in either of the two lists, and one type is enough for an extension that defines several. */
static void check_handle_extensions(cl_device_id device, struct type_set first, struct type_set second)
{
    const struct token_group *group = first.query->tokens;
    for (const struct token *type = group->tokens; type < group->tokens + group->count; type++) {
        bool listed = device_has_extension(device, type->extension);
        if (type_set_has(first, (cl_uint)type->value) || type_set_has(second, (cl_uint)type->value))
            check_that(handle_type_has_extension, type->name, listed, type->extension, "a list without it");
        else if (listed)
            check_that(extension_has_handle_type, type->extension, offers_type_of(type->extension, first, second),
                       text("a handle type of %s, such as %s", type->extension, type->name), "none of them");
    }
}

TEST(semaphore_types, .needs = "cl_khr_semaphore", .queries_only = true,
     .summary = "The semaphore types that a device lists")
{
    struct type_set types;
    if (!examine_type_list(device_record(device), CL_DEVICE_SEMAPHORE_TYPES_KHR, &types))
        return TEST_PASS;
    const char *subject = types.query->name;
    const char *expected = "a list with CL_SEMAPHORE_TYPE_BINARY_KHR";
    if (types.count > 0) {
        check_that(semaphore_binary_listed, subject, type_set_has(types, CL_SEMAPHORE_TYPE_BINARY_KHR), expected,
                   type_set_text(types));
    }
    bool on_some_device = types.count > 0;
    if (!on_some_device)
        test_error(any_device_has_types(device, "cl_khr_semaphore", types.query->id, &on_some_device),
                   "reading the other devices' semaphore types");
    if (check_that(semaphore_types_on_some_device, subject, on_some_device, expected, "an empty list on every device"))
        check_that(semaphore_types_on_this_device, subject, types.count > 0, expected, type_set_text(types));
    return TEST_PASS;
}

TEST(semaphore_handle_types, .needs = "cl_khr_external_semaphore", .queries_only = true,
     .summary = "The semaphore handle types that a device imports and exports")
{
    const struct record *record = device_record(device);
    struct type_set imports;
    struct type_set exports;
    bool has_imports = examine_type_list(record, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, &imports);
    bool has_exports = examine_type_list(record, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, &exports);
    if (has_imports && has_exports &&
        check_that(semaphore_imports_or_exports, "cl_khr_external_semaphore", imports.count + exports.count > 0,
                   "a handle type to import or to export", "two empty lists"))
        check_handle_extensions(device, imports, exports);
    return TEST_PASS;
}

static void check_linear_types(struct type_set linear, struct type_set imports)
{
    size_t found = 0;
    while (found < linear.count && type_set_has(imports, linear.items[found]))
        found++;
    check_that(linear_image_types_importable, linear.query->name, found == linear.count,
               text("a subset of the importable types: %s", type_set_text(imports)),
               text("a list with %s", type_name(linear, linear.items[found])));
}

TEST(memory_handle_types, .needs = "cl_khr_external_memory", .queries_only = true,
     .summary = "The memory handle types that a device imports, and those whose images are linear")
{
    const struct record *record = device_record(device);
    const cl_uint linear_query = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR;
    struct type_set imports;
    struct type_set linear;
    bool has_imports = examine_type_list(record, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, &imports);
    bool has_linear =
        record_requirement(record, linear_query) != NOT_REQUIRED && examine_type_list(record, linear_query, &linear);
    if (!has_imports)
        return TEST_PASS;

    bool on_some_device = imports.count > 0;
    if (!on_some_device)
        test_error(any_device_has_types(device, "cl_khr_external_memory", imports.query->id, &on_some_device),
                   "reading the other devices' memory handle types");
    if (!check_that(memory_handle_types_on_some_device, imports.query->name, on_some_device,
                    "a handle type on at least one device", "an empty list on every device"))
        return TEST_PASS;
    check_handle_extensions(device, imports, imports);
    if (has_linear)
        check_linear_types(linear, imports);
    return TEST_PASS;
}
