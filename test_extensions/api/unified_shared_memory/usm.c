#include "usm.h"

#include <string.h>

SHARED_RULE(usm_errors, .level = MUST, USM_SPEC,
            .text = "The functions of unified shared memory refuse invalid arguments with the errors that the "
                    "extension lists.");
SHARED_RULE(
    usm_unclear, .level = SHOULD, USM_SPEC,
    .text =
        "Allocation flags of 0 and empty ranges should be accepted, and an alignment beyond every data type refused. "
        "clEnqueueMemsetINTEL, which only the registry has, should set bytes. A copy should work where neither end is "
        "USM.");

const struct usm_traits usm_traits[USM_KIND_COUNT] = {
    [USM_HOST] = { "host", "a host allocation", "clHostMemAllocINTEL", CL_MEM_TYPE_HOST_INTEL,
                   CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, false },
    [USM_DEVICE] = { "device", "a device allocation", "clDeviceMemAllocINTEL", CL_MEM_TYPE_DEVICE_INTEL,
                     CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, true },
    [USM_SHARED] = { "shared", "a shared allocation", "clSharedMemAllocINTEL", CL_MEM_TYPE_SHARED_INTEL,
                     CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, true },
    [USM_SHARED_BY_ALL] = { "deviceless", "a shared allocation without a device", "clSharedMemAllocINTEL",
                            CL_MEM_TYPE_SHARED_INTEL, CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, false },
    [USM_MALLOC] = { "malloc", "memory from the C library", NULL, CL_MEM_TYPE_UNKNOWN_INTEL,
                     CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, false },
};

bool can_access(cl_device_id device, enum usm_kind kind)
{
    return (device_fact(device, usm_traits[kind].capabilities) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) ||
           (kind == USM_SHARED && can_access(device, USM_SHARED_BY_ALL));
}

const char *allocator_subject(enum usm_kind kind, const char *part)
{
    return text("%s:%s%s", usm_traits[kind].function, kind == USM_SHARED_BY_ALL ? "deviceless_" : "", part);
}

bool has_usm_revision(cl_device_id device, unsigned minor)
{
    return record_extension_revision(device_record(device), USM) >= CL_MAKE_VERSION(1U, minor, 0U);
}

void *usm_allocate(struct test_env env, enum usm_kind kind, struct usm_request request, cl_int *error)
{
    if (kind == USM_HOST)
        return clHostMemAllocINTEL(env.context, request.properties, request.size, request.alignment, error);
    if (kind == USM_DEVICE)
        return clDeviceMemAllocINTEL(env.context, env.device, request.properties, request.size, request.alignment,
                                     error);
    return clSharedMemAllocINTEL(env.context, kind == USM_SHARED ? env.device : NULL, request.properties, request.size,
                                 request.alignment, error);
}

struct test_outcome new_block(struct test_env env, enum usm_kind kind, cl_uint seed, struct block *block)
{
    cl_int error = CL_SUCCESS;
    block->kind = kind;
    block->expected = new_pattern(BLOCK_SIZE, seed);
    block->address = kind == USM_MALLOC ? aligned_scratch(BLOCK_SIZE, sizeof(cl_long16))
                                        : usm_allocate(env, kind, (struct usm_request){ .size = BLOCK_SIZE }, &error);
    TRY(error);
    if (!block->address)
        return WRONG("CL_SUCCESS and NULL from %s", usm_traits[kind].function);
    if (kind == USM_DEVICE)
        TRY(clEnqueueMemcpyINTEL(env.queue, CL_TRUE, block->address, block->expected, BLOCK_SIZE, 0, NULL, NULL));
    else
        memcpy(block->address, block->expected, BLOCK_SIZE);
    return OUTCOME_OK;
}

struct test_outcome block_is_as_expected(struct test_env env, struct block block)
{
    void *seen = block.address;
    if (block.kind == USM_DEVICE) {
        seen = scratch(BLOCK_SIZE);
        TRY(clEnqueueMemcpyINTEL(env.queue, CL_TRUE, seen, block.address, BLOCK_SIZE, 0, NULL, NULL));
    }
    TRY(clFinish(env.queue));
    return same_bytes(block.expected, seen, BLOCK_SIZE, usm_traits[block.kind].name);
}
