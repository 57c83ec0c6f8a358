#include "call.h"

#include "clconform/checks.h"
#include "clconform/registry.h"
#include "entry_points.h"
#include "matching.h"
#include "steps.h"

static void name_query(const struct call *call)
{
    bool of_device = strings_equal(call->function->name, "clGetDeviceInfo");
    if (!of_device && !strings_equal(call->function->name, "clGetPlatformInfo"))
        return;
    const struct query *query =
        registry_query(of_device ? OF_DEVICE : OF_PLATFORM, *(const cl_uint *)call->arguments[1]);
    if (query)
        call_set_subject(query->name);
}

any_function call_begin(struct call *call)
{
    any_function entry = entry_point(call->function, call->fits_older_signature, &call->has_older_signature);
    call->is_made = entry != NULL;
    if (entry) {
        call_enter(call->function->name);
        name_query(call);
    }
    return entry;
}

void call_end(const struct call *call)
{
    if (call->is_made)
        call_leave();
    else if (call->errcode_ret)
        *call->errcode_ret = CL_BLOCKED;
}
