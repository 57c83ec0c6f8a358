/* The checks whose passes the supervisor wants to hear of, to tell which entries of a baseline are fixed. */
#ifndef CLCONFORM_WATCHED_H
#define CLCONFORM_WATCHED_H

#include "clconform/declare.h"

/* Until the first call, all are watched. From then on, only those that a call has named. `start` holds no colon. */
void watch_passes(const char *id, const char *start);
bool pass_is_watched(const struct rule *rule, const char *subject);

#endif
