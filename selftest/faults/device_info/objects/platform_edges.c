/* Drivers that get an optional argument, a roomy list or a reused list wrong in the functions of the platform layer. */
#include <stdlib.h>
#include <string.h>

#include "fault.h"

#define ON_FOUR_UNITS(test) .tests = (test), .environment = "POCL_MAX_PTHREAD_COUNT=4;POCL_CPU_MAX_CU_COUNT=4"

static void need_exact_room(struct api_call *call)
{
    cl_uint needed = 0;
    struct api_call counting = *call;
    *argument(&counting, "num_devices") = *argument(&counting, "out_devices") = 0;
    *argument(&counting, "num_devices_ret") = (uintptr_t)&needed;
    call_below(&counting);
    if (*argument(call, "out_devices") && ARGUMENT(call, cl_uint, "num_devices") > needed)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

/* pocl/pocl#576 */
FAULT(sub_devices_need_exact_room, ON_FOUR_UNITS("partition_outputs"),
      .expect = "partition_outputs/clCreateSubDevices:spare_room")
{
    intercept_calls("clCreateSubDevices", need_exact_room);
}

static const cl_device_partition_property *callers_scheme;

static void keep_callers_scheme(struct api_call *call)
{
    callers_scheme = ARGUMENT(call, const cl_device_partition_property *, "properties");
    call_below(call);
}

static void read_callers_scheme(struct reply *reply)
{
    if (reply->size > sizeof *callers_scheme)
        memcpy(reply->bytes, callers_scheme, sizeof *callers_scheme);
}

FAULT(sub_devices_keep_the_callers_list, ON_FOUR_UNITS("partitions"),
      .expect = "sub_device_answer/CL_DEVICE_PARTITION_TYPE")
{
    intercept_calls("clCreateSubDevices", keep_callers_scheme);
    edit_reply(DEVICES, CL_DEVICE_PARTITION_TYPE, read_callers_scheme);
}

static bool is_part_by_counts(cl_device_id device)
{
    struct reply type = read_reply(NULL, device, CL_DEVICE_PARTITION_TYPE);
    bool is = type.size > 0 && *(cl_device_partition_property *)(void *)type.bytes == CL_DEVICE_PARTITION_BY_COUNTS;
    free(type.bytes);
    return is;
}

static cl_int refuse_for_counts(struct request request)
{
    bool is_refused = request.query != CL_DEVICE_PARENT_DEVICE || !request.size_ret;
    return is_refused && is_part_by_counts(request.device) ? CL_INVALID_VALUE : serve(request);
}

FAULT(sub_devices_by_counts_refuse_queries, ON_FOUR_UNITS("partitions"),
      .expect = "sub_device_answer/CL_DRIVER_VERSION sub_device_protocol/CL_DEVICE_PARENT_DEVICE:accepted")
{
    intercept(DEVICES, CL_DRIVER_VERSION, refuse_for_counts);
    intercept(DEVICES, CL_DEVICE_PARENT_DEVICE, refuse_for_counts);
}

static const cl_context_properties *callers_properties;

static void keep_callers_properties(struct api_call *call)
{
    callers_properties = ARGUMENT(call, const cl_context_properties *, "properties");
    call_below(call);
}

static void read_callers_properties(struct reply *reply)
{
    if (callers_properties)
        memcpy(reply->bytes, callers_properties, reply->size);
}

FAULT(contexts_keep_the_callers_list, .tests = "context_creation",
      .expect = "context_properties_kept/CL_CONTEXT_PROPERTIES context_properties_kept/CL_CONTEXT_PROPERTIES:from_type")
{
    intercept_calls("clCreateContext*", keep_callers_properties);
    edit_reply(OBJECTS, CL_CONTEXT_PROPERTIES, read_callers_properties);
}

static void refuse_the_unusual(struct api_call *call)
{
    const cl_context_properties *properties = ARGUMENT(call, const cl_context_properties *, "properties");
    if (!*argument(call, "errcode_ret") || !properties || !properties[0] ||
        (has_argument(call, "device_type") && ARGUMENT(call, cl_device_type, "device_type") == CL_DEVICE_TYPE_DEFAULT))
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(
    unusual_contexts_are_refused, .tests = "context_edges",
    .expect =
        "context_properties_kept/CL_CONTEXT_PROPERTIES "
        "context_properties_kept/CL_CONTEXT_PROPERTIES:empty_list context_names_device/clCreateContext:no_errcode_ret "
        "context_of_type/clCreateContextFromType:all context_of_type/clCreateContextFromType:default")
{
    intercept_calls("clCreateContext*", refuse_the_unusual);
}

FAULT(contexts_name_their_last_device_wrongly, .tests = "context_creation context_edges", .environment = TWO_DEVICES,
      .arguments = "--device 0:0",
      .expect = "context_names_device/CL_CONTEXT_DEVICES context_names_device/CL_CONTEXT_DEVICES:two_devices "
                "context_names_device/clCreateContext:no_errcode_ret context_ignores_repeated_device/clCreateContext")
{
    add_to(OBJECTS, CL_CONTEXT_DEVICES, 8);
}

static void(CL_CALLBACK *destructor)(cl_context, void *);
static void *destructor_data;
static unsigned releases;

static void note_destructor(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_SUCCESS && *argument(call, "user_data")) {
        destructor = ARGUMENT(call, __typeof__(destructor), "pfn_notify");
        destructor_data = ARGUMENT(call, void *, "user_data");
    }
}

static void destroy_at_second_release(struct api_call *call)
{
    if (destructor && ++releases == 2)
        destructor(ARGUMENT(call, cl_context, "context"), destructor_data);
    call_below(call);
}

FAULT(buffers_do_not_keep_their_context, .tests = "context_lifetime",
      .expect = "context_destructor_order/clSetContextDestructorCallback:with_buffer")
{
    intercept_calls("clSetContextDestructorCallback", note_destructor);
    intercept_calls("clReleaseContext", destroy_at_second_release);
}

static void count_the_room(struct api_call *call)
{
    call_below(call);
    cl_uint *count = ARGUMENT(call, cl_uint *, "num_image_formats");
    if (count && *argument(call, "image_formats"))
        *count = ARGUMENT(call, cl_uint, "num_entries");
}

FAULT(formats_counted_by_their_room, .tests = "image_format_calls",
      .expect =
          "format_list_outputs/clGetSupportedImageFormats:spare_room "
          "format_list_outputs/clGetSupportedImageFormats:short_list "
          "format_list_errors/clGetSupportedImageFormats:no_room format_list_errors/clGetSupportedImageFormats:type")
{
    intercept_calls("clGetSupportedImageFormats", count_the_room);
    change_error("clGetSupportedImageFormats", CL_INVALID_VALUE, CL_SUCCESS);
}

static bool is_unloaded;

static void unload_for_good(struct api_call *call)
{
    is_unloaded = true;
    call->error = CL_INVALID_OPERATION;
}

static void need_the_compiler(struct api_call *call)
{
    if (is_unloaded)
        call->error = CL_COMPILER_NOT_AVAILABLE;
    else
        call_below(call);
}

FAULT(compiler_unloads_for_good, .tests = "compiler_unloading",
      .expect =
          "compiler_unloads/clUnloadCompiler compiler_unloads/clUnloadPlatformCompiler compiler_unloads/clBuildProgram "
          "compiler_unloads/clEnqueueNDRangeKernel")
{
    intercept_calls("clUnload*Compiler", unload_for_good);
    intercept_calls("clBuildProgram", need_the_compiler);
    intercept_calls("clEnqueueNDRangeKernel", need_the_compiler);
}
