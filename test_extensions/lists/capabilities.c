/* Extensions that stand for a feature which a query also reports. */
#include "support/name_lists.h"

RULE(extension_has_capability, .level = MUST, .spec = "api#required-opencl-extensions",
     .text = "A device that lists the extension for a feature also reports that feature in its other answers.");
RULE(capability_has_extension, .level = MUST, .spec = "api#required-opencl-extensions",
     .binds = "OpenCL 1.2 and later for doubles, OpenCL 3.0 and later for images",
     .text = "A device that reports doubles or 2D images from buffers also lists the "
             "extension for that feature.");
RULE(subgroups_extension_capabilities, .level = MUST, .spec = "api#CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS",
     .binds = "OpenCL 2.1 and later",
     .text = "A device that lists cl_khr_subgroups has sub-groups, and they make independent forward progress.");
RULE(embedded_doubles_need_int64, .level = MUST, .spec = "api#opencl-embedded-profile", .binds = "OpenCL 1.1 and later",
     .text = "An embedded device with doubles lists cles_khr_int64.");
RULE(integer_dot_product_inputs, .level = MUST, .spec = "api#CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES",
     .text = "A device that lists cl_khr_integer_dot_product takes packed 8-bit inputs, and from the extension's "
             "revision 2.0 unpacked ones too.");

static bool lists(cl_device_id device, const char *extension)
{
    return lists_extension(device_record(device), extension);
}

static const char *answer_of(cl_device_id device, cl_uint query)
{
    const struct record *record = device_record(device);
    return text("%s is %s", query_name(record, query), answer_text(record, query));
}

/* `evidence` says how the feature's presence or absence shows. From `exact_since` on, the feature implies the name. */
static void check_feature(cl_device_id device, const char *extension, bool present, const char *evidence,
                          cl_version exact_since)
{
    if (lists(device, extension))
        check_that(extension_has_capability, extension, present, text("the feature of %s, which is listed", extension),
                   evidence);
    else if (device_version(device) >= exact_since && !(device_type(device) & CL_DEVICE_TYPE_CUSTOM))
        check_that(capability_has_extension, extension, !present, text("%s, as %s", extension, evidence),
                   "a list without it");
}

/* Gives false, and blocks the test if need be, where the device has no such answer to judge. */
static bool read_required(cl_device_id device, cl_uint query, cl_ulong *value)
{
    return record_requirement(device_record(device), query) != NOT_REQUIRED &&
           device_number(device, query, value) == CL_SUCCESS;
}

TEST(doubles, .needs = "CL_VERSION_1_2,cl_khr_fp64", .queries_only = true,
     .summary = "cl_khr_fp64 and cles_khr_int64 against the device's support for doubles")
{
    cl_ulong config;
    test_error(device_number(device, CL_DEVICE_DOUBLE_FP_CONFIG, &config), "reading the support for doubles");
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM && !lists(device, "cl_khr_fp64"))
        return skip_test("a custom device need not list cl_khr_fp64");
    const char *evidence = answer_of(device, CL_DEVICE_DOUBLE_FP_CONFIG);
    check_feature(device, "cl_khr_fp64", config != 0, evidence, OPENCL_VERSION(1, 2));
    if (config != 0 && device_is_embedded(device) && device_version(device) >= OPENCL_VERSION(1, 1))
        check_that(embedded_doubles_need_int64, "cles_khr_int64", lists(device, "cles_khr_int64"),
                   text("cles_khr_int64, as %s", evidence), "a list without it");
    return TEST_PASS;
}

TEST(sub_groups, .needs = "CL_VERSION_2_1+cl_khr_subgroups", .queries_only = true,
     .summary = "cl_khr_subgroups against the device's support for sub-groups")
{
    static const cl_uint queries[] = { CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS };
    for (size_t i = 0; i < ARRAY_COUNT(queries); i++) {
        cl_ulong value;
        test_error(device_number(device, queries[i], &value), "reading the support for sub-groups");
        if (!check_that(subgroups_extension_capabilities, "cl_khr_subgroups", value != 0,
                        "sub-groups that make independent forward progress", answer_of(device, queries[i])))
            break;
    }
    return TEST_PASS;
}

TEST(integer_dot_product, .needs = "cl_khr_integer_dot_product", .queries_only = true,
     .summary = "cl_khr_integer_dot_product against the inputs that the device takes")
{
    const char *extension = "cl_khr_integer_dot_product";
    cl_ulong inputs;
    test_error(device_number(device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, &inputs), "reading the inputs");
    cl_ulong needed = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED;
    if (record_extension_revision(device_record(device), extension) >= OPENCL_VERSION(2, 0))
        needed |= CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT;
    check_that(integer_dot_product_inputs, extension, (inputs & needed) == needed,
               text("at least %s", bits_text("cl_device_integer_dot_product_capabilities", needed)),
               answer_of(device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES));
    return TEST_PASS;
}

TEST(images_from_buffers, .needs = "CL_VERSION_3_0,cl_khr_image2d_from_buffer", .queries_only = true,
     .summary = "cl_khr_image2d_from_buffer against the alignments of such images")
{
    if (CL_VERSION_MAJOR(device_version(device)) == 2 && !device_fact(device, CL_DEVICE_IMAGE_SUPPORT))
        return skip_test("OpenCL 2.x asks for the name even on a device without images");
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device need not support the core features");
    const char *extension = "cl_khr_image2d_from_buffer";
    cl_ulong pitch;
    cl_ulong base;
    if (!read_required(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, &pitch) ||
        !read_required(device, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, &base))
        return skip_test("the device does not give the alignments");
    /* Either alignment can contradict the list, so the one that does is the evidence. */
    bool pitch_agrees = (pitch != 0) == lists(device, extension);
    cl_uint query = pitch_agrees ? CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT : CL_DEVICE_IMAGE_PITCH_ALIGNMENT;
    check_feature(device, extension, (pitch_agrees ? base : pitch) != 0, answer_of(device, query),
                  OPENCL_VERSION(3, 0));
    return TEST_PASS;
}

/* device_info.image_format_lists holds these names to the lists of formats, in both directions. */
TEST(image_names, .needs = "CL_VERSION_3_0", .queries_only = true,
     .summary = "cl_khr_3d_image_writes and cl_khr_depth_images against the device's support for images")
{
    static const char *const names[] = { "cl_khr_3d_image_writes", "cl_khr_depth_images" };
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device need not support the core features");
    bool has_images = device_fact(device, CL_DEVICE_IMAGE_SUPPORT);
    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        check_that(extension_has_capability, names[i], has_images || !lists(device, names[i]),
                   text("images, as %s is listed", names[i]), answer_of(device, CL_DEVICE_IMAGE_SUPPORT));
    return TEST_PASS;
}
