/* Drivers whose queues, timers, partitions, arithmetic, image formats or memory do not work as they claim. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fault.h"
#include "sources.h"

static cl_command_queue CL_API_CALL drop_queue_properties(cl_context context, cl_device_id device,
                                                          const cl_queue_properties *properties, cl_int *error)
{
    if (properties && properties[0])
        FIRED(clCreateCommandQueueWithProperties);
    return below.clCreateCommandQueueWithProperties(context, device, NULL, error);
}

FAULT(queue_properties_dropped, .tests = "queue_properties", .expect = "capability_works/CL_DEVICE_QUEUE_PROPERTIES")
{
    HOOK(clCreateCommandQueueWithProperties, drop_queue_properties);
}

FAULT(out_of_order_unclaimed_yet_accepted, .tests = "queue_properties",
      .expect = "absent_capability_refused/CL_DEVICE_QUEUE_PROPERTIES "
                "absent_capability_refused/cl_khr_create_command_queue")
{
    change_bits(DEVICES, CL_DEVICE_QUEUE_PROPERTIES, 0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static cl_command_queue CL_API_CALL refuse_hints(cl_context context, cl_device_id device,
                                                 const cl_queue_properties *properties, cl_int *error)
{
    if (!properties || !properties[0] || !properties[2])
        return below.clCreateCommandQueueWithProperties(context, device, properties, error);
    FIRED(clCreateCommandQueueWithProperties);
    *error = CL_INVALID_VALUE;
    return NULL;
}

FAULT(queue_hints_only_claimed, .tests = "queue_properties",
      .expect = "capability_works/cl_khr_priority_hints capability_works/cl_khr_throttle_hints")
{
    add_extension(DEVICES, "cl_khr_priority_hints", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_throttle_hints", VERSION(1, 0, 0));
    HOOK(clCreateCommandQueueWithProperties, refuse_hints);
}

static cl_int CL_API_CALL skip_native_kernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *data,
                                             size_t size, cl_uint count, const cl_mem *objects, const void **places,
                                             cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    (void)function, (void)data, (void)size, (void)count, (void)objects, (void)places;
    FIRED(clEnqueueNativeKernel);
    return layer_dispatch.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

FAULT(native_kernel_never_runs, .tests = "native_kernels",
      .expect = "capability_works/CL_DEVICE_EXECUTION_CAPABILITIES")
{
    HOOK(clEnqueueNativeKernel, skip_native_kernel);
}

FAULT(native_kernel_unclaimed_yet_accepted, .on = "native_kernel_never_runs", .tests = "native_kernels",
      .expect = "absent_capability_refused/CL_DEVICE_EXECUTION_CAPABILITIES")
{
    set_ulong(DEVICES, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
}

/* Profiling and timers. The layer gives the time at which it is asked, from a clock of its own. */

static cl_ulong now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (cl_ulong)time.tv_sec * 1000000000 + (cl_ulong)time.tv_nsec;
}

static cl_ulong (*change_time)(cl_profiling_info query, cl_ulong time);

static cl_int CL_API_CALL edit_profiling(cl_event event, cl_profiling_info query, size_t size, void *value,
                                         size_t *size_ret)
{
    static cl_ulong asked;
    cl_int error = below.clGetEventProfilingInfo(event, query, size, value, size_ret);
    FIRED(clGetEventProfilingInfo);
    if (query == CL_PROFILING_COMMAND_QUEUED)
        asked = now();
    if (error == CL_SUCCESS)
        *(cl_ulong *)value = change_time ? change_time(query, asked) : asked;
    return error;
}

#define PROFILING_FAULT(name, finding, changed)                            \
    static cl_ulong time_of_##name(cl_profiling_info query, cl_ulong time) \
    {                                                                      \
        (void)query, (void)time;                                           \
        return (changed);                                                  \
    }                                                                      \
    FAULT(name, .tests = "profiling", .expect = (finding))                 \
    {                                                                      \
        change_time = time_of_##name;                                      \
        HOOK(clGetEventProfilingInfo, edit_profiling);                     \
    }

