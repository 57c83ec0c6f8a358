/* Making one run of the results of several shards and machines. */
#ifndef CLCONFORM_MERGE_H
#define CLCONFORM_MERGE_H

#include "run.h"

struct named_run {
    char *name; /* of its file, as valid UTF-8 */
    struct run run;
};

/* Fills a zeroed run from one or more inputs, and leaves them fit only to be freed. Shards of a platform with the same
   driver and devices become one platform. Whatever keeps the inputs from being whole runs is named in the gaps. */
void merge_runs(struct named_run *inputs, size_t count, struct run *merged);

#endif
