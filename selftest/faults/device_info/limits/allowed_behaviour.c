/* Behaviour that the tests of limits and memory must allow, and faults close beside them. */
#include <stdint.h>

#include "sources.h"

/* The profile lowers only the answer, so a larger buffer is created. */
LEGAL(larger_buffer_in_opencl_1_2, .on = "opencl_1_2 no_images", .tests = "allocation_limits",
      .expect = "early_buffer_size_enforced/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 << 20);
}

static cl_mem_flags formatless_flags;
static cl_mem_object_type formatless_type;

static cl_int CL_API_CALL list_no_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                          cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    if (!(flags & formatless_flags) || type != formatless_type)
        return below.clGetSupportedImageFormats(context, flags, type, capacity, formats, count);
    FIRED(clGetSupportedImageFormats);
    if (count)
        *count = 0;
    return CL_SUCCESS;
}

static void hide_formats(cl_mem_object_type type, cl_mem_flags flags)
{
    formatless_type = type;
    formatless_flags = flags;
    HOOK(clGetSupportedImageFormats, list_no_formats);
}

LEGAL(no_image_buffer_format_in_opencl_1_2, .on = "opencl_1_2", .tests = "allocation_limits image_format_lists",
      .expect = "claim_unproven/CL_DEVICE_IMAGE_MAX_BUFFER_SIZE "
                "early_buffer_size_enforced/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    hide_formats(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE);
}

LEGAL(no_read_write_format_when_embedded, .on = "embedded_3_0", .tests = "kernel_limits image_format_lists",
      .expect = "claim_unproven/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS")
{
    hide_formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE);
}

LEGAL(no_array_writes_in_embedded_2_2, .on = "opencl_2_2", .tests = "image_format_lists")
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    hide_formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE | CL_MEM_KERNEL_READ_AND_WRITE);
}

LEGAL(no_3d_writes_in_embedded_2_0, .on = "embedded_2_0", .tests = "image_format_lists")
{
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
    hide_formats(CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE | CL_MEM_KERNEL_READ_AND_WRITE);
}

FAULT(no_array_writes_in_embedded_3_0, .on = "embedded_3_0", .tests = "image_format_lists",
      .expect = "image_format_required/CL_DEVICE_IMAGE_SUPPORT")
{
    hide_formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_WRITE_ONLY);
}

LEGAL(custom_device_without_formats, .on = "listed_by_reported_type", .tests = "image_formats_work memory_buffers")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM);
    hide_formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
}

/* A 2D image of a buffer is an image over the same host memory here. */

enum { CLAIMED_PIXELS = 4 };
static size_t needed_alignment = CLAIMED_PIXELS * sizeof(cl_uchar4);
static size_t needed_size;

