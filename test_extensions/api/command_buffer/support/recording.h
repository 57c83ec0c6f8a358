/* Making, finalizing and running command buffers, and what the driver's revision says of them. */
#ifndef COMMAND_BUFFER_RECORDING_H
#define COMMAND_BUFFER_RECORDING_H

#include "testlib.h"

#define COMMAND_BUFFER "cl_khr_command_buffer"
#define MUTABLE_DISPATCH "cl_khr_command_buffer_mutable_dispatch"
#define MULTI_DEVICE "cl_khr_command_buffer_multi_device"

/* What the declarations of these tests share. */
#define BASE_TEST .needs = COMMAND_BUFFER, .setup = needs_recording_queue, .cost = 1
#define MUTABLE_TEST .needs = COMMAND_BUFFER "+" MUTABLE_DISPATCH, .setup = needs_mutable_dispatch, .cost = 1
#define MULTI_DEVICE_TEST .needs = COMMAND_BUFFER "+" MULTI_DEVICE, .setup = needs_recording_queue, .cost = 1

/* The last number of the revision 0.9.N that made each change. */
enum base_change {
    FINALIZES_ONCE = 1,
    HAS_CONTEXT_QUERY = 2,
    HAS_SVM_COMMANDS = 4,
    HAS_COMMAND_PROPERTIES = 5,
    LISTS_QUEUE_PROPERTIES = 6,
    RUNS_ON_UNLIKE_QUEUES = 7,
    HAS_NO_PENDING_STATE = 8,
};
enum mutable_change { HAS_ASSERTS = 1, TAKES_CONFIG_ARRAYS = 2, OWNS_SIMULTANEOUS_USE = 4, TAKES_UNSET_ARGUMENTS = 5 };

/* Where the revision is not known exactly, both may be false. */
bool revision_from(struct test_env env, enum base_change change);
bool revision_before(struct test_env env, enum base_change change);
bool mutable_revision_from(struct test_env env, enum mutable_change change);

/* A token that no function of these extensions takes as a property. */
#define UNKNOWN_PROPERTY CL_DEVICE_NAME
#define UNKNOWN_FLAG ((cl_ulong)1 << 40)

bool has_capability(struct test_env env, cl_device_command_buffer_capabilities_khr capability);
bool platform_has(struct test_env env, cl_platform_command_buffer_capabilities_khr capability);
bool has_simultaneous_use(struct test_env env);
cl_command_queue_properties required_queue_properties(struct test_env env);
/* Of profiling and out-of-order execution, what a queue that runs command buffers may have. */
cl_command_queue_properties allowed_queue_properties(struct test_env env);

/* Replaces the queue with one that has the required properties and `more`, or skips. */
struct test_outcome use_recording_queue(struct test_env *env, cl_command_queue_properties more);
struct test_outcome needs_recording_queue(struct test_env *env);
struct test_outcome needs_mutable_dispatch(struct test_env *env);
struct test_outcome needs_in_order_recording(struct test_env env);
/* Replaces the queue unless it is in order, as memory.h needs. */
struct test_outcome use_transfer_queue(struct test_env *env);

/* The arguments that all recording functions share. */
struct recording {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    const cl_command_properties_khr *properties;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
    cl_mutable_command_khr *handle;
};

/* Zeroes `to` and gives it a new command buffer. Flags of 0 make its properties NULL. */
struct test_outcome start_recording(struct test_env env, cl_command_buffer_flags_khr flags, struct recording *to);
struct test_outcome start_recording_on(const cl_command_queue *queues, cl_uint count, cl_command_buffer_flags_khr flags,
                                       struct recording *to);
cl_int record_barrier(struct recording to);

/* Enqueues a finalized command buffer on its own queues and waits for its event. */
struct test_outcome replay(struct test_env env, cl_command_buffer_khr buffer);
/* For a command buffer whose work is complete: waits a while for it to leave the pending state. */
struct test_outcome becomes_executable(struct test_env env, cl_command_buffer_khr buffer);

/* Enqueues the command buffer in `work->data` on its own queues. */
cl_int enqueue_command_buffer(const struct work *work, cl_event *event);
/* Enqueues work that waits for `gate`. It skips, with the gate open, if the driver's call blocks. */
struct test_outcome enqueue_behind_gate(struct test_env env, struct work work, cl_event *gate,
                                        struct background **held);

struct info_source command_buffer_info_source(cl_device_id device, cl_command_buffer_khr buffer, const char *situation);

DECLARE_RULE(command_buffer_info_value);
DECLARE_RULE(command_buffer_creation_errors);
DECLARE_RULE(command_buffer_enqueue_errors);
DECLARE_RULE(command_buffer_keeps_objects);
DECLARE_RULE(command_buffer_order);
DECLARE_RULE(command_buffer_runs);
DECLARE_RULE(recording_errors);

#endif
