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
