#include "call.h"

#include "early_end.h"
#include "entry_points.h"
#include "loader.h"

any_function call_begin(struct call *call)
{
    any_function entry = entry_point(call->function, call->fits_older_signature, &call->has_older_signature);
    if (entry)
        note_call_start(call);
    return entry;
}

void call_end(const struct call *call)
{
    if (!call->subject && call->errcode_ret)
        *call->errcode_ret = CL_BLOCKED;
    if (!call->subject || driver_call_returned(call) == CL_BLOCKED)
        end_test_if_cut_short();
}
