/* Programs: their queries in each state, their binaries, and linking. */
#include <string.h>

#include "fault.h"
#include "sources.h"
#include "wrong_calls.h"

#define ON_UNBUILT .tests = "program_from_source"
#define ON_TWO .tests = "program_for_some_devices", .environment = TWO_DEVICES, .arguments = "--device 0:0"

LEGAL(programs_on_opencl_1_1, .on = "opencl_1_1", .tests = "program_from_source program_errors")
{
    set_string(DEVICES, CL_DEVICE_VERSION, "OpenCL 1.1 without a linker");
}

static void answer_with_nothing(struct api_call *call)
{
    size_t *size_ret = ARGUMENT(call, size_t *, "param_value_size_ret");
    size_t size = ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_NUM_KERNELS ? sizeof(size_t) : 1;
    call_below(call);
    if (call->error != CL_INVALID_PROGRAM_EXECUTABLE || ARGUMENT(call, cl_uint, "param_name") > CL_PROGRAM_KERNEL_NAMES)
        return;
    call->error = CL_SUCCESS;
    if (*argument(call, "param_value"))
        memset(ARGUMENT(call, void *, "param_value"), 0, size);
    if (size_ret)
        *size_ret = size;
}

/* kpet/clvk@7bdb906 */
FAULT(unbuilt_program_has_no_kernels, ON_UNBUILT,
      .expect = "program_info_value/CL_PROGRAM_NUM_KERNELS:* program_info_value/CL_PROGRAM_KERNEL_NAMES:*")
{
    intercept_calls("clGetProgramInfo", answer_with_nothing);
}

static void drop_terminator(struct reply *reply)
{
    reply_resize(reply, reply->size - 1);
}

FAULT(source_has_no_terminator, ON_UNBUILT, .expect = "program_info_protocol/CL_PROGRAM_SOURCE:written")
{
    edit_reply(OBJECTS, CL_PROGRAM_SOURCE, drop_terminator);
}

FAULT(source_lengths_are_ignored, ON_UNBUILT, .expect = "program_info_value/CL_PROGRAM_SOURCE:pieces")
{
    set_argument("clCreateProgramWithSource", "lengths", 0);
}

static void take_one_string(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "count") == 1)
        call_below(call);
    else
        call->error = CL_INVALID_VALUE;
}

FAULT(source_must_be_one_string_with_errcode, ON_UNBUILT,
      .expect = "program_works/clCreateProgramWithSource program_works/clCreateProgramWithSource:no_errcode")
{
    intercept_calls("clCreateProgramWithSource", take_one_string);
    require_errcode("clCreateProgramWithSource");
}

FAULT(program_count_stands_still, ON_UNBUILT, .expect = "program_info_unclear/CL_PROGRAM_REFERENCE_COUNT")
{
    set_uint(OBJECTS, CL_PROGRAM_REFERENCE_COUNT, 1);
}

FAULT(no_options_have_no_size, ON_UNBUILT, .expect = "build_info_protocol/CL_PROGRAM_BUILD_OPTIONS:size")
{
    set_empty(OBJECTS, CL_PROGRAM_BUILD_OPTIONS);
}

FAULT(build_options_and_log_are_lost, .tests = "program_builds",
      .expect = "build_info_value/CL_PROGRAM_BUILD_OPTIONS:* build_info_unclear/CL_PROGRAM_BUILD_LOG:failed")
{
    set_string(OBJECTS, CL_PROGRAM_BUILD_OPTIONS, "");
    set_string(OBJECTS, CL_PROGRAM_BUILD_LOG, "");
}

FAULT(program_calls_give_wrong_codes,
      .tests = "program_from_source program_errors program_builds compile_errors built_in_program program_binaries "
               "program_links",
      .expect = "program_errors/*:code program_errors/clCreateProgramWithBinary:junk "
                "program_works/clBuildProgram:failure_callback")
{
    give_wrong_codes("cl*Program clCreateProgramWith* clCreateKernel*");
    change_error("clGetProgram*Info", CL_INVALID_DEVICE, CL_INVALID_GL_OBJECT);
}

