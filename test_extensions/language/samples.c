/* A small kernel for each language extension and feature, whose result is known.

   A sample's statements set `got` and `want`, and its aside stands at program scope. It sees `zero`, which the compiler
   cannot know, and four words of its own at `global uint *cell` and at `local uint *slot`. */
#include "rows.h"

#include <string.h>

/* A sample's words: `zero`, the size of the work-group, `cell`, then `got` and the complement of `want` for each
   work-item, so that words never written do not agree. */
enum { SIZE_AT = 1, CELL_AT = 4, RESULTS_AT = 8, SLOT_WORDS = 4, GROUP_SIZE = 32 };

#define PLACES "P,X=global,cell|local,slot;"
#define LEGACY(level) "T,W=int,cl_khr_$P_int32_" level "_atomics|long,cl_khr_int64_" level "_atomics;" PLACES
#define RELAXED "memory_order_relaxed, memory_scope_work_group"
#define FLOAT_TYPES "T,B=half,fp16|float,fp32|double,fp64;"

static const struct row solo_samples[] = {
    { ": ulong x = (0x12345678UL + zero) * 0x9ABCDEF1UL; got = x >> 32; want = 0x0B00EA4E;", "" },
    { ": got = mul_hi((long2)(-3L + zero), (long2)(0x6000000000000000L)).y; want = -2;", "" },
    { ": double x = 1.0 + zero + 0x1p-40; got = (x * x - 1.0) * 0x1p40; want = 2;", "" },
    { ": got = convert_uint4(fma((double4)(16777217.0 + zero), (double4)(3.0), (double4)(2.0))).w; want = 50331653;",
      "" },
    { ": half x = (half)(1.5f + zero); got = as_ushort((half)(x * x + (half)1.0f)); want = 0x4280;", "" },
    { ": got = as_ushort(fmax((half4)((half)(2.0f + zero)), (half4)((half)-3.0f)).z); want = 0x4000;", "" },
    { "$T: got = sizeof($T) * 100 + sizeof($T4); want = $S;", "T,S=long,832|double,832|half,208;" },
    { "cl_khr_byte_addressable_store: volatile global uchar *bytes = (global uchar *)cell; bytes[1 + zero] = 7; "
      "got = bytes[0] + bytes[1] * 10 + bytes[2] * 100; want = 70;",
      "" },
    { "cl_khr_select_fprounding_mode: {\n#pragma OPENCL SELECT_ROUNDING_MODE rtp\n"
      "got = as_uint((1.0f + zero) + 0x1p-30f); } want = 0x3F800001;",
      "" },
    { "generic: uint own = 1; *slot = 2; uint *p = zero ? &own : (uint *)slot; *p += 3; "
      "got = *slot * 100 + (to_local(p) != 0) * 10 + (to_private(&own) != 0); want = 511;",
      "" },
    /* The kernel runs twice on a device of the other byte order, so it puts the value back. */
    { "__opencl_c_program_scope_global_variables: [global uint kept = 40;] kept += 2 + zero; got = kept; kept -= 2; "
      "want = 42;",
      "" },

    { "cl_khr_extended_bit_ops: got = bitfield_insert(bit_reverse(1U + zero), 5U, 4U, 3U); want = 0x80000050;", "" },
    { "cl_khr_extended_bit_ops: got = bitfield_extract_signed(0xE0U + zero, 4U, 4U); want = -2;", "" },
    { "__opencl_c_integer_dot_product_input_4x8bit: got = dot((uchar4)(200 + zero, 2, 3, 4), (char4)(-1, 10, 20, 40)); "
      "want = 40;",
      "" },
    { "__opencl_c_integer_dot_product_input_4x8bit_packed: "
      "got = dot_acc_sat_4x8packed_ss_int(0xFF020304U + zero, 0x05060708U, 100); want = 160;",
      "" },
    { "cl_khr_extended_async_copies: cell[0] = 1; cell[1] = 2; cell[2] = 3; barrier(CLK_GLOBAL_MEM_FENCE); "
      "event_t e = async_work_group_copy_2D2D(slot, 0, cell, 0, 4, 1, 2, 2, 1, 0); wait_group_events(1, &e); "
      "got = slot[0] * 10 + slot[1]; want = 13;",
      "" },
    { "cl_khr_async_work_group_copy_fence: cell[0] = 7; barrier(CLK_GLOBAL_MEM_FENCE); "
      "event_t e = async_work_group_copy(slot, cell, 1, 0); async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE); "
      "e = async_work_group_copy(cell + 1, slot, 1, e); wait_group_events(1, &e); got = cell[1]; want = 7;",
      "" },
    /* A clock may stand still or wrap around, but it does not wrap twice in three readings. */
    { "__opencl_c_kernel_clock_scope_$S $V: ulong a = clock_read_$S(); ulong b = clock_read_$S(); "
      "ulong c = clock_read_$S(); got = a <= b || b <= c; want = 1;",
      "S,V=device,|work_group,|sub_group,cl_khr_subgroups;" },

    /* In OpenCL 1.0 these take no pointer to volatile. Each value that a function finds is one digit of the result. */
    { "$W: $P $T *p = ($P $T *)$X; *(volatile $P $T *)p = 5; got = atom_add(p, ($T)3); "
      "got = got * 16 + atom_sub(p, ($T)2); got = got * 16 + atom_inc(p); got = got * 16 + atom_cmpxchg(p, ($T)7, "
      "($T)4); "
      "got = got * 16 + atom_cmpxchg(p, ($T)7, ($T)1); got = got * 16 + atom_dec(p); got = got * 16 + atom_xchg(p, "
      "($T)9); "
      "got = got * 16 + *(volatile $P $T *)p; want = 0x58674439;",
      LEGACY("base") },
    { "$W: $P $T *p = ($P $T *)$X; *(volatile $P $T *)p = -5; got = -atom_max(p, ($T)3); "
      "got = got * 16 + atom_or(p, ($T)6); got = got * 16 + atom_xor(p, ($T)9); got = got * 16 + atom_and(p, ($T)7); "
      "got = got * 16 + atom_min(p, ($T)-2); got = got * 16 - *(volatile $P $T *)p; want = 0x537E62;",
      LEGACY("extended") },
    { "cl_khr_int64_base_atomics: volatile global ulong *p = (global ulong *)cell; *p = 0xFFFFFFFFUL; "
      "atom_inc((global ulong *)p); got = *p >> 32; want = 1;",
      "" },
    { ": volatile global atomic_uint *p = (global atomic_uint *)cell; atomic_init(p, 5U); "
      "got = atomic_fetch_add_explicit(p, 3U, memory_order_$O, memory_scope_$S) * 100; "
      "got += atomic_load_explicit(p, " RELAXED "); want = 508;",
      "O,S=acq_rel,work_group|seq_cst,work_group|relaxed,device|relaxed,all_svm_devices;" },
    { "__opencl_c_ext_fp16_$P_atomic_load_store: volatile $P atomic_half *p = ($P atomic_half *)$X; "
      "atomic_store_explicit(p, (half)5.0f, " RELAXED "); got = atomic_exchange_explicit(p, (half)3.0f, " RELAXED "); "
      "got = got * 100 + (uint)atomic_load_explicit(p, " RELAXED "); want = 503;",
      PLACES },
    /* The second operation reads the result of the first: loading an atomic_half is another feature. */
    { "__opencl_c_ext_$B_$P_atomic_$K: *(volatile $P $T *)$X = 5; barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); "
      "volatile $P atomic_$T *p = ($P atomic_$T *)$X; got = atomic_fetch_$F_explicit(p, ($T)3, " RELAXED "); "
      "got = got * 100 + (uint)atomic_fetch_$F_explicit(p, ($T)3, " RELAXED "); want = $R;",
      "K,F,R=add,add,508|min_max,min,503;" FLOAT_TYPES PLACES },
};

