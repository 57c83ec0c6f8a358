#include "statements.h"

#include <string.h>

/* A line's words: `zero` and the size of a work-group; `cell` for each work-group; then `got` and the complement of
   `want` for each work-item, so that words never written do not agree. */
enum { SIZE_AT = 1, GROUPS_AT = 2, CELL_WORDS = 32 };

struct test_outcome got_equals_want(MAYBE_UNUSED struct test_env env, const struct line *line)
{
    const struct probe *probe = &line->probe;
    size_t groups = probe->input[GROUPS_AT];
    size_t items = probe->words[SIZE_AT];
    size_t results_at = CELL_WORDS * (1 + groups);
    if (items == 0 || items > (probe->word_count - results_at) / (2 * groups))
        return WRONG("the kernel saw a work-group of %zu", items);
    for (size_t item = 0; item < items * groups; item++) {
        const cl_uint *result = probe->words + results_at + 2 * item;
        if (result[0] != ~result[1])
            return WRONG_BYTES(result, &(cl_uint){ ~result[1] }, sizeof *result, "0x%X, not 0x%X%s", result[0],
                               ~result[1], items > 1 ? text(" in work-item %zu of %zu", item % items, items) : "");
    }
    return OUTCOME_OK;
}

size_t add_statements(struct line_list *lines, cl_device_id device, struct row_list rows,
                      const struct probe_batch *batch)
{
    size_t groups = batch->work_groups ? batch->work_groups : 1;
    size_t results_at = CELL_WORDS * (1 + groups);
    size_t word_count = results_at + 2 * groups * batch->work_items;
    cl_uint *input = scratch(word_count * sizeof *input);
    input[GROUPS_AT] = (cl_uint)groups;

    size_t first = add_lines(lines, device, rows);
    for (size_t i = first; i < lines->count; i++) {
        struct line *line = &lines->items[i];
        struct probe *probe = &line->probe;
        line->judge = got_equals_want;
        line->expected = text("the wanted result from: %s", probe->name);
        probe->word_count = word_count;
        probe->input = input;
        probe->body = text("global uint *cell = out + %d * (1 + get_group_id(0)), "
                           "*results = out + %zu + 2 * get_global_id(0);\n"
                           "local uint *slot = shared;\n"
                           "uint zero = out[0], got = 0, want = 1;\n"
                           "%s\n"
                           "results[0] = got; results[1] = ~want;\n"
                           "if (get_global_id(0) == 0) out[%d] = get_local_size(0);",
                           CELL_WORDS, results_at, probe->name, SIZE_AT);
        if (line->aside && strchr(line->aside, ';'))
            probe->declarations = text("%s%s", probe->declarations, line->aside);
    }
    return first;
}
