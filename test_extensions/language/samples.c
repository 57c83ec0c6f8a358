/* A small kernel for each language extension and feature, whose result is known. */
#include "findings.h"
#include "images.h"
#include "overload_rows.h"
#include "statements.h"

enum { GROUP_SIZE = 32 };

#define PLACES "P,X=global,cell|local,slot;"
#define LEGACY(level) "T,W=int,cl_khr_$P_int32_" level "_atomics|long,cl_khr_int64_" level "_atomics;" PLACES
#define RELAXED "memory_order_relaxed, memory_scope_work_group"

static const struct row solo_samples[] = {
    { ": <arithmetic:ulong> "
      "ulong x = (0x12345678UL + zero) * 0x9ABCDEF1UL; got = x >> 32; want = 0x0B00EA4E;",
      "" },
    { ": <mul_hi:long2-long2> "
      "got = mul_hi((long2)(-3L + zero), (long2)(0x6000000000000000L)).y; want = -2;",
      "" },
    { ": <arithmetic:double> "
      "double x = 1.0 + zero + 0x1p-40; got = (x * x - 1.0) * 0x1p40; want = 2;",
      "" },
    { ": <fma:double4-double4-double4> "
      "got = convert_uint4(fma((double4)(16777217.0 + zero), (double4)(3.0), (double4)(2.0))).w; want = 50331653;",
      "" },
    { ": <arithmetic:half> "
      "half x = (half)(1.5f + zero); got = as_ushort((half)(x * x + (half)1.0f)); want = 0x4280;",
      "" },
    { ": <fmax:half4-half4> "
      "got = as_ushort(fmax((half4)((half)(2.0f + zero)), (half4)((half)-3.0f)).z); want = 0x4000;",
      "" },
    { "$T: <sizeof:$T> "
      "got = sizeof($T) * 100 + sizeof($T4); want = $S;",
      "T,S=long,832|double,832|half,208;" },
    { "cl_khr_byte_addressable_store: <store:uchar> "
      "volatile global uchar *bytes = (global uchar *)cell; bytes[1 + zero] = 7; "
      "got = bytes[0] + bytes[1] * 10 + bytes[2] * 100; want = 70;",
      "" },
    { "cl_khr_select_fprounding_mode: <rtp> "
      "{\n#pragma OPENCL SELECT_ROUNDING_MODE rtp\n"
      "got = as_uint((1.0f + zero) + 0x1p-30f); } want = 0x3F800001;",
      "" },
    { "generic: <to_local:uint_ptr> "
      "uint own = 1; *slot = 2; uint *p = zero ? &own : (uint *)slot; *p += 3; "
      "got = *slot * 100 + (to_local(p) != 0) * 10 + (to_private(&own) != 0); want = 511;",
      "" },
    /* The kernel runs twice on a device of the other byte order, so it puts the value back. */
    { "__opencl_c_program_scope_global_variables: <variable:uint> "
      "[global uint kept = 40;] kept += 2 + zero; got = kept; kept -= 2; "
      "want = 42;",
      "" },

    { "cl_khr_extended_bit_ops: <bitfield_insert:uint-uint-uint-uint> "
      "got = bitfield_insert(bit_reverse(1U + zero), 5U, 4U, 3U); want = 0x80000050;",
      "" },
    { "cl_khr_extended_bit_ops: <bitfield_extract_signed:uint-uint-uint> "
      "got = bitfield_extract_signed(0xE0U + zero, 4U, 4U); want = -2;",
      "" },
    { "__opencl_c_integer_dot_product_input_4x8bit: <dot:uchar4-char4> "
      "got = dot((uchar4)(200 + zero, 2, 3, 4), (char4)(-1, 10, 20, 40)); "
      "want = 40;",
      "" },
    { "__opencl_c_integer_dot_product_input_4x8bit_packed: <dot_acc_sat_4x8packed_ss_int:uint-uint-int> "
      "got = dot_acc_sat_4x8packed_ss_int(0xFF020304U + zero, 0x05060708U, 100); want = 160;",
      "" },
    { "cl_khr_extended_async_copies: <async_work_group_copy_2D2D:local> "
      "cell[0] = 1; cell[1] = 2; cell[2] = 3; barrier(CLK_GLOBAL_MEM_FENCE); "
      "event_t e = async_work_group_copy_2D2D(slot, 0, cell, 0, 4, 1, 2, 2, 1, 0); wait_group_events(1, &e); "
      "got = slot[0] * 10 + slot[1]; want = 13;",
      "" },
    { "cl_khr_async_work_group_copy_fence: <async_work_group_copy_fence> "
      "cell[0] = 7; barrier(CLK_GLOBAL_MEM_FENCE); "
      "event_t e = async_work_group_copy(slot, cell, 1, 0); async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE); "
      "e = async_work_group_copy(cell + 1, slot, 1, e); wait_group_events(1, &e); got = cell[1]; want = 7;",
      "" },
    /* A clock may stand still or wrap around, but it does not wrap twice in three readings. */
    { "__opencl_c_kernel_clock_scope_$S $V: <clock_read_$S> "
      "ulong a = clock_read_$S(); ulong b = clock_read_$S(); "
      "ulong c = clock_read_$S(); got = a <= b || b <= c; want = 1;",
      "S,V=device,|work_group,|sub_group,cl_khr_subgroups;" },

    /* In OpenCL 1.0 these take no pointer to volatile. Each value that a function finds is one digit of the result. */
    { "$W: <atom_functions:$P_$T_ptr> "
      "$P $T *p = ($P $T *)$X; *(volatile $P $T *)p = 5; got = atom_add(p, ($T)3); "
      "got = got * 16 + atom_sub(p, ($T)2); got = got * 16 + atom_inc(p); got = got * 16 + atom_cmpxchg(p, ($T)7, "
      "($T)4); "
      "got = got * 16 + atom_cmpxchg(p, ($T)7, ($T)1); got = got * 16 + atom_dec(p); got = got * 16 + atom_xchg(p, "
      "($T)9); "
      "got = got * 16 + *(volatile $P $T *)p; want = 0x58674439;",
      LEGACY("base") },
    { "$W: <atom_functions:$P_$T_ptr> "
      "$P $T *p = ($P $T *)$X; *(volatile $P $T *)p = -5; got = -atom_max(p, ($T)3); "
      "got = got * 16 + atom_or(p, ($T)6); got = got * 16 + atom_xor(p, ($T)9); got = got * 16 + atom_and(p, ($T)7); "
      "got = got * 16 + atom_min(p, ($T)-2); got = got * 16 - *(volatile $P $T *)p; want = 0x537E62;",
      LEGACY("extended") },
    { "cl_khr_int64_base_atomics: <atom_inc:global_ulong_ptr> "
      "volatile global ulong *p = (global ulong *)cell; *p = 0xFFFFFFFFUL; "
      "atom_inc((global ulong *)p); got = *p >> 32; want = 1;",
      "" },
    { ": <atomic_fetch_add_explicit:$O-$S> "
      "volatile global atomic_uint *p = (global atomic_uint *)cell; atomic_init(p, 5U); "
      "got = atomic_fetch_add_explicit(p, 3U, memory_order_$O, memory_scope_$S) * 100; "
      "got += atomic_load_explicit(p, " RELAXED "); want = 508;",
      "O,S=acq_rel,work_group|seq_cst,work_group|relaxed,device|relaxed,all_svm_devices;" },
    { "__opencl_c_ext_fp16_$P_atomic_load_store: <atomic_exchange_explicit:$P_atomic_half_ptr> "
      "volatile $P atomic_half *p = ($P atomic_half *)$X; "
      "atomic_store_explicit(p, (half)5.0f, " RELAXED "); got = atomic_exchange_explicit(p, (half)3.0f, " RELAXED "); "
      "got = got * 100 + (uint)atomic_load_explicit(p, " RELAXED "); want = 503;",
      PLACES },
    /* The second operation reads the result of the first: loading an atomic_half is another feature. */
    { "__opencl_c_ext_$B_$P_atomic_$K: <atomic_fetch_$F_explicit:$P_atomic_$T_ptr> "
      "*(volatile $P $T *)$X = 5; barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); "
      "volatile $P atomic_$T *p = ($P atomic_$T *)$X; got = atomic_fetch_$F_explicit(p, ($T)3, " RELAXED "); "
      "got = got * 100 + (uint)atomic_fetch_$F_explicit(p, ($T)3, " RELAXED "); want = $R;",
      "K,F,R=add,add,508|min_max,min,503;" FLOAT_ATOMIC_TYPES PLACES },
};

