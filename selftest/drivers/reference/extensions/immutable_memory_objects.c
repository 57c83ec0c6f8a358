/* cl_ext_immutable_memory_objects. Such an object is a read-only one that the layer has marked. */
#include "extensions.h"

#define IMMUTABLE (1U << 6)
#define WRITING (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)

static struct marks immutables;

static bool is_immutable(cl_mem object)
{
    return mark_of(&immutables, object) != NULL;
}

static void replace_flag(struct api_call *call)
{
    uintptr_t *flags = argument(call, "flags");
    if (*flags & IMMUTABLE)
        *flags = (*flags ^ IMMUTABLE) | CL_MEM_READ_ONLY;
    call_below(call);
}

static void create(struct api_call *call)
{
    cl_mem_flags flags = ARGUMENT(call, cl_mem_flags, "flags");
    const cl_image_desc *image =
        has_argument(call, "image_desc") ? ARGUMENT(call, cl_image_desc *, "image_desc") : NULL;
    cl_mem parent = image ? image->buffer : has_argument(call, "buffer") ? ARGUMENT(call, cl_mem, "buffer") : NULL;
    bool immutable = flags & IMMUTABLE || is_immutable(parent);
    if (immutable && (flags & WRITING || (image && !(flags & IMMUTABLE)) ||
                      !(parent || flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)))) {
        call->error = CL_INVALID_VALUE;
        return;
    }
    replace_flag(call);
    if (immutable && call->result)
        mark_memory(&immutables, call->result, &immutables);
}

static void refuse_flag(struct api_call *call)
{
    if (*argument(call, "flags") & IMMUTABLE)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

static void guard(struct api_call *call)
{
    static const char *const destinations[] = { "dst_buffer", "dst_image", "buffer", "image" };
    bool writes = !has_argument(call, "map_flags") || ARGUMENT(call, cl_map_flags, "map_flags") != CL_MAP_READ;
    for (size_t i = 0; writes && i < COUNT(destinations); i++) {
        if (has_argument(call, destinations[i]) && is_immutable(ARGUMENT(call, cl_mem, destinations[i]))) {
            call->error = CL_INVALID_OPERATION;
            return;
        }
    }
    call_below(call);
}

static cl_int CL_API_CALL set_kernel_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && value && is_immutable(*(const cl_mem *)value))
        return CL_INVALID_ARG_VALUE;
    return below.clSetKernelArg(kernel, index, size, value);
}

static void add_flag(struct reply *reply)
{
    if (is_immutable(ARGUMENT(reply->call, cl_mem, "memobj")))
        *(cl_mem_flags *)reply->bytes |= IMMUTABLE;
}

LEGAL(reference_immutables, .tests = "immutable_*")
{
    static const char *const creators[] = { "clCreateBuffer", "clCreateImage", "clCreateBufferWithProperties",
                                            "clCreateImageWithProperties", "clCreateSubBuffer" };
    static const char *const writers[] = { "clEnqueueWrite[BI]*", "clEnqueueCopy*", "clEnqueueFill*", "clEnqueueMap*" };
    add_extension(DEVICES, "cl_ext_immutable_memory_objects", VERSION(1, 0, 0));
    for (size_t i = 0; i < COUNT(creators); i++)
        intercept_calls(creators[i], create);
    for (size_t i = 0; i < COUNT(writers); i++)
        intercept_calls(writers[i], guard);
    intercept_calls("clGetSupportedImageFormats", replace_flag);
    intercept_calls("clSVMAlloc", refuse_flag);
    intercept_calls("clCreatePipe", refuse_flag);
    keep_argument_info();
    HOOK(clSetKernelArg, set_kernel_argument);
    edit_reply(OBJECTS, CL_MEM_FLAGS, add_flag);
}
