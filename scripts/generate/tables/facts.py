"""What neither the registry nor the specification's query tables give. Each entry was read from the extension's text.

docs/develop/registry.md says when to add one.
"""

from __future__ import annotations

# A query's name is part of finding ids. Core versions after this one do not rename a query that they promote.
LAST_NAMING_VERSION = "3.1"

# The type of a query that no public text gives a type for. Any size is accepted.
UNKNOWN = "unknown"

# Types of the queries outside the specification's two tables. A key is a glob.
QUERY_TYPES = {
    "CL_DEVICE_*_AMD": UNKNOWN,
    "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM": "cl_ulong",
    "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM": "cl_device_controlled_termination_capabilities_arm",
    "CL_DEVICE_JOB_SLOTS_ARM": "cl_uint",
    "CL_DEVICE_MAX_WARP_COUNT_ARM": "cl_uint",
    "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM": "cl_device_scheduling_controls_capabilities_arm",
    "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM": "cl_int[]",
    "CL_DEVICE_SVM_CAPABILITIES_ARM": "cl_device_svm_capabilities_arm",
    "CL_DEVICE_AFFINITY_DOMAINS_EXT": "cl_device_partition_property_ext[]",
    "CL_DEVICE_PARENT_DEVICE_EXT": "cl_device_id",
    "CL_DEVICE_PARTITION_STYLE_EXT": "cl_device_partition_property_ext[]",
    "CL_DEVICE_PARTITION_TYPES_EXT": "cl_device_partition_property_ext[]",
    "CL_DEVICE_REFERENCE_COUNT_EXT": "cl_uint",
    "CL_DEVICE_*_FP_ATOMIC_CAPABILITIES_EXT": "cl_device_fp_atomic_capabilities_ext",
    "CL_DEVICE_MEMORY_CAPABILITIES_IMG": "cl_mem_alloc_flags_img",
    "CL_DEVICE_SAFETY_MEM_SIZE_IMG": "cl_ulong",
    "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG": UNKNOWN,
    "CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG": "cl_device_device_enqueue_capabilities",
    "CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG": "cl_device_svm_capabilities",
    "CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL": "cl_bool",
    "CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL": "cl_bool",
    "CL_DEVICE_AVC_ME_VERSION_INTEL": "cl_uint",
    "CL_DEVICE_FEATURE_CAPABILITIES_INTEL": "cl_device_feature_capabilities_intel",
    "CL_DEVICE_ID_INTEL": "cl_uint",
    "CL_DEVICE_IP_VERSION_INTEL": "cl_version",
    "CL_DEVICE_*_MEM_CAPABILITIES_INTEL": "cl_device_unified_shared_memory_capabilities_intel",
    "CL_DEVICE_ME_VERSION_INTEL": "cl_uint",
    "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL": "cl_uint",
    "CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL": "cl_uint",
    "CL_DEVICE_NUM_SLICES_INTEL": "cl_uint",
    "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL": "cl_uint",
    "CL_DEVICE_NUM_THREADS_PER_EU_INTEL": "cl_uint",
    "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL": "size_t",
    "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL": "size_t",
    "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": "cl_queue_family_properties_intel[]",
    "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL": "cl_uint[]",
    "CL_DEVICE_SUB_GROUP_SIZES_INTEL": "size_t[]",
    "CL_*_SVM_TYPE_CAPABILITIES_KHR": UNKNOWN,
    "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": "cl_uint",
    "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV": "cl_uint",
    "CL_DEVICE_GPU_OVERLAP_NV": "cl_bool",
    "CL_DEVICE_INTEGRATED_MEMORY_NV": "cl_bool",
    "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV": "cl_bool",
    "CL_DEVICE_REGISTERS_PER_BLOCK_NV": "cl_uint",
    "CL_DEVICE_WARP_SIZE_NV": "cl_uint",
    "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM": UNKNOWN,
    "CL_DEVICE_PAGE_SIZE_QCOM": UNKNOWN,
}

