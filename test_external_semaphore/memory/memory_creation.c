/* The ways to import a buffer that must work. */
#include "support/descriptors.h"
#include "support/memory.h"

#include <string.h>

/* The driver's list of properties is overwritten as soon as the call returns. */
static void check_import(cl_device_id device, struct import import, int fd, const char *subject, const char *situation)
{
    const size_t size = import.property_count * sizeof *import.properties;
    cl_properties *reused = scratch_copy(import.properties, size);
    struct import passed = import;
    passed.properties = reused;
    if (!step_begin(subject, situation))
        return;
    cl_mem buffer = try_import(passed, NULL);
    step_end();
    memset(reused, 0, size);
    if (check_that(external_memory_imported, subject, buffer, text("a buffer for %s, without errcode_ret", situation),
                   "NULL"))
        check_imported_info(device, buffer, import);
    else
        fd_close(fd);
}

TEST(memory_import_options, IMPORTS_MEMORY, .cost = 1,
     .summary = "A buffer is imported with each kind of access, and with its properties in either order")
{
    static const cl_mem_flags accesses[] = { CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                             CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY,
                                             CL_MEM_READ_WRITE | CL_MEM_HOST_WRITE_ONLY,
                                             CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS };
    struct allocation *allocation;
    cl_mem buffer;
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    test_error(import_memory(import_of(context, allocation, device), &buffer), "a valid import");
    const char *type = memory_type_text(allocation->type);
    for (size_t i = 0; i < ARRAY_COUNT(accesses); i++) {
        struct import import = import_of(context, allocation, NULL);
        import.flags = accesses[i];
        check_import(device, import, (int)import.properties[1], text("%s:flags", type),
                     bits_text("cl_mem_flags", accesses[i]));
    }

    struct import import = import_of(context, allocation, device);
    const cl_properties *usual = import.properties;
    const cl_properties list_first[] = { usual[2], usual[3], 0, usual[0], usual[1], 0 };
    import.properties = list_first;
    check_import(device, import, (int)usual[1], text("%s:list_first", type), "the device list, then the handle");
    return TEST_PASS;
}
