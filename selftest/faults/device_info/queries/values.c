/* Answers outside their domains, and answers about the device's place that disagree. */
#include "profiles.h"

FAULT(bools_of_two, .on = "has_dot_products",
      .expect = "bool_value/CL_DEVICE_ENDIAN_LITTLE "
                "bool_value/CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT")
{
    set_uint(DEVICES, CL_DEVICE_ENDIAN_LITTLE, 2);
    SET_ARRAY(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, cl_bool, 0, 0, 0, 0, 0, 2);
}

FAULT(tokens_one_past_the_last,
      .expect = "value_in_domain/CL_DEVICE_GLOBAL_MEM_CACHE_TYPE value_in_domain/CL_DEVICE_LOCAL_MEM_TYPE "
                "value_in_domain/CL_DEVICE_PARTITION_PROPERTIES")
{
    set_uint(DEVICES, CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE + 1);
    set_uint(DEVICES, CL_DEVICE_LOCAL_MEM_TYPE, CL_GLOBAL + 1);
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 2);
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 2);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY,
              CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN + 1);
}

FAULT(answers_allowed_only_to_a_custom_device,
      .expect = "value_in_domain/CL_DEVICE_LOCAL_MEM_TYPE value_in_domain/CL_DEVICE_ADDRESS_BITS")
{
    set_uint(DEVICES, CL_DEVICE_LOCAL_MEM_TYPE, CL_NONE);
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, 48);
}

FAULT(
    image_alignments_of_three, .on = "opencl_2_0",
    .expect = "value_in_domain/CL_DEVICE_IMAGE_PITCH_ALIGNMENT value_in_domain/CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT")
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 3);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 3);
}

FAULT(node_mask_of_two_bits, .on = "has_uuids", .expect = "value_in_domain/CL_DEVICE_NODE_MASK")
{
    set_uint(DEVICES, CL_DEVICE_NODE_MASK_KHR, 3);
}

FAULT(device_of_no_type, .expect = "value_in_domain/CL_DEVICE_TYPE")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, 0);
}

LEGAL(device_type_with_default, .expect = "device_type_single/CL_DEVICE_TYPE")
{
    change_bits(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_DEFAULT, 0);
}

LEGAL(device_of_two_types, .on = "listed_by_reported_type", .expect = "device_type_single/CL_DEVICE_TYPE")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU);
}

FAULT(opencl_3_1_type_with_default, .on = "opencl_3_1", .expect = "value_in_domain/CL_DEVICE_TYPE")
{
    change_bits(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_DEFAULT, 0);
}

FAULT(pci_device_in_vendor_id, .expect = "vendor_id_plausible/CL_DEVICE_VENDOR_ID")
{
    set_uint(DEVICES, CL_DEVICE_VENDOR_ID, 0x28086);
}

LEGAL(strings_with_spare_bytes, .expect = "string_size_exact/CL_DEVICE_NAME string_size_exact/CL_PLATFORM_VENDOR")
{
    set_bytes(DEVICES, CL_DEVICE_NAME, "name\0", 6);
    resize(PLATFORM, CL_PLATFORM_VENDOR, 256);
}

FAULT(device_of_no_platform, .expect = "device_platform_matches/CL_DEVICE_PLATFORM")
{
    set_size(DEVICES, CL_DEVICE_PLATFORM, 0);
}

static void name_itself(struct reply *reply)
{
    reply_set(reply, &reply->device, sizeof(cl_device_id));
}

FAULT(root_device_answers_as_sub_device,
      .expect = "root_device_answer/CL_DEVICE_PARENT_DEVICE root_device_answer/CL_DEVICE_PARTITION_TYPE "
                "root_device_answer/CL_DEVICE_REFERENCE_COUNT")
{
    edit_reply(DEVICES, CL_DEVICE_PARENT_DEVICE, name_itself);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY, 1, 0);
    set_uint(DEVICES, CL_DEVICE_REFERENCE_COUNT, 2);
}

FAULT(one_sub_device_too_many, .expect = "sub_devices_within_compute_units/CL_DEVICE_PARTITION_MAX_SUB_DEVICES")
{
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 2);
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 3);
}

FAULT(partitions_into_one, .expect = "partition_answers_agree/CL_DEVICE_PARTITION_PROPERTIES "
                                     "partition_answers_agree/CL_DEVICE_PARTITION_AFFINITY_DOMAIN")
{
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 1);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property,
              CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
}

FAULT(no_partition_properties_at_all, .on = "not_partitionable",
      .expect = "partition_answers_agree/CL_DEVICE_PARTITION_PROPERTIES")
{
    set_empty(DEVICES, CL_DEVICE_PARTITION_PROPERTIES);
}

FAULT(arrays_one_off_their_counts, .on = "has_multi_device_command_buffers",
      .expect = "array_length_matches/CL_DEVICE_MAX_WORK_ITEM_SIZES "
                "array_length_matches/CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR")
{
    SET_ARRAY(DEVICES, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 64, 64, 64, 64);
    set_uint(DEVICES, DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES, 1);
}
