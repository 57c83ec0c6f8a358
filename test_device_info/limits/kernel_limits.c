/* The limits on what one kernel may take: a kernel for each, in one program for each test. Every argument reaches the
   result. The shorter kernels run as the largest work-group that each reports for itself. */
#include <string.h>

#include "support/claims.h"

DECLARE_RULE(kernel_limit_within_device);

enum { WORD = sizeof(cl_uint), PAIR = sizeof(cl_uint2), VECTOR = sizeof(cl_uint16) };

struct use {
    struct test_env env;
    cl_kernel kernel;
    size_t count; /* of what is tried */
    size_t axis;  /* along which the work-group is longest */
    bool alone;   /* one work-item, in place of that group */
};

/* Functions that are not inlined, and whole-number coordinates, keep the code small and so quick to compile. */
static const char macros[] =
    "#ifdef __clang__\n#define SEPARATE __attribute__((noinline))\n#else\n#define SEPARATE\n#endif\n"
    "#define ITEM (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
    "get_local_id(0))\n"
    "#define ITEMS (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2))\n"
    "#define LAST_ITEM_ONLY if (ITEM != ITEMS - 1) return;\n"
    /* Of out[0] words, one in out[1] is filled, from the last down. */
    "#define FILL(array, salt) \\\n"
    "    for (uint i = out[0] - 1 - ITEM * out[1]; i < out[0]; i -= ITEMS * out[1]) array[i] = ~i + salt;\n"
    "#define COUNT_KEPT(array, salt) \\\n"
    "    for (uint i = out[0] - 1; i < out[0]; i -= out[1]) kept += array[i] == ~i + salt;\n"
    "uint pack_pixel(uint4 pixel) { return pixel.x | pixel.y << 8 | pixel.z << 16 | pixel.w << 24; }\n"
    "#define SAMPLE(image, sampler, x) pack_pixel(read_imageui(image, sampler, (int2)(x, 0)))\n";

/* A word that reads the same in both byte orders, since a driver may or may not convert an argument's. */
static cl_uint marker(size_t index)
{
    cl_uint outer = (cl_uint)(index % 251 + 1);
    cl_uint inner = (cl_uint)(index / 251 % 251 + 1);
    return outer * 0x01000001U + inner * 0x00010100U;
}

static cl_uint *markers(size_t count)
{
    cl_uint *words = scratch(count * WORD);
    for (size_t i = 0; i < count; i++)
        words[i] = marker(i);
    return words;
}

/* Argument 0 is `data`, unless that is NULL. */
static struct test_outcome run_group(const struct use *use, void *data, size_t size)
{
    struct launch launch = { .arguments = &DATA_ARGUMENT(data, size), .argument_count = data != NULL };
    if (!use->alone) {
        TRY(largest_group(use->env, use->kernel, use->axis, launch.local));
        memcpy(launch.global, launch.local, sizeof launch.global);
        launch.dimensions = 3;
    }
    return run_launch(use->env, use->kernel, launch);
}

static struct test_outcome expect_words(const struct use *use, const cl_uint *expected, size_t count)
{
    cl_uint *seen = memset(scratch(count * WORD), 0xff, count * WORD);
    TRY(run_group(use, seen, count * WORD));
    return same_bytes(expected, seen, count * WORD, "what the kernel received");
}

/* Parameter bytes: the output pointer, as many pairs of words as may be passed, and a structure for the rest. */

static size_t count_parameter_words(struct test_env env, cl_uint query)
{
    size_t bytes = limit_within(env, query, 1 << 16, TOO_SLOW_TO_BUILD);
    return bytes > PAIR ? (bytes - PAIR) / WORD : 0; /* a pointer of either size is padded to a pair */
}

static size_t parameter_pairs(struct test_env env, size_t words)
{
    size_t room = most_arguments(env) - 1;
    return words <= 2 * room ? words / 2 : room - 1;
}

static const char *parameter_source(struct test_env env, size_t words)
{
    size_t pairs = parameter_pairs(env, words);
    size_t rest = words - 2 * pairs;
    /* The embedded profile may lack ulong, which compiles faster. */
    const char *pair = device_is_embedded(env.device) ? "uint2" : "ulong";
    return text("struct rest { uint words[%zu]; };\n"
                "kernel void parameters(global %s *out%s%s)\n{\n%s%s}\n",
                rest ? rest : 1, pair, repeated(text(", %s a@", pair), pairs), rest ? ", struct rest rest" : "",
                repeated("out[@] = a@;\n", pairs),
                rest ? text("*(global struct rest *)(out + %zu) = rest;\n", pairs) : "");
}

