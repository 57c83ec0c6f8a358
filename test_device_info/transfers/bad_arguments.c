/* What every command must refuse. Each call is a valid one with one thing changed. */
#include "transfers.h"

RULE(empty_transfer_accepted, .level = SHOULD, .spec = "api#clEnqueueReadBuffer", .binds = "OpenCL 3.0 and later",
     .text = "Reading, writing, copying or filling 0 bytes should succeed. The unified text lists no error for it, "
             "though older ones did.");

#define INVALID_VALUE ((const cl_int[2]){ CL_INVALID_VALUE })

/* Over host memory with room around it, where a driver that accepts a bad region does no harm. */
static struct store_kind kind_of(enum store_class family, cl_mem_object_type type)
{
    struct store_kind kind = family == IMAGE ? image_kind(type) : (struct store_kind){ .class = family };
    kind.flags = family == SVM || kind.in_buffer ? 0 : CL_MEM_USE_HOST_PTR;
    return kind;
}

static const char *end_name(const struct transfer_command *command, size_t end)
{
    static const char *const classes[] = {
        [HOST_MEMORY] = "host", [BUFFER] = "buffer", [IMAGE] = "image", [SVM] = "svm"
    };
    if (command->classes[FROM] != command->classes[TO])
        return classes[command->classes[end]];
    return end == FROM ? "source" : "destination";
}

static void refuse_end(struct test_env env, const struct rule *rule, struct transfer bad, size_t end, const char *part,
                       const char *situation, const cl_int codes[2])
{
    const char *name = end_name(bad.command, end);
    refuse_transfer(env, rule, bad, text("%s_%s", name, part), text("%s, at the %s", situation, name), codes);
}

static bool is_object(const struct transfer_command *command, size_t end)
{
    return command->classes[end] == BUFFER || command->classes[end] == IMAGE;
}

typedef void check_end(struct test_env env, const struct transfer *valid, size_t end);

static void for_ends_of(struct test_env env, const struct transfer_command *command, struct store_kind kind,
                        check_end *check_one)
{
    struct transfer *valid = new_transfer(env, command, kind);
    for (size_t end = 0; valid && end < ENDS; end++) {
        if (valid->ends[end].store)
            check_one(env, valid, end);
    }
}

static void for_each_end(struct test_env env, struct store_kind kind, check_end *check_one)
{
    struct command_list commands = commands_of_family(env, kind.class);
    for (size_t i = 0; i < commands.count; i++)
        for_ends_of(env, commands.items[i], kind, check_one);
}

/* A driver that crashes on NULL mostly does so in every command. In parts, those crashes do not wait for each other. */
enum { NULL_PARTS = 7 };

static void for_each_end_of_part(struct test_env env, struct store_kind kind, check_end *check_one)
{
    struct command_list commands = commands_of_family(env, kind.class);
    for (size_t i = test_part(); i < commands.count; i += NULL_PARTS)
        for_ends_of(env, commands.items[i], kind, check_one);
}

static void refuse_null_store(struct test_env env, const struct transfer *valid, size_t end)
{
    struct transfer bad = *valid;
    bad.ends[end].null_store = true;
    refuse_end(env, bad.command->errors, bad, end, "null", "NULL",
               (const cl_int[2]){ is_object(bad.command, end) ? CL_INVALID_MEM_OBJECT : CL_INVALID_VALUE });
}

/* The checks that need only one pass over a command are made at its last end. */
static bool is_last_end(const struct transfer *transfer, size_t end)
{
    return end == TO || is_mapping(transfer->command);
}

static void refuse_null_arrays(struct test_env env, const struct transfer *valid, size_t end)
{
    const struct transfer_command *command = valid->command;
    const struct rule *rule = command->errors;
    /* Older texts leave this undefined, so a crash would be legal. */
    if (!HAS_VERSION(env, 3, 0))
        return;
    struct transfer bad = *valid;
    bad.ends[end].null_origin = true;
    if (has_origin(command, end))
        refuse_end(env, rule, bad, end, "null_origin", "a NULL origin", INVALID_VALUE);
    bad = *valid;
    bad.null_region = true;
    if (is_last_end(valid, end) && (has_origin(command, FROM) || has_origin(command, TO)))
        refuse_transfer(env, rule, bad, "null_region", "a NULL region", INVALID_VALUE);
}

