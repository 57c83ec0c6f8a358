/* The last job of a capture. */
#ifndef CLCONFORM_WORKER_CAPTURE_JOB_H
#define CLCONFORM_WORKER_CAPTURE_JOB_H

#include "records.h"

/* Makes the calls that no test has made yet, and that a replay with a baseline or by a later release may need. */
void capture_the_rest(const struct full_record *record);

#endif