static struct test_outcome pass_parameters(const struct use *use)
{
    size_t words = use->count;
    cl_uint *values = scratch(words * WORD);
    for (size_t i = 0; i < words; i++)
        values[i] = marker(i / 2);
    size_t pairs = parameter_pairs(use->env, words);
    for (cl_uint i = 0; i < pairs; i++)
        TRY(clSetKernelArg(use->kernel, i + 1, PAIR, &values[2 * i]));
    if (words > 2 * pairs)
        TRY(clSetKernelArg(use->kernel, (cl_uint)pairs + 1, (words - 2 * pairs) * WORD, &values[2 * pairs]));
    return expect_words(use, values, words);
}

static const char *structure_source(MAYBE_UNUSED struct test_env env, size_t words)
{
    return text("struct all { uint words[%zu]; };\n"
                "kernel void structure(global struct all *out, struct all all) { LAST_ITEM_ONLY *out = all; }\n",
                words);
}

static struct test_outcome pass_structure(const struct use *use)
{
    const cl_uint *values = markers(use->count);
    TRY(clSetKernelArg(use->kernel, 1, use->count * WORD, values));
    return expect_words(use, values, use->count);
}

/* Behind the pointer, three shorter vectors lead up to the alignment of the long ones, so nothing is padded. */
enum { SHORT_VECTORS = 3 };

static size_t count_vectors(struct test_env env, cl_uint query)
{
    cl_ulong fitting = device_fact(env.device, query) / VECTOR;
    size_t room = most_arguments(env) - SHORT_VECTORS;
    return fitting == 0 ? 0 : (fitting < room ? (size_t)fitting : room) - 1;
}

/* Each vector is stored at its offset among the parameters, and the first also in the pointer's place. */
static const char *vector_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("kernel void vectors(global uint16 *out, uint2 b2, uint4 b4, uint8 b8%s)\n"
                "{\nout[0] = (uint16)(b2, b2, b4, b8);\n%s}\n",
                repeated(", uint16 a@", count), repeated("out[@ + 1] = a@;\n", count));
}

static struct test_outcome pass_vectors(const struct use *use)
{
    size_t size = (use->count + 1) * VECTOR;
    unsigned char *values = memcpy(aligned_scratch(size, VECTOR), markers(size / WORD), size);
    memcpy(values, values + PAIR, PAIR);
    cl_uint index = 1;
    for (size_t at = PAIR; at < size; at += at < VECTOR ? at : VECTOR)
        TRY(clSetKernelArg(use->kernel, index++, at < VECTOR ? at : VECTOR, values + at));
    return expect_words(use, (const void *)values, size / WORD);
}

/* Constant arguments: they share the size of one constant buffer, and each ends with its marker. */

static size_t words_of_constant(struct test_env env, size_t count)
{
    enum { MOST_BYTES = 1 << 20, ALIGNMENT = sizeof(cl_long16) * 4 };
    cl_ulong limit = device_fact(env.device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    /* A driver may keep the buffers side by side, each aligned, and have constants of its own there. */
    size_t size = (limit < MOST_BYTES ? (size_t)limit : MOST_BYTES) / (count + 1) / ALIGNMENT * ALIGNMENT;
    return size ? size / WORD : 1;
}

static size_t count_beside_output(struct test_env env, cl_uint query)
{
    return arguments_within(env, query, 1);
}

static const char *constant_source(struct test_env env, size_t count)
{
    return text("kernel void constants(global uint *out%s)\n{\nLAST_ITEM_ONLY\n%s}\n",
                repeated(", constant uint *a@", count),
                repeated(text("out[@] = a@[%zu];\n", words_of_constant(env, count) - 1), count));
}

static struct test_outcome pass_constants(const struct use *use)
{
    size_t count = use->count;
    cl_uint *values = markers(count);
    size_t words = words_of_constant(use->env, count);
    cl_uint *contents = scratch(words * WORD);
    for (cl_uint i = 0; i < count; i++) {
        contents[words - 1] = values[i];
        cl_int error;
        cl_mem buffer =
            clCreateBuffer(use->env.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, words * WORD, contents, &error);
        TRY(error);
        TRY(clSetKernelArg(use->kernel, i + 1, sizeof(cl_mem), &buffer));
    }
    return expect_words(use, values, count);
}

/* Images: each has one pixel, which holds its marker. */

static struct test_outcome set_images(const struct use *use, cl_uint first, cl_mem_flags flags, cl_mem *images,
                                      size_t count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_uint pixel = marker(i);
        TRY(create_plain_row(use->env, flags, 1, &images[i]));
        TRY(write_pixels(use->env, images[i], NULL, 1, &pixel));
        TRY(clSetKernelArg(use->kernel, first + i, sizeof(cl_mem), &images[i]));
    }
    return OUTCOME_OK;
}

