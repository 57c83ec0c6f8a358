/* A target's answers, as a result stores them. */
#ifndef CLCONFORM_INFO_H
#define CLCONFORM_INFO_H

#include "clconform/registry.h"
#include "run.h"

void target_set_answer(struct target *target, const struct query *query, const void *bytes, size_t size);
void target_set_refusal(struct target *target, const struct query *query, const char *why);

/* Adds a stored answer as people read it. */
void describe_info_value(struct buffer *out, const json_t *value);

#endif
