/* The worker's own use of facts. Tests have clconform/record.h. */
#ifndef CLCONFORM_WORKER_FACTS_H
#define CLCONFORM_WORKER_FACTS_H

#include "records.h"

/* record_requirement() that blocks nothing. `hinges_on` is set to a query whose unusable answer leaves it open, or 0.
 */
enum requirement quiet_requirement(const struct record *record, const struct query *query, cl_uint *hinges_on);

/* Tells the wrappers which extensions the platform or device under test has. It blocks nothing. */
void prepare_wrappers(const struct record *record);

#endif
