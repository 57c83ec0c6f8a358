/* Creating semaphores, their queries and their lifetime. */
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "reference.h"

enum { FIRST_DEVICE_LIST = 0x2051, DEVICE_LIST = 0x2053, EXPORTABLE = 0x2054, WIN32_NAME = 0x2068 };
#define FINAL VERSION(1, 0, 0)

struct wishes {
    size_t length; /* of the properties, with their terminator */
    cl_uint types;
    cl_uint device_lists;
    cl_uint export_lists;
    cl_uint export_count;
    cl_uint import_count;
    cl_properties export_type;
    cl_properties import_type;
    cl_properties handle;
    struct devices devices;
};

cl_uint device_list_token(cl_device_id device)
{
    return has_revision(device, "cl_khr_semaphore", VERSION(0, 9, 1)) ? DEVICE_LIST : FIRST_DEVICE_LIST;
}

static bool is_handle_type(cl_properties name)
{
    return (name >= CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR && name <= CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR) ||
           name == WIN32_NAME;
}

static cl_int read_wishes(const cl_properties *properties, cl_device_id device, struct wishes *wishes)
{
    size_t at = 0;
    while (properties[at]) {
        cl_properties name = properties[at++];
        if (name == device_list_token(device)) {
            if (at == 1 && properties[at + 2] && does("device_list_must_come_last"))
                return CL_INVALID_PROPERTY;
            wishes->device_lists++;
            at += read_devices(properties + at, &wishes->devices);
        } else if (name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR) {
            wishes->export_lists++;
            wishes->export_count = 0;
            wishes->export_type = properties[at];
            while (properties[at++])
                wishes->export_count++;
        } else if (is_handle_type(name)) {
            if (name == wishes->import_type)
                return refusal("repeated_semaphore_handle_code", CL_INVALID_PROPERTY);
            wishes->import_count++;
            wishes->import_type = name;
            wishes->handle = properties[at++];
        } else if (name == CL_SEMAPHORE_TYPE_KHR && properties[at] == CL_SEMAPHORE_TYPE_BINARY_KHR) {
            wishes->types++;
            at++;
        } else if (name != CL_SEMAPHORE_TYPE_KHR && does("unknown_semaphore_property_ignored")) {
            at++;
        } else {
            return does("bad_property_is_invalid_value") ? CL_INVALID_VALUE : CL_INVALID_PROPERTY;
        }
    }
    wishes->length = at + 1;
    return CL_SUCCESS;
}

