/* Functions of work-groups and sub-groups. PoCL 3.1 has none, so macros stand in: for groups of one work-item, which
   exchange nothing, and for block reads and writes in sub-groups of eight, which need not. */
#include "language.h"

#include <stdio.h>

enum { DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108 };

/* Appends a copy of `define` for each word, with the word in place of each @. */
static void add_macros(char **end, const char *define, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *at = define;
        for (; *at; at++)
            *end += *at == '@' ? sprintf(*end, "%s", words[i]) : sprintf(*end, "%c", *at);
    }
}
#define FOR_EACH_WORD(define, ...) \
    add_macros(&end, define, (const char *[]){ __VA_ARGS__ }, COUNT(((const char *[]){ __VA_ARGS__ })))

/* A format for printf. */
#define GEOMETRY(size)                                                                                        \
    "#define WIDTH " size "\n#define get_max_sub_group_size() WIDTH\n"                                        \
    "#define get_sub_group_local_id() (get_local_id(0) %% WIDTH)\n"                                           \
    "#define get_sub_group_id() (get_local_id(0) / WIDTH)\n"                                                  \
    "#define get_sub_group_size() min((uint)(get_local_size(0) - get_sub_group_id() * WIDTH), (uint)WIDTH)\n" \
    "#define get_num_sub_groups() ((get_local_size(0) + WIDTH - 1) / WIDTH)\n"                                \
    "#define get_enqueued_num_sub_groups get_num_sub_groups\n#define sub_group_barrier(...)\n"

/* A lone work-item gets its own value, or the identity of the operation. */
static void define_groups_of_one(void)
{
    static char macros[8192];
    char *end = macros;
    FOR_EACH_WORD("#define @_all(x) (x)\n#define @_any(x) (x)\n#define @_broadcast(x, ...) (x)\n"
                  "#define @_reduce_add(x) (x)\n#define @_reduce_min(x) (x)\n#define @_reduce_max(x) (x)\n"
                  "#define @_scan_inclusive_add(x) (x)\n#define @_scan_inclusive_min(x) (x)\n"
                  "#define @_scan_inclusive_max(x) (x)\n#define @_scan_exclusive_add(x) 0\n"
                  "#define @_scan_exclusive_min(x) _Generic(x, int: INT_MAX, uint: UINT_MAX, float: INFINITY)\n"
                  "#define @_scan_exclusive_max(x) _Generic(x, int: INT_MIN, uint: 0, float: -INFINITY)\n",
                  "work_group", "sub_group");
    FOR_EACH_WORD("#define @(x, ...) (x)\n", "sub_group_shuffle_up", "sub_group_shuffle_down",
                  "intel_sub_group_shuffle", "intel_sub_group_shuffle_xor");
    sprintf(end,
            GEOMETRY("1") "#define intel_sub_group_shuffle_down(own, next, delta) ((delta) ? (next) : (own))\n"
                          "#define intel_sub_group_shuffle_up(previous, own, delta) ((delta) ? (previous) : (own))\n"
                          "#define sub_group_elect() 1\n#define sub_group_non_uniform_all(x) (x)\n"
                          "#define sub_group_non_uniform_any(x) (x)\n#define sub_group_non_uniform_all_equal(x) 1\n");
    list_few_claims();
    add_prologue(macros);
}

LEGAL(work_groups_of_one, .tests = "language_work_groups")
{
    define_groups_of_one();
    add_feature("__opencl_c_work_group_collective_functions");
    set_size(OBJECTS, CL_KERNEL_WORK_GROUP_SIZE, 1);
}

FAULT(work_group_scan_starts_from_zero, .on = "work_groups_of_one", .tests = "language_work_groups",
      .expect = RUNS "__opencl_c_work_group_collective_functions:work_group_scan_exclusive_max:int " RUNS
                     "__opencl_c_work_group_collective_functions:work_group_scan_exclusive_max:float")
{
    add_prologue(REDEFINE("work_group_scan_exclusive_max", "(x) 0"));
    set_size(OBJECTS, CL_KERNEL_WORK_GROUP_SIZE, 1);
}

LEGAL(every_sub_group_of_one, .tests = "language_sub_groups")
{
    define_groups_of_one();
    add_feature("__opencl_c_subgroups");
    add_extension(DEVICES, "cl_khr_subgroup_non_uniform_vote", VERSION(1, 0, 0));
}

FAULT(sub_group_size_is_zero, .tests = "language_sub_groups",
      .expect = RUNS "__opencl_c_subgroups:get_sub_group_size claim_unproven/__opencl_c_subgroups")
{
    define_groups_of_one();
    add_feature("__opencl_c_subgroups");
    add_prologue(REDEFINE("get_sub_group_size", "() 0U") REDEFINE("sub_group_barrier", "(...) size = 1"));
}

