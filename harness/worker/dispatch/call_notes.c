#include "call_notes.h"

#include "call_text.h"
#include "clconform/registry.h"
#include "host_memory.h"
#include "last_calls.h"
#include "matching.h"
#include "nested_arguments.h"
#include "notes.h"
#include "os_threads.h"
#include "steps.h"
#include "values.h"

#include <string.h>

enum { LARGEST_TRACED_DATA = 192 << 10 }; /* escaped, it still fits a message */

static THREAD_LOCAL const struct call *current;

static const char *subject_of(const struct call *call)
{
    const char *name = call->function->name;
    bool of_device = strings_equal(name, "clGetDeviceInfo");
    if (call->is_harness_own || (!of_device && !strings_equal(name, "clGetPlatformInfo")))
        return name;
    const struct query *query =
        registry_query(of_device ? OF_DEVICE : OF_PLATFORM, *(const cl_uint *)call->arguments[1]);
    return query ? query->name : name;
}

/* The caller holds the lock. The test's own thread is the first to call. */
static uint32_t thread_number(void)
{
    static uint32_t count;
    static THREAD_LOCAL uint32_t number;
    if (!number)
        number = ++count;
    return number;
}

/* The harness reads many answers, which must not crowd out the test's calls. */
static uint64_t worth_of(const struct recent_call *call)
{
    return call->is_harness_own ? 0 : call->order + 1;
}

/* Never in the place of a call in progress, which may be the one that hangs. */
static struct recent_call *claim_place_in_trail(const struct call *call)
{
    static uint64_t count;
    struct recent_call *oldest = NULL;
    worker_lock();
    for (struct recent_call *each = worker.trail->recent; each < worker.trail->recent + TRAIL_RECENT_CALLS; each++)
        if ((!each->order || each->copy.has_returned) && (!oldest || worth_of(each) < worth_of(oldest)))
            oldest = each;
    if (oldest) {
        oldest->order = ++count;
        oldest->is_harness_own = call->is_harness_own;
        oldest->thread = thread_number();
        oldest->copy.has_returned = false;
    }
    worker_unlock();
    return oldest;
}

static void trace(const struct call *call, enum message_kind kind, bool succeeded)
{
    static unsigned char bytes[LARGEST_TRACED_DATA];
    static struct object_names names = { .shows_addresses = true };
    struct call_data data = { bytes, sizeof bytes, false };
    struct call_copy copy;
    struct buffer line = { 0 };
    worker_lock();
    copy_inputs(&copy, data, call->function, call->arguments);
    if (kind == EVENT_CALLED)
        copy_outputs(&copy, data, call->result, succeeded);
    describe_call_copy(&line, &copy, data, &names);
    event_send(&(struct message){ .kind = kind, .number = thread_number(), .bytes = line.data, .size = line.size });
    worker_unlock();
    buffer_free(&line);
}

/* How much of an output can be read, up to a word. */
static size_t start_of_output(const struct call_copy *copy, size_t index)
{
    const struct parameter *output = &function_table[copy->function].parameters[index];
    if (!output->is_output || !copy->arguments[index].value || output->extent == BY_VALUE)
        return 0;
    uint64_t count = output->extent == COUNTED ? copy->arguments[output->count].value : output->count;
    uint64_t size = (count < sizeof(cl_ulong) ? count : sizeof(cl_ulong)) * output->element_size;
    return size < sizeof(cl_ulong) ? (size_t)size : sizeof(cl_ulong);
}

static void record_inputs(struct call *call, const struct call_copy *copy, struct call_data data)
{
    for (size_t i = 0; i < call->function->parameter_count; i++)
        copy_unchecked(call->outputs_before[i], (const void *)(uintptr_t)copy->arguments[i].value,
                       start_of_output(copy, i));
    host_memory_before(copy, data);
    note_nested_arguments(copy, data);
}

static void record_outputs(const struct call *call, struct call_copy *copy, struct call_data data, bool succeeded)
{
    copy_outputs(copy, data, call->result, succeeded);
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        struct copied_argument *output = &copy->arguments[i];
        size_t size = start_of_output(copy, i) < output->size ? start_of_output(copy, i) : output->size;
        output->is_untouched = size && memcmp(data.bytes + output->offset, call->outputs_before[i], size) == 0;
    }
}

/* `starting` is NULL once the call has returned. */
static void record(const struct call *call, struct call *starting, bool succeeded)
{
    static struct {
        struct call_copy copy;
        unsigned char bytes[LARGEST_NOTE];
    } whole;
    struct call_data data = { whole.bytes, sizeof whole.bytes, true };
    worker_lock();
    copy_inputs(&whole.copy, data, call->function, call->arguments);
    if (starting)
        record_inputs(starting, &whole.copy, data);
    else
        record_outputs(call, &whole.copy, data, succeeded);
    NOTE(starting ? NOTE_CALLING : NOTE_CALLED, .number = thread_number(),
         .address = call->has_older_signature ? call : NULL,
         .size = succeeded ? host_memory_given(&whole.copy, data) : 0, .bytes = &whole,
         .byte_count = sizeof whole.copy + whole.copy.data_size);
    if (!starting)
        host_memory_after(&whole.copy, succeeded);
    worker_unlock();
}

void note_call_start(struct call *call)
{
    call->subject = subject_of(call);
    call->enclosing = current;
    current = call;
    call_enter_for(call->function->name, call->subject);
    call->in_trail = claim_place_in_trail(call);
    if (call->in_trail)
        copy_inputs(&call->in_trail->copy, RECENT_CALL_DATA(call->in_trail), call->function, call->arguments);
    if (worker.is_tracing)
        trace(call, EVENT_CALLING, false);
    if (worker.recorded_id)
        record(call, call, false);
}

static cl_int code_of(const struct call *call)
{
    if (call->function->result.kind == KIND_ERROR)
        return *(const cl_int *)call->result;
    if (call->errcode_ret)
        return *call->errcode_ret;
    return !call->result || value_number(call->result, sizeof(void *)) ? CL_SUCCESS : CODE_UNKNOWN;
}

cl_int note_call_return(const struct call *call)
{
    cl_int code = code_of(call);
    if (call->in_trail) {
        worker_lock();
        copy_outputs(&call->in_trail->copy, RECENT_CALL_DATA(call->in_trail), call->result, code == CL_SUCCESS);
        worker_unlock();
    }
    if (worker.is_tracing)
        trace(call, EVENT_CALLED, code == CL_SUCCESS);
    if (worker.recorded_id)
        record(call, NULL, code == CL_SUCCESS);
    if (!call->is_harness_own)
        note_call(call->subject, code);
    call_leave();
    current = call->enclosing;
    if (current)
        trail_mark_call(current->function->name, current->subject);
    return code;
}
