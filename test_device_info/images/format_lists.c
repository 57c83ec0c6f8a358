/* The image formats that a device must list, and those that it must not. */
#include "formats.h"

RULE(image_format_required, .level = MUST, .spec = "api#minimum-list-of-supported-image-formats",
     .text = "A device with images lists the formats that its version, profile and extensions require, for each image "
             "type and each kind of access.");

size_t image_uses(struct test_env env, struct image_use uses[MOST_IMAGE_USES])
{
    static const cl_mem_flags accesses[] = { CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE,
                                             CL_MEM_KERNEL_READ_AND_WRITE };
    size_t count = 0;
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        for (size_t j = 0; j < ARRAY_COUNT(accesses) && has_image_type(env, every_image_type[i]); j++) {
            if (accesses[j] != CL_MEM_KERNEL_READ_AND_WRITE || device_version(env.device) >= OPENCL_VERSION(2, 0))
                uses[count++] =
                    (struct image_use){ every_image_type[i], accesses[j],
                                        text("%s with %s", token_text("cl_mem_object_type", every_image_type[i]),
                                             bits_text("cl_mem_flags", accesses[j])) };
        }
    }
    return count;
}

/* What decides the requirements, read once. */
struct image_support {
    cl_version version;
    bool embedded;
    bool full_2x;
    bool depth;
    bool read_and_write;
    bool writes_3d;
    bool writes_2d_array;
};

static struct image_support image_support(cl_device_id device)
{
    struct image_support support = { .version = device_version(device), .embedded = device_is_embedded(device) };
    bool is_2x = CL_VERSION_MAJOR(support.version) == 2;
    support.full_2x = is_2x && !support.embedded;
    support.depth = is_2x || device_has_extension(device, "cl_khr_depth_images");
    support.read_and_write = device_fact(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) > 0;
    support.writes_3d = support.full_2x || device_has_extension(device, "cl_khr_3d_image_writes");
    /* The texts of 2.x still leave these optional, though the unified one does not. */
    support.writes_2d_array = !support.embedded || support.version >= OPENCL_VERSION(3, 0) ||
                              device_has_extension(device, "cles_khr_2d_image_array_writes");
    return support;
}

/* Which data types this use of a channel order requires. */
static unsigned required_tables(const struct image_support *support, cl_mem_object_type type, cl_mem_flags access,
                                cl_channel_order order)
{
    bool writes = access != CL_MEM_READ_ONLY;
    if ((writes && type == CL_MEM_OBJECT_IMAGE3D && !support->writes_3d) ||
        (writes && type == CL_MEM_OBJECT_IMAGE2D_ARRAY && !support->writes_2d_array) ||
        (type == CL_MEM_OBJECT_IMAGE1D_BUFFER && support->version < OPENCL_VERSION(2, 0)))
        return 0;
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return support->read_and_write && !support->embedded && (order == CL_R || order == CL_RGBA) ? READ_AND_WRITE
                                                                                                    : 0;
    if (support->embedded)
        return order == CL_RGBA ? EVERY_VERSION : 0;
    switch (order) {
    case CL_RGBA:
        return support->full_2x ? VERSION_2X : EVERY_VERSION;
    case CL_BGRA:
        return FOR_BGRA;
    case CL_sRGBA:
        return support->full_2x && !writes && type != CL_MEM_OBJECT_IMAGE1D_BUFFER ? FOR_BGRA : 0;
    case CL_DEPTH:
        return support->depth && (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) ? FOR_DEPTH : 0;
    default:
        return support->full_2x ? VERSION_2X : 0;
    }
}

bool is_ever_required(cl_channel_order order, const struct data_type *type)
{
    const struct image_support fullest = { .version = OPENCL_VERSION(2, 0), .full_2x = true, .depth = true };
    return type->tables & required_tables(&fullest, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, order);
}

/* The claim that brings the requirement. */
static const char *requiring_claim(cl_mem_object_type type, cl_mem_flags access, cl_channel_order order)
{
    if (order == CL_DEPTH)
        return "cl_khr_depth_images";
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS";
    return type == CL_MEM_OBJECT_IMAGE3D && access != CL_MEM_READ_ONLY ? "cl_khr_3d_image_writes"
                                                                       : "CL_DEVICE_IMAGE_SUPPORT";
}

static void check_required(const struct image_support *support, struct image_use use, struct format_list listed)
{
    for (size_t i = 0; i < ARRAY_COUNT(orders); i++) {
        unsigned tables = required_tables(support, use.type, use.access, orders[i].order);
        const char *missing = NULL;
        for (size_t j = 0; j < ARRAY_COUNT(data_types); j++) {
            cl_image_format format = { orders[i].order, data_types[j].type };
            if ((data_types[j].tables & tables) && !format_list_has(listed, format))
                missing = missing ? text("%s, %s", missing, format_text(format)) : format_text(format);
        }
        if (tables)
            check_that(image_format_required, requiring_claim(use.type, use.access, orders[i].order), !missing,
                       text("every required format for %s", use.name), text("no %s", missing));
    }
}

static void check_absent(const struct image_support *support, struct image_use use, struct format_list listed)
{
    bool no_read_and_write = use.access == CL_MEM_KERNEL_READ_AND_WRITE && !support->read_and_write;
    if (no_read_and_write ||
        (use.type == CL_MEM_OBJECT_IMAGE3D && use.access != CL_MEM_READ_ONLY && !support->writes_3d))
        check_that(absent_capability_refused,
                   no_read_and_write ? "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS" : "cl_khr_3d_image_writes",
                   listed.count == 0, text("no format for %s", use.name), text("%zu formats", listed.count));
    if (support->depth)
        return;
    size_t at = 0;
    while (at < listed.count && listed.items[at].image_channel_order != CL_DEPTH)
        at++;
    check_that(absent_capability_refused, "cl_khr_depth_images", at == listed.count,
               text("no CL_DEPTH format for %s", use.name), format_text(listed.items[at]));
}

TEST(image_format_lists, .setup = needs_images,
     .summary = "The required image formats are listed, and none for an absent capability")
{
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("no minimum binds a custom device");

    struct image_support support = image_support(device);
    struct image_use uses[MOST_IMAGE_USES];
    for (size_t i = 0, count = image_uses(test_env, uses); i < count; i++) {
        struct format_list listed;
        test_error(list_formats(test_env, uses[i].access, uses[i].type, &listed), "listing image formats");
        check_required(&support, uses[i], listed);
        if (support.version >= OPENCL_VERSION(3, 0))
            check_absent(&support, uses[i], listed);
    }
    return TEST_PASS;
}
