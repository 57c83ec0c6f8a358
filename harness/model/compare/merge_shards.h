/* Joining the shards of one platform. */
#ifndef CLCONFORM_MERGE_SHARDS_H
#define CLCONFORM_MERGE_SHARDS_H

#include "run.h"

/* Equal for platforms with the same driver and the same devices. The caller frees it. */
char *platform_fingerprint(const struct target *platform);

/* Moves the cases of one platform and its devices to another of the same fingerprint. */
void absorb_shard(struct target *into, struct target *from);

#endif
