/* The worker's side of clconform/system.h. */
#ifndef CLCONFORM_WORKER_SYSTEM_H
#define CLCONFORM_WORKER_SYSTEM_H

#include "clconform/system.h"

/* Runs the on_worker_end() functions, newest first. */
void run_worker_endings(void);

#endif
