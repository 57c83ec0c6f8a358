/* Faults in what a version requires of the extension list, and in what a listed extension promises. */
#include "fault.h"

#define ONE VERSION(1, 0, 0)
#define SUITE .tests = "extensions", .arguments = "--quick"
#define REQUIRED_TEST .tests = "extensions.required_names"

FAULT(required_atomics_not_listed, .expect = "extension_required_by_version/cl_khr_local_int32_base_atomics")
{
    remove_extension(DEVICES, "cl_khr_local_int32_base_atomics");
}

FAULT(opencl_1_1_without_byte_stores, .expect = "extension_required_by_version/cl_khr_byte_addressable_store",
      REQUIRED_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 1.1 faulty");
    remove_extension(DEVICES, "cl_khr_byte_addressable_store");
}

LEGAL(opencl_1_0_without_byte_stores, .on = "opencl_1_1_without_byte_stores",
      .tests = "extensions.required_names extensions.syntax")
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 1.0 legal");
}

FAULT(opencl_2_0_without_depth_images, .expect = "extension_required_by_version/cl_khr_depth_images", REQUIRED_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 2.0 faulty");
    add_extension(DEVICES, "cl_khr_3d_image_writes", ONE);
    add_extension(DEVICES, "cl_khr_image2d_from_buffer", ONE);
    remove_extension(DEVICES, "cl_khr_depth_images");
}

LEGAL(opencl_2_0_without_images, .on = "opencl_2_0_without_depth_images",
      .expect = "extension_required_unclear/cl_khr_depth_images", REQUIRED_TEST)
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
}

FAULT(opencl_3_1_without_its_names, REQUIRED_TEST,
      .expect = "extension_required_by_version/cl_khr_device_uuid "
                "extension_required_by_version/cl_khr_extended_bit_ops "
                "extension_required_by_version/cl_khr_integer_dot_product "
                "extension_required_by_version/cl_khr_spirv_queries "
                "extension_required_by_version/cl_khr_subgroup_extended_types "
                "extension_required_by_version/cl_khr_subgroup_rotate "
                "extension_required_by_version/cl_khr_subgroup_shuffle "
                "extension_required_by_version/cl_khr_subgroup_shuffle_relative "
                "extension_required_by_version/cl_khr_suggested_local_work_size")
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 3.1 faulty");
    set_string(DEVICES, CL_DEVICE_EXTENSIONS,
               "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
               "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics");
}

#define NO_ATOMICS(rule) .expect = #rule "/cl_khr_local_int32_base_atomics", REQUIRED_TEST

FAULT(opencl_1_2_without_atomics, .on = "opencl_1_2 required_atomics_not_listed",
      NO_ATOMICS(extension_required_by_version))
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "FULL_PROFILE");
}

LEGAL(embedded_1_2_without_atomics, .on = "opencl_1_2_without_atomics", NO_ATOMICS(extension_required_unclear))
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
}

LEGAL(opencl_2_0_without_atomics_names, .on = "opencl_2_0", NO_ATOMICS(extension_required_unclear))
{
    remove_extension(DEVICES, "cl_khr_local_int32_base_atomics");
}

/* Only an informative appendix asks for it. */
LEGAL(promoted_name_dropped)
{
    remove_extension(PLATFORM | DEVICES, "cl_khr_create_command_queue");
}

FAULT(fp64_listed_without_doubles, .expect = "extension_has_capability/cl_khr_fp64", SUITE)
{
    set_ulong(DEVICES, CL_DEVICE_DOUBLE_FP_CONFIG, 0);
}

FAULT(doubles_without_fp64_listed, .expect = "capability_has_extension/cl_khr_fp64", SUITE)
{
    remove_extension(DEVICES, "cl_khr_fp64");
}

LEGAL(neither_doubles_nor_fp64, .on = "fp64_listed_without_doubles doubles_without_fp64_listed", SUITE)
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
}

FAULT(embedded_doubles_without_int64, .expect = "embedded_doubles_need_int64/cles_khr_int64", SUITE)
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
}

/* That name came with OpenCL 1.1. */
LEGAL(embedded_1_0_doubles_without_int64, .on = "opencl_1_0", SUITE)
{
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
}

LEGAL(embedded_doubles_with_int64, .on = "embedded_doubles_without_int64", SUITE)
{
    add_extension(DEVICES, "cles_khr_int64", ONE);
}

