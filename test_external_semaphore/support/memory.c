#include "memory.h"

#include "descriptors.h"

SHARED_RULE(external_memory_imported, .level = MUST, .spec = "api#external-memory-handle-types",
            .text = "A valid handle of a type in the device's import list gives a memory object.");
SHARED_RULE(external_memory_acquire_sees_data, .level = MUST, .spec = "api#clEnqueueAcquireExternalMemObjectsKHR",
            .text = "After an acquire, commands see what was written to the memory outside OpenCL.");
SHARED_RULE(external_memory_release_shows_data, .level = MUST, .spec = "api#clEnqueueReleaseExternalMemObjectsKHR",
            .text = "After a release, what commands wrote to the memory is seen outside OpenCL.");

#define OPAQUE_MEMORY_EXTENSION "cl_khr_external_memory_opaque_fd"
#define DMA_BUF_EXTENSION "cl_khr_external_memory_dma_buf"

void add_memory_fd_extensions(struct name_set *extensions)
{
    name_set_split(extensions, OPAQUE_MEMORY_EXTENSION " " DMA_BUF_EXTENSION, " ");
}

struct test_outcome needs_memory_imports(struct test_env *env)
{
    struct u32_list types;
    TRY(device_u32_list(env->device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, &types));
    if (types.count == 0)
        return SKIPPED("the device imports no memory");
    return device_version(env->device) < OPENCL_VERSION(3, 0) ? SKIPPED("importing memory needs OpenCL 3.0")
                                                              : OUTCOME_OK;
}

bool imports_memory(cl_device_id device, cl_uint type)
{
    return lists_type(device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, type);
}

struct test_outcome needs_memory_type(cl_device_id device, cl_uint type)
{
    return imports_memory(device, type) ? OUTCOME_OK : SKIPPED("the device does not import %s", memory_type_text(type));
}

struct test_outcome any_allocation(struct test_env env, struct allocation **allocation)
{
    bool opaque = imports_memory(env.device, OPAQUE_MEMORY);
    bool dma_buf = imports_memory(env.device, DMA_BUF);
    if (!opaque && !dma_buf)
        return SKIPPED("the device imports no kind of file descriptor");
    /* The heap needs no Vulkan, so it goes first. */
    int from_heap = dma_buf && opaque ? dma_heap_allocate(ALLOCATION_BYTES) : -1;
    fd_close(from_heap);
    return new_allocation(env, opaque && from_heap == -1 ? OPAQUE_MEMORY : DMA_BUF, LINEAR, allocation);
}

const char *memory_type_text(cl_uint type)
{
    return token_text("cl_external_memory_handle_type_khr", type);
}

const char *import_function(struct import import)
{
    return import.image ? "clCreateImageWithProperties" : "clCreateBufferWithProperties";
}

cl_mem try_import(struct import import, cl_int *error)
{
    const cl_image_format format = PLAIN_FORMAT;
    if (import.image)
        return clCreateImageWithProperties(import.context, import.properties, import.flags, &format, import.image,
                                           import.host_pointer, error);
    return clCreateBufferWithProperties(import.context, import.properties, import.flags, import.size,
                                        import.host_pointer, error);
}

struct import import_of(cl_context context, const struct allocation *allocation, cl_device_id device)
{
    cl_properties *properties = scratch(6 * sizeof *properties);
    properties[0] = allocation->type;
    properties[1] = (cl_properties)fd_copy(allocation->fd);
    if (device) {
        properties[2] = CL_MEM_DEVICE_HANDLE_LIST_KHR;
        properties[3] = (uintptr_t)device;
    }
    return (struct import){ .context = context,
                            .properties = properties,
                            .property_count = device ? 6 : 3,
                            .flags = CL_MEM_READ_WRITE,
                            .size = ALLOCATION_BYTES };
}

struct test_outcome import_memory(struct import import, cl_mem *memory)
{
    const cl_uint type = (cl_uint)import.properties[0];
    cl_int error = NO_CODE_STORED;
    *memory = try_import(import, &error);
    if (!*memory)
        fd_close((int)import.properties[1]);
    note_exercised(type == DMA_BUF ? DMA_BUF_EXTENSION : OPAQUE_MEMORY_EXTENSION);
    return stop_unless(check_that(
        external_memory_imported, memory_type_text(type), *memory && error == CL_SUCCESS,
        text("%s%s", import.image ? "an image" : "a buffer", import.properties[2] ? ", given a device list" : ""),
        error_text(error)));
}
