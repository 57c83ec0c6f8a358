/* Drivers whose limits on buffers, kernel arguments, work-groups and images are untrue or not enforced. */
#include <stdlib.h>
#include <string.h>

#include "fault.h"
#include "sources.h"

static cl_ulong number_of(cl_device_id device, cl_uint query)
{
    struct reply reply = read_reply(NULL, device, query);
    cl_ulong wide = 0;
    cl_uint narrow = 0;
    memcpy(reply.size == sizeof narrow ? (void *)&narrow : &wide, reply.bytes, reply.size);
    free(reply.bytes);
    return wide | narrow;
}

static bool is_largest(cl_context context, size_t size)
{
    cl_device_id device = NULL;
    layer_dispatch.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
    return size == number_of(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

static cl_int largest_buffer_error;
static cl_mem largest_buffer;

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    bool largest = is_largest(context, size);
    if (largest && largest_buffer_error) {
        FIRED(clCreateBuffer);
        *error = largest_buffer_error;
        return NULL;
    }
    cl_mem buffer = below.clCreateBuffer(context, flags, size, host, error);
    if (largest || buffer == largest_buffer)
        largest_buffer = largest ? buffer : NULL;
    return buffer;
}

FAULT(largest_buffer_refused, .tests = "allocation_limits", .expect = "limit_holds/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    largest_buffer_error = CL_INVALID_BUFFER_SIZE;
    HOOK(clCreateBuffer, create_buffer);
}

LEGAL(largest_buffer_out_of_memory, .tests = "allocation_limits",
      .expect = "claim_unproven/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    largest_buffer_error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    HOOK(clCreateBuffer, create_buffer);
}

static cl_int CL_API_CALL write_with_short_offset(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                  size_t offset, size_t size, const void *bytes, cl_uint wait_count,
                                                  const cl_event *waits, cl_event *event)
{
    FIRED(clEnqueueWriteBuffer);
    return below.clEnqueueWriteBuffer(queue, buffer, blocking, buffer == largest_buffer ? offset & 0xFFFFFF : offset,
                                      size, bytes, wait_count, waits, event);
}

FAULT(buffer_offset_truncated, .tests = "allocation_limits", .expect = "limit_holds/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    HOOK(clCreateBuffer, create_buffer);
    HOOK(clEnqueueWriteBuffer, write_with_short_offset);
}

FAULT(allocation_limits_not_enforced, .tests = "allocation_limits",
      .expect = "buffer_size_enforced/CL_DEVICE_MAX_MEM_ALLOC_SIZE image_size_enforced/CL_DEVICE_IMAGE_MAX_BUFFER_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 32 << 20);
    set_size(DEVICES, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536);
}

static cl_uint argument_count(cl_kernel kernel)
{
    cl_uint count = 0;
    layer_dispatch.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    return count;
}

static cl_int CL_API_CALL refuse_last_bytes(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if ((index + 1) * size < 1024 || !value)
        return below.clSetKernelArg(kernel, index, size, value);
    FIRED(clSetKernelArg);
    return CL_INVALID_ARG_SIZE;
}

/* kpet/clvk#413. Fewer images keep their kernels under the true limit. */
FAULT(parameter_bytes_not_all_usable, .tests = "kernel_limits kernel_limit_shapes",
      .expect = "limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE:structure "
                "limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE:vectors")
{
    set_uint(DEVICES, CL_DEVICE_MAX_READ_IMAGE_ARGS, 8);
    set_uint(DEVICES, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8);
    set_uint(DEVICES, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 8);
    HOOK(clSetKernelArg, refuse_last_bytes);
}

static cl_int CL_API_CALL repeat_last_but_one(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_uint count = argument_count(kernel);
    if (count > 2 && index == count - 1) {
        FIRED(clSetKernelArg);
        return CL_SUCCESS;
    }
    if (count > 2 && index == count - 2)
        below.clSetKernelArg(kernel, index + 1, size, value);
    return below.clSetKernelArg(kernel, index, size, value);
}

FAULT(last_argument_lost, .tests = "kernel_limits kernel_limit_shapes",
      .expect = "limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE limit_holds/CL_DEVICE_MAX_CONSTANT_ARGS "
                "limit_holds/CL_DEVICE_MAX_READ_IMAGE_ARGS limit_holds/CL_DEVICE_MAX_WRITE_IMAGE_ARGS "
                "limit_holds/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS limit_holds/CL_DEVICE_MAX_SAMPLERS "
                "limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE:vectors")
{
    HOOK(clSetKernelArg, repeat_last_but_one);
}

enum { LOCAL_SIZE = 32768, DRIVERS_OWN_LOCAL = 100 };

static cl_int CL_API_CALL keep_some_local_memory(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    FIRED(clSetKernelArg);
    return !value && size > LOCAL_SIZE - DRIVERS_OWN_LOCAL ? CL_INVALID_ARG_SIZE
                                                           : below.clSetKernelArg(kernel, index, size, value);
}

FAULT(local_memory_kept_in_secret, .tests = "kernel_limits", .expect = "limit_holds/CL_DEVICE_LOCAL_MEM_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, LOCAL_SIZE);
    HOOK(clSetKernelArg, keep_some_local_memory);
}

static size_t kernel_items;

static cl_int CL_API_CALL report_kernel_needs(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                              size_t size, void *value, size_t *size_ret)
{
    cl_int error = below.clGetKernelWorkGroupInfo(kernel, device, query, size, value, size_ret);
    FIRED(clGetKernelWorkGroupInfo);
    if (error == CL_SUCCESS && value && query == CL_KERNEL_LOCAL_MEM_SIZE)
        *(cl_ulong *)value += DRIVERS_OWN_LOCAL;
    if (error == CL_SUCCESS && value && query == CL_KERNEL_WORK_GROUP_SIZE && kernel_items)
        *(size_t *)value = kernel_items;
    return error;
}

LEGAL(local_memory_kept_openly, .on = "local_memory_kept_in_secret", .tests = "kernel_limits kernel_limit_shapes",
      .left_out = "6: every kernel reports that it uses no local memory")
{
    HOOK(clGetKernelWorkGroupInfo, report_kernel_needs);
}

/* The last bytes go in a structure, since there may be only 255 arguments. */
LEGAL(many_parameter_bytes, .tests = "kernel_limits kernel_limit_shapes")
{
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 4100);
}