LEGAL(images_from_buffers_listed, SUITE)
{
    add_extension(DEVICES, "cl_khr_image2d_from_buffer", ONE);
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1);
    set_uint(DEVICES, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 1);
}

FAULT(images_from_buffers_without_a_pitch, .on = "images_from_buffers_listed",
      .expect = "extension_has_capability/cl_khr_image2d_from_buffer", SUITE)
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 0);
}

FAULT(images_from_buffers_not_listed, .on = "images_from_buffers_listed",
      .expect = "capability_has_extension/cl_khr_image2d_from_buffer", SUITE)
{
    remove_extension(DEVICES, "cl_khr_image2d_from_buffer");
    set_uint(DEVICES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 0);
}

/* The tests of two suites look at these names, and one cause must still give one finding. */
#define IMAGE_TESTS .tests = "image_names image_format_lists"

FAULT(writes_to_3d_images_not_listed, .expect = "absent_capability_refused/cl_khr_3d_image_writes", IMAGE_TESTS)
{
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
}

FAULT(writes_to_3d_images_without_images, .expect = "extension_has_capability/cl_khr_3d_image_writes", SUITE)
{
    remove_extension(DEVICES, "cl_khr_depth_images");
    set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
}

static cl_int CL_API_CALL add_depth_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                           cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    cl_uint own = 0;
    cl_int error = below.clGetSupportedImageFormats(context, flags, type, capacity, formats, &own);
    FIRED(clGetSupportedImageFormats);
    if (type == CL_MEM_OBJECT_IMAGE2D && formats && own < capacity)
        formats[own] = (cl_image_format){ CL_DEPTH, CL_FLOAT };
    if (count)
        *count = own + (type == CL_MEM_OBJECT_IMAGE2D);
    return error;
}

FAULT(depth_images_not_listed, .expect = "absent_capability_refused/cl_khr_depth_images", IMAGE_TESTS)
{
    HOOK(clGetSupportedImageFormats, add_depth_format);
    remove_extension(DEVICES, "cl_khr_depth_images");
}

LEGAL(subgroups_listed, SUITE)
{
    add_extension(DEVICES, "cl_khr_subgroups", ONE);
    supply_stub("clGetKernelSubGroupInfoKHR");
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 1);
    set_uint(DEVICES, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE);
}

LEGAL(core_subgroups_without_the_extension, .on = "subgroups_listed", SUITE)
{
    remove_extension(DEVICES, "cl_khr_subgroups");
}

FAULT(subgroups_listed_without_any, .on = "subgroups_listed",
      .expect = "subgroups_extension_capabilities/cl_khr_subgroups", SUITE)
{
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0);
}

FAULT(subgroups_listed_without_progress, .on = "subgroups_listed",
      .expect = "subgroups_extension_capabilities/cl_khr_subgroups", SUITE)
{
    set_uint(DEVICES, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE);
}

