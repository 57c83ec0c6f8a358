/* Calls on a live driver. From capturing_begin() on, the supervisor is told what each did, for a capture. */
#ifndef CLCONFORM_WORKER_CAPTURING_H
#define CLCONFORM_WORKER_CAPTURING_H

#include "records.h"

void capturing_begin(void);
/* An earlier worker was lost in this call. */
void capturing_avoid(const struct message *setting);
void capturing_enter_exit(void);

/* One guarded query, on any handle. The guard behind the buffer is longer by `whole_answer`. */
struct observation observe_driver(const struct record *record, cl_uint query, struct query_call call,
                                  size_t whole_answer);
/* Whether a capture is being made, and does not hold this call yet. */
bool capture_lacks(const struct record *record, cl_uint query, struct query_call call);

#endif
