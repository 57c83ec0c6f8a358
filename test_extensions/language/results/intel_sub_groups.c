/* The results of the functions of Intel's sub-group extensions, in every overload. */
#include "groups.h"
#include "language/findings.h"
#include "language/overload_rows.h"
#include "language/statements.h"

#include <string.h>

RULE(sub_group_size_listed, .level = MUST, .spec = "extension#intel/cl_intel_required_subgroup_size.html",
     .text = "CL_DEVICE_SUB_GROUP_SIZES_INTEL lists sizes that a sub-group can have, so at least one, and never 0.");

/* T and U are a signed and an unsigned type, S is their suffix, and W their extension. */
#define NARROW "T,U,S,W=short,ushort,_us,cl_intel_subgroups_short|char,uchar,_uc,cl_intel_subgroups_char;"
#define SHUFFLES "F,X=shuffle,|shuffle_xor,|shuffle_down,$K$N~ |shuffle_up,$K$N~ ;"
#define INTEL_SHUFFLE "$K$N intel_sub_group_$F($K$N, $Xuint)"

static const struct row intel_rows[] = {
    { "cl_intel_subgroups: " INTEL_SHUFFLE, SHUFFLES "K=uint|int|float;" WIDTHS },
    { "cl_intel_subgroups: " INTEL_SHUFFLE, SHUFFLES "K=long|ulong|double|half;N=;" },
    { "$W: " INTEL_SHUFFLE, SHUFFLES "K=$T|$U;" NARROW "N=|2|4|8|16;" },
    { "cl_intel_subgroups_short: " INTEL_SHUFFLE, SHUFFLES "K=short|ushort;N=3;" },
    { "$W: $K intel_sub_group_broadcast($K, uint)", "K=$T|$U;" NARROW },
    { "$W: $K intel_sub_group_$G_$F($K)", GATHERS "F=add|min|max;K=$T|$U;" NARROW },
};

/* L is a place to read from, and M one to write to. */
#define READ_AND_WRITE "F=$U$N intel_sub_group_block_read$S$N($L)|void intel_sub_group_block_write$S$N($M~ $U$N);"
#define GLOBAL_ "const global $U*,global $U*,"
#define IMAGE_ "read_only image2d_t~ int2,write_only image2d_t~ int2,"
#define LOCAL_ "const local $U*,local $U*,cl_intel_subgroup_local_block_io"
#define BLOCK_PLACES "L,M,V=" GLOBAL_ "|" IMAGE_ "|" LOCAL_ ";"
#define BLOCK_WIDTHS "N=|2|4|8;"

static const struct row block_rows[] = {
    { "cl_intel_subgroups $V: $F", READ_AND_WRITE BLOCK_PLACES "U,S=uint,;" BLOCK_WIDTHS },
    { "$W $V: $F", READ_AND_WRITE BLOCK_PLACES NARROW "N=|2|4|8|16;" },
    { "cl_intel_subgroups_long $V: $F", READ_AND_WRITE BLOCK_PLACES "U,S=ulong,_ul;" BLOCK_WIDTHS },
    { "$V: $F", READ_AND_WRITE "L,M,V=" LOCAL_ ";U,S=uint,_ui;" BLOCK_WIDTHS },
};

/* Each of three extensions adds these. */
#define ALIASES(extension)                                                                         \
    {                                                                                              \
        extension ": $F", READ_AND_WRITE "L,M,V=" GLOBAL_ "|" IMAGE_ ";U,S=uint,_ui;" BLOCK_WIDTHS \
    }
static const struct row alias_rows[] = {
    ALIASES("cl_intel_subgroups_short"),
    ALIASES("cl_intel_subgroups_char"),
    ALIASES("cl_intel_subgroups_long"),
};

static const struct row divergent_rows[] = {
    { "cl_intel_subgroups: " INTEL_SHUFFLE, SHUFFLES "K,N=uint,;" },
};

/* The whole sub-groups make these calls, and a partial one after them does not. */
static const struct row partial_block_rows[] = {
    { "cl_intel_subgroups $V: $F", READ_AND_WRITE BLOCK_PLACES "U,S,N=uint,,2;" },
};

static const struct row prefetches[] = {
    { "cl_intel_subgroup_buffer_prefetch: <intel_sub_group_block_prefetch$S$N> *results = 7; "
      "if (size == most) intel_sub_group_block_prefetch$S$N((const global $U *)out); got = *results; want = 7;",
      "U,S,N=uchar,_uc,16|ushort,_us,16|uchar,_uc,$M|ushort,_us,$M|uint,_ui,$M|ulong,_ul,$M;M=|2|4|8;" },
};

static void add_narrow_extensions(struct name_set *extensions)
{
    add_claimed_extensions(extensions, "cl_intel_subgroups", "cl_intel_subgroups_char");
}

TEST(language_intel_sub_groups, .needs = "cl_intel_subgroups", .setup = needs_compiler, .cost = 10,
     .exercises = add_narrow_extensions,
     .summary = "Every shuffle, reduction and scan of cl_intel_subgroups and its kin gives the specified result")
{
    struct probe_batch batch = sub_group_batch("intel_sub_groups", UNEVEN_WORK_ITEMS);
    struct line_list lines = { 0 };
    add_group_calls(&lines, test_env, ROWS(intel_rows), &batch, NULL);
    add_group_calls(&lines, test_env, ROWS(divergent_rows), &batch, DIVERGENT);
    if (lines.count == 0)
        return skip_test(NO_SUB_GROUPS);
    check_lines(test_env, lines, batch);
    return TEST_PASS;
}

static struct probe_batch block_batch(cl_device_id device, const char *name, size_t work_items)
{
    struct probe_batch batch = sub_group_batch(name, work_items);
    if (device_has_extension(device, "cl_intel_subgroup_local_block_io"))
        batch.shared_words = block_shared_words(work_items);
    return batch;
}

