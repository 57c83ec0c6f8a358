/* Answers that surprise, and that the specification allows. */
#include "profiles.h"

LEGAL(empty_and_padded_names)
{
    set_string(DEVICES, CL_DEVICE_NAME, "   padded   ");
    set_string(DEVICES, CL_DEVICE_VENDOR, "");
    set_string(DEVICES, CL_DRIVER_VERSION, "");
    set_string(DEVICES, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "none");
    set_string(PLATFORM, CL_PLATFORM_NAME, "");
    set_string(PLATFORM, CL_PLATFORM_VENDOR, " ");
}

LEGAL(versions_without_vendor_text)
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 3.0 ");
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 3.0 ");
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 ");
}

LEGAL(versions_with_patch_numbers)
{
    set_uint(PLATFORM, CL_PLATFORM_NUMERIC_VERSION, VERSION(3, 0, 12));
    set_uint(DEVICES, CL_DEVICE_NUMERIC_VERSION, VERSION(3, 0, 19));
}

LEGAL(root_partition_type_empty)
{
    set_empty(DEVICES, CL_DEVICE_PARTITION_TYPE);
}

LEGAL(root_partition_type_zero)
{
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, 0);
}

LEGAL(vendor_bits_and_tokens)
{
    const cl_bitfield vendor_bit = (cl_bitfield)1 << 32;
    change_bits(DEVICES, CL_DEVICE_TYPE, vendor_bit, 0);
    change_bits(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, vendor_bit, 0);
    change_bits(DEVICES, CL_DEVICE_QUEUE_PROPERTIES, vendor_bit, 0);
    change_bits(DEVICES, CL_DEVICE_SVM_CAPABILITIES, vendor_bit, 0);
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 2);
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 2);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0x4052, 0);
}

LEGAL(device_of_a_vendor_type, .on = "listed_by_reported_type")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, (cl_device_type)1 << 32);
}

/* It answers the queries of OpenCL 3.0 too, which then bind it to nothing. */
LEGAL(older_device_on_newer_platform, .environment = TWO_DEVICES)
{
    claim_version(DEVICE(1), 1, 2);
    set_uint(DEVICE(1), CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8);
    set_uint(DEVICE(1), CL_DEVICE_MAX_PIPE_ARGS, 3);
    set_ulong(DEVICE(1), CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0);
}

LEGAL(embedded_device_on_full_platform, .on = "embedded_3_0")
{
    set_string(PLATFORM, CL_PLATFORM_PROFILE, "FULL_PROFILE");
}

LEGAL(four_dimensions)
{
    set_uint(DEVICES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 4);
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 64, 64, 64, 1);
}

/* No finding, and no pass either. */
LEGAL(device_not_available, .tests = "device_queries limits context_and_queue", .exit_status = 2)
{
    set_uint(DEVICES, CL_DEVICE_AVAILABLE, CL_FALSE);
}

/* KhronosGroup/OpenCL-CTS#2108 and #2354 */
LEGAL(half_config_refused_without_fp16)
{
    remove_extension(DEVICES, "cl_khr_fp16");
    refuse(DEVICES, CL_DEVICE_HALF_FP_CONFIG);
}

LEGAL(half_config_zero_without_fp16)
{
    remove_extension(DEVICES, "cl_khr_fp16");
    set_ulong(DEVICES, CL_DEVICE_HALF_FP_CONFIG, 0);
}
