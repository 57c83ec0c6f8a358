/* UUIDs and PCI addresses, by which other processes and other APIs find a device. */
#include <string.h>

#include "testlib.h"

#define UUIDS "cl_khr_device_uuid"
#define PCI "cl_khr_pci_bus_info"

RULE(device_uuid_across_processes, .level = MUST, .spec = "api#CL_DEVICE_UUID",
     .text = "A device has the same UUID in every process.", .binds = "OpenCL 3.1 and later, and " UUIDS);
RULE(uuid_identifies, .level = SHOULD, .spec = "api#cl_khr_device_uuid", .binds = "OpenCL 3.1 and later, and " UUIDS,
     .text = "A UUID should not be all zeros, two devices should not share one, and a driver's should be the same in "
             "every process.");
RULE(pci_address_identifies, .level = SHOULD, .spec = "api#cl_device_pci_bus_info_khr", .binds = PCI,
     .text = "A device's PCI address should be one that PCI allows, and the same in every process.");

/* Each of the answers has this size. */
enum { ANSWER_SIZE = CL_UUID_SIZE_KHR };

struct question {
    cl_device_info query;
    unsigned char answer[ANSWER_SIZE];
};
enum reply { NONE_ANSWERS, ALL_DIFFER, ONE_AGREES };

/* The peer looks at every device, since the harness itself tells them apart by these answers. */
static enum reply look_for(const struct question *question)
{
    enum { MOST = 64 };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    enum reply reply = NONE_ANSWERS;
    clGetPlatformIDs(MOST, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            unsigned char answer[ANSWER_SIZE];
            if (clGetDeviceInfo(devices[d], question->query, sizeof answer, answer, NULL) != CL_SUCCESS)
                continue;
            if (memcmp(answer, question->answer, sizeof answer) == 0)
                return ONE_AGREES;
            reply = ALL_DIFFER;
        }
    }
    return reply;
}

PEER_ROLE(find_identity)
{
    (void)device;
    struct question question;
    int fd;
    while (channel_receive(channel, &question, sizeof question, &fd)) {
        enum reply reply = look_for(&question);
        channel_send(channel, &reply, sizeof reply, -1);
    }
}

static struct test_outcome read_answer(cl_device_id device, cl_device_info query, const void **bytes)
{
    struct answer answer;
    TRY(record_answer(device_record(device), query, &answer));
    *bytes = answer.bytes;
    return OUTCOME_OK;
}

static struct test_outcome is_same_for_peer(struct channel *peer, cl_device_id device, cl_device_info query)
{
    const void *own;
    struct question question = { .query = query };
    enum reply reply;
    int fd;
    TRY(read_answer(device, query, &own));
    memcpy(question.answer, own, ANSWER_SIZE);
    if (!peer || !channel_send(peer, &question, sizeof question, -1) ||
        !channel_receive(peer, &reply, sizeof reply, &fd) || reply == NONE_ANSWERS)
        return SKIPPED("no second process could query the device");
    return reply == ONE_AGREES ? OUTCOME_OK : WRONG("no device with that answer in a second process");
}

static struct test_outcome is_not_zeros(cl_device_id device, cl_device_info query)
{
    const void *uuid;
    TRY(read_answer(device, query, &uuid));
    return memcmp(uuid, scratch(ANSWER_SIZE), ANSWER_SIZE) != 0 ? OUTCOME_OK : WRONG("all zeros");
}

static bool has_uuids(cl_device_id device)
{
    return record_meets(device_record(device), "CL_VERSION_3_1," UUIDS);
}

static struct test_outcome is_unique(cl_device_id device)
{
    const void *own;
    struct device_list all;
    TRY(read_answer(device, CL_DEVICE_UUID, &own));
    TRY(platform_devices(device_platform(device), &all));
    for (size_t i = 0; i < all.count; i++) {
        const void *other;
        if (all.items[i] == device || !record_has_answer(device_record(all.items[i]), CL_DEVICE_UUID) ||
            !has_uuids(all.items[i]))
            continue;
        TRY(read_answer(all.items[i], CL_DEVICE_UUID, &other));
        if (memcmp(own, other, ANSWER_SIZE) == 0)
            return WRONG("that of another device of the platform");
    }
    return OUTCOME_OK;
}

/* With alternative routing, a function takes the device's five bits as well. */
static struct test_outcome is_pci_address(cl_device_id device)
{
    const void *bytes;
    TRY(read_answer(device, CL_DEVICE_PCI_BUS_INFO_KHR, &bytes));
    const cl_device_pci_bus_info_khr *address = bytes;
    if (address->pci_bus > 255 || address->pci_device > 31 || address->pci_function > (address->pci_device ? 7U : 255U))
        return WRONG("bus %u, device %u, function %u", address->pci_bus, address->pci_device, address->pci_function);
    return OUTCOME_OK;
}

static void add_identities(struct name_set *extensions)
{
    name_set_split(extensions, UUIDS " " PCI, " ");
}

TEST(device_identity, .needs = "CL_VERSION_3_1," UUIDS "," PCI, .cost = 1, .exercises = add_identities,
     .summary = "A device's UUIDs and PCI address identify it, also in a second process")
{
    const char *same = "the same answer in every process";
    /* A peer would not find a custom device among "all". */
    struct channel *peer = device_type(device) & CL_DEVICE_TYPE_CUSTOM ? NULL : peer_start("find_identity", device);
    if (has_uuids(device)) {
        note_exercised(UUIDS);
        check_outcome(device_uuid_across_processes, "CL_DEVICE_UUID", same,
                      is_same_for_peer(peer, device, CL_DEVICE_UUID));
        check_outcome(uuid_identifies, "CL_DRIVER_UUID:processes", same,
                      is_same_for_peer(peer, device, CL_DRIVER_UUID));
        check_outcome(uuid_identifies, "CL_DRIVER_UUID:zeros", "a UUID", is_not_zeros(device, CL_DRIVER_UUID));
        if (check_outcome(uuid_identifies, "CL_DEVICE_UUID:zeros", "a UUID", is_not_zeros(device, CL_DEVICE_UUID)))
            check_outcome(uuid_identifies, "CL_DEVICE_UUID:shared", "a UUID of its own", is_unique(device));
    }
    if (device_has_extension(device, PCI)) {
        note_exercised(PCI);
        check_outcome(pci_address_identifies, "CL_DEVICE_PCI_BUS_INFO_KHR:range",
                      "a bus up to 255, a device up to 31 and a function up to 7", is_pci_address(device));
        check_outcome(pci_address_identifies, "CL_DEVICE_PCI_BUS_INFO_KHR:processes", same,
                      is_same_for_peer(peer, device, CL_DEVICE_PCI_BUS_INFO_KHR));
    }
    return TEST_PASS;
}