static void refuse_null_program_wrongly(struct api_call *call)
{
    call_below(call);
    if (call->error != CL_SUCCESS &&
        (!*argument(call, "program") || ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_BINARIES))
        call->error = CL_INVALID_GL_OBJECT;
}

FAULT(program_queries_give_wrong_codes, .tests = "program_errors program_binaries",
      .expect = "program_errors/clGetProgram*Info:null:code program_errors/CL_PROGRAM_BINARIES:short_buffer:code")
{
    intercept_calls("clGetProgram*Info", refuse_null_program_wrongly);
}

FAULT(source_builds_without_a_compiler, .on = "no_compiler", .tests = "program_errors",
      .expect = "program_errors/clBuildProgram:no_compiler program_errors/clBuildProgram:null")
{
    skip_call("clBuildProgram");
}

static void build_once(struct api_call *call)
{
    cl_build_status status = CL_BUILD_NONE;
    cl_device_id device = NULL;
    cl_program program = ARGUMENT(call, cl_program, "program");
    layer_dispatch.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL);
    layer_dispatch.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    if (status != CL_BUILD_SUCCESS)
        call_below(call);
}

FAULT(second_build_keeps_the_first, .tests = "program_builds",
      .expect = "program_errors/clBuildProgram:has_kernels program_errors/clCreateKernel:gone "
                "program_info_value/*:rebuilt build_info_value/*:rebuilt program_works/clBuildProgram:again_result")
{
    intercept_calls("clBuildProgram", build_once);
}

FAULT(no_program_builds, .tests = "program_builds program_binaries program_for_some_devices",
      .environment = TWO_DEVICES, .arguments = "--device 0:0",
      .expect = "program_works/clBuildProgram* program_errors/*:code build_info_*:failed")
{
    fail_call("clBuildProgram", CL_INVALID_OPERATION);
}

static void call_back_before_building(struct api_call *call)
{
    void(CL_CALLBACK * notify)(cl_program, void *) =
        ARGUMENT(call, void(CL_CALLBACK *)(cl_program, void *), "pfn_notify");
    if (notify)
        notify(ARGUMENT(call, cl_program, "program"), ARGUMENT(call, void *, "user_data"));
    *argument(call, "pfn_notify") = *argument(call, "user_data") = 0;
    call_below(call);
}

FAULT(build_calls_back_before_its_status_is_set, .tests = "program_builds",
      .expect = "program_works/clBuildProgram:after_failure program_works/clBuildProgram:callback")
{
    intercept_calls("clBuildProgram", call_back_before_building);
}

static void refuse_second_success(struct api_call *call)
{
    static bool has_succeeded;
    if (has_succeeded)
        call->error = CL_INVALID_OPERATION;
    else
        call_below(call);
    has_succeeded |= call->error == CL_SUCCESS;
}

FAULT(only_one_build_succeeds, .tests = "program_builds", .expect = "program_works/clBuildProgram:again")
{
    intercept_calls("clBuildProgram", refuse_second_success);
}

FAULT(binary_does_not_build, .tests = "program_binaries", .expect = "program_works/clBuildProgram:binary")
{
    intercept_calls("clBuildProgram", refuse_second_success);
}

static cl_int crash_in_query(struct request request)
{
    (void)request;
    crash();
}

/* vortexgpgpu/vortex#258 */
FAULT(asking_for_a_binary_crashes, .tests = "program_binaries",
      .expect = "crash/CL_PROGRAM_BINARY_SIZES crash/CL_PROGRAM_BINARIES")
{
    intercept(OBJECTS, CL_PROGRAM_BINARY_SIZES, crash_in_query);
    intercept(OBJECTS, CL_PROGRAM_BINARIES, crash_in_query);
}

static void need_exact_array(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_BINARIES &&
        ARGUMENT(call, size_t, "param_value_size") != sizeof(void *))
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(binaries_need_an_exact_array_and_errcode, .tests = "program_binaries",
      .expect = "program_works/CL_PROGRAM_BINARIES:size program_works/CL_PROGRAM_BINARIES:room "
                "program_works/clCreateProgramWithBinary:optional")
{
    intercept_calls("clGetProgramInfo", need_exact_array);
    require_errcode("clCreateProgramWithBinary");
}

