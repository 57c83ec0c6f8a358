/* Exporting and importing semaphores. */
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>

#include "reference.h"
#include "stand_ins/identity.h"

#define OPAQUE_FD CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define SYNC_FD CL_SEMAPHORE_HANDLE_SYNC_FD_KHR

cl_semaphore_khr last_exported;
static bool has_exported;

static int duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static void replace_fd(int *slot, int fd)
{
    if (*slot != -1)
        close(*slot);
    *slot = fd;
}

cl_int import_handle(cl_semaphore_khr semaphore, cl_properties handle)
{
    int fd = (int)handle;
    bool is_sync = semaphore->import_type == SYNC_FD;
    if (is_sync && fd == -1) {
        if (does("minus_one_refused"))
            return CL_INVALID_VALUE;
        fd = does("minus_one_unsignaled") ? -1 : eventfd(1, EFD_CLOEXEC);
    } else if (!is_eventfd(fd)) {
        return does("closed_semaphore_fd_taken") ? CL_SUCCESS : CL_INVALID_VALUE;
    } else if (!has_exported && does("handle_is_process_local")) {
        crash();
    } else if (!is_sync && does("import_not_connected")) {
        replace_fd(&fd, eventfd(0, EFD_CLOEXEC));
    } else if (is_sync && does("sync_fd_import_forgotten")) {
        replace_fd(&fd, -1);
    } else if (is_sync && does("sync_fd_import_blocks")) {
        poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, -1);
    } else if (is_sync && does("sync_fd_imported_by_reference")) {
        is_sync = false;
    }
    lock_semaphores();
    replace_fd(is_sync ? &semaphore->fence : &semaphore->payload, fd);
    unlock_semaphores();
    return CL_SUCCESS;
}

/* Takes the signal that has run, or lays claim to the one that is to come. */
static int export_sync_fd(cl_semaphore_khr semaphore)
{
    if (does("sync_fd_export_blocks"))
        poll(&(struct pollfd){ .fd = semaphore->payload, .events = POLLIN }, 1, -1);
    lock_semaphores();
    bool signaled = is_signaled(semaphore);
    if (!signaled && (semaphore->claim != -1 || semaphore->holders == semaphore->references))
        undefined_behaviour("the export of a sync fd without a signal");
    int fd = signaled && does("sync_fd_exported_as_minus_one")
                 ? -1
                 : eventfd(signaled || does("sync_fd_signaled_at_export"), EFD_CLOEXEC);
    if (!signaled)
        replace_fd(&semaphore->claim, duplicate(fd));
    else if (!does("sync_fd_export_keeps_signal") && !does("signal_blocks_and_export_keeps_it"))
        clear_eventfd(semaphore->payload);
    unlock_semaphores();
    return fd;
}

static int export_opaque_fd(cl_semaphore_khr semaphore)
{
    if (does("exported_fd_not_open"))
        return -1;
    if (is_signaled(semaphore) && does("opaque_fd_export_consumes"))
        clear_eventfd(semaphore->payload);
    return does("exported_fd_is_a_file") ? open("/dev/null", O_RDONLY | O_CLOEXEC) : duplicate(semaphore->payload);
}

static cl_int CL_API_CALL get_handle(cl_semaphore_khr semaphore, cl_device_id device, cl_uint type, size_t size,
                                     void *handle, size_t *size_ret)
{
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (!has_device(semaphore->devices, device) &&
        !does(device ? "export_for_foreign_device" : "export_for_null_device"))
        return CL_INVALID_DEVICE;
    if (type != semaphore->export_type && !(semaphore->export_type == 0 && does("plain_semaphore_exported")))
        return CL_INVALID_VALUE;
    size_t needed = type == OPAQUE_FD || type == SYNC_FD ? sizeof(int) : sizeof(void *);
    if (handle && size < needed)
        return does("short_handle_buffer_taken") ? CL_SUCCESS : CL_INVALID_VALUE;
    if (size_ret)
        *size_ret = handle && does("handle_size_echoed") ? size : needed;
    if (!handle && (size ? does("handle_size_judged_without_buffer")
                         : does(size_ret ? "handle_needs_buffer" : "handle_needs_a_pointer")))
        return CL_INVALID_VALUE;
    if (!handle)
        return CL_SUCCESS;
    if (does("export_never_returns"))
        hang();
    if (does("fd_written_as_pointer"))
        memset(handle, 0, sizeof(cl_ulong));
    /* A Windows handle is only ever judged by its size. */
    if (type != OPAQUE_FD && type != SYNC_FD)
        return give_answer(&semaphore, needed, size, handle, NULL);
    last_exported = semaphore;
    has_exported = true;
    int fd = type == SYNC_FD ? export_sync_fd(semaphore) : export_opaque_fd(semaphore);
    return give_answer(&fd, sizeof fd, size, handle, NULL);
}

static cl_int CL_API_CALL reimport(cl_semaphore_khr semaphore, const cl_properties *properties, int fd)
{
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (semaphore->export_type == SYNC_FD && does("reimport_into_exportable_semaphore"))
        return CL_SUCCESS;
    if (semaphore->import_type != SYNC_FD)
        return does("reimport_into_any_semaphore") ? CL_SUCCESS : CL_INVALID_SEMAPHORE_KHR;
    if (properties && (properties[0] || does("reimport_refuses_empty_properties")))
        return CL_INVALID_VALUE;
    if (is_eventfd(fd) && is_signaled(semaphore) && does("reimport_keeps_old_signal"))
        return close(fd);
    cl_int error = import_handle(semaphore, (cl_properties)(cl_long)fd);
    if (error != CL_SUCCESS)
        return refusal("reimport_bad_fd_code", error);
    lock_semaphores();
    clear_eventfd(semaphore->payload);
    unlock_semaphores();
    return CL_SUCCESS;
}

void install_handles(void)
{
    SUPPLY(clGetSemaphoreHandleForTypeKHR, get_handle);
    SUPPLY(clReImportSemaphoreSyncFdKHR, reimport);
}
