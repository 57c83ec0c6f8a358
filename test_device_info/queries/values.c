/* Each answer, taken alone, is a value that its query can have. Unknown bits are left alone: extensions add them. */
#include <string.h>

#include "support/required.h"

RULE(bool_value, .level = MUST, .spec = "api#device-queries-table", .text = "A cl_bool is CL_TRUE or CL_FALSE.");
RULE(value_in_domain, .level = MUST, .spec = "api#device-queries-table",
     .text = "An answer is one of the values that its query's description allows.");
RULE(string_size_exact, .level = SHOULD, .spec = "api#clGetDeviceInfo",
     .text = "The size of a string is its length and one terminator.");
RULE(device_type_single, .level = SHOULD, .spec = "api#CL_DEVICE_TYPE", .binds = "OpenCL 3.0 and earlier",
     .text = "A device reports one type, which is not CL_DEVICE_TYPE_DEFAULT. Older texts allowed a combination.");
RULE(vendor_id_plausible, .level = SHOULD, .spec = "api#CL_DEVICE_VENDOR_ID", .binds = "OpenCL 3.0 and later",
     .text = "The vendor ID is a PCI vendor ID with nothing in the upper bits, or a Khronos vendor ID.");

/* Khronos hands out its vendor IDs one by one from 0x10000, and tokens to vendors from 0x4000. */
enum { LAST_PLAUSIBLE_VENDOR_ID = 0x1FFFF, FIRST_VENDOR_TOKEN = 0x4000 };

static bool has_one_bit(cl_ulong value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

static void check_bools(const struct query *query, struct answer answer)
{
    const cl_bool *items = answer.bytes;
    for (size_t i = 0; i < answer.size / sizeof *items; i++) {
        if (!check_that(bool_value, query->name, items[i] == CL_TRUE || items[i] == CL_FALSE, "CL_TRUE or CL_FALSE",
                        text("%u", items[i])))
            return;
    }
}

static void check_by_type(const struct record *record, const struct query *query, struct answer answer)
{
    (void)record;
    if (query->type == VALUE_BOOL)
        check_bools(query, answer);
    if (query->type == VALUE_STRING && answer.size > 0) {
        size_t needed = strlen(answer.bytes) + 1;
        check_that(string_size_exact, query->name, answer.size == needed, text("%zu bytes", needed),
                   text("%zu bytes", answer.size));
    }
}

static void check_device_type(const struct record *record, cl_device_type type)
{
    const cl_device_type kinds =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    /* With no known kind, the type is one that an extension or a later version adds. */
    bool single = !(type & CL_DEVICE_TYPE_DEFAULT) && has_one_bit(type & kinds ? type & kinds : type);
    bool valid = record_version(record) >= OPENCL_VERSION(3, 1) ? single : type != 0 && type != CL_DEVICE_TYPE_ALL;
    if (check_value(value_in_domain, record, CL_DEVICE_TYPE, valid, "one device type"))
        check_value(device_type_single, record, CL_DEVICE_TYPE, single, "one device type");
}

static void check_partition_types(const struct record *record, const struct query *query, struct answer answer)
{
    bool known = true;
    for (size_t i = 0; i < answer.count; i++) {
        cl_ulong type = answer_element(answer, i);
        known = known && (type == 0 || type >= FIRST_VENDOR_TOKEN || token_find(query->tokens, type));
    }
    check_value(value_in_domain, record, query->id, known || is_newer_than_known(record), "partition types, or 0");
}

static void check_device_number(const struct record *record, const struct query *query, cl_ulong value)
{
    cl_ulong luid_valid;
    switch (query->id) {
    case CL_DEVICE_TYPE:
        check_device_type(record, value);
        break;
    case CL_DEVICE_VENDOR_ID:
        if (record_version(record) >= OPENCL_VERSION(3, 0))
            check_that(vendor_id_plausible, query->name, value != 0 && value <= LAST_PLAUSIBLE_VENDOR_ID,
                       "a PCI or Khronos vendor ID", text("0x%X", (cl_uint)value));
        break;
    case CL_DEVICE_ADDRESS_BITS:
        check_value(value_in_domain, record, query->id, value == 32 || value == 64 || is_custom(record), "32 or 64");
        break;
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
        check_value(value_in_domain, record, query->id, token_find(query->tokens, value) || is_newer_than_known(record),
                    "CL_NONE, CL_READ_ONLY_CACHE or CL_READ_WRITE_CACHE");
        break;
    case CL_DEVICE_LOCAL_MEM_TYPE:
        check_value(value_in_domain, record, query->id,
                    value == CL_NONE ? is_custom(record)
                                     : token_find(query->tokens, value) || is_newer_than_known(record),
                    "CL_LOCAL or CL_GLOBAL, or CL_NONE on a custom device");
        break;
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
        check_value(value_in_domain, record, query->id, value == 0 || has_one_bit(value), "a power of two, or 0");
        break;
    case CL_DEVICE_NODE_MASK:
        if (required_number(record, CL_DEVICE_LUID_VALID, &luid_valid) && luid_valid)
            check_value(value_in_domain, record, query->id, has_one_bit(value),
                        "exactly one bit, as the LUID is valid");
        break;
    default:
        break;
    }
}

static void check_device_value(const struct record *record, const struct query *query, struct answer answer)
{
    check_by_type(record, query, answer);
    if (query->id == CL_DEVICE_PARTITION_PROPERTIES)
        check_partition_types(record, query, answer);
    else if (query->id == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT ||
             query->id == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED)
        check_bools(query, answer);
    else if (!query->is_array &&
             (query->type == VALUE_NUMBER || query->type == VALUE_BITS || query->type == VALUE_TOKEN))
        check_device_number(record, query, answer_element(answer, 0));
}

PLATFORM_TEST(platform_values, .queries_only = true, .summary = "Each platform answer is a value that it can have")
{
    judge_answers(platform_record(platform), check_by_type);
    return TEST_PASS;
}

TEST(device_values, .queries_only = true, .summary = "Each device answer is a value that it can have")
{
    judge_answers(device_record(device), check_device_value);
    return TEST_PASS;
}
