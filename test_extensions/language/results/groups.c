#include "groups.h"

#include <string.h>

/* A place has a byte for each of these. Work-items that a smaller work-group lacks keep NO_PLACE. */
enum field { LANE, GROUP, SIZE, MOST };
#define NO_PLACE 0xFFFFFFFFU

/* Compilers that turn barriers into loops slow down on a kernel with many. */
enum { BODIES_PER_KERNEL = 12 };

static struct probe_batch group_batch(const char *name, size_t work_items, const char *geometry)
{
    return (struct probe_batch){ .name = name,
                                 .work_items = work_items,
                                 .work_groups = ROUNDS,
                                 .bodies_per_kernel = BODIES_PER_KERNEL,
                                 .prologue = text(
                                     "uint item = get_group_id(0) * %zu + get_local_id(0), %s;\n"
                                     "uint place = min(lane, 254U) | min(group, 254U) << 8 | min(size, 254U) << 16 | "
                                     "min(most, 254U) << 24;",
                                     work_items, geometry) };
}

struct probe_batch work_group_batch(const char *name, size_t work_items)
{
    return group_batch(name, work_items, "lane = get_local_id(0), group = 0, size = get_local_size(0), most = size");
}

struct probe_batch sub_group_batch(const char *name, size_t work_items)
{
    return group_batch(name, work_items,
                       "lane = get_sub_group_local_id(), group = get_sub_group_id(), "
                       "size = get_sub_group_size(), most = get_max_sub_group_size()");
}

struct call *new_group_call(struct line *line, cl_device_id device, const struct probe_batch *batch)
{
    struct call *call = new_line_call(line, device, ROUNDS * batch->work_items);
    struct operand *places = add_operand(call, c_type_named("uint"), 0);
    memset(places->before, 0xFF, places->size);
    return call;
}

void finish_group_call(struct line *line, const char *body,
                       struct test_outcome (*judge)(struct test_env env, const struct line *line))
{
    const struct call *call = line->data;
    finish_line_call(line, text("%s = place;\n%s", operand_element(&call->operands[0]), body), judge);
}

static unsigned field_of(const struct call *call, size_t item, enum field field)
{
    return output_at(&call->operands[0], item, 0) >> 8 * field & 0xFF;
}

/* Only the line of the function that is at fault fails for a group that cannot be. The others pass it over. */
static struct test_outcome impossible(const struct call *call, const char *function, const char *seen)
{
    if (strcmp(call->signature.function, function) == 0)
        return WRONG("%s", seen);
    return UNPROVEN("nothing can be expected, as %s gives %s", function, seen);
}

static struct test_outcome find_members(const struct call *call, size_t first, size_t end, struct group *group)
{
    bool is_taken[MOST_LANES] = { false };
    group->size = 0;
    for (size_t item = first; item < end; item++)
        group->size += field_of(call, item, GROUP) == group->id;
    if (group->size == 0)
        return impossible(call, "get_sub_group_id", text("%u, and no work-item has %u", group->count - 1, group->id));
    for (size_t item = first; item < end; item++) {
        unsigned lane = field_of(call, item, LANE);
        if (field_of(call, item, GROUP) != group->id)
            continue;
        if (field_of(call, item, SIZE) != group->size)
            return impossible(call, "get_sub_group_size",
                              text("%u in a sub-group of %u", field_of(call, item, SIZE), group->size));
        if (lane >= group->size || is_taken[lane])
            return impossible(call, "get_sub_group_local_id",
                              text("%u%s in a sub-group of %u", lane, lane < group->size ? " twice" : "", group->size));
        if (field_of(call, item, MOST) != group->most || group->most < group->size)
            return impossible(call, "get_max_sub_group_size",
                              text("%u in a sub-group of %u, and %u in the first work-item", field_of(call, item, MOST),
                                   group->size, group->most));
        is_taken[lane] = true;
        group->items[lane] = item;
    }
    return OUTCOME_OK;
}

struct test_outcome judge_each_group(const struct call *call, group_judge *judge)
{
    struct test_outcome verdict = UNPROVEN("no group was large enough, or whole, to have a defined result");
    size_t room = call->items / ROUNDS;
    struct group group = { .most = field_of(call, 0, MOST) };
    for (; group.round < ROUNDS; group.round++) {
        size_t first = group.round * room;
        size_t end = first;
        for (group.count = 0; end < first + room && output_at(&call->operands[0], end, 0) != NO_PLACE; end++)
            group.count = field_of(call, end, GROUP) < group.count ? group.count : field_of(call, end, GROUP) + 1;
        if (end == first)
            return WRONG("work-group %u stored nothing", group.round);
        for (group.id = 0; group.id < group.count; group.id++) {
            struct test_outcome outcome = find_members(call, first, end, &group);
            if (outcome.kind == OUTCOME_SUCCEEDED)
                outcome = judge(call, &group);
            if (outcome.kind == OUTCOME_FAILED) {
                /* What is right depends on how the work-group was divided. */
                note_wrong_bytes((const cl_uint *)call->operands[0].stored + first, NULL,
                                 (end - first) * sizeof(cl_uint));
                return outcome;
            }
            if (outcome.kind != OUTCOME_SKIPPED && verdict.kind != OUTCOME_SUCCEEDED)
                verdict = outcome;
        }
    }
    return verdict;
}

struct test_outcome in_lane(struct test_outcome outcome, const struct group *group, unsigned lane)
{
    if (outcome.kind == OUTCOME_FAILED)
        outcome.seen = text("%s, in work-item %u of a group of %u%s", outcome.seen, lane, group->size,
                            group->size < group->most ? text(" where the largest has %u", group->most) : "");
    return outcome;
}
