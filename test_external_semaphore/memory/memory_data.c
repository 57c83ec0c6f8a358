/* Imported buffers and images hold the exporter's data, and the exporter sees what OpenCL writes. */
#include "support/memory.h"

#include <string.h>

RULE(external_memory_list_copied, .level = SHOULD, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release acts on the objects that its list held during the call. The specification says "
             "so of other lists only.");
RULE(external_memory_whole_list, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release of several objects acts on each of them.");
RULE(external_memory_every_device, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "Without a device list, an acquire serves each device of the context, and any of them may release.",
     .binds = "cl_khr_external_memory 1.0.1 and later");
RULE(external_memory_import_distinct, .level = MUST, .spec = "api#external-memory-handle-types",
     .text = "Each import gives a new memory object.");
RULE(external_memory_imports_share, .level = MUST, .spec = "api#external-memory-handle-types",
     .text = "What is written through one import, and released, is seen through another once that is acquired.");
RULE(external_memory_outlives_exporter, .level = MUST, .spec = "api#external-memory-handle-types",
     .text = "An imported object keeps its memory after the exporter has freed it.");
RULE(external_memory_image_linear, .level = MUST,
     .spec = "api#CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
     .text = "An image of a handle type that is assumed linear lies in its memory row by row, at the given pitch.");
RULE(external_memory_image_keeps_data, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An imported image keeps its pixels from a release to the next acquire, whatever its layout.");

/* A linear image is narrower than its rows, so that the pitch matters. */
enum { WORDS = ALLOCATION_BYTES / sizeof(cl_uint), ROW_PITCH = IMAGE_SIDE * 4, LINEAR_WIDTH = IMAGE_SIDE - 16 };

/* A test for each kind of file descriptor, of one function that gets the environment and the handle type. */
#define TEST_EACH_TYPE(id, function, rank, what)                                                \
    TEST(id##_opaque_fd, IMPORTS_MEMORY, .cost = (rank), .summary = what ", from an opaque fd") \
    {                                                                                           \
        test_error(needs_memory_type(device, OPAQUE_MEMORY), "reading the handle types");       \
        return test_result(function(test_env, OPAQUE_MEMORY), "using imported memory");         \
    }                                                                                           \
    TEST(id##_dma_buf, IMPORTS_MEMORY, .cost = (rank), .summary = what ", from a dma-buf")      \
    {                                                                                           \
        test_error(needs_memory_type(device, DMA_BUF), "reading the handle types");             \
        return test_result(function(test_env, DMA_BUF), "using imported memory");               \
    }

/* A way to write the words to an object. It may change them to what it did write. */
typedef struct test_outcome (*writer)(struct test_env env, cl_mem memory, cl_uint *words);

static struct test_outcome by_writing(struct test_env env, cl_mem buffer, cl_uint *words)
{
    return outcome_of(clEnqueueWriteBuffer(env.queue, buffer, CL_TRUE, 0, ALLOCATION_BYTES, words, 0, NULL, NULL));
}

static struct test_outcome by_filling(struct test_env env, cl_mem buffer, cl_uint *words)
{
    for (size_t i = 1; i < WORDS; i++)
        words[i] = words[0];
    return outcome_of(clEnqueueFillBuffer(env.queue, buffer, words, sizeof *words, 0, ALLOCATION_BYTES, 0, NULL, NULL));
}

static struct test_outcome by_copying(struct test_env env, cl_mem buffer, cl_uint *words)
{
    cl_mem source;
    TRY(new_buffer(env, ALLOCATION_BYTES, words, &source));
    return outcome_of(clEnqueueCopyBuffer(env.queue, source, buffer, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL));
}

static struct test_outcome by_mapping(struct test_env env, cl_mem buffer, cl_uint *words)
{
    cl_int error = CL_SUCCESS;
    void *mapped =
        clEnqueueMapBuffer(env.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, ALLOCATION_BYTES, 0, NULL, NULL, &error);
    TRY(error);
    memcpy(mapped, words, ALLOCATION_BYTES);
    return outcome_of(clEnqueueUnmapMemObject(env.queue, buffer, mapped, 0, NULL, NULL));
}

static struct test_outcome by_kernel(struct test_env env, cl_mem buffer, cl_uint *words)
{
    cl_kernel kernel;
    TRY(by_writing(env, buffer, words));
    TRY(build_kernel(env, "kernel void test(global uint *words) { words[get_global_id(0)] ^= 0xFFFFFFFFu; }", &kernel));
    for (size_t i = 0; i < WORDS; i++)
        words[i] = ~words[i];
    const struct argument argument = { ARGUMENT_VALUE, sizeof(cl_mem), &buffer };
    return run_launch(env, kernel, (struct launch){ &argument, 1, .dimensions = 1, .global = { WORDS } });
}

static cl_int read_buffer(struct test_env env, cl_mem buffer, cl_uint *seen)
{
    return clEnqueueReadBuffer(env.queue, buffer, CL_TRUE, 0, ALLOCATION_BYTES, seen, 0, NULL, NULL);
}

/* Releases what was acquired, whatever became of the commands in between. */
static struct test_outcome release_after(struct work release, struct test_outcome use)
{
    bool used = succeeded(use, "using an acquired object");
    TRY(execute(release));
    return stop_unless(used);
}

/* Acquires the buffer, reads it into `seen` if that is not NULL, writes `words` if those are not, and releases it. */
static struct test_outcome visit(struct test_env env, cl_mem buffer, cl_uint *seen, writer write, cl_uint *words)
{
    TRY(submit(command_on(env, ACQUIRE, buffer)));
    struct test_outcome use = seen ? outcome_of(read_buffer(env, buffer, seen)) : OUTCOME_OK;
    if (words && use.kind == OUTCOME_SUCCEEDED)
        use = write(env, buffer, words);
    return release_after(command_on(env, RELEASE, buffer), use);
}

/* No check may pass on what an earlier one left behind. */
static cl_uint *fresh_words(void)
{
    static cl_uint seed;
    return new_pattern(ALLOCATION_BYTES, seed++);
}

static struct test_outcome same_words(const cl_uint *expected, const cl_uint *seen)
{
    return same_bytes(expected, seen, ALLOCATION_BYTES, "the memory");
}

static struct test_outcome check_round_trip(struct test_env env, struct allocation *allocation, cl_mem buffer,
                                            writer write, const char *how)
{
    const char *type = memory_type_text(allocation->type);
    const cl_uint *theirs = fresh_words();
    cl_uint *ours = fresh_words();
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    TRY(allocation->store(allocation, theirs, NULL));
    TRY(visit(env, buffer, seen, write, ours));
    bool passed =
        check_outcome(external_memory_acquire_sees_data, type, "what the exporter wrote", same_words(theirs, seen));
    TRY(allocation->load(allocation, seen, NULL));
    passed &=
        check_outcome(external_memory_release_shows_data, type, text("what %s wrote", how), same_words(ours, seen));
    return stop_unless(passed);
}

/* The second trip shows that the driver did not merely copy the memory when it was imported. */
static struct test_outcome check_round_trips(struct test_env env, struct allocation *allocation, cl_mem buffer,
                                             writer write, const char *how)
{
    TRY(check_round_trip(env, allocation, buffer, write, how));
    return check_round_trip(env, allocation, buffer, write, how);
}

/* A buffer that has passed the simplest round trips, which the finer tests presume. */
static struct test_outcome working_buffer(struct test_env env, cl_uint type, struct allocation **allocation,
                                          cl_mem *buffer)
{
    TRY(new_allocation(env, type, LINEAR, allocation));
    TRY(import_memory(import_of(env.context, *allocation, NULL), buffer));
    return check_round_trips(env, *allocation, *buffer, by_copying, "a copy");
}

static struct test_outcome check_buffer(struct test_env env, cl_uint type)
{
    static const struct {
        const char *how;
        writer write;
    } writers[] = {
        { "clEnqueueWriteBuffer", by_writing },
        { "clEnqueueFillBuffer", by_filling },
        { "clEnqueueCopyBuffer", by_copying },
        { "clEnqueueMapBuffer", by_mapping },
    };
    struct allocation *allocation;
    TRY(new_allocation(env, type, LINEAR, &allocation));
    for (size_t i = 0; i < ARRAY_COUNT(writers); i++) {
        struct import import = import_of(env.context, allocation, i % 2 ? env.device : NULL);
        cl_mem buffer;
        TRY(import_memory(import, &buffer));
        check_imported_info(env.device, buffer, import);
        if (!step_begin(memory_type_text(type), text("writing to it with %s", writers[i].how)))
            continue;
        struct test_outcome trips =
            end_step_with(check_round_trips(env, allocation, buffer, writers[i].write, writers[i].how));
        if (trips.kind == OUTCOME_SKIPPED)
            return trips;
        succeeded(trips, "using an imported buffer");
    }
    return OUTCOME_OK;
}

TEST_EACH_TYPE(memory_buffer, check_buffer, 1, "Data passes both ways through a buffer")

static struct test_outcome check_kernel_access(struct test_env env, cl_uint type)
{
    struct allocation *allocation;
    cl_mem buffer;
    TRY(needs_compiler(&env));
    TRY(working_buffer(env, type, &allocation, &buffer));
    return check_round_trip(env, allocation, buffer, by_kernel, "a kernel");
}

TEST_EACH_TYPE(memory_kernel, check_kernel_access, 2, "A kernel reads and writes a buffer")

enum { SEVERAL = 3 };

/* Each buffer holds its words, and gets new ones. */
static struct test_outcome exchange_words(struct test_env env, const cl_mem *buffers, cl_uint **words)
{
    for (size_t i = 0; i < SEVERAL; i++) {
        TRY(stop_unless(check_outcome(external_memory_whole_list, command_function(ACQUIRE),
                                      text("what the exporter wrote to buffer %zu", i + 1),
                                      buffer_holds(env, buffers[i], 0, words[i], ALLOCATION_BYTES))));
        words[i] = fresh_words();
        TRY(by_copying(env, buffers[i], words[i]));
    }
    return OUTCOME_OK;
}

static struct test_outcome check_several(struct test_env env, cl_uint type)
{
    struct allocation *allocations[SEVERAL];
    cl_mem buffers[SEVERAL];
    cl_uint *words[SEVERAL];
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    for (size_t i = 0; i < SEVERAL; i++) {
        words[i] = fresh_words();
        TRY(working_buffer(env, type, &allocations[i], &buffers[i]));
        TRY(allocations[i]->store(allocations[i], words[i], NULL));
    }
    TRY(submit(command_on_list(env, ACQUIRE, buffers, SEVERAL)));
    TRY(release_after(command_on_list(env, RELEASE, buffers, SEVERAL), exchange_words(env, buffers, words)));
    for (size_t i = 0; i < SEVERAL; i++) {
        TRY(allocations[i]->load(allocations[i], seen, NULL));
        check_outcome(external_memory_whole_list, command_function(RELEASE),
                      text("what OpenCL wrote to buffer %zu", i + 1), same_words(words[i], seen));
    }
    return OUTCOME_OK;
}

TEST_EACH_TYPE(memory_several, check_several, 1, "One command acquires or releases several buffers")

/* The list names another buffer, in the same state, by the time that each command runs. */
static struct test_outcome check_list_reused(struct test_env env)
{
    struct allocation *allocation;
    struct allocation *other_allocation;
    cl_mem buffer;
    cl_mem other;
    cl_uint *words = fresh_words();
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    TRY(any_allocation(env, &allocation));
    TRY(working_buffer(env, allocation->type, &other_allocation, &other));
    TRY(working_buffer(env, allocation->type, &allocation, &buffer));
    TRY(allocation->store(allocation, words, NULL));
    TRY(execute_with_list_reused(env, command_on(env, ACQUIRE, buffer), other));
    if (!check_outcome(external_memory_list_copied, command_function(ACQUIRE),
                       "the exporter's data in the listed buffer",
                       buffer_holds(env, buffer, 0, words, ALLOCATION_BYTES)))
        return execute(command_on(env, RELEASE, other));

    words = fresh_words();
    TRY(by_copying(env, buffer, words));
    TRY(execute(command_on(env, ACQUIRE, other)));
    TRY(execute_with_list_reused(env, command_on(env, RELEASE, buffer), other));
    TRY(allocation->load(allocation, seen, NULL));
    bool released = check_outcome(external_memory_list_copied, command_function(RELEASE),
                                  "what OpenCL wrote to the listed buffer", same_words(words, seen));
    return execute(command_on(env, RELEASE, released ? other : buffer));
}

TEST(memory_list_reused, IMPORTS_MEMORY, .cost = 1, .summary = "The caller may reuse its list of objects at once")
{
    return test_result(check_list_reused(test_env), "using imported memory");
}

static struct test_outcome check_two_devices(cl_device_id device)
{
    struct test_env pair[2];
    struct allocation *allocation;
    cl_mem buffer;
    const cl_uint *words = fresh_words();
    if (!revision_reaches(device, EXTERNAL_MEMORY, AMENDED_REVISION))
        return SKIPPED("needs " EXTERNAL_MEMORY " 1.0.1 or later");
    TRY(in_two_device_context(device, EXTERNAL_MEMORY, pair));
    TRY(any_allocation(pair[0], &allocation));
    TRY(needs_memory_type(pair[1].device, allocation->type));
    TRY(allocation->store(allocation, words, NULL));
    TRY(import_memory(import_of(pair[0].context, allocation, NULL), &buffer));
    TRY(execute(command_on(pair[0], ACQUIRE, buffer)));
    check_outcome(external_memory_every_device, command_function(ACQUIRE), "the exporter's data on the other device",
                  buffer_holds(pair[1], buffer, 0, words, ALLOCATION_BYTES));
    if (check_outcome(external_memory_every_device, command_function(RELEASE), "a release on the other device's queue",
                      execute(command_on(pair[1], RELEASE, buffer))))
        return OUTCOME_OK;
    return execute(command_on(pair[0], RELEASE, buffer));
}

TEST(memory_shared_two_devices, IMPORTS_MEMORY, .cost = 1,
     .summary = "One device acquires, and another reads and releases")
{
    return test_result(check_two_devices(device), "using imported memory");
}

static struct test_outcome check_imported_twice(struct test_env env, cl_uint type)
{
    struct test_env envs[] = { env, env, env };
    struct allocation *allocation;
    cl_mem buffers[ARRAY_COUNT(envs)];
    TRY(working_buffer(env, type, &allocation, &buffers[0]));
    TRY(use_spare_context(&envs[2]));
    for (size_t i = 1; i < ARRAY_COUNT(envs); i++) {
        TRY(import_memory(import_of(envs[i].context, allocation, NULL), &buffers[i]));
        TRY(stop_unless(check_that(external_memory_import_distinct, memory_type_text(type), buffers[i] != buffers[0],
                                   "a new object", "the first import's handle")));
    }
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    for (size_t from = 0; from < ARRAY_COUNT(envs); from++) {
        size_t to = (from + 1) % ARRAY_COUNT(envs);
        cl_uint *words = fresh_words();
        TRY(visit(envs[from], buffers[from], NULL, by_copying, words));
        TRY(visit(envs[to], buffers[to], seen, NULL, NULL));
        check_outcome(external_memory_imports_share, memory_type_text(type),
                      text("what was written in %s context", from == 0 ? "the same" : "another"),
                      same_words(words, seen));
    }
    return OUTCOME_OK;
}

TEST_EACH_TYPE(memory_imported_twice, check_imported_twice, 1, "Imports in one context and in two share their data")

static struct test_outcome check_lifetime(struct test_env env, cl_uint type)
{
    struct allocation *allocation;
    struct allocation *successor;
    cl_mem buffer;
    const cl_uint *words = fresh_words();
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    TRY(working_buffer(env, type, &allocation, &buffer));
    TRY(allocation->store(allocation, words, NULL));
    allocation->release(allocation);
    /* Memory that was really freed is likely to be handed out again here. */
    TRY(new_allocation(env, type, LINEAR, &successor));
    TRY(successor->store(successor, seen, NULL));
    TRY(visit(env, buffer, seen, NULL, NULL));
    check_outcome(external_memory_outlives_exporter, memory_type_text(type), "what the exporter left",
                  same_words(words, seen));
    return OUTCOME_OK;
}

TEST_EACH_TYPE(memory_lifetime, check_lifetime, 1, "A buffer keeps its data once the exporter lets go")

/* As visit(), for the whole of an image whose rows lie ROW_PITCH apart on the host. */
static struct test_outcome visit_image(struct test_env env, cl_mem image, size_t width, cl_uint *seen,
                                       const cl_uint *words)
{
    const size_t origin[3] = { 0 };
    const size_t region[3] = { width, IMAGE_SIDE, 1 };
    cl_int error = CL_SUCCESS;
    TRY(submit(command_on(env, ACQUIRE, image)));
    if (seen)
        error = clEnqueueReadImage(env.queue, image, CL_TRUE, origin, region, ROW_PITCH, 0, seen, 0, NULL, NULL);
    if (words && error == CL_SUCCESS)
        error = clEnqueueWriteImage(env.queue, image, CL_TRUE, origin, region, ROW_PITCH, 0, words, 0, NULL, NULL);
    return release_after(command_on(env, RELEASE, image), outcome_of(error));
}

/* What lies between the rows is no part of the image. */
static void check_pixels(cl_uint type, const char *step, const cl_uint *expected, cl_uint *seen)
{
    for (size_t i = 0; i < WORDS; i++) {
        if (i % IMAGE_SIDE >= LINEAR_WIDTH)
            seen[i] = expected[i];
    }
    check_outcome(external_memory_image_linear, memory_type_text(type), step, same_words(expected, seen));
}

static bool is_assumed_linear(cl_device_id device, cl_uint type)
{
    const cl_uint query = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR;
    return record_has_answer(device_record(device), query) && lists_type(device, query, type);
}

static struct test_outcome check_image(struct test_env env, cl_uint type)
{
    TRY(needs_images(&env));
    const bool linear = is_assumed_linear(env.device, type);
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = linear ? LINEAR_WIDTH : IMAGE_SIDE,
                                  .image_height = IMAGE_SIDE,
                                  .image_row_pitch = linear ? ROW_PITCH : 0 };
    struct allocation *allocation;
    cl_mem buffer;
    cl_mem image;
    if (linear)
        TRY(working_buffer(env, type, &allocation, &buffer));
    TRY(new_allocation(env, type, linear ? LINEAR : TILED_IMAGE, &allocation));
    struct import import = import_of(env.context, allocation, NULL);
    import.image = &shape;
    TRY(import_memory(import, &image));
    check_imported_info(env.device, image, import);

    const cl_uint *theirs = fresh_words();
    const cl_uint *ours = fresh_words();
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    if (!linear) {
        log_info("the layout is the driver's own, so the pixels are not compared with the exporter's");
        TRY(visit_image(env, image, shape.image_width, NULL, ours));
        TRY(visit_image(env, image, shape.image_width, seen, NULL));
        check_outcome(external_memory_image_keeps_data, memory_type_text(type), "what was written before the release",
                      same_words(ours, seen));
        return OUTCOME_OK;
    }
    TRY(allocation->store(allocation, theirs, NULL));
    TRY(visit_image(env, image, shape.image_width, seen, ours));
    check_pixels(type, "what the exporter wrote", theirs, seen);
    TRY(allocation->load(allocation, seen, NULL));
    check_pixels(type, "what was written to the image", ours, seen);
    return OUTCOME_OK;
}

TEST_EACH_TYPE(memory_image, check_image, 1, "An image keeps its pixels, and shares them if it is linear")
