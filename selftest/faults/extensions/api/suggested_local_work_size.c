/* Faults of cl_khr_suggested_local_work_size. */
#include "fault.h"
#include "wrong_calls.h"

#define SUGGEST "clGetKernelSuggestedLocalWorkSizeKHR"

/* Wrong in one dimension, and one element too many in two. */
static void suggest_wrongly(struct api_call *call)
{
    call_below(call);
    size_t *local = ARGUMENT(call, size_t *, "suggested_local_work_size");
    cl_uint dimensions = ARGUMENT(call, cl_uint, "work_dim");
    if (dimensions == 2)
        local[2] = 1;
    if (dimensions == 1)
        local[0] = 2;
}

FAULT(suggestion_cannot_be_used, .on = "reference_suggestions", .tests = "suggested_local_size",
      .expect = "suggestion_is_usable/" SUGGEST ":prime suggestion_is_usable/" SUGGEST ":required_size "
                "suggestion_is_usable/" SUGGEST ":2d suggestion_is_usable/" SUGGEST ":offset")
{
    intercept_calls(SUGGEST, suggest_wrongly);
}

static void suggest_ones(struct api_call *call)
{
    call_below(call);
    ARGUMENT(call, size_t *, "suggested_local_work_size")[0] = 1;
}

FAULT(suggestion_is_not_used, .on = "reference_suggestions", .tests = "suggested_local_size",
      .expect = "suggestion_is_used/*:1d suggestion_is_used/*:2d suggestion_is_used/*:3d suggestion_is_used/*:offset")
{
    intercept_calls(SUGGEST, suggest_ones);
}

FAULT(suggestion_wrong_codes, .on = "reference_suggestions", .tests = "suggested_local_size_errors",
      .expect = "suggestion_errors/*:code suggestion_unclear/*:code")
{
    give_wrong_codes(SUGGEST);
}