static void give_size_of_binary(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_BINARIES && !*argument(call, "param_value"))
        *ARGUMENT(call, size_t *, "param_value_size_ret") = 4096;
    else
        call_below(call);
}

static cl_program loaded_programs[16];
static size_t loaded_count;

static void note_loaded(struct api_call *call)
{
    call_below(call);
    if (call->result && loaded_count < COUNT(loaded_programs))
        loaded_programs[loaded_count++] = call->result;
}

static bool is_loaded(cl_program program)
{
    for (size_t i = 0; i < loaded_count; i++) {
        if (loaded_programs[i] == program)
            return true;
    }
    return false;
}

static void forget_loaded_binary(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_BINARIES &&
        is_loaded(ARGUMENT(call, cl_program, "program")))
        call->error = CL_INVALID_PROGRAM;
    else
        give_size_of_binary(call);
}

FAULT(loaded_binary_is_not_returned, .tests = "program_binaries",
      .expect = "program_works/CL_PROGRAM_BINARIES:size program_works/CL_PROGRAM_BINARIES:loaded")
{
    intercept_calls("clCreateProgramWithBinary", note_loaded);
    intercept_calls("clGetProgramInfo", forget_loaded_binary);
}

static void count_by_prefix(struct reply *reply)
{
    const cl_uint of_k = 1;
    cl_program program = NULL;
    layer_dispatch.clGetKernelInfo(ARGUMENT(reply->call, cl_kernel, "kernel"), CL_KERNEL_PROGRAM, sizeof(cl_program),
                                   &program, NULL);
    if (is_loaded(program))
        reply_set(reply, &of_k, sizeof of_k);
}

/* pocl/pocl#449 */
FAULT(loaded_kernel_is_found_by_prefix, .tests = "program_binaries",
      .expect = "kernel_info_value/CL_KERNEL_NUM_ARGS:loaded")
{
    intercept_calls("clCreateProgramWithBinary", note_loaded);
    edit_reply(OBJECTS, CL_KERNEL_NUM_ARGS, count_by_prefix);
}

FAULT(binary_status_is_not_stored, .tests = "program_binaries program_links",
      .expect = "program_works/clCreateProgramWithBinary* program_errors/clCreateProgramWithBinary:junk_status")
{
    set_argument("clCreateProgramWithBinary", "binary_status", 0);
}

FAULT(binary_loads_only_once, .tests = "program_binaries", .expect = "program_works/clCreateProgramWithBinary:again")
{
    fail_call("clCreateProgramWithBinary", CL_INVALID_BINARY);
    only_call(3);
}

static void load_junk_as_source(struct api_call *call)
{
    const char *source = "kernel void k(void) {}";
    call_below(call);
    if (call->error == CL_INVALID_BINARY)
        call->result = layer_dispatch.clCreateProgramWithSource(ARGUMENT(call, cl_context, "context"), 1, &source, NULL,
                                                                &call->error);
}

FAULT(junk_loads_and_builds, .tests = "program_binaries", .expect = "program_errors/clBuildProgram:junk")
{
    intercept_calls("clCreateProgramWithBinary", load_junk_as_source);
}

FAULT(stored_and_linked_kernels_add_wrongly, .tests = "program_binaries program_links",
      .expect = "program_info_value/CL_PROGRAM_SOURCE:built program_works/clCreateProgramWithBinary:result "
                "program_works/clLinkProgram:result")
{
    replace_lines("uint sum(", "return", "uint sum(uint a, uint b) { return a; }");
}

FAULT(programs_give_no_kernels, .tests = "program_builds program_binaries program_for_some_devices",
      .environment = TWO_DEVICES, .arguments = "--device 0:0",
      .expect = "program_works/clCreateKernel:* call_succeeds/clCreateKernel program_errors/clCreateKernel:failed:code")
{
    fail_call("clCreateKernel", CL_INVALID_KERNEL_NAME);
}

