/* Events of core commands that stand in for those of an extension. */
#include <stdatomic.h>

#include "extensions.h"

static struct typed_event {
    cl_event event;
    cl_command_type type;
    const struct typed_event *next;
} const *_Atomic typed_events;

void give_command_type(cl_event event, cl_command_type type)
{
    driver.clRetainEvent(event);
    struct typed_event *typed = copy_of(&(struct typed_event){ event, type, typed_events }, sizeof *typed);
    while (!atomic_compare_exchange_weak(&typed_events, &typed->next, typed)) {
    }
}

static cl_int CL_API_CALL event_info(cl_event event, cl_event_info query, size_t size, void *value, size_t *size_ret)
{
    for (const struct typed_event *typed = typed_events; typed && query == CL_EVENT_COMMAND_TYPE; typed = typed->next) {
        if (typed->event == event)
            return give_answer(&typed->type, sizeof typed->type, size, value, size_ret);
    }
    return below.clGetEventInfo(event, query, size, value, size_ret);
}

void install_command_types(void)
{
    if (!below.clGetEventInfo)
        HOOK(clGetEventInfo, event_info);
}
