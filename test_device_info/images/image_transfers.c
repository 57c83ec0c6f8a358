/* The effect of each command on each type of image. */
#include "transfers/shapes.h"

static struct store_kind variant_of(cl_mem_object_type type, const char *name)
{
    struct store_kind kind = image_kind(type);
    kind.name = text("%s_%s", kind.name, name);
    return kind;
}

static void check_host_pitches(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    static const struct {
        const char *part;
        const char *detail;
        bool row;
        bool slice;
    } cases[] = {
        { "row_pitch", "padded rows", true, false },
        { "slice_pitch", "padded slices", false, true },
        { "pitches", "padded rows and slices", true, true },
    };
    for (size_t i = 0; i < (has_slice_pitch(kind.type) ? ARRAY_COUNT(cases) : 1); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (!transfer)
            return;
        struct transfer_end *host = &transfer->ends[has_pitches(command, TO) ? TO : FROM];
        size_t row = box_row_size(transfer) + (cases[i].row ? 2 * image_of(transfer)->pixel_size : 0);
        host->row_pitch = cases[i].row ? row : 0;
        /* Drivers step through the layers of a 1D array by the row pitch, and the text by the slice pitch. */
        size_t rows = kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : transfer->region[1] + 2;
        host->slice_pitch = cases[i].slice ? row * rows : 0;
        check_transfer(env, transfer, cases[i].part, cases[i].detail);
    }
}

/* Integers, since a device may change the bits of a float that is no ordinary number. */
static void check_pixel_sizes(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    static const cl_image_format formats[] = { { CL_R, CL_UNSIGNED_INT8 },
                                               { CL_RG, CL_UNSIGNED_INT8 },
                                               { CL_RGBA, CL_UNSIGNED_INT16 },
                                               { CL_RGBA, CL_UNSIGNED_INT32 } };
    for (size_t i = 0; i < ARRAY_COUNT(formats); i++) {
        kind.format = formats[i];
        check_transfer(env, new_transfer(env, command, kind), "pixel_size", NULL);
    }
}

static void check_type(struct test_env env, const struct transfer_command *command, cl_mem_object_type type)
{
    struct store_kind kind = image_kind(type);
    if (!check_usual_shapes(env, command, kind))
        return;
    check_pixel_sizes(env, command, kind);
    if (has_pitches(command, FROM) || has_pitches(command, TO))
        check_host_pitches(env, command, kind);
}

TEST(image_transfers, .setup = needs_plain_images, .cost = 1,
     .summary = "Reads, writes, copies, fills and mappings reach their region of each type of image")
{
    struct command_list commands = commands_of_family(test_env, IMAGE);
    for (size_t i = 0; i < commands.count; i++) {
        for (size_t j = 0; j < IMAGE_TYPE_COUNT; j++)
            check_type(test_env, commands.items[i], every_image_type[j]);
        if (commands.items[i]->classes[FROM] == BUFFER || commands.items[i]->classes[TO] == BUFFER)
            check_usual_shapes(test_env, commands.items[i], SUB_BUFFER_KIND);
    }
    return TEST_PASS;
}

static void check_kind(struct test_env env, struct store_kind kind)
{
    struct command_list commands = commands_of_family(env, IMAGE);
    for (size_t i = 0; i < commands.count; i++) {
        if (is_mapping(commands.items[i]))
            check_usual_shapes(env, commands.items[i], kind);
        else
            check_transfer(env, new_transfer(env, commands.items[i], kind), NULL, NULL);
    }
}

TEST(image_backing_memory, .setup = needs_plain_images, .cost = 1,
     .summary = "Every command follows the pitches of the host memory or the buffer behind an image")
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        cl_mem_object_type type = every_image_type[i];
        struct store_kind kind = variant_of(type, "over_host");
        kind.flags = CL_MEM_USE_HOST_PTR;
        check_kind(test_env, kind);
        if (kind.in_buffer)
            continue;
        kind = variant_of(type, "over_padded_host");
        kind.flags = CL_MEM_USE_HOST_PTR;
        kind.padded = true;
        check_kind(test_env, kind);
        kind = variant_of(type, "from_padded_host");
        kind.flags = CL_MEM_ALLOC_HOST_PTR;
        kind.padded = true;
        check_kind(test_env, kind);
    }
    struct store_kind kind = variant_of(CL_MEM_OBJECT_IMAGE1D_BUFFER, "of_sub_buffer");
    kind.in_sub_buffer = true;
    check_kind(test_env, kind);
    kind = variant_of(CL_MEM_OBJECT_IMAGE2D, "of_buffer");
    kind.in_buffer = true;
    if (HAS_VERSION(test_env, 1, 2))
        check_kind(test_env, kind);
    return TEST_PASS;
}

static void check_copies_within(struct test_env env, const struct transfer_command *copy, cl_mem_object_type type)
{
    for (size_t axis = 0; axis < image_axes(type); axis++) {
        struct store *image = new_store(env, image_kind(type));
        struct transfer *transfer = transfer_between(env, copy, image, image);
        if (!transfer)
            return;
        transfer->ends[FROM].origin[axis] = 0;
        transfer->ends[TO] = transfer->ends[FROM];
        transfer->ends[TO].origin[axis] = transfer->region[axis] = 2;
        check_transfer(env, transfer, "adjacent", text("a destination right after the source on axis %zu", axis));
        transfer->ends[TO].origin[axis]--;
        refuse_transfer(env, copy->errors, *transfer, "overlap",
                        text("regions of an %s that overlap by one on axis %zu", image_type_name(type), axis),
                        (const cl_int[2]){ CL_MEM_COPY_OVERLAP });
    }
}

static void check_copy(struct test_env env, const struct transfer_command *copy, cl_mem_object_type from,
                       cl_mem_object_type to)
{
    struct store *source = new_store(env, image_kind(from));
    struct transfer *transfer = transfer_between(env, copy, source, new_store(env, image_kind(to)));
    /* Whether several layers of a 1D array match the rows of another type is left open. */
    if (transfer && (from == CL_MEM_OBJECT_IMAGE1D_ARRAY || to == CL_MEM_OBJECT_IMAGE1D_ARRAY))
        transfer->region[1] = 1;
    check_transfer(env, transfer, NULL, NULL);
}

TEST(image_copies, .setup = needs_plain_images, .cost = 1,
     .summary = "A copy works between any two types of image, and within one unless its regions overlap")
{
    const struct transfer_command *copy = command_of_type(CL_COMMAND_COPY_IMAGE);
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        check_copies_within(test_env, copy, every_image_type[i]);
        for (size_t j = 0; j < IMAGE_TYPE_COUNT; j++) {
            if (i != j)
                check_copy(test_env, copy, every_image_type[i], every_image_type[j]);
        }
    }
    return TEST_PASS;
}
