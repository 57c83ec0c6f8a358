/* Drivers whose sizes, offsets and pitches overflow, and whose limits hold for one command or one kernel only. */
#include <stdlib.h>
#include <string.h>

#include "sources.h"

#define LARGE(subject) "large_range_works/" subject " "
#define THOROUGH .arguments = "67108864"

static const size_t two_gibibytes = (size_t)1 << 31;

static bool has_failed;

static void fail_later(struct api_call *call)
{
    has_failed = ARGUMENT(call, size_t, "size") >= two_gibibytes;
    (has_failed ? skip_below : call_below)(call);
}

static void report_failure(struct api_call *call)
{
    call_below(call);
    if (has_failed)
        call->error = CL_OUT_OF_RESOURCES;
    has_failed = false;
}

/* inducer/pyopencl#395 */
FAULT(fill_of_2_gibibytes_fails_later, .tests = "large_sizes", .expect = LARGE("clEnqueueFillBuffer:size"))
{
    intercept_calls("clEnqueueFillBuffer", fail_later);
    intercept_calls("clFinish", report_failure);
}

enum { SMALL_LIMIT = 32 << 20 };

/* At PoCL's own limits, the control run would move many gigabytes. */
FIXTURE(modest_limits)
{
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 2 * SMALL_LIMIT);
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, 2 << 20);
}

LEGAL(every_command_spans_the_largest_buffer, .tests = "large_sizes", THOROUGH, .control = "modest_limits")
{
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, SMALL_LIMIT);
}

