#include "kernel_program.h"

#include "support/optional_features.h"

#include <string.h>

SHARED_RULE(kernel_errors, .level = MUST, .spec = "api#_kernel_objects",
            .text = "The functions that create, query and set up a kernel give the specified error for bad arguments.");

static const char fixed_source[] =
    "typedef struct { uint first; uint rest[3]; } record;\n"
    "typedef uint counter;\n"
    "kernel void report(global uint *out, global const uint *in, constant uint *fixed, local uint *shared, uchar "
    "byte,\n"
    "                   uint4 vector, record whole, uint word)\n"
    "{\n"
    "    uint last = 1;\n"
    "    for (uint i = 0; i < get_work_dim(); i++) last &= get_group_id(i) == get_num_groups(i) - 1;\n"
    "    shared[0] = word;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (!last) return;\n"
    "    out[0] = in ? *in : 0x4E;\n"
    "    out[1] = fixed ? *fixed : 0x4E;\n"
    "    out[2] = byte;\n"
    "    out[3] = vector.w;\n"
    "    out[4] = whole.rest[2];\n"
    "    out[5] = shared[0];\n"
    "    out[6] = get_work_dim();\n"
    "    for (uint i = 0; i < 3; i++) { out[7 + i] = get_global_id(i); out[10 + i] = get_global_size(i); }\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(1,1,1))) __attribute__((vec_type_hint(float4)))\n"
    "void attributed(global uint *out) { *out = 1; }\n"
    "kernel __attribute__((work_group_size_hint(1,1,1))) void hinted(global uint *out) { *out = 1; }\n"
    /* Other work-items read what this one stores, so no compiler can drop the array. */
    "kernel void with_local(global uint *out, local uint *first, local uint *second)\n"
    "{\n"
    "    volatile local uint own[64];\n"
    "    size_t i = get_local_id(0);\n"
    "    own[i % 64] = first[i] = second[i] = out[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[i] = own[out[i] % 64] + first[out[i]] + second[out[i]];\n"
    "}\n";

#define GLOBAL CL_KERNEL_ARG_ADDRESS_GLOBAL
#define PRIVATE CL_KERNEL_ARG_ADDRESS_PRIVATE
#define NO_ACCESS CL_KERNEL_ARG_ACCESS_NONE
#define READ_ONLY CL_KERNEL_ARG_ACCESS_READ_ONLY
#define WRITE_ONLY CL_KERNEL_ARG_ACCESS_WRITE_ONLY
#define CONST CL_KERNEL_ARG_TYPE_CONST
#define RESTRICT CL_KERNEL_ARG_TYPE_RESTRICT
#define VOLATILE CL_KERNEL_ARG_TYPE_VOLATILE

