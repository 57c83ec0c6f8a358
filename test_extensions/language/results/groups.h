/* Calls that the work-items of a work-group or a sub-group make together.

   Each work-group of the batch is a round, with inputs of its own. How a work-group is divided is taken from inside
   each kernel, never from a query. The prologue defines `item`; `size` and `most`, which are the size of the item's
   group and the largest such size; `group`; and `place`, which holds those and the item's lane. */
#ifndef CLCONFORM_LANGUAGE_GROUPS_H
#define CLCONFORM_LANGUAGE_GROUPS_H

#include "calls.h"

enum {
    ROUNDS = 8,
    MOST_LANES = 128,
    UNEVEN_WORK_ITEMS = 70, /* whole sub-groups of any size up to 64, and for most sizes a partial one after them */
};

#define NO_SUB_GROUPS "the device has no sub-groups in OpenCL C"
#define DIVERGENT "divergent"

struct group {
    unsigned round;
    unsigned id;
    unsigned count; /* of the groups in its work-group */
    unsigned size;
    unsigned most;
    size_t items[MOST_LANES]; /* by lane */
};

/* Gives OUTCOME_SKIPPED where nothing is defined for this group. */
typedef struct test_outcome group_judge(const struct call *call, const struct group *group);

struct probe_batch work_group_batch(const char *name, size_t work_items);
struct probe_batch sub_group_batch(const char *name, size_t work_items);

/* Adds a line for each signature. `variant` may be NULL; with DIVERGENT, only some work-items make the call, as they
   always do for the non-uniform and clustered extensions. */
void add_group_calls(struct line_list *lines, struct test_env env, struct row_list rows,
                     const struct probe_batch *batch, const char *variant);

/* For the two kinds of call below. Its first operand holds the places. */
struct call *new_group_call(struct line *line, cl_device_id device, const struct probe_batch *batch);
void finish_group_call(struct line *line, const char *body,
                       struct test_outcome (*judge)(struct test_env env, const struct line *line));
struct test_outcome judge_each_group(const struct call *call, group_judge *judge);
/* Adds where in its group a failure was. */
struct test_outcome in_lane(struct test_outcome outcome, const struct group *group, unsigned lane);

/* Collective functions, votes, ballots, shuffles and the work-item functions of sub-groups. With `divergent`, only some
   work-items make the call. */
void prepare_collective(struct line *line, cl_device_id device, const struct probe_batch *batch, bool divergent);
/* Intel's block reads and writes. */
void prepare_block(struct line *line, struct test_env env, const struct probe_batch *batch);
size_t block_shared_words(size_t work_items);

#endif