/* Gives the error for a range, or CL_SUCCESS to run it; it may change the work-group. */
static cl_int (*judge_range)(size_t *local);
static bool hide_errors;

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                        const size_t *offset, const size_t *global, const size_t *local,
                                        cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    size_t group[4] = { 1, 1, 1, 1 };
    memcpy(group, local, dimensions * sizeof *group);
    FIRED(clEnqueueNDRangeKernel);
    cl_int error = judge_range ? judge_range(group) : CL_SUCCESS;
    if (error == CL_SUCCESS)
        error =
            below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, group, wait_count, waits, event);
    return hide_errors ? CL_SUCCESS : error;
}

static cl_int refuse_over_64(size_t *local)
{
    return local[0] * local[1] * local[2] > 64 ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

FAULT(largest_work_group_refused, .tests = "work_group_limits", .expect = "limit_holds/CL_DEVICE_MAX_WORK_GROUP_SIZE")
{
    judge_range = refuse_over_64;
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
}

FAULT(kernel_work_group_not_enforced, .tests = "work_group_limits",
      .expect = "work_size_enforced/CL_KERNEL_WORK_GROUP_SIZE")
{
    kernel_items = 64;
    HOOK(clGetKernelWorkGroupInfo, report_kernel_needs);
}

LEGAL(kernel_allows_smaller_work_group, .on = "largest_work_group_refused kernel_work_group_not_enforced",
      .tests = "work_group_limits")
{
    set_uint(DEVICES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3);
}

static cl_int flatten_depth(size_t *local)
{
    if (local[2] % 2 == 0)
        local[2] = 1;
    return CL_SUCCESS;
}

FAULT(work_group_depth_ignored, .tests = "work_group_limits", .expect = "limit_holds/CL_DEVICE_MAX_WORK_ITEM_SIZES")
{
    judge_range = flatten_depth;
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
}

FAULT(every_range_accepted, .tests = "work_group_limits",
      .expect = "work_size_enforced/CL_DEVICE_MAX_WORK_GROUP_SIZE work_size_enforced/CL_DEVICE_MAX_WORK_ITEM_SIZES "
                "work_size_enforced/CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS "
                "absent_capability_refused/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT")
{
    hide_errors = true;
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
}

FAULT(kernel_allows_more_than_device, .tests = "work_group_limits",
      .expect = "kernel_limit_within_device/CL_DEVICE_MAX_WORK_GROUP_SIZE")
{
    set_size(DEVICES, CL_DEVICE_MAX_WORK_GROUP_SIZE, 1);
}

FAULT(non_uniform_work_groups_only_claimed, .tests = "work_group_limits",
      .expect = "capability_works/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT")
{
    set_uint(DEVICES, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE);
}

static void add_one(struct reply *reply)
{
    ++*(size_t *)(void *)reply->bytes;
}

static void take_one(struct reply *reply)
{
    --*(size_t *)(void *)reply->bytes;
}

static void edit_image_limits(void (*edit)(struct reply *reply))
{
    static const cl_uint queries[] = { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                                       CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                                       CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE };
    for (size_t i = 0; i < COUNT(queries); i++)
        edit_reply(DEVICES, queries[i], edit);
}

#define FOR_IMAGE_LIMITS(rule)                                                      \
    rule "/CL_DEVICE_IMAGE2D_MAX_WIDTH " rule "/CL_DEVICE_IMAGE2D_MAX_HEIGHT " rule \
         "/CL_DEVICE_IMAGE3D_MAX_WIDTH " rule "/CL_DEVICE_IMAGE3D_MAX_HEIGHT " rule \
         "/CL_DEVICE_IMAGE3D_MAX_DEPTH " rule "/CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"

FAULT(image_limits_one_too_high, .tests = "image_limits", .expect = FOR_IMAGE_LIMITS("limit_holds"))
{
    edit_image_limits(add_one);
}

FAULT(image_limits_one_too_low, .tests = "image_limits", .expect = FOR_IMAGE_LIMITS("image_size_enforced"))
{
    edit_image_limits(take_one);
}

FAULT(image_of_buffer_only_claimed, .tests = "image_limits", .expect = "limit_holds/CL_DEVICE_IMAGE_PITCH_ALIGNMENT")
{
    add_extension(DEVICES, "cl_khr_image2d_from_buffer", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 16);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 16);
}