PROFILING_FAULT(start_before_submit, "profiling_times_ordered/CL_PROFILING_COMMAND_START",
                time - (query == CL_PROFILING_COMMAND_START))
PROFILING_FAULT(complete_after_end, "absent_capability_refused/CL_PROFILING_COMMAND_COMPLETE",
                time + (query == CL_PROFILING_COMMAND_COMPLETE))
PROFILING_FAULT(profiling_timer_stands_still, "profiling_times_ordered/CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0)
PROFILING_FAULT(profiling_in_microseconds, "timer_counts_nanoseconds/CL_DEVICE_PROFILING_TIMER_RESOLUTION", time / 1000)

static cl_ulong device_time_base;
static cl_ulong host_time_base;

static cl_int CL_API_CALL read_both_timers(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    (void)device;
    *device_time = now() + device_time_base;
    *host_time = now();
    return CL_SUCCESS;
}

static cl_int CL_API_CALL read_host_timer(cl_device_id device, cl_ulong *host_time)
{
    (void)device;
    *host_time = now() + host_time_base;
    return CL_SUCCESS;
}

LEGAL(has_timers, .tests = "timers profiling")
{
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 1);
    HOOK(clGetDeviceAndHostTimer, read_both_timers);
    HOOK(clGetHostTimer, read_host_timer);
    HOOK(clGetEventProfilingInfo, edit_profiling);
}

FAULT(timers_on_other_bases, .on = "has_timers", .tests = "timers",
      .expect = "timers_agree/clGetDeviceAndHostTimer timers_agree/clGetHostTimer")
{
    device_time_base = host_time_base = 3600000000000;
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 1);
}

/* Partitions. PoCL makes as many compute units as it is told to. */

#define FOUR_UNITS "POCL_MAX_PTHREAD_COUNT=4;POCL_CPU_MAX_CU_COUNT=4"

static bool is_sub_device(cl_device_id device)
{
    cl_device_id parent = NULL;
    serve((struct request){ NULL, device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL, NULL });
    return parent != NULL;
}

static cl_int zero_for_sub_devices(struct request request)
{
    cl_int error = serve(request);
    if (error == CL_SUCCESS && request.value && is_sub_device(request.device))
        memset(request.value, 0, served_size(request));
    return error;
}

FAULT(sub_devices_forget_their_origin, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "sub_device_answer/CL_DEVICE_PARENT_DEVICE sub_device_answer/CL_DEVICE_PARTITION_TYPE")
{
    intercept(DEVICES, CL_DEVICE_PARENT_DEVICE, zero_for_sub_devices);
    intercept(DEVICES, CL_DEVICE_PARTITION_TYPE, zero_for_sub_devices);
}

FAULT(sub_devices_report_all_compute_units, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "sub_device_answer/CL_DEVICE_MAX_COMPUTE_UNITS")
{
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 4);
}

FAULT(sub_devices_without_local_memory, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "sub_device_like_parent/CL_DEVICE_LOCAL_MEM_SIZE")
{
    intercept(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, zero_for_sub_devices);
}

static cl_int CL_API_CALL accept_any_partition(cl_device_id device, const cl_device_partition_property *properties,
                                               cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    FIRED(clCreateSubDevices);
    if (below.clCreateSubDevices(device, properties, capacity, devices, count) != CL_SUCCESS)
        *count = 0;
    return CL_SUCCESS;
}

FAULT(every_partition_accepted, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "partition_limit_enforced/CL_DEVICE_MAX_COMPUTE_UNITS absent_capability_refused/clCreateSubDevices "
                "partition_limit_enforced/CL_DEVICE_PARTITION_MAX_SUB_DEVICES "
                "partition_limit_enforced/CL_DEVICE_PARTITION_BY_COUNTS")
{
    HOOK(clCreateSubDevices, accept_any_partition);
}

