/* The results of the functions of work-groups and sub-groups, in every overload. */
#include "groups.h"
#include "language/findings.h"
#include "language/overload_rows.h"
#include "language/statements.h"

/* Any of these may be called by only some work-items. Their other overloads are called by all. */
static const struct row divergent_rows[] = {
    { SUB_GROUP("ballot") "$F", "F=uint4 sub_group_ballot(int)|uint sub_group_broadcast_first(uint)|"
                                "uint sub_group_non_uniform_broadcast(uint~ uint);" },
    { SUB_GROUP("shuffle") "uint sub_group_$F(uint, uint)", "F=shuffle|shuffle_xor;" },
    { SUB_GROUP("shuffle_relative") "uint sub_group_shuffle_$F(uint, uint)", "F=up|down;" },
    { SUB_GROUP("rotate") "uint sub_group_rotate(uint, int)", "" },
};

/* Each work-item hands a number to a neighbour through local memory. Barriers around that keep the lines apart. */
#define HAND_OVER(fence, own, neighbour)                                                                \
    "barrier(CLK_LOCAL_MEM_FENCE); slot[" own "] = " own " + 7 + zero; " fence " got = slot[" neighbour \
    "]; want = " neighbour " + 7; barrier(CLK_LOCAL_MEM_FENCE);"

static const struct row sub_group_statements[] = {
    { "SUB_GROUPS: <sub_group_barrier:$N> " HAND_OVER(
          "sub_group_barrier(CLK_LOCAL_MEM_FENCE$X);", "(group * most + lane) % 128",
          "(group * most + (lane + 1) % min(size, (uint)get_local_size(0) - group * most)) % 128"),
      "N,X=flags,|flags-scope,~ memory_scope_sub_group;" },
};

static const struct row work_group_statements[] = {
    { "cl_intel_split_work_group_barrier $V: <intel_work_group_barrier_wait:$N> " HAND_OVER(
          "intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE$X); "
          "intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE$X);",
          "lane", "(lane + 1) % size"),
      "N,X,V=flags,,|flags-scope,~ memory_scope_work_group,CL_VERSION_2_0;" },
};

static void add_work_group_extensions(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_work_group_uniform_arithmetic cl_intel_split_work_group_barrier", " ");
}

TEST(language_work_groups, .setup = needs_compiler, .cost = 6, .exercises = add_work_group_extensions,
     .summary = "Every collective function of work-groups gives the specified result, for each type")
{
    struct probe_batch batch = work_group_batch("work_groups", UNEVEN_WORK_ITEMS);
    struct line_list lines = { 0 };
    add_group_calls(&lines, test_env, work_group_rows, &batch, NULL);
    add_statements(&lines, device, ROWS(work_group_statements), &batch);
    if (lines.count == 0)
        return skip_test("the device has no collective functions for work-groups");
    check_lines(test_env, lines, batch);
    return TEST_PASS;
}

static void add_sub_group_extensions(struct name_set *extensions)
{
    add_claimed_extensions(extensions, "cl_khr_subgroups", "cl_khr_subgroup_rotate");
    add_claimed_extensions(extensions, "cl_intel_subgroups", "cl_intel_subgroups");
}

TEST(
    language_sub_groups, .setup = needs_compiler, .cost = 14, .exercises = add_sub_group_extensions,
    .summary =
        "Every function of sub-groups and their Khronos extensions gives the specified result, for each type and width")
{
    struct probe_batch batch = sub_group_batch("sub_groups", UNEVEN_WORK_ITEMS);
    struct line_list lines = { 0 };
    add_group_calls(&lines, test_env, sub_group_rows, &batch, NULL);
    add_group_calls(&lines, test_env, ROWS(divergent_rows), &batch, DIVERGENT);
    add_statements(&lines, device, ROWS(sub_group_statements), &batch);
    if (lines.count == 0)
        return skip_test(NO_SUB_GROUPS);
    check_lines(test_env, lines, batch);
    return TEST_PASS;
}
