/* Cleaning up after a test. */
#ifndef CLCONFORM_WORKER_RELEASE_H
#define CLCONFORM_WORKER_RELEASE_H

#include "clconform/opencl.h"

/* Steps 1 to 3 of clconform/cleanup.h. `queue` is the harness's own, or NULL. */
void release_owned(cl_command_queue queue);

#endif