static cl_int check_devices(struct devices present, struct wishes *wishes)
{
    bool final = has_revision(present.items[0], "cl_khr_semaphore", FINAL);
    if (!wishes->device_lists) {
        wishes->devices = present;
        return final && present.count > 1 && !does("device_list_optional") ? CL_INVALID_PROPERTY : CL_SUCCESS;
    }
    for (size_t i = 0; i < wishes->devices.count; i++) {
        if (!has_device(present, wishes->devices.items[i]) && !does("foreign_device_listed"))
            return CL_INVALID_DEVICE;
    }
    if (wishes->devices.count == 0 || (final && wishes->devices.count > 1 && !does("two_devices_listed")))
        return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

static cl_int check_handles(const struct wishes *wishes)
{
    cl_device_id device = wishes->devices.items[0];
    bool final = has_revision(device, "cl_khr_external_semaphore", FINAL);
    if (wishes->import_count > 1)
        return refusal("two_semaphore_handles_code", CL_INVALID_PROPERTY);
    if (final && wishes->import_count && wishes->export_lists && !does("imported_semaphore_exportable"))
        return CL_INVALID_OPERATION;
    if (final && wishes->export_count > 1 && !does("two_export_types_taken"))
        return CL_INVALID_VALUE;
    if (wishes->export_count &&
        !device_lists(device, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, wishes->export_type) &&
        !(wishes->export_type == CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR && does("unlisted_export_type_taken")))
        return CL_INVALID_PROPERTY;
    if (wishes->import_count && !device_lists(device, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, wishes->import_type))
        return wishes->device_lists ? refusal("unable_importer_code", CL_INVALID_DEVICE) : CL_INVALID_DEVICE;
    if (!wishes->import_count && does("provisional_imports_only"))
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

static cl_int check_creation(cl_context context, const cl_properties *properties, struct wishes *wishes)
{
    struct devices present = devices_of(context);
    if (present.count == 0)
        return refusal("semaphore_null_context_code", CL_INVALID_CONTEXT);
    if (!properties)
        return CL_INVALID_VALUE;
    cl_int error = read_wishes(properties, present.items[0], wishes);
    if (error != CL_SUCCESS)
        return error;
    if (wishes->types == 0 && !does("semaphore_type_optional"))
        return CL_INVALID_VALUE;
    if ((wishes->types > 1 && !does("semaphore_type_twice")) || wishes->device_lists > 1 ||
        (wishes->export_lists > 1 && !does("export_types_twice")))
        return CL_INVALID_PROPERTY;
    error = check_devices(present, wishes);
    return error == CL_SUCCESS ? check_handles(wishes) : error;
}

void hold_semaphore(cl_semaphore_khr semaphore)
{
    semaphore->holders++;
}

void drop_semaphore(void *object)
{
    cl_semaphore_khr semaphore = object;
    if (--semaphore->holders != 0)
        return;
    const int fds[] = { semaphore->payload, semaphore->fence, semaphore->claim };
    for (size_t i = 0; i < COUNT(fds); i++) {
        if (fds[i] != -1)
            close(fds[i]);
    }
    if (last_exported == semaphore)
        last_exported = NULL;
    driver.clReleaseContext(semaphore->context);
    free(semaphore->properties);
    free(semaphore);
}

static cl_int CL_API_CALL retain(cl_semaphore_khr semaphore)
{
    if (!semaphore)
        return does("retain_takes_null") ? CL_SUCCESS : CL_INVALID_SEMAPHORE_KHR;
    semaphore->references++;
    hold_semaphore(semaphore);
    return CL_SUCCESS;
}

static volatile cl_semaphore_khr never_released; /* so that it is not taken for a leak of the program's */

static cl_int CL_API_CALL release(cl_semaphore_khr semaphore)
{
    if (!semaphore && does("release_crashes_on_null"))
        crash();
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (semaphore->references == 1 && semaphore->holders > 1 && does("release_refused_while_in_use")) {
        never_released = semaphore;
        return CL_INVALID_OPERATION;
    }
    if (--semaphore->references == 0 && semaphore->holders > 1 && does("release_frees_the_waiters"))
        raise_eventfd(semaphore->payload);
    while (semaphore->references == 0 && semaphore->holders > 1 && does("release_blocks"))
        poll(NULL, 0, 1);
    drop_semaphore(semaphore);
    return CL_SUCCESS;
}

static cl_semaphore_khr build(cl_context context, const cl_properties *properties, const struct wishes *wishes,
                              cl_int *error)
{
    if (wishes->import_count && last_exported && last_exported->context == context &&
        does("import_gives_the_exporter")) {
        close((int)wishes->handle);
        retain(last_exported);
        return last_exported;
    }
    static _Atomic(cl_semaphore_khr) first_copy; /* for faults that run one test */
    if (first_copy && wishes->import_count && does("second_sync_fd_import_gives_the_first")) {
        close((int)wishes->handle);
        retain(first_copy);
        return first_copy;
    }
    cl_semaphore_khr semaphore = layer_reallocate(NULL, sizeof *semaphore);
    *semaphore = (struct _cl_semaphore_khr){ .references = 1,
                                             .holders = 1,
                                             .context = context,
                                             .devices = wishes->devices,
                                             .properties = copy_of(properties, wishes->length * sizeof *properties),
                                             .callers_properties = properties,
                                             .properties_size = wishes->length * sizeof *properties,
                                             .export_type = (cl_uint)wishes->export_type,
                                             .import_type = (cl_uint)wishes->import_type,
                                             .payload = eventfd(does("new_semaphore_signaled"), EFD_CLOEXEC),
                                             .fence = -1,
                                             .claim = -1 };
    driver.clRetainContext(context);
    if (semaphore->payload == -1)
        *error = CL_OUT_OF_HOST_MEMORY;
    else if (wishes->import_count && import_handle(semaphore, wishes->handle) != CL_SUCCESS)
        *error = CL_INVALID_PROPERTY;
    if (wishes->import_count && !first_copy)
        first_copy = semaphore;
    else if (wishes->import_count && does("sync_fd_copies_share_later_signals"))
        dup2(((cl_semaphore_khr)first_copy)->payload, semaphore->payload);
    if (*error == CL_SUCCESS)
        return semaphore;
    drop_semaphore(semaphore);
    return NULL;
}

static cl_semaphore_khr CL_API_CALL create(cl_context context, const cl_properties *properties, cl_int *error_ret)
{
    static struct _cl_semaphore_khr rubbish;
    struct wishes wishes = { 0 };
    cl_int error = check_creation(context, properties, &wishes);
    if (!error_ret && does("creation_needs_error_pointer"))
        return NULL;
    cl_semaphore_khr semaphore = error == CL_SUCCESS ? build(context, properties, &wishes, &error) : NULL;
    if (error_ret)
        *error_ret = error;
    if (error != CL_SUCCESS && wishes.import_type == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR &&
        does("refused_semaphore_fd_closed"))
        close((int)wishes.handle);
    if (!properties && !error_ret && does("failed_creation_without_errcode_gives_handle"))
        return &rubbish;
    return !context && does("failed_creation_gives_handle") ? &rubbish : semaphore;
}

static cl_int answer_with(const void *answer, size_t size, struct request request)
{
    bool is_short = request.value && request.value_size < size;
    if (is_short && request.query == CL_SEMAPHORE_CONTEXT_KHR && does("short_query_buffer_taken"))
        return CL_SUCCESS;
    if (request.value && request.query == CL_SEMAPHORE_TYPE_KHR && does("semaphore_type_written_as_property"))
        memset(request.value, 0, sizeof(cl_properties));
    return give_answer(answer, size, request.value_size, request.value, request.size_ret);
}

static cl_int answer_lists(cl_semaphore_khr semaphore, struct request request)
{
    cl_device_id device = semaphore->devices.items[0];
    const cl_bool exportable = semaphore->export_type != 0 && !does("never_says_exportable");
    if (request.query == CL_SEMAPHORE_PROPERTIES_KHR) {
        const cl_properties sorted[] = {
            CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, DEVICE_LIST, (uintptr_t)device, 0, 0
        };
        bool sorts = semaphore->properties_size == sizeof sorted && does("semaphore_properties_sorted");
        if (does("semaphore_keeps_callers_properties"))
            return answer_with(semaphore->callers_properties, semaphore->properties_size, request);
        return answer_with(sorts ? sorted : semaphore->properties, semaphore->properties_size, request);
    }
    if (request.query == device_list_token(device) && !does("device_list_query_refused"))
        return answer_with(semaphore->devices.items,
                           (semaphore->devices.count + does("device_list_query_terminated")) * sizeof(cl_device_id),
                           request);
    if (request.query == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
        return answer_with(&semaphore->export_type,
                           semaphore->export_type && !does("export_types_forgotten") ? sizeof(cl_uint) : 0, request);
    if (request.query == EXPORTABLE && has_revision(device, "cl_khr_external_semaphore", VERSION(0, 9, 1)))
        return answer_with(&exportable, sizeof exportable, request);
    return does("unknown_semaphore_query_answered") ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL get_info(cl_semaphore_khr semaphore, cl_uint query, size_t size, void *value,
                                   size_t *size_ret)
{
    struct request request = { .query = query, .value_size = size, .value = value, .size_ret = size_ret };
    if (!semaphore)
        return CL_INVALID_SEMAPHORE_KHR;
    if (query == CL_SEMAPHORE_CONTEXT_KHR && semaphore->waits > 0 && does("context_forgotten_after_wait"))
        return answer_with(&(cl_context){ NULL }, sizeof(cl_context), request);
    if (query == CL_SEMAPHORE_CONTEXT_KHR)
        return answer_with(&semaphore->context, sizeof(cl_context), request);
    if (query == CL_SEMAPHORE_TYPE_KHR)
        return answer_with(&(cl_uint){ CL_SEMAPHORE_TYPE_BINARY_KHR }, sizeof(cl_uint), request);
    if (query == CL_SEMAPHORE_REFERENCE_COUNT_KHR)
        return answer_with(&(cl_uint){ does("reference_count_stuck") ? 1 : semaphore->references }, sizeof(cl_uint),
                           request);
    if (query != CL_SEMAPHORE_PAYLOAD_KHR)
        return answer_lists(semaphore, request);
    lock_semaphores();
    cl_ulong payload = is_signaled(semaphore) && !does("payload_always_zero") &&
                       !(semaphore->import_type && does("imported_payload_not_shown"));
    unlock_semaphores();
    if (semaphore->signals > semaphore->waits &&
        (does("payload_set_by_the_call") || (semaphore->export_type && does("payload_ignores_waits_elsewhere"))))
        payload = 1;
    return answer_with(&payload, does("payload_of_four_bytes") ? sizeof(cl_uint) : sizeof payload, request);
}

void install_semaphores(void)
{
    SUPPLY(clCreateSemaphoreWithPropertiesKHR, create);
    SUPPLY(clGetSemaphoreInfoKHR, get_info);
    SUPPLY(clRetainSemaphoreKHR, retain);
    SUPPLY(clReleaseSemaphoreKHR, release);
}
