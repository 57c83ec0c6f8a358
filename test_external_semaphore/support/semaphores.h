/* Making and using semaphores in tests. */
#ifndef EXTERNAL_SEMAPHORE_SEMAPHORES_H
#define EXTERNAL_SEMAPHORE_SEMAPHORES_H

#include "side.h"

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

int prepare_semaphores(struct side side);
/* As above, and skips on a provisional driver that takes imported semaphores only. */
int prepare_plain_semaphores(struct side side);
/* As those two, and sees a wait complete. If it hangs, later tests are blocked, and do not each sit out the timeout. */
int prepare_waits(struct side side);
int prepare_sharing(struct side side);

void add_semaphore_fd_extensions(struct name_set *extensions);

#define SEMAPHORE_TEST(id, ...) SIDE_TEST(id, prepare_plain_semaphores, .needs = SEMAPHORES, __VA_ARGS__)
#define WAITING_TEST(id, ...) SIDE_TEST(id, prepare_waits, .needs = SEMAPHORES, __VA_ARGS__)
#define SHARING_TEST(id, ...)                                                   \
    SIDE_TEST(id, prepare_sharing, .needs = SEMAPHORES "+" EXTERNAL_SEMAPHORES, \
              .exercises = add_semaphore_fd_extensions, __VA_ARGS__)

bool imports_semaphores(cl_device_id device, cl_uint type);
bool exports_semaphores(cl_device_id device, cl_uint type);
const char *semaphore_type_text(cl_uint type);

/* The device list's token in the driver's revision, as a property and as a query. */
cl_uint device_list_token(struct side side);

/* Each gives NULL, with a finding, if the driver refuses. */
cl_semaphore_khr new_semaphore(struct side side);
cl_semaphore_khr new_semaphore_with(cl_context context, const char *situation, const cl_properties *properties);

/* Checks that creation fails with one of two codes and gives NULL. Yields the code. */
cl_int check_creation_refused(const struct rule *rule, const char *situation, cl_context context,
                              const cl_properties *properties, cl_int code, cl_int other_code);

/* A wait or a signal of one semaphore, which must outlast the call that enqueues it. */
struct command wait_for(struct side side, const cl_semaphore_khr *semaphore);
struct command signal_of(struct side side, const cl_semaphore_khr *semaphore);

/* UINT64_MAX if the query fails. */
cl_ulong payload_of(cl_semaphore_khr semaphore);
const char *payload_text(cl_ulong payload);
bool check_payload(const struct rule *rule, const char *subject, const char *situation, cl_semaphore_khr semaphore,
                   cl_ulong expected);
/* Whether the payload query follows an ordinary semaphore, so that it can stand witness for other rules. */
bool payload_is_reliable(struct side side);
/* The same, and it goes back to 0 after a wait. */
bool payload_is_reset(struct side side);

#endif
