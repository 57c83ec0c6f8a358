#include "language/findings.h"
#include "language/images.h"
#include "language/statements.h"
#include "solo_calls.h"

RULE(saturated_nan_is_zero, .level = SHOULD, .spec = "c#out-of-range-behavior",
     .text =
         "A saturated conversion turns a NaN into 0. Today's text says that it does, and older ones that it should.");

/* The first 16 words of `cell` hold 1 to 16, and are copied to `slot` and from there to the other 16. */
#define NUMBERED                                                                      \
    "for (uint i = 0; i < 16; i++) { cell[i] = i + 1; cell[16 + i] = slot[i] = 0; } " \
    "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); event_t e; "
#define WAIT "wait_group_events(1, &e); "
#define DIGITS(memory, a, b, c, d) \
    "got = " memory "[" #a "] << 24 | " memory "[" #b "] << 16 | " memory "[" #c "] << 8 | " memory "[" #d "]; "
#define GLOBALS "__opencl_c_program_scope_global_variables: "

static const struct row statements[] = {
    { "cl_khr_extended_async_copies: <async_work_group_copy_2D2D:global> " NUMBERED
      "e = async_work_group_copy(slot, cell, 16, 0); " WAIT
      "e = async_work_group_copy_2D2D(cell, 17, slot, 2, 4, 2, 2, 5, 3, 0); " WAIT DIGITS("cell", 17, 19, 20,
                                                                                          21) "want = 0x03000809;",
      "" },
    { "cl_khr_extended_async_copies: <async_work_group_copy_3D3D:local> " NUMBERED
      "e = async_work_group_copy_3D3D(slot, 1, cell, 2, 4, 1, 2, 2, 3, 8, 2, 5, 0); " WAIT DIGITS(
          "slot", 1, 3, 4, 8) "want = 0x0306000E;",
      "" },
    { "cl_khr_extended_async_copies: <async_work_group_copy_3D3D:global> " NUMBERED
      "e = async_work_group_copy(slot, cell, 16, 0); " WAIT
      "e = async_work_group_copy_3D3D(cell, 17, slot, 2, 4, 1, 2, 2, 3, 8, 2, 5, 0); " WAIT DIGITS(
          "cell", 17, 19, 20, 24) "want = 0x0306000E;",
      "" },
    { "CL_VERSION_1_1: <async_work_group_strided_copy:$T_ptr> " NUMBERED
      "e = async_work_group_strided_copy((local $T *)slot, (const global $T *)cell, 2, 3, 0); " WAIT
      "e = async_work_group_copy((global $T *)(cell + 16), (const local $T *)slot, 2, 0); " WAIT DIGITS(
          "cell", 16, 17, 19, 20) "want = 0x01020800;",
      "T=double|half4;" },

    /* For a pointer to another space, a device with flat memory need not give NULL. */
    { "generic: <to_$P:uint_ptr> uint own = 1; *slot = 2; *cell = 3; "
      "uint *all[] = { &own, (uint *)slot, (uint *)cell }; $P uint *p = to_$P(all[$V - 1 + zero]); "
      "got = p ? *p : 0; want = $V;",
      "P,V=private,1|local,2|global,3;" },
    { "generic: <parameter:uint_ptr> [uint bump(uint *p) { return ++*p; }] uint own = 1 + zero; *slot = 2; *cell = 3; "
      "got = bump(&own) * 100 + bump(slot) * 10 + bump(cell); got = got * 1000 + own * 100 + *slot * 10 + *cell; "
      "want = 234234;",
      "" },

    /* The low half comes first. A clock may stand still or wrap around, but it does not wrap twice in three readings.
     */
    { "__opencl_c_kernel_clock_scope_$S $V: <clock_read_hilo_$S> uint2 a = clock_read_hilo_$S(); "
      "uint2 b = clock_read_hilo_$S(); uint2 c = clock_read_hilo_$S(); "
      "got = (a.y == b.y ? a.x <= b.x : a.y < b.y) || (b.y == c.y ? b.x <= c.x : b.y < c.y); want = 1;",
      "S,V=device,|work_group,|sub_group,cl_khr_subgroups;" },

    { GLOBALS "<variable:zeroed> [global uint4 zeroed;] got = ((volatile global uint *)&zeroed)[3 - zero]; want = 0;",
      "" },
    { GLOBALS "<variable:$T> [global $T first_$T = 3, second_$T = 5, *global chosen_$T = &second_$T;] "
              "got = *chosen_$T * 10 + (&first_$T)[zero]; want = 53;",
      "T=uchar|short|long|float|double;" },
    { GLOBALS "<variable:static> [uint kept(uint i) { static global uint4 all = (uint4)(7, 8, 9, 10); "
              "return i ? all.x : all.z; }] got = kept(zero); want = 9;",
      "" },
};

static const struct row saturated_nan[] = {
    { "double: <convert_sat> got = convert_int_sat(as_double((uint2)(0x7FF87FF8U + zero))); want = 0;", "" },
};

static void add_solo_extensions(struct name_set *extensions)
{
    add_claimed_extensions(extensions, "cles_khr_int64", "cl_khr_extended_async_copies");
    add_claimed_extensions(extensions, "cl_khr_kernel_clock", "cl_ext_float_atomics");
}

TEST(language_results, .setup = needs_compiler, .cost = 14, .exercises = add_solo_extensions,
     .summary = "Image queries, conversions, atomics and bit operations of the listed extensions and features give the "
                "specified results")
{
    struct probe_batch batch = { "results", .work_items = 1, .work_groups = SOLO_ITEMS, .bodies_per_kernel = 512,
                                 .prologue = "uint item = get_group_id(0);" };
    struct line_list lines = { 0 };
    add_image_lines(&lines, test_env, &batch, false);
    add_statements(&lines, device, ROWS(statements), &batch);
    for (size_t i = add_statements(&lines, device, ROWS(saturated_nan), &batch); i < lines.count; i++)
        lines.items[i].rule = &rule_saturated_nan_is_zero;
    add_arithmetic_calls(&lines, device);
    add_atomic_calls(&lines, device);
    if (lines.count == 0)
        return skip_test("the device lists no language extension or feature that has such a function");
    check_lines(test_env, lines, batch);
    return TEST_PASS;
}

/* Drivers give these images a way of their own, which may be fatal. Such a crash should cost one worker and hide
   nothing else, so they have their own test, and all their lines count under one claim. */
TEST(language_buffer_images, .needs = "CL_VERSION_1_2", .setup = needs_compiler, .cost = 2, .start = START_LAST,
     .summary = "In a kernel, an image in a part of a buffer has its own size and format")
{
    struct probe_batch batch = { "buffer_images", .work_items = 1 };
    struct line_list lines = { 0 };
    add_image_lines(&lines, test_env, &batch, true);
    if (lines.count == 0)
        return skip_test("the device lists no format for images in buffers");
    for (size_t i = 1; i < lines.count; i++) {
        lines.items[i].claim = lines.items[0].claim;
        lines.items[i].probe.subject = lines.items[0].probe.subject;
    }
    check_lines(test_env, lines, batch);
    return TEST_PASS;
}