static cl_int CL_API_CALL repeat_a_sub_device(cl_device_id device, const cl_device_partition_property *properties,
                                              cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    cl_int error = below.clCreateSubDevices(device, properties, capacity, devices, count);
    if (error != CL_SUCCESS || !devices || *count < 2 || properties[0] != CL_DEVICE_PARTITION_EQUALLY)
        return error;
    FIRED(clCreateSubDevices);
    layer_dispatch.clReleaseDevice(devices[1]);
    devices[1] = devices[0];
    return layer_dispatch.clRetainDevice(devices[0]);
}

FAULT(one_sub_device_given_twice, .tests = "partitions",
      .environment = "POCL_MAX_PTHREAD_COUNT=2;POCL_CPU_MAX_CU_COUNT=2",
      .expect = "capability_works/CL_DEVICE_PARTITION_PROPERTIES capability_works/clCreateSubDevices")
{
    HOOK(clCreateSubDevices, repeat_a_sub_device);
}

static cl_program CL_API_CALL lack_a_linker(cl_context context, cl_uint count, const cl_device_id *devices,
                                            const char *options, cl_uint input_count, const cl_program *inputs,
                                            void(CL_CALLBACK *notify)(cl_program, void *), void *data, cl_int *error)
{
    (void)context, (void)count, (void)devices, (void)options, (void)input_count, (void)inputs, (void)notify, (void)data;
    FIRED(clLinkProgram);
    *error = CL_LINKER_NOT_AVAILABLE;
    return NULL;
}

FAULT(linker_only_claimed, .on = "not_partitionable", .tests = "linked_kernel",
      .expect = "capability_works/CL_DEVICE_LINKER_AVAILABLE")
{
    HOOK(clLinkProgram, lack_a_linker);
}

static cl_int CL_API_CALL idle_on_sub_devices(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                              const size_t *offset, const size_t *global, const size_t *local,
                                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    cl_device_id device = NULL;
    layer_dispatch.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (!is_sub_device(device))
        return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, event);
    FIRED(clEnqueueNDRangeKernel);
    return layer_dispatch.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

FAULT(sub_devices_run_no_kernel, .tests = "linked_kernel", .environment = FOUR_UNITS,
      .expect = "capability_works/CL_DEVICE_PARTITION_PROPERTIES")
{
    HOOK(clEnqueueNDRangeKernel, idle_on_sub_devices);
}

FAULT(affinity_domain_only_claimed, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "capability_works/CL_DEVICE_PARTITION_AFFINITY_DOMAIN")
{
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY,
              CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
    set_ulong(DEVICES, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA);
}

static cl_int CL_API_CALL partition_roots_only(cl_device_id device, const cl_device_partition_property *properties,
                                               cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    FIRED(clCreateSubDevices);
    return is_sub_device(device) ? CL_INVALID_VALUE
                                 : below.clCreateSubDevices(device, properties, capacity, devices, count);
}

FAULT(sub_devices_only_claim_partitions, .tests = "partitions", .environment = FOUR_UNITS,
      .expect = "capability_works/clCreateSubDevices")
{
    HOOK(clCreateSubDevices, partition_roots_only);
}

LEGAL(sub_devices_offer_no_partition, .on = "sub_devices_only_claim_partitions", .tests = "partitions")
{
    intercept(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, zero_for_sub_devices);
}

/* Arithmetic. Macros in front of the source stand in for a compiler that gets it wrong. */

#define ARITHMETIC_FAULT(name, findings, macros)                       \
    FAULT(name, .tests = "floating_point_flags", .expect = (findings)) \
    {                                                                  \
        add_prologue(macros);                                          \
    }

ARITHMETIC_FAULT(denormals_flushed, "fp_flag_holds/CL_DEVICE_SINGLE_FP_CONFIG",
                 "#undef as_float\n#define as_float(x) __builtin_astype((x) & 0x7f800000 ? (x) : 0u, float)\n")
