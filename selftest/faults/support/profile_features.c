/* A legal device with or without each optional feature, with the feature's limits at their minimums. */
#include "profiles.h"

LEGAL(not_partitionable)
{
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0);
}

LEGAL(has_generic_address_space)
{
    set_uint(DEVICES, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE);
    add_feature("__opencl_c_generic_address_space");
}

LEGAL(has_global_variables)
{
    set_size(DEVICES, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 65536);
    add_feature("__opencl_c_program_scope_global_variables");
}

LEGAL(has_pipes, .on = "has_generic_address_space")
{
    set_uint(DEVICES, CL_DEVICE_PIPE_SUPPORT, CL_TRUE);
    set_uint(DEVICES, CL_DEVICE_MAX_PIPE_ARGS, 16);
    set_uint(DEVICES, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1);
    set_uint(DEVICES, CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1024);
    add_feature("__opencl_c_pipes");
}

LEGAL(has_device_queues, .on = "has_generic_address_space has_global_variables")
{
    set_ulong(DEVICES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED);
    set_ulong(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    set_uint(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 * 1024);
    set_uint(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 256 * 1024);
    set_uint(DEVICES, CL_DEVICE_MAX_ON_DEVICE_QUEUES, 1);
    set_uint(DEVICES, CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024);
    add_feature("__opencl_c_device_enqueue");
}

/* Core sub-groups need neither cl_khr_subgroups nor independent forward progress. */
LEGAL(has_sub_groups)
{
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 1);
    add_feature("__opencl_c_subgroups");
}

LEGAL(has_named_barriers, .on = "has_sub_groups")
{
    add_extension(DEVICES, "cl_khr_subgroup_named_barrier", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, 8);
}

LEGAL(has_all_of_opencl_c_2_0, .on = "has_pipes has_device_queues")
{
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 ");
    set_uint(DEVICES, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, VERSION(2, 0, 0));
    add_name(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C", VERSION(2, 0, 0));
    set_uint(DEVICES, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE);
    add_feature("__opencl_c_work_group_collective_functions");
    change_bits(DEVICES, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, 0);
    change_bits(DEVICES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, 0);
    add_feature("__opencl_c_atomic_scope_all_devices");
}

LEGAL(least_atomics)
{
    const cl_bitfield least = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    set_ulong(DEVICES, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, least);
    set_ulong(DEVICES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, least | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    remove_feature("__opencl_c_atomic_order_acq_rel");
    remove_feature("__opencl_c_atomic_order_seq_cst");
    remove_feature("__opencl_c_atomic_scope_device");
}

LEGAL(has_halves)
{
    add_extension(DEVICES, "cl_khr_fp16", VERSION(1, 0, 0));
    set_ulong(DEVICES, CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
    set_uint(DEVICES, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 1);
    set_uint(DEVICES, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 1);
}

LEGAL(no_doubles)
{
    remove_extension(DEVICES, "cl_khr_fp64");
    remove_feature("__opencl_c_fp64");
    set_ulong(DEVICES, CL_DEVICE_DOUBLE_FP_CONFIG, 0);
    set_uint(DEVICES, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 0);
    set_uint(DEVICES, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 0);
}

LEGAL(no_images)
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
    zero_image_limits();
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
    remove_extension(DEVICES, "cl_khr_depth_images");
    remove_extension(DEVICES, "cl_khr_image2d_from_buffer");
    remove_feature("__opencl_c_images");
    remove_feature("__opencl_c_3d_image_writes");
    remove_feature("__opencl_c_read_write_images");
}

LEGAL(no_read_write_images)
{
    set_uint(DEVICES, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 0);
    remove_feature("__opencl_c_read_write_images");
}

static void name_no_opencl_c(void)
{
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    set_empty(DEVICES, CL_DEVICE_OPENCL_C_FEATURES);
}

static void remove_compiler(void)
{
    set_uint(DEVICES, CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE);
    set_uint(DEVICES, CL_DEVICE_LINKER_AVAILABLE, CL_FALSE);
    name_no_opencl_c();
}

LEGAL(no_compiler, .on = "embedded_3_0")
{
    remove_compiler();
}

LEGAL(compiles_only_spirv, .on = "opencl_3_1")
{
    name_no_opencl_c();
}

/* Nothing binds it, so it may fall short of everything. */
LEGAL(custom_device, .on = "listed_by_reported_type no_images not_partitionable")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM);
    remove_compiler();
    set_uint(DEVICES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 1);
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 1);
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, 16);
    set_uint(DEVICES, CL_DEVICE_LOCAL_MEM_TYPE, CL_NONE);
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 0);
    set_ulong(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, 0);
    set_ulong(DEVICES, CL_DEVICE_QUEUE_PROPERTIES, 0);
}

LEGAL(has_uuids)
{
    add_extension(DEVICES, "cl_khr_device_uuid", VERSION(1, 0, 0));
    set_bytes(DEVICES, CL_DEVICE_UUID_KHR, "device-012345678", CL_UUID_SIZE_KHR);
    set_bytes(DEVICES, CL_DRIVER_UUID_KHR, "driver-012345678", CL_UUID_SIZE_KHR);
    set_uint(DEVICES, CL_DEVICE_LUID_VALID_KHR, CL_TRUE);
    set_bytes(DEVICES, CL_DEVICE_LUID_KHR, "luid-012", CL_LUID_SIZE_KHR);
    set_uint(DEVICES, CL_DEVICE_NODE_MASK_KHR, 1);
}

LEGAL(has_dot_products)
{
    add_extension(DEVICES, "cl_khr_integer_dot_product", VERSION(2, 0, 0));
    set_ulong(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    SET_ARRAY(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, cl_bool, 1, 0, 1, 0, 1, 0);
    SET_ARRAY(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR, cl_bool, 0, 0, 0, 0, 0,
              0);
    add_feature("__opencl_c_integer_dot_product_input_4x8bit");
    add_feature("__opencl_c_integer_dot_product_input_4x8bit_packed");
}

LEGAL(has_kernel_clocks)
{
    add_extension(DEVICES, "cl_khr_kernel_clock", VERSION(1, 0, 0));
    set_ulong(DEVICES, DEVICE_KERNEL_CLOCK_CAPABILITIES, 1);
    add_feature("__opencl_c_kernel_clock_scope_device");
}

LEGAL(has_multi_device_command_buffers)
{
    add_extension(DEVICES, "cl_khr_command_buffer", VERSION(0, 9, 8));
    add_extension(DEVICES, "cl_khr_command_buffer_multi_device", VERSION(0, 9, 2));
    supply_stub("clCommandSVMMemcpyKHR");
    supply_stub("clCommandSVMMemFillKHR");
    supply_stub("clRemapCommandBufferKHR");
    set_ulong(DEVICES, DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    set_uint(DEVICES, DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES, 0);
    set_empty(DEVICES, DEVICE_COMMAND_BUFFER_SYNC_DEVICES);
    set_ulong(PLATFORM, PLATFORM_COMMAND_BUFFER_CAPABILITIES, 7);
}
