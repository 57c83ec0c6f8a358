/* Switching the reference implementation on, and what its parts share. */
#define _POSIX_C_SOURCE 200809L
#include "reference.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#include "stand_ins/identity.h"
#include "switches.h"

static struct catalog_entry *switches[8];
static size_t switch_count;

void switch_on(void)
{
    if (switch_count == COUNT(switches))
        layer_fail("too many switches", catalog_current()->fault->name);
    switches[switch_count++] = catalog_current();
}

bool does(const char *name)
{
    for (size_t i = 0; i < switch_count; i++) {
        if (strcmp(switches[i]->fault->name, name) == 0) {
            catalog_mark_fired(switches[i]);
            return true;
        }
    }
    return false;
}

cl_int refusal(const char *fault, cl_int code)
{
    return does(fault) ? CL_INVALID_KERNEL : code;
}

void undefined_behaviour(const char *what)
{
    for (size_t i = 0; i < switch_count; i++) {
        if (!switches[i]->fault->legal)
            return;
    }
    fprintf(stderr, "reference implementation: undefined behaviour: %s\n", what);
    crash();
}

void *copy_of(const void *bytes, size_t size)
{
    void *copy = layer_reallocate(NULL, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

cl_int give_answer(const void *answer, size_t size, size_t value_size, void *value, size_t *size_ret)
{
    if (value && value_size < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

bool device_lists(cl_device_id device, cl_uint query, cl_properties type)
{
    struct reply reply = read_reply(NULL, device, query);
    const cl_uint *types = (const void *)reply.bytes;
    bool listed = false;
    for (size_t i = 0; i < reply.size / sizeof *types; i++)
        listed |= types[i] == type;
    free(reply.bytes);
    return listed;
}

bool has_revision(cl_device_id device, const char *extension, cl_version revision)
{
    struct reply reply = read_reply(NULL, device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    const cl_name_version *found = reply_find_name(&reply, extension);
    bool reaches = found && found->version >= revision;
    free(reply.bytes);
    return reaches;
}

struct devices devices_of(cl_context context)
{
    struct devices devices = { 0 };
    size_t size = 0;
    if (context)
        driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices.items, devices.items, &size);
    devices.count = size / sizeof(cl_device_id);
    return devices;
}

bool has_device(struct devices devices, cl_device_id device)
{
    for (size_t i = 0; i < devices.count; i++) {
        if (devices.items[i] == device)
            return true;
    }
    return false;
}

size_t read_devices(const cl_properties *list, struct devices *devices)
{
    size_t length = 0;
    for (devices->count = 0; list[length]; length++) {
        if (devices->count < MOST_CONTEXT_DEVICES)
            devices->items[devices->count++] = (cl_device_id)(uintptr_t)list[length];
    }
    return length + 1;
}

void set_reference_revisions(cl_version revision)
{
    static const char *const revised[] = { "cl_khr_semaphore", "cl_khr_external_semaphore",
                                           "cl_khr_external_semaphore_sync_fd", "cl_khr_external_memory" };
    for (size_t i = 0; i < COUNT(revised); i++)
        add_extension(PLATFORM | DEVICES, revised[i], revision);
}

/* Tests that need Vulkan skip. The setting keeps the system's Vulkan drivers out of the self-tests. */
LEGAL(reference_without_vulkan, .on = "type_lists", .tests = "external_semaphore",
      .environment = "VK_ICD_FILENAMES=/dev/null")
{
    set_reference_revisions(VERSION(1, 0, 1));
    SET_ARRAY(DEVICES, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR, cl_uint,
              CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
    add_extension(PLATFORM | DEVICES, "cl_khr_device_uuid", VERSION(1, 0, 0));
    set_bytes(DEVICES, CL_DEVICE_UUID_KHR, STAND_IN_DEVICE_UUID, STAND_IN_UUID_SIZE);
    set_bytes(DEVICES, CL_DRIVER_UUID_KHR, STAND_IN_DRIVER_UUID, STAND_IN_UUID_SIZE);
    set_uint(DEVICES, CL_DEVICE_LUID_VALID_KHR, CL_FALSE);
    set_ulong(DEVICES, CL_DEVICE_LUID_KHR, 0);
    set_uint(DEVICES, CL_DEVICE_NODE_MASK_KHR, 0);
    install_commands();
    install_semaphores();
    install_semaphore_commands();
    install_handles();
    install_memory();
}

/* The stand-in has the Vulkan loader's name, so whoever opens that from now on gets it. */
LEGAL(reference, .on = "reference_without_vulkan", .tests = "external_semaphore")
{
    set_bytes(DEVICES, CL_DEVICE_UUID_KHR, STAND_IN_DEVICE_UUID, STAND_IN_UUID_SIZE);
    if (!dlopen(VULKAN_STAND_IN, RTLD_NOW))
        layer_fail("cannot load the stand-in for Vulkan", VULKAN_STAND_IN);
}
