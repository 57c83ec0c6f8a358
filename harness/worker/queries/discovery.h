/* Finding the platforms and their devices, each when it is first needed. */
#ifndef CLCONFORM_DISCOVERY_H
#define CLCONFORM_DISCOVERY_H

#include "records.h"

/* Sends every platform and device to the supervisor, with the answers that select it. */
void discover_all(void);
/* Makes the calls that a loader may make as it starts, and reports nothing but a failure. */
void load_drivers(void);

/* NULL, with the running test blocked, if this process cannot reach it. */
struct full_record *discover_place(struct place place);

/* Sends the answer to every query that the platform or device has to answer. Gives false if this is a replay, and the
   capture lacks most of them. */
bool describe_record(const struct full_record *record);

void discovery_give_up(struct place place);

#endif
