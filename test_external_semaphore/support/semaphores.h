/* Making and using semaphores in tests. */
#ifndef EXTERNAL_SEMAPHORE_SEMAPHORES_H
#define EXTERNAL_SEMAPHORE_SEMAPHORES_H

#include "commands.h"

#define CREATE_SEMAPHORE "clCreateSemaphoreWithPropertiesKHR"

#define BINARY_TYPE CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR
#define EXPORT_TYPES(...) CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, __VA_ARGS__, 0
/* A list of properties with its terminator. A nested list needs one of its own. */
#define PROPERTIES(...) ((const cl_properties[]){ __VA_ARGS__, 0 })
#define DEVICE_PROPERTY(device) ((cl_properties)(uintptr_t)(device))
#define FD_PROPERTY(fd) ((cl_properties)(cl_long)(fd))

#define OPAQUE_FD CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define SYNC_FD CL_SEMAPHORE_HANDLE_SYNC_FD_KHR

DECLARE_RULE(semaphore_repeated_property_refused);
DECLARE_RULE(semaphore_null_refused);
DECLARE_RULE(semaphore_payload_reset);

/* Skips on a provisional driver that takes imported semaphores only. */
struct test_outcome needs_plain_semaphores(struct test_env *env);
/* These also see a wait complete. If it hangs, later tests are blocked, and do not each sit out the time-out. */
struct test_outcome needs_waits(struct test_env *env);
struct test_outcome needs_sharing(struct test_env *env); /* which takes such a provisional driver too */
void add_semaphore_fd_extensions(struct name_set *extensions);

/* For the declaration of a test. */
#define USES_SEMAPHORES .needs = SEMAPHORES, .setup = needs_plain_semaphores
#define USES_WAITS .needs = SEMAPHORES, .setup = needs_waits
#define SHARES_SEMAPHORES \
    .needs = SEMAPHORES "+" EXTERNAL_SEMAPHORES, .setup = needs_sharing, .exercises = add_semaphore_fd_extensions

bool imports_semaphores(cl_device_id device, cl_uint type);
bool exports_semaphores(cl_device_id device, cl_uint type);
const char *semaphore_type_text(cl_uint type);

/* The device list's token in the driver's revision, as a property and as a query. */
cl_uint device_list_token(struct test_env env);

/* Each records a refusal as a finding. */
struct test_outcome new_semaphore(struct test_env env, cl_semaphore_khr *semaphore);
struct test_outcome new_semaphore_with(struct test_env env, const char *situation, const cl_properties *properties,
                                       cl_semaphore_khr *semaphore);
/* NULL, and no finding, if the driver refuses. */
cl_semaphore_khr semaphore_if_any(struct test_env env);
/* For a creation that must fail: gives its code, and checks that no object came with an error. */
cl_int try_creation(cl_context context, const cl_properties *properties);

/* Begins the step that all tests share in which a wait is ended by a signal that was held back. */
bool begin_held_wait(void);
/* Blocks the test if that step has hung already. */
struct test_outcome held_waits_end(void);
/* Whether a semaphore that was waited on before may get its next wait while the signal is held back. That is safe only
   once the signal's call has returned, or if the driver itself says that the last wait left it signaled. */
bool may_wait_again(bool signal_returned, cl_ulong payload_before);

/* The signal of a new semaphore, enqueued on a thread of its own behind a gate. */
struct held_signal {
    cl_semaphore_khr semaphore;
    cl_event gate;
    struct background *background;
    struct work pacer;
};
struct test_outcome hold_new_signal(struct test_env env, enum gating gating, struct held_signal *held);
/* The same for the semaphore that `held` has, with no pacer. */
struct test_outcome hold_signal(struct test_env env, enum gating gating, struct held_signal *held);

#define NO_PAYLOAD UINT64_MAX
#define UNRELIABLE_PAYLOAD "the payload query does not follow an ordinary semaphore"

cl_ulong payload_of(cl_semaphore_khr semaphore);
/* For a semaphore with pending commands. It cannot block: an answer that does not come soon is NO_PAYLOAD. */
cl_ulong pending_payload_of(cl_semaphore_khr semaphore);
const char *payload_text(cl_ulong payload);
struct test_outcome payload_is(cl_semaphore_khr semaphore, cl_ulong expected);
/* Whether the payload query follows an ordinary semaphore, so that other rules can rest on it. */
bool payload_is_reliable(struct test_env env);
/* The same, and it goes back to 0 after a wait. */
bool payload_is_reset(struct test_env env);

#endif
