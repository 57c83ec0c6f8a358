/* Samplers that report, refuse or do the wrong thing. */
#include "fault.h"
#include "wrong_calls.h"

static void clamp_to_edge_by_default(struct api_call *call)
{
    static const cl_sampler_properties edge[] = { CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, 0 };
    const cl_sampler_properties *given = ARGUMENT(call, const cl_sampler_properties *, "sampler_properties");
    if (given && given[0] == 0)
        *argument(call, "sampler_properties") = (uintptr_t)edge;
    call_below(call);
}

FAULT(sampler_has_another_default, .tests = "sampler_info",
      .expect = "sampler_info_value/CL_SAMPLER_ADDRESSING_MODE:empty_properties "
                "sampler_info_value/CL_SAMPLER_PROPERTIES:empty_properties")
{
    intercept_calls("clCreateSamplerWithProperties", clamp_to_edge_by_default);
}

FAULT(sampler_queries_are_careless, .tests = "sampler_info",
      .expect =
          "sampler_info_unclear/CL_SAMPLER_REFERENCE_COUNT* sampler_info_protocol/CL_SAMPLER_NORMALIZED_COORDS:size")
{
    set_uint(OBJECTS, CL_SAMPLER_REFERENCE_COUNT, 1);
    resize(OBJECTS, CL_SAMPLER_NORMALIZED_COORDS, sizeof(bool));
}

static void refuse_mirroring(struct api_call *call)
{
    if (ARGUMENT(call, cl_addressing_mode, "addressing_mode") == CL_ADDRESS_MIRRORED_REPEAT)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(sampler_lacks_a_mode_and_needs_errcode, .tests = "sampler_info",
      .expect = "sampler_created/clCreateSampler sampler_created/clCreateSampler:no_error_code")
{
    intercept_calls("clCreateSampler", refuse_mirroring);
    require_errcode("clCreateSampler");
}

FAULT(sampler_functions_give_wrong_codes, .tests = "sampler_errors", .expect = "sampler_errors/*:code")
{
    give_wrong_codes("cl*Sampler*");
}

FAULT(sampler_never_filters, .tests = "samplers_work", .expect = "sampler_works/clCreateSampler:CL_FILTER_LINEAR")
{
    set_argument("clCreateSampler", "filter_mode", CL_FILTER_NEAREST);
}

FAULT(sampler_argument_does_not_build, .tests = "samplers_work", .expect = "sampler_works/sampler_t")
{
    fail_call("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
}
