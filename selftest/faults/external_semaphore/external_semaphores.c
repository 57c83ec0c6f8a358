/* Faults of cl_khr_external_semaphore, on top of selftest/drivers/reference. */
#include "switches.h"

#define CREATE "/clCreateSemaphoreWithPropertiesKHR"
#define EXPORT "/clGetSemaphoreHandleForTypeKHR"
#define REIMPORT "/clReImportSemaphoreSyncFdKHR"
#define OPAQUE "/CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"
#define SYNC "/CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"
#define BOTH(rule) #rule OPAQUE " " #rule SYNC

#define CALLS \
    .tests = "semaphore_export semaphore_export_errors semaphore_unusable_handles *_fd_import sync_fd_reimport_errors"
#define SYNC_TESTS .tests = "sync_fd_*"

REFERENCE_FAULT(exported_fd_not_open, CALLS, .expect = "external_semaphore_exported" OPAQUE)
REFERENCE_FAULT(never_says_exportable, CALLS, .expect = "semaphore_query_value/CL_SEMAPHORE_EXPORTABLE_KHR")
/* rusticl 26.1 has this fault and the next. */
REFERENCE_FAULT(export_types_forgotten, .tests = "semaphore_export",
                .expect = "semaphore_query_answers/CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR")
REFERENCE_FAULT(export_never_returns, .tests = "sync_fd_*", .arguments = "--timeout 3",
                .expect = "timeout" SYNC ":exporting")
REFERENCE_FAULT(handle_needs_buffer, .tests = "semaphore_export", .expect = BOTH(external_semaphore_exported))
REFERENCE_FAULT(handle_needs_a_pointer, .tests = "semaphore_export",
                .expect = "external_semaphore_exported/*:no_pointers")
REFERENCE_VARIANT(handle_size_judged_without_buffer, .tests = "semaphore_export",
                  .expect = "query_null_value_ignored" EXPORT)
REFERENCE_FAULT(fd_written_as_pointer, .tests = "semaphore_export", .expect = BOTH(external_semaphore_handle_in_bounds))
REFERENCE_FAULT(export_types_twice, .tests = "semaphore_export_errors",
                .expect = "semaphore_repeated_property_refused" CREATE)
REFERENCE_VARIANT(refused_semaphore_fd_closed, .tests = "opaque_fd_import", .expect = "refused_fd_stays_open" CREATE)
REFERENCE_FAULT(handle_size_echoed, CALLS, .expect = BOTH(external_semaphore_handle_size))
REFERENCE_FAULT(short_handle_buffer_taken, CALLS, .expect = "external_semaphore_short_buffer_refused" EXPORT)
REFERENCE_FAULT(plain_semaphore_exported, CALLS, .expect = "external_semaphore_unasked_type_refused" EXPORT)
REFERENCE_FAULT(export_for_null_device, CALLS, .expect = "external_semaphore_bad_device_refused" EXPORT)
REFERENCE_FAULT(export_for_foreign_device, .tests = "semaphore_*two_devices", TWO_THREADED_DEVICES,
                .expect = "external_semaphore_bad_device_refused" EXPORT)
REFERENCE_FAULT(two_export_types_taken, CALLS, .expect = "external_semaphore_one_export_type" CREATE)
REFERENCE_FAULT(imported_semaphore_exportable, CALLS, .expect = "external_semaphore_reexport_refused" CREATE)
REFERENCE_FAULT(two_semaphore_handles_code, CALLS, .expect = "external_semaphore_one_handle" CREATE ":code")
REFERENCE_FAULT(repeated_semaphore_handle_code, CALLS, .expect = "semaphore_repeated_property_refused" CREATE ":code")
REFERENCE_VARIANT(unlisted_export_type_taken, CALLS,
                  .expect = "external_semaphore_unlisted_type_refused/CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR")
REFERENCE_VARIANT(closed_semaphore_fd_taken, .tests = "semaphore_unusable_handles",
                  .expect = BOTH(external_semaphore_bad_handle_refused))
REFERENCE_FAULT(reimport_into_any_semaphore, CALLS, .expect = "sync_fd_reimport_needs_sync_fd" REIMPORT)
REFERENCE_FAULT(reimport_into_exportable_semaphore, CALLS, .expect = "sync_fd_reimport_needs_sync_fd" REIMPORT)
REFERENCE_FAULT(reimport_bad_fd_code, CALLS, .expect = "sync_fd_reimport_bad_fd_refused" REIMPORT ":code")

REFERENCE_FAULT(imported_wait_does_not_wait, .tests = "*_fd_other_process",
                .expect = BOTH(external_semaphore_wait_waits))
