/* Whether a changed answer takes something away from programs, which is a regression for `diff --strict`. */
#ifndef CLCONFORM_LOSSES_H
#define CLCONFORM_LOSSES_H

#include "clconform/registry.h"

#include <jansson.h>

enum loss_kind { NOTHING_LOST, LOST_CAPABILITY, LOWERED_LIMIT };

/* The answers are as a result stores them, and NULL where there is none. */
enum loss_kind loss_between(const struct query *query, const json_t *before, const json_t *after);

/* Of the first "1.2" or "1.2.3" in each text. */
bool version_is_lower(const char *before, const char *after);

#endif