static const char *read_image_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
                "SEPARATE uint sample(read_only image2d_t image) { return SAMPLE(image, nearest, 0); }\n"
                "kernel void read_images(global uint *out%s)\n{\n%s}\n",
                repeated(", read_only image2d_t a@", count), repeated("out[@] = sample(a@);\n", count));
}

static struct test_outcome pass_read_images(const struct use *use)
{
    size_t count = use->count;
    TRY(set_images(use, 1, CL_MEM_READ_ONLY, scratch(count * sizeof(cl_mem)), count));
    return expect_words(use, markers(count), count);
}

static size_t count_alone(struct test_env env, cl_uint query)
{
    return arguments_within(env, query, 0);
}

/* The kernel sets each channel to the image's number, plus what it held where it can be read. */
static const char *image_writer_source(const char *name, const char *access, const char *addend, size_t count)
{
    const char *parameters = repeated(text(", %s image2d_t a@", access), count);
    return text("SEPARATE void %s_one(%s image2d_t image, uint number)\n"
                "{ write_imageui(image, (int2)(0, 0), ((uint4)(number) + %s) & (uint4)(255)); }\n"
                "kernel void %s(%s)\n{\n%s}\n",
                name, access, addend, name, parameters + strlen(", "), repeated(text("%s_one(a@, @);\n", name), count));
}

static struct test_outcome pass_written_images(const struct use *use, cl_mem_flags flags)
{
    size_t count = use->count;
    cl_mem *images = scratch(count * sizeof(cl_mem));
    TRY(set_images(use, 0, flags, images, count));
    TRY(run_group(use, NULL, 0));
    unsigned char *expected = (unsigned char *)markers(count);
    for (size_t i = 0; i < count * PLAIN_PIXEL_SIZE; i++)
        expected[i] = (unsigned char)(i / PLAIN_PIXEL_SIZE + (flags == CL_MEM_READ_WRITE ? expected[i] : 0));
    cl_uint *seen = scratch(count * WORD);
    for (size_t i = 0; i < count; i++)
        TRY(read_pixels(use->env, images[i], NULL, 1, &seen[i]));
    return same_bytes(expected, seen, count * WORD, "the pixel of each image");
}

static const char *write_image_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return image_writer_source("write_images", "write_only", "(uint4)(0)", count);
}

static struct test_outcome pass_write_images(const struct use *use)
{
    return pass_written_images(use, CL_MEM_WRITE_ONLY);
}

static const char *read_write_image_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return image_writer_source("read_write_images", "read_write", "read_imageui(image, (int2)(0, 0))", count);
}

static struct test_outcome pass_read_write_images(const struct use *use)
{
    /* The embedded profile requires no format for this use. */
    if (!lists_format(use->env, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT))
        return UNPROVEN(NO_PLAIN_FORMAT);
    return pass_written_images(use, CL_MEM_READ_WRITE);
}

/* Samplers: beside an image of one pixel, they give either that pixel or the border's zeros. */

static size_t count_beside_output_and_image(struct test_env env, cl_uint query)
{
    return arguments_within(env, query, 2);
}

static const char *sampler_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("kernel void samplers(global uint *out, read_only image2d_t image%s)\n{\nLAST_ITEM_ONLY\n%s}\n",
                repeated(", sampler_t a@", count), repeated("out[@] = SAMPLE(image, a@, 1);\n", count));
}

