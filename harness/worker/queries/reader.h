/* The one reader of queries. */
#ifndef CLCONFORM_WORKER_READER_H
#define CLCONFORM_WORKER_READER_H

#include "records.h"

/* One guarded call, live or replayed. The caller has begun an isolated step. */
struct observation observe_unguarded(const struct full_record *record, cl_uint query, struct query_call call);

/* Reads and validates the answer if that is not done yet. It blocks no test and records nothing. */
const struct cached_answer *read_answer(const struct record *record, cl_uint query);
/* The same for an answer that the test itself uses, which a reproducer must then look at too. */
const struct cached_answer *use_answer(const struct record *record, cl_uint query);
/* read_answer() for an answer that others are judged by: where a capture lacks it, the test is cut short. */
const struct cached_answer *read_premise(const struct record *record, cl_uint query);
/* Its string, or NULL unless it is usable. */
const char *usable_string(const struct record *record, cl_uint query);
/* Its value, or 0 unless it is usable. */
cl_ulong usable_number(const struct record *record, cl_uint query);
/* Reports what is wrong with an answer. Unless it is known to be empty, that blocks the test, or lets it skip if the
   requirement is unclear. */
void report_unusable(const struct record *record, cl_uint query, enum requirement requirement);

/* Tells the baseline that the answer breaks none of the reader's rules. */
void report_usable(const struct record *record, cl_uint query);

#endif
