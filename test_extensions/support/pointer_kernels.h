/* Kernels that show what became of a raw pointer. They stand in one program, which a worker builds only once. */
#ifndef CLCONFORM_POINTER_KERNELS_H
#define CLCONFORM_POINTER_KERNELS_H

#include "testlib.h"

/* use_pointers(global uint *report, global uint *data, constant uint *mask, uint number), with `mask` set to a buffer
   that holds all ones and `number` to 0. The caller sets `data`. */
enum { DATA_INDEX = 1, MASK_INDEX, NUMBER_INDEX, POINTER_KERNEL_ARGUMENTS };
struct test_outcome new_pointer_kernel(struct test_env env, cl_kernel *kernel);

/* Fails unless `data` is that address. Nothing is read there. */
struct test_outcome kernel_sees_address(struct test_env env, cl_kernel kernel, cl_ulong address);
/* These flip the bits of `*mask` in one word: that at `data`, or that at an address which is no argument. */
struct test_outcome flip_data(struct test_env env, cl_kernel kernel);
struct test_outcome flip_indirectly(struct test_env env, cl_kernel kernel, cl_ulong address);
/* flip_data() as a command that is not yet enqueued. */
struct test_outcome new_data_flip(struct test_env env, cl_kernel kernel, struct work *work);

#endif
