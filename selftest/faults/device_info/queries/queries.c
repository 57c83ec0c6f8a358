/* Queries that do not answer, or answer in the wrong shape. */
#include <string.h>

#include "profiles.h"

/* pocl/pocl#16 */
FAULT(core_query_unknown, .expect = "query_answers/CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE")
{
    refuse(DEVICES, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
}

FAULT(deprecated_query_dropped, .expect = "query_answers/CL_DEVICE_HOST_UNIFIED_MEMORY")
{
    refuse(DEVICES, CL_DEVICE_HOST_UNIFIED_MEMORY);
}

FAULT(platform_query_unknown, .expect = "query_answers/CL_PLATFORM_HOST_TIMER_RESOLUTION")
{
    refuse(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION);
}

/* Many tests need these answers, and none may add a finding of its own. */
FAULT(image_support_refused, .expect = "query_answers/CL_DEVICE_IMAGE_SUPPORT")
{
    refuse(DEVICES, CL_DEVICE_IMAGE_SUPPORT);
}

FAULT(device_profile_refused, .expect = "query_answers/CL_DEVICE_PROFILE")
{
    refuse(DEVICES, CL_DEVICE_PROFILE);
}

FAULT(device_type_refused, .expect = "query_answers/CL_DEVICE_TYPE")
{
    refuse(DEVICES, CL_DEVICE_TYPE);
}

FAULT(device_version_refused, .expect = "query_answers/CL_DEVICE_VERSION")
{
    refuse(DEVICES, CL_DEVICE_VERSION);
}

FAULT(opencl_c_version_refused, .expect = "query_answers/CL_DEVICE_OPENCL_C_VERSION")
{
    refuse(DEVICES, CL_DEVICE_OPENCL_C_VERSION);
}

/* Oblomov/clinfo#80 */
FAULT(half_config_refused_with_fp16, .on = "has_halves", .expect = "query_answers/CL_DEVICE_HALF_FP_CONFIG")
{
    refuse(DEVICES, CL_DEVICE_HALF_FP_CONFIG);
}

FAULT(vendor_query_refused, .expect = "query_answers/CL_DEVICE_JOB_SLOTS_ARM")
{
    add_extension(DEVICES, "cl_arm_job_slot_selection", VERSION(1, 0, 0));
}

/* Revision 2.0 added these queries, and 0.0.0 leaves the revision open. */
FAULT(query_of_unknown_revision_refused, .on = "has_dot_products",
      .expect = "query_answers_unclear/CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT")
{
    add_extension(DEVICES, "cl_khr_integer_dot_product", 0);
    refuse(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR);
}

static cl_int refuse_value(struct request request)
{
    return request.value ? CL_INVALID_VALUE : serve(request);
}

/* ggml-org/llama.cpp#1561 */
FAULT(empty_array_value_refused, .expect = "query_answers/CL_DEVICE_PARTITION_TYPE")
{
    set_empty(DEVICES, CL_DEVICE_PARTITION_TYPE);
    intercept(DEVICES, CL_DEVICE_PARTITION_TYPE, refuse_value);
}

/* microsoft/OpenCLOn12#36 */
FAULT(half_a_partition_property, .expect = "query_size/CL_DEVICE_PARTITION_PROPERTIES")
{
    resize(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, sizeof(cl_device_partition_property) / 2);
}

FAULT(scalars_of_the_wrong_width, .expect = "query_size/CL_DEVICE_LOCAL_MEM_SIZE query_size/CL_DEVICE_ENDIAN_LITTLE")
{
    set_uint(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 65536);
    set_ulong(DEVICES, CL_DEVICE_ENDIAN_LITTLE, CL_TRUE);
}

static cl_int store_no_size(struct request request)
{
    request.size_ret = NULL;
    return serve(request);
}

FAULT(size_never_stored, .expect = "query_size/CL_DEVICE_VENDOR")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, store_no_size);
}

static cl_int announce_gigabytes(struct request request)
{
    if (request.size_ret)
        *request.size_ret = (size_t)3 << 30;
    return request.value ? CL_INVALID_VALUE : CL_SUCCESS;
}

FAULT(answer_of_gigabytes, .expect = "query_size_plausible/CL_DEVICE_BUILT_IN_KERNELS")
{
    intercept(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, announce_gigabytes);
}

static cl_int leave_last_byte(struct request request)
{
    size_t size = served_size(request);
    if (!request.value || request.value_size < size)
        return serve(request);
    unsigned char *last = (unsigned char *)request.value + size - 1;
    unsigned char before = *last;
    cl_int error = serve(request);
    *last = before;
    return error;
}

FAULT(last_byte_not_written, .expect = "query_written/CL_DEVICE_GLOBAL_MEM_CACHE_SIZE")
{
    intercept(DEVICES, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, leave_last_byte);
}

static cl_int leave_last_byte_of_larger_buffer(struct request request)
{
    return request.value_size > served_size(request) ? leave_last_byte(request) : serve(request);
}

FAULT(larger_buffer_not_written, .expect = "query_written/CL_DEVICE_GLOBAL_MEM_CACHE_SIZE")
{
    intercept(DEVICES, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, leave_last_byte_of_larger_buffer);
}

FAULT(strings_without_terminator, .expect = "string_terminated/CL_DEVICE_VENDOR string_terminated/CL_PLATFORM_VENDOR")
{
    set_bytes(DEVICES, CL_DEVICE_VENDOR, "vendor", 6);
    set_bytes(PLATFORM, CL_PLATFORM_VENDOR, "vendor", 6);
}

FAULT(name_without_terminator, .expect = "string_terminated/CL_DEVICE_OPENCL_C_FEATURES")
{
    cl_name_version item = { .version = VERSION(3, 0, 0) };
    memset(item.name, 'x', sizeof item.name);
    set_bytes(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, &item, sizeof item);
}

static cl_int crash_in_query(struct request request)
{
    (void)request;
    crash();
}

/* browndeer/coprthr#19 */
FAULT(crash_in_device_extensions, .expect = "crash/CL_DEVICE_EXTENSIONS")
{
    intercept(DEVICES, CL_DEVICE_EXTENSIONS, crash_in_query);
}

static cl_int accept_anything(struct request request)
{
    if (request.size_ret)
        *request.size_ret = 0;
    return CL_SUCCESS;
}

FAULT(unknown_queries_not_refused,
      .expect = "unknown_query_refused/clGetDeviceInfo unknown_query_refused/clGetPlatformInfo")
{
    intercept(DEVICES, CL_PLATFORM_NAME, accept_anything);
    refuse_with(PLATFORM, 0, CL_INVALID_PLATFORM);
}

static cl_int CL_API_CALL mistake_null_device(cl_device_id device, cl_device_info query, size_t value_size, void *value,
                                              size_t *size_ret)
{
    if (device)
        return below.clGetDeviceInfo(device, query, value_size, value, size_ret);
    FIRED(clGetDeviceInfo);
    return CL_INVALID_VALUE;
}

FAULT(null_device_is_invalid_value, .expect = "null_device_refused/clGetDeviceInfo")
{
    HOOK(clGetDeviceInfo, mistake_null_device);
}
