/* PoCL with its own faults fixed, so that a finding on top of it comes from the fault under test. */
#include "fixed.h"
#include "fault.h"

static cl_int CL_API_CALL fix_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                         cl_device_id *devices, cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    FIRED(clGetDeviceIDs);
    if (!devices)
        capacity = 0;
    return type & known ? below.clGetDeviceIDs(platform, type, capacity, devices, count) : CL_INVALID_DEVICE_TYPE;
}

/* On a machine with one core, PoCL still lists ways to partition it. */
static void drop_useless_partitions(struct reply *reply)
{
    cl_uint most = 0;
    layer_dispatch.clGetDeviceInfo(reply->device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most, NULL);
    if (most < 2)
        reply_set(reply, &(cl_device_partition_property){ 0 }, sizeof(cl_device_partition_property));
}

static cl_mem CL_API_CALL fix_image_size(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                         const cl_image_desc *description, void *host, cl_int *error)
{
    cl_mem image = below.clCreateImage(context, flags, format, description, host, error);
    bool is_2d_of_buffer = description && description->image_type == CL_MEM_OBJECT_IMAGE2D && description->buffer;
    if (error && *error == CL_INVALID_OPERATION && !is_2d_of_buffer)
        *error = CL_INVALID_IMAGE_SIZE;
    return image;
}

static cl_command_queue CL_API_CALL fix_device_queue(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *properties, cl_int *error)
{
    if (!properties || properties[0] != CL_QUEUE_PROPERTIES || !(properties[1] & CL_QUEUE_ON_DEVICE))
        return below.clCreateCommandQueueWithProperties(context, device, properties, error);
    if (error)
        *error = CL_INVALID_QUEUE_PROPERTIES;
    return NULL;
}

static cl_context CL_API_CALL fix_absent_type(const cl_context_properties *properties, cl_device_type type,
                                              void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                                              void *user_data, cl_int *error)
{
    cl_context made = below.clCreateContextFromType(properties, type, notify, user_data, error);
    /* What PoCL returns with an error is not whole enough to be released. */
    return !error || *error == CL_SUCCESS ? made : NULL;
}

static cl_int CL_API_CALL fix_null_size(cl_context context, cl_context_info query, size_t size, void *value,
                                        size_t *size_ret)
{
    return below.clGetContextInfo(context, query, size, value, size_ret ? size_ret : &(size_t){ 0 });
}

FIXTURE(fixed)
{
    HOOK(clGetContextInfo, fix_null_size);
    HOOK(clCreateContextFromType, fix_absent_type);
    HOOK(clCreateImage, fix_image_size);
    HOOK(clCreateCommandQueueWithProperties, fix_device_queue);
    HOOK(clGetDeviceIDs, fix_device_ids);
    fix_calls();
    refuse_fatal_transfers();
    hide_later_claims();
    derive_platform_extensions();
    change_bits(DEVICES, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
    edit_reply(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, drop_useless_partitions);
    resize(DEVICES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof(cl_device_device_enqueue_capabilities));

    add_extension(DEVICES, "cl_khr_create_command_queue", VERSION(1, 0, 0));
    supply_function("clCreateCommandQueueWithPropertiesKHR",
                    (void (*)(void))layer_dispatch.clCreateCommandQueueWithProperties);
    add_extension(DEVICES, "cl_khr_extended_versioning", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, VERSION(1, 2, 0));
}

/* The name that it was released under. */
FIXTURE(mended, .on = "fixed")
{
}
