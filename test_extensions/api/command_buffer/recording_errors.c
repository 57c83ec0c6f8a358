/* Bad calls of the recording functions. Each has a command buffer of its own, which is never enqueued. */
#include "support/recorded_commands.h"

enum flaw {
    NULL_BUFFER,
    FINALIZED,
    WRONG_QUEUE,
    WITH_HANDLE,
    UNKNOWN_NAME,
    COUNT_WITHOUT_LIST,
    LIST_WITHOUT_COUNT,
    UNKNOWN_SYNC_POINT,
    NULL_SOURCE,
    NULL_TARGET,
    FOREIGN_SOURCE,
    FOREIGN_TARGET,
    SOURCE_TOO_SMALL,
    TARGET_TOO_SMALL,
    IMMUTABLE_TARGET,
    BUFFER_AS_IMAGE,
    OTHER_FORMAT,
    OVERLAP,
    NULL_REGION,
    EMPTY_REGION,
    DEEP_2D_REGION,
    SHORT_ROW_PITCH,
    SHORT_SLICE_PITCH,
    NULL_PATTERN,
    ODD_PATTERN,
    PART_OF_PATTERN,
    MISALIGNED_FILL,
};

#define OF(kind) (1U << (kind))
#define EVERY_KIND (~0U)
#define IMAGE_COPIES (OF(BUFFER_TO_IMAGE) | OF(IMAGE_TO_BUFFER) | OF(COPY_IMAGE))
#define IMAGE_KINDS (IMAGE_COPIES | OF(FILL_IMAGE))
#define OBJECT_COPIES (OF(COPY_BUFFER) | OF(COPY_RECT) | IMAGE_COPIES)
#define OBJECT_KINDS (OBJECT_COPIES | OF(FILL_BUFFER) | OF(FILL_IMAGE))
#define PATTERN_FILLS (OF(FILL_BUFFER) | OF(SVM_FILL))

static const struct bad_call {
    enum flaw flaw;
    unsigned kinds;
    const char *part;
    const char *situation;
    cl_int error;
} bad_calls[] = {
    { NULL_BUFFER, EVERY_KIND, "null_buffer", "a NULL command buffer", CL_INVALID_COMMAND_BUFFER_KHR },
    { FINALIZED, EVERY_KIND, "finalized", "a finalized command buffer", CL_INVALID_OPERATION },
    { WRONG_QUEUE, EVERY_KIND, "queue", "a queue that is not the command buffer's", CL_INVALID_COMMAND_QUEUE },
    { WITH_HANDLE, EVERY_KIND, "mutable_handle", "a mutable_handle that is not NULL", CL_INVALID_VALUE },
    { UNKNOWN_NAME, EVERY_KIND, "properties", "an unknown property", CL_INVALID_VALUE },
    { COUNT_WITHOUT_LIST, EVERY_KIND, "count_without_list", "a count of sync points without a list",
      CL_INVALID_SYNC_POINT_WAIT_LIST_KHR },
    { LIST_WITHOUT_COUNT, EVERY_KIND, "list_without_count", "a list of sync points with a count of 0",
      CL_INVALID_SYNC_POINT_WAIT_LIST_KHR },
    { UNKNOWN_SYNC_POINT, EVERY_KIND, "unknown_sync_point", "a sync point that no command gave, after a valid one",
      CL_INVALID_SYNC_POINT_WAIT_LIST_KHR },
    { NULL_SOURCE, OBJECT_COPIES, "null_source", "a NULL source", CL_INVALID_MEM_OBJECT },
    { NULL_TARGET, OBJECT_KINDS, "null_destination", "a NULL destination", CL_INVALID_MEM_OBJECT },
    { NULL_SOURCE, OF(SVM_COPY), "null_source", "a NULL source", CL_INVALID_VALUE },
    { NULL_TARGET, OF(SVM_COPY) | OF(SVM_FILL), "null_destination", "a NULL destination", CL_INVALID_VALUE },
    { FOREIGN_SOURCE, OBJECT_COPIES, "foreign_source", "a source of another context", CL_INVALID_CONTEXT },
    { FOREIGN_TARGET, OBJECT_KINDS, "foreign_destination", "a destination of another context", CL_INVALID_CONTEXT },
    { SOURCE_TOO_SMALL, OBJECT_COPIES, "past_source", "a region that ends past the source", CL_INVALID_VALUE },
    { TARGET_TOO_SMALL, OBJECT_KINDS, "past_destination", "a region that ends past the destination", CL_INVALID_VALUE },
    { IMMUTABLE_TARGET, OF(COPY_BUFFER) | OF(COPY_RECT) | OF(FILL_BUFFER) | OF(IMAGE_TO_BUFFER), "immutable",
      "a destination with CL_MEM_IMMUTABLE_EXT", CL_INVALID_OPERATION },
    { BUFFER_AS_IMAGE, IMAGE_KINDS, "buffer_as_image", "a buffer in place of an image", CL_INVALID_MEM_OBJECT },
    { OTHER_FORMAT, OF(COPY_IMAGE), "formats", "images of two formats", CL_IMAGE_FORMAT_MISMATCH },
    { OVERLAP, OF(COPY_BUFFER) | OF(COPY_RECT) | OF(COPY_IMAGE) | OF(SVM_COPY), "overlap", "regions that overlap",
      CL_MEM_COPY_OVERLAP },
    { NULL_REGION, OF(COPY_RECT) | IMAGE_KINDS, "null_region", "a NULL region", CL_INVALID_VALUE },
    { EMPTY_REGION, OF(COPY_RECT) | IMAGE_KINDS, "empty_region", "a region with a height of 0", CL_INVALID_VALUE },
    { DEEP_2D_REGION, IMAGE_KINDS, "deep_region", "a depth of 2 in a 2D image", CL_INVALID_VALUE },
    { SHORT_ROW_PITCH, OF(COPY_RECT), "row_pitch", "a row pitch below the region's width", CL_INVALID_VALUE },
    { SHORT_SLICE_PITCH, OF(COPY_RECT), "slice_pitch", "a slice pitch below the region's rows", CL_INVALID_VALUE },
    { NULL_PATTERN, PATTERN_FILLS | OF(FILL_IMAGE), "null_pattern", "a NULL pattern or color", CL_INVALID_VALUE },
    { ODD_PATTERN, PATTERN_FILLS, "pattern_size", "a pattern of 3 bytes", CL_INVALID_VALUE },
    { PART_OF_PATTERN, PATTERN_FILLS, "size", "a size that is no multiple of the pattern's", CL_INVALID_VALUE },
    { MISALIGNED_FILL, PATTERN_FILLS, "offset", "a start that is no multiple of the pattern's size", CL_INVALID_VALUE },
};