static void refuse_other_objects(struct test_env env, const struct transfer *valid, size_t end)
{
    const struct transfer_command *command = valid->command;
    struct test_env other = env;
    if (!is_object(command, end) || !succeeded(use_spare_context(&other), "making another context"))
        return;
    struct transfer bad = *valid;
    bad.ends[end].store = new_store(other, valid->ends[end].store->kind);
    if (bad.ends[end].store)
        refuse_end(env, command->errors, bad, end, "foreign", "an object of another context",
                   (const cl_int[2]){ CL_INVALID_CONTEXT });

    /* The bounds and the format of such an object are not known, so those errors apply too. */
    bool wants_image = command->classes[end] == IMAGE;
    struct store_kind kind = kind_of(wants_image ? BUFFER : IMAGE, CL_MEM_OBJECT_IMAGE2D);
    kind.format = (cl_image_format){ CL_RGBA, CL_UNSIGNED_INT32 };
    bad.ends[end].store = new_store(env, kind);
    if (bad.ends[end].store)
        refuse_end(env, command->errors, bad, end, "wrong_type", wants_image ? "a buffer" : "an image",
                   (const cl_int[2]){ CL_INVALID_MEM_OBJECT, command->type == CL_COMMAND_COPY_IMAGE
                                                                 ? CL_IMAGE_FORMAT_MISMATCH
                                                                 : CL_INVALID_VALUE });
}

static void refuse_image_bounds(struct test_env env, const struct transfer *valid, size_t end)
{
    const struct store *image = valid->ends[end].store;
    const char *type = image_type_name(image->kind.type);
    for (size_t axis = 0; axis < 3; axis++) {
        bool is_used = axis < image_axes(image->kind.type);
        struct transfer bad = *valid;
        bad.ends[end].origin[axis] = image->extent[axis] - bad.region[axis] + 1;
        /* With mipmaps, the first unused element is the level. */
        bool may_be_level = !is_used && device_has_extension(env.device, "cl_khr_mipmap_image");
        refuse_end(env, bad.command->errors, bad, end, is_used ? "out_of_bounds" : "unused_origin",
                   text("a region one past the end of an %s on axis %zu", type, axis),
                   (const cl_int[2]){ CL_INVALID_VALUE, may_be_level ? CL_INVALID_MIP_LEVEL : 0 });
        bad = *valid;
        bad.region[axis] = 2;
        if (!is_used && (end == FROM || bad.command->classes[FROM] != IMAGE))
            refuse_transfer(env, bad.command->errors, bad, "unused_region",
                            text("a region of 2 on axis %zu of an %s", axis, type), INVALID_VALUE);
    }
}

static void refuse_bounds(struct test_env env, const struct transfer *valid, size_t end)
{
    const struct transfer_command *command = valid->command;
    const struct store *store = valid->ends[end].store;
    if (command->classes[end] == IMAGE)
        refuse_image_bounds(env, valid, end);
    if (command->classes[end] != BUFFER)
        return;
    const struct store *image = image_of(valid);
    struct transfer bad = *valid;
    move_to_far_end(&bad);
    bad.ends[!end] = valid->ends[!end];
    bad.ends[end].origin[0] += image ? image->pixel_size : bad.pattern_size ? bad.pattern_size : 1;
    refuse_end(env, command->errors, bad, end, store->kind.in_buffer ? "past_sub_buffer" : "out_of_bounds",
               text("a range one element past the end%s", image ? text(", for an %s", image->kind.name) : ""),
               INVALID_VALUE);
    /* Just before a sub-buffer lies its parent, so this does no harm either. */
    bad = *valid;
    bad.ends[end] = (struct transfer_end){ valid->ends[end].store, .origin = { 0 - sizeof(cl_uint) } };
    if (store->kind.in_buffer)
        refuse_end(env, command->errors, bad, end, "overflow", "an offset and a size whose sum overflows",
                   INVALID_VALUE);
}