/* Revision 1.0 has neither the unpacked inputs nor the queries of acceleration. */
LEGAL(dot_product_of_revision_1, SUITE)
{
    add_extension(DEVICES, "cl_khr_integer_dot_product", ONE);
    set_ulong(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
}

FAULT(dot_product_without_packed_inputs, .on = "dot_product_of_revision_1",
      .expect = "integer_dot_product_inputs/cl_khr_integer_dot_product", SUITE)
{
    set_ulong(DEVICES, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR);
}

FAULT(dot_product_of_revision_2_without_its_additions, .on = "dot_product_of_revision_1", SUITE,
      .expect = "integer_dot_product_inputs/cl_khr_integer_dot_product "
                "query_answers/CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT "
                "query_answers/CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED")
{
    add_extension(DEVICES, "cl_khr_integer_dot_product", VERSION(2, 0, 0));
}

/* Oblomov/clinfo#80 */
FAULT(fp16_listed_and_its_query_refused, .expect = "query_answers/CL_DEVICE_HALF_FP_CONFIG", SUITE)
{
    add_extension(DEVICES, "cl_khr_fp16", ONE);
    refuse(DEVICES, CL_DEVICE_HALF_FP_CONFIG);
}

FAULT(vendor_extension_listed_and_its_query_refused, .expect = "query_answers/CL_DEVICE_JOB_SLOTS_ARM", SUITE)
{
    add_extension(DEVICES, "cl_arm_job_slot_selection", ONE);
}

FAULT(extension_without_its_parent, .expect = "extension_dependencies/cl_khr_mipmap_image_writes", SUITE)
{
    add_extension(DEVICES, "cl_khr_mipmap_image_writes", ONE);
}

LEGAL(opengl_shared_by_a_vendors_extension, .tests = "extensions.dependencies")
{
    add_extension(DEVICES, "cl_APPLE_gl_sharing", ONE);
    add_extension(DEVICES, "cl_khr_gl_event", ONE);
    add_extension(DEVICES, "cl_khr_gl_depth_images", ONE);
    add_extension(DEVICES, "cl_khr_gl_msaa_sharing", ONE);
}

FAULT(opengl_events_without_sharing, .tests = "extensions.dependencies",
      .expect = "extension_dependencies/cl_khr_gl_event")
{
    add_extension(DEVICES, "cl_acme_egl_sharing", ONE);
    add_extension(DEVICES, "cl_khr_gl_event", ONE);
}

FAULT(platform_extension_without_its_parent, .expect = "extension_dependencies/cl_khr_mipmap_image_writes", SUITE)
{
    add_extension(PLATFORM, "cl_khr_mipmap_image_writes", ONE);
}

FAULT(extension_newer_than_the_device, .expect = "extension_dependencies/cl_ext_buffer_device_address",
      .tests = "extensions.dependencies")
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 2.2 faulty");
    add_extension(DEVICES, "cl_ext_buffer_device_address", ONE);
}

/* Read left to right, the registry's expression would require cl_khr_extended_versioning of OpenCL 3.0 too. */
LEGAL(cxx_for_opencl_without_extended_versioning, .tests = "extensions.dependencies")
{
    add_extension(DEVICES, "cl_ext_cxx_for_opencl", ONE);
    remove_extension(PLATFORM | DEVICES, "cl_khr_extended_versioning");
}

FAULT(extension_without_its_function, .expect = "extension_function_present/clGetKernelSuggestedLocalWorkSizeKHR",
      SUITE)
{
    add_extension(DEVICES, "cl_khr_suggested_local_work_size", ONE);
    hide_function("clGetKernelSuggestedLocalWorkSizeKHR");
}

FAULT(platform_extension_without_its_function, .expect = "extension_function_present/clSetContentSizeBufferPoCL", SUITE)
{
    add_extension(PLATFORM, "cl_pocl_content_size", ONE);
    hide_function("clSetContentSizeBufferPoCL");
}

#define ENTRY_POINTS_TEST .tests = "extensions.entry_points"

LEGAL(command_buffer_before_its_svm_commands, ENTRY_POINTS_TEST)
{
    add_extension(DEVICES, "cl_khr_command_buffer", VERSION(0, 9, 3));
    hide_function("clCommandSVMMemcpyKHR");
    supply_stub("clCommandSVMMemFillKHR");
}

FAULT(command_buffer_without_an_svm_command, .on = "command_buffer_before_its_svm_commands",
      .expect = "extension_function_present/clCommandSVMMemcpyKHR", ENTRY_POINTS_TEST)
{
    add_extension(DEVICES, "cl_khr_command_buffer", VERSION(0, 9, 4));
}

LEGAL(command_buffer_on_a_device_before_svm, .on = "command_buffer_without_an_svm_command", ENTRY_POINTS_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 1.2 legal");
}

LEGAL(command_buffer_of_unknown_revision, .on = "command_buffer_before_its_svm_commands",
      .expect = "extension_function_expected/clCommandSVMMemcpyKHR", ENTRY_POINTS_TEST)
{
    add_extension(DEVICES, "cl_khr_command_buffer", 0);
}

LEGAL(command_buffer_newer_than_the_registry, .on = "command_buffer_before_its_svm_commands",
      .expect = "extension_function_expected/clCommandSVMMemcpyKHR", ENTRY_POINTS_TEST)
{
    add_extension(DEVICES, "cl_khr_command_buffer", VERSION(9, 0, 0));
}

/* The loader passes this look-up on only for names that end in the driver's suffix, so NULL says nothing. */
LEGAL(function_out_of_reach_before_opencl_1_2, .on = "extension_without_its_function",
      .tests = "extensions.entry_points extensions.syntax")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 1.1 legal");
}
