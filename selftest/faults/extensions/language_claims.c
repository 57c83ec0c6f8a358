/* Language extensions and features that are listed and do not work. */
#include "language.h"

#include <string.h>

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

FAULT(one_half_overload_does_not_link, .tests = "language_overloads", .expect = BUILDS "cl_khr_fp16:hypot:half8-half8")
{
    add_prologue("uchar __attribute__((overloadable)) hypot(global uchar *);\n");
    replace_lines("= hypot(", "half8", "{ g[0] = hypot(g); }");
    link_halves();
}

/* A baseline that accepts one of these hides none of the others. */
FAULT(overloads_missing_side_by_side, .tests = "language_overloads",
      .expect = BUILDS "cl_khr_fp16:hypot:half2-half2 " BUILDS "cl_khr_fp16:hypot:half16-half16 " BUILDS
                       "cl_khr_fp16:cbrt " BUILDS "cl_khr_fp16:convert_half")
{
    replace_lines("= hypot(", "half2", "{ no_such_name; }");
    replace_lines("= hypot(", "half16", "{ no_such_name; }");
    replace_lines("= cbrt(", "half", "{ no_such_name; }");
    replace_lines("= convert_half8", "", "{ no_such_name; }");
    link_halves();
}

FAULT(one_image_overload_does_not_compile, .tests = "language_overloads",
      .expect = BUILDS "__opencl_c_images:get_image_depth:read_only_image3d_t")
{
    list_few_claims();
    replace_lines("get_image_depth(", "", "{ get_image_depth(image, 1); }");
}

/* One cause, though halves also extend images, and 3D writes too. */
FAULT(halves_only_claimed, .tests = "language_overloads", .expect = BUILDS "cl_khr_fp16")
{
    list_few_claims();
    add_extension(DEVICES, "cl_khr_fp16", VERSION(1, 0, 0));
    add_prologue("#define half no_such_type\n");
}

FAULT(device_enqueue_only_claimed, .tests = "language_enqueue_overloads", .expect = BUILDS "__opencl_c_device_enqueue")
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
      .expect = BUILDS "cl_khr_local_int32_extended_atomics:atom_xor:local_uint_ptr-uint")
{
    list_few_claims();
    replace_lines("atom_xor((local uint*)", "", "{ no_such_name; }");
    HOOK(clGetProgramBuildInfo, keep_log_empty);
}

FAULT(samples_give_wrong_results, .tests = "language_samples",
      .expect = RUNS "cl_khr_fp64:arithmetic:double " RUNS "cl_khr_fp64:sizeof:double " RUNS
                     "cl_khr_int64_base_atomics:atom_inc:global_ulong_ptr")
{
    add_prologue("#define double float\n#undef atom_inc\n"
                 "#define atom_inc(p) _Generic(p, global ulong *: atomic_inc((global uint *)(size_t)(p)), default: "
                 "atom_add(p, 1))\n");
}

FAULT(one_atomic_of_each_level_wrong, .tests = "language_samples",
      .expect = RUNS "cl_khr_global_int32_base_atomics:atom_functions:global_int_ptr " RUNS
                     "cl_khr_local_int32_base_atomics:atom_functions:local_int_ptr " RUNS
                     "cl_khr_global_int32_extended_atomics:atom_functions:global_int_ptr " RUNS
                     "cl_khr_local_int32_extended_atomics:atom_functions:local_int_ptr " RUNS
                     "cl_khr_int64_base_atomics:atom_functions " RUNS "cl_khr_int64_extended_atomics:atom_functions")
{
    add_prologue("#undef atom_cmpxchg\n#define atom_cmpxchg(p, old, new) atom_xchg(p, new)\n"
                 "#undef atom_xor\n#define atom_xor atom_or\n");
}

FAULT(image_writes_do_nothing, .tests = "language_samples",
      .expect = RUNS "cl_khr_3d_image_writes:write_imageui:write_only_image3d_t " RUNS
                     "__opencl_c_read_write_images:write_imageui:read_write_image2d_t")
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

LEGAL(language_of_opencl_1_1, .on = "opencl_1_1", .tests = "language_samples language_results",
      .left_out = "6: in OpenCL C 1.1 wait_group_events does not link, which aborts the process")
{
    add_prologue("");
}