static struct test_outcome transfer_nothing(struct test_env env, struct transfer empty, cl_int *error)
{
    empty.region[0] = 0;
    struct work work = work_of(env, scratch_copy(&empty, sizeof empty));
    *error = enqueue_transfer(&work, NULL);
    if (*error != CL_INVALID_VALUE)
        TRY(*error);
    TRY(clFinish(env.queue));
    return store_is_right(env, empty.ends[TO].store, "the destination");
}

static void check_empty_range(struct test_env env, const struct transfer *valid)
{
    const char *subject = text("%s:size_0", valid->command->function);
    cl_int error = CL_SUCCESS;
    if (check_outcome_by(valid->command->works, subject, "no effect with a size of 0",
                         transfer_nothing(env, *valid, &error)) &&
        HAS_VERSION(env, 3, 0))
        check_error(empty_transfer_accepted, subject, "a size of 0", error, CL_SUCCESS);
}

static void refuse_empty_regions(struct test_env env, const struct transfer *valid)
{
    const struct transfer_command *command = valid->command;
    const struct store *image = image_of(valid);
    const struct rule *rule =
        listed_since(env, command->is_rect ? OPENCL_VERSION(1, 1) : OPENCL_VERSION(2, 0), command->errors);
    size_t axes = image || command->is_rect ? 3 : is_mapping(command);
    if (axes == 0)
        check_empty_range(env, valid);
    for (size_t axis = 0; axis < axes; axis++) {
        struct transfer bad = *valid;
        bad.region[axis] = 0;
        refuse_transfer(env, rule, bad, "size_0", text("a size of 0 on axis %zu", axis), INVALID_VALUE);
    }
}

static void refuse_rect_pitches(struct test_env env, const struct transfer *valid, size_t end)
{
    /* Texts up to early ones of OpenCL 3.0 have one condition for the slice pitch, which only both faults together
     * meet. */
    const struct rule *slice_rule = listed_since(env, OPENCL_VERSION(3, 1), valid->command->errors);
    struct transfer bad = *valid;
    struct transfer_end *at = &bad.ends[end];
    at->slice_pitch = at->row_pitch * (bad.region[1] - 1);
    refuse_end(env, slice_rule, bad, end, "short_slice_pitch", "a slice pitch one row short", INVALID_VALUE);
    at->slice_pitch = at->row_pitch * bad.region[1] + 1;
    refuse_end(env, slice_rule, bad, end, "uneven_slice_pitch", "a slice pitch of no whole rows", INVALID_VALUE);
    at->row_pitch = bad.region[0] - 1;
    at->slice_pitch = 0;
    refuse_end(env, bad.command->errors, bad, end, "short_row_pitch", "a row pitch one byte short", INVALID_VALUE);
}

static void refuse_patterns(struct test_env env, const struct transfer *valid)
{
    static const struct {
        const char *part;
        const char *situation;
        size_t pattern_size;
        size_t offset;
        size_t size;
    } calls[] = {
        { "pattern_size_0", "a pattern of 0 bytes", 0, 0, 12 },
        { "pattern_size_3", "a pattern of 3 bytes", 3, 0, 12 },
        { "pattern_size_12", "a pattern of 12 bytes", 12, 0, 24 },
        { "pattern_size_256", "a pattern of 256 bytes", 256, 0, 256 },
        { "uneven_offset", "a start that is no multiple of the pattern", 4, 2, 12 },
        { "uneven_size", "a size that is no multiple of the pattern", 4, 0, 14 },
    };
    struct transfer bad = *valid;
    bad.pattern = NULL;
    refuse_transfer(env, bad.command->errors, bad, "null_pattern", "NULL for what to fill with", INVALID_VALUE);
    for (size_t i = 0; i < ARRAY_COUNT(calls) && !image_of(valid); i++) {
        bad = *valid;
        bad.pattern_size = calls[i].pattern_size;
        bad.ends[TO].origin[0] = calls[i].offset;
        bad.region[0] = calls[i].size;
        refuse_transfer(env, bad.command->errors, bad, calls[i].part, calls[i].situation, INVALID_VALUE);
    }
}