static struct test_outcome pass_samplers_with(const struct use *use, cl_addressing_mode every_other)
{
    size_t count = use->count;
    cl_uint *expected = scratch(count * WORD);
    for (cl_uint i = 0; i < count; i++) {
        cl_addressing_mode mode = i % 2 ? every_other : CL_ADDRESS_CLAMP_TO_EDGE;
        cl_int error;
        cl_sampler sampler = clCreateSampler(use->env.context, CL_FALSE, mode, CL_FILTER_NEAREST, &error);
        TRY(error);
        TRY(clSetKernelArg(use->kernel, i + 2, sizeof(cl_sampler), &sampler));
        expected[i] = mode == CL_ADDRESS_CLAMP ? 0 : marker(0);
    }
    return expect_words(use, expected, count);
}

static struct test_outcome pass_samplers(const struct use *use)
{
    cl_mem image;
    TRY(set_images(use, 1, CL_MEM_READ_ONLY, &image, 1));
    struct test_outcome outcome = pass_samplers_with(use, CL_ADDRESS_CLAMP);
    /* A driver may spend samplers of its own on borders. */
    return outcome.error == CL_OUT_OF_RESOURCES ? pass_samplers_with(use, CL_ADDRESS_CLAMP_TO_EDGE) : outcome;
}

/* Local memory and program-scope variables: the work-items fill arrays between them, and the last one counts the words
   that kept their value. */

static const char *filling(const char *array, size_t arrays)
{
    return text(
        "%sbarrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\nLAST_ITEM_ONLY\nuint kept = 0;\n%sout[2] = kept;\n",
        repeated(text("FILL(%s@, @)\n", array), arrays), repeated(text("COUNT_KEPT(%s@, @)\n", array), arrays));
}

static struct test_outcome fill_arrays(const struct use *use, size_t count, size_t arrays)
{
    /* One work-item of a GPU needs seconds for millions of words, which trips the watchdog of a display. A stride that
       is a power of two still makes the words collide where addresses wrap around. */
    enum { MOST_FILLED = 1 << 16 };
    cl_uint stride = 1;
    while (count / stride > MOST_FILLED)
        stride *= 2;
    size_t filled = ((count - 1) / stride + 1) * arrays;
    cl_uint words[3] = { (cl_uint)count, stride };
    exchange_byte_order(use->env.device, words, WORD, ARRAY_COUNT(words));
    TRY(run_group(use, words, sizeof words));
    exchange_byte_order(use->env.device, words, WORD, ARRAY_COUNT(words));
    return words[2] == filled ? OUTCOME_OK : WRONG("%u of %zu words kept their values", words[2], filled);
}

static size_t count_words(struct test_env env, cl_uint query)
{
    return limit_within(env, query, 1 << 24, "more would burden the device or its compiler") / WORD;
}

static cl_int local_memory_used(const struct use *use, cl_ulong *used)
{
    return clGetKernelWorkGroupInfo(use->kernel, use->env.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof *used, used, NULL);
}

static const char *local_source(MAYBE_UNUSED struct test_env env, MAYBE_UNUSED size_t count)
{
    return text("kernel void local_memory(global uint *out, volatile local uint *arena0)\n{\n%s}\n",
                filling("arena", 1));
}

static struct test_outcome fill_local_memory(const struct use *use)
{
    /* The driver may need some local memory itself, and how much may depend on the argument's size. */
    cl_ulong limit = device_fact(use->env.device, CL_DEVICE_LOCAL_MEM_SIZE);
    size_t most = use->count * WORD;
    /* The first size is a round one, so that a driver's rounding does not pass for its own need. */
    size_t size = most >= 4096 ? 2048 : WORD;
    for (int round = 0; round < 8; round++) {
        cl_ulong used = 0;
        TRY(clSetKernelArg(use->kernel, 1, size, NULL));
        TRY(local_memory_used(use, &used));
        if (round > 0 && used <= limit) {
            if (size < most)
                log_info("the kernel gets %zu bytes of local memory: the driver keeps the rest", size);
            return fill_arrays(use, size / WORD, 1);
        }
        cl_ulong overhead = used > size ? used - size : 0;
        if (overhead + WORD > most)
            break;
        size = (most - (size_t)overhead) / WORD * WORD;
    }
    return WRONG("CL_KERNEL_LOCAL_MEM_SIZE leaves no room for an argument");
}

/* No query tells before a build what the driver needs itself, so variables leave it an eighth. */
static size_t count_static_words(struct test_env env, cl_uint query)
{
    return count_words(env, query) / 8 * 7;
}

