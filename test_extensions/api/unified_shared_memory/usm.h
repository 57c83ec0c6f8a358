/* The kinds of allocation of cl_intel_unified_shared_memory. */
#ifndef CLCONFORM_USM_H
#define CLCONFORM_USM_H

#include "testlib.h"

#define USM "cl_intel_unified_shared_memory"
#define USM_SPEC .spec = "extension#intel/" USM ".html", .binds = USM

DECLARE_RULE(usm_errors);
DECLARE_RULE(usm_unclear);

/* The kinds before USM_MALLOC come from the extension's functions. */
enum usm_kind { USM_HOST, USM_DEVICE, USM_SHARED, USM_SHARED_BY_ALL, USM_MALLOC, USM_KIND_COUNT };

struct usm_traits {
    const char *word; /* for ids */
    const char *name;
    const char *function;
    cl_unified_shared_memory_type_intel type;
    cl_device_info capabilities;
    bool has_device;
};
extern const struct usm_traits usm_traits[USM_KIND_COUNT];

/* Whether the device's kernels and fills can reach that kind. */
bool can_access(cl_device_id device, enum usm_kind kind);
/* FUNCTION:part, where the two uses of clSharedMemAllocINTEL differ. */
const char *allocator_subject(enum usm_kind kind, const char *part);
bool has_usm_revision(cl_device_id device, unsigned minor);

struct usm_request {
    size_t size;
    cl_uint alignment;
    const cl_mem_properties_intel *properties;
};
void *usm_allocate(struct test_env env, enum usm_kind kind, struct usm_request request, cl_int *error);

/* An allocation of BLOCK_SIZE bytes, and what it ought to hold. */
enum { BLOCK_SIZE = 1024 };
struct block {
    enum usm_kind kind;
    unsigned char *address;
    unsigned char *expected;
};
/* Its contents differ for each seed. */
struct test_outcome new_block(struct test_env env, enum usm_kind kind, cl_uint seed, struct block *block);
/* Waits for the queue first. */
struct test_outcome block_is_as_expected(struct test_env env, struct block block);

#endif
