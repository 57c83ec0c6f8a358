/* The limits on what one kernel may take: a kernel for each, all in one program. Every argument reaches the result. */
#include <string.h>

#include "support/claims.h"

enum { WORD = sizeof(cl_uint), PAIR = sizeof(cl_uint2) };

/* Functions that are not inlined, and whole-number coordinates, keep the code small and so quick to compile. */
static const char macros[] =
    "#ifdef __clang__\n#define SEPARATE __attribute__((noinline))\n#else\n#define SEPARATE\n#endif\n"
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

static struct test_outcome expect_words(struct test_env env, cl_kernel kernel, const cl_uint *expected, size_t count)
{
    cl_uint *seen = memset(scratch(count * WORD), 0xff, count * WORD);
    TRY(run_once(env, kernel, seen, count * WORD));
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

static struct test_outcome pass_parameters(struct test_env env, cl_kernel kernel, size_t words)
{
    cl_uint *values = scratch(words * WORD);
    for (size_t i = 0; i < words; i++)
        values[i] = marker(i / 2);
    size_t pairs = parameter_pairs(env, words);
    for (cl_uint i = 0; i < pairs; i++)
        TRY(clSetKernelArg(kernel, i + 1, PAIR, &values[2 * i]));
    if (words > 2 * pairs)
        TRY(clSetKernelArg(kernel, (cl_uint)pairs + 1, (words - 2 * pairs) * WORD, &values[2 * pairs]));
    return expect_words(env, kernel, values, words);
}

/* Constant arguments */

static size_t count_beside_output(struct test_env env, cl_uint query)
{
    return arguments_within(env, query, 1);
}

static const char *constant_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("kernel void constants(global uint *out%s)\n{\n%s}\n", repeated(", constant uint *a@", count),
                repeated("out[@] = *a@;\n", count));
}

static struct test_outcome pass_constants(struct test_env env, cl_kernel kernel, size_t count)
{
    cl_uint *values = markers(count);
    for (cl_uint i = 0; i < count; i++) {
        cl_int error;
        cl_mem buffer = clCreateBuffer(env.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, WORD, &values[i], &error);
        TRY(error);
        TRY(clSetKernelArg(kernel, i + 1, sizeof(cl_mem), &buffer));
    }
    return expect_words(env, kernel, values, count);
}

/* Images: each has one pixel, which holds its marker. */

static struct test_outcome set_images(struct test_env env, cl_kernel kernel, cl_uint first, cl_mem_flags flags,
                                      cl_mem *images, size_t count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_uint pixel = marker(i);
        TRY(create_plain_row(env, flags, 1, &images[i]));
        TRY(write_pixels(env, images[i], NULL, 1, &pixel));
        TRY(clSetKernelArg(kernel, first + i, sizeof(cl_mem), &images[i]));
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

static struct test_outcome pass_read_images(struct test_env env, cl_kernel kernel, size_t count)
{
    TRY(set_images(env, kernel, 1, CL_MEM_READ_ONLY, scratch(count * sizeof(cl_mem)), count));
    return expect_words(env, kernel, markers(count), count);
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

static struct test_outcome pass_written_images(struct test_env env, cl_kernel kernel, cl_mem_flags flags, size_t count)
{
    cl_mem *images = scratch(count * sizeof(cl_mem));
    TRY(set_images(env, kernel, 0, flags, images, count));
    TRY(run_launch(env, kernel, (struct launch){ 0 }));
    unsigned char *expected = (unsigned char *)markers(count);
    for (size_t i = 0; i < count * PLAIN_PIXEL_SIZE; i++)
        expected[i] = (unsigned char)(i / PLAIN_PIXEL_SIZE + (flags == CL_MEM_READ_WRITE ? expected[i] : 0));
    cl_uint *seen = scratch(count * WORD);
    for (size_t i = 0; i < count; i++)
        TRY(read_pixels(env, images[i], NULL, 1, &seen[i]));
    return same_bytes(expected, seen, count * WORD, "the pixel of each image");
}

static const char *write_image_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return image_writer_source("write_images", "write_only", "(uint4)(0)", count);
}

static struct test_outcome pass_write_images(struct test_env env, cl_kernel kernel, size_t count)
{
    return pass_written_images(env, kernel, CL_MEM_WRITE_ONLY, count);
}

static const char *read_write_image_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return image_writer_source("read_write_images", "read_write", "read_imageui(image, (int2)(0, 0))", count);
}