/* No kernel has more than the 256 bytes of arguments that every device takes. */
static const struct declared_argument all_arguments[] = {
    { "global int *", "plain", "int*", GLOBAL, NO_ACCESS, 0, "pointers" },
    { "global const float4 *", "to_const", "float4*", GLOBAL, NO_ACCESS, CONST, "pointers" },
    { "global int *const", "const_pointer", "int*", GLOBAL, NO_ACCESS, 0, "pointers" },
    { "global volatile int *", "to_volatile", "int*", GLOBAL, NO_ACCESS, VOLATILE, "pointers" },
    { "global int *volatile", "volatile_pointer", "int*", GLOBAL, NO_ACCESS, 0, "pointers" },
    { "global unsigned char *restrict", "restricted", "uchar*", GLOBAL, NO_ACCESS, RESTRICT, "pointers" },
    { "global const volatile unsigned int *restrict", "all_three", "uint*", GLOBAL, NO_ACCESS,
      CONST | VOLATILE | RESTRICT, "pointers" },
    { "constant short *", "in_constant", "short*", CL_KERNEL_ARG_ADDRESS_CONSTANT, NO_ACCESS, CONST, "pointers" },
    { "local uint2 *", "in_local", "uint2*", CL_KERNEL_ARG_ADDRESS_LOCAL, NO_ACCESS, 0, "pointers" },
    { "global void *", "to_void", "void*", GLOBAL, NO_ACCESS, 0, "pointers" },
    { "global record *", "to_typedef", "record*", GLOBAL, NO_ACCESS, 0, "pointers" },

    { "char", "c", "char", PRIVATE, NO_ACCESS, 0, "values" },
    { "unsigned short", "unsigned_short", "ushort", PRIVATE, NO_ACCESS, 0, "values" },
    { "const int", "const_value", "int", PRIVATE, NO_ACCESS, 0, "values" },
    { "volatile float", "volatile_value", "float", PRIVATE, NO_ACCESS, 0, "values" },
    { "private uchar16", "vector", "uchar16", PRIVATE, NO_ACCESS, 0, "values" },
    { "counter", "typedef_name", "counter", PRIVATE, NO_ACCESS, 0, "values" },
    { "record", "a_rather_long_name_for_a_structure_that_is_passed_by_value_to_this_kernel", "record", PRIVATE,
      NO_ACCESS, 0, "values" },

    { "read_only image2d_t", "source", "image2d_t", GLOBAL, READ_ONLY, 0, "images" },
    { "write_only image2d_t", "target", "image2d_t", GLOBAL, WRITE_ONLY, 0, "images" },
    { "image2d_t", "by_default", "image2d_t", GLOBAL, READ_ONLY, 0, "images" },
    { "sampler_t", "sampler", "sampler_t", PRIVATE, NO_ACCESS, 0, "images" },

    { "image1d_t", "row", "image1d_t", GLOBAL, READ_ONLY, 0, "more_images" },
    { "write_only image1d_buffer_t", "over_buffer", "image1d_buffer_t", GLOBAL, WRITE_ONLY, 0, "more_images" },
    { "image1d_array_t", "rows", "image1d_array_t", GLOBAL, READ_ONLY, 0, "more_images" },
    { "image2d_array_t", "layers", "image2d_array_t", GLOBAL, READ_ONLY, 0, "more_images" },
    { "image3d_t", "volume", "image3d_t", GLOBAL, READ_ONLY, 0, "volumes" },
    { "read_write image2d_t", "both_ways", "image2d_t", GLOBAL, CL_KERNEL_ARG_ACCESS_READ_WRITE, 0,
      "read_write_images" },

    { "read_only pipe int", "from", "int", GLOBAL, READ_ONLY, CL_KERNEL_ARG_TYPE_PIPE, "pipes" },
    { "write_only pipe float4", "to", "float4", GLOBAL, WRITE_ONLY, CL_KERNEL_ARG_TYPE_PIPE, "pipes" },
};

static bool can_compile(struct test_env env, const char *kernel)
{
    bool is_new = device_newest_c_version(env.device) >= OPENCL_VERSION(2, 0);
    const struct record *device = device_record(env.device);
    if (strcmp(kernel, "pipes") == 0)
        return is_new && feature_support(device, PIPES) == SUPPORT_PRESENT;
    if (strcmp(kernel, "read_write_images") == 0)
        return is_new && has_images(env) && feature_support(device, READ_WRITE_IMAGES) == SUPPORT_PRESENT;
    if (strcmp(kernel, "more_images") == 0)
        return has_images(env) && device_newest_c_version(env.device) >= OPENCL_VERSION(1, 2);
    if (strcmp(kernel, "volumes") == 0)
        return has_images(env) && has_image_type(env, CL_MEM_OBJECT_IMAGE3D);
    return strcmp(kernel, "images") != 0 || has_images(env);
}

const struct declared_argument *declared_arguments(struct test_env env, size_t *count)
{
    struct declared_argument *kept = scratch(sizeof all_arguments);
    *count = 0;
    for (size_t i = 0; i < ARRAY_COUNT(all_arguments); i++) {
        if (can_compile(env, all_arguments[i].kernel))
            kept[(*count)++] = all_arguments[i];
    }
    return kept;
}