FAULT(sub_buffer_alignment_understated, .tests = "memory_buffers",
      .expect = "memory_round_trip/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 128);
}

FAULT(sub_buffer_alignment_not_enforced, .tests = "memory_buffers",
      .expect = "sub_buffer_alignment_enforced/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 32768);
}

FAULT(any_origin_accepted, .tests = "memory_buffers",
      .expect = "sub_buffer_alignment_enforced/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    change_error("clCreateSubBuffer", CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_SUCCESS);
}

FAULT(kernel_allows_no_sub_group, .on = "has_sub_groups", .tests = "work_group_limits",
      .expect = "kernel_limit_within_device/CL_DEVICE_MAX_NUM_SUB_GROUPS")
{
    skip_call("clGetKernelSubGroupInfo");
}

static bool has_border_sampler;

static cl_sampler CL_API_CALL note_border_sampler(cl_context context, cl_bool normalized, cl_addressing_mode mode,
                                                  cl_filter_mode filter, cl_int *error)
{
    FIRED(clCreateSampler);
    has_border_sampler |= mode == CL_ADDRESS_CLAMP;
    return below.clCreateSampler(context, normalized, mode, filter, error);
}

static cl_int run_out_of_samplers(size_t *local)
{
    (void)local;
    cl_int error = has_border_sampler ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    has_border_sampler = false;
    return error;
}