static bool has_succeeded(struct line_list lines, const char *signature)
{
    for (size_t i = 0; i < lines.count; i++) {
        if (strcmp(lines.items[i].probe.name, signature) == 0)
            return lines.items[i].result.kind == OUTCOME_SUCCEEDED;
    }
    return false;
}

static void add_block_extensions(struct name_set *extensions)
{
    add_claimed_extensions(extensions, "cl_intel_subgroups", "cl_intel_subgroup_buffer_prefetch");
}

TEST(
    language_intel_blocks, .needs = "cl_intel_subgroups", .setup = needs_compiler, .cost = 8,
    .exercises = add_block_extensions,
    .summary = "Block reads and writes of each type and width move the right data, in buffers, images and local memory")
{
    struct probe_batch whole = block_batch(device, "blocks", MOST_LANES / 2);
    struct line_list lines = { 0 };
    add_group_calls(&lines, test_env, ROWS(block_rows), &whole, NULL);
    for (size_t i = 0, count = lines.count; i < ARRAY_COUNT(alias_rows) && lines.count == count; i++)
        add_group_calls(&lines, test_env, (struct row_list){ &alias_rows[i], 1 }, &whole, NULL);
    add_statements(&lines, device, ROWS(prefetches), &whole);
    if (lines.count == 0)
        return skip_test(NO_SUB_GROUPS);
    check_lines(test_env, lines, whole);

    struct probe_batch uneven = block_batch(device, "partial_blocks", UNEVEN_WORK_ITEMS);
    struct line_list partial = { 0 };
    add_group_calls(&partial, test_env, ROWS(partial_block_rows), &uneven, "partial");
    size_t end = partial.count;
    partial.count = 0;
    for (size_t i = 0; i < end; i++) {
        if (has_succeeded(lines, partial.items[i].probe.name))
            partial.items[partial.count++] = partial.items[i];
    }
    check_lines(test_env, partial, uneven);
    return TEST_PASS;
}

#define SIZED "cl_intel_required_subgroup_size "

static const struct row sized_geometry[] = {
    { SIZED "SUB_GROUPS: uint get_$F()",
      "F=sub_group_size|max_sub_group_size|num_sub_groups|sub_group_id|sub_group_local_id;" },
};

static const struct row sized_calls[] = {
    { SIZED "SUB_GROUPS: $F", "F=uint sub_group_broadcast(uint~ uint)|uint sub_group_reduce_add(uint)|"
                              "float sub_group_scan_exclusive_max(float)|int sub_group_any(int);" },
    { SIZED "cl_khr_subgroup_ballot: uint4 sub_group_ballot(int)", "" },
    { SIZED "cl_khr_subgroup_shuffle: uint sub_group_$F(uint, uint)", "F=shuffle|shuffle_xor;" },
    { SIZED "cl_intel_subgroups: " INTEL_SHUFFLE, SHUFFLES "K,N=uint,;" },
    { SIZED "cl_intel_subgroups: $F", READ_AND_WRITE "L,M,V=" GLOBAL_ ";U,S,N=uint,,2;" },
};

/* Two whole sub-groups, and with `partial` one more work-item. */
static void check_required_size(struct test_env env, size_t size, bool partial)
{
    struct probe_batch batch =
        sub_group_batch(text("sub_groups_of_%zu%s", size, partial ? "_and_1" : ""), 2 * size + partial);
    batch.attributes = text("__attribute__((intel_reqd_sub_group_size(%zu)))", size);
    struct line_list lines = { 0 };
    add_group_calls(&lines, env, ROWS(sized_geometry), &batch, partial ? "partial" : NULL);
    struct row required = { text(SIZED "SUB_GROUPS: <intel_reqd_sub_group_size> got = most; want = %zu;", size), "" };
    add_statements(&lines, env.device, (struct row_list){ &required, 1 }, &batch);
    size_t plain_count = lines.count;
    if (!partial)
        add_group_calls(&lines, env, ROWS(sized_calls), &batch, NULL);
    for (size_t i = 0; i < lines.count; i++) {
        struct line *line = &lines.items[i];
        line->loose = i >= plain_count;
        line->expected = text("%s, in a work-group of %zu with %s", line->expected, batch.work_items, batch.attributes);
    }
    check_lines(env, lines, batch);
}

/* Each size costs a program, so of a long list only the usual ones are tried. */
static bool is_tried(cl_ulong size, size_t listed)
{
    return size > 0 && size <= MOST_LANES / 2 && (listed <= 6 || (size >= 4 && (size & (size - 1)) == 0));
}

TEST(language_sub_group_sizes, .needs = "cl_intel_required_subgroup_size", .setup = needs_compiler, .cost = 6,
     .summary = "A kernel that requires a listed sub-group size gets it, and its sub-group functions work")
{
    struct answer sizes;
    test_error(record_answer(device_record(device), CL_DEVICE_SUB_GROUP_SIZES_INTEL, &sizes), "reading the sizes");
    bool has_zero = false;
    for (size_t i = 0; i < sizes.count; i++)
        has_zero |= answer_element(sizes, i) == 0;
    check_that(sub_group_size_listed, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", sizes.count > 0 && !has_zero,
               "sizes of 1 or more", has_zero ? "a size of 0" : "an empty list");

    for (size_t i = 0, tried = 0; i < sizes.count; i++) {
        cl_ulong size = answer_element(sizes, i);
        if (!is_tried(size, sizes.count))
            continue;
        check_required_size(test_env, (size_t)size, false);
        if (size > 1 && size < MOST_LANES / 2 && tried++ == 0)
            check_required_size(test_env, (size_t)size, true);
    }
    return TEST_PASS;
}