/* These hold for any size of work-group and sub-group, call their function even in a sub-group of one, and use no
   undefined value. */
#define ITEM "uint item = get_local_id(0) + zero, size = get_local_size(0); "
#define LANE "uint lane = get_sub_group_local_id() + zero, size = get_sub_group_size(); "
/* Only a barrier makes sure that all work-items are active again after the branches of the sample before. */
#define SUB_GROUP(extension) \
    "cl_khr_subgroups cl_khr_subgroup_" extension ": " LANE "sub_group_barrier(CLK_LOCAL_MEM_FENCE); "
#define EVERY_OTHER_LANE "uint first = size > 1; if (lane % 2 == first) "

static const struct row group_samples[] = {
    { "__opencl_c_work_group_collective_functions: " ITEM
      "got = work_group_reduce_add(item + 1); want = size * (size + 1) / 2;",
      "" },
    { "__opencl_c_work_group_collective_functions: " ITEM
      "got = work_group_scan_inclusive_add(item + 1); want = (item + 1) * (item + 2) / 2;",
      "" },
    { "cl_khr_work_group_uniform_arithmetic: " ITEM "got = work_group_scan_inclusive_or(1U << item); "
      "want = (2U << item) - 1;",
      "" },
    { "cl_khr_subgroups: " LANE "got = sub_group_reduce_add(lane + 1); want = size * (size + 1) / 2;", "" },
    { "cl_khr_subgroups: " LANE "got = sub_group_broadcast(lane + 7, size - 1); want = size + 6;", "" },
    { SUB_GROUP("extended_types") "got = sub_group_broadcast((uchar4)(lane + 7), size - 1).w; want = size + 6;", "" },
    { SUB_GROUP("non_uniform_vote") EVERY_OTHER_LANE "got = sub_group_elect() != 0; want = lane == first;", "" },
    { SUB_GROUP("ballot") "got = sub_group_ballot(lane % 2 == 0).x; want = 0x55555555 & (0xFFFFFFFF >> (32 - size));",
      "" },
    { SUB_GROUP("non_uniform_arithmetic") EVERY_OTHER_LANE "got = sub_group_non_uniform_scan_inclusive_add(2U); "
                                                           "want = lane % 2 == first ? lane + 2 - first : 0;",
      "" },
    { SUB_GROUP("clustered_reduce") "want = min(lane | 1, size - 1) + 7; if (get_max_sub_group_size() > 1) "
                                    "got = sub_group_clustered_reduce_max(lane + 7, 2); else "
                                    "got = sub_group_clustered_reduce_max(lane + 7, 1);",
      "" },
    { SUB_GROUP("shuffle") "got = sub_group_shuffle(lane + 7, size - 1 - lane); want = size + 6 - lane;", "" },
    { SUB_GROUP("shuffle_relative") "uint up = lane > 0; got = sub_group_shuffle_up(lane + 7, up); "
                                    "want = lane + 7 - up;",
      "" },
    { SUB_GROUP("rotate") "int by = size > 1; uint from = (lane + by) % get_max_sub_group_size(); "
                          "uint value = sub_group_rotate(lane + 7, by); want = 0; "
                          "if (from < size) { got = value; want = from + 7; }",
      "" },
};

