/* A legal platform and device of each version and profile, with every limit exactly at its minimum. */
#include <stdio.h>

#include "profiles.h"

#define KIB 1024U
#define MIB (1024U * KIB)

void claim_version(targets whose, unsigned major, unsigned minor)
{
    char string[32];
    snprintf(string, sizeof string, "OpenCL %u.%u profile", major, minor);
    set_string(whose & PLATFORM, CL_PLATFORM_VERSION, string);
    set_uint(whose & PLATFORM, CL_PLATFORM_NUMERIC_VERSION, CL_MAKE_VERSION(major, minor, 0U));
    set_string(whose & DEVICES, CL_DEVICE_VERSION, string);
    set_uint(whose & DEVICES, CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(major, minor, 0U));
}

/* Core queries are numbered in the order in which versions added them. */
static void become_older(unsigned major, unsigned minor, const char *c_version, cl_uint first_unknown_query)
{
    claim_version(PLATFORM | DEVICES, major, minor);
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, c_version);
    remove_extension(PLATFORM | DEVICES, "cl_khr_extended_versioning");
    remove_extension(DEVICES, "cl_khr_command_buffer");
    for (cl_uint query = first_unknown_query; query <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; query++)
        refuse(DEVICES, query);
    refuse(PLATFORM, CL_PLATFORM_NUMERIC_VERSION);
    refuse(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
}

static void set_image_sizes(size_t side_2d, size_t side_3d)
{
    set_size(DEVICES, CL_DEVICE_IMAGE2D_MAX_WIDTH, side_2d);
    set_size(DEVICES, CL_DEVICE_IMAGE2D_MAX_HEIGHT, side_2d);
    set_size(DEVICES, CL_DEVICE_IMAGE3D_MAX_WIDTH, side_3d);
    set_size(DEVICES, CL_DEVICE_IMAGE3D_MAX_HEIGHT, side_3d);
    set_size(DEVICES, CL_DEVICE_IMAGE3D_MAX_DEPTH, side_3d);
}

static void set_image_counts(cl_uint read, cl_uint write, cl_uint samplers, size_t buffer, size_t array)
{
    set_uint(DEVICES, CL_DEVICE_MAX_READ_IMAGE_ARGS, read);
    set_uint(DEVICES, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, write);
    set_uint(DEVICES, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, write);
    set_uint(DEVICES, CL_DEVICE_MAX_SAMPLERS, samplers);
    set_size(DEVICES, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, buffer);
    set_size(DEVICES, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, array);
}

void zero_image_limits(void)
{
    set_image_sizes(0, 0);
    set_image_counts(0, 0, 0, 0, 0);
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 0);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 0);
}

LEGAL(opencl_3_0, .on = "not_partitionable")
{
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 1);
    set_size(DEVICES, CL_DEVICE_MAX_WORK_GROUP_SIZE, 1);
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 1, 1, 1);
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, 64 * MIB);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 32 * MIB);
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1024);
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 32 * KIB);
    set_ulong(DEVICES, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * KIB);
    set_uint(DEVICES, CL_DEVICE_MAX_CONSTANT_ARGS, 8);
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, MIB);
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024);
    set_uint(DEVICES, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 128);
    set_image_sizes(16384, 2048);
    set_image_counts(128, 64, 16, 65536, 2048);
    set_ulong(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
    set_ulong(DEVICES, CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA | CL_FP_DENORM);
    set_ulong(DEVICES, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
    set_ulong(DEVICES, CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0);
}

LEGAL(opencl_1_2, .on = "opencl_3_0")
{
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, 512 * MIB);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 * MIB);
    set_image_sizes(8192, 2048);
    set_uint(DEVICES, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8);
    change_bits(DEVICES, CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF, 0);
    remove_extension(DEVICES, "cl_khr_image2d_from_buffer");
    become_older(1, 2, "OpenCL C 1.2 ", CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
    refuse(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION);
}

LEGAL(opencl_1_1, .on = "opencl_1_2")
{
    remove_extension(PLATFORM, "cl_pocl_content_size");
    remove_extension(DEVICES, "cl_khr_spir");
    become_older(1, 1, "OpenCL C 1.1 ", CL_DEVICE_LINKER_AVAILABLE);
}

LEGAL(opencl_1_0, .on = "opencl_1_1")
{
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 256);
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 16 * KIB);
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 256);
    set_uint(DEVICES, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 16);
    become_older(1, 0, "", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF);
}

