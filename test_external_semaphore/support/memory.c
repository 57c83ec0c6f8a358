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

int prepare_memory(struct side side)
{
    struct u32_list types;
    test_error(device_u32_list(side.device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, &types),
               "reading the memory handle types");
    if (types.count == 0)
        return skip_test("the device imports no memory");
    if (device_version(side.device) < OPENCL_VERSION(3, 0))
        return skip_test("importing memory needs OpenCL 3.0");
    return load_functions(device_platform(side.device), MEMORY_FUNCTIONS) ? TEST_PASS : TEST_FAIL;
}

static bool imports_memory(struct side side, cl_uint type)
{
    return lists_type(side.device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, type);
}

int prepare_memory_type(struct side side, cl_uint type)
{
    return imports_memory(side, type) ? TEST_PASS : skip_test("the device does not import %s", memory_type_text(type));
}

int any_allocation(struct side side, struct allocation **allocation)
{
    bool opaque = imports_memory(side, OPAQUE_MEMORY);
    bool dma_buf = imports_memory(side, DMA_BUF);
    if (!opaque && !dma_buf)
        return skip_test("the device imports no kind of file descriptor");
    /* The heap needs no Vulkan, so it goes first. */
    int trial = dma_buf && opaque ? dma_heap_allocate(ALLOCATION_BYTES) : -1;
    fd_close(trial);
    return new_allocation(side, opaque && trial == -1 ? OPAQUE_MEMORY : DMA_BUF, LINEAR, allocation);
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
    static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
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
    return (struct import){
        .context = context, .properties = properties, .flags = CL_MEM_READ_WRITE, .size = ALLOCATION_BYTES
    };
}

cl_mem import_memory(struct import import)
{
    cl_int error = CL_SUCCESS;
    cl_mem memory = try_import(import, &error);
    if (!memory)
        fd_close((int)import.properties[1]);
    if (error == CL_BLOCKED)
        return NULL;
    bool imported = check_that(
        external_memory_imported, memory_type_text((cl_uint)import.properties[0]), memory && error == CL_SUCCESS,
        text("%s%s", import.image ? "an image" : "a buffer", import.properties[2] ? ", given a device list" : ""),
        error_text(error));
    note_exercised(import.properties[0] == DMA_BUF ? DMA_BUF_EXTENSION : OPAQUE_MEMORY_EXTENSION);
    return imported ? memory : NULL;
}

struct command memory_command(struct side side, enum command_kind kind, const cl_mem *memory)
{
    return (struct command){ .kind = kind, .queue = side.queue, .count = 1, .memory = memory };
}
