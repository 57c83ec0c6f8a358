/* Transfers in which PoCL 3.1 crashes are refused instead. A crash is reported by only the first test that meets it, so
   a run and its control could otherwise differ. */
#include "fault.h"
#include "fixed.h"

static bool is_made_from_buffer(struct api_call *call, const char *parameter)
{
    cl_mem object = has_argument(call, parameter) ? ARGUMENT(call, cl_mem, parameter) : NULL;
    cl_mem parent = NULL;
    if (object)
        below.clGetMemObjectInfo(object, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent != NULL;
}

static void refuse_derived_objects(struct api_call *call)
{
    if (is_made_from_buffer(call, "src_buffer") || is_made_from_buffer(call, "dst_buffer") ||
        is_made_from_buffer(call, "src_image") || is_made_from_buffer(call, "image"))
        call->error = CL_INVALID_OPERATION;
    else
        call_below(call);
}

void refuse_fatal_transfers(void)
{
    below.clGetMemObjectInfo = layer_dispatch.clGetMemObjectInfo;
    intercept_calls("clEnqueueCopyBufferRect", refuse_derived_objects);
    intercept_calls("clEnqueueCopy*To*", refuse_derived_objects);
    intercept_calls("clEnqueueFillImage", refuse_derived_objects);
}