LEGAL(borders_cost_samplers, .tests = "kernel_limits")
{
    judge_range = run_out_of_samplers;
    HOOK(clCreateSampler, note_border_sampler);
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
}

static const char *rejected_text;
static cl_int rejection = CL_BUILD_PROGRAM_FAILURE;

static cl_int CL_API_CALL reject_source(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    static char source[1 << 16];
    layer_dispatch.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    FIRED(clBuildProgram);
    return strstr(source, rejected_text) ? rejection
                                         : below.clBuildProgram(program, count, devices, options, notify, data);
}

/* The other kernels of the same program are still judged. */
FAULT(variable_takes_no_storage, .on = "has_global_variables", .tests = "kernel_limits",
      .expect = "build_info_value/CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:variable")
{
    /* PoCL has no such variables, so this one moves to local memory. It then counts as 0 bytes. */
    replace_lines("volatile global", "variable0", "");
    replace_lines("FILL(", "variable0", "volatile local uint variable0[16384]; FILL(variable0, 0)");
}

FAULT(largest_variable_does_not_build, .on = "has_global_variables", .tests = "kernel_limits",
      .expect = "limit_holds/CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE")
{
    rejected_text = "global uint variable0[";
    HOOK(clBuildProgram, reject_source);
}

FAULT(no_memory_to_build_doubles, .tests = "floating_point_flags", .expect = "fp_flag_holds/CL_DEVICE_DOUBLE_FP_CONFIG")
{
    rejected_text = "as_double";
    rejection = CL_OUT_OF_HOST_MEMORY;
    HOOK(clBuildProgram, reject_source);
}

FAULT(small_kernels_do_not_build, .tests = "memory_buffers work_group_limits",
      .expect = "compiler_works/CL_DEVICE_COMPILER_AVAILABLE")
{
    rejected_text = "kernel";
    HOOK(clBuildProgram, reject_source);
}

FAULT(kernels_read_no_3d_image, .tests = "image_limits", .expect = "capability_works/CL_DEVICE_IMAGE_SUPPORT:image3d_t")
{
    replace_lines("#define READ(", "read_imageui",
                  "#define READ(n, at) if (out[3] == n && n != 1) vstore4(read_imageui(a##n, nearest, at), 1, out);");
}

FAULT(image_kernels_do_not_build, .tests = "image_limits", .expect = "capability_works/CL_DEVICE_IMAGE_SUPPORT")
{
    rejected_text = "image2d_t";
    HOOK(clBuildProgram, reject_source);
}

/* A profile lowers only answers, so these run the tests that try nothing past a limit. */
LEGAL(claims_hold_on_opencl_1_0, .on = "opencl_1_0",
      .tests = "image_format_lists image_formats_work kernel_limits memory_buffers profiling")
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024);
}

LEGAL(claims_hold_without_compiler, .on = "no_compiler", .tests = "image_formats_work memory_buffers profiling")
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024);
}

static cl_mem CL_API_CALL misname_large_buffers(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                                cl_int *error)
{
    cl_mem buffer = below.clCreateBuffer(context, flags, size, host, error);
    if (*error == CL_INVALID_BUFFER_SIZE) {
        FIRED(clCreateBuffer);
        *error = CL_INVALID_VALUE;
    }
    return buffer;
}

FAULT(large_buffer_gets_the_wrong_error, .tests = "allocation_limits",
      .expect = "buffer_size_enforced/CL_DEVICE_MAX_MEM_ALLOC_SIZE:code")
{
    HOOK(clCreateBuffer, misname_large_buffers);
}

#define SIZE_TESTS "large_* context_edges compiler_unloading partition_outputs"

LEGAL(large_sizes_on_opencl_1_0, .on = "opencl_1_0", .tests = SIZE_TESTS)
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024);
}

LEGAL(large_sizes_on_a_custom_device, .on = "custom_device", .tests = SIZE_TESTS)
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024);
}
