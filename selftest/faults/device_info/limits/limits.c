/* Limits one below their minimums, and answers other than 0 for an absent feature. */
#include <string.h>

#include "profiles.h"

static void subtract_one(struct reply *reply)
{
    cl_uint narrow;
    cl_ulong wide;
    if (reply->size == sizeof narrow) {
        memcpy(&narrow, reply->bytes, sizeof narrow);
        reply_set(reply, &(cl_uint){ narrow - 1 }, sizeof narrow);
    } else if (reply->size == sizeof wide) {
        memcpy(&wide, reply->bytes, sizeof wide);
        reply_set(reply, &(cl_ulong){ wide - 1 }, sizeof wide);
    }
}

/* Each list of limits gives both the changes and the findings. */
#define LOWER(name) edit_reply(DEVICES, CL_DEVICE_##name, subtract_one);
#define TOO_LOW(name) "limit_minimum/CL_DEVICE_" #name " "
#define ONE_SHORT(name, profile, LIMITS)                    \
    FAULT(name, .on = (profile), .expect = LIMITS(TOO_LOW)) \
    {                                                       \
        LIMITS(LOWER)                                       \
    }

/* clang-format off */
#define MEMORY(X) \
    X(MAX_COMPUTE_UNITS) X(MAX_WORK_GROUP_SIZE) X(MAX_PARAMETER_SIZE) X(LOCAL_MEM_SIZE) X(MAX_CONSTANT_BUFFER_SIZE) \
    X(MAX_CONSTANT_ARGS) X(MAX_READ_IMAGE_ARGS) X(MAX_WRITE_IMAGE_ARGS) X(MAX_SAMPLERS)
#define IMAGES_2D(X) X(IMAGE2D_MAX_WIDTH) X(IMAGE2D_MAX_HEIGHT)
#define IMAGES_3D(X) X(IMAGE3D_MAX_WIDTH) X(IMAGE3D_MAX_HEIGHT) X(IMAGE3D_MAX_DEPTH)
#define ALIGNMENTS(X) X(MEM_BASE_ADDR_ALIGN) X(MIN_DATA_TYPE_ALIGN_SIZE)
#define IMAGES_1_2(X) X(IMAGE_MAX_BUFFER_SIZE) X(IMAGE_MAX_ARRAY_SIZE)
#define PIPES(X) X(MAX_PIPE_ARGS) X(PIPE_MAX_ACTIVE_RESERVATIONS) X(PIPE_MAX_PACKET_SIZE)
#define DEVICE_QUEUES(X) \
    X(QUEUE_ON_DEVICE_PREFERRED_SIZE) X(QUEUE_ON_DEVICE_MAX_SIZE) X(MAX_ON_DEVICE_QUEUES) X(MAX_ON_DEVICE_EVENTS)
#define OPTIONAL_IN_3(X) PIPES(X) DEVICE_QUEUES(X) X(MAX_GLOBAL_VARIABLE_SIZE)

#define FULL_1_0(X) MEMORY(X) IMAGES_3D(X) X(MAX_MEM_ALLOC_SIZE)
#define FULL_1_1(X) FULL_1_0(X) IMAGES_2D(X) ALIGNMENTS(X)
#define FULL_1_2(X) FULL_1_0(X) IMAGES_2D(X) X(MEM_BASE_ADDR_ALIGN) IMAGES_1_2(X) X(PRINTF_BUFFER_SIZE)
#define FULL_3_0(X) FULL_1_2(X) X(MAX_READ_WRITE_IMAGE_ARGS) X(MIN_DATA_TYPE_ALIGN_SIZE)
#define FULL_2_0(X) FULL_1_2(X) X(MAX_READ_WRITE_IMAGE_ARGS) OPTIONAL_IN_3(X)
#define FULL_2_1(X) FULL_2_0(X) X(MAX_NUM_SUB_GROUPS)
#define EMBEDDED(X) MEMORY(X) IMAGES_2D(X) X(MEM_BASE_ADDR_ALIGN) IMAGES_1_2(X) X(PRINTF_BUFFER_SIZE)
#define EMBEDDED_1_2(X) EMBEDDED(X) X(MAX_MEM_ALLOC_SIZE)
#define EMBEDDED_3_0(X) EMBEDDED(X) IMAGES_3D(X) X(MAX_READ_WRITE_IMAGE_ARGS) X(MIN_DATA_TYPE_ALIGN_SIZE)
#define EMBEDDED_2_0(X) EMBEDDED(X) IMAGES_3D(X) X(MAX_READ_WRITE_IMAGE_ARGS) OPTIONAL_IN_3(X)
#define BARRIERS(X) X(MAX_NAMED_BARRIER_COUNT_KHR)

