/* A case that is done as several jobs, which may run side by side: its parts, or builds ahead of it. */
#ifndef CLCONFORM_SPLIT_H
#define CLCONFORM_SPLIT_H

#include "task.h"

struct split_cases {
    job_list jobs;
    ARRAY_OF(struct split *) splits;
};

/* The jobs of these cases, in their order. */
struct split_cases split_cases(const job_list *cases, size_t workers);
/* What a case has found is kept, even if the run ended before its last job. */
void split_cases_free(struct split_cases *cases, struct run *run);

/* The rest are for a job with a `split`. */

void split_begin_try(const struct pool_job *job);
/* Gives true if it has taken the event. A case tells what it found in the order of its parts, however they ran. */
bool split_holds_back(const struct pool_job *job, const struct message *event);
/* Gives true after the last part, and then the ending and the reason of the whole case. */
bool split_end_part(const struct pool_job *job, struct run *run, enum ending *ending, const char **reason);

/* Once a build ahead has lost its worker, the others are left out: the case itself will meet the same. */
void split_stop_building_ahead(const struct pool_job *job);
bool split_has_stopped(const struct pool_job *job);
/* Gives true after the last build ahead, and then the case itself, which inherits the doubts of those. */
bool split_end_build(struct task *build, struct task *whole);

#endif