/* The limit is on each kernel, so the variables of its twin do not count. */
static const char *static_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return repeated(text("kernel void local_variable@(global uint *out)\n{\nvolatile local uint array0[%zu];\n%s}\n",
                         count, filling("array", 1)),
                    2);
}

/* A kernel that says that it needs too much may fail, unless it counts far more than it declares. */
static struct test_outcome fill_declared(const struct use *use, size_t arrays)
{
    cl_ulong used = 0;
    cl_ulong declared = arrays * use->count * WORD;
    cl_ulong limit = device_fact(use->env.device, CL_DEVICE_LOCAL_MEM_SIZE);
    TRY(local_memory_used(use, &used));
    struct test_outcome outcome = fill_arrays(use, use->count, arrays);
    if (!outcome.seen)
        check_that(
            kernel_limit_within_device, "CL_DEVICE_LOCAL_MEM_SIZE", used <= limit,
            "a CL_KERNEL_LOCAL_MEM_SIZE within the device's for a kernel that runs",
            text("%llu bytes, of which it declares %llu", (unsigned long long)used, (unsigned long long)declared));
    return used > limit && used < 2 * declared ? if_it_fits(outcome) : outcome;
}

static struct test_outcome fill_static(const struct use *use)
{
    return fill_declared(use, 1);
}

enum { MIXED_ARRAYS = 3 };

static size_t count_mixed_words(struct test_env env, cl_uint query)
{
    enum { ALIGNED_WORDS = sizeof(cl_long16) / WORD };
    return count_static_words(env, query) / MIXED_ARRAYS / ALIGNED_WORDS * ALIGNED_WORDS;
}

static const char *mixed_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("kernel void local_mixture(global uint *out, volatile local uint *part1, volatile local uint *part2)\n"
                "{\nvolatile local uint part0[%zu];\n%s}\n",
                count, filling("part", MIXED_ARRAYS));
}

static struct test_outcome fill_mixed(const struct use *use)
{
    for (cl_uint i = 1; i < MIXED_ARRAYS; i++)
        TRY(clSetKernelArg(use->kernel, i, use->count * WORD, NULL));
    return fill_declared(use, MIXED_ARRAYS);
}

static const char *variable_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("volatile global uint variable0[%zu];\nkernel void global_variable(global uint *out)\n{\n%s}\n", count,
                filling("variable", 1));
}

