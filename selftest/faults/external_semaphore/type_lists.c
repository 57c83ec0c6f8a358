/* Lists of semaphore types and handle types for a driver that has none, and faults in them. */
#include "fault.h"

#define ONE VERSION(1, 0, 0)
#define LINEAR_TYPES CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
#define SEMAPHORE_FD CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define SYNC_FD CL_SEMAPHORE_HANDLE_SYNC_FD_KHR
#define MEMORY_FD CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
#define DMA_BUF CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR
#define BOTH (PLATFORM | DEVICES)

/* The functions are stubs, so these name no test that calls them. */
#define ON_LISTS .on = "type_lists"
#define ON_TWO_DEVICES ON_LISTS, .environment = TWO_DEVICES

enum list { TYPES, IMPORTS, EXPORTS, MEMORY };

static const struct {
    cl_uint of_platform;
    cl_uint of_device;
} queries[] = {
    [TYPES] = { CL_PLATFORM_SEMAPHORE_TYPES_KHR, CL_DEVICE_SEMAPHORE_TYPES_KHR },
    [IMPORTS] = { CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR },
    [EXPORTS] = { CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR },
    [MEMORY] = { CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR,
                 CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR },
};

static const char *const extensions[] = {
    "cl_khr_semaphore",
    "cl_khr_external_semaphore",
    "cl_khr_external_semaphore_opaque_fd",
    "cl_khr_external_semaphore_sync_fd",
    "cl_khr_external_memory",
    "cl_khr_external_memory_opaque_fd",
    "cl_khr_external_memory_dma_buf",
};

static void set_list(targets whose, enum list list, const void *types, size_t size)
{
    set_bytes(whose & PLATFORM, queries[list].of_platform, types, size);
    set_bytes(whose & DEVICES, queries[list].of_device, types, size);
}
#define SET_LIST(whose, list, ...) \
    set_list(whose, list, (const cl_uint[]){ __VA_ARGS__ }, sizeof((const cl_uint[]){ __VA_ARGS__ }))
#define EMPTY_LIST(whose, list) set_list(whose, list, "", 0)

LEGAL(type_lists)
{
    static const char *const functions[] = {
        "clCreateSemaphoreWithPropertiesKHR",
        "clEnqueueWaitSemaphoresKHR",
        "clEnqueueSignalSemaphoresKHR",
        "clGetSemaphoreInfoKHR",
        "clReleaseSemaphoreKHR",
        "clRetainSemaphoreKHR",
        "clGetSemaphoreHandleForTypeKHR",
        "clReImportSemaphoreSyncFdKHR",
        "clEnqueueAcquireExternalMemObjectsKHR",
        "clEnqueueReleaseExternalMemObjectsKHR",
    };
    for (size_t i = 0; i < COUNT(functions); i++)
        supply_stub(functions[i]);
    for (size_t i = 0; i < COUNT(extensions); i++)
        add_extension(BOTH, extensions[i], ONE);
    SET_LIST(BOTH, TYPES, CL_SEMAPHORE_TYPE_BINARY_KHR);
    SET_LIST(DEVICES, IMPORTS, SEMAPHORE_FD, SYNC_FD);
    SET_LIST(PLATFORM, IMPORTS, SYNC_FD, SEMAPHORE_FD);
    SET_LIST(BOTH, EXPORTS, SEMAPHORE_FD, SYNC_FD);
    SET_LIST(BOTH, MEMORY, DMA_BUF, MEMORY_FD);
    SET_ARRAY(DEVICES, LINEAR_TYPES, cl_uint, DMA_BUF);
}

/* OpenCL-CTS#2045 */
LEGAL(semaphores_import_only, ON_LISTS)
{
    EMPTY_LIST(BOTH, EXPORTS);
}

LEGAL(semaphores_export_only, ON_LISTS)
{
    EMPTY_LIST(BOTH, IMPORTS);
}

LEGAL(semaphores_import_one_type_and_export_another, ON_LISTS)
{
    SET_LIST(BOTH, IMPORTS, SEMAPHORE_FD);
    SET_LIST(BOTH, EXPORTS, SYNC_FD);
}

LEGAL(no_linear_image_types, ON_LISTS)
{
    set_empty(DEVICES, LINEAR_TYPES);
}

LEGAL(external_memory_before_linear_images, ON_LISTS)
{
    add_extension(BOTH, "cl_khr_external_memory", VERSION(0, 9, 2));
    refuse(DEVICES, LINEAR_TYPES);
}

