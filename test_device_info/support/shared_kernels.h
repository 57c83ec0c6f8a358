/* Small kernels that several tests use. They stand in two programs, each of which a worker builds only once.
   Their first parameter is a buffer of words in the device's byte order; shared_kernels.c says what each holds. */
#ifndef CLCONFORM_SHARED_KERNELS_H
#define CLCONFORM_SHARED_KERNELS_H

#include "claims.h"

/* Each gives whether the kernel is there. If not, that has its finding. */
bool plain_kernel(struct test_env env, const char *name, cl_kernel *kernel);
bool image_kernel(struct test_env env, const char *name, cl_kernel *kernel);

#endif
