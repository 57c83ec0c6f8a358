/* Later releases of PoCL claim more than 3.1, each with bugs of its own. This takes those claims away, so that a fault
   meets the same device on all of them, and adds what it needs. */
#include <stdlib.h>
#include <string.h>

#include "fixed.h"
#include "profiles.h"

static const char *const kept_names[] = {
    "cl_khr_icd",
    "cl_pocl_content_size",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_command_buffer",
    "cl_khr_fp64",
    "cl_khr_spir",
    "__opencl_c_3d_image_writes",
    "__opencl_c_images",
    "__opencl_c_read_write_images",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_int64",
    "__opencl_c_fp64",
    "pocl.add.i8",
    "org.khronos.openvx.scale_image.nn.u8",
    "org.khronos.openvx.scale_image.bl.u8",
    "org.khronos.openvx.tensor_convert_depth.wrap.u8.f32",
};

static void keep_names(struct reply *reply)
{
    cl_name_version *items = (void *)reply->bytes;
    size_t kept = 0;
    for (size_t i = 0; i < reply->size / sizeof *items; i++) {
        for (size_t name = 0; name < COUNT(kept_names); name++) {
            if (strcmp(items[i].name, kept_names[name]) == 0)
                items[kept++] = items[i];
        }
    }
    reply_resize(reply, kept * sizeof *items);
}

static void keep_words(struct reply *reply)
{
    struct reply kept = { .query = reply->query };
    reply_resize(&kept, 1);
    for (size_t name = 0; name < COUNT(kept_names); name++) {
        if (reply_has_word(reply, kept_names[name]))
            reply_add_word(&kept, kept_names[name]);
    }
    reply_set(reply, kept.bytes, kept.size);
    free(kept.bytes);
}

static void hide_later_extensions(void)
{
    static const char *const functions[] = {
        "clHostMemAllocINTEL",     "clDeviceMemAllocINTEL",         "clSharedMemAllocINTEL",
        "clMemFreeINTEL",          "clMemBlockingFreeINTEL",        "clGetMemAllocInfoINTEL",
        "clEnqueueMemFillINTEL",   "clEnqueueMemcpyINTEL",          "clEnqueueMigrateMemINTEL",
        "clEnqueueMemAdviseINTEL", "clSetKernelArgMemPointerINTEL", "clSetKernelArgDevicePointerEXT",
        "clRemapCommandBufferKHR", "clUpdateMutableCommandsKHR",    "clGetMutableCommandInfoKHR",
    };
    for (size_t i = 0; i < COUNT(functions); i++)
        hide_function(functions[i]);
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS, keep_words);
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, keep_names);
    edit_reply(DEVICES, CL_DEVICE_EXTENSIONS, keep_words);
    edit_reply(DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, keep_names);
    refuse(DEVICES, DEVICE_COMMAND_BUFFER_SYNC_DEVICES);
    change_bits(DEVICES, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, 0, COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE);
}

void hide_later_claims(void)
{
    hide_later_extensions();
    edit_reply(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, keep_names);
    edit_reply(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, keep_words);
    edit_reply(DEVICES, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, keep_names);
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 0);
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_ILS_WITH_VERSION);
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0);
    set_uint(DEVICES, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE);
    set_uint(DEVICES, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE);
    set_uint(DEVICES, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE);
    set_size(DEVICES, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0);
    set_size(DEVICES, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0);
    change_bits(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);

    /* The functions of these features. */
    fail_call("clCreateProgramWithIL", CL_INVALID_OPERATION);
    fail_call("clSetProgramSpecializationConstant", CL_INVALID_OPERATION);
    fail_call("clGetKernelSubGroupInfo", CL_INVALID_OPERATION);
    fail_call("clGet*Timer", CL_INVALID_OPERATION);
}