static struct test_outcome fill_variable(const struct use *use)
{
    cl_program program;
    TRY(fill_arrays(use, use->count, 1));
    TRY(clGetKernelInfo(use->kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    struct info_source source = build_info_source(use->env.device, program, "a program with the largest variable");
    source.variant = "variable";
    check_info(source, INFO_ROWS({ CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                   EXPECT_AT_LEAST(size_t, use->count * WORD), .only_value = true }));
    return OUTCOME_OK;
}

/* What a kernel needs. A long one runs as one work-item, since a CPU's compiler may take many seconds to vectorize it.
 */
enum { IMAGES = 1, C_2_0 = 2, ONE_ITEM = 4 };

/* Neighbours have their work-groups along different dimensions. */
static const struct kernel_limit {
    cl_uint query;
    const char *shape; /* joins the subject, or NULL */
    const char *step;
    const char *kernel;
    size_t (*count)(struct test_env env, cl_uint query); /* of what is tried; 0 where there is nothing */
    const char *(*source)(struct test_env env, size_t count);
    struct test_outcome (*run)(const struct use *use);
    unsigned needs;
} limits[] = {
    { CL_DEVICE_MAX_PARAMETER_SIZE, NULL, "a kernel that takes every parameter byte", "parameters",
      count_parameter_words, parameter_source, pass_parameters, ONE_ITEM },
    { CL_DEVICE_MAX_PARAMETER_SIZE, "structure", "a kernel that takes every parameter byte in one structure",
      "structure", count_parameter_words, structure_source, pass_structure, 0 },
    { CL_DEVICE_MAX_PARAMETER_SIZE, "vectors", "a kernel that takes the most vectors", "vectors", count_vectors,
      vector_source, pass_vectors, ONE_ITEM },
    { CL_DEVICE_MAX_CONSTANT_ARGS, NULL, "a kernel with the most constant arguments", "constants", count_beside_output,
      constant_source, pass_constants, 0 },
    { CL_DEVICE_MAX_SAMPLERS, NULL, "a kernel with the most samplers", "samplers", count_beside_output_and_image,
      sampler_source, pass_samplers, IMAGES },
    { CL_DEVICE_MAX_READ_IMAGE_ARGS, NULL, "a kernel that reads the most images", "read_images", count_beside_output,
      read_image_source, pass_read_images, ONE_ITEM | IMAGES },
    { CL_DEVICE_MAX_WRITE_IMAGE_ARGS, NULL, "a kernel that writes the most images", "write_images", count_alone,
      write_image_source, pass_write_images, ONE_ITEM | IMAGES },
    { CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, NULL, "a kernel that reads and writes the most images", "read_write_images",
      count_alone, read_write_image_source, pass_read_write_images, ONE_ITEM | IMAGES | C_2_0 },
    { CL_DEVICE_LOCAL_MEM_SIZE, NULL, "a kernel that fills local memory", "local_memory", count_words, local_source,
      fill_local_memory, 0 },
    { CL_DEVICE_LOCAL_MEM_SIZE, "variable", "one of two kernels that each declare most of local memory",
      "local_variable1", count_static_words, static_source, fill_static, 0 },
    { CL_DEVICE_LOCAL_MEM_SIZE, "variable_and_arguments",
      "a kernel with most of local memory in a variable and two arguments", "local_mixture", count_mixed_words,
      mixed_source, fill_mixed, 0 },
    { CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, NULL, "the largest program-scope variable", "global_variable", count_words,
      variable_source, fill_variable, C_2_0 },
};

/* Where the kernel fails in its largest work-group, one work-item tells which of the two claims is untrue. */
static struct test_outcome try_limit(const struct kernel_limit *limit, const struct probe *probe, struct use use,
                                     struct test_outcome *in_group)
{
    TRY(kernel_of(probe, limit->kernel, &use.kernel));
    if (limit->needs & ONE_ITEM) {
        use.alone = true;
        return limit->run(&use);
    }
    *in_group = limit->run(&use);
    use.alone = true;
    return in_group->kind == OUTCOME_FAILED ? limit->run(&use) : *in_group;
}

static void check_kernel_limit(const struct kernel_limit *limit, const struct probe *probe, struct use use)
{
    size_t in_global_memory = limit->query == CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE ? use.count * WORD : 0;
    struct test_outcome in_group = OUTCOME_OK;
    if (check_limit_in(use.env, limit->query, limit->shape, limit->step,
                       if_large(use.env, in_global_memory, try_limit(limit, probe, use, &in_group))) &&
        !(limit->needs & ONE_ITEM))
        check_outcome(limit_holds, text("CL_KERNEL_WORK_GROUP_SIZE:%s", limit->kernel),
                      text("%s, in the largest work-group that it reports", limit->step), in_group);
}

static int check_kernel_limits(struct test_env env, bool in_shapes)
{
    unsigned has = ONE_ITEM | (has_images(env) ? IMAGES : 0U) |
                   (device_newest_c_version(env.device) >= OPENCL_VERSION(2, 0) ? C_2_0 : 0U);
    size_t counts[ARRAY_COUNT(limits)] = { 0 };
    struct probe probes[ARRAY_COUNT(limits)] = { { 0 } };
    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        const struct kernel_limit *limit = &limits[i];
        counts[i] = (limit->shape != NULL) != in_shapes || (limit->needs & ~has) ? 0 : limit->count(env, limit->query);
        probes[i].subject = shape_name(env, limit->query, limit->shape);
        probes[i].declarations = counts[i] ? limit->source(env, counts[i]) : NULL;
    }
    build_together(env, "clBuildProgram", macros, probes, ARRAY_COUNT(probes));

    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        if (counts[i])
            check_kernel_limit(&limits[i], &probes[i], (struct use){ .env = env, .count = counts[i], .axis = i % 3 });
    }
    return TEST_PASS;
}

TEST(kernel_limits, .setup = needs_compiler, .cost = 8,
     .summary = "Kernels run with the most parameter bytes, arguments, images, samplers and local memory")
{
    return check_kernel_limits(test_env, false);
}

TEST(kernel_limit_shapes, .setup = needs_compiler, .cost = 4,
     .summary = "Kernels run with the most parameter bytes as vectors or a structure, and local memory as variables")
{
    return check_kernel_limits(test_env, true);
}
