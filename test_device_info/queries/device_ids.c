/* clGetDeviceIDs with every type, every combination of types, and every error. */
#include "support/required.h"

RULE(device_ids_match_type, .level = MUST, .spec = "api#clGetDeviceIDs",
     .text = "A type lists each device of that type once, and no other. CL_DEVICE_TYPE_ALL lists every device, though "
             "older texts leave out custom ones.");
RULE(device_ids_not_found, .level = MUST, .spec = "api#clGetDeviceIDs",
     .text = "A type that no device has gives CL_DEVICE_NOT_FOUND.");
RULE(early_platform_has_default, .level = SHOULD, .spec = "api#CL_DEVICE_TYPE_DEFAULT", .binds = "OpenCL 1.0 to 2.2",
     .text = "Each platform with devices has a default one. The texts of these versions asked for one in the system.");
RULE(device_ids_default, .level = MUST, .spec = "api#CL_DEVICE_TYPE_DEFAULT",
     .text = "CL_DEVICE_TYPE_DEFAULT lists one of the platform's devices, and not a custom one if there is another.");
RULE(device_ids_combined_types, .level = SHOULD, .spec = "api#clGetDeviceIDs",
     .text = "Several types in one bit-field list the devices that each of them lists.");
RULE(device_ids_capacity, .level = MUST, .spec = "api#clGetDeviceIDs",
     .text = "As many devices are stored as there is room for, the count is of all that match, and either of the "
             "two outputs may be NULL.");
RULE(device_ids_invalid_type_refused, .level = MUST, .spec = "api#clGetDeviceIDs",
     .text = "A value that is no device type gives CL_INVALID_DEVICE_TYPE, or else CL_DEVICE_NOT_FOUND.");
RULE(device_ids_invalid_type, .level = SHOULD, .spec = "api#clGetDeviceIDs",
     .text = "A value that is no device type gives CL_INVALID_DEVICE_TYPE rather than CL_DEVICE_NOT_FOUND. No device "
             "matches it either, and errors have no order of precedence.");
RULE(device_ids_invalid_value, .level = MUST, .spec = "api#clGetDeviceIDs",
     .text = "A list with room for no entry, or neither a list nor a count, gives CL_INVALID_VALUE.");

#define FUNCTION "clGetDeviceIDs"
#define KINDS (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)

/* Beyond the known devices, so that a driver that lists too many is seen and harms nothing. */
enum { SPARE_SLOTS = 16 };

struct inventory {
    cl_platform_id platform;
    struct device_list devices;
    cl_device_type *types; /* of each device; the default one gains CL_DEVICE_TYPE_DEFAULT */
    size_t custom_count;
};

struct listing {
    cl_int error; /* CL_BLOCKED if the call has crashed the driver */
    cl_uint count;
    cl_device_id *devices;
};

enum outputs { NO_OUTPUT, LIST = 1, COUNT = 2 };

static const char *type_text(cl_device_type type)
{
    return type == CL_DEVICE_TYPE_ALL ? "CL_DEVICE_TYPE_ALL" : bits_text("cl_device_type", type);
}

static size_t slot_count(const struct inventory *inventory)
{
    return inventory->devices.count + SPARE_SLOTS;
}

static struct listing call(const struct inventory *inventory, cl_device_type type, size_t room, unsigned outputs)
{
    struct listing listing = { CL_BLOCKED, 0, scratch(slot_count(inventory) * sizeof(cl_device_id)) };
    if (step_begin(FUNCTION, text("with the type %s, room for %zu, %s list and %s count", type_text(type), room,
                                  outputs & LIST ? "a" : "no", outputs & COUNT ? "a" : "no"))) {
        listing.error =
            clGetDeviceIDs(inventory->platform, type, (cl_uint)room, outputs & LIST ? listing.devices : NULL,
                           outputs & COUNT ? &listing.count : NULL);
        step_end();
    }
    return listing;
}

static struct listing list_all_of(const struct inventory *inventory, cl_device_type type)
{
    return call(inventory, type, slot_count(inventory), LIST | COUNT);
}

static bool take_inventory(cl_platform_id platform, struct inventory *inventory)
{
    *inventory = (struct inventory){ .platform = platform };
    if (platform_devices(platform, &inventory->devices) != CL_SUCCESS)
        return false;
    inventory->types = scratch(inventory->devices.count * sizeof *inventory->types);
    for (size_t i = 0; i < inventory->devices.count; i++) {
        inventory->types[i] = device_type(inventory->devices.items[i]) & KINDS;
        inventory->custom_count += (inventory->types[i] & CL_DEVICE_TYPE_CUSTOM) != 0;
    }
    return true;
}

