/* A party is whatever can hold one end of a shared semaphore: an OpenCL queue, Vulkan, the system's poll(), or any of
   those in another process. All take the same requests, so that one test serves every pair. */
#ifndef EXTERNAL_SEMAPHORE_PARTY_H
#define EXTERNAL_SEMAPHORE_PARTY_H

#include "semaphores.h"

DECLARE_RULE(external_semaphore_exported);
DECLARE_RULE(external_semaphore_imported);
DECLARE_RULE(sync_fd_reimported);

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

struct request {
    enum action action;
    cl_uint type;
    uint64_t semaphore;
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
    void (*perform)(struct party *party, struct request *request);
    struct side side;
    void *state;
};

/* One end of a semaphore. */
struct end {
    struct party *party;
    cl_uint type;
    uint64_t semaphore;
};

/* Each gives TEST_PASS, or what the test should return. An OpenCL party gets a queue of its own. */
int opencl_party(struct side side, const char *name, struct party **party);
int vulkan_party(struct side side, cl_uint type, bool exports, struct party **party);
int polling_party(struct party **party);
/* An importer of that kind in another process. */
int peer_party(struct side side, enum party_kind kind, cl_uint type, struct party **party);
/* The device itself if it exports the type, else Vulkan. */
int exporting_party(struct side side, cl_uint type, struct party **party);

/* Skips unless the device imports or exports the type, and loads the functions for it. */
int prepare_handle_type(struct side side, cl_uint type);

/* Performs the action, and judges the result: the driver's failure is a finding, another's is a reason to skip. */
int request_of(struct end *end, enum action action, struct request *request);
int act(struct end *end, enum action action);
int judge_request(const struct party *party, const struct request *request);

int new_exportable(struct party *party, cl_uint type, struct end *end);
int export_fd(struct end *end, int *fd);
int import_fd(struct party *party, cl_uint type, int fd, struct end *end);
/* Exports from one end and imports into a new one. */
int share(struct end *from, struct party *party, struct end *to);
int signal_now(struct end *end);
/* UINT64_MAX if there is none. */
cl_ulong payload_at(const struct end *end);
/* Gives a new semaphore, and an fd of it that a wait would not wait for. */
int export_after_signal(struct party *exporter, cl_uint type, struct end *source, int *fd);

cl_semaphore_khr opencl_semaphore(struct end end);

#endif
