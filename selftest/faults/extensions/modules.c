/* SPIR-V and built-in kernels. PoCL 3.1 runs neither, so kernels from source stand in for them. */
#include "fault.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_program from_source(cl_context context, const char *source, cl_int *error)
{
    return layer_dispatch.clCreateProgramWithSource(context, 1, &source, NULL, error);
}

static cl_program refused(cl_int *error)
{
    if (error)
        *error = CL_INVALID_VALUE;
    return NULL;
}

static unsigned newest_loaded_minor = 6;
static const char *module_source = "kernel void inv(global uint *p) { p[get_global_id(0)] ^= ~0U; }";

static const char *library_source = "constant int unused = 1;";

enum { OP_EXTENSION = 10, OP_ENTRY_POINT = 15, OP_NAMED_BARRIER_INITIALIZE = 328 };
static cl_uint refused_opcode;

static bool has_opcode(const cl_uint *words, size_t size, cl_uint opcode)
{
    for (size_t at = 5; at < size / sizeof *words; at += words[at] >> 16) {
        if ((words[at] & 0xFFFF) == opcode)
            return true;
    }
    return false;
}

/* For selftest/cli/test_language.py, which hands them to a validator. */
static void save_module(const void *module, size_t size, unsigned minor)
{
    static unsigned saved;
    const char *folder = getenv("CLCONFORM_MODULE_FOLDER");
    char path[1024];
    if (!folder)
        return;
    snprintf(path, sizeof path, "%s/1.%u-%02u.spv", folder, minor, saved++);
    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite(module, 1, size, file);
        fclose(file);
    }
}

static cl_program CL_API_CALL load_module(cl_context context, const void *module, size_t size, cl_int *error)
{
    const cl_uint *words = module;
    FIRED(clCreateProgramWithIL);
    unsigned minor = words[1] >> 8 & 0xFF;
    save_module(module, size, minor);
    if (words[0] != 0x07230203 || minor > newest_loaded_minor || has_opcode(words, size, refused_opcode))
        return refused(error);
    return from_source(context, has_opcode(words, size, OP_ENTRY_POINT) ? module_source : library_source, error);
}

static void name_every_spirv(void)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION,
               "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6 SPIR-V_1.7 OTHER_1.0");
    HOOK(clCreateProgramWithIL, load_module);
}

LEGAL(runs_every_spirv, .tests = "il_modules")
{
    name_every_spirv();
    add_extension(DEVICES, "cl_khr_il_program", VERSION(1, 0, 0));
    supply_function("clCreateProgramWithILKHR", (void (*)(void))load_module);
}

static void list_spirv_extensions(void)
{
    name_every_spirv();
    add_extension(DEVICES, "cl_khr_spirv_no_integer_wrap_decoration", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_spirv_linkonce_odr", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_expect_assume", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_extended_bit_ops", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_subgroup_named_barrier", VERSION(1, 0, 0));
}

LEGAL(runs_spirv_extensions, .tests = "il_extensions")
{
    list_spirv_extensions();
}

FAULT(spirv_extensions_refused, .tests = "il_extensions",
      .expect =
          "il_extension_works/cl_khr_spirv_no_integer_wrap_decoration il_extension_works/cl_khr_spirv_linkonce_odr "
          "il_extension_works/cl_khr_expect_assume il_extension_works/cl_khr_extended_bit_ops")
{
    list_spirv_extensions();
    refused_opcode = OP_EXTENSION;
}

FAULT(named_barriers_refused_and_linkonce_defined_twice, .on = "runs_spirv_extensions", .tests = "il_extensions",
      .expect = "il_extension_works/cl_khr_subgroup_named_barrier il_extension_works/cl_khr_spirv_linkonce_odr:link")
{
    refused_opcode = OP_NAMED_BARRIER_INITIALIZE;
    fail_call("clLinkProgram", CL_LINK_PROGRAM_FAILURE);
}

FIXTURE(runs_spirv_with_32_bits)
{
    name_every_spirv();
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, 32);
}

FIXTURE(runs_spirv_without_the_extension_function)
{
    name_every_spirv();
    add_extension(DEVICES, "cl_khr_il_program", VERSION(1, 0, 0));
    hide_function("clCreateProgramWithILKHR");
}

FAULT(newest_spirv_refused, .tests = "il_modules", .expect = "il_module_runs/SPIR-V_1.6")
{
    name_every_spirv();
    newest_loaded_minor = 5;
}

FAULT(spirv_kernel_skips_an_item, .tests = "il_modules", .expect = "il_module_runs/SPIR-V_1.0")
{
    name_every_spirv();
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.0");
    module_source = "kernel void inv(global uint *p) { if (get_global_id(0) < 3) p[get_global_id(0)] ^= ~0U; }";
}

static cl_program CL_API_CALL refuse_module(cl_context context, const void *module, size_t size, cl_int *error)
{
    (void)context, (void)module, (void)size;
    return refused(error);
}

FAULT(spirv_refused_by_the_extension, .tests = "il_modules", .expect = "il_module_runs/cl_khr_il_program")
{
    name_every_spirv();
    add_extension(DEVICES, "cl_khr_il_program", VERSION(1, 0, 0));
    supply_function("clCreateProgramWithILKHR", (void (*)(void))refuse_module);
}

static bool built_in_needs_build;

static cl_program CL_API_CALL load_built_in(cl_context context, cl_uint count, const cl_device_id *devices,
                                            const char *names, cl_int *error)
{
    FIRED(clCreateProgramWithBuiltInKernels);
    if (strcmp(names, "blur") != 0 && strcmp(names, "scale") != 0 && strcmp(names, "nameless") != 0)
        return refused(error);
    cl_program program = from_source(context, "kernel void blur(void) {} kernel void scale(void) {}", error);
    if (program && !built_in_needs_build)
        layer_dispatch.clBuildProgram(program, count, devices, "", NULL, NULL);
    return program;
}

static void list_built_in(const char *names)
{
    set_string(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, names);
    HOOK(clCreateProgramWithBuiltInKernels, load_built_in);
}

LEGAL(built_in_kernels_work, .tests = "built_in_kernels")
{
    list_built_in("blur ; scale;");
}

LEGAL(built_in_kernels_want_a_build, .tests = "built_in_kernels",
      .expect = "built_in_kernel_needs_no_build/CL_DEVICE_BUILT_IN_KERNELS")
{
    list_built_in("blur");
    built_in_needs_build = true;
}

FAULT(built_in_kernels_only_listed, .tests = "built_in_kernels",
      .expect = "built_in_kernel_created/unknown:program built_in_kernel_created/nameless")
{
    list_built_in("unknown;blur;nameless");
}
