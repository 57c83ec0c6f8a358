/* How many workers a list of cases gets, and in which order they start. */
#ifndef CLCONFORM_SCHEDULE_H
#define CLCONFORM_SCHEDULE_H

#include "pool.h"

/* With `asked` of 0, the cores and the memory set the limit. */
struct staffing schedule_workers(const job_list *jobs, size_t asked);
/* For several workers: gives each job its class, and puts the longest first. */
void schedule_order(job_list *jobs, struct staffing *staffing, bool may_add_worker);
void schedule_shuffle(job_list *jobs, uint32_t seed, size_t repeat);

#endif