static size_t times_listed(const struct inventory *inventory, struct listing listing, size_t device_index)
{
    size_t times = 0;
    for (size_t i = 0; i < listing.count && i < slot_count(inventory); i++)
        times += listing.devices[i] == inventory->devices.items[device_index];
    return times;
}

static bool may_go_either_way(cl_device_type own, cl_device_type asked)
{
    if (asked == CL_DEVICE_TYPE_ALL)
        return own & CL_DEVICE_TYPE_CUSTOM;
    /* No text says what CL_DEVICE_TYPE_DEFAULT adds to another type, or what finds a device of no known type. */
    return (own & asked) == CL_DEVICE_TYPE_DEFAULT || !(own & KINDS);
}

/* NULL if the listing is right for the type. */
static const char *flaw_of(const struct inventory *inventory, cl_device_type type, struct listing listing)
{
    if (listing.error != CL_SUCCESS && listing.error != CL_DEVICE_NOT_FOUND)
        return error_text(listing.error);
    if (listing.error == CL_DEVICE_NOT_FOUND)
        listing.count = 0;
    else if (listing.count == 0)
        return "CL_SUCCESS with no device";

    size_t known = 0;
    for (size_t i = 0; i < inventory->devices.count; i++) {
        cl_device_type own = inventory->types[i];
        size_t times = times_listed(inventory, listing, i);
        size_t wanted = type == CL_DEVICE_TYPE_ALL || (own & type) ? 1 : 0;
        if (may_go_either_way(own, type) ? times > 1 : times != wanted)
            return text("%s, with device %zu (%s) listed %zu times", error_text(listing.error), i,
                        type_text(own & KINDS), times);
        known += times;
    }
    return known == listing.count ? NULL : "a device that CL_DEVICE_TYPE_ALL does not list";
}

static bool check_type(const struct inventory *inventory, cl_device_type type)
{
    struct listing listing = list_all_of(inventory, type);
    if (listing.error == CL_BLOCKED)
        return false;
    bool present = false;
    for (size_t i = 0; i < inventory->devices.count; i++)
        present |= type == CL_DEVICE_TYPE_ALL || (inventory->types[i] & type);
    const char *flaw = flaw_of(inventory, type, listing);
    if (present)
        return check_that(device_ids_match_type, type_text(type), !flaw, "the devices of that type", flaw);
    return check_that(device_ids_not_found, type_text(type), !flaw, "CL_DEVICE_NOT_FOUND", flaw);
}

static bool check_default(struct inventory *inventory)
{
    const char *subject = "CL_DEVICE_TYPE_DEFAULT";
    if (inventory->devices.count == 0)
        return check_type(inventory, CL_DEVICE_TYPE_DEFAULT);
    struct listing listing = list_all_of(inventory, CL_DEVICE_TYPE_DEFAULT);
    bool only_custom = inventory->custom_count == inventory->devices.count;
    /* Older texts let no custom device be the default. */
    if (only_custom && listing.error == CL_DEVICE_NOT_FOUND)
        return true;
    if (record_version(platform_record(inventory->platform)) < OPENCL_VERSION(3, 0) && listing.error != CL_BLOCKED &&
        !check_that(early_platform_has_default, subject, listing.error != CL_DEVICE_NOT_FOUND, "a device",
                    error_text(listing.error)))
        return false;
    if (!check_error(device_ids_default, subject, "a platform with devices", listing.error, CL_SUCCESS) ||
        !check_that(device_ids_default, subject, listing.count == 1, "1 device", text("%u devices", listing.count)))
        return false;

    size_t chosen = 0;
    while (chosen < inventory->devices.count && inventory->devices.items[chosen] != listing.devices[0])
        chosen++;
    if (!check_that(device_ids_default, subject, chosen < inventory->devices.count, "one of the platform's devices",
                    "another handle"))
        return false;
    inventory->types[chosen] |= CL_DEVICE_TYPE_DEFAULT;
    return check_that(device_ids_default, subject, only_custom || !(inventory->types[chosen] & CL_DEVICE_TYPE_CUSTOM),
                      "a device that is not custom", "a custom device");
}

static void check_combinations(const struct inventory *inventory, cl_device_type every_bit)
{
    for (cl_device_type type = 1; type <= every_bit; type++) {
        if ((type & (type - 1)) == 0)
            continue;
        struct listing listing = list_all_of(inventory, type);
        if (listing.error == CL_BLOCKED)
            return;
        const char *flaw = flaw_of(inventory, type, listing);
        if (!check_that(device_ids_combined_types, FUNCTION, !flaw, text("the devices of %s", type_text(type)), flaw))
            return;
    }
}

