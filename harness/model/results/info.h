/* A target's answers, as a result stores them. */
#ifndef CLCONFORM_INFO_H
#define CLCONFORM_INFO_H

#include "clconform/registry.h"
#include "run.h"

void target_set_answer(struct target *target, const struct query *query, const void *bytes, size_t size);
void target_set_refusal(struct target *target, const struct query *query, const char *why);
/* Of several lists for one use, it keeps the first. */
void target_set_image_formats(struct target *device, const char *use, const char *formats);

/* A stored answer that is text; else "". */
const char *target_text(const struct target *target, const char *query_name);
/* The same, cut as a target's name and version are. The caller frees it. */
char *copy_identity(const struct target *target, const char *query_name);

/* Adds a stored answer as people read it. */
void describe_info_value(struct buffer *out, const json_t *value);
/* Adds the target's answer, or why it has none. Gives false if it was not asked. */
bool describe_stored_answer(struct buffer *out, const struct target *target, const char *query_name);

#endif