REFERENCE_FAULT(handle_is_process_local, .tests = "*_fd_other_process",
                .expect = BOTH(external_semaphore_handle_usable))
REFERENCE_FAULT(exported_fd_is_a_file, .tests = "opaque_fd_to_vulkan",
                .expect = "external_semaphore_handle_usable" OPAQUE)
REFERENCE_FAULT(import_gives_the_exporter, .tests = "opaque_fd_same_context",
                .expect = "external_semaphore_import_distinct" OPAQUE)
/* A signal that is lost must be named without a timeout. */
REFERENCE_FAULT(import_not_connected, .tests = "opaque_fd_payload opaque_fd_other_*",
                .expect = "external_semaphore_signal_arrives" OPAQUE)
REFERENCE_FAULT(opaque_fd_export_consumes, .tests = "opaque_fd_payload",
                .expect = "external_semaphore_signal_arrives" OPAQUE)
REFERENCE_FAULT(sync_fd_import_forgotten, .tests = "sync_fd_other_process",
                .expect = "external_semaphore_signal_arrives" SYNC)

REFERENCE_FAULT(minus_one_refused, CALLS, .expect = "external_semaphore_imported" SYNC)
REFERENCE_FAULT(minus_one_unsignaled, CALLS, .expect = "sync_fd_minus_one_signaled" SYNC)
REFERENCE_FAULT(sync_fd_signaled_at_export, SYNC_TESTS, .expect = "external_semaphore_wait_waits" SYNC)
REFERENCE_FAULT(sync_fd_export_keeps_signal, SYNC_TESTS, .expect = "sync_fd_export_consumes" SYNC)
REFERENCE_FAULT(sync_fd_imported_by_reference, SYNC_TESTS, .arguments = "--exclude sync_fd_reimport",
                .expect = "sync_fd_copy_independent" SYNC)
REFERENCE_VARIANT(imported_sync_fd_stays_signaled, SYNC_TESTS, .expect = "sync_fd_wait_consumes" SYNC)
REFERENCE_FAULT(second_sync_fd_import_gives_the_first, .tests = "sync_fd_copies",
                .expect = "sync_fd_copy_independent" SYNC)
REFERENCE_FAULT(sync_fd_copies_share_later_signals, .tests = "sync_fd_copies",
                .expect = "sync_fd_copy_independent" SYNC)
REFERENCE_FAULT(reimport_keeps_old_signal, .tests = "sync_fd_reimport", .expect = "sync_fd_reimported" SYNC)
REFERENCE_FAULT(reimport_refuses_empty_properties, .tests = "sync_fd_reimport", .expect = "sync_fd_reimported" SYNC)

REFERENCE_VARIANT(payload_ignores_waits_elsewhere, .tests = "opaque_fd_payload",
                  .expect = "semaphore_payload_reset/CL_SEMAPHORE_PAYLOAD_KHR")
REFERENCE_VARIANT(sync_fd_exported_as_minus_one, SYNC_TESTS)
REFERENCE_VARIANT(sync_fd_export_blocks, SYNC_TESTS)
REFERENCE_VARIANT(sync_fd_import_blocks, .tests = "sync_fd_other_context sync_fd_reimport")
REFERENCE_VARIANT(imported_payload_not_shown, .tests = "opaque_fd_payload sync_fd_minus_one sync_fd_copies",
                  .expect = "opaque_fd_payload_shared" OPAQUE " sync_fd_payload_copied" SYNC)

/* Neither the payload nor the time may be taken for a lost signal. */
LEGAL(waits_take_seconds, .on = "imported_payload_not_shown", .tests = "sync_fd_minus_one",
      .expect = "sync_fd_payload_copied" SYNC)
{
    switch_on();
}

FAULT(signal_blocks_and_export_keeps_it, .on = "signal_blocks", .tests = "sync_fd_poll",
      .expect = "sync_fd_export_consumes" SYNC)
{
    switch_on();
}

FAULT(unable_importer_code, .on = "reference_exports_only", .tests = "*_fd_import",
      .expect = "external_semaphore_unable_device_refused" CREATE ":code")
{
    switch_on();
}

FAULT(unasked_export_code, .on = "reference", .tests = "semaphore_export_errors",
      .expect = "external_semaphore_unasked_type_refused" EXPORT ":code external_semaphore_short_buffer_refused" EXPORT
                ":code")
{
    change_error("clGetSemaphoreHandleForTypeKHR", CL_INVALID_VALUE, CL_INVALID_OPERATION);
}