static void refuse_whole_buffer(struct api_call *call)
{
    size_t size = 0;
    if (has_argument(call, "region"))
        size = *ARGUMENT(call, const size_t *, "region");
    else if (has_argument(call, "size"))
        size = ARGUMENT(call, size_t, "size");
    if (size == SMALL_LIMIT)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(no_command_spans_the_largest_buffer, .on = "every_command_spans_the_largest_buffer", .tests = "large_sizes",
      THOROUGH,
      .expect = LARGE("clEnqueueFillBuffer:size") LARGE("clEnqueueCopyBuffer:size") LARGE("clEnqueueWriteBuffer:size")
          LARGE("clEnqueueReadBuffer:size") LARGE("clEnqueueMapBuffer:size") LARGE("clEnqueueCopyBufferRect:size")
              LARGE("clEnqueueWriteBufferRect:size") LARGE("clEnqueueReadBufferRect:size")
                  LARGE("clEnqueueSVMMemFill:size") LARGE("clEnqueueSVMMemcpy:size") LARGE("clEnqueueSVMMap:size"))
{
    intercept_calls("clEnqueue*", refuse_whole_buffer);
}

static const char *narrow_parameters[] = { "offset", "src_offset", "buffer_slice_pitch" };

static void drop_high_bits(struct api_call *call)
{
    for (size_t i = 0; i < COUNT(narrow_parameters); i++) {
        if (has_argument(call, narrow_parameters[i]))
            *argument(call, narrow_parameters[i]) %= two_gibibytes;
    }
    call_below(call);
}

static void drop_high_origin(struct api_call *call)
{
    cl_buffer_region region = *ARGUMENT(call, const cl_buffer_region *, "buffer_create_info");
    region.origin %= two_gibibytes;
    *argument(call, "buffer_create_info") = (uintptr_t)&region;
    call_below(call);
}

FAULT(some_offsets_have_31_bits, .tests = "large_offsets",
      .expect = LARGE("clEnqueueFillBuffer:offset") LARGE("clEnqueueCopyBuffer:offset")
          LARGE("clEnqueueMapBuffer:offset") LARGE("clEnqueueReadBufferRect:slice_pitch")
              LARGE("clCreateSubBuffer:offset"))
{
    static const char *const functions[] = { "clEnqueueFillBuffer", "clEnqueueCopyBuffer", "clEnqueueMapBuffer",
                                             "clEnqueueReadBufferRect" };
    for (size_t i = 0; i < COUNT(functions); i++)
        intercept_calls(functions[i], drop_high_bits);
    intercept_calls("clCreateSubBuffer", drop_high_origin);
}

/* They agree with each other. */
FAULT(reads_and_writes_have_31_bits, .tests = "large_offsets", .expect = LARGE("clCreateBuffer"))
{
    intercept_calls("clEnqueueReadBuffer", drop_high_bits);
    intercept_calls("clEnqueueWriteBuffer", drop_high_bits);
}

static void need_whole_slices(struct api_call *call)
{
    size_t size = 0;
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(call, cl_mem, "buffer"), CL_MEM_SIZE, sizeof size, &size, NULL);
    if ((ARGUMENT(call, const size_t *, "buffer_origin")[2] + 1) * ARGUMENT(call, size_t, "buffer_slice_pitch") > size)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

LEGAL(large_rectangles_need_whole_slices, .tests = "large_offsets")
{
    intercept_calls("clEnqueueReadBufferRect", need_whole_slices);
}

/* Images */

static void drop_high_rows(struct api_call *call)
{
    size_t origin[3];
    memcpy(origin, ARGUMENT(call, const size_t *, "origin"), sizeof origin);
    origin[1] %= 4096;
    *argument(call, "origin") = (uintptr_t)origin;
    call_below(call);
}

FAULT(image_fills_reach_4096_rows, .tests = "image_limits large_images",
      .expect = "limit_holds/CL_DEVICE_IMAGE2D_MAX_HEIGHT:clEnqueueFillImage " LARGE("image2d_t:clEnqueueFillImage"))
{
    intercept_calls("clEnqueueFillImage", drop_high_rows);
}

static void count_bytes_in_an_int(struct api_call *call)
{
    const cl_image_desc *description = ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (description->image_width * description->image_height * description->image_depth * sizeof(cl_uint4) >=
        two_gibibytes)
        call->error = CL_INVALID_IMAGE_SIZE;
    else
        call_below(call);
}

FAULT(volumes_stay_below_2_gibibytes, .tests = "large_images", .expect = LARGE("image3d_t"))
{
    intercept_calls("clCreateImage", count_bytes_in_an_int);
}

/* Kernels */

static void narrow_the_grid(struct api_call *call)
{
    const size_t *given = ARGUMENT(call, const size_t *, "global_work_offset");
    const size_t offset[3] = { given[0], given[1], given[2] % two_gibibytes };
    *argument(call, "global_work_offset") = (uintptr_t)offset;
    if (ARGUMENT(call, const size_t *, "global_work_size")[1] > 65535)
        call->error = CL_INVALID_GLOBAL_WORK_SIZE;
    else
        call_below(call);
}

FAULT(grids_have_narrow_fields, .tests = "large_grids",
      .expect = "large_grid_works/global_work_offset large_grid_works/global_work_size:rows")
{
    intercept_calls("clEnqueueNDRangeKernel", narrow_the_grid);
}

static bool is_named(struct api_call *call, const char *start)
{
    char name[64] = "";
    layer_dispatch.clGetKernelInfo(ARGUMENT(call, cl_kernel, "kernel"), CL_KERNEL_FUNCTION_NAME, sizeof name, name,
                                   NULL);
    return strncmp(name, start, strlen(start)) == 0;
}

static void count_the_twin_too(struct reply *reply)
{
    if (!is_named(reply->call, "local_variable"))
        return;
    /* Each twin fills local memory. PoCL 6.0 counts neither. */
    struct reply limit = read_reply(NULL, ARGUMENT(reply->call, cl_device_id, "device"), CL_DEVICE_LOCAL_MEM_SIZE);
    reply_set(reply, &(cl_ulong){ 2 * *(cl_ulong *)(void *)limit.bytes }, sizeof(cl_ulong));
    free(limit.bytes);
}

/* As rusticl 22.3 does. */
FAULT(local_memory_counted_by_program, .on = "no_images", .tests = "kernel_limit_shapes",
      .expect = "kernel_limit_within_device/CL_DEVICE_LOCAL_MEM_SIZE")
{
    edit_reply(OBJECTS, CL_KERNEL_LOCAL_MEM_SIZE, count_the_twin_too);
}

static void run_out_in_some_kernels(struct api_call *call)
{
    const size_t *local = ARGUMENT(call, const size_t *, "local_work_size");
    if (is_named(call, "local_variable") || is_named(call, "parameters") ||
        (is_named(call, "local_mixture") && local[0] * local[1] * local[2] > 64))
        call->error = CL_OUT_OF_RESOURCES;
    else
        call_below(call);
}

FAULT(kernels_within_their_limits_run_out, .on = "local_memory_counted_by_program",
      .tests = "kernel_limits kernel_limit_shapes",
      .expect = "limit_holds/CL_DEVICE_LOCAL_MEM_SIZE:variable limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE "
                "limit_holds/CL_KERNEL_WORK_GROUP_SIZE:local_mixture")
{
    intercept_calls("clEnqueueNDRangeKernel", run_out_in_some_kernels);
}

LEGAL(printf_buffer_as_claimed, .tests = "printf_buffer", THOROUGH, .control = "modest_limits")
{
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20);
}

FAULT(printf_buffer_smaller_than_claimed, .on = "printf_buffer_as_claimed", .tests = "printf_buffer", THOROUGH,
      .expect = "printf_buffer_holds/CL_DEVICE_PRINTF_BUFFER_SIZE")
{
    replace_lines("for (", "*lines", "for (uint i = 0; i < min(*lines, 1024u); i++)");
}