ONE_SHORT(opencl_1_0_limits_one_short, "opencl_1_0", FULL_1_0)
ONE_SHORT(opencl_1_1_limits_one_short, "opencl_1_1", FULL_1_1)
ONE_SHORT(opencl_1_2_limits_one_short, "opencl_1_2", FULL_1_2)
ONE_SHORT(opencl_2_0_limits_one_short, "opencl_2_0", FULL_2_0)
ONE_SHORT(opencl_2_1_limits_one_short, "opencl_2_1", FULL_2_1)
ONE_SHORT(opencl_2_2_limits_one_short, "opencl_2_2", FULL_2_1)
ONE_SHORT(opencl_3_0_limits_one_short, "opencl_3_0", FULL_3_0)
ONE_SHORT(opencl_3_1_limits_one_short, "opencl_3_1", FULL_3_0)
ONE_SHORT(embedded_1_2_limits_one_short, "embedded_1_2", EMBEDDED_1_2)
ONE_SHORT(embedded_2_0_limits_one_short, "embedded_2_0", EMBEDDED_2_0)
ONE_SHORT(embedded_3_0_limits_one_short, "embedded_3_0", EMBEDDED_3_0)
ONE_SHORT(optional_feature_limits_one_short, "has_pipes has_device_queues", OPTIONAL_IN_3)
ONE_SHORT(named_barriers_one_short, "has_named_barriers", BARRIERS)
/* clang-format on */

FAULT(parameter_size_one_short, .expect = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE")
{
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1023);
}

FAULT(second_device_one_short, .environment = TWO_DEVICES, .expect = "limit_minimum/CL_DEVICE_MAX_CONSTANT_ARGS")
{
    set_uint(DEVICE(1), CL_DEVICE_MAX_CONSTANT_ARGS, 7);
}

/* pocl/pocl#604 */
FAULT(base_alignment_in_bytes, .expect = "limit_minimum/CL_DEVICE_MEM_BASE_ADDR_ALIGN")
{
    set_uint(DEVICES, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 128);
}

/* KhronosGroup/OpenCL-CTS#2555 */
FAULT(thirty_two_write_images, .expect = "limit_minimum/CL_DEVICE_MAX_WRITE_IMAGE_ARGS")
{
    set_uint(DEVICES, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 32);
}

FAULT(two_dimensions, .expect = "limit_minimum/CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS")
{
    set_uint(DEVICES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 2);
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 64, 64);
}

FAULT(no_work_items_in_third_dimension, .expect = "limit_minimum/CL_DEVICE_MAX_WORK_ITEM_SIZES")
{
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 64, 64, 0);
}

FAULT(opencl_3_1_without_sub_groups, .on = "opencl_3_1", .expect = "limit_minimum/CL_DEVICE_MAX_NUM_SUB_GROUPS")
{
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0);
    remove_feature("__opencl_c_subgroups");
}

FAULT(embedded_long_alignment_of_int, .on = "embedded_3_0", .expect = ALIGNMENTS(TOO_LOW))
{
    add_extension(DEVICES, "cles_khr_int64", VERSION(1, 0, 0));
    add_feature("__opencl_c_int64");
}

LEGAL(one_gibibyte_of_much_memory)
{
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, (cl_ulong)1 << 40);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, (cl_ulong)1 << 30);
}

FAULT(allocation_one_short_of_a_gibibyte, .on = "one_gibibyte_of_much_memory",
      .expect = TOO_LOW(MAX_MEM_ALLOC_SIZE)){ LOWER(MAX_MEM_ALLOC_SIZE) }

