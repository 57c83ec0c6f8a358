/* Imported buffers and images hold the exporter's data, and the exporter sees what OpenCL writes. */
#include "support/memory.h"

#include <string.h>

RULE(external_memory_info, .level = MUST, .spec = "api#CL_MEM_PROPERTIES",
     .text = "An imported buffer reports the properties and the size that it was created with.");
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

/* A way to write the words to a buffer. It may change them to what it did write. */
typedef cl_int (*writer)(struct side side, cl_mem buffer, cl_uint *words);

static cl_int by_writing(struct side side, cl_mem buffer, cl_uint *words)
{
    return clEnqueueWriteBuffer(side.queue, buffer, CL_TRUE, 0, ALLOCATION_BYTES, words, 0, NULL, NULL);
}

static cl_int by_filling(struct side side, cl_mem buffer, cl_uint *words)
{
    for (size_t i = 1; i < WORDS; i++)
        words[i] = words[0];
    return clEnqueueFillBuffer(side.queue, buffer, words, sizeof *words, 0, ALLOCATION_BYTES, 0, NULL, NULL);
}

static cl_int by_copying(struct side side, cl_mem buffer, cl_uint *words)
{
    cl_int error = CL_SUCCESS;
    cl_mem source = clCreateBuffer(side.context, CL_MEM_COPY_HOST_PTR, ALLOCATION_BYTES, words, &error);
    return source ? clEnqueueCopyBuffer(side.queue, source, buffer, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL) : error;
}

static cl_int by_mapping(struct side side, cl_mem buffer, cl_uint *words)
{
    cl_int error = CL_SUCCESS;
    void *mapped =
        clEnqueueMapBuffer(side.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, ALLOCATION_BYTES, 0, NULL, NULL, &error);
    if (!mapped)
        return error;
    memcpy(mapped, words, ALLOCATION_BYTES);
    return clEnqueueUnmapMemObject(side.queue, buffer, mapped, 0, NULL, NULL);
}

static cl_int by_kernel(struct side side, cl_mem buffer, cl_uint *words)
{
    const char *source = "kernel void invert(global uint *words) { words[get_global_id(0)] ^= 0xFFFFFFFFu; }";
    const size_t work_items = WORDS;
    cl_int error = by_writing(side, buffer, words);
    if (error != CL_SUCCESS)
        return error;
    struct build build = build_source(side.context, side.device, source, NULL);
    cl_kernel kernel = build.program ? clCreateKernel(build.program, "invert", &build.error) : NULL;
    if (!kernel)
        return build.error;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = ~words[i];
    return run_kernel(side.context, side.queue, kernel,
                      (struct launch){ .arguments = &(struct argument){ ARGUMENT_VALUE, sizeof(cl_mem), &buffer },
                                       .argument_count = 1,
                                       .dimensions = 1,
                                       .global = { work_items } });
}

static bool read_buffer(struct side side, cl_mem buffer, cl_uint *seen)
{
    return succeeded(clEnqueueReadBuffer(side.queue, buffer, CL_TRUE, 0, ALLOCATION_BYTES, seen, 0, NULL, NULL),
                     "reading an imported buffer");
}

/* Acquires the buffer, reads it into `seen` if that is not NULL, writes `words` if those are not, and releases it. */
static int visit(struct side side, cl_mem buffer, cl_uint *seen, writer write, cl_uint *words)
{
    if (!submit(memory_command(side, ACQUIRE, &buffer)))
        return TEST_FAIL;
    bool done = (!seen || read_buffer(side, buffer, seen)) &&
                (!words || succeeded(write(side, buffer, words), "writing an imported buffer"));
    return execute(memory_command(side, RELEASE, &buffer)) && done ? TEST_PASS : TEST_FAIL;
}

static int check_round_trip(struct side side, struct allocation *allocation, cl_mem buffer, writer write,
                            const char *how)
{
    /* No round may pass on what an earlier one left behind. */
    static cl_uint seed;
    const char *type = memory_type_text(allocation->type);
    const cl_uint *theirs = side_new_pattern(ALLOCATION_BYTES, seed++);
    cl_uint *ours = side_new_pattern(ALLOCATION_BYTES, seed++);
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    test_step(allocation->store(allocation, theirs, 0));
    test_step(visit(side, buffer, seen, write, ours));
    bool passed = check_words(&rule_external_memory_acquire_sees_data, type, "as the exporter wrote it", theirs, seen,
                              ALLOCATION_BYTES);
    test_step(allocation->load(allocation, seen, 0));
    passed &= check_words(&rule_external_memory_release_shows_data, type, text("as written by %s", how), ours, seen,
                          ALLOCATION_BYTES);
    return passed ? TEST_PASS : TEST_FAIL;
}

