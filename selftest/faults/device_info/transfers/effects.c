/* Commands that move the wrong bytes, or at the wrong time. */
#include <string.h>

#include "fault.h"

static cl_mem_object_type type_of(cl_mem object)
{
    cl_mem_object_type type = 0;
    layer_dispatch.clGetMemObjectInfo(object, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static void take_other_row_pitch(struct api_call *call)
{
    if (*argument(call, "host_row_pitch") == 0 && *argument(call, "host_slice_pitch") == 0)
        *argument(call, "host_row_pitch") = *argument(call, "buffer_row_pitch");
    call_below(call);
}

FAULT(rect_defaults_to_the_other_pitch, .tests = "buffer_rects",
      .expect = "buffer_transfer_works/clEnqueueReadBufferRect*:pitches_0")
{
    intercept_calls("clEnqueueReadBufferRect", take_other_row_pitch);
}

static void shorten_long_pattern(struct api_call *call)
{
    if (*argument(call, "pattern_size") == 128)
        *argument(call, "pattern_size") = 64;
    call_below(call);
}

FAULT(fills_keep_64_bytes_of_a_pattern, .tests = "buffer_transfers svm_transfers",
      .expect = "buffer_fill_works/clEnqueueFillBuffer*:pattern_128 svm_fill_works/clEnqueueSVMMemFill*:pattern_128")
{
    intercept_calls("clEnqueueFillBuffer", shorten_long_pattern);
    intercept_calls("clEnqueueSVMMemFill", shorten_long_pattern);
}

FAULT(mappings_ignore_their_start, .tests = "buffer_transfers several_mappings",
      .expect =
          "buffer_map_works/clEnqueueMapBuffer buffer_map_works/clEnqueueMapBuffer:sub_buffer* "
          "buffer_map_works/clEnqueueMapBuffer:o*_host buffer_map_works/clEnqueueMapBuffer:kernel_access "
          "buffer_map_works/clEnqueueMapBuffer:*:several_readers buffer_map_works/clEnqueueMapBuffer:*:several_writers")
{
    set_argument("clEnqueueMapBuffer", "offset", 0);
}

static void report_size_of_slice(struct api_call *call)
{
    size_t *slice_pitch = ARGUMENT(call, size_t *, "image_slice_pitch");
    call_below(call);
    if (call->result && slice_pitch && type_of(ARGUMENT(call, cl_mem, "image")) == CL_MEM_OBJECT_IMAGE2D)
        *slice_pitch = 4096;
}

static void start_at_first_layer(struct api_call *call)
{
    size_t origin[3];
    memcpy(origin, ARGUMENT(call, const size_t *, "origin"), sizeof origin);
    if (type_of(ARGUMENT(call, cl_mem, "image")) == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        origin[1] = 0;
    *argument(call, "origin") = (uintptr_t)origin;
    call_below(call);
}

static void drop_offset_for_volumes(struct api_call *call)
{
    if (type_of(ARGUMENT(call, cl_mem, "dst_image")) == CL_MEM_OBJECT_IMAGE3D)
        *argument(call, "src_offset") = 0;
    call_below(call);
}

FAULT(image_commands_each_miss_one_case, .tests = "image_transfers",
      .expect =
          "image_map_works/clEnqueueMapImage:image2d:pitches image_fill_works/clEnqueueFillImage:image1d_array "
          "image_transfer_works/clEnqueueWriteImage:*pitch* image_buffer_copy_works/clEnqueueCopyBufferToImage:image3d")
{
    intercept_calls("clEnqueueMapImage", report_size_of_slice);
    intercept_calls("clEnqueueFillImage", start_at_first_layer);
    intercept_calls("clEnqueueCopyBufferToImage", drop_offset_for_volumes);
    set_argument("clEnqueueWriteImage", "input_slice_pitch", 0);
}

static void fill_in_rgba_order(struct api_call *call)
{
    cl_image_format format = { 0, 0 };
    cl_float color[4];
    layer_dispatch.clGetImageInfo(ARGUMENT(call, cl_mem, "image"), CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    if (format.image_channel_order == CL_BGRA && format.image_channel_data_type == CL_UNORM_INT8) {
        const cl_float *given = ARGUMENT(call, const cl_float *, "fill_color");
        memcpy(color, (const cl_float[]){ given[2], given[1], given[0], given[3] }, sizeof color);
        *argument(call, "fill_color") = (uintptr_t)color;
    }
    call_below(call);
}

FAULT(fill_ignores_channel_order, .tests = "image_fill_formats",
      .expect = "image_fill_works/clEnqueueFillImage:CL_BGRA:CL_UNORM_INT8")
{
    intercept_calls("clEnqueueFillImage", fill_in_rgba_order);
}

FAULT(blocking_calls_do_not_wait, .tests = "blocking_transfers",
      .expect = "buffer_transfer_works/clEnqueueWriteBufferRect:blocking svm_map_works/clEnqueueSVMMap:blocking")
{
    set_argument("clEnqueueWriteBufferRect", "blocking_write", CL_FALSE);
    set_argument("clEnqueueSVMMap", "blocking_map", CL_FALSE);
}

/* A command with a wait list is only noted, and made when the next user event is set. */
static struct api_call deferred;

static void defer(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_events_in_wait_list") == 0) {
        call_below(call);
        return;
    }
    deferred = *call;
    skip_below(call);
}

static void make_deferred_call(struct api_call *call)
{
    call_below(call);
    struct api_call late = deferred;
    deferred.function = NULL;
    if (!late.function)
        return;
    *argument(&late, "event") = 0;
    call_below(&late);
}

static void read_arrays_late(const char *functions)
{
    intercept_calls(functions, defer);
    intercept_calls("clSetUserEventStatus", make_deferred_call);
}

FAULT(fill_reads_its_pattern_late, .tests = "held_transfers",
      .expect = "buffer_fill_works/clEnqueueFillBuffer:held image_fill_works/clEnqueueFillImage:held")
{
    read_arrays_late("clEnqueueFill*");
}

/* pocl/pocl#1069 */
FAULT(svm_free_reads_its_array_late, .tests = "svm_free",
      .expect = "svm_free_works/clEnqueueSVMFree:callback:reused_array svm_free_works/clEnqueueSVMFree:reused_array")
{
    read_arrays_late("clEnqueueSVMFree");
}

static void name_plain_command(struct reply *reply)
{
    static const cl_command_type plain[] = { CL_COMMAND_READ_BUFFER, CL_COMMAND_WRITE_BUFFER, CL_COMMAND_COPY_BUFFER };
    cl_command_type type;
    memcpy(&type, reply->bytes, sizeof type);
    if (type >= CL_COMMAND_READ_BUFFER_RECT && type <= CL_COMMAND_COPY_BUFFER_RECT)
        reply_set(reply, &plain[type - CL_COMMAND_READ_BUFFER_RECT], sizeof type);
}

/* jrprice/Oclgrind#177 */
FAULT(rect_events_have_plain_types, .tests = "buffer_command_events",
      .expect = "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueReadBufferRect "
                "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueWriteBufferRect "
                "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueCopyBufferRect")
{
    edit_reply(OBJECTS, CL_EVENT_COMMAND_TYPE, name_plain_command);
}

static void clear_first_object(struct api_call *call)
{
    const cl_uchar zero = 0;
    layer_dispatch.clEnqueueFillBuffer(ARGUMENT(call, cl_command_queue, "command_queue"),
                                       *ARGUMENT(call, const cl_mem *, "mem_objects"), &zero, 1, 0, 64, 0, NULL, NULL);
    call_below(call);
}

FAULT(migration_loses_contents, .tests = "migration",
      .expect =
          "migration_works/clEnqueueMigrateMemObjects:buffers migration_works/clEnqueueMigrateMemObjects:sub_buffer")
{
    intercept_calls("clEnqueueMigrateMemObjects", clear_first_object);
}

FAULT(migration_to_second_device_loses_contents, .environment = TWO_DEVICES, .tests = "migration_between_devices",
      .expect = "migration_works/clEnqueueMigrateMemObjects:other_device")
{
    intercept_calls("clEnqueueMigrateMemObjects", clear_first_object);
}

static void map_only_host_memory(struct api_call *call)
{
    cl_mem_flags flags = 0;
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(call, cl_mem, "buffer"), CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
        call_below(call);
    else
        call->error = CL_MAP_FAILURE;
}

LEGAL(only_host_memory_is_mapped, .tests = "buffer_transfers several_mappings held_transfers buffer_command_events",
      .expect = "claim_unproven/clEnqueueMapBuffer*")
{
    intercept_calls("clEnqueueMapBuffer", map_only_host_memory);
}

LEGAL(every_read_blocks, .tests = "held_transfers mem_dependents")
{
    set_argument("clEnqueueReadBuffer", "blocking_read", CL_TRUE);
}
