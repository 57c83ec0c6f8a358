/* Faults of cl_khr_external_memory, on top of selftest/drivers/reference. */
#include "switches.h"

#define OPAQUE "/CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"
#define DMA_BUF "/CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"
#define TYPES(rule) #rule OPAQUE " " #rule DMA_BUF
#define CREATIONS(rule) #rule "/clCreateBufferWithProperties " #rule "/clCreateImageWithProperties"
#define COMMANDS(rule) #rule "/clEnqueueAcquireExternalMemObjectsKHR " #rule "/clEnqueueReleaseExternalMemObjectsKHR"
#define CREATIONS_CODE(rule) #rule "/clCreateBufferWithProperties:code " #rule "/clCreateImageWithProperties:code"
#define COMMANDS_CODE(rule) \
#rule "/clEnqueueAcquireExternalMemObjectsKHR:code " #rule "/clEnqueueReleaseExternalMemObjectsKHR:code"

#define DATA .tests = "memory_buffer_* memory_imported_twice_* memory_lifetime_* memory_image_*"
#define ERRORS                                                                                                \
    .tests = "memory_unusable_handles memory_import_errors memory_acquire_bad_objects memory_acquire_errors " \
             "memory_failed_event"
#define ORDER .tests = "memory_acquire memory_acquire_nothing"
#define TWO .tests = "memory_*_two_devices", TWO_THREADED_DEVICES

REFERENCE_FAULT(memory_copied_once, DATA, .expect = TYPES(external_memory_acquire_sees_data))
REFERENCE_FAULT(release_loses_last_byte, .tests = "memory_buffer_*",
                .expect = TYPES(external_memory_release_shows_data))
REFERENCE_FAULT(acquire_forgets_last_object, .tests = "memory_several_*",
                .expect = "external_memory_whole_list/clEnqueueAcquireExternalMemObjectsKHR")
REFERENCE_FAULT(release_forgets_last_object, .tests = "memory_several_*",
                .expect = "external_memory_whole_list/clEnqueueReleaseExternalMemObjectsKHR")
REFERENCE_FAULT(memory_properties_forgotten, DATA, .expect = "external_memory_info/CL_MEM_PROPERTIES")
REFERENCE_FAULT(import_shows_its_mapping, .tests = "memory_import_options",
                .expect = "external_memory_info/CL_MEM_HOST_PTR")
REFERENCE_FAULT(memory_handle_must_come_first, .tests = "memory_import_options",
                .expect = "external_memory_imported/*:list_first")
REFERENCE_VARIANT(acquire_list_read_late, .tests = "memory_list_reused",
                  .expect = "external_memory_list_copied/clEnqueueAcquireExternalMemObjectsKHR")
REFERENCE_VARIANT(release_list_read_late, .tests = "memory_list_reused",
                  .expect = "external_memory_list_copied/clEnqueueReleaseExternalMemObjectsKHR")
REFERENCE_FAULT(second_import_gives_the_first, .tests = "memory_imported_twice_*",
                .expect = TYPES(external_memory_import_distinct))
REFERENCE_FAULT(other_context_gets_private_memory, .tests = "memory_imported_twice_*",
                .expect = TYPES(external_memory_imports_share))
REFERENCE_FAULT(memory_dies_with_exporter, .tests = "memory_lifetime_opaque_fd",
                .expect = "external_memory_outlives_exporter" OPAQUE)
REFERENCE_FAULT(image_import_refused, DATA, .expect = TYPES(external_memory_imported))
REFERENCE_FAULT(image_pitch_ignored, DATA,
                .expect = "external_memory_info/CL_IMAGE_ROW_PITCH external_memory_image_linear" DMA_BUF)
REFERENCE_FAULT(image_cleared_by_acquire, DATA,
                .expect = "external_memory_image_keeps_data" OPAQUE " external_memory_image_linear" DMA_BUF)
REFERENCE_FAULT(release_lost_rarely, .tests = "ping_pong_opaque_fd",
                .expect = "ping_pong_data/CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR")
/* intel/compute-runtime#695 */
REFERENCE_FAULT(write_to_imported_memory_crashes, DATA, .expect = TYPES(crash))