# The revision of its extension that introduced a query or a function, where that is not the first.
SINCE_REVISION = {
    "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR": "0.9.6",
    "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR": "0.9.3",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR": "2.0.0",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR": "2.0.0",
    "CL_DEVICE_MAX_WARP_COUNT_ARM": "0.4.0",
    "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM": "0.3.0",
    # It had another value before extensions had revisions.
    "CL_DEVICE_TERMINATE_CAPABILITY_KHR": "1.0.0",
    "clCommandSVMMemFillKHR": "0.9.4",
    "clCommandSVMMemcpyKHR": "0.9.4",
    "clReImportSemaphoreSyncFdKHR": "0.9.2",
}

# Globs of the queries and functions that a driver which lists the extension may still lack. So may those of an
# extension that has no public text.
UNCLEAR = (
    "CL_DEVICE_*_AMD",  # The text grew without revisions that a driver can report, and describes GPUs alone.
    "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM",  # Added in the text's second version.
    "CL_DEVICE_MAX_WARP_COUNT_ARM",  # Refused without warp throttling.
    "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM",  # Register allocation control is optional.
    "CL_DEVICE_MEMORY_CAPABILITIES_IMG",  # Added in a later version of the text.
    "CL_DEVICE_SAFETY_MEM_SIZE_IMG",  # This and the next two belong to cl_img_workgroup_protection.
    "CL_DEVICE_WORKGROUP_PROTECTION_*_IMG",
    "CL_DEVICE_ME_VERSION_INTEL",  # Added in the text's second version.
    "CL_*_SVM_TYPE_CAPABILITIES_KHR",  # Named, but not yet described.
)

# Globs of the queries whose answer may differ between two calls.
VARIES = (
    "CL_DEVICE_AVAILABLE",
    "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    "CL_DEVICE_REFERENCE_COUNT*",
    "CL_DEVICE_LUID",  # This and the node mask are undefined without CL_DEVICE_LUID_VALID.
    "CL_DEVICE_NODE_MASK",
    "CL_DEVICE_*_AMD",  # Free memory and a clock's offset among them, and unions that are filled in part.
)

# Globs of the functions that a driver need not give out through clGetExtensionFunctionAddressForPlatform.
NOT_GIVEN_OUT = (
    "clIcd*",  # Between the loader and the driver.
    "clGetLayerInfo",  # A layer's.
    "cl*nitLayer*",
    "clGetICDLoaderInfoOCLICD",  # The loader's.
    "clCreateFromGL*",  # These of cl_khr_gl_sharing have no suffix, and are exported like core functions.
    "clEnqueue*GLObjects",
    "clGetGLObjectInfo",
    "clGetGLTextureInfo",
    "clEnqueueMemsetINTEL",  # In the headers for old programs, but not in the text.
)

# Dependencies where the registry's expression, read left to right, requires more than the text.
DEPENDS = {
    "cl_ext_cxx_for_opencl": "CL_VERSION_3_0,(CL_VERSION_2_0+cl_khr_extended_versioning)",
}

# Extensions whose text is a plain file on the registry's site, and not in OpenCL-Docs.
PLAIN_TEXTS = (
    "cl_amd_device_attribute_query",
    "cl_arm_core_id",
    "cl_arm_import_memory",
    "cl_arm_integer_dot_product",
    "cl_arm_job_slot_selection",
    "cl_arm_non_uniform_work_group_size",
    "cl_arm_shared_virtual_memory",
    "cl_ext_device_fission",
    "cl_ext_migrate_memobject",
    "cl_intel_accelerator",
    "cl_intel_advanced_motion_estimation",
    "cl_intel_device_partition_by_names",
    "cl_intel_device_side_avc_motion_estimation",
    "cl_intel_driver_diagnostics",
    "cl_intel_dx9_media_sharing",
    "cl_intel_egl_image_yuv",
    "cl_intel_exec_by_local_thread",
    "cl_intel_motion_estimation",
    "cl_intel_simultaneous_sharing",
    "cl_intel_va_api_media_sharing",
    "cl_nv_device_attribute_query",
    "cl_qcom_android_native_buffer_host_ptr",
    "cl_qcom_ext_host_ptr",
    "cl_qcom_ext_host_ptr_iocoherent",
    "cl_qcom_ion_host_ptr",
)
# Those of them that also define every extension whose name starts with theirs.
TEXTS_OF_FAMILIES = ("cl_arm_import_memory", "cl_arm_integer_dot_product")
