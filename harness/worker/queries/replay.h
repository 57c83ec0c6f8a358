/* A capture in the place of the loader and the drivers. */
#ifndef CLCONFORM_REPLAY_H
#define CLCONFORM_REPLAY_H

#include "records.h"

/* The text comes in parts, from the supervisor, which has checked it. */
void replay_receive(const struct message *setting);
bool is_replay(void);

/* Where the capture lacks a call, the error is CL_BLOCKED and the test is skipped. Where the call crashed or hung, the
   worker ends and the supervisor records the same loss. */
struct observation replay_query(const struct record *record, cl_uint query, struct query_call call);
void replay_exit(void);

#endif
