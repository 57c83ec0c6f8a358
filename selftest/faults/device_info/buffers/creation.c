/* Creating buffers, and how long memory objects last. */
#include "fault.h"
#include "wrong_calls.h"

FAULT(buffers_need_errcode, .tests = "buffer_info sub_buffer_info",
      .expect = "buffer_created/clCreateBuffer:no_error_code buffer_created/clCreateSubBuffer:no_error_code "
                "buffer_created/clCreateBufferWithProperties:no_error_code")
{
    require_errcode("clCreateBuffer clCreateBufferWithProperties clCreateSubBuffer");
}

static void refuse_host_access(struct api_call *call)
{
    if (ARGUMENT(call, cl_mem_flags, "flags") & CL_MEM_HOST_NO_ACCESS)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(buffers_lack_a_host_access_flag, .tests = "buffer_info sub_buffer_info",
      .expect = "buffer_created/clCreateBufferWithProperties buffer_created/clCreateSubBuffer")
{
    intercept_calls("clCreateBufferWithProperties", refuse_host_access);
    intercept_calls("clCreateSubBuffer", refuse_host_access);
}

static void start_part_at_0(struct api_call *call)
{
    cl_buffer_region region = *ARGUMENT(call, const cl_buffer_region *, "buffer_create_info");
    region.origin = 0;
    *argument(call, "buffer_create_info") = (uintptr_t)&region;
    call_below(call);
}

FAULT(sub_buffer_starts_with_its_parent, .tests = "buffer_transfers", .expect = "buffer_created/contents:sub_buffer*")
{
    intercept_calls("clCreateSubBuffer", start_part_at_0);
}

FAULT(buffer_creation_gives_wrong_codes, .tests = "buffer_errors sub_buffer_errors",
      .expect =
          "buffer_creation_errors/clCreateBuffer:*:code buffer_creation_errors/clCreateBufferWithProperties:*:code "
          "sub_buffer_creation_errors/clCreateSubBuffer:*:code")
{
    give_wrong_codes("clCreateBuffer clCreateBufferWithProperties clCreateSubBuffer");
}

static void round_size_up(struct api_call *call)
{
    if (*argument(call, "size") == 0)
        *argument(call, "size") = 1;
    call_below(call);
}

FAULT(empty_buffer_is_created, .tests = "buffer_errors",
      .expect = "buffer_creation_errors/clCreateBuffer:size_0 buffer_creation_errors/clCreateBuffer:no_error_code")
{
    intercept_calls("clCreateBuffer", round_size_up);
}

FAULT(mem_functions_give_wrong_codes, .tests = "mem_null_handles", .expect = "mem_lifetime_errors/*:code")
{
    give_wrong_codes("clRetainMemObject clReleaseMemObject clGetMemObjectInfo clSetMemObjectDestructorCallback");
}

typedef void(CL_CALLBACK *destructor)(cl_mem, void *);

/* Each callback is registered only when the one after it comes, and behind that. */
static void swap_callbacks(struct api_call *call)
{
    static struct api_call first;
    if (!first.function) {
        first = *call;
        return;
    }
    call_below(call);
    call_below(&first);
    first.function = NULL;
}

FAULT(mem_destructors_run_in_another_order, .tests = "mem_lifetimes",
      .expect = "mem_destructor_order/clSetMemObjectDestructorCallback:*")
{
    intercept_calls("clSetMemObjectDestructorCallback", swap_callbacks);
}

static void drop_callback_of_part(struct api_call *call)
{
    cl_mem parent = NULL;
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(call, cl_mem, "memobj"), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                                      &parent, NULL);
    if (!parent)
        call_below(call);
}

FAULT(sub_buffer_drops_its_destructors, .tests = "mem_lifetimes",
      .expect = "mem_destructor_runs/clSetMemObjectDestructorCallback:sub_buffer")
{
    intercept_calls("clSetMemObjectDestructorCallback", drop_callback_of_part);
}

static struct {
    cl_mem object;
    destructor function;
    void *data;
} oldest;

static void keep_oldest_callback(struct api_call *call)
{
    cl_mem object = ARGUMENT(call, cl_mem, "memobj");
    if (object == oldest.object) {
        call_below(call);
        return;
    }
    oldest.object = object;
    oldest.function = ARGUMENT(call, destructor, "pfn_notify");
    oldest.data = ARGUMENT(call, void *, "user_data");
}

static void call_back_at_first_release(struct api_call *call)
{
    if (oldest.object && ARGUMENT(call, cl_mem, "memobj") == oldest.object) {
        oldest.function(oldest.object, oldest.data);
        oldest.object = NULL;
    }
    call_below(call);
}

FAULT(mem_destructor_runs_at_first_release, .tests = "mem_lifetimes mem_dependents",
      .expect = "mem_outlives_release/clRetainMemObject:* mem_outlives_release/clReleaseMemObject:parent_of_sub_buffer "
                "buffer_outlives_image/clReleaseMemObject:parent_of_image1d_buffer "
                "mem_outlives_release/clReleaseMemObject:clEnqueue*")
{
    intercept_calls("clSetMemObjectDestructorCallback", keep_oldest_callback);
    intercept_calls("clReleaseMemObject", call_back_at_first_release);
}
