/* Device memory of every kind, behind one pair of read and write functions. It lasts until the test ends. */
#ifndef CLCONFORM_MEMORY_H
#define CLCONFORM_MEMORY_H

#include "clconform/opencl.h"

enum memory_kind {
    MEMORY_BUFFER,            /* reached by read and write commands */
    MEMORY_BUFFER_MAPPED,     /* reached by mapping */
    MEMORY_BUFFER_ON_HOST,    /* CL_MEM_ALLOC_HOST_PTR, reached by mapping */
    MEMORY_BUFFER_OVER_HOST,  /* CL_MEM_USE_HOST_PTR, reached by mapping */
    MEMORY_SUB_BUFFER,        /* at the first origin after 0 that the device allows */
    MEMORY_SVM_COARSE_MAPPED, /* reached by mapping */
    MEMORY_SVM_COARSE_COPIED, /* reached by clEnqueueSVMMemcpy */
    MEMORY_SVM_FINE_BUFFER,   /* reached directly, as are the next two */
    MEMORY_SVM_ATOMICS,       /* a fine-grained buffer with CL_MEM_SVM_ATOMICS */
    MEMORY_SVM_FINE_SYSTEM,   /* from the C library */
    MEMORY_USM_DEVICE,        /* cl_intel_unified_shared_memory, reached by clEnqueueMemcpyINTEL */
    MEMORY_USM_HOST,          /* reached directly, as are the next two */
    MEMORY_USM_SHARED,        /* associated with the device */
    MEMORY_USM_SHARED_SYSTEM, /* from the C library */
};

struct memory {
    enum memory_kind kind;
    cl_device_id device;
    cl_command_queue queue; /* in order */
    cl_mem buffer;          /* of the buffer kinds, else NULL */
    void *address;          /* of the SVM and USM kinds, else NULL */
};

/* Whether the device's version, extensions and capability queries promise this kind. */
bool memory_kind_is_claimed(cl_device_id device, enum memory_kind kind);

/* These give the first error and record nothing. A NULL from clSVMAlloc gives CL_MEM_OBJECT_ALLOCATION_FAILURE. */
cl_int memory_create(cl_device_id device, cl_context context, cl_command_queue queue, enum memory_kind kind,
                     size_t size, struct memory *memory);
/* Both wait for the queue's earlier commands, and return when the bytes have arrived. */
cl_int memory_write(const struct memory *memory, size_t offset, const void *bytes, size_t size);
cl_int memory_read(const struct memory *memory, size_t offset, void *bytes, size_t size);
cl_int memory_set_argument(const struct memory *memory, cl_kernel kernel, cl_uint index);

/* Turns numbers from the host's byte order to the device's, or back. */
void exchange_byte_order(cl_device_id device, void *numbers, size_t number_size, size_t count);

/* Scratch memory at a multiple of `alignment`, which is not 0. */
void *aligned_scratch(size_t size, size_t alignment);

/* The names of the functions that the kinds of USM need, then NULL. */
extern const char *const usm_functions[];

#endif
