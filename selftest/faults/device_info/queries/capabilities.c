/* Capabilities that are required, or that another capability needs, and are missing. */
#include "profiles.h"

#define LACKS(name) "capability_minimum/CL_DEVICE_" #name " "

static void clear_bits(cl_uint query, cl_bitfield bits)
{
    change_bits(DEVICES, query, 0, bits);
}

FAULT(floats_without_infinity, .on = "has_halves",
      .expect = LACKS(SINGLE_FP_CONFIG) LACKS(DOUBLE_FP_CONFIG) LACKS(HALF_FP_CONFIG))
{
    clear_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN);
    clear_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_INF_NAN);
    clear_bits(CL_DEVICE_HALF_FP_CONFIG, CL_FP_INF_NAN);
}

FAULT(floats_without_nearest, .on = "has_halves",
      .expect = LACKS(SINGLE_FP_CONFIG) LACKS(DOUBLE_FP_CONFIG) LACKS(HALF_FP_CONFIG))
{
    clear_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
    clear_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
    clear_bits(CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
}

FAULT(doubles_without_denormals, .expect = LACKS(DOUBLE_FP_CONFIG))
{
    clear_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_DENORM);
}

FAULT(doubles_without_fma, .expect = LACKS(DOUBLE_FP_CONFIG))
{
    clear_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_FMA);
}

FAULT(opencl_1_2_doubles_without_directed_rounding, .on = "opencl_1_2", .expect = LACKS(DOUBLE_FP_CONFIG))
{
    clear_bits(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_INF);
}

FAULT(embedded_floats_without_rounding, .on = "embedded_3_0", .expect = LACKS(SINGLE_FP_CONFIG))
{
    set_ulong(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN | CL_FP_ROUND_TO_INF);
}

LEGAL(halves_round_to_zero, .on = "has_halves")
{
    set_ulong(DEVICES, CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_ZERO);
}

FAULT(required_bits_missing, .on = "has_device_queues has_multi_device_command_buffers least_atomics",
      .expect = LACKS(EXECUTION_CAPABILITIES) LACKS(QUEUE_PROPERTIES) LACKS(QUEUE_ON_DEVICE_PROPERTIES)
          LACKS(COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR) LACKS(ATOMIC_MEMORY_CAPABILITIES)
              LACKS(ATOMIC_FENCE_CAPABILITIES))
{
    clear_bits(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
    clear_bits(CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    clear_bits(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    clear_bits(DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    clear_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
    clear_bits(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
}

FAULT(opencl_2_0_without_svm, .on = "opencl_2_0", .expect = LACKS(SVM_CAPABILITIES))
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0);
}

FAULT(opencl_2_1_without_host_timer, .on = "opencl_2_1",
      .expect = "host_timer_required/CL_PLATFORM_HOST_TIMER_RESOLUTION")
{
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 0);
}

FAULT(strongest_order_without_weaker, .expect = "capability_implied/CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES")
{
    clear_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    remove_feature("__opencl_c_atomic_order_acq_rel");
}

FAULT(widest_scope_without_narrower, .on = "least_atomics",
      .expect = "capability_implied/CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES "
                "capability_implied/CL_DEVICE_ATOMIC_FENCE_CAPABILITIES")
{
    change_bits(DEVICES, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, 0);
    change_bits(DEVICES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, 0);
    add_feature("__opencl_c_atomic_scope_all_devices");
}

FAULT(replaceable_queue_without_queues, .on = "has_device_queues",
      .expect = "capability_implied/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES")
{
    set_ulong(DEVICES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
}

static void remove_generic_address_space(void)
{
    set_uint(DEVICES, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE);
    remove_feature("__opencl_c_generic_address_space");
}

FAULT(pipes_without_generic_address_space, .on = "has_pipes",
      .expect = "capability_implied/CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT")
{
    remove_generic_address_space();
}

FAULT(device_queues_alone, .on = "has_device_queues",
      .expect = "capability_implied/CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT "
                "capability_implied/CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE")
{
    remove_generic_address_space();
    set_size(DEVICES, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0);
    remove_feature("__opencl_c_program_scope_global_variables");
}

FAULT(automatic_remapping_alone, .on = "has_multi_device_command_buffers",
      .expect = "capability_implied/CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR")
{
    set_ulong(PLATFORM, PLATFORM_COMMAND_BUFFER_CAPABILITIES, 4);
}

FAULT(full_profile_without_compiler, .expect = "compiler_available/CL_DEVICE_COMPILER_AVAILABLE")
{
    set_uint(DEVICES, CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE);
}

FAULT(compiler_without_linker, .on = "embedded_3_0", .expect = "linker_available/CL_DEVICE_LINKER_AVAILABLE")
{
    set_uint(DEVICES, CL_DEVICE_LINKER_AVAILABLE, CL_FALSE);
}

LEGAL(no_compiler_on_full_platform, .on = "no_compiler",
      .expect = "compiler_on_full_platform/CL_DEVICE_COMPILER_AVAILABLE")
{
    set_string(PLATFORM, CL_PLATFORM_PROFILE, "FULL_PROFILE");
}
