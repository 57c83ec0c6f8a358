/* The extensions that this suite tests, and what a device says of them. */
#ifndef EXTERNAL_SEMAPHORE_EXTENSIONS_H
#define EXTERNAL_SEMAPHORE_EXTENSIONS_H

#include "stopping.h"

#define SEMAPHORES "cl_khr_semaphore"
#define EXTERNAL_SEMAPHORES "cl_khr_external_semaphore"
#define OPAQUE_FDS "cl_khr_external_semaphore_opaque_fd"
#define SYNC_FDS "cl_khr_external_semaphore_sync_fd"
#define EXTERNAL_MEMORY "cl_khr_external_memory"

/* The revision that ended an extension's provisional status, and the one after it. */
#define FINAL_REVISION CL_MAKE_VERSION(1U, 0U, 0U)
#define AMENDED_REVISION CL_MAKE_VERSION(1U, 0U, 1U)

/* No extension uses this as a property, a query or a type. */
enum { UNKNOWN_TOKEN = 0x0BAD };

/* False where the revision is unknown, so that no later rule binds such a driver. */
static inline bool revision_reaches(cl_device_id device, const char *extension, cl_version revision)
{
    return record_extension_revision(device_record(device), extension) >= revision;
}

/* Whether a device's list of handle types holds one. An unusable list blocks the test. */
static inline bool lists_type(cl_device_id device, cl_uint list, cl_uint type)
{
    struct u32_list types;
    return device_u32_list(device, list, &types) == CL_SUCCESS && u32_list_has(types, type);
}

#endif