static struct test_outcome spoil_recording(struct test_env env, enum flaw flaw, enum command_kind kind,
                                           struct recording *to)
{
    static const cl_command_properties_khr unknown[] = { UNKNOWN_PROPERTY, 1, 0 };
    cl_sync_point_khr *points = scratch(2 * sizeof *points);
    switch (flaw) {
    case NULL_BUFFER:
        to->buffer = NULL;
        return OUTCOME_OK;
    case FINALIZED:
        return outcome_of(clFinalizeCommandBufferKHR(to->buffer));
    case WRONG_QUEUE:
        /* The base extension takes only NULL. */
        if (device_has_extension(env.device, MULTI_DEVICE))
            TRY(use_recording_queue(&env, 0));
        to->queue = env.queue;
        return OUTCOME_OK;
    case WITH_HANDLE:
        to->handle = scratch(sizeof(cl_mutable_command_khr));
        return kind == INVERT_KERNEL && device_has_extension(env.device, MUTABLE_DISPATCH) ? SKIPPED("it is valid")
                                                                                           : OUTCOME_OK;
    case UNKNOWN_NAME:
        to->properties = unknown;
        return kind == INVERT_KERNEL || revision_from(env, HAS_COMMAND_PROPERTIES) ? OUTCOME_OK
                                                                                   : SKIPPED("it takes no properties");
    default:
        TRY(record_barrier((struct recording){ to->buffer, .sync_point = &points[0] }));
        points[1] = points[0] + 1000;
        to->wait_list = flaw == COUNT_WITHOUT_LIST ? NULL : points;
        to->wait_count = flaw == LIST_WITHOUT_COUNT ? 0 : 2;
        return OUTCOME_OK;
    }
}

static struct test_outcome replace_object(struct test_env env, struct operand *operand, enum storage storage)
{
    operand->expected = NULL;
    operand->storage = storage;
    return prepare_operand(env, operand);
}

static struct test_outcome make_immutable(struct test_env env, struct operand *operand)
{
    if (!device_has_extension(env.device, "cl_ext_immutable_memory_objects"))
        return SKIPPED("the device has no immutable objects");
    cl_int error = CL_SUCCESS;
    operand->memory.buffer = clCreateBuffer(env.context, CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR, STORAGE_SIZE,
                                            operand->expected, &error);
    return outcome_of(error);
}

