/* The common ways in which a call goes wrong. */
#include "internal.h"

static void fire(const struct api_call *call)
{
    catalog_mark_fired(call->interception->owner);
}

static void call_custom(struct api_call *call)
{
    fire(call);
    call->interception->custom(call);
}

void intercept_calls(const char *functions, void (*handle)(struct api_call *call))
{
    interception_add(functions, (struct interception){ .handle = call_custom, .custom = handle });
}

static void replace_error(struct api_call *call)
{
    const cl_int *codes = call->interception->codes;
    call_below(call);
    if (codes[0] == ANY_ERROR ? call->error != CL_SUCCESS : call->error == codes[0]) {
        fire(call);
        call->error = codes[1];
    }
}

void change_error(const char *functions, cl_int from, cl_int to)
{
    interception_add(functions, (struct interception){ .handle = replace_error, .codes = { from, to } });
}

static void give_error(struct api_call *call)
{
    fire(call);
    call->error = call->interception->codes[0];
}

void fail_call(const char *functions, cl_int error)
{
    interception_add(functions, (struct interception){ .handle = give_error, .codes = { error } });
}

void skip_below(struct api_call *call)
{
    call->error = CL_SUCCESS;
    if (has_argument(call, "command_queue") && has_argument(call, "event_wait_list"))
        call->error = driver.clEnqueueMarkerWithWaitList(
            ARGUMENT(call, cl_command_queue, "command_queue"), ARGUMENT(call, cl_uint, "num_events_in_wait_list"),
            ARGUMENT(call, const cl_event *, "event_wait_list"), ARGUMENT(call, cl_event *, "event"));
}

void skip_call(const char *functions)
{
    intercept_calls(functions, skip_below);
}

static void replace_argument(struct api_call *call)
{
    fire(call);
    *argument(call, call->interception->parameter) = call->interception->number;
    call_below(call);
}

void set_argument(const char *functions, const char *parameter, uintptr_t value)
{
    interception_add(functions,
                     (struct interception){ .handle = replace_argument, .parameter = parameter, .number = value });
}

static void increase_argument(struct api_call *call)
{
    fire(call);
    *argument(call, call->interception->parameter) += call->interception->number;
    call_below(call);
}

void add_to_argument(const char *functions, const char *parameter, intptr_t amount)
{
    interception_add(functions, (struct interception){
                                    .handle = increase_argument, .parameter = parameter, .number = (uintptr_t)amount });
}

static void drop_wait_list(struct api_call *call)
{
    fire(call);
    *argument(call, "num_events_in_wait_list") = 0;
    *argument(call, "event_wait_list") = 0;
    call_below(call);
}

void ignore_wait_list(const char *functions)
{
    interception_add(functions, (struct interception){ .handle = drop_wait_list, .parameter = "event_wait_list" });
}

static void crash_now(struct api_call *call)
{
    (void)call;
    crash();
}

void crash_in(const char *functions)
{
    intercept_calls(functions, crash_now);
}

static void hang_now(struct api_call *call)
{
    (void)call;
    hang();
}

void hang_in(const char *functions)
{
    intercept_calls(functions, hang_now);
}