LEGAL(one_win32_memory_type_of_three, ON_LISTS)
{
    add_extension(BOTH, "cl_khr_external_memory_win32", ONE);
    SET_LIST(BOTH, MEMORY, DMA_BUF, MEMORY_FD, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR);
}

LEGAL(no_reimport_without_sync_fd, ON_LISTS)
{
    remove_extension(BOTH, "cl_khr_external_semaphore_sync_fd");
    hide_function("clReImportSemaphoreSyncFdKHR");
    SET_LIST(BOTH, IMPORTS, SEMAPHORE_FD);
    SET_LIST(BOTH, EXPORTS, SEMAPHORE_FD);
}

LEGAL(devices_with_no_handle_type_in_common, ON_TWO_DEVICES)
{
    EMPTY_LIST(PLATFORM | DEVICE(0), IMPORTS);
    EMPTY_LIST(PLATFORM | DEVICE(1), EXPORTS);
    EMPTY_LIST(PLATFORM | DEVICE(0), MEMORY);
    set_empty(DEVICE(0), LINEAR_TYPES);
    remove_extension(DEVICE(0), "cl_khr_external_memory_opaque_fd");
    remove_extension(DEVICE(0), "cl_khr_external_memory_dma_buf");
}

static void strip_second_device(void)
{
    for (size_t i = 0; i < COUNT(extensions); i++)
        remove_extension(DEVICE(1), extensions[i]);
    for (size_t i = 0; i < COUNT(queries); i++)
        refuse(DEVICE(1), queries[i].of_device);
    set_empty(DEVICE(1), LINEAR_TYPES);
}

LEGAL(one_device_without_the_extensions, ON_TWO_DEVICES)
{
    strip_second_device();
    for (enum list list = TYPES; list <= MEMORY; list++)
        EMPTY_LIST(PLATFORM, list);
}

LEGAL(mixed_platform_refuses_its_lists, ON_TWO_DEVICES)
{
    strip_second_device();
    for (size_t i = 0; i < COUNT(extensions); i++)
        remove_extension(PLATFORM, extensions[i]);
    for (size_t i = 0; i < COUNT(queries); i++)
        refuse(PLATFORM, queries[i].of_platform);
}

FAULT(mixed_platform_answers_without_the_extension, .on = "mixed_platform_refuses_its_lists",
      .expect = "type_list_without_extension/CL_PLATFORM_SEMAPHORE_TYPES_KHR")
{
    SET_LIST(PLATFORM, TYPES, CL_SEMAPHORE_TYPE_BINARY_KHR);
}

FAULT(device_answers_without_the_extension,
      .expect = "type_list_without_extension/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR")
{
    SET_LIST(DEVICES, MEMORY, MEMORY_FD);
}

FAULT(platform_omits_the_name_but_answers, ON_LISTS,
      .expect = "platform_lists_common_extensions/cl_khr_external_memory")
{
    remove_extension(PLATFORM, "cl_khr_external_memory");
}

/* ROCm/llvm-project#87. The extensions that build on cl_khr_external_semaphore add no finding of their own. */
FAULT(external_semaphore_without_semaphore, ON_LISTS, .expect = "extension_dependencies/cl_khr_external_semaphore")
{
    remove_extension(BOTH, "cl_khr_semaphore");
    EMPTY_LIST(BOTH, TYPES);
}

/* artyom-beilis/pytorch_dlprim#58 */
FAULT(platform_refuses_its_handle_types, ON_LISTS,
      .expect = "query_answers/CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "
                "query_answers/CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR")
{
    refuse(PLATFORM, queries[IMPORTS].of_platform);
    refuse(PLATFORM, queries[EXPORTS].of_platform);
}

FAULT(semaphore_types_refused, ON_LISTS, .expect = "query_answers/CL_DEVICE_SEMAPHORE_TYPES_KHR")
{
    refuse(DEVICES, queries[TYPES].of_device);
}

FAULT(linear_image_types_refused, ON_LISTS,
      .expect = "query_answers/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR")
{
    add_extension(BOTH, "cl_khr_external_memory", VERSION(0, 9, 3));
    refuse(DEVICES, LINEAR_TYPES);
}

FAULT(sync_fd_without_reimport, ON_LISTS, .expect = "extension_function_present/clReImportSemaphoreSyncFdKHR")
{
    hide_function("clReImportSemaphoreSyncFdKHR");
}