/* A shuffle across the edge of a sub-group takes the other source. */
FAULT(shuffle_down_stays_in_its_source, .tests = "language_intel_sub_groups",
      .expect = RUNS "cl_intel_subgroups:intel_sub_group_shuffle_down")
{
    define_groups_of_one();
    add_extension(DEVICES, "cl_intel_subgroups", VERSION(1, 0, 0));
    add_prologue(REDEFINE("intel_sub_group_shuffle_down", "(own, next, delta) (own)"));
}

/* Each lane's components lie a row apart, which STEP gives for a buffer. */
static void define_blocks(const char *step)
{
    static char macros[8192];
    char *end = macros +
                sprintf(macros,
                        GEOMETRY("8") "#define STEP %s\n#define LANE (int)get_sub_group_local_id()\n"
                                      "#define BLOCK __attribute__((overloadable))\n"
                                      "#define EACH(type) for (int i = 0; i < vec_step(type); i++)\n"
                                      "#define PART ((uint *)&v)[i]\n#define PIXEL (int2)(at.x / 4 + LANE, at.y + i)\n",
                        step);
    FOR_EACH_WORD(
        "uint@ BLOCK intel_sub_group_block_read@(const global uint *p)\n"
        "{ uint@ v; EACH(uint@) PART = p[LANE + i * STEP]; return v; }\n"
        "void BLOCK intel_sub_group_block_write@(global uint *p, uint@ v) { EACH(uint@) p[LANE + i * STEP] = PART; }\n"
        "uint@ BLOCK intel_sub_group_block_read@(read_only image2d_t image, int2 at)\n"
        "{ uint@ v; EACH(uint@) PART = as_uint(convert_uchar4(read_imageui(image, PIXEL))); return v; }\n"
        "void BLOCK intel_sub_group_block_write@(write_only image2d_t image, int2 at, uint@ v)\n"
        "{ EACH(uint@) write_imageui(image, PIXEL, convert_uint4(as_uchar4(PART))); }\n",
        "", "2", "4", "8");
    list_few_claims();
    add_extension(DEVICES, "cl_intel_subgroups", VERSION(1, 0, 0));
    add_prologue(macros);
}

/* intel/llvm#2252 */
FAULT(wide_blocks_do_not_link, .tests = "language_intel_blocks",
      .expect = BUILDS "cl_intel_subgroups:intel_sub_group_block_read4:global_uint_ptr " BUILDS
                       "cl_intel_subgroups:intel_sub_group_block_read8:global_uint_ptr " BUILDS
                       "cl_intel_subgroups:intel_sub_group_block_write4:global_uint_ptr-uint4 " BUILDS
                       "cl_intel_subgroups:intel_sub_group_block_write8:global_uint_ptr-uint8")
{
    static char macros[2048];
    char *end = macros;
    define_blocks("WIDTH");
    FOR_EACH_WORD(
        "uint@ BLOCK lost_read@(const global uint *p);\nvoid BLOCK lost_write@(global uint *p, uint@ v);\n"
        "uint@ BLOCK lost_read@(read_only image2d_t i, int2 at) { return intel_sub_group_block_read@(i, at); }\n"
        "void BLOCK lost_write@(write_only image2d_t i, int2 at, uint@ v) { intel_sub_group_block_write@(i, at, v); }\n"
        "#define intel_sub_group_block_read@ lost_read@\n#define intel_sub_group_block_write@ lost_write@\n",
        "4", "8");
    add_prologue(macros);
}

FAULT(blocks_are_not_strided, .tests = "language_intel_blocks",
      .expect = RUNS "cl_intel_subgroups:intel_sub_group_block_read2:global_uint_ptr " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_read4:global_uint_ptr " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_read8:global_uint_ptr " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_write2:global_uint_ptr-uint2 " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_write4:global_uint_ptr-uint4 " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_write8:global_uint_ptr-uint8")
{
    define_blocks("1");
}

FAULT(partial_sub_group_writes_a_block, .tests = "language_intel_blocks",
      .expect = RUNS "cl_intel_subgroups:intel_sub_group_block_write2:global_uint_ptr-uint2:partial " RUNS
                     "cl_intel_subgroups:intel_sub_group_block_write2:write_only_image2d_t-int2-uint2:partial")
{
    define_blocks("WIDTH");
    add_prologue("#define if(condition) if ((condition) || get_local_id(0) >= 64)\n");
}

/* A size of 0 must not keep the others from being tried. */
FAULT(required_sub_group_size_ignored, .tests = "language_sub_group_sizes",
      .expect = "sub_group_size_listed/CL_DEVICE_SUB_GROUP_SIZES_INTEL " RUNS
                "cl_intel_required_subgroup_size:intel_reqd_sub_group_size")
{
    define_groups_of_one();
    add_feature("__opencl_c_subgroups");
    add_extension(DEVICES, "cl_intel_required_subgroup_size", VERSION(1, 0, 0));
    SET_ARRAY(DEVICES, DEVICE_SUB_GROUP_SIZES_INTEL, size_t, 0, 1, 64);
    add_prologue("#define intel_reqd_sub_group_size(size)\n");
}
