/* A party is whatever can hold one end of a shared semaphore: an OpenCL queue, Vulkan, the system's poll(), or any of
   those in another process. All take the same requests, so that one test serves every pair. */
#ifndef EXTERNAL_SEMAPHORE_PARTY_H
#define EXTERNAL_SEMAPHORE_PARTY_H

#include "semaphores.h"

DECLARE_RULE(external_semaphore_exported);
DECLARE_RULE(external_semaphore_imported);
DECLARE_RULE(sync_fd_reimported);

#define SHARING "sharing a semaphore"

enum action {
    CREATE_EXPORTABLE, /* gives `semaphore` */
    EXPORT,            /* gives `fd`; may block */
    IMPORT,            /* takes `fd`, even on failure, and gives `semaphore` */
    REIMPORT,          /* takes `fd` into `semaphore` */
    DESTROY,
    READ_PAYLOAD, /* gives `payload`, if the party has such a query */
    BEGIN_SIGNAL, /* enqueues a signal that is held back, if the party can, and gives `pending` if that call returned */
    END_SIGNAL,   /* lets it go, or signals if none was begun, and returns once the signal has run */
    AWAIT,        /* returns once a wait has run */
};

/* The OpenCL function that does it. */
const char *action_function(enum action action);

struct request {
    enum action action;
    cl_uint type;
    void *semaphore; /* the party's own, which is a cl_semaphore_khr for OpenCL */
    int fd;
    bool pending;
    cl_ulong payload;
    cl_int error; /* Vulkan's is a VkResult */
};

/* The other process has gone. */
#define PEER_LOST (-99101)

enum party_kind { OPENCL_PARTY, VULKAN_PARTY, POLLING_PARTY };

struct party {
    enum party_kind kind;
    bool is_remote; /* in another process, which serves one request at a time */
    const char *name;
    void (*perform)(const struct party *party, struct request *request);
    struct test_env env;
    void *state;
};

/* One end of a semaphore. */
struct end {
    struct party party;
    cl_uint type;
    void *semaphore;
};

/* An OpenCL party gets a queue of its own. */
struct test_outcome opencl_party(struct test_env env, const char *name, struct party *party);
struct test_outcome vulkan_party(struct test_env env, cl_uint type, bool exports, struct party *party);
struct party polling_party(void);
/* An importer of that kind in another process. */
struct test_outcome peer_party(struct test_env env, enum party_kind kind, cl_uint type, struct party *party);
/* The device itself if it exports the type, else Vulkan. */
struct test_outcome exporting_party(struct test_env env, cl_uint type, struct party *party);

/* Each skips unless the device imports or exports the type, as it says. */
struct test_outcome needs_handle_type(cl_device_id device, cl_uint type);
struct test_outcome needs_direction(cl_device_id device, cl_uint type, bool importing);

/* Begins the step that all tests share for that action, so that a driver which hangs in it costs one time-out. */
struct test_outcome begin_action(cl_uint type, enum action action);
/* Performs the action, and judges the result: the driver's failure is a finding, another's is a reason to skip. */
struct test_outcome request_of(struct end *end, enum action action, struct request *request);
struct test_outcome act(struct end *end, enum action action);
struct test_outcome judge_request(struct party party, const struct request *request);

struct test_outcome new_exportable(struct party party, cl_uint type, struct end *end);
struct test_outcome export_fd(struct end *end, int *fd);
struct test_outcome import_fd(struct party party, cl_uint type, int fd, struct end *end);
/* Exports from one end and imports into a new one. */
struct test_outcome share(struct end *from, struct party party, struct end *to);
cl_ulong payload_at(const struct end *end);
/* Gives a new semaphore, and an fd of it that a wait would not wait for. */
struct test_outcome export_after_signal(struct party exporter, cl_uint type, struct end *source, int *fd);

#endif
