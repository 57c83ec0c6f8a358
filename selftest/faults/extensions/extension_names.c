/* Faults in the lists of extensions, built-in kernels and intermediate languages. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profiles.h"

#define ONE VERSION(1, 0, 0)
#define TEN "abcdefghij"

static void triple_the_spaces(struct reply *reply)
{
    char *spaced = calloc(3 * reply->size + 8, 1);
    char *end = spaced;
    if (!spaced)
        abort();
    *end++ = ' ';
    for (const unsigned char *at = reply->bytes; *at; at++) {
        size_t times = *at == ' ' ? 3 : 1;
        memset(end, *at, times);
        end += times;
    }
    *end++ = ' ';
    reply_set(reply, spaced, (size_t)(end - spaced) + 1);
    free(spaced);
}

LEGAL(extensions_oddly_spaced)
{
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS, triple_the_spaces);
    edit_reply(DEVICES, CL_DEVICE_EXTENSIONS, triple_the_spaces);
}

/* The Khronos CTS once failed the first of these (OpenCL-CTS#2419), and still fails the others. */
LEGAL(extensions_unknown_to_the_registry)
{
    add_extension(DEVICES, "cl_khr_newer_than_this_suite", VERSION(2, 3, 4));
    add_extension(DEVICES, "cles_khr_2d_image_array_writes", ONE);
    add_extension(DEVICES, "VENDOR_Feature2", 0);
}

LEGAL(extensions_that_start_like_known_ones)
{
    add_extension(DEVICES, "cl_khr_external_semaphore_of_the_future", ONE);
    add_extension(DEVICES, "not_cl_khr_fp16", ONE);
}

LEGAL(extension_name_too_long_for_the_array)
{
    add_extension(DEVICES, "cl_vendor_" TEN TEN TEN TEN TEN TEN, ONE);
}

LEGAL(extension_of_the_platform_alone)
{
    add_extension(PLATFORM, "cl_vendor_platform_feature", ONE);
}

LEGAL(extension_of_one_device, .environment = TWO_DEVICES)
{
    add_extension(DEVICE(0), "cl_vendor_first", ONE);
    add_extension(DEVICE(1) | PLATFORM, "cl_vendor_second", ONE);
}

static void first_space_to_tab(struct reply *reply)
{
    reply->bytes[strcspn((char *)reply->bytes, " ")] = '\t';
}

FAULT(extensions_split_by_a_tab, .expect = "extension_separator/CL_DEVICE_EXTENSIONS",
      .tests = "extensions.syntax extensions.versioned_names extensions.required_names")
{
    edit_reply(DEVICES, CL_DEVICE_EXTENSIONS, first_space_to_tab);
}

FAULT(platform_extensions_end_in_a_line_break, .expect = "extension_separator/CL_PLATFORM_EXTENSIONS")
{
    add_word(PLATFORM, CL_PLATFORM_EXTENSIONS, "\n");
}

FAULT(extension_name_with_markup, .expect = "extension_name_characters/CL_PLATFORM_EXTENSIONS")
{
    add_extension(PLATFORM, "cl_vendor_<b>\x1b[31m\xff", ONE);
}

FAULT(extension_twice_in_the_string, .expect = "extension_string_repeats/cl_khr_fp64")
{
    add_word(DEVICES, CL_DEVICE_EXTENSIONS, "cl_khr_fp64");
}

FAULT(extension_twice_in_the_array, .expect = "extension_array_repeats/cl_khr_fp64")
{
    add_name(DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_fp64", VERSION(1, 1, 0));
}

FAULT(platform_extension_twice_in_the_array, .expect = "extension_array_repeats/cl_khr_icd")
{
    add_name(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, "cl_khr_icd", ONE);
}

/* kpet/clvk#703 */
FAULT(extension_only_in_the_string, .expect = "extension_lists_agree/cl_khr_fp64")
{
    remove_name(DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_fp64");
}

FAULT(extension_only_in_the_array, .expect = "extension_lists_agree/cl_vendor_extra")
{
    add_name(DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_vendor_extra", ONE);
}

FAULT(platform_extension_only_in_the_string, .expect = "extension_lists_agree/cl_vendor_extra")
{
    add_word(PLATFORM, CL_PLATFORM_EXTENSIONS, "cl_vendor_extra");
}

FAULT(platform_omits_a_common_extension, .expect = "platform_lists_common_extensions/cl_khr_fp64",
      .environment = TWO_DEVICES)
{
    remove_extension(PLATFORM, "cl_khr_fp64");
}

FAULT(early_platform_omits_a_common_extension, .expect = "early_platform_lists_common_extensions/cl_khr_fp64",
      .tests = "extensions.platform_common_names")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 2.0 early");
    remove_extension(PLATFORM, "cl_khr_fp64");
}

FAULT(platform_of_2_1_omits_a_common_extension, .expect = "platform_lists_common_extensions/cl_khr_fp64",
      .on = "early_platform_omits_a_common_extension", .tests = "extensions.platform_common_names")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 2.1 later");
}

FAULT(early_platform_lists_one_devices_extension, .on = "extension_of_one_device",
      .expect = "early_platform_extension_on_every_device/cl_vendor_second",
      .tests = "extensions.platform_common_names")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 1.2 early");
}

LEGAL(built_in_kernels_in_another_order)
{
    set_string(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, "vendor.copy; vendor.fill;");
    SET_ARRAY(DEVICES, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, cl_name_version, { ONE, "vendor.fill" },
              { 0, "vendor.copy" });
}

LEGAL(no_built_in_kernels)
{
    set_string(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, "");
    set_empty(DEVICES, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION);
}