static cl_mem CL_API_CALL copy_from_buffer(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *description, void *host, cl_int *error)
{
    if (description->image_type != CL_MEM_OBJECT_IMAGE2D || !description->buffer)
        return below.clCreateImage(context, flags, format, description, host, error);
    FIRED(clCreateImage);
    size_t size = 0;
    layer_dispatch.clGetMemObjectInfo(description->buffer, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
    layer_dispatch.clGetMemObjectInfo(description->buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    *error = size < needed_size ? CL_INVALID_IMAGE_SIZE : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (size < needed_size || description->image_row_pitch % needed_alignment || (uintptr_t)host % needed_alignment)
        return NULL;

    cl_image_desc plain = *description;
    plain.buffer = NULL;
    return below.clCreateImage(context, flags | CL_MEM_USE_HOST_PTR, format, &plain, host, error);
}

static void claim_alignments(void)
{
    add_extension(DEVICES, "cl_khr_image2d_from_buffer", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CLAIMED_PIXELS);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, CLAIMED_PIXELS);
}

static void claim_images_of_buffers(void)
{
    claim_alignments();
    HOOK(clCreateImage, copy_from_buffer);
}

LEGAL(has_images_of_buffers, .tests = "image_limits")
{
    claim_images_of_buffers();
}

FAULT(any_pitch_accepted, .tests = "image_limits", .expect = "image_size_enforced/CL_DEVICE_IMAGE_PITCH_ALIGNMENT")
{
    needed_alignment = 1;
    claim_images_of_buffers();
}

FAULT(pitch_alignment_counts_largest_pixels, .tests = "image_limits",
      .expect = "limit_holds/CL_DEVICE_IMAGE_PITCH_ALIGNMENT")
{
    needed_alignment = CLAIMED_PIXELS * sizeof(cl_float4);
    claim_images_of_buffers();
}

static cl_int CL_API_CALL report_requirements(cl_context context, const cl_mem_properties *properties,
                                              cl_mem_flags flags, const cl_image_format *format,
                                              const cl_image_desc *description, cl_uint query, size_t size, void *value,
                                              size_t *size_ret)
{
    (void)context, (void)properties, (void)flags, (void)format, (void)description, (void)size, (void)size_ret;
    *(size_t *)value = query == CL_IMAGE_REQUIREMENTS_SIZE_EXT ? needed_size : needed_alignment;
    return CL_SUCCESS;
}

static void need_alignment(size_t bytes)
{
    needed_alignment = bytes;
    add_extension(DEVICES, "cl_ext_image_requirements_info", VERSION(0, 5, 0));
    supply_function("clGetImageRequirementsInfoEXT", (void (*)(void))report_requirements);
}

#define BOTH_ALIGNMENTS                                                      \
    "image_alignment_covered/CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT " \
    "image_alignment_covered/CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT"

LEGAL(formats_have_their_own_requirements, .on = "has_images_of_buffers", .tests = "image_limits image_requirements")
{
    needed_size = 4096;
    need_alignment(CLAIMED_PIXELS * sizeof(cl_float4));
}

FAULT(format_needs_more_than_device_says, .tests = "image_requirements", .expect = BOTH_ALIGNMENTS)
{
    claim_alignments();
    need_alignment(2 * CLAIMED_PIXELS * sizeof(cl_float4));
}

FAULT(format_alignment_no_power_of_two, .tests = "image_requirements", .expect = BOTH_ALIGNMENTS)
{
    need_alignment(12);
}

static cl_mem_flags mappable_flags;

static void *CL_API_CALL fail_to_map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags map_flags,
                                     size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                                     cl_event *event, cl_int *error)
{
    cl_mem_flags flags = 0;
    layer_dispatch.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    if (flags & mappable_flags)
        return below.clEnqueueMapBuffer(queue, buffer, blocking, map_flags, offset, size, wait_count, waits, event,
                                        error);
    FIRED(clEnqueueMapBuffer);
    *error = CL_MAP_FAILURE;
    return NULL;
}

LEGAL(only_host_memory_maps, .tests = "memory_buffers", .expect = "claim_unproven/clEnqueueMapBuffer")
{
    mappable_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR;
    HOOK(clEnqueueMapBuffer, fail_to_map);
}

FAULT(nothing_maps, .tests = "memory_buffers",
      .expect = "claim_unproven/clEnqueueMapBuffer memory_round_trip/clEnqueueMapBuffer")
{
    HOOK(clEnqueueMapBuffer, fail_to_map);
}

FAULT(local_memory_wraps_around, .tests = "kernel_limits", .expect = "limit_holds/CL_DEVICE_LOCAL_MEM_SIZE")
{
    replace_lines("FILL(arena0", "", "for (uint i = out[0] - 1; i < out[0]; i -= out[1]) arena0[i % 4096] = ~i;");
    replace_lines("COUNT_KEPT(arena0", "",
                  "for (uint i = out[0] - 1; i < out[0]; i -= out[1]) kept += arena0[i % 4096] == ~i;");
}

static cl_int CL_API_CALL fail_to_partition(cl_device_id device, const cl_device_partition_property *properties,
                                            cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    if (properties[0] != CL_DEVICE_PARTITION_EQUALLY && properties[0] != CL_DEVICE_PARTITION_BY_COUNTS)
        return below.clCreateSubDevices(device, properties, capacity, devices, count);
    FIRED(clCreateSubDevices);
    return CL_DEVICE_PARTITION_FAILED;
}

LEGAL(every_partition_fails, .tests = "partitions", .environment = "POCL_MAX_PTHREAD_COUNT=2;POCL_CPU_MAX_CU_COUNT=2",
      .expect = "claim_unproven/CL_DEVICE_PARTITION_PROPERTIES")
{
    HOOK(clCreateSubDevices, fail_to_partition);
}
