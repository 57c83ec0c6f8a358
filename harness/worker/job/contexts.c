#include "contexts.h"

#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "clconform/outcomes.h"
#include "clconform/programs.h"
#include "matching.h"
#include "ownership.h"
#include "steps.h"

#include <string.h>

struct kept_program {
    char *key; /* its options and source */
    cl_program program;
};

struct setup {
    struct place place;
    cl_context context;
    cl_command_queue queue;
    bool queue_drains;
    ARRAY_OF(struct kept_program) programs;
};

static ARRAY_OF(struct setup) setups;

static struct setup *setup_at(struct place place)
{
    FOR_EACH (struct setup, setup, setups)
        if (setup->place.platform == place.platform && setup->place.device == place.device)
            return setup;
    array_push(setups, (struct setup){ .place = place });
    return &setups.items[setups.count - 1];
}

static struct filing filing_of(const struct setup *setup)
{
    return (struct filing){ setup->place, FROM_CONTEXT_SETUP };
}

/* Drivers have several codes, some their own, for a device that another process holds. */
static bool may_mean_in_use(cl_int code)
{
    enum { LAST_CORE_ERROR = -99 };
    bool blames_an_argument = code <= CL_INVALID_VALUE && code >= LAST_CORE_ERROR && code != CL_INVALID_DEVICE;
    return code != CL_SUCCESS && code != CL_BLOCKED && code != NO_CODE_STORED && !blames_an_argument;
}

/* Ends the step, and gives whether its call went well. */
static bool end_step(const struct setup *setup, const char *function, cl_int code, const void *object, int line)
{
    step_end();
    if (code == CL_SUCCESS && object) {
        report_pass(&rule_call_succeeds, function, filing_of(setup));
        return true;
    }
    if (starts_with(function, "clCreate") && may_mean_in_use(code))
        report_shortage();
    const char *actual = code == CL_SUCCESS ? "CL_SUCCESS, but a NULL object" : error_text(code);
    if (code != CL_BLOCKED)
        block_by(&(struct failure){ &rule_call_succeeds, function, "CL_SUCCESS on an available device", actual,
                                    __FILE__, line },
                 filing_of(setup));
    return false;
}

static bool queue_step(const struct setup *setup, const char *function, cl_int(CL_API_CALL *call)(cl_command_queue))
{
    return step_begin_for(filing_of(setup), function, "setting up") &&
           end_step(setup, function, call(setup->queue), setup->queue, __LINE__);
}

static void forget(struct setup *setup)
{
    *setup = (struct setup){ .place = setup->place };
    worker.trail->context_state = CONTEXT_GIVEN_UP;
}

bool context_acquire(const struct full_record *device, cl_context *context, cl_command_queue *queue)
{
    struct setup *setup = setup_at(device->place);
    if (!setup->queue_drains)
        worker.trail->context_state = CONTEXT_TO_COME;
    if (!setup->context && step_begin_for(filing_of(setup), "clCreateContext", "setting up")) {
        const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
                                                     (cl_context_properties)device->public.platform, 0 };
        cl_int code = NO_CODE_STORED;
        cl_context created = clCreateContext(properties, 1, &device->public.device, NULL, NULL, &code);
        keep_object(created);
        if (end_step(setup, "clCreateContext", code, created, __LINE__))
            setup->context = created;
    }
    /* Deprecated, but the one way that every version and every loader has. */
    if (setup->context && !setup->queue && step_begin_for(filing_of(setup), "clCreateCommandQueue", "setting up")) {
        cl_int code = NO_CODE_STORED;
        cl_command_queue created = clCreateCommandQueue(setup->context, device->public.device, 0, &code);
        keep_object(created);
        if (end_step(setup, "clCreateCommandQueue", code, created, __LINE__))
            setup->queue = created;
    }
    /* Every test ends with these two calls, so a driver that cannot make them would get a finding in each. */
    if (setup->queue && !setup->queue_drains)
        setup->queue_drains = queue_step(setup, "clFlush", clFlush) && queue_step(setup, "clFinish", clFinish);
    worker.trail->context_state = setup->queue_drains ? CONTEXT_KEPT : CONTEXT_TO_COME;
    *context = setup->context;
    *queue = setup->queue;
    return setup->queue_drains;
}

bool context_acquire_unshared(const struct full_record *device, cl_context *context, cl_command_queue *queue)
{
    struct setup *setup = setup_at(device->place);
    *context = NULL;
    *queue = NULL;
    if (setup->queue_drains)
        return true;
    if (!context_acquire(device, context, queue))
        return false;
    own_if(true, OBJECT_CONTEXT, *context);
    own_if(true, OBJECT_QUEUE, *queue);
    forget(setup);
    return true;
}

struct build build_source_once(cl_context context, cl_device_id device, const char *source, const char *options)
{
    struct setup *owner = NULL;
    FOR_EACH (struct setup, setup, setups)
        owner = setup->context == context ? setup : owner;
    if (!owner)
        return build_source(context, device, source, options);

    const char *key = text("%s\n%s", options ? options : "", source);
    FOR_EACH (struct kept_program, kept, owner->programs)
        if (strcmp(kept->key, key) == 0)
            return (struct build){ CL_SUCCESS, kept->program, "" };
    struct build build = build_source(context, device, source, options);
    if (build.program) {
        keep_object(build.program);
        array_push(owner->programs, (struct kept_program){ copy_string(key), build.program });
    }
    return build;
}

static void tear_down(struct setup *setup)
{
    FOR_EACH (struct kept_program, kept, setup->programs) {
        if (step_begin_for(filing_of(setup), "clReleaseProgram", "tearing down"))
            end_step(setup, "clReleaseProgram", clReleaseProgram(kept->program), kept->program, __LINE__);
        free(kept->key);
    }
    array_free(setup->programs);
    if (setup->queue && step_begin_for(filing_of(setup), "clReleaseCommandQueue", "tearing down"))
        end_step(setup, "clReleaseCommandQueue", clReleaseCommandQueue(setup->queue), setup->queue, __LINE__);
    if (setup->context && step_begin_for(filing_of(setup), "clReleaseContext", "tearing down"))
        end_step(setup, "clReleaseContext", clReleaseContext(setup->context), setup->context, __LINE__);
    forget(setup);
}

void context_release(struct place place)
{
    tear_down(setup_at(place));
}

void contexts_release_all(void)
{
    FOR_EACH (struct setup, setup, setups)
        tear_down(setup);
}