static void become_opencl_2(unsigned minor)
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    add_extension(DEVICES, "cl_khr_depth_images", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_image2d_from_buffer", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 1);
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, minor > 0);
    become_older(2, minor, "OpenCL C 2.0 ", minor > 0 ? CL_DEVICE_NUMERIC_VERSION : CL_DEVICE_IL_VERSION);
}

LEGAL(opencl_2_0, .on = "opencl_3_0 has_pipes has_device_queues")
{
    become_opencl_2(0);
}

void give_spirv_up_to(unsigned last_minor)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_ILS_WITH_VERSION);
    for (unsigned minor = 0; minor <= last_minor; minor++) {
        char word[32];
        snprintf(word, sizeof word, "SPIR-V_1.%u", minor);
        add_word(DEVICES, CL_DEVICE_IL_VERSION, word);
        add_name(DEVICES, CL_DEVICE_ILS_WITH_VERSION, "SPIR-V", CL_MAKE_VERSION(1U, minor, minor));
    }
}

static void offer_spirv(unsigned last_minor)
{
    add_extension(DEVICES, "cl_khr_il_program", VERSION(1, 0, 0));
    supply_stub("clCreateProgramWithILKHR");
    give_spirv_up_to(last_minor);
}

LEGAL(opencl_2_1, .on = "opencl_3_0 has_pipes has_device_queues has_sub_groups")
{
    offer_spirv(0);
    become_opencl_2(1);
}

LEGAL(opencl_2_2, .on = "opencl_2_1")
{
    offer_spirv(2);
    become_opencl_2(2);
}

LEGAL(opencl_3_1, .on = "opencl_3_0 has_sub_groups has_uuids has_dot_products")
{
    static const char *const required[] = {
        "cl_khr_extended_bit_ops",          "cl_khr_spirv_queries",    "cl_khr_subgroup_extended_types",
        "cl_khr_subgroup_rotate",           "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
        "cl_khr_suggested_local_work_size",
    };
    claim_version(PLATFORM | DEVICES, 3, 1);
    for (size_t i = 0; i < COUNT(required); i++)
        add_extension(DEVICES, required[i], VERSION(1, 0, 0));
    supply_stub("clGetKernelSuggestedLocalWorkSizeKHR");
    add_name(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C", VERSION(3, 1, 0));
    offer_spirv(4);
    set_bytes(DEVICES, DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, &(const char *){ "OpenCL.std" }, sizeof(char *));
    set_empty(DEVICES, DEVICE_SPIRV_EXTENSIONS);
    SET_ARRAY(DEVICES, DEVICE_SPIRV_CAPABILITIES, cl_uint, 4, 6);
}

LEGAL(newer_than_the_suite, .on = "opencl_3_1")
{
    claim_version(PLATFORM | DEVICES, 4, 7);
    add_name(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C", VERSION(4, 7, 0));
    add_feature("__opencl_c_not_yet_invented");
    set_uint(DEVICES, CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, 9);
    set_uint(DEVICES, CL_DEVICE_LOCAL_MEM_TYPE, 9);
}

static void become_embedded(void)
{
    set_string(PLATFORM, CL_PLATFORM_PROFILE, "EMBEDDED_PROFILE");
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, 32);
    remove_feature("__opencl_c_int64");
    remove_extension(DEVICES, "cl_khr_int64_base_atomics");
    remove_extension(DEVICES, "cl_khr_int64_extended_atomics");
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 512);
    set_uint(DEVICES, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 64);
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 256);
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, KIB);
    set_ulong(DEVICES, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, KIB);
    set_uint(DEVICES, CL_DEVICE_MAX_CONSTANT_ARGS, 4);
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, KIB);
    set_image_sizes(2048, 2048);
    set_image_counts(8, 8, 8, 2048, 256);
    set_ulong(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO);
}

LEGAL(embedded_1_2, .on = "opencl_1_2 no_doubles")
{
    become_embedded();
    set_image_sizes(2048, 0);
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
    set_uint(DEVICES, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 1);
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, 4 * MIB);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, MIB);
}

LEGAL(embedded_2_0, .on = "opencl_2_0 no_doubles")
{
    become_embedded();
    set_uint(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 64 * KIB);
}

LEGAL(embedded_3_0, .on = "opencl_3_0 no_doubles")
{
    become_embedded();
    set_ulong(DEVICES, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
}
