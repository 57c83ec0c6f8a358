/* The context and the queue that the harness keeps for each device. */
#ifndef CLCONFORM_CONTEXTS_H
#define CLCONFORM_CONTEXTS_H

#include "records.h"

/* Makes them on first use. Gives false, with the test blocked, if that fails. */
bool context_acquire(const struct full_record *device, cl_context *context, cl_command_queue *queue);

/* The same for a test that must have them to itself. Where they are new, it gets them to own. Where an earlier test has
   had them, it gets NULL. */
bool context_acquire_unshared(const struct full_record *device, cl_context *context, cl_command_queue *queue);

void context_release(struct place place);
void contexts_release_all(void);

#endif