static struct test_outcome pass_read_write_images(struct test_env env, cl_kernel kernel, size_t count)
{
    /* The embedded profile requires no format for this use. */
    if (!lists_format(env, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT))
        return UNPROVEN(NO_PLAIN_FORMAT);
    return pass_written_images(env, kernel, CL_MEM_READ_WRITE, count);
}

/* Samplers: beside an image of one pixel, they give either that pixel or the border's zeros. */

static size_t count_beside_output_and_image(struct test_env env, cl_uint query)
{
    return arguments_within(env, query, 2);
}

static const char *sampler_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("kernel void samplers(global uint *out, read_only image2d_t image%s)\n{\n%s}\n",
                repeated(", sampler_t a@", count), repeated("out[@] = SAMPLE(image, a@, 1);\n", count));
}

static struct test_outcome pass_samplers_with(struct test_env env, cl_kernel kernel, size_t count,
                                              cl_addressing_mode every_other)
{
    cl_uint *expected = scratch(count * WORD);
    for (cl_uint i = 0; i < count; i++) {
        cl_addressing_mode mode = i % 2 ? every_other : CL_ADDRESS_CLAMP_TO_EDGE;
        cl_int error;
        cl_sampler sampler = clCreateSampler(env.context, CL_FALSE, mode, CL_FILTER_NEAREST, &error);
        TRY(error);
        TRY(clSetKernelArg(kernel, i + 2, sizeof(cl_sampler), &sampler));
        expected[i] = mode == CL_ADDRESS_CLAMP ? 0 : marker(0);
    }
    return expect_words(env, kernel, expected, count);
}

static struct test_outcome pass_samplers(struct test_env env, cl_kernel kernel, size_t count)
{
    cl_mem image;
    TRY(set_images(env, kernel, 1, CL_MEM_READ_ONLY, &image, 1));
    struct test_outcome outcome = pass_samplers_with(env, kernel, count, CL_ADDRESS_CLAMP);
    /* A driver may spend samplers of its own on borders. */
    return outcome.error == CL_OUT_OF_RESOURCES ? pass_samplers_with(env, kernel, count, CL_ADDRESS_CLAMP_TO_EDGE)
                                                : outcome;
}

/* Local memory and program-scope variables: of out[0] words the kernel fills one in out[1], from the last down, and
   counts those that kept their value. */

static const char *filling(const char *array)
{
    return text("uint count = out[0], stride = out[1], kept = 0;\n"
                "for (uint i = count - 1; i < count; i -= stride) %s[i] = ~i;\n"
                "for (uint i = count - 1; i < count; i -= stride) kept += %s[i] == ~i;\n"
                "out[0] = kept;\n",
                array, array);
}

static struct test_outcome fill_words(struct test_env env, cl_kernel kernel, size_t count)
{
    /* One work-item of a GPU needs seconds for millions of words, which trips the watchdog of a display. A stride that
       is a power of two still makes the words collide where addresses wrap around. */
    enum { MOST_FILLED = 1 << 16 };
    cl_uint stride = 1;
    while (count / stride > MOST_FILLED)
        stride *= 2;
    size_t filled = (count - 1) / stride + 1;
    cl_uint words[2] = { (cl_uint)count, stride };
    TRY(run_on_words(env, kernel, words, 2));
    return words[0] == filled ? OUTCOME_OK : WRONG("%u of %zu words kept their values", words[0], filled);
}

static size_t count_words(struct test_env env, cl_uint query)
{
    return limit_within(env, query, 1 << 24, "more would burden the device or its compiler") / WORD;
}

static const char *local_source(MAYBE_UNUSED struct test_env env, MAYBE_UNUSED size_t count)
{
    return text("kernel void local_memory(global uint *out, volatile local uint *arena)\n{\n%s}\n", filling("arena"));
}

