/* Workers name a device by its index, so each must confirm that the index still leads to the device that the run named,
   and that it still claims what decides which tests run. */
#ifndef CLCONFORM_IDENTITY_H
#define CLCONFORM_IDENTITY_H

#include "records.h"

enum { MOST_IDENTIFYING = 24 };

struct identity {
    uint64_t digests[MOST_IDENTIFYING]; /* of answers; 0 for one that was not read or not usable */
    uint32_t listed_with;               /* the devices of its platform, if only its index tells it from one of them */
};

/* From the answers that have been read so far. It calls no driver. */
struct identity identity_of(const struct full_record *record);
/* NULL, or how the record differs. */
const char *identity_difference(const struct full_record *record, const struct identity *expected);

/* Tells the supervisor, which passes it on to every later worker as a setting. */
void identity_send(const struct full_record *record);
void identity_expect(const struct message *setting);
/* NULL, or how the record or its platform differs from what an earlier worker sent. */
const char *identity_confirm(const struct full_record *record);

#endif
