/* Faults of programs from SPIR-V, of their constants and callbacks, and of the queries of SPIR-V. */
#define _GNU_SOURCE
#include <string.h>

#include "profiles.h"
#include "wrong_calls.h"

#define IL_FAULT(id, ...) FAULT(id, .on = "reference_il", __VA_ARGS__)

IL_FAULT(il_wrong_codes, .tests = "il_program_errors specialization_errors",
         .expect = "il_program_errors/*:code il_program_unclear/*:code specialization_errors/*:code")
{
    give_wrong_codes("clCreateProgramWithIL* clSetProgramSpecializationConstant");
}

IL_FAULT(il_is_not_kept, .tests = "il_program_states",
         .expect = "program_info_value/CL_PROGRAM_IL:il_* il_program_works/clCreateProgramWithILKHR "
                   "il_program_works/clCreateProgramWithBinary il_program_works/clCompileProgram "
                   "kernel_info_value/CL_KERNEL_NUM_ARGS:il")
{
    set_empty(OBJECTS, CL_PROGRAM_IL);
    set_uint(OBJECTS, CL_KERNEL_NUM_ARGS, 0);
    require_errcode("clCreateProgramWithILKHR");
    fail_call("clCreateProgramWithBinary", CL_INVALID_BINARY);
    fail_call("clCompileProgram", CL_INVALID_OPERATION);
}

IL_FAULT(il_takes_no_options, .tests = "il_program_states", .expect = "il_program_works/clBuildProgram")
{
    fail_call("clBuildProgram", CL_INVALID_BUILD_OPTIONS);
}

static void keep_first_value(struct api_call *call)
{
    static struct {
        cl_program program;
        cl_uint id;
    } set[64];
    static size_t count;
    cl_program program = ARGUMENT(call, cl_program, "program");
    cl_uint id = ARGUMENT(call, cl_uint, "spec_id");
    for (size_t i = 0; i < count; i++) {
        if (set[i].program == program && set[i].id == id)
            return;
    }
    set[count].program = program;
    set[count++].id = id;
    call_below(call);
}

IL_FAULT(first_constant_value_stays, .tests = "specialization_constants",
         .expect = "specialization_works/*:twice specialization_works/*:rebuilt")
{
    intercept_calls("clSetProgramSpecializationConstant", keep_first_value);
}

static void clear_one_constant(struct api_call *call)
{
    layer_dispatch.clSetProgramSpecializationConstant(ARGUMENT(call, cl_program, "program"), 301, sizeof(cl_uint),
                                                      &(cl_uint){ 0 });
    call_below(call);
}

IL_FAULT(constant_default_is_lost, .tests = "specialization_constants",
         .expect = "specialization_works/clSetProgramSpecializationConstant specialization_works/*:defaults")
{
    intercept_calls("clBuildProgram", clear_one_constant);
}

static void refuse_one_extension(struct api_call *call)
{
    const char *name = "SPV_KHR_expect_assume";
    if (memmem(ARGUMENT(call, const void *, "il"), ARGUMENT(call, size_t, "length"), name, strlen(name)))
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

IL_FAULT(spirv_lists_are_wrong, .tests = "spirv_queries",
         .expect = "spirv_names_accepted/SPV_KHR_expect_assume spirv_lists_agree/OpenCL.std spirv_lists_agree/Pipes "
                   "spirv_lists_agree/Int8")
{
    intercept_calls("clCreateProgramWithIL", refuse_one_extension);
    set_empty(DEVICES, DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS);
    SET_ARRAY(DEVICES, DEVICE_SPIRV_CAPABILITIES, cl_uint, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 17, 20, 22, 43, 44, 46,
              47);
}

static void call_back_at_once(struct api_call *call)
{
    void(CL_CALLBACK * notify)(cl_program, void *);
    memcpy(&notify, argument(call, "pfn_notify"), sizeof notify);
    cl_program program = ARGUMENT(call, cl_program, "program");
    if (program && notify)
        notify(program, ARGUMENT(call, void *, "user_data"));
}

FAULT(release_callbacks_come_at_once, .on = "reference_release_callbacks", .tests = "program_release_callbacks",
      .expect = "release_callback_works/clSetProgramReleaseCallback release_callback_works/*:null "
                "release_callback_works/*:null_callback")
{
    intercept_calls("clSetProgramReleaseCallback", call_back_at_once);
}

LEGAL(imports_debug_info, .on = "reference_il", .tests = "il_debug_info")
{
    add_extension(DEVICES, "cl_khr_spirv_extended_debug_info", VERSION(1, 0, 0));
}

FAULT(debug_info_refused, .on = "imports_debug_info", .tests = "il_debug_info",
      .expect = "debug_info_imported/cl_khr_spirv_extended_debug_info")
{
    fail_call("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
}