static void check_results(const struct line *line)
{
    const struct probe *probe = &line->probe;
    const char *expected = text("got equals want after: %s", probe->name);
    if (probe->outcome == PROBE_NOT_RUN)
        check_sample(line, probe->error, expected, probe->failure);
    if (probe->outcome != PROBE_DONE)
        return;

    size_t items = probe->words[SIZE_AT];
    const char *wrong = NULL;
    if (items == 0 || RESULTS_AT + 2 * items > probe->word_count)
        wrong = text("the kernel saw a work-group of %zu", items);
    for (size_t item = 0; !wrong && item < items; item++) {
        const cl_uint *result = probe->words + RESULTS_AT + 2 * item;
        if (result[0] != ~result[1])
            wrong = text("got 0x%X for 0x%X in work-item %zu of %zu", result[0], ~result[1], item, items);
    }
    check_sample(line, CL_SUCCESS, expected, wrong);
}

static size_t run_samples(cl_device_id device, cl_context context, cl_command_queue queue, struct line_list lines,
                          struct probe_batch batch)
{
    size_t slot = 0;
    for (size_t i = 0; i < lines.count; i++) {
        struct probe *probe = &lines.items[i].probe;
        if (lines.items[i].image_sample)
            continue;
        probe->word_count = RESULTS_AT + 2 * batch.work_items;
        probe->body = text("global uint *cell = out + %d, *results = out + %d + 2 * get_local_id(0);\n"
                           "local uint *slot = shared + %zu;\n"
                           "uint zero = out[0], got = 0, want = 1;\n"
                           "%s\n"
                           "results[0] = got; results[1] = ~want;\n"
                           "if (get_local_id(0) == 0) out[%d] = get_local_size(0);",
                           CELL_AT, RESULTS_AT, slot, probe->name, SIZE_AT);
        if (strstr(probe->name, "slot"))
            slot = (slot + SLOT_WORDS) % PROBE_SHARED_WORDS;
        if (lines.items[i].aside)
            probe->declarations = text("%s%s", probe->declarations, lines.items[i].aside);
    }
    run_lines(device, context, queue, lines, batch);
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].image_sample)
            check_image_sample(device, context, queue, &lines.items[i]);
        else
            check_results(&lines.items[i]);
    }
    return lines.count;
}

TEST(language_samples, .cost = 3, .exercises = add_sampled_extensions,
     .summary = "A sample of each listed language extension and feature gives the right result")
{
    if (!device_newest_c_version(device))
        return skip_test(NO_COMPILER);
    struct line_list solo = { 0 };
    struct line_list group = { 0 };
    add_lines(&solo, device, solo_samples, ARRAY_COUNT(solo_samples));
    add_image_samples(&solo, device, context);
    add_lines(&group, device, group_samples, ARRAY_COUNT(group_samples));

    size_t count = run_samples(device, context, queue, solo, (struct probe_batch){ "samples", .work_items = 1 });
    count +=
        run_samples(device, context, queue, group, (struct probe_batch){ "group_samples", .work_items = GROUP_SIZE });
    return count > 0 ? TEST_PASS : skip_test("the device lists no language extension or feature that has a sample");
}
