/* Telling the supervisor what each call did, for a capture. Until capturing_begin(), all of this does nothing. */
#ifndef CLCONFORM_CAPTURING_H
#define CLCONFORM_CAPTURING_H

#include "os.h"
#include "records.h"

void capturing_begin(void);
/* An earlier worker was lost in this call. */
void capturing_avoid(const struct message *setting);

/* The loader's function, or one that records its calls. */
os_function capturing_function(const char *name, os_function function);

/* Around a guarded query. If the worker is lost between the two, the supervisor knows in which call. */
bool capturing_enter_query(const struct record *record, cl_uint query, struct query_call call);
void capturing_leave_query(struct observation seen);
void capturing_enter_exit(void);

/* Makes the calls that no test has made yet, and that a replay with a baseline or by a later release may need. */
void capture_the_rest(const struct full_record *record);

#endif