ARITHMETIC_FAULT(fma_not_fused, "fp_flag_holds/CL_DEVICE_SINGLE_FP_CONFIG fp_flag_holds/CL_DEVICE_DOUBLE_FP_CONFIG",
                 "#pragma OPENCL FP_CONTRACT OFF\n#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))\n")
ARITHMETIC_FAULT(rounding_mode_ignored, "fp_flag_holds/CL_DEVICE_DOUBLE_FP_CONFIG",
                 "#undef convert_double_rtp\n#define convert_double_rtp convert_double\n")
ARITHMETIC_FAULT(square_root_approximate, "fp_flag_holds/CL_DEVICE_SINGLE_FP_CONFIG",
                 "#undef sqrt\n#define sqrt(x) ((x) * rsqrt(x))\n")

FAULT(exact_division_unclaimed_yet_accepted, .tests = "floating_point_flags",
      .expect = "absent_capability_refused/CL_DEVICE_SINGLE_FP_CONFIG")
{
    change_bits(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, 0, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
}

/* Image formats */

static cl_int CL_API_CALL hide_float_rgba(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                          cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    cl_int error = below.clGetSupportedImageFormats(context, flags, type, capacity, formats, count);
    FIRED(clGetSupportedImageFormats);
    for (cl_uint i = 0; formats && i < capacity; i++) {
        if (formats[i].image_channel_order == CL_RGBA && formats[i].image_channel_data_type == CL_FLOAT)
            formats[i].image_channel_order = CL_ARGB;
    }
    return error;
}

FAULT(required_format_missing, .tests = "image_format_lists",
      .expect = "image_format_required/CL_DEVICE_IMAGE_SUPPORT image_format_required/cl_khr_3d_image_writes "
                "image_format_required/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS")
{
    HOOK(clGetSupportedImageFormats, hide_float_rgba);
}

FAULT(depth_images_only_claimed, .tests = "image_format_lists", .expect = "image_format_required/cl_khr_depth_images")
{
    add_extension(DEVICES, "cl_khr_depth_images", VERSION(1, 0, 0));
}

static cl_mem CL_API_CALL treat_bgra_as_rgba(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                             const cl_image_desc *description, void *host, cl_int *error)
{
    cl_image_format used = *format;
    FIRED(clCreateImage);
    if (used.image_channel_order == CL_BGRA)
        used.image_channel_order = CL_RGBA;
    return below.clCreateImage(context, flags, &used, description, host, error);
}

FAULT(bgra_channels_swapped, .tests = "image_formats_work", .expect = "image_format_works/CL_BGRA:CL_UNORM_INT8")
{
    HOOK(clCreateImage, treat_bgra_as_rgba);
}

static cl_mem CL_API_CALL refuse_one_format(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *description, void *host, cl_int *error)
{
    if (description->image_type != CL_MEM_OBJECT_IMAGE3D || !(flags & CL_MEM_READ_WRITE) ||
        format->image_channel_order != CL_RGBA || format->image_channel_data_type != CL_SNORM_INT8)
        return below.clCreateImage(context, flags, format, description, host, error);
    FIRED(clCreateImage);
    *error = CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return NULL;
}

FAULT(format_only_listed_for_one_use, .tests = "image_formats_created",
      .expect = "image_format_created/CL_RGBA:CL_SNORM_INT8")
{
    HOOK(clCreateImage, refuse_one_format);
}

static cl_int CL_API_CALL list_a_stencil_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                                cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    cl_int error = below.clGetSupportedImageFormats(context, flags, type, capacity, formats, count);
    FIRED(clGetSupportedImageFormats);
    if (formats && capacity > 0)
        formats[0] = (cl_image_format){ CL_DEPTH_STENCIL, CL_FLOAT };
    return error;
}

LEGAL(format_only_for_opengl, .tests = "image_formats_created")
{
    HOOK(clGetSupportedImageFormats, list_a_stencil_format);
}