FAULT(handle_type_repeated, ON_LISTS, .expect = "type_list_distinct/CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR")
{
    SET_LIST(DEVICES, IMPORTS, SEMAPHORE_FD, SYNC_FD, SEMAPHORE_FD);
}

FAULT(type_list_ends_in_zero, ON_LISTS, .expect = "type_list_distinct/CL_PLATFORM_SEMAPHORE_TYPES_KHR")
{
    SET_LIST(PLATFORM, TYPES, CL_SEMAPHORE_TYPE_BINARY_KHR, 0);
}

FAULT(memory_type_among_semaphore_types, ON_LISTS,
      .expect = "type_list_known/CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "
                "type_list_known/CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR")
{
    SET_LIST(BOTH, EXPORTS, SEMAPHORE_FD, MEMORY_FD);
}

FAULT(semaphore_types_without_binary, ON_LISTS,
      .expect = "semaphore_binary_listed/CL_DEVICE_SEMAPHORE_TYPES_KHR "
                "type_list_known/CL_DEVICE_SEMAPHORE_TYPES_KHR type_list_known/CL_PLATFORM_SEMAPHORE_TYPES_KHR")
{
    SET_LIST(BOTH, TYPES, 2);
}

FAULT(no_semaphore_type_on_any_device, ON_TWO_DEVICES,
      .expect = "semaphore_types_on_some_device/CL_DEVICE_SEMAPHORE_TYPES_KHR")
{
    EMPTY_LIST(BOTH, TYPES);
}

LEGAL(no_semaphore_type_on_one_device, ON_TWO_DEVICES,
      .expect = "semaphore_types_on_this_device/CL_DEVICE_SEMAPHORE_TYPES_KHR")
{
    EMPTY_LIST(PLATFORM | DEVICE(0), TYPES);
}

FAULT(semaphores_neither_imported_nor_exported, ON_LISTS,
      .expect = "semaphore_imports_or_exports/cl_khr_external_semaphore")
{
    EMPTY_LIST(BOTH, IMPORTS);
    EMPTY_LIST(BOTH, EXPORTS);
}

FAULT(no_memory_handle_type_on_any_device, ON_TWO_DEVICES,
      .expect = "memory_handle_types_on_some_device/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR")
{
    EMPTY_LIST(BOTH, MEMORY);
}

FAULT(linear_image_type_not_importable, ON_LISTS,
      .expect = "linear_image_types_importable/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR")
{
    SET_ARRAY(DEVICES, LINEAR_TYPES, cl_uint, DMA_BUF, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR);
}

FAULT(handle_types_without_their_extensions, ON_LISTS,
      .expect = "handle_type_has_extension/CL_SEMAPHORE_HANDLE_SYNC_FD_KHR "
                "handle_type_has_extension/CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR")
{
    remove_extension(BOTH, "cl_khr_external_semaphore_sync_fd");
    remove_extension(BOTH, "cl_khr_external_memory_dma_buf");
}

FAULT(extensions_without_their_handle_types, ON_LISTS,
      .expect = "extension_has_handle_type/cl_khr_external_semaphore_win32 "
                "extension_has_handle_type/cl_khr_external_memory_opaque_fd")
{
    add_extension(BOTH, "cl_khr_external_semaphore_win32", VERSION(0, 9, 1));
    SET_LIST(BOTH, MEMORY, DMA_BUF);
}

FAULT(platform_gives_the_union_of_its_devices, ON_TWO_DEVICES,
      .expect = "platform_types_on_every_device/CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR")
{
    SET_LIST(DEVICE(1), IMPORTS, SEMAPHORE_FD);
}

FAULT(platform_forgets_a_device_without_the_extension, .on = "one_device_without_the_extensions",
      .expect = "platform_types_on_every_device/CL_PLATFORM_SEMAPHORE_TYPES_KHR")
{
    SET_LIST(PLATFORM, TYPES, CL_SEMAPHORE_TYPE_BINARY_KHR);
}

FAULT(platform_omits_common_types, ON_TWO_DEVICES,
      .expect = "platform_lists_common_types/CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "
                "platform_lists_common_types/CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR")
{
    EMPTY_LIST(PLATFORM, EXPORTS);
    SET_LIST(PLATFORM, MEMORY, MEMORY_FD);
}
