/* Language extensions and features that are listed and do not work. */
#include "personas.h"
#include "sources.h"

#include <string.h>

/* Without what PoCL itself gets wrong, and the thousands of overloads of 64-bit types. */
static void list_few_claims(void)
{
    remove_extension(DEVICES, "cl_khr_fp64");
    remove_extension(DEVICES, "cl_khr_int64_base_atomics");
    remove_extension(DEVICES, "cl_khr_int64_extended_atomics");
    SET_ARRAY(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, cl_name_version, { VERSION(3, 0, 0), "__opencl_c_images" });
}

/* PoCL has no halves, so every call with one is taken out. */
static void link_halves(void)
{
    list_few_claims();
    add_extension(DEVICES, "cl_khr_fp16", VERSION(1, 0, 0));
    replace_lines("{ ", "half", "");
}

LEGAL(every_half_overload_links, .tests = "language_overloads")
{
    link_halves();
}

/* pocl/pocl#2209 */
FAULT(one_half_overload_does_not_link, .tests = "language_overloads", .expect = "language_claim_builds/cl_khr_fp16")
{
    add_prologue("uchar __attribute__((overloadable)) hypot(global uchar *);\n");
    replace_lines("= hypot(", "half8", "{ g[0] = hypot(g); }");
    link_halves();
}

FAULT(one_image_overload_does_not_compile, .tests = "language_overloads",
      .expect = "language_claim_builds/__opencl_c_images")
{
    list_few_claims();
    replace_lines("get_image_depth(", "", "{ get_image_depth(image, 1); }");
}

/* One cause, though halves also extend images, and 3D writes too. */
FAULT(halves_only_claimed, .tests = "language_overloads language_samples",
      .expect = "language_claim_builds/cl_khr_fp16")
{
    list_few_claims();
    add_extension(DEVICES, "cl_khr_fp16", VERSION(1, 0, 0));
    add_prologue("#define half no_such_type\n");
}

FAULT(device_enqueue_only_claimed, .tests = "language_enqueue_overloads",
      .expect = "language_claim_builds/__opencl_c_device_enqueue")
{
    add_feature("__opencl_c_device_enqueue");
}

static cl_int CL_API_CALL keep_log_empty(cl_program program, cl_device_id device, cl_program_build_info query,
                                         size_t size, void *value, size_t *size_ret)
{
    if (query != CL_PROGRAM_BUILD_LOG)
        return below.clGetProgramBuildInfo(program, device, query, size, value, size_ret);
    FIRED(clGetProgramBuildInfo);
    if (size > 0 && value)
        *(char *)value = '\0';
    if (size_ret)
        *size_ret = 1;
    return CL_SUCCESS;
}

FAULT(overload_missing_without_a_log, .tests = "language_overloads",
      .expect = "language_claim_builds/cl_khr_local_int32_extended_atomics")
{
    list_few_claims();
    replace_lines("atom_xor((local uint*)", "", "{ no_such_name; }");
    HOOK(clGetProgramBuildInfo, keep_log_empty);
}

FAULT(samples_give_wrong_results, .tests = "language_samples",
      .expect = "language_claim_runs/cl_khr_fp64 language_claim_runs/cl_khr_int64_base_atomics")
{
    add_prologue(
        "#define double float\n#undef atom_inc\n#define atom_inc(p) atomic_inc((volatile global uint *)(p))\n");
}

FAULT(image_writes_do_nothing, .tests = "language_samples",
      .expect = "language_claim_runs/cl_khr_3d_image_writes language_claim_runs/__opencl_c_read_write_images")
{
    add_prologue("#undef write_imageui\n#define write_imageui(image, place, colour)\n");
}

FAULT(kernels_write_nothing, .tests = "language_samples", .expect = "compiler_works/CL_DEVICE_COMPILER_AVAILABLE")
{
    add_prologue("#undef get_local_id\n#define get_local_id(dimension) 1\n");
    replace_lines("results[0]", "", "");
}

FAULT(compiler_crashes_on_one_claim, .tests = "language_samples", .expect = "crash/cl_khr_local_int32_extended_atomics")
{
    list_few_claims();
    crash_on_source("cl_khr_local_int32_extended_atomics", "");
}

FAULT(compiler_crashes_on_two_claims_together, .tests = "language_samples", .expect = "crash/samples")
{
    list_few_claims();
    crash_on_source("cl_khr_local_int32_extended_atomics", "cl_khr_byte_addressable_store");
}

FAULT(compiler_crashes_on_everything, .tests = "language_samples", .expect = "crash/CL_DEVICE_COMPILER_AVAILABLE")
{
    crash_on_source("kernel", "");
}

LEGAL(language_of_opencl_1_1, .on = "opencl_1_1", .tests = "language_samples")
{
    add_prologue("");
}

/* A program may be too much for a compiler that does each of its parts well. */
LEGAL(compiler_gives_up_on_a_large_program, .tests = "language_overloads")
{
    crash_on_source("= acos(", "= convert_half16_rtn(");
    link_halves();
}

static cl_kernel CL_API_CALL link_late(cl_program program, const char *name, cl_int *error)
{
    char source[1 << 16] = "";
    layer_dispatch.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    if (!strstr(source, "get_image_depth("))
        return below.clCreateKernel(program, name, error);
    FIRED(clCreateKernel);
    if (error)
        *error = CL_INVALID_KERNEL_NAME;
    return NULL;
}

FAULT(overload_missed_only_when_the_kernel_is_created, .tests = "language_overloads",
      .expect = "language_claim_builds/__opencl_c_images")
{
    list_few_claims();
    HOOK(clCreateKernel, link_late);
}
