/* Rows whose statements work out what they got and what they want, in the kernel. */
#ifndef CLCONFORM_LANGUAGE_STATEMENTS_H
#define CLCONFORM_LANGUAGE_STATEMENTS_H

#include "rows.h"

/* The statements set `got` and `want`, and an aside with a semicolon stands at program scope. They see `zero`, which
   the compiler cannot know, 32 words of their own for each work-group at `global uint *cell`, and `local uint *slot`,
   which all lines share. Gives the index of the first line that it added. */
size_t add_statements(struct line_list *lines, cl_device_id device, struct row_list rows,
                      const struct probe_batch *batch);

struct test_outcome got_equals_want(struct test_env env, const struct line *line);

#endif
