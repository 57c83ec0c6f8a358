/* What the tests of buffers, images, pipes and SVM have in common. */
#ifndef DEVICE_INFO_MEMORY_OBJECTS_H
#define DEVICE_INFO_MEMORY_OBJECTS_H

#include "testlib.h"

#define KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/* No version or extension has these. */
#define UNKNOWN_FLAG ((cl_bitfield)1 << 60)
enum { UNKNOWN_TOKEN = 0x0BAD };

#define HAS_VERSION(env, major, minor) (device_version((env).device) >= OPENCL_VERSION(major, minor))

DECLARE_RULE(buffer_created);
DECLARE_RULE(image_created);
DECLARE_RULE(svm_allocated);
DECLARE_RULE(memory_errors_unclear);
/* The rule, or the warning memory_errors_unclear where the device is older than the text that lists the error. */
const struct rule *listed_since(struct test_env env, cl_version version, const struct rule *rule);

/* The outcome of a call that returns an object and stores its code in `error`. */
#define CREATED(object, call, error) ((error) = NO_CODE_STORED, (object) = (call), creation_outcome(object, error))
struct test_outcome creation_outcome(const void *object, cl_int error);
/* The same for a call with NULL as its errcode_ret. */
struct test_outcome is_an_object(const void *object);

size_t sub_buffer_alignment(struct test_env env); /* in bytes */
/* Aligned for any type, and holding a pattern. */
unsigned char *new_host_memory(size_t size, cl_uint seed);
/* It gets host memory if the flags ask for some. `host` may be NULL. */
struct test_outcome new_buffer_with(struct test_env env, cl_mem_flags flags, size_t size, cl_mem *buffer, void **host);
struct test_outcome new_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_region region, cl_mem *part);
/* What an object that is made from another takes from its flags. */
cl_mem_flags inherited_flags(cl_mem_flags parent, cl_mem_flags own);

struct test_outcome needs_svm(struct test_env *env);
struct test_outcome needs_pipes(struct test_env *env);

/* What clGetMemObjectInfo must say of an object that is new and not mapped. */
struct mem_facts {
    const char *kind;      /* joins the subject of a wrong value */
    const char *situation; /* how it was made */
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_mem_flags optional_flags; /* defaults and inherited ones that the query need not show */
    size_t size;                 /* of an image or a pipe, the least */
    void *host;                  /* that it, or the buffer behind it, was made with */
    cl_mem parent;
    size_t offset;
    bool uses_svm;
    bool has_empty_properties; /* it was given a list with only the terminator */
};

struct info_source mem_info_source(cl_device_id device, cl_mem object, const char *kind, const char *situation);
void check_mem_info(struct test_env env, cl_mem object, struct mem_facts facts);
void check_mem_flags(struct test_env env, cl_mem object, struct mem_facts facts);

/* Flags that every creating function refuses. */
struct bad_flags {
    const char *part; /* of the subject */
    const char *situation;
    cl_mem_flags flags;
    bool with_host_pointer;
    cl_int error;
};
enum { BAD_FLAGS_COUNT = 12 };
extern const struct bad_flags bad_memory_flags[BAD_FLAGS_COUNT];

/* Flags that an object cannot have when it is made from another. */
struct bad_child_flags {
    const char *part;
    cl_mem_flags parent;
    cl_mem_flags child;
};
enum { BAD_CHILD_FLAGS_COUNT = 11 };
extern const struct bad_child_flags bad_child_flags[BAD_CHILD_FLAGS_COUNT];

/* Whether the device's version has all of them. */
bool knows_flags(struct test_env env, cl_mem_flags flags);
const char *flags_text(cl_mem_flags flags);

#endif
