/* Bugs that real drivers shipped, in the commands of buffers and images. */
#include "fault.h"

static void hold_host_pitches_to_the_buffer(struct api_call *call)
{
    size_t size = 0;
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(call, cl_mem, "buffer"), CL_MEM_SIZE, sizeof size, &size, NULL);
    if (size && (ARGUMENT(call, size_t, "host_row_pitch") > size || ARGUMENT(call, size_t, "host_slice_pitch") > size))
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

/* microsoft/OpenCLOn12@0869bc6 */
FAULT(field_host_pitch_must_fit_the_buffer, .tests = "buffer_rects",
      .expect = "buffer_transfer_works/clEnqueueWriteBufferRect:wide_pitches")
{
    intercept_calls("clEnqueueWriteBufferRect", hold_host_pitches_to_the_buffer);
}

static struct mapping {
    cl_mem buffer;
    size_t offset;
    void *pointer;
} mappings[16];

static void refuse_to_end_at_a_mapping(struct api_call *call)
{
    cl_mem buffer = ARGUMENT(call, cl_mem, "buffer");
    const size_t offset = ARGUMENT(call, size_t, "offset");
    for (size_t i = 0; i < COUNT(mappings); i++) {
        if (mappings[i].pointer && mappings[i].buffer == buffer &&
            mappings[i].offset == offset + ARGUMENT(call, size_t, "size") &&
            ARGUMENT(call, cl_map_flags, "map_flags") != CL_MAP_READ) {
            call->error = CL_OUT_OF_HOST_MEMORY;
            return;
        }
    }
    call_below(call);
    for (size_t i = 0; i < COUNT(mappings); i++) {
        if (!mappings[i].pointer) {
            mappings[i] = (struct mapping){ buffer, offset, call->result };
            break;
        }
    }
}

static void forget_mapping(struct api_call *call)
{
    for (size_t i = 0; i < COUNT(mappings); i++) {
        if (mappings[i].pointer == ARGUMENT(call, void *, "mapped_ptr"))
            mappings[i].pointer = NULL;
    }
    call_below(call);
}

/* intel/compute-runtime@2591f4c */
FAULT(field_mapping_that_ends_at_another_overlaps, .tests = "several_mappings",
      .expect = "buffer_map_works/clEnqueueMapBuffer:*:several_writers")
{
    intercept_calls("clEnqueueMapBuffer", refuse_to_end_at_a_mapping);
    intercept_calls("clEnqueueUnmapMemObject", forget_mapping);
}
