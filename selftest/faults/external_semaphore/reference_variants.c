/* Legal drivers that differ from the reference implementation in many places at once. */
#include "switches.h"

#define IMPORTS CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR
#define EXPORTS CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
#define SHARING "semaphore_export* semaphore_unusable_handles opaque_fd_* sync_fd_*"
#define BEHAVIOUR \
    .tests = "external_semaphore", .arguments = "--exclude *_types --exclude ping_pong_* --exclude memory_kernel_*"

/* KhronosGroup/OpenCL-CTS#1675 */
REFERENCE_VARIANT(enqueue_blocks, .tests = "external_semaphore", .arguments = "--exclude memory_*")

/* KhronosGroup/OpenCL-CTS#2045 */
LEGAL(reference_imports_only, .on = "reference", .tests = SHARING " ping_pong_sync_fd")
{
    set_empty(DEVICES, EXPORTS);
}

LEGAL(reference_exports_only, .on = "reference", .tests = SHARING " ping_pong_*")
{
    set_empty(DEVICES, IMPORTS);
}

LEGAL(reference_has_sync_fds_only, .on = "reference", .tests = "semaphore_export* semaphore_unusable_handles")
{
    SET_ARRAY(DEVICES, IMPORTS, cl_uint, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR);
    SET_ARRAY(DEVICES, EXPORTS, cl_uint, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR);
}

LEGAL(reference_lists_windows_types, .on = "reference", .tests = "semaphore_export* semaphore_unusable_handles")
{
    SET_ARRAY(DEVICES, IMPORTS, cl_uint, CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR, CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR);
    SET_ARRAY(DEVICES, EXPORTS, cl_uint, CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR,
              CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR);
}

/* The old token for the device list, no re-import, and none of the later errors. */
LEGAL(first_provisional_revision, .on = "reference", BEHAVIOUR)
{
    set_reference_revisions(VERSION(0, 9, 0));
    hide_function("clReImportSemaphoreSyncFdKHR");
}

LEGAL(first_provisional_revision_on_two_devices, .on = "reference", .tests = "*_two_devices", TWO_THREADED_DEVICES)
{
    set_reference_revisions(VERSION(0, 9, 0));
}

LEGAL(unknown_semaphore_revision, .on = "reference", .tests = "semaphore_create* semaphore_quer* *_fd_import")
{
    set_reference_revisions(0);
}

LEGAL(provisional_imports_only, .on = "first_provisional_revision reference_imports_only", BEHAVIOUR)
{
    switch_on();
}

/* Nothing but the semaphores, as a layer over a CPU driver may offer them. */
LEGAL(reference_semaphores_alone, .on = "reference", BEHAVIOUR)
{
    remove_extension(PLATFORM | DEVICES, "cl_khr_device_uuid");
    remove_extension(PLATFORM | DEVICES, "cl_khr_external_memory");
    remove_extension(PLATFORM | DEVICES, "cl_khr_external_memory_opaque_fd");
    remove_extension(PLATFORM | DEVICES, "cl_khr_external_memory_dma_buf");
    refuse(DEVICES, CL_DEVICE_UUID_KHR);
}

LEGAL(vulkan_is_another_driver, .on = "reference", .tests = "opaque_fd_*_vulkan memory_image_*")
{
    set_bytes(DEVICES, CL_DRIVER_UUID_KHR, "some other driver", CL_UUID_SIZE_KHR);
}

LEGAL(vulkan_is_another_device, .on = "reference", .tests = "*_vulkan")
{
    set_bytes(DEVICES, CL_DEVICE_UUID_KHR, "not a Vulkan device", CL_UUID_SIZE_KHR);
}

/* The handle is no fault of a driver that never promised to share it with this Vulkan. */
LEGAL(vulkan_shares_no_opaque_fd, .on = "vulkan_is_another_driver exported_fd_is_a_file",
      .tests = "opaque_fd_to_vulkan semaphore_create")
{
    set_empty(DEVICES, IMPORTS);
}

static cl_int refuse_any_buffer(struct request request)
{
    return request.value ? CL_INVALID_VALUE : serve(request);
}

/* As NVIDIA 580 does. selftest/test_reference.py shows that no test is blocked. */
FAULT(empty_export_list_refuses_buffer, .on = "reference_imports_only", .tests = "*semaphore_handle_types",
      .expect = "query_answers/CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR")
{
    set_empty(PLATFORM, CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
    intercept(DEVICES, EXPORTS, refuse_any_buffer);
}