LEGAL(embedded_language_has_gaps, .on = "embedded_1_2", .tests = "language_overloads language_samples language_results")
{
    replace_lines("image3d_t", "", "#error no 3D images");
    replace_lines("write_only image2d_array_t", "", "#error no writes to arrays");
}

FAULT(listed_array_writes_missing, .on = "embedded_1_2", .tests = "language_overloads",
      .expect = BUILDS "__opencl_c_images:get_image_array_size:write_only_image2d_array_t")
{
    add_prologue(REDEFINE("get_image_array_size", "(image) _Generic(image, read_only image2d_array_t: 1, "
                                                  "read_only image1d_array_t: 1, write_only image1d_array_t: 1)"));
    add_extension(DEVICES, "cles_khr_2d_image_array_writes", VERSION(1, 0, 0));
}

LEGAL(language_of_opencl_1_0, .on = "opencl_1_0 no_doubles",
      .tests = "language_overloads language_samples language_results")
{
    remove_extension(DEVICES, "cl_khr_byte_addressable_store");
    replace_lines("(volatile global ", "char *)g =", "#error no stores of bytes");
    replace_lines("(volatile global ", "short *)g =", "#error no stores of shorts");
    add_prologue("#undef atom_add\n#define atom_add(p, value) (atomic_add(p, value) + "
                 "_Generic(p, global int *: 0, local int *: 0, global uint *: 0, local uint *: 0))\n");
    remove_extension(DEVICES, "cl_khr_int64_base_atomics");
}

LEGAL(custom_compiler_takes_no_opencl_c, .on = "listed_by_reported_type",
      .tests = "language_* il_modules il_extensions", .exit_status = 77)
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM);
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.0");
}

static void list_sub_groups_of_one(const char *whether_right)
{
    static const char *const extensions[] = {
        "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_non_uniform_arithmetic",
        "cl_khr_subgroup_clustered_reduce", "cl_khr_subgroup_shuffle_relative",
        "cl_khr_subgroup_rotate",
    };
    for (size_t i = 0; i < COUNT(extensions); i++)
        add_extension(DEVICES, extensions[i], VERSION(1, 0, 0));
    add_prologue(whether_right);
    add_prologue("#define get_sub_group_local_id() 0\n#define get_sub_group_size() 1\n"
                 "#define get_max_sub_group_size() 1\n#define sub_group_barrier(flags)\n"
                 "#define sub_group_reduce_add(x) (x)\n#define sub_group_broadcast(x, lane) (x)\n"
                 "#define sub_group_elect() RIGHT\n#define sub_group_non_uniform_scan_inclusive_add(x) (x) * RIGHT\n"
                 "#define sub_group_clustered_reduce_max(x, size) (x) * (size == 1) * RIGHT\n"
                 "#define sub_group_shuffle_up(x, delta) (x) * (delta == 0) * RIGHT\n"
                 "#define sub_group_rotate(x, delta) (x) * RIGHT\n");
}

FAULT(sub_groups_of_one_give_wrong_results, .on = "has_sub_groups", .tests = "language_samples",
      .expect = RUNS "cl_khr_subgroup_non_uniform_vote:sub_group_elect " RUNS
                     "cl_khr_subgroup_rotate:sub_group_rotate:uint-int " RUNS
                     "cl_khr_subgroup_non_uniform_arithmetic:sub_group_non_uniform_scan_inclusive_add:uint " RUNS
                     "cl_khr_subgroup_clustered_reduce:sub_group_clustered_reduce_max:uint-1 " RUNS
                     "cl_khr_subgroup_shuffle_relative:sub_group_shuffle_up:uint-uint")
{
    list_sub_groups_of_one("#define RIGHT 0\n");
}

LEGAL(sub_groups_of_one, .on = "has_sub_groups", .tests = "language_samples")
{
    list_sub_groups_of_one("#define RIGHT 1\n");
}

LEGAL(sub_group_clock_without_sub_groups, .on = "has_kernel_clocks", .tests = "language_overloads language_samples")
{
    list_few_claims();
    set_ulong(DEVICES, DEVICE_KERNEL_CLOCK_CAPABILITIES, 1 << 2);
    add_feature("__opencl_c_kernel_clock_scope_sub_group");
}

