/* Memory that commands read and write, beside the host's own record of what it must hold. */
#ifndef DEVICE_INFO_STORES_H
#define DEVICE_INFO_STORES_H

#include "images/image_requests.h"

enum store_class { NO_STORE, HOST_MEMORY, BUFFER, IMAGE, SVM };

/* Of all but images. It is odd, and has room for a small image of the largest pixels. */
enum { STORE_SIZE = 2307 };

struct store_kind {
    enum store_class class;
    const char *name;        /* for a subject; NULL for the plain kind of its class */
    cl_mem_flags flags;      /* it is copied from host memory, unless they have CL_MEM_USE_HOST_PTR */
    cl_mem_object_type type; /* of an image */
    cl_image_format format;  /* PLAIN_FORMAT if it is zeroed */
    size_t size;             /* of a buffer; STORE_SIZE if it is 0 */
    bool padded;             /* the rows and slices of an image in host memory */
    bool unaligned;          /* the host memory of a buffer */
    bool in_buffer;          /* an image or a sub-buffer, whose parent gets the flags */
    bool in_sub_buffer;      /* an image */
    bool from_system;        /* SVM from the C library */
};

struct store {
    struct store_kind kind;
    cl_mem object;
    unsigned char *address; /* of host memory or SVM, or the host memory that the object uses */
    size_t pixel_size;      /* 1 for all but images */
    size_t extent[3];
    struct strides strides; /* of `address` and `expected` */
    unsigned char *expected;
    size_t size;

    /* The outermost buffer that it lies in. `expected` points into `parent_expected`. */
    cl_mem parent;
    unsigned char *parent_expected;
    size_t parent_size;
};

#define SUB_BUFFER_KIND ((struct store_kind){ BUFFER, "sub_buffer", .in_buffer = true })
struct store_kind image_kind(cl_mem_object_type type);
/* Whether the device's version, formats and capabilities promise it. */
bool has_store_kind(struct test_env env, struct store_kind kind);
const char *store_text(struct store_kind kind); /* "a buffer with CL_MEM_USE_HOST_PTR" */

/* Gives a store that holds a pattern. NULL if the device lacks the kind, or after the finding that it cannot be made
   or read. */
struct store *new_store(struct test_env env, struct store_kind kind);
/* Another sub-buffer of the same parent, which begins `offset` bytes after `first`. */
struct test_outcome new_sibling(const struct store *first, size_t offset, size_t size, struct store **sibling);

/* Compares all of it, and all of its parent, behind the queue's earlier commands. */
struct test_outcome store_is_right(struct test_env env, const struct store *store, const char *what);
/* Gives it another pattern by a command, so that a copy in host memory is out of date. */
struct test_outcome rewrite_store(struct test_env env, struct store *store);

/* Rows of `box[0]` bytes. */
void copy_box(unsigned char *to, struct strides to_strides, const unsigned char *from, struct strides from_strides,
              const size_t box[3]);
struct test_outcome same_box(const unsigned char *expected, struct strides expected_strides, const unsigned char *seen,
                             struct strides seen_strides, const size_t box[3], const char *what);

#endif
