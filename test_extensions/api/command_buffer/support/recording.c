#include "recording.h"

SHARED_RULE(
    command_buffer_info_value, .level = MUST, .spec = "api#command-buffer-info-table",
    .text = "A command buffer reports its state, and the queues, context and properties that it was made with.");
SHARED_RULE(command_buffer_info_unclear, .level = SHOULD, .spec = "api#command-buffer-info-table",
            .text = "A command buffer's reference count, which may be stale, should follow its retains and releases.");
SHARED_RULE(command_buffer_info_protocol, .level = MUST, .spec = "api#clGetCommandBufferInfoKHR",
            .text = INFO_PROTOCOL_TEXT("a command buffer"));
SHARED_RULE(command_buffer_creation_errors, .level = MUST, .spec = "api#clCreateCommandBufferKHR",
            .text = "clCreateCommandBufferKHR refuses bad queues and properties with the listed error.");
SHARED_RULE(command_buffer_enqueue_errors, .level = MUST, .spec = "api#clEnqueueCommandBufferKHR",
            .text = "clEnqueueCommandBufferKHR refuses a command buffer that is not executable, and queues that do not "
                    "suit it, with the listed error.");
SHARED_RULE(command_buffer_keeps_objects, .level = SHOULD, .spec = "api#_command_buffers",
            .text = "A command buffer should keep the queues, memory objects and kernels of its commands until it is "
                    "deleted, and no longer.");
SHARED_RULE(command_buffer_order, .level = MUST, .spec = "api#_command_buffers",
            .text = "A recorded command runs after those that its sync points, a barrier or its in-order queue put "
                    "before it. An enqueued command buffer takes its place in a queue as any other command does.");
SHARED_RULE(command_buffer_runs, .level = MUST, .spec = "api#clEnqueueCommandBufferKHR",
            .text = "Each enqueue of an executable command buffer runs its commands once, on its own queues or on "
                    "suitable others.");
SHARED_RULE(recording_errors, .level = MUST, .spec = "api#_recording_commands_to_a_command_buffer",
            .text = "A recording function gives the errors of its enqueue function, and refuses a finalized command "
                    "buffer, and a bad queue, property, handle or list of sync points.");

INFO_SOURCE(buffer_source, clGetCommandBufferInfoKHR, cl_command_buffer_khr, cl_command_buffer_info_khr,
            .value = &rule_command_buffer_info_value, .unclear = &rule_command_buffer_info_unclear,
            .protocol = &rule_command_buffer_info_protocol)

struct info_source command_buffer_info_source(cl_device_id device, cl_command_buffer_khr buffer, const char *situation)
{
    return buffer_source(device, buffer, situation);
}

/* Before 0.9.6, in place of the list of supported queue properties. */
enum { CAPABILITY_OUT_OF_ORDER = 1 << 3 };

enum { UNKNOWN_REVISION = -1, SETTLING_MILLISECONDS = 2000 };

/* The N of 0.9.N, if the registry has got that far. */
static int listed_revision(struct test_env env, const char *extension)
{
    cl_version listed = record_extension_revision(device_record(env.device), extension);
    bool is_known = listed >= CL_MAKE_VERSION(0U, 9U, 0U) && listed <= registry_extension(extension)->revision;
    return is_known ? (int)CL_VERSION_PATCH(listed) : UNKNOWN_REVISION;
}

bool mutable_revision_from(struct test_env env, enum mutable_change change)
{
    return listed_revision(env, MUTABLE_DISPATCH) >= (int)change;
}

bool revision_from(struct test_env env, enum base_change change)
{
    int revision = listed_revision(env, COMMAND_BUFFER);
    /* A revision of mutable dispatch needs the command buffers of its day. */
    if (revision == UNKNOWN_REVISION && listed_revision(env, MUTABLE_DISPATCH) >= 3)
        revision = mutable_revision_from(env, OWNS_SIMULTANEOUS_USE) ? HAS_NO_PENDING_STATE : HAS_COMMAND_PROPERTIES;
    return revision >= (int)change;
}

bool revision_before(struct test_env env, enum base_change change)
{
    int revision = listed_revision(env, COMMAND_BUFFER);
    return revision != UNKNOWN_REVISION && revision < (int)change;
}

bool has_capability(struct test_env env, cl_device_command_buffer_capabilities_khr capability)
{
    return device_fact(env.device, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR) & capability;
}

bool platform_has(struct test_env env, cl_platform_command_buffer_capabilities_khr capability)
{
    cl_ulong capabilities = 0;
    record_number(platform_record(device_platform(env.device)), CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR,
                  &capabilities);
    return capabilities & capability;
}

bool has_simultaneous_use(struct test_env env)
{
    return has_capability(env, CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR) &&
           (revision_before(env, HAS_NO_PENDING_STATE) || device_has_extension(env.device, MUTABLE_DISPATCH));
}

cl_command_queue_properties required_queue_properties(struct test_env env)
{
    return device_fact(env.device, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR);
}