FAULT(embedded_headers_are_ignored, .tests = "program_links", .expect = "program_works/clCompileProgram")
{
    set_argument("clCompileProgram", "num_input_headers", 0);
}

FAULT(compilation_takes_no_callback, .tests = "program_links", .expect = "program_works/clCompileProgram:callback")
{
    set_argument("clCompileProgram", "pfn_notify", 0);
}

FAULT(link_takes_no_callback, .tests = "program_links",
      .expect = "program_works/clLinkProgram:library program_errors/clLinkProgram:*")
{
    set_argument("clLinkProgram", "pfn_notify", 0);
    fail_call("clLinkProgram", CL_INVALID_VALUE);
}

static void link_one_input(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_input_programs") == 2)
        *argument(call, "num_input_programs") = 1;
    call_below(call);
}

FAULT(link_drops_the_library, .tests = "program_links",
      .expect = "program_works/clLinkProgram program_works/clLinkProgram:loaded program_errors/clLinkProgram:*_input*")
{
    intercept_calls("clLinkProgram", link_one_input);
}

FAULT(build_is_for_every_device, ON_TWO,
      .expect = "program_works/CL_PROGRAM_BINARY_SIZES:one_of_two "
                "program_errors/clEnqueueNDRangeKernel:not_built*")
{
    set_argument("clBuildProgram", "num_devices", 0);
    set_argument("clBuildProgram", "device_list", 0);
}

FAULT(program_lists_a_stranger, ON_TWO,
      .expect = "program_works/CL_PROGRAM_DEVICES:one_of_two program_errors/clGetKernelWorkGroupInfo:two_devices*")
{
    SET_ARRAY(OBJECTS, CL_PROGRAM_BINARY_SIZES, size_t, 1, 0);
    add_to(OBJECTS, CL_PROGRAM_DEVICES, 8);
    give_wrong_codes("clGetKernelWorkGroupInfo");
}

FAULT(every_program_names_another_context, .tests = "program_binaries program_links",
      .expect = "program_info_value/CL_PROGRAM_CONTEXT:*")
{
    add_to(OBJECTS, CL_PROGRAM_CONTEXT, 8);
}

static void store_no_binary(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "param_name") == CL_PROGRAM_BINARIES)
        *argument(call, "param_value") = 0;
    call_below(call);
}

FAULT(binary_is_not_stored, .tests = "program_binaries",
      .expect = "program_works/CL_PROGRAM_BINARIES program_errors/CL_PROGRAM_BINARIES:short_buffer")
{
    intercept_calls("clGetProgramInfo", store_no_binary);
}

static void give_input_on_failure(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_LINK_PROGRAM_FAILURE) {
        call->result = *ARGUMENT(call, const cl_program *, "input_programs");
        layer_dispatch.clRetainProgram(call->result);
    }
}

FAULT(failed_link_gives_its_input, .tests = "program_links", .expect = "*_info_*:link_failed")
{
    intercept_calls("clLinkProgram", give_input_on_failure);
}

static void load_from_source(struct api_call *call)
{
    const char *source = "kernel void only(void) {}";
    call->result =
        layer_dispatch.clCreateProgramWithSource(ARGUMENT(call, cl_context, "context"), 1, &source, NULL, &call->error);
    layer_dispatch.clBuildProgram(call->result, 0, NULL, NULL, NULL, NULL);
}

static void load_only_listed(struct api_call *call)
{
    const char *names = ARGUMENT(call, const char *, "kernel_names");
    const cl_device_id *devices = ARGUMENT(call, const cl_device_id *, "device_list");
    if (names && strcmp(names, "only") == 0 && devices && *devices && ARGUMENT(call, cl_uint, "num_devices") == 1)
        load_from_source(call);
    else
        call->error = CL_INVALID_VALUE;
}

FAULT(built_in_kernel_has_no_global_size, .tests = "built_in_program",
      .expect = "work_group_info_value/CL_KERNEL_GLOBAL_WORK_SIZE:built_in")
{
    set_string(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, "only");
    intercept_calls("clCreateProgramWithBuiltInKernels", load_only_listed);
    refuse(OBJECTS, CL_KERNEL_GLOBAL_WORK_SIZE);
}