static void check_info(cl_mem buffer, struct import import)
{
    cl_properties properties[16];
    const size_t expected = (import.properties[2] ? 6 : 3) * sizeof *properties;
    size_t size = 0;
    if (succeeded(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof properties, properties, &size),
                  "reading an imported buffer's properties"))
        check_that(external_memory_info, "CL_MEM_PROPERTIES",
                   size == expected && memcmp(properties, import.properties, size) == 0,
                   text("the %zu bytes that were passed", expected), text("%zu bytes that differ", size));
    if (succeeded(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL), "reading its size"))
        check_that(external_memory_info, "CL_MEM_SIZE", size == import.size, text("%zu", import.size),
                   text("%zu", size));
}

/* A buffer that has passed the simplest round trip, which the finer tests presume. */
static int working_buffer(struct side side, cl_uint type, struct allocation **allocation, cl_mem *buffer)
{
    test_step(new_allocation(side, type, LINEAR, allocation));
    *buffer = import_memory(import_of(side.context, *allocation, NULL));
    return *buffer ? check_round_trip(side, *allocation, *buffer, by_copying, "a copy") : TEST_FAIL;
}

MEMORY_TYPE_TESTS(memory_buffer, 1, "Data passes both ways through a buffer")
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
    struct allocation *allocation = NULL;
    test_step(new_allocation(side, type, LINEAR, &allocation));
    for (size_t i = 0; i < ARRAY_COUNT(writers); i++) {
        struct import import = import_of(side.context, allocation, i % 2 ? side.device : NULL);
        cl_mem buffer = import_memory(import);
        if (!buffer)
            return TEST_FAIL;
        check_info(buffer, import);
        if (!step_begin(memory_type_text(type), text("writing to it with %s", writers[i].how)))
            continue;
        /* The second trip shows that the driver did not merely copy the memory when it was imported. */
        int result = check_round_trip(side, allocation, buffer, writers[i].write, writers[i].how);
        if (result == TEST_PASS)
            result = check_round_trip(side, allocation, buffer, writers[i].write, writers[i].how);
        step_end();
        if (result == TEST_SKIPPED_ITSELF)
            return result;
    }
    return TEST_PASS;
}

MEMORY_TYPE_TESTS(memory_kernel, 2, "A kernel reads and writes a buffer")
{
    struct allocation *allocation = NULL;
    cl_mem buffer = NULL;
    if (device_newest_c_version(side.device) == 0)
        return skip_test("the device has no compiler");
    test_step(working_buffer(side, type, &allocation, &buffer));
    return check_round_trip(side, allocation, buffer, by_kernel, "a kernel");
}

MEMORY_TYPE_TESTS(memory_several, 1, "One command acquires or releases several buffers")
{
    enum { SEVERAL = 3 };
    struct allocation *allocations[SEVERAL];
    cl_mem buffers[SEVERAL];
    cl_uint *words[SEVERAL];
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    for (cl_uint i = 0; i < SEVERAL; i++) {
        words[i] = side_new_pattern(ALLOCATION_BYTES, ~i);
        test_step(working_buffer(side, type, &allocations[i], &buffers[i]));
        test_step(check_round_trip(side, allocations[i], buffers[i], by_copying, "a copy"));
        test_step(allocations[i]->store(allocations[i], words[i], 0));
    }
    struct command command = memory_command(side, ACQUIRE, buffers);
    command.count = SEVERAL;
    if (!submit(command))
        return TEST_FAIL;
    bool done = true;
    for (cl_uint i = 0; i < SEVERAL && done; i++) {
        done = read_buffer(side, buffers[i], seen) &&
               check_words(&rule_external_memory_whole_list, command_function(ACQUIRE),
                           text("as the exporter wrote it to buffer %u", i + 1), words[i], seen, ALLOCATION_BYTES);
        fill_words(words[i], ALLOCATION_BYTES, ~(SEVERAL + i));
        done = done && succeeded(by_copying(side, buffers[i], words[i]), "writing an imported buffer");
    }
    command.kind = RELEASE;
    if (!execute(command) || !done)
        return TEST_FAIL;
    for (cl_uint i = 0; i < SEVERAL; i++) {
        test_step(allocations[i]->load(allocations[i], seen, 0));
        check_words(&rule_external_memory_whole_list, command_function(RELEASE),
                    text("as OpenCL wrote it to buffer %u", i + 1), words[i], seen, ALLOCATION_BYTES);
    }
    return TEST_PASS;
}