/* These hold for any size of work-group and sub-group, call their function even in a sub-group of one, and use no
   undefined value. */
#define ITEM "uint item = get_local_id(0) + zero, size = get_local_size(0); "
#define LANE "uint lane = get_sub_group_local_id() + zero, size = get_sub_group_size(); "
/* Only a barrier makes sure that all work-items are active again after the branches of the sample before. */
#define ALL_LANES(extension, function) \
    SUB_GROUP(extension) "<sub_group_" function "> " LANE "sub_group_barrier(CLK_LOCAL_MEM_FENCE); "
#define EVERY_OTHER_LANE "uint first = size > 1; if (lane % 2 == first) "

static const struct row group_samples[] = {
    { "__opencl_c_work_group_collective_functions: <work_group_reduce_add:uint> " ITEM
      "got = work_group_reduce_add(item + 1); want = size * (size + 1) / 2;",
      "" },
    { "__opencl_c_work_group_collective_functions: <work_group_scan_inclusive_add:uint> " ITEM
      "got = work_group_scan_inclusive_add(item + 1); want = (item + 1) * (item + 2) / 2;",
      "" },
    { "cl_khr_work_group_uniform_arithmetic: <work_group_scan_inclusive_or:uint> " ITEM
      "got = work_group_scan_inclusive_or(1U << item); "
      "want = (2U << item) - 1;",
      "" },
    { "cl_khr_subgroups: <sub_group_reduce_add:uint> " LANE
      "got = sub_group_reduce_add(lane + 1); want = size * (size + 1) / 2;",
      "" },
    { "cl_khr_subgroups: <sub_group_broadcast:uint-uint> " LANE
      "got = sub_group_broadcast(lane + 7, size - 1); want = size + 6;",
      "" },
    { ALL_LANES("extended_types",
                "broadcast:uchar4-uint") "got = sub_group_broadcast((uchar4)(lane + 7), size - 1).w; want = size + 6;",
      "" },
    { ALL_LANES("non_uniform_vote", "elect") EVERY_OTHER_LANE "got = sub_group_elect() != 0; want = lane == first;",
      "" },
    { ALL_LANES(
          "ballot",
          "ballot:int") "got = sub_group_ballot(lane % 2 == 0).x; want = 0x55555555 & (0xFFFFFFFF >> (32 - size));",
      "" },
    { ALL_LANES("non_uniform_arithmetic", "non_uniform_scan_inclusive_add:uint") EVERY_OTHER_LANE
      "got = sub_group_non_uniform_scan_inclusive_add(2U); "
      "want = lane % 2 == first ? lane + 2 - first : 0;",
      "" },
    { ALL_LANES("clustered_reduce",
                "clustered_reduce_max:uint-1") "want = min(lane | 1, size - 1) + 7; if (get_max_sub_group_size() > 1) "
                                               "got = sub_group_clustered_reduce_max(lane + 7, 2); else "
                                               "got = sub_group_clustered_reduce_max(lane + 7, 1);",
      "" },
    { ALL_LANES("shuffle",
                "shuffle:uint-uint") "got = sub_group_shuffle(lane + 7, size - 1 - lane); want = size + 6 - lane;",
      "" },
    { ALL_LANES("shuffle_relative",
                "shuffle_up:uint-uint") "uint up = lane > 0; got = sub_group_shuffle_up(lane + 7, up); "
                                        "want = lane + 7 - up;",
      "" },
    { ALL_LANES("rotate", "rotate:uint-int") "int by = size > 1; uint from = (lane + by) % get_max_sub_group_size(); "
                                             "uint value = sub_group_rotate(lane + 7, by); want = 0; "
                                             "if (from < size) { got = value; want = from + 7; }",
      "" },
};

static void add_sampled_extensions(struct name_set *extensions)
{
    add_claimed_extensions(extensions, "cles_khr_int64", "cl_ext_float_atomics");
}

TEST(language_samples, .setup = needs_compiler, .cost = 4, .exercises = add_sampled_extensions,
     .summary = "A sample of each listed language extension and feature gives the right result")
{
    struct probe_batch alone = { "samples", .work_items = 1 };
    struct probe_batch together = { "group_samples", .work_items = GROUP_SIZE };
    struct line_list solo = { 0 };
    struct line_list group = { 0 };
    add_statements(&solo, device, ROWS(solo_samples), &alone);
    add_pixel_samples(&solo, test_env, &alone);
    add_statements(&group, device, ROWS(group_samples), &together);
    if (solo.count + group.count == 0)
        return skip_test("the device lists no language extension or feature that has a sample");
    check_lines(test_env, solo, alone);
    check_lines(test_env, group, together);
    return TEST_PASS;
}
