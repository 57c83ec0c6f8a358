/* Bugs that real drivers shipped, in built-in functions. PoCL's headers rename most of them to _cl_NAME. */
#include "../extensions/language.h"

/* pocl/pocl@a5fb51e: the index was unsigned, so it never reached into `previous`. */
FAULT(field_shuffle_up_ignores_previous, .on = "every_sub_group_of_one", .tests = "language_intel_sub_groups",
      .expect = "language_claim_runs/cl_intel_subgroups:intel_sub_group_shuffle_up")
{
    add_extension(DEVICES, "cl_intel_subgroups", VERSION(1, 0, 0));
    add_prologue("#undef intel_sub_group_shuffle_up\n"
                 "#define intel_sub_group_shuffle_up(previous, current, delta) "
                 "intel_sub_group_shuffle(current, (get_sub_group_local_id() - (delta)) % get_sub_group_size())\n");
}

static void widen_sub_groups(void)
{
    add_extension(DEVICES, "cl_intel_required_subgroup_size", VERSION(1, 0, 0));
    SET_ARRAY(DEVICES, CL_DEVICE_SUB_GROUP_SIZES_INTEL, size_t, 8);
    add_prologue("#define intel_reqd_sub_group_size(size)\n" REDEFINE("WIDTH", " 8"));
}

/* Only their geometry is right, so a control run needs them too. */
FIXTURE(sub_groups_of_eight, .on = "every_sub_group_of_one")
{
    widen_sub_groups();
}

/* pocl/pocl@24bcdba */
FAULT(field_last_sub_group_is_full, .on = "every_sub_group_of_one", .control = "sub_groups_of_eight",
      .tests = "language_sub_group_sizes",
      .expect = "language_claim_runs/cl_intel_required_subgroup_size:get_sub_group_size:partial")
{
    widen_sub_groups();
    add_prologue(REDEFINE("get_sub_group_size", "() get_max_sub_group_size()"));
}

/* pocl/pocl#2209. PoCL 3.1 has no halves, so every other call with one is taken out. */
FAULT(field_no_dot_of_halves, .tests = "language_overloads", .expect = "language_claim_builds/cl_khr_fp16:dot")
{
    add_prologue("uchar __attribute__((overloadable)) dot(global uchar *);\n");
    replace_lines("= dot(", "half", "{ g[0] = dot(g); }");
    list_few_claims();
    add_extension(DEVICES, "cl_khr_fp16", VERSION(1, 0, 0));
    replace_lines("{ ", "half", "");
}

/* jrprice/Oclgrind@deedfca */
FAULT(field_atomic_min_and_max_are_unsigned, .tests = "language_results",
      .expect = "language_claim_runs/*:atom_min:*_int_ptr-int language_claim_runs/*:atom_max:*_int_ptr-int")
{
    add_prologue("#define KEEP_IF(exchange, p, v, keeps) ({ __typeof__(*(p) + 0) old_ = *(p), seen_, new_ = (v); "
                 "do { seen_ = old_; old_ = exchange(p, seen_, (sizeof new_ == 4 ? (uint)seen_ keeps (uint)new_ "
                 ": seen_ keeps new_) ? seen_ : new_); } while (old_ != seen_); old_; })\n"
                 "#undef atomic_min\n#define atomic_min(p, v) KEEP_IF(atomic_cmpxchg, p, v, <)\n"
                 "#undef atomic_max\n#define atomic_max(p, v) KEEP_IF(atomic_cmpxchg, p, v, >)\n"
                 "#undef atom_min\n#define atom_min(p, v) KEEP_IF(atom_cmpxchg, p, v, <)\n"
                 "#undef atom_max\n#define atom_max(p, v) KEEP_IF(atom_cmpxchg, p, v, >)\n");
}

#define TRAPS_ON_64_BITS(function)                                                                                    \
    "#undef " function "\n#define " function "(p, ...) (sizeof *(p) == 8 ? __builtin_trap() : (void)0, _cl_" function \
    "(p, __VA_ARGS__))\n"

/* pocl/pocl@bf12c23 */
FAULT(field_fetch_min_and_max_of_64_bits_trap, .tests = "language_results",
      .expect = "crash/cl_khr_int64_extended_atomics:*")
{
    /* Each crash costs a worker and a build of what is left, so few other claims are made. */
    remove_extension(DEVICES, "cl_khr_fp64");
    SET_ARRAY(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, cl_name_version, { VERSION(3, 0, 0), "__opencl_c_int64" },
              { VERSION(3, 0, 0), "__opencl_c_atomic_scope_device" });
    add_prologue(TRAPS_ON_64_BITS("atomic_fetch_min") TRAPS_ON_64_BITS("atomic_fetch_min_explicit")
                     TRAPS_ON_64_BITS("atomic_fetch_max") TRAPS_ON_64_BITS("atomic_fetch_max_explicit"));
}