MEMORY_TEST(memory_shared_two_devices, .cost = 1, .summary = "One device acquires, and another reads and releases")
{
    struct side pair[2];
    struct allocation *allocation = NULL;
    if (!revision_reaches(side.device, EXTERNAL_MEMORY, AMENDED_REVISION))
        return skip_test("needs " EXTERNAL_MEMORY " 1.0.1 or later");
    test_step(side_in_two_device_context(side.device, EXTERNAL_MEMORY, pair));
    test_step(any_allocation(side, &allocation));
    test_step(prepare_memory_type(pair[1], allocation->type));
    const cl_uint *words = side_new_pattern(ALLOCATION_BYTES, 0);
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    test_step(allocation->store(allocation, words, 0));
    cl_mem buffer = import_memory(import_of(pair[0].context, allocation, NULL));
    if (!buffer || !execute(memory_command(pair[0], ACQUIRE, &buffer)))
        return TEST_FAIL;
    if (read_buffer(pair[1], buffer, seen))
        check_words(&rule_external_memory_every_device, command_function(ACQUIRE), "as read on the other device", words,
                    seen, ALLOCATION_BYTES);
    if (!check_error(external_memory_every_device, command_function(RELEASE), "the other device's queue",
                     enqueue(memory_command(pair[1], RELEASE, &buffer), NULL), CL_SUCCESS))
        return execute(memory_command(pair[0], RELEASE, &buffer)) ? TEST_PASS : TEST_FAIL;
    test_error(clFinish(pair[1].queue), "finishing the release");
    return TEST_PASS;
}

MEMORY_TYPE_TESTS(memory_imported_twice, 1, "Imports in one context and in two share their data")
{
    struct side sides[] = { side, side, side };
    struct allocation *allocation = NULL;
    cl_mem buffers[ARRAY_COUNT(sides)];
    test_step(working_buffer(side, type, &allocation, &buffers[0]));
    test_step(check_round_trip(side, allocation, buffers[0], by_copying, "a copy"));
    test_step(in_spare_context(side, &sides[2]));
    for (size_t i = 1; i < ARRAY_COUNT(sides); i++) {
        buffers[i] = import_memory(import_of(sides[i].context, allocation, NULL));
        if (!buffers[i] || !check_that(external_memory_import_distinct, memory_type_text(type),
                                       buffers[i] != buffers[0], "a new object", "the first import's handle"))
            return TEST_FAIL;
    }
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    for (size_t from = 0; from < ARRAY_COUNT(sides); from++) {
        size_t to = (from + 1) % ARRAY_COUNT(sides);
        cl_uint *words = side_new_pattern(ALLOCATION_BYTES, ~(cl_uint)from);
        test_step(visit(sides[from], buffers[from], NULL, by_copying, words));
        test_step(visit(sides[to], buffers[to], seen, NULL, NULL));
        check_words(&rule_external_memory_imports_share, memory_type_text(type),
                    from == 0 ? "as written in the same context" : "as written in another context", words, seen,
                    ALLOCATION_BYTES);
    }
    return TEST_PASS;
}