static struct test_outcome fill_local_memory(struct test_env env, cl_kernel kernel, size_t count)
{
    /* The driver may need some local memory itself, and how much may depend on the argument's size. */
    cl_ulong limit = device_fact(env.device, CL_DEVICE_LOCAL_MEM_SIZE);
    /* The first size is a round one, so that a driver's rounding does not pass for its own need. */
    size_t size = count * WORD >= 4096 ? 2048 : WORD;
    for (int round = 0; round < 8; round++) {
        cl_ulong used = 0;
        TRY(clSetKernelArg(kernel, 1, size, NULL));
        TRY(clGetKernelWorkGroupInfo(kernel, env.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL));
        if (round > 0 && used <= limit) {
            if (size < count * WORD)
                log_info("the kernel gets %zu bytes of local memory: the driver keeps the rest", size);
            return fill_words(env, kernel, size / WORD);
        }
        cl_ulong overhead = used > size ? used - size : 0;
        if (overhead + WORD > count * WORD)
            break;
        size = (count * WORD - (size_t)overhead) / WORD * WORD;
    }
    return WRONG("CL_KERNEL_LOCAL_MEM_SIZE leaves no room for an argument");
}

static const char *variable_source(MAYBE_UNUSED struct test_env env, size_t count)
{
    return text("volatile global uint variable[%zu];\nkernel void global_variable(global uint *out)\n{\n%s}\n", count,
                filling("variable"));
}

static const struct kernel_limit {
    cl_uint query;
    const char *step;
    const char *kernel;
    size_t (*count)(struct test_env env, cl_uint query); /* of what is tried; 0 where there is nothing */
    const char *(*source)(struct test_env env, size_t count);
    struct test_outcome (*run)(struct test_env env, cl_kernel kernel, size_t count);
    bool needs_images;
    bool needs_c_2_0;
} limits[] = {
    { CL_DEVICE_MAX_PARAMETER_SIZE, "a kernel that takes every parameter byte", "parameters", count_parameter_words,
      parameter_source, pass_parameters, false, false },
    { CL_DEVICE_MAX_CONSTANT_ARGS, "a kernel with the most constant arguments", "constants", count_beside_output,
      constant_source, pass_constants, false, false },
    { CL_DEVICE_MAX_SAMPLERS, "a kernel with the most samplers", "samplers", count_beside_output_and_image,
      sampler_source, pass_samplers, true, false },
    { CL_DEVICE_MAX_READ_IMAGE_ARGS, "a kernel that reads the most images", "read_images", count_beside_output,
      read_image_source, pass_read_images, true, false },
    { CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "a kernel that writes the most images", "write_images", count_alone,
      write_image_source, pass_write_images, true, false },
    { CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "a kernel that reads and writes the most images", "read_write_images",
      count_alone, read_write_image_source, pass_read_write_images, true, true },
    { CL_DEVICE_LOCAL_MEM_SIZE, "a kernel that fills local memory", "local_memory", count_words, local_source,
      fill_local_memory, false, false },
    { CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "the largest program-scope variable", "global_variable", count_words,
      variable_source, fill_words, false, true },
};

static struct test_outcome try_limit(struct test_env env, const struct kernel_limit *limit, const struct probe *probe,
                                     size_t count)
{
    cl_kernel kernel;
    TRY(kernel_of(probe, limit->kernel, &kernel));
    return limit->run(env, kernel, count);
}

TEST(kernel_limits, .setup = needs_compiler, .cost = 6,
     .summary = "Kernels run with the most parameter bytes, arguments, images, samplers and local memory")
{
    size_t counts[ARRAY_COUNT(limits)] = { 0 };
    struct probe probes[ARRAY_COUNT(limits)] = { { 0 } };
    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        const struct kernel_limit *limit = &limits[i];
        if ((has_images(test_env) || !limit->needs_images) &&
            (device_newest_c_version(device) >= OPENCL_VERSION(2, 0) || !limit->needs_c_2_0))
            counts[i] = limit->count(test_env, limit->query);
        probes[i].subject = claim_name(test_env, limit->query);
        probes[i].declarations = counts[i] ? limit->source(test_env, counts[i]) : NULL;
    }
    build_together(test_env, "clBuildProgram", macros, probes, ARRAY_COUNT(probes));

    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        if (counts[i])
            check_limit(test_env, limits[i].query, limits[i].step,
                        try_limit(test_env, &limits[i], &probes[i], counts[i]));
    }
    return TEST_PASS;
}