PLATFORM_TEST(device_ids_by_type, .queries_only = true,
              .summary = "Each device type, and each combination of types, lists the right devices")
{
    struct inventory inventory;
    if (!take_inventory(platform, &inventory))
        return TEST_PASS;
    bool knows_custom = record_version(platform_record(platform)) >= OPENCL_VERSION(1, 2);
    cl_device_type last = knows_custom ? CL_DEVICE_TYPE_CUSTOM : CL_DEVICE_TYPE_ACCELERATOR;

    bool right = check_type(&inventory, CL_DEVICE_TYPE_ALL);
    for (cl_device_type type = CL_DEVICE_TYPE_CPU; type <= last; type <<= 1)
        right &= check_type(&inventory, type);
    right &= check_default(&inventory);
    /* A combination would only repeat the fault of one of its types. */
    if (right)
        check_combinations(&inventory, 2 * last - 1);
    return TEST_PASS;
}

static bool check_outputs(const struct inventory *inventory, cl_uint total, size_t room, unsigned outputs)
{
    struct listing listing = call(inventory, CL_DEVICE_TYPE_ALL, room, outputs);
    const char *situation = text("room for %zu of %u devices%s%s", room, total,
                                 outputs & LIST ? "" : " and a NULL list", outputs & COUNT ? "" : " and a NULL count");
    if (!check_error(device_ids_capacity, FUNCTION, situation, listing.error, CL_SUCCESS))
        return false;
    if ((outputs & COUNT) && !check_that(device_ids_capacity, FUNCTION, listing.count == total,
                                         text("a count of %u with %s", total, situation), text("%u", listing.count)))
        return false;
    size_t stored = 0;
    for (size_t i = 0; i < slot_count(inventory); i++)
        stored += listing.devices[i] != NULL;
    return !(outputs & LIST) || check_that(device_ids_capacity, FUNCTION, stored == room,
                                           text("%zu stored with %s", room, situation), text("%zu", stored));
}

PLATFORM_TEST(device_ids_outputs, .queries_only = true,
              .summary = "Devices are counted and listed with short, exact and absent outputs")
{
    struct inventory inventory;
    if (!take_inventory(platform, &inventory))
        return TEST_PASS;
    if (inventory.devices.count == inventory.custom_count)
        return skip_test("the platform has no device that CL_DEVICE_TYPE_ALL must list");
    struct listing all = list_all_of(&inventory, CL_DEVICE_TYPE_ALL);
    test_error(all.error, "listing every device");

    cl_uint total = all.count < slot_count(&inventory) ? all.count : (cl_uint)slot_count(&inventory);
    const struct {
        size_t room;
        unsigned outputs;
    } calls[] = { { 0, COUNT }, { 1, COUNT }, { total, LIST }, { total, LIST | COUNT }, { 1, LIST | COUNT } };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++) {
        if (!check_outputs(&inventory, total, calls[i].room, calls[i].outputs))
            break;
    }
    return TEST_PASS;
}

/* Errors have no order of precedence, and on a platform with no device every call also finds none. */
static bool check_refused(const struct inventory *inventory, const struct rule *rule, const char *situation,
                          struct listing listing, cl_int expected)
{
    if (listing.error == CL_BLOCKED)
        return false;
    bool empty = inventory->devices.count == inventory->custom_count;
    return check_rule(rule, FUNCTION, listing.error == expected || (empty && listing.error == CL_DEVICE_NOT_FOUND),
                      text("%s for %s", error_text(expected), situation), error_text(listing.error));
}

static bool check_invalid_type(const struct inventory *inventory, cl_device_type type)
{
    const char *situation = text("the type 0x%X", (cl_uint)type);
    struct listing listing = list_all_of(inventory, type);
    return check_error(device_ids_invalid_type_refused, FUNCTION, situation, listing.error, CL_INVALID_DEVICE_TYPE,
                       CL_DEVICE_NOT_FOUND) &&
           check_refused(inventory, &rule_device_ids_invalid_type, situation, listing, CL_INVALID_DEVICE_TYPE);
}

PLATFORM_TEST(device_ids_errors, .queries_only = true, .summary = "Invalid types and invalid outputs are refused")
{
    /* Vendors' types start at bit 32, and this one is far from those that Khronos has assigned. */
    const cl_device_type unassigned = (cl_device_type)1 << 20;
    struct inventory inventory;
    if (!take_inventory(platform, &inventory))
        return TEST_PASS;

    const struct rule *rule = &rule_device_ids_invalid_value;
    if (check_refused(&inventory, rule, "a list with room for no entry",
                      call(&inventory, CL_DEVICE_TYPE_ALL, 0, LIST | COUNT), CL_INVALID_VALUE))
        check_refused(&inventory, rule, "neither a list nor a count",
                      call(&inventory, CL_DEVICE_TYPE_ALL, 1, NO_OUTPUT), CL_INVALID_VALUE);

    if (check_invalid_type(&inventory, 0) && !is_newer_than_known(platform_record(platform)))
        check_invalid_type(&inventory, unassigned);
    return TEST_PASS;
}