MEMORY_TYPE_TESTS(memory_lifetime, 1, "A buffer keeps its data once the exporter lets go")
{
    struct allocation *allocation = NULL;
    struct allocation *successor = NULL;
    cl_mem buffer = NULL;
    const cl_uint *words = side_new_pattern(ALLOCATION_BYTES, UINT16_MAX);
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    test_step(working_buffer(side, type, &allocation, &buffer));
    test_step(check_round_trip(side, allocation, buffer, by_copying, "a copy"));
    test_step(allocation->store(allocation, words, 0));
    allocation->release(allocation);
    /* Memory that was really freed is likely to be handed out again here. */
    test_step(new_allocation(side, type, LINEAR, &successor));
    test_step(successor->store(successor, seen, 0));
    test_step(visit(side, buffer, seen, NULL, NULL));
    check_words(&rule_external_memory_outlives_exporter, memory_type_text(type), "as the exporter left it", words, seen,
                ALLOCATION_BYTES);
    return TEST_PASS;
}

/* As visit(), for the whole of an image whose rows lie ROW_PITCH apart on the host. */
static int visit_image(struct side side, cl_mem image, size_t width, cl_uint *seen, const cl_uint *words)
{
    const size_t origin[3] = { 0 };
    const size_t region[3] = { width, IMAGE_SIDE, 1 };
    if (!submit(memory_command(side, ACQUIRE, &image)))
        return TEST_FAIL;
    bool done =
        (!seen ||
         succeeded(clEnqueueReadImage(side.queue, image, CL_TRUE, origin, region, ROW_PITCH, 0, seen, 0, NULL, NULL),
                   "reading an imported image")) &&
        (!words ||
         succeeded(clEnqueueWriteImage(side.queue, image, CL_TRUE, origin, region, ROW_PITCH, 0, words, 0, NULL, NULL),
                   "writing an imported image"));
    return execute(memory_command(side, RELEASE, &image)) && done ? TEST_PASS : TEST_FAIL;
}

/* What lies between the rows is no part of the image. */
static void check_pixels(cl_uint type, const char *situation, const cl_uint *expected, cl_uint *seen)
{
    for (size_t i = 0; i < WORDS; i++) {
        if (i % IMAGE_SIDE >= LINEAR_WIDTH)
            seen[i] = expected[i];
    }
    check_words(&rule_external_memory_image_linear, memory_type_text(type), situation, expected, seen,
                ALLOCATION_BYTES);
}

static bool is_assumed_linear(cl_device_id device, cl_uint type)
{
    const cl_uint query = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR;
    return record_has_answer(device_record(device), query) && lists_type(device, query, type);
}

MEMORY_TYPE_TESTS(memory_image, 1, "An image keeps its pixels, and shares them if it is linear")
{
    if (!device_fact(side.device, CL_DEVICE_IMAGE_SUPPORT))
        return skip_test("the device has no images");
    bool linear = is_assumed_linear(side.device, type);
    struct allocation *allocation = NULL;
    cl_mem buffer = NULL;
    if (linear) {
        test_step(working_buffer(side, type, &allocation, &buffer));
        test_step(check_round_trip(side, allocation, buffer, by_copying, "a copy"));
    }
    test_step(new_allocation(side, type, linear ? LINEAR : TILED_IMAGE, &allocation));
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = linear ? LINEAR_WIDTH : IMAGE_SIDE,
                                  .image_height = IMAGE_SIDE,
                                  .image_row_pitch = linear ? ROW_PITCH : 0 };
    struct import import = import_of(side.context, allocation, NULL);
    import.image = &shape;
    cl_mem image = import_memory(import);
    if (!image)
        return TEST_FAIL;

    const cl_uint *theirs = side_new_pattern(ALLOCATION_BYTES, 1);
    const cl_uint *ours = side_new_pattern(ALLOCATION_BYTES, 2);
    cl_uint *seen = scratch(ALLOCATION_BYTES);
    if (!linear) {
        log_info("the layout is the driver's own, so the pixels are not compared with the exporter's");
        test_step(visit_image(side, image, shape.image_width, NULL, ours));
        test_step(visit_image(side, image, shape.image_width, seen, NULL));
        check_words(&rule_external_memory_image_keeps_data, memory_type_text(type), "as written before the release",
                    ours, seen, ALLOCATION_BYTES);
        return TEST_PASS;
    }
    test_step(allocation->store(allocation, theirs, 0));
    test_step(visit_image(side, image, shape.image_width, seen, ours));
    check_pixels(type, "as the exporter wrote it", theirs, seen);
    test_step(allocation->load(allocation, seen, 0));
    check_pixels(type, "as written to the image", ours, seen);
    return TEST_PASS;
}