#define KERNEL_LISTS_DIFFER "built_in_kernel_lists_agree/CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"

FAULT(built_in_kernel_only_in_the_string, .on = "no_built_in_kernels", .expect = KERNEL_LISTS_DIFFER)
{
    add_word(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, "vendor.copy");
}

FAULT(built_in_kernel_only_in_the_array, .on = "no_built_in_kernels", .expect = KERNEL_LISTS_DIFFER)
{
    add_name(DEVICES, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "vendor.copy", ONE);
}

FAULT(built_in_kernels_split_by_spaces, .on = "built_in_kernels_in_another_order", .expect = KERNEL_LISTS_DIFFER)
{
    set_string(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, "vendor.copy vendor.fill");
}

FAULT(built_in_kernel_twice_in_the_array, .on = "built_in_kernels_in_another_order",
      .expect = "built_in_kernel_array_repeats/CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION")
{
    add_name(DEVICES, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "vendor.copy", VERSION(2, 0, 0));
}

#define IL_TESTS .tests = "extensions", .arguments = "--quick"

LEGAL(il_in_several_versions, IL_TESTS)
{
    give_spirv_up_to(1);
    add_word(DEVICES, CL_DEVICE_IL_VERSION, " vendor_own_il_10.20 ");
    add_name(DEVICES, CL_DEVICE_ILS_WITH_VERSION, "vendor_own_il", VERSION(10, 20, 30));
    add_extension(DEVICES, "cl_khr_il_program", ONE);
    supply_stub("clCreateProgramWithILKHR");
}

FAULT(il_without_its_version, .on = "il_in_several_versions", .expect = "il_version_format/CL_DEVICE_IL_VERSION",
      IL_TESTS)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V");
}

FAULT(ils_split_by_commas, .on = "il_in_several_versions", .expect = "il_version_format/CL_DEVICE_IL_VERSION", IL_TESTS)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.0,SPIR-V_1.1,vendor_own_il_10.20");
}

FAULT(il_version_only_in_the_string, .on = "il_in_several_versions",
      .expect = "il_lists_agree/CL_DEVICE_ILS_WITH_VERSION", IL_TESTS)
{
    add_word(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.2");
}

FAULT(il_version_only_in_the_array, .on = "il_in_several_versions",
      .expect = "il_lists_agree/CL_DEVICE_ILS_WITH_VERSION", IL_TESTS)
{
    add_name(DEVICES, CL_DEVICE_ILS_WITH_VERSION, "SPIR-V", VERSION(1, 2, 0));
}

FAULT(il_version_twice_with_another_patch, .on = "il_in_several_versions",
      .expect = "il_array_repeats/CL_DEVICE_ILS_WITH_VERSION", IL_TESTS)
{
    add_name(DEVICES, CL_DEVICE_ILS_WITH_VERSION, "SPIR-V", VERSION(1, 0, 7));
}

#define SPIRV_MISSING .expect = "il_version_required/CL_DEVICE_IL_VERSION"
#define IL_VERSION_TEST .tests = "extensions.il_versions"

FAULT(il_program_without_spirv, .on = "il_in_several_versions", SPIRV_MISSING, IL_TESTS)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_ILS_WITH_VERSION);
}

FAULT(opencl_2_1_without_spirv, SPIRV_MISSING, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 2.1 faulty");
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
}

LEGAL(opencl_2_2_with_spirv_1_2, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 2.2 legal");
    give_spirv_up_to(2);
}

FAULT(opencl_2_2_with_spirv_1_1, .on = "opencl_2_2_with_spirv_1_2", SPIRV_MISSING, IL_VERSION_TEST)
{
    give_spirv_up_to(1);
}

#define ONLY_LATER_SPIRV .expect = "il_earlier_versions_listed/CL_DEVICE_IL_VERSION"

LEGAL(il_program_with_spirv_1_2_alone, .on = "il_in_several_versions", ONLY_LATER_SPIRV, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.2 ");
}

LEGAL(opencl_2_2_with_spirv_1_2_alone, .on = "opencl_2_2_with_spirv_1_2", ONLY_LATER_SPIRV, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.2");
}

FAULT(opencl_3_1_with_spirv_1_4_alone, .on = "opencl_3_1_with_spirv_1_4", SPIRV_MISSING, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.4");
}

LEGAL(opencl_3_1_with_spirv_1_4, IL_VERSION_TEST)
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 3.1 legal");
    give_spirv_up_to(4);
}

FAULT(opencl_3_1_with_spirv_1_3, .on = "opencl_3_1_with_spirv_1_4", SPIRV_MISSING, IL_VERSION_TEST)
{
    give_spirv_up_to(3);
}

/* No fixed buffer or count may cut a long list short. */
static void add_many_names(struct reply *reply)
{
    enum { MANY = 10000 };
    bool is_string = reply->query == CL_PLATFORM_EXTENSIONS;
    size_t stride = is_string ? sizeof " cl_vendor_00000" - 1 : sizeof(cl_name_version);
    size_t start = is_string ? strlen((char *)reply->bytes) : reply->size;
    reply_resize(reply, start + MANY * stride + is_string);
    for (unsigned i = 0; i < MANY; i++) {
        char *item = (char *)reply->bytes + start + i * stride;
        if (is_string)
            snprintf(item, stride + 1, " cl_vendor_%05u", i);
        else
            snprintf(item + offsetof(cl_name_version, name), CL_NAME_VERSION_MAX_NAME_SIZE, "cl_vendor_%05u", i);
    }
}

LEGAL(ten_thousand_extensions, .tests = "extensions", .arguments = "--quick")
{
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS, add_many_names);
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, add_many_names);
}
