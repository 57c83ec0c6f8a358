/* Programs from SPIR-V for a PoCL that reads none. A kernel from source stands in for each module: one that stores the
   module's specialization constants, whose values are macros, or else one that inverts words. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "extensions.h"
#include "profiles.h"

enum { OP_TYPE_BOOL = 20, OP_TYPE_FLOAT = 22, OP_SPEC_TRUE = 48, OP_SPEC = 50, OP_DECORATE = 71, SPEC_ID = 1 };
enum { MOST_IDS = 256, MOST_CONSTANTS = 16, LONGEST_TEXT = 2048 };

/* Their programs are never destroyed. */
static struct module {
    cl_program program;
    void *il;
    size_t size;
    struct constant {
        cl_uint id;
        size_t size;
        bool is_bool;
        cl_ulong bits;
    } constants[MOST_CONSTANTS];
    size_t count;
    struct module *next;
} * modules;

static struct module *module_of(cl_program program)
{
    struct module *module = modules;
    while (module && module->program != program)
        module = module->next;
    return module;
}

static void read_constants(struct module *module)
{
    const cl_uint *words = module->il;
    cl_uint facts[MOST_IDS] = { 0 }; /* a type's bits, or a constant's ID */
    for (const cl_uint *at = words + 5; at < words + module->size / sizeof *words; at += *at >> 16) {
        cl_uint opcode = *at & 0xFFFF;
        if (opcode == OP_DECORATE && at[2] == SPEC_ID)
            facts[at[1]] = at[3];
        if (opcode >= OP_TYPE_BOOL && opcode <= OP_TYPE_FLOAT)
            facts[at[1]] = opcode == OP_TYPE_BOOL ? 8 : at[2];
        if (opcode < OP_SPEC_TRUE || opcode > OP_SPEC)
            continue;
        struct constant constant = { facts[at[2]], facts[at[1]] / 8, opcode != OP_SPEC, opcode == OP_SPEC_TRUE };
        if (opcode == OP_SPEC)
            memcpy(&constant.bits, &at[3], constant.size);
        module->constants[module->count++] = constant;
    }
}

/* For selftest/cli/test_extensions.py, which hands them to a validator. */
static void save_module(const struct module *module)
{
    const char *folder = getenv("CLCONFORM_MODULE_FOLDER");
    char path[LONGEST_TEXT];
    snprintf(path, sizeof path, "%s/%zu.spv", folder ? folder : "", module->size);
    FILE *file = folder ? fopen(path, "wb") : NULL;
    if (file) {
        fwrite(module->il, 1, module->size, file);
        fclose(file);
    }
}

static cl_program CL_API_CALL create_program(cl_context context, const void *il, size_t size, cl_int *error)
{
    if (!context || !il || size <= 20 || size % 4 || *(const cl_uint *)il != 0x07230203) {
        if (error)
            *error = context ? CL_INVALID_VALUE : CL_INVALID_CONTEXT;
        return NULL;
    }
    struct module module = { .il = copy_of(il, size), .size = size, .next = modules };
    read_constants(&module);
    save_module(&module);
    const char *source = module.count
                             ? "constant ulong bits[] = { BITS };\n"
                               "kernel void inv(global uint *p)\n"
                               "{ for (uint i = 0; i < sizeof bits / 4; i++) p[i] = bits[i / 2] >> i % 2 * 32; }"
                             : "kernel void inv(global uint *p) { p[get_global_id(0)] ^= ~0U; }";
    module.program = layer_dispatch.clCreateProgramWithSource(context, 1, &source, NULL, error);
    driver.clRetainProgram(module.program);
    modules = copy_of(&module, sizeof module);
    return module.program;
}

static cl_int CL_API_CALL set_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
    struct module *module = module_of(program);
    for (size_t i = 0; module && i < module->count; i++) {
        struct constant *constant = &module->constants[i];
        if (constant->id != id)
            continue;
        if (!value || size != constant->size)
            return CL_INVALID_VALUE;
        memcpy(&constant->bits, value, size);
        constant->bits = constant->is_bool ? constant->bits != 0 : constant->bits;
        return CL_SUCCESS;
    }
    return module ? CL_INVALID_SPEC_ID : CL_INVALID_PROGRAM;
}

static void build_with_constants(struct api_call *call)
{
    const struct module *module = module_of(ARGUMENT(call, cl_program, "program"));
    char options[LONGEST_TEXT] = "-DBITS=";
    for (size_t i = 0; module && i < module->count; i++) {
        size_t used = strlen(options);
        snprintf(options + used, sizeof options - used, "%lluUL,", (unsigned long long)module->constants[i].bits);
        *argument(call, "options") = (uintptr_t)options;
    }
    call_below(call);
}

static cl_program_binary_type binary_type_of(cl_program program)
{
    cl_device_id device = NULL;
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL);
    driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    return type;
}

static cl_int CL_API_CALL program_info(cl_program program, cl_program_info query, size_t size, void *value,
                                       size_t *size_ret)
{
    const struct module *module = module_of(program);
    if (module && query == CL_PROGRAM_IL)
        return give_answer(module->il, module->size, size, value, size_ret);
    if (module && query == CL_PROGRAM_SOURCE)
        return give_answer("", 1, size, value, size_ret);
    /* PoCL answers these wrongly for a program without an executable. */
    cl_program_binary_type type = module ? binary_type_of(program) : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (query == CL_PROGRAM_BINARY_SIZES && type == CL_PROGRAM_BINARY_TYPE_NONE)
        return give_answer(&(size_t){ 0 }, sizeof(size_t), size, value, size_ret);
    if ((query == CL_PROGRAM_NUM_KERNELS || query == CL_PROGRAM_KERNEL_NAMES) &&
        type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    return below.clGetProgramInfo(program, query, size, value, size_ret);
}

static cl_int CL_API_CALL build_info(cl_program program, cl_device_id device, cl_program_build_info query, size_t size,
                                     void *value, size_t *size_ret)
{
    if (query == CL_PROGRAM_BUILD_LOG && module_of(program) && binary_type_of(program) == CL_PROGRAM_BINARY_TYPE_NONE)
        return give_answer("", 1, size, value, size_ret);
    return below.clGetProgramBuildInfo(program, device, query, size, value, size_ret);
}

LEGAL(reference_il, .tests = "il_program_* specialization_* spirv_queries")
{
    static const char *const extensions[] = { "SPV_KHR_linkonce_odr", "SPV_KHR_expect_assume" };
    static const char *const sets[] = { "OpenCL.std" };
    give_spirv_up_to(2);
    add_extension(DEVICES, "cl_khr_il_program", VERSION(1, 0, 0));
    SUPPLY(clCreateProgramWithILKHR, create_program);
    HOOK(clCreateProgramWithIL, create_program);
    HOOK(clSetProgramSpecializationConstant, set_constant);
    HOOK(clGetProgramInfo, program_info);
    HOOK(clGetProgramBuildInfo, build_info);
    intercept_calls("clBuildProgram", build_with_constants);

    add_extension(DEVICES, "cl_khr_spirv_queries", VERSION(1, 0, 0));
    set_bytes(DEVICES, DEVICE_SPIRV_EXTENSIONS, extensions, sizeof extensions);
    set_bytes(DEVICES, DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, sets, sizeof sets);
    SET_ARRAY(DEVICES, DEVICE_SPIRV_CAPABILITIES, cl_uint, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 20, 22, 39, 43, 44, 46,
              47);
}
