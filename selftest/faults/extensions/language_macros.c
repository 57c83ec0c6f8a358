/* A compiler that disagrees with the queries. */
#include "profiles.h"
#include "sources.h"

#include <string.h>

#define MACRO_FAULT(name, findings, macros)                       \
    FAULT(name, .tests = "language_macros", .expect = (findings)) \
    {                                                             \
        add_prologue(macros);                                     \
    }

/* pocl/pocl#227 */
MACRO_FAULT(language_extensions_without_macros,
            "extension_macro_defined/cl_khr_byte_addressable_store extension_macro_defined/cl_khr_int64_base_atomics",
            "#undef cl_khr_byte_addressable_store\n#undef cl_khr_int64_base_atomics\n")
MACRO_FAULT(extension_macro_missing_in_one_version, "extension_macro_defined/cl_khr_fp64",
            "#if __OPENCL_C_VERSION__ == 110\n#undef cl_khr_fp64\n#endif\n")
MACRO_FAULT(macros_of_unlisted_extensions,
            "extension_macro_listed/cl_khr_subgroup_rotate extension_macro_stray/cl_khr_semaphore",
            "#define cl_khr_subgroup_rotate\n#define cl_khr_semaphore 1\n")
MACRO_FAULT(feature_macros_wrong,
            "feature_macro_defined/__opencl_c_images feature_macro_defined/__opencl_c_int64 "
            "feature_macro_listed/__opencl_c_pipes",
            "#undef __opencl_c_images\n#undef __opencl_c_int64\n#define __opencl_c_int64\n#define __opencl_c_pipes 1\n")
MACRO_FAULT(predefined_macros_wrong,
            "predefined_macro/__OPENCL_VERSION__ predefined_macro/CL_VERSION_3_0 predefined_macro/__IMAGE_SUPPORT__ "
            "embedded_profile_macro/__EMBEDDED_PROFILE__",
            "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 120\n#undef CL_VERSION_3_0\n"
            "#undef __IMAGE_SUPPORT__\n#define __EMBEDDED_PROFILE__ 1\n")
MACRO_FAULT(c_version_option_ignored, "predefined_macro/__OPENCL_C_VERSION__:option",
            "#if __OPENCL_C_VERSION__ == 300\n#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 120\n"
            "#undef cl_khr_depth_images\n#endif\n")

/* Before OpenCL C 3.0 a feature's macro means nothing, and a later version may raise its value. */
LEGAL(macros_left_open, .tests = "language_macros")
{
    add_prologue("#if __OPENCL_C_VERSION__ < 300\n#define __opencl_c_pipes 1\n#endif\n"
                 "#undef __opencl_c_images\n#define __opencl_c_images 2\n"
                 "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 201\n"
                 "#if __OPENCL_C_VERSION__ >= 200\n#define cl_khr_subgroup_shuffle\n#endif\n");
    add_extension(DEVICES, "cl_khr_subgroup_shuffle", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_khr_priority_hints", VERSION(1, 0, 0));
    add_feature("__opencl_c_a */ \"b");
}

LEGAL(recent_macro_only_in_recent_versions, .tests = "language_macros",
      .expect = "extension_macro_expected/cl_khr_extended_bit_ops")
{
    add_extension(DEVICES, "cl_khr_extended_bit_ops", VERSION(1, 0, 0));
    add_prologue("#if __OPENCL_C_VERSION__ >= 200\n#define cl_khr_extended_bit_ops 1\n#endif\n");
}

/* The driver below defines it in OpenCL C 3.0, where the types are core, and gets only a warning for that. */
MACRO_FAULT(depth_macro_where_the_types_are_not_core, "extension_macro_listed/cl_khr_depth_images",
            "#if __OPENCL_C_VERSION__ == 120\n#define cl_khr_depth_images 1\n#endif\n")
MACRO_FAULT(feature_macro_of_an_unlisted_extension, "feature_macro_listed/__opencl_c_ext_image_raw10_raw12",
            "#define __opencl_c_ext_image_raw10_raw12 1\n")

LEGAL(macro_of_core_sub_groups, .on = "opencl_2_1", .tests = "language_macros",
      .expect = "extension_macro_stray/cl_khr_subgroups", .left_out = "6 7: the compiler refuses OpenCL C 2.0")
{
    add_prologue("#define cl_khr_subgroups 1\n#define cl_khr_depth_images 1\n#undef cl_khr_command_buffer\n");
}

FAULT(answers_unlike_the_compiler, .tests = "language_macros",
      .expect = "kernel_data_layout/CL_DEVICE_ADDRESS_BITS kernel_data_layout/CL_DEVICE_ENDIAN_LITTLE "
                "predefined_macro/__ENDIAN_LITTLE__ feature_macro_defined/__opencl_c_vendor_feature")
{
    set_uint(DEVICES, CL_DEVICE_ADDRESS_BITS, sizeof(void *) == 8 ? 32 : 64);
    set_uint(DEVICES, CL_DEVICE_ENDIAN_LITTLE, __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__);
    add_feature("__opencl_c_vendor_feature");
}

static const char *refused_option;

static cl_int CL_API_CALL refuse_option(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    if (!options || !strstr(options, refused_option))
        return below.clBuildProgram(program, count, devices, options, notify, data);
    FIRED(clBuildProgram);
    return CL_INVALID_BUILD_OPTIONS;
}

FAULT(offered_c_version_refused, .tests = "language_macros", .expect = "compiler_works/CL_DEVICE_COMPILER_AVAILABLE")
{
    refused_option = "-cl-std=CL1.1";
    HOOK(clBuildProgram, refuse_option);
}

LEGAL(unoffered_c_version_refused, .tests = "language_versions_refused")
{
    refused_option = "-cl-std=CL2.0";
    HOOK(clBuildProgram, refuse_option);
}

FAULT(unoffered_c_version_accepted, .tests = "language_versions_refused", .expect = "c_version_not_offered/CL3.0")
{
    SET_ARRAY(DEVICES, CL_DEVICE_OPENCL_C_ALL_VERSIONS, cl_name_version, { VERSION(1, 2, 0), "OpenCL C" });
}

LEGAL(c_2_0_accepted_below_the_named_version, .tests = "language_versions_refused", .exit_status = 77)
{
    set_string(DEVICES, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 3.0 ");
}

static void offer_cxx(cl_version version)
{
    add_extension(DEVICES, "cl_ext_cxx_for_opencl", VERSION(1, 0, 0));
    set_uint(DEVICES, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, version);
    replace_lines("template", "typename", "#define same(x) (x)\n#define __OPENCL_CPP_VERSION__ 100");
}

static cl_int CL_API_CALL build_as_c(cl_program program, cl_uint count, const cl_device_id *devices,
                                     const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    bool as_cxx = options && strcmp(options, "-cl-std=CLC++") == 0;
    return as_cxx ? below.clBuildProgram(program, count, devices, "", notify, data) : CL_BUILD_PROGRAM_FAILURE;
}

LEGAL(cxx_for_opencl_1_0, .tests = "cxx_for_opencl")
{
    offer_cxx(VERSION(1, 0, 0));
    HOOK(clBuildProgram, build_as_c);
}

FAULT(cxx_for_opencl_of_another_version, .on = "cxx_for_opencl_1_0", .tests = "cxx_for_opencl",
      .expect = "cxx_for_opencl_works/cl_ext_cxx_for_opencl")
{
    set_uint(DEVICES, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, VERSION(2021, 0, 0));
}