cl_command_queue_properties allowed_queue_properties(struct test_env env)
{
    const cl_uint query = CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR;
    cl_ulong allowed = CL_QUEUE_PROFILING_ENABLE;
    if (revision_before(env, LISTS_QUEUE_PROPERTIES))
        allowed |= has_capability(env, CAPABILITY_OUT_OF_ORDER) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    else if (revision_from(env, LISTS_QUEUE_PROPERTIES) || record_has_answer(device_record(env.device), query))
        device_number(env.device, query, &allowed);
    return allowed & device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) &
           (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

struct test_outcome use_recording_queue(struct test_env *env, cl_command_queue_properties more)
{
    if (more && (more & ~allowed_queue_properties(*env)))
        return SKIPPED("the device runs no command buffer on a queue with %s",
                       bits_text("cl_command_queue_properties", more));
    return use_new_queue(env, required_queue_properties(*env) | more);
}

struct test_outcome needs_recording_queue(struct test_env *env)
{
    if (!revision_from(*env, FINALIZES_ONCE) && !revision_before(*env, FINALIZES_ONCE))
        return SKIPPED("the driver gives no known revision of " COMMAND_BUFFER ", on which the signatures depend");
    return use_recording_queue(env, 0);
}

struct test_outcome needs_mutable_dispatch(struct test_env *env)
{
    if (listed_revision(*env, MUTABLE_DISPATCH) == UNKNOWN_REVISION)
        return SKIPPED("the driver lists no known revision of " MUTABLE_DISPATCH ", on which the signatures depend");
    TRY(needs_compiler(env));
    return needs_recording_queue(env);
}

struct test_outcome needs_in_order_recording(struct test_env env)
{
    if (required_queue_properties(env) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return SKIPPED("the device runs command buffers only on out-of-order queues");
    return OUTCOME_OK;
}

struct test_outcome use_transfer_queue(struct test_env *env)
{
    cl_command_queue_properties properties = 0;
    TRY(clGetCommandQueueInfo(env->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? use_new_queue(env, 0) : OUTCOME_OK;
}

struct test_outcome start_recording_on(const cl_command_queue *queues, cl_uint count, cl_command_buffer_flags_khr flags,
                                       struct recording *to)
{
    const cl_command_buffer_properties_khr properties[] = { CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0 };
    cl_int error = CL_SUCCESS;
    *to = (struct recording){ .buffer = clCreateCommandBufferKHR(count, queues, flags ? properties : NULL, &error) };
    TRY(error);
    return to->buffer ? OUTCOME_OK : WRONG("CL_SUCCESS, but no command buffer");
}

struct test_outcome start_recording(struct test_env env, cl_command_buffer_flags_khr flags, struct recording *to)
{
    return start_recording_on(&env.queue, 1, flags, to);
}

cl_int record_barrier(struct recording to)
{
    return clCommandBarrierWithWaitListKHR(to.buffer, to.queue, to.properties, to.wait_count, to.wait_list,
                                           to.sync_point, to.handle);
}

/* So that a driver which never leaves the state costs each test one wait. */
static bool has_given_up;

static void wait_again(MAYBE_UNUSED void *nothing)
{
    has_given_up = false;
}

struct test_outcome becomes_executable(struct test_env env, cl_command_buffer_khr buffer)
{
    /* Drivers change the state in a callback of the event, so a moment after a wait has returned. */
    for (int waited = 0; !revision_from(env, HAS_NO_PENDING_STATE); waited++) {
        cl_command_buffer_state_khr state = CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
        TRY(clGetCommandBufferInfoKHR(buffer, CL_COMMAND_BUFFER_STATE_KHR, sizeof state, &state, NULL));
        if (state == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
            break;
        if (has_given_up || waited == SETTLING_MILLISECONDS) {
            has_given_up = true;
            on_test_end(wait_again, NULL);
            return WRONG("its work is complete, but its state is not CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR");
        }
        sleep_for(1);
    }
    return OUTCOME_OK;
}

struct test_outcome replay(struct test_env env, cl_command_buffer_khr buffer)
{
    cl_event event = NULL;
    TRY(clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, &event));
    TRY(clWaitForEvents(1, &event));
    /* A wrong state has its own finding. If it matters here, the next enqueue says so. */
    (void)becomes_executable(env, buffer);
    return OUTCOME_OK;
}

cl_int enqueue_command_buffer(const struct work *work, cl_event *event)
{
    return clEnqueueCommandBufferKHR(0, NULL, work->data, work->wait_count, work->wait_list, event);
}

struct test_outcome enqueue_behind_gate(struct test_env env, struct work work, cl_event *gate, struct background **held)
{
    TRY(hold_back(env, BY_EVENT_LIST, &work, gate));
    *held = enqueue_in_background((struct background){ .work = work });
    if (task_ends_within((*held)->task, SETTLING_MILLISECONDS))
        return (*held)->outcome;
    TRY(open_gate(*gate));
    TRY(finish_background(*held));
    return SKIPPED("the driver's call waits for the events in its wait list");
}
