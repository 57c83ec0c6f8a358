/* Drivers that lose data in one kind of memory. */
#include "fault.h"

static cl_int CL_API_CALL write_whole_words(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                            size_t size, const void *bytes, cl_uint wait_count, const cl_event *waits,
                                            cl_event *event)
{
    FIRED(clEnqueueWriteBuffer);
    return below.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size > 4 ? size / 4 * 4 : size, bytes,
                                      wait_count, waits, event);
}

FAULT(odd_bytes_not_written, .tests = "memory_buffers",
      .expect = "memory_round_trip/clCreateBuffer memory_round_trip/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    HOOK(clEnqueueWriteBuffer, write_whole_words);
}

static cl_int CL_API_CALL read_one_byte_more(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                             size_t size, void *bytes, cl_uint wait_count, const cl_event *waits,
                                             cl_event *event)
{
    FIRED(clEnqueueReadBuffer);
    if (size % 2)
        ((unsigned char *)bytes)[size] = 0;
    return below.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, bytes, wait_count, waits, event);
}

FAULT(odd_reads_overrun, .tests = "memory_buffers",
      .expect = "memory_round_trip/clCreateBuffer memory_round_trip/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    HOOK(clEnqueueReadBuffer, read_one_byte_more);
}

static cl_mem CL_API_CALL copy_odd_end_wrongly(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                               cl_int *error)
{
    FIRED(clCreateBuffer);
    if ((flags & CL_MEM_COPY_HOST_PTR) && size % 2)
        ((unsigned char *)host)[size - 1] ^= 1;
    return below.clCreateBuffer(context, flags, size, host, error);
}

FAULT(last_byte_not_copied_at_creation, .tests = "memory_buffers", .expect = "memory_round_trip/clCreateBuffer")
{
    HOOK(clCreateBuffer, copy_odd_end_wrongly);
}

static void *CL_API_CALL map_from_start(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                        size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                                        cl_event *event, cl_int *error)
{
    FIRED(clEnqueueMapBuffer);
    return below.clEnqueueMapBuffer(queue, buffer, blocking, flags, 0, offset + size, wait_count, waits, event, error);
}

FAULT(map_offset_ignored, .tests = "memory_buffers", .expect = "memory_round_trip/clEnqueueMapBuffer")
{
    HOOK(clEnqueueMapBuffer, map_from_start);
}

static cl_mem CL_API_CALL start_at_zero(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                        cl_int *error)
{
    cl_mem asked = below.clCreateSubBuffer(parent, flags, type, info, error);
    if (!asked)
        return NULL;
    FIRED(clCreateSubBuffer);
    layer_dispatch.clReleaseMemObject(asked);
    const cl_buffer_region region = { 0, ((const cl_buffer_region *)info)->size };
    return below.clCreateSubBuffer(parent, flags, type, &region, error);
}

FAULT(sub_buffer_origin_ignored, .tests = "memory_buffers", .expect = "memory_round_trip/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    HOOK(clCreateSubBuffer, start_at_zero);
}

LEGAL(fewest_elements, .tests = "memory_buffers memory_svm", .arguments = "1")
{
    set_uint(DEVICES, CL_DEVICE_ENDIAN_LITTLE, CL_TRUE);
}

static cl_int CL_API_CALL copy_whole_words(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                                           size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    FIRED(clEnqueueSVMMemcpy);
    return below.clEnqueueSVMMemcpy(queue, blocking, to, from, size > 4 ? size / 4 * 4 : size, wait_count, waits,
                                    event);
}

FAULT(odd_svm_bytes_not_copied, .tests = "memory_svm", .expect = "memory_round_trip/CL_DEVICE_SVM_CAPABILITIES")
{
    HOOK(clEnqueueSVMMemcpy, copy_whole_words);
}

FAULT(fine_grained_svm_unclaimed_yet_given, .tests = "memory_svm", .expect = "absent_capability_refused/clSVMAlloc")
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
}

static void copy_whole_usm_words(struct api_call *call)
{
    uintptr_t *size = argument(call, "size");
    *size = *size > 4 ? *size / 4 * 4 : *size;
    call_below(call);
}

FAULT(odd_usm_bytes_not_copied, .on = "reference_usm", .tests = "memory_usm",
      .expect = "memory_round_trip/CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL")
{
    intercept_calls("clEnqueueMemcpyINTEL", copy_whole_usm_words);
}

FAULT(usm_without_device_allocations, .on = "reference_usm", .tests = "memory_usm",
      .expect = "capability_works/cl_intel_unified_shared_memory")
{
    set_ulong(DEVICES, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 0);
}

/* One finding, and none for each kind of memory. */
FAULT(usm_cannot_be_freed, .on = "reference_usm", .tests = "memory_usm entry_points platform_entry_points",
      .expect = "extension_function_present/clMemBlockingFreeINTEL")
{
    hide_function("clMemBlockingFreeINTEL");
}