static void refuse_map_arguments(struct test_env env, const struct transfer *valid)
{
    const struct rule *rule = valid->command->errors;
    struct transfer bad = *valid;
    bad.map_flags = CL_MAP_READ | UNKNOWN_FLAG;
    refuse_transfer(env, rule, bad, "unknown_flag", "an unknown flag", INVALID_VALUE);
    for (cl_map_flags flag = CL_MAP_READ; flag <= CL_MAP_WRITE && HAS_VERSION(env, 1, 2); flag++) {
        bad.map_flags = flag | CL_MAP_WRITE_INVALIDATE_REGION;
        refuse_transfer(env, rule, bad, "exclusive_flags", bits_text("cl_map_flags", bad.map_flags), INVALID_VALUE);
    }
    bad = *valid;
    bad.null_row_pitch = true;
    if (image_of(valid))
        refuse_transfer(env, rule, bad, "null_row_pitch", "NULL for the row pitch", INVALID_VALUE);
}

static void refuse_values(struct test_env env, const struct transfer *valid, size_t end)
{
    if (valid->command->is_rect)
        refuse_rect_pitches(env, valid, end);
    if (!is_last_end(valid, end))
        return;
    refuse_empty_regions(env, valid);
    if (is_fill(valid->command))
        refuse_patterns(env, valid);
    if (is_mapping(valid->command))
        refuse_map_arguments(env, valid);
}

static void refuse_slice_pitches(struct test_env env, const struct transfer *valid, size_t end)
{
    cl_mem_object_type type = image_of(valid)->kind.type;
    struct transfer bad = *valid;
    if (has_pitches(bad.command, end) && !has_slice_pitch(type) && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        bad.ends[end].slice_pitch = box_row_size(valid) * valid->region[1];
        refuse_transfer(env, listed_since(env, OPENCL_VERSION(3, 1), bad.command->errors), bad, "stray_slice_pitch",
                        text("a slice pitch for an %s", image_type_name(type)), INVALID_VALUE);
    } else if (is_mapping(bad.command) && has_slice_pitch(type)) {
        bad.null_slice_pitch = true;
        refuse_transfer(env, bad.command->errors, bad, "null_slice_pitch",
                        text("NULL for the slice pitch of an %s", image_type_name(type)), INVALID_VALUE);
    }
}

static void refuse_image_pairs(struct test_env env)
{
    static const cl_image_format others[] = { { CL_RGBA, CL_SIGNED_INT8 }, { CL_BGRA, CL_UNSIGNED_INT8 } };
    const struct transfer_command *copy = command_of_type(CL_COMMAND_COPY_IMAGE);
    struct store_kind kind = image_kind(CL_MEM_OBJECT_IMAGE2D);
    struct store *plain = new_store(env, kind);
    for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
        kind.format = others[i];
        struct transfer *bad = transfer_between(env, copy, plain, new_store(env, kind));
        if (bad)
            refuse_transfer(env, copy->errors, *bad, "other_format",
                            text("a destination of %s", format_text(others[i])),
                            (const cl_int[2]){ CL_IMAGE_FORMAT_MISMATCH });
    }
    struct store *image = new_store(env, image_kind(CL_MEM_OBJECT_IMAGE1D_BUFFER));
    if (!image)
        return;
    struct store buffer = { .kind = { .class = BUFFER }, .object = image->parent };
    const struct transfer *copies[] = {
        transfer_between(env, command_of_type(CL_COMMAND_COPY_IMAGE_TO_BUFFER), image, &buffer),
        transfer_between(env, command_of_type(CL_COMMAND_COPY_BUFFER_TO_IMAGE), &buffer, image)
    };
    for (size_t i = 0; i < ARRAY_COUNT(copies); i++)
        if (copies[i])
            refuse_transfer(env, copies[i]->command->errors, *copies[i], "own_buffer",
                            "an image1d_buffer and the buffer that it was made from",
                            (const cl_int[2]){ CL_INVALID_MEM_OBJECT });
}

