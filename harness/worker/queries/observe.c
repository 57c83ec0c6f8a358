#include "capturing.h"
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "guards.h"
#include "loader.h"
#include "records.h"
#include "replay.h"
#include "steps.h"

struct record_query {
    const struct record *record;
    cl_uint id;
};

static cl_int ask_loader(const void *data, size_t size, void *value, size_t *size_ret)
{
    const struct record_query *query = data;
    return loader_get_info(query->record->owner, record_handle(query->record), query->id, size, value, size_ret);
}

struct observation observe_call(const struct record *record, cl_uint query, struct query_call call, size_t whole_answer)
{
    if (is_replay())
        return replay_query(record, query, call);
    bool captured = capturing_enter_query(record, query, call);
    const struct query *known = registry_query(record->owner, query);
    struct observation seen = observe_guarded(ask_loader, &(struct record_query){ record, query }, call,
                                              known && known->varies, whole_answer);
    if (captured)
        capturing_leave_query(seen);
    return seen;
}

struct observation observe_unguarded(const struct full_record *record, cl_uint query, struct query_call call)
{
    const struct record *public = &record->public;
    const struct query *known = registry_query(public->owner, query);
    size_t count;
    size_t whole_answer = known ? record->answers[known - registry_queries(public->owner, &count)].size : 0;
    return observe_call(public, query, call, whole_answer);
}

struct observation observe_query(const struct record *record, cl_uint query, struct query_call call)
{
    const struct query *known = registry_query(record->owner, query);
    const char *function = record->owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo";
    const char *subject = known ? known->name : function;
    struct observation seen = { .error = CL_BLOCKED };

    /* A query that is fatal however it is called has its one finding already. */
    if (known && read_answer(record, query)->state == ANSWER_FATAL) {
        report_unusable(record, query, REQUIRED);
    } else if (step_begin(subject, call.step ? call.step : "")) {
        seen = observe_unguarded(full_record(record), query, call);
        step_end();
    }
    if (seen.error == CL_BLOCKED) {
        seen.bytes = scratch(call.value_size);
        seen.written = scratch(call.value_size * sizeof(bool));
    }
    set_current_subject(subject);
    return seen;
}

size_t first_unwritten(const struct record *record, cl_uint query, struct observation seen, size_t size)
{
    const struct query *known = registry_query(record->owner, query);
    if (!known || known->type == VALUE_OPAQUE || !known->element_size)
        return size;
    if ((query == CL_DEVICE_LUID_KHR || query == CL_DEVICE_NODE_MASK_KHR) &&
        !usable_number(record, CL_DEVICE_LUID_VALID_KHR))
        return size;

    size_t first = SIZE_MAX;
    if (known->type != VALUE_NAME_VERSION)
        first = first_unwritten_in(seen, 0, size, known->type == VALUE_STRING);
    else
        for (size_t at = 0; first == SIZE_MAX && at + sizeof(cl_name_version) <= size; at += sizeof(cl_name_version)) {
            size_t name = at + offsetof(cl_name_version, name);
            first = first_unwritten_in(seen, at, name, false);
            if (first == SIZE_MAX)
                first = first_unwritten_in(seen, name, at + sizeof(cl_name_version), true);
        }
    return first == SIZE_MAX ? size : first;
}
