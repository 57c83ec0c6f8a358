/* Commands that refuse the wrong calls, or in the wrong way. */
#include "fault.h"
#include "wrong_calls.h"

FAULT(buffer_commands_give_wrong_codes, .tests = "buffer_command_bounds buffer_copies_within buffer_host_access",
      .expect = "buffer_transfer_errors/*_out_of_bounds:code buffer_transfer_errors/*:overlap:code "
                "buffer_transfer_errors/*CL_MEM_HOST_NO_ACCESS:code buffer_transfer_errors/*:code "
                "buffer_fill_errors/*:code buffer_map_errors/*:code")
{
    give_wrong_codes("clEnqueue*Buffer clEnqueue*BufferRect");
}

FAULT(
    image_commands_give_wrong_codes, .tests = "image_command_arrays",
    .expect =
        "image_transfer_errors/*:code image_buffer_copy_errors/*:code image_fill_errors/*:code image_map_errors/*:code")
{
    give_wrong_codes("clEnqueue*Image*");
}

static void round_slice_pitch(struct api_call *call)
{
    size_t row = *argument(call, "host_row_pitch");
    if (row)
        *argument(call, "host_slice_pitch") -= *argument(call, "host_slice_pitch") % row;
    call_below(call);
}

LEGAL(slice_pitch_follows_an_older_text, .tests = "buffer_command_values",
      .expect = "memory_errors_unclear/clEnqueueReadBufferRect:host_uneven_slice_pitch")
{
    intercept_calls("clEnqueueReadBufferRect", round_slice_pitch);
}

static void refuse_size_0(struct api_call *call)
{
    if (*argument(call, "size") == 0)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

static void write_one_word_at_least(struct api_call *call)
{
    if (*argument(call, "size") == 0)
        *argument(call, "size") = sizeof(cl_uint);
    call_below(call);
}

FAULT(empty_transfers_go_wrong, .tests = "buffer_command_values",
      .expect = "empty_transfer_accepted/clEnqueueReadBuffer:size_0 buffer_transfer_works/clEnqueueWriteBuffer:size_0")
{
    intercept_calls("clEnqueueReadBuffer", refuse_size_0);
    intercept_calls("clEnqueueWriteBuffer", write_one_word_at_least);
}

static void unmap_before_checking_list(struct api_call *call)
{
    bool is_bad = *argument(call, "event_wait_list") && ARGUMENT(call, cl_uint, "num_events_in_wait_list") == 0;
    if (is_bad)
        *argument(call, "event_wait_list") = 0;
    call_below(call);
    if (is_bad) {
        layer_dispatch.clFinish(ARGUMENT(call, cl_command_queue, "command_queue"));
        call->error = CL_INVALID_EVENT_WAIT_LIST;
    }
}

FAULT(unmap_checks_badly, .tests = "unmap_errors",
      .expect = "unmap_errors/clEnqueueUnmapMemObject:after_refusal unmap_errors/clEnqueueUnmapMemObject:*:code")
{
    intercept_calls("clEnqueueUnmapMemObject", unmap_before_checking_list);
    give_wrong_codes("clEnqueueUnmapMemObject");
}

FAULT(migration_gives_wrong_codes, .tests = "migration_calls svm_migration",
      .expect = "migration_errors/*:code svm_migration_errors/*:code command_errors/clEnqueue*Migrate*:code")
{
    give_wrong_codes("clEnqueueMigrateMemObjects clEnqueueSVMMigrateMem");
}