static void for_each_image_type(struct test_env env, check_end *check_one)
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++)
        for_each_end(env, kind_of(IMAGE, every_image_type[i]), check_one);
}

/* A bad region or object that a device accepts may fault there, which can leave its context unusable. */
static struct test_outcome needs_images_and_risks_context(struct test_env *env)
{
    TRY(needs_plain_images(env));
    return risks_context(env);
}

#define SOME_BUFFER kind_of(BUFFER, 0)
#define SOME_IMAGE kind_of(IMAGE, CL_MEM_OBJECT_IMAGE2D)

TEST(buffer_command_objects, .setup = risks_context, .cost = 1, .shares_spare_context = true,
     .summary = "The commands of buffers refuse NULL, foreign and other objects")
{
    for_each_end(test_env, SOME_BUFFER, refuse_null_store);
    for_each_end(test_env, SOME_BUFFER, refuse_other_objects);
    return TEST_PASS;
}

TEST(buffer_command_bounds, .setup = risks_context, .cost = 1,
     .summary = "The commands of buffers refuse a range that is out of bounds")
{
    for_each_end(test_env, SOME_BUFFER, refuse_bounds);
    for_each_end(test_env, SUB_BUFFER_KIND, refuse_bounds);
    return TEST_PASS;
}

TEST(buffer_command_values, .cost = 1,
     .summary = "The commands of buffers refuse bad regions, pitches, patterns and flags")
{
    for_each_end(test_env, SOME_BUFFER, refuse_values);
    for_each_end(test_env, SOME_BUFFER, refuse_null_arrays);
    return TEST_PASS;
}

TEST(image_command_objects, .setup = needs_images_and_risks_context, .cost = 1, .parts = NULL_PARTS + 1,
     .summary = "The commands of images refuse NULL, foreign and other objects")
{
    if (test_part() < NULL_PARTS) {
        for_each_end_of_part(test_env, SOME_IMAGE, refuse_null_store);
    } else {
        for_each_end(test_env, SOME_IMAGE, refuse_other_objects);
        refuse_image_pairs(test_env);
    }
    return TEST_PASS;
}

TEST(image_command_bounds, .setup = needs_images_and_risks_context, .cost = 1,
     .summary = "The commands of images refuse a region that is out of bounds, for each type")
{
    for_each_image_type(test_env, refuse_bounds);
    return TEST_PASS;
}

TEST(image_command_values, .setup = needs_plain_images, .cost = 1,
     .summary = "The commands of images refuse bad regions, pitches, colors and flags")
{
    for_each_end(test_env, SOME_IMAGE, refuse_values);
    for_each_image_type(test_env, refuse_slice_pitches);
    return TEST_PASS;
}

TEST(image_command_arrays, .needs = "CL_VERSION_3_0", .setup = needs_plain_images, .cost = 1, .parts = NULL_PARTS,
     .summary = "The commands of images refuse a NULL origin or region")
{
    for_each_end_of_part(test_env, SOME_IMAGE, refuse_null_arrays);
    return TEST_PASS;
}

TEST(svm_command_values, .setup = needs_svm, .cost = 1,
     .summary = "Copying, filling and mapping SVM refuse bad pointers, sizes, patterns and flags")
{
    for_each_end(test_env, kind_of(SVM, 0), refuse_null_store);
    for_each_end(test_env, kind_of(SVM, 0), refuse_values);
    return TEST_PASS;
}