static struct test_outcome give_other_format(struct test_env env, struct operand *operand)
{
    const cl_image_format format = { CL_RGBA, CL_SIGNED_INT8 };
    const struct image_shape shape = { CL_MEM_OBJECT_IMAGE2D, .extent = { 16, 16, 1 } };
    if (!lists_format(env, CL_MEM_READ_WRITE, shape.type, format))
        return SKIPPED(NO_PLAIN_FORMAT);
    return outcome_of(create_image(env, CL_MEM_READ_WRITE, format, shape, &operand->memory.buffer));
}

static void move_past_end(struct operand *operand, const struct command *command)
{
    if (is_image(operand->storage))
        operand->origin[1] = 16 - command->region[1] + 1;
    else if (command->kind == COPY_RECT)
        operand->origin[2] = STORAGE_SIZE / operand->slice_pitch;
    else
        operand->origin[0] = STORAGE_SIZE - 8;
}

static struct test_outcome spoil_command(struct test_env env, enum flaw flaw, struct command *command)
{
    bool is_of_source = flaw == NULL_SOURCE || flaw == FOREIGN_SOURCE || flaw == SOURCE_TOO_SMALL ||
                        (flaw == BUFFER_AS_IMAGE && command->kind == IMAGE_TO_BUFFER);
    struct operand *operand = is_of_source ? &command->from : &command->to;
    command->null_region = flaw == NULL_REGION;
    command->null_pattern = flaw == NULL_PATTERN;
    switch (flaw) {
    case NULL_SOURCE:
    case NULL_TARGET:
        operand->memory = (struct memory){ 0 };
        break;
    case FOREIGN_SOURCE:
    case FOREIGN_TARGET:
        TRY(use_spare_context(&env));
        return replace_object(env, operand, operand->storage);
    case SOURCE_TOO_SMALL:
    case TARGET_TOO_SMALL:
        move_past_end(operand, command);
        break;
    case IMMUTABLE_TARGET:
        return make_immutable(env, operand);
    case BUFFER_AS_IMAGE:
        return replace_object(env, operand, BUFFER);
    case OTHER_FORMAT:
        return give_other_format(env, operand);
    case OVERLAP:
        *operand = command->from;
        operand->origin[0]++;
        break;
    case EMPTY_REGION:
        command->region[1] = 0;
        break;
    case DEEP_2D_REGION:
        command->region[2] = 2;
        break;
    case SHORT_ROW_PITCH:
        operand->row_pitch = 5;
        break;
    case SHORT_SLICE_PITCH:
        operand->slice_pitch = operand->row_pitch * (command->region[1] - 1);
        break;
    case ODD_PATTERN:
        command->pattern_size = command->region[0] = 3;
        break;
    case PART_OF_PATTERN:
        command->region[0]--;
        break;
    case MISALIGNED_FILL:
        operand->origin[0]++;
        break;
    default:
        break;
    }
    return OUTCOME_OK;
}

static struct test_outcome prepare_bad_call(struct test_env env, enum flaw flaw, struct command *command,
                                            struct recording *to)
{
    TRY(start_recording(env, 0, to));
    return flaw < NULL_SOURCE ? spoil_recording(env, flaw, command->kind, to) : spoil_command(env, flaw, command);
}

/* Whether this very call has cost the test a worker. */
static bool has_crashed(const char *subject, const char *situation)
{
    if (!step_begin(subject, situation))
        return true;
    step_end();
    return false;
}

static void check_kind(struct test_env env, enum command_kind kind)
{
    struct command valid = plain_command(kind);
    if (!succeeded(prepare_command(env, &valid), "making a command's objects"))
        return;
    for (const struct bad_call *bad = bad_calls; bad < bad_calls + ARRAY_COUNT(bad_calls); bad++) {
        const char *subject = text("%s:%s", function_of(kind), bad->part);
        struct command command = valid;
        struct recording to;

        if (!(bad->kinds & OF(kind)) ||
            !succeeded(prepare_bad_call(env, bad->flaw, &command, &to), "preparing a bad call"))
            continue;

        expect_error(recording_errors, subject, bad->situation, record_command(to, &command), bad->error);
    }
}

static int check_kinds(struct test_env env, enum command_kind first, enum command_kind last)
{
    for (enum command_kind kind = first; kind <= last; kind++)
        check_kind(env, kind);
    return TEST_PASS;
}

TEST(command_buffer_buffer_errors, BASE_TEST,
     .summary = "Bad copies and fills of buffers, and bad barriers, are refused")
{
    check_kind(test_env, BARRIER);
    return check_kinds(test_env, COPY_BUFFER, FILL_BUFFER);
}

TEST(command_buffer_image_errors, BASE_TEST, .summary = "Bad copies and fills of images are refused")
{
    return check_kinds(test_env, BUFFER_TO_IMAGE, FILL_IMAGE);
}

TEST(command_buffer_svm_errors, BASE_TEST, .summary = "Bad copies and fills of SVM are refused")
{
    return check_kinds(test_env, SVM_COPY, SVM_FILL);
}