enum { DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES = 0x4231, GLOBAL_FP_ATOMIC_ADD = 1 << 1 };

/* Such a device may mean its bit for SPIR-V alone. */
LEGAL(float_atomics_without_their_feature, .tests = "language_samples",
      .expect = "language_claim_expected/cl_ext_float_atomics:atomic_fetch_add_explicit:global_atomic_float_ptr")
{
    list_few_claims();
    add_extension(DEVICES, "cl_ext_float_atomics", VERSION(1, 0, 0));
    set_ulong(DEVICES, DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES, GLOBAL_FP_ATOMIC_ADD);
    replace_lines("atomic_float", "", "#error no such function");
}

FAULT(float_atomics_only_claimed, .on = "float_atomics_without_their_feature", .tests = "language_samples",
      .expect = BUILDS "cl_ext_float_atomics:atomic_fetch_add_explicit:global_atomic_float_ptr")
{
    add_feature("__opencl_c_ext_fp32_global_atomic_add");
}

/* A program may be too much for a compiler that does each of its parts well. */
LEGAL(compiler_gives_up_on_a_large_program, .tests = "language_overloads", .expect = "worker_lost/overloads")
{
    crash_on_source("= acos(", "= convert_half16_rtn(");
    link_halves();
}

/* Every small program is one that was built before, which keeps the many builds cheap. */
static cl_program small_program;

static cl_program CL_API_CALL take_small_source(cl_context context, cl_uint count, const char **strings,
                                                const size_t *lengths, cl_int *error)
{
    size_t probes = 0;
    for (const char *at = strings[0]; (at = strstr(at, "\n{ ")); at++)
        probes++;
    if (probes == 0)
        return below.clCreateProgramWithSource(context, count, strings, lengths, error);
    FIRED(clCreateProgramWithSource);
    *error = probes > 2 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    if (*error != CL_SUCCESS)
        return NULL;
    if (small_program) {
        layer_dispatch.clRetainProgram(small_program);
    } else {
        const char *source = "kernel void unrun_0(void) {} kernel void unrun_1(void) {}";
        small_program = below.clCreateProgramWithSource(context, 1, &source, NULL, error);
        below.clBuildProgram(small_program, 0, NULL, "", NULL, NULL);
    }
    return small_program;
}

static cl_int CL_API_CALL build_once(cl_program program, cl_uint count, const cl_device_id *devices,
                                     const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    if (program != small_program)
        return below.clBuildProgram(program, count, devices, options, notify, data);
    FIRED(clBuildProgram);
    return CL_SUCCESS;
}

LEGAL(compiler_takes_only_small_programs, .on = "embedded_1_2", .tests = "language_overloads")
{
    HOOK(clCreateProgramWithSource, take_small_source);
    HOOK(clBuildProgram, build_once);
}

/* To the host, a device of the other byte order turns each word of a buffer around. */
static void reverse_words(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i + 4 <= size; i += 4)
        memcpy(bytes + i, (unsigned char[]){ bytes[i + 3], bytes[i + 2], bytes[i + 1], bytes[i] }, 4);
}

static cl_mem CL_API_CALL create_reversed(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                          cl_int *error)
{
    FIRED(clCreateBuffer);
    reverse_words(host, host ? size : 0);
    cl_mem buffer = below.clCreateBuffer(context, flags, size, host, error);
    reverse_words(host, host ? size : 0);
    return buffer;
}

static cl_int CL_API_CALL read_reversed(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                        size_t size, void *host, cl_uint count, const cl_event *waits, cl_event *event)
{
    FIRED(clEnqueueReadBuffer);
    cl_int error = below.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, count, waits, event);
    reverse_words(host, size);
    return error;
}

LEGAL(samples_in_the_other_byte_order, .tests = "language_samples language_results")
{
    HOOK(clCreateBuffer, create_reversed);
    HOOK(clEnqueueReadBuffer, read_reversed);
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
      .expect = BUILDS "__opencl_c_images:get_image_depth:read_only_image3d_t")
{
    list_few_claims();
    HOOK(clCreateKernel, link_late);
}