const struct padded_value padded_values[PADDED_VALUES] = {
    { "uchar", 1, 1, NULL },          { "uchar3", 1, 3, NULL },          { "ushort", 2, 1, NULL },
    { "ushort3", 2, 3, NULL },        { "uchar2", 1, 2, NULL },          { "uint3", 4, 3, NULL },
    { "uchar", 1, 1, NULL },          { "uint8", 4, 8, NULL },           { "uint16", 4, 16, NULL },
    { "three_bytes", 1, 3, "uchar" }, { "five_shorts", 2, 5, "ushort" }, { "six_words", 4, 6, "uint" },
};

bool has_padded(cl_device_id device)
{
    return device_newest_c_version(device) >= OPENCL_VERSION(1, 1);
}

static const char *padded_source(void)
{
    const char *types = "";
    const char *parameters = "";
    const char *body = "";
    for (size_t i = 0; i < PADDED_VALUES; i++) {
        const struct padded_value *value = &padded_values[i];
        size_t last = value->width - 1;
        const char *member = last ? text(".s%zx", last) : "";
        if (value->element) {
            types = text("%stypedef struct { %s at[%zu]; } %s;\n", types, value->element, value->width, value->type);
            member = text(".at[%zu]", last);
        }
        parameters = text("%s, %s v%zu", parameters, value->type, i);
        body = text("%s    out[%zu] = v%zu%s;\n", body, i, i, member);
    }
    return text("%skernel void padded(global uint *out%s,\n"
                "                   volatile local uchar *bytes, volatile local uint4 *vector)\n"
                "{\n"
                "    volatile local uchar own[3];\n"
                "    uint last = out[0] + 2;\n"
                "    own[last] = 1;\n"
                "    bytes[last] = 2;\n"
                "    *vector = 0;\n"
                "%s    out[%d] = own[last] != 1 || bytes[last] != 2 || (size_t)vector %% 16 != 0;\n"
                "}\n",
                types, parameters, body, PADDED_VALUES);
}

struct test_outcome kernel_program(struct test_env env, cl_program *program)
{
    size_t count;
    const struct declared_argument *arguments = declared_arguments(env, &count);
    const char *source = text("%s%s", fixed_source, has_padded(env.device) ? padded_source() : "");
    for (size_t i = 0; i < count; i++) {
        bool is_first = i == 0 || strcmp(arguments[i].kernel, arguments[i - 1].kernel) != 0;
        bool is_last = i + 1 == count || strcmp(arguments[i].kernel, arguments[i + 1].kernel) != 0;
        source = text("%s%s%s %s%s", source, is_first ? text("kernel void %s(", arguments[i].kernel) : ",\n    ",
                      arguments[i].declaration, arguments[i].name, is_last ? ") {}\n" : "");
    }
    /* A required size in three dimensions, each of which differs, where the device has room for it. */
    if (has_room_for_sized(env.device))
        source =
            text("%skernel __attribute__((reqd_work_group_size(4,3,2))) void sized(global uint *out) { *out = 1; }\n",
                 source);

    const char *options = text("%s%s", newest_c_option(env),
                               device_version(env.device) >= OPENCL_VERSION(1, 2) ? " -cl-kernel-arg-info" : "");
    struct build build = build_source_once(env.context, env.device, source, options);
    *program = build.program;
    if (build.error == CL_SUCCESS)
        return OUTCOME_OK;
    struct test_outcome failure = FAILED_WITH(build.error, "%s", build_failure_text(build));
    failure.call = "clBuildProgram";
    return failure;
}

struct test_outcome kernel_named(struct test_env env, const char *name, cl_kernel *kernel)
{
    cl_program program;
    TRY(kernel_program(env, &program));
    return new_kernel(program, name, kernel);
}

bool has_room_for_sized(cl_device_id device)
{
    struct answer sizes;
    return record_answer(device_record(device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes) == CL_SUCCESS &&
           sizes.count >= 3 && answer_element(sizes, 0) >= 4 && answer_element(sizes, 1) >= 3 &&
           answer_element(sizes, 2) >= 2 && device_fact(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 24;
}