struct bad_range {
    const char *part;
    const char *situation;
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
    cl_int error;
    cl_int or_error;
};

/* Gives false if the driver crashes. */
static bool check_kernel_refused(struct test_env env, cl_kernel kernel, struct bad_range bad)
{
    /* From mutable dispatch 0.9.5, a command whose arguments can be updated may lack them. */
    static const cl_command_properties_khr fixed[] = { CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0, 0 };
    bool is_fixed = bad.error == CL_INVALID_KERNEL_ARGS && device_has_extension(env.device, MUTABLE_DISPATCH);
    const char *subject = text("clCommandNDRangeKernelKHR:%s", bad.part);
    struct recording to;
    if (succeeded(start_recording(env, 0, &to), "creating a command buffer"))
        expect_error(recording_errors, subject, bad.situation,
                     clCommandNDRangeKernelKHR(to.buffer, NULL, is_fixed ? fixed : NULL, kernel, bad.dimensions,
                                               bad.offset, bad.global, bad.local, 0, NULL, NULL, NULL),
                     bad.error, bad.or_error);
    return !has_crashed(subject, bad.situation);
}

/* A driver that crashes while it refuses a kernel does so for each, and every crash costs a build. */
static int stop_after_crash(void)
{
    log_info("after that crash, the other bad kernel commands were not tried");
    return TEST_PASS;
}

static int check_bad_kernels(struct test_env env)
{
    struct command command = plain_command(INVERT_KERNEL);
    test_error(prepare_command(env, &command), "making a kernel");
    cl_uint most = (cl_uint)device_fact(env.device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    size_t *ones = scratch(((size_t)most + 1) * sizeof *ones);
    for (size_t i = 0; i <= most; i++)
        ones[i] = 1;
    const size_t too_wide = (size_t)device_fact(env.device, CL_DEVICE_MAX_WORK_GROUP_SIZE) + 1;
    const size_t last = SIZE_MAX;
    const size_t two = 2;
    const struct bad_range bad_ranges[] = {
        { "no_dimensions", "a work_dim of 0", 0, .global = ones, .error = CL_INVALID_WORK_DIMENSION },
        { "dimensions", "one dimension too many", most + 1, .global = ones, .error = CL_INVALID_WORK_DIMENSION },
        { "local_size", "a work-group that is too large", 1, NULL, &too_wide, &too_wide, CL_INVALID_WORK_GROUP_SIZE,
          CL_INVALID_WORK_ITEM_SIZE },
        { "offset", "an offset at which the range overflows", 1, &last, &two, .error = CL_INVALID_GLOBAL_OFFSET },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_ranges); i++) {
        if (!check_kernel_refused(env, command.kernel, bad_ranges[i]))
            return stop_after_crash();
    }

    cl_kernel unset;
    if (plain_kernel(env, "invert", &unset))
        check_kernel_refused(env, unset,
                             (struct bad_range){ "unset_arguments", "a kernel whose arguments are not set", 1,
                                                 .global = ones, .error = CL_INVALID_KERNEL_ARGS });
    test_error(spare_context(env.device, &env.context), "creating a context");
    test_error(use_recording_queue(&env, 0), "creating a queue");
    check_kernel_refused(env, command.kernel,
                         (struct bad_range){ "foreign_kernel", "a kernel of another context", 1, .global = ones,
                                             .error = CL_INVALID_CONTEXT });
    return TEST_PASS;
}

TEST(command_buffer_null_kernel, BASE_TEST, .summary = "A NULL kernel is refused")
{
    const size_t one = 1;
    check_kernel_refused(
        test_env, NULL,
        (struct bad_range){ "null_kernel", "a NULL kernel", 1, .global = &one, .error = CL_INVALID_KERNEL });
    return TEST_PASS;
}

static bool has_crashed_on_a_list(void)
{
    bool crashed = false;
    for (const struct bad_call *bad = bad_calls; bad < bad_calls + ARRAY_COUNT(bad_calls); bad++) {
        if (bad->error == CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)
            crashed |= has_crashed(text("%s:%s", function_of(INVERT_KERNEL), bad->part), bad->situation);
    }
    return crashed;
}

/* Some drivers crash here. Running alone puts the test last, when no other needs the worker's programs any more. */
TEST(command_buffer_kernel_errors, BASE_TEST, .alone = true, .summary = "Bad kernel commands are refused")
{
    test_error(needs_compiler(&test_env), "looking for a compiler");
    if (has_crashed_on_a_list())
        return stop_after_crash();
    check_kind(test_env, INVERT_KERNEL);
    return check_bad_kernels(test_env);
}
