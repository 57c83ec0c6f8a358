"""What the registry does not say about its functions and types. See docs/develop/registry.md."""

from __future__ import annotations

from typing import NamedTuple

# Extensions whose functions get no wrapper, and why.
LEFT_OUT = {"cl_loader_layers": "a layer exports it to the loader, and no program can reach it"}

# Globs of the extension functions that the loader exports like core functions.
EXPORTED = ("clCreateFromGL*", "clEnqueue*GLObjects", "clGetGLObjectInfo", "clGetGLTextureInfo")

# Extensions of the loader, which no driver lists.
NEVER_LISTED = ("cl_loader_info",)

# Types of other APIs, and a type of C that is passed in the same way.
FOREIGN_TYPES = {
    **dict.fromkeys(("ID3D10Buffer", "ID3D10Texture2D", "ID3D10Texture3D", "ID3D11Buffer", "ID3D11Texture2D",
                     "ID3D11Texture3D", "IDirect3DSurface9", "D3DFORMAT", "DXGI_FORMAT", "VAImageFormat"), "void"),
    "HANDLE": "void*",
    "UINT": "unsigned int",
    "VASurfaceID": "unsigned int",
}

# Tokens to which older headers give another value.
CHANGED_TOKENS = ("CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR",)


class Change(NamedTuple):
    """A signature that came with a revision. With neither of the last two fields, an older revision is not called."""

    revision: str
    added_parameter: str | None = None  # a pointer: where it is NULL, the call is made without it
    adapter: str | None = None  # NAME and NAME_fits() in harness/worker/dispatch/revisions.h


# By globs of functions, from the version history in each extension's text. The first match counts.
SIGNATURE_CHANGES = {
    "clCommandNDRangeKernelKHR": None,  # It had its properties from the start.
    "clCommand*KHR": Change("0.9.5", added_parameter="properties"),
    "clUpdateMutableCommandsKHR": Change("0.9.2", adapter="update_by_linked_configs"),
    "clSetKernelArgDevicePointerEXT": Change("1.0.2"),
}

# The types of the objects that are counted, and their kinds in harness/worker/dispatch/ownership.h.
OBJECT_KINDS = {
    "cl_accelerator_intel": "OBJECT_ACCELERATOR",
    "cl_command_buffer_khr": "OBJECT_COMMAND_BUFFER",
    "cl_command_queue": "OBJECT_QUEUE",
    "cl_context": "OBJECT_CONTEXT",
    "cl_device_id": "OBJECT_DEVICE",
    "cl_event": "OBJECT_EVENT",
    "cl_kernel": "OBJECT_KERNEL",
    "cl_mem": "OBJECT_MEMORY",
    "cl_program": "OBJECT_PROGRAM",
    "cl_sampler": "OBJECT_SAMPLER",
    "cl_semaphore_khr": "OBJECT_SEMAPHORE",
}

# Functions that give a reference of another kind than its type says.
OTHER_KINDS = {
    "clCreateUserEvent": "OBJECT_USER_EVENT",
    "clCreateSubDevicesEXT": "OBJECT_DEVICE_EXT",
    "clRetainDeviceEXT": "OBJECT_DEVICE_EXT",
}

# Functions that fill a list with new objects: its room, the list, and where the count goes.
LIST_MAKERS = {
    "clCreateKernelsInProgram": ("num_kernels", "kernels", "num_kernels_ret"),
    "clCreateSubDevices": ("num_devices", "out_devices", "num_devices_ret"),
    "clCreateSubDevicesEXT": ("num_entries", "out_devices", "num_devices"),
}

ALLOCATORS = {
    "clSVMAlloc": "OBJECT_SVM",
    "clSVMAllocARM": "OBJECT_SVM_ARM",
    "clSVMAllocWithPropertiesKHR": "OBJECT_UNIFIED_SVM",
    "clDeviceMemAllocINTEL": "OBJECT_USM",
    "clHostMemAllocINTEL": "OBJECT_USM",
    "clSharedMemAllocINTEL": "OBJECT_USM",
}
# Their last parameter is the allocation.
FREES = ("clSVMFree", "clSVMFreeARM", "clSVMFreeWithPropertiesKHR", "clMemFreeINTEL", "clMemBlockingFreeINTEL")
ENQUEUED_FREES = ("clEnqueueSVMFree", "clEnqueueSVMFreeARM")
# Globs of the functions that return a pointer which nobody frees.
OTHER_POINTERS = ("clEnqueueMap*", "cl*FunctionAddress*")

# Lists and blocks of bytes by their names, and the parameters that may hold their length.
LENGTHS = {
    "arg_value": ("arg_size",),
    "binaries": ("num_devices",),
    "binary_status": ("num_devices",),
    "config_types": ("num_configs",),
    "configs": ("num_configs",),
    "descriptor": ("descriptor_size",),
    "device_list": ("num_devices",),
    "devices": ("num_devices", "num_entries"),
    "event_list": ("num_events", "num_events_in_list"),
    "event_wait_list": ("num_events_in_wait_list",),
    "gl_formats": ("num_entries",),
    "global_work_offset": ("work_dim",),
    "global_work_size": ("work_dim",),
    "handle_ptr": ("handle_size",),
    "handles": ("num_handles",),
    "handles_ret": ("num_handles",),
    "header_include_names": ("num_input_headers",),
    "il": ("length",),
    "image_formats": ("num_entries",),
    "input_headers": ("num_input_headers",),
    "input_programs": ("num_input_programs",),
    "input_value": ("input_value_size",),
    "kernels": ("num_kernels",),
    "lengths": ("count", "num_devices"),
    "local_work_size": ("work_dim",),
    "media_adapter_type": ("num_media_adapters",),
    "mem_list": ("num_mem_objects",),
    "mem_objects": ("num_objects", "num_mem_objects"),
    "out_devices": ("num_devices", "num_entries"),
    "param_value": ("param_value_size",),
    "pattern": ("pattern_size",),
    "platforms": ("num_entries",),
    "queues": ("num_queues",),
    "sema_objects": ("num_sema_objects",),
    "sema_payload_list": ("num_sema_objects",),
    "sizes": ("num_svm_pointers",),
    "spec_value": ("spec_size",),
    "strings": ("count",),
    "suggested_local_work_size": ("work_dim",),
    "svm_pointers": ("num_svm_pointers",),
    "sync_point_wait_list": ("num_sync_points_in_wait_list",),
}
FIXED_LENGTHS = {
    **dict.fromkeys(("origin", "region", "src_origin", "dst_origin", "buffer_origin", "host_origin"), 3),
    **dict.fromkeys(("image_format", "image_desc", "buffer_create_info"), 1),
}
# What a void* points to, where that is not just bytes.
POINTED_TYPES = {"buffer_create_info": "cl_buffer_region"}
# Inputs that are declared without const.
INPUTS = ("media_adapter_type", "mem_objects", "queues", "reimport_props", "surface", "svm_pointers")