FAULT(allocation_one_past_global_memory, .expect = "allocation_within_global_memory/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, 1U << 30);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, (1U << 30) + 1);
}

FAULT(opencl_1_0_small_images, .on = "opencl_1_0",
      .expect = "limit_minimum_unclear/CL_DEVICE_IMAGE2D_MAX_WIDTH limit_minimum/CL_DEVICE_IMAGE2D_MAX_HEIGHT")
{
    set_size(DEVICES, CL_DEVICE_IMAGE2D_MAX_WIDTH, 4096);
    set_size(DEVICES, CL_DEVICE_IMAGE2D_MAX_HEIGHT, 4095);
}

LEGAL(opencl_1_2_without_data_alignment, .on = "opencl_1_2",
      .expect = "limit_minimum_unclear/CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE")
{
    set_uint(DEVICES, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 1);
}

LEGAL(kilobytes_of_1000,
      .expect = "limit_minimum_unclear/CL_DEVICE_LOCAL_MEM_SIZE limit_minimum_unclear/CL_DEVICE_PRINTF_BUFFER_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 32000);
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, 1000000);
}

FAULT(too_few_kilobytes_of_1000,
      .expect = TOO_LOW(LOCAL_MEM_SIZE) TOO_LOW(PRINTF_BUFFER_SIZE) TOO_LOW(MAX_PARAMETER_SIZE))
{
    set_ulong(DEVICES, CL_DEVICE_LOCAL_MEM_SIZE, 31000);
    set_size(DEVICES, CL_DEVICE_PRINTF_BUFFER_SIZE, 999000);
    set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1000);
}

LEGAL(embedded_allocation_of_one_mebibyte, .on = "embedded_3_0",
      .expect = "limit_minimum_unclear/CL_DEVICE_MAX_MEM_ALLOC_SIZE")
{
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1U << 20);
}

LEGAL(embedded_without_read_write_images, .on = "embedded_3_0 no_read_write_images",
      .expect = "limit_minimum_unclear/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS")
{
    set_string(DEVICES, CL_DEVICE_NAME, "embedded");
}

static void make_one(struct reply *reply)
{
    if (reply->size == sizeof(cl_uint))
        reply_set(reply, &(cl_uint){ 1 }, sizeof(cl_uint));
    else
        reply_set(reply, &(cl_ulong){ 1 }, sizeof(cl_ulong));
}

#define RAISE(name) edit_reply(DEVICES, CL_DEVICE_##name, make_one);
#define NOT_ZERO(name) "absent_feature_answer/CL_DEVICE_" #name " "

/* clang-format off */
#define OF_IMAGES(X) \
    IMAGES_2D(X) IMAGES_3D(X) IMAGES_1_2(X) X(MAX_READ_IMAGE_ARGS) X(MAX_WRITE_IMAGE_ARGS) X(MAX_SAMPLERS) \
    X(MAX_READ_WRITE_IMAGE_ARGS) X(IMAGE_PITCH_ALIGNMENT) X(IMAGE_BASE_ADDRESS_ALIGNMENT)
#define OF_OTHER_FEATURES(X) \
    PIPES(X) DEVICE_QUEUES(X) X(QUEUE_ON_DEVICE_PROPERTIES) X(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE) \
    X(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS) X(PREFERRED_VECTOR_WIDTH_DOUBLE) X(NATIVE_VECTOR_WIDTH_DOUBLE) \
    X(PREFERRED_VECTOR_WIDTH_HALF) X(NATIVE_VECTOR_WIDTH_HALF)
/* clang-format on */

FAULT(image_limits_without_images, .on = "no_images", .tests = "absent_features",
      .expect = OF_IMAGES(NOT_ZERO)){ OF_IMAGES(RAISE) }

FAULT(limits_of_absent_features, .on = "no_doubles", .expect = OF_OTHER_FEATURES(NOT_ZERO)){ OF_OTHER_FEATURES(RAISE) }

/* Only OpenCL 3.0 began to ask for 0. */
LEGAL(opencl_1_2_image_limits_without_images, .on = "opencl_1_2")
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
}