REFERENCE_FAULT(acquire_is_a_marker, ORDER, .expect = COMMANDS(external_memory_event_info))
REFERENCE_FAULT(empty_acquire_refused, ORDER, .expect = COMMANDS(external_memory_empty_list_succeeds))
REFERENCE_FAULT(acquire_heeds_first_event_only, ORDER, .expect = COMMANDS(external_memory_command_order))
REFERENCE_FAULT(acquire_jumps_the_queue, ORDER, .expect = COMMANDS(external_memory_command_order))
REFERENCE_FAULT(acquire_lets_later_work_pass, ORDER, .expect = COMMANDS(external_memory_command_order))
REFERENCE_FAULT(acquire_takes_list_without_count, ERRORS, .expect = COMMANDS(external_memory_bad_count_refused))
REFERENCE_FAULT(ordinary_buffer_acquired, ERRORS, .expect = COMMANDS(external_memory_bad_object_refused))
REFERENCE_FAULT(memory_null_queue_code, ERRORS, .expect = COMMANDS_CODE(external_memory_null_queue_refused))
REFERENCE_FAULT(memory_null_event_code, ERRORS, .expect = COMMANDS_CODE(external_memory_bad_wait_list_refused))
REFERENCE_FAULT(memory_failed_event_code, ERRORS, .expect = COMMANDS_CODE(external_memory_failed_event_refused))
REFERENCE_FAULT(memory_for_first_device_only, TWO,
                .expect = "external_memory_every_device/clEnqueueReleaseExternalMemObjectsKHR")
REFERENCE_FAULT(memory_acquired_on_any_device, TWO, .expect = COMMANDS(external_memory_other_device_refused))

REFERENCE_FAULT(device_list_alone_code, ERRORS, .expect = CREATIONS_CODE(external_memory_list_needs_handle))
REFERENCE_FAULT(unknown_memory_property_ignored, ERRORS, .expect = CREATIONS(external_memory_bad_property_refused))
REFERENCE_FAULT(two_memory_handles_code, ERRORS, .expect = CREATIONS_CODE(external_memory_one_handle))
REFERENCE_FAULT(import_with_alloc_host_ptr, ERRORS, .expect = CREATIONS(external_memory_host_flags_refused))
REFERENCE_FAULT(import_with_host_pointer, ERRORS, .expect = CREATIONS(external_memory_host_pointer_refused))
REFERENCE_FAULT(import_of_size_zero_code, ERRORS,
                .expect = "external_memory_ordinary_errors/clCreateBufferWithProperties:code")
REFERENCE_VARIANT(closed_memory_fd_code, ERRORS, .expect = CREATIONS_CODE(external_memory_bad_handle_refused))
REFERENCE_VARIANT(refused_memory_fd_closed, .tests = "memory_import_errors", .expect = CREATIONS(refused_fd_stays_open))
REFERENCE_FAULT(refused_import_gives_object, .tests = "memory_import_errors",
                .expect = CREATIONS(external_memory_refused_is_null))
REFERENCE_FAULT(memory_for_foreign_device, TWO, .expect = CREATIONS(external_memory_bad_device_refused))

LEGAL(second_device_imports_other_memory, .on = "reference", TWO)
{
    SET_ARRAY(DEVICE(1), CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, cl_uint,
              CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR);
}

FAULT(only_first_device_must_import, .on = "second_device_imports_other_memory", TWO,
      .expect = CREATIONS(external_memory_bad_device_refused))
{
    switch_on();
}

FAULT(acquire_without_list_code, .on = "reference", .tests = "memory_acquire_bad_objects",
      .expect = COMMANDS_CODE(external_memory_bad_count_refused))
{
    change_error("clEnqueue*ExternalMemObjectsKHR", CL_INVALID_VALUE, CL_INVALID_MEM_OBJECT);
}

/* The one read of that test is on the device that did not acquire. */
FAULT(other_device_reads_nothing, .on = "reference", .tests = "memory_shared_two_devices", TWO_THREADED_DEVICES,
      .expect = "external_memory_every_device/clEnqueueAcquireExternalMemObjectsKHR")
{
    skip_call("clEnqueueReadBuffer");
}
