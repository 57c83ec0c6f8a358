#include "groups.h"

#include <string.h>

/* Calls by only some work-items, and calls with halves, are where compilers crash. */
enum { DIVERGENT_PROGRAM = 1, HALF_PROGRAM = 2 };

void add_group_calls(struct line_list *lines, struct test_env env, struct row_list rows,
                     const struct probe_batch *batch, const char *variant)
{
    for (size_t i = add_lines(lines, env.device, rows); i < lines->count; i++) {
        struct line *line = &lines->items[i];
        bool diverges = (variant && strcmp(variant, DIVERGENT) == 0) || strstr(line->probe.subject, "non_uniform") ||
                        strstr(line->probe.subject, "clustered");
        line->variant = variant;
        line->program = (diverges ? DIVERGENT_PROGRAM : 0) | (strstr(line->probe.name, "half") ? HALF_PROGRAM : 0);
        if (strstr(line->signature.function, "_block_"))
            prepare_block(line, env, batch);
        else
            prepare_collective(line, env.device, batch, diverges);
    }
}
