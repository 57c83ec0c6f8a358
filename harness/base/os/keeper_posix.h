/* A driver may start processes, and those may leave its process group. On Linux a keeper stands between the supervisor
   and each worker, inherits them all, and ends them with the worker or with the supervisor, however that ends. */
#ifndef CLCONFORM_KEEPER_POSIX_H
#define CLCONFORM_KEEPER_POSIX_H

#include <sys/types.h>

/* The supervisor's child becomes the keeper, and ends as the worker does. This returns in the worker. */
void keeper_fork_worker(void);
/* In the supervisor: tells a keeper to end all that it keeps, and then itself. */
void keeper_dismiss(pid_t keeper);

#endif
