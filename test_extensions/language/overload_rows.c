/* A row's statements see `global uchar *g`, `local uchar *l` and `constant uchar *c`, and have more kernel parameters
   as their aside. */
#include "overload_rows.h"

#define LARGE_INTEGERS "T,I,U=" LARGE_ ";"
#define COLLECTIVE_TYPES "T,I,U=" LARGE_ "|" FLOATS_ ";"
#define ROUNDINGS "R=|_rte|_rtz|_rtp|_rtn;"
#define WRITABLE_SPACES "P=global|local|private|generic;"
#define SPACES "P=global|local|constant|private|generic;"
#define SOURCES "S=char|uchar|short|ushort|int|uint|long|ulong|float|double|half;"

static const struct row math[] = {
    { ": $T$N $F($T$N)",
      "F=acos|acosh|acospi|asin|asinh|asinpi|atan|atanh|atanpi|cbrt|ceil|cos|cosh|cospi|erf|erfc|exp|exp2|exp10|expm1|"
      "fabs|floor|lgamma|log|log2|log10|log1p|logb|rint|round|rsqrt|sin|sinh|sinpi|sqrt|tan|tanh|tanpi|tgamma|trunc|"
      "degrees|radians|sign;" FLOATS WIDTHS },
    { ": $T$N $F($T$N, $T$N)",
      "F=atan2|atan2pi|copysign|fdim|fmax|fmin|fmod|hypot|nextafter|pow|powr|remainder|max|min|step;" FLOATS WIDTHS },
    { "CL_VERSION_1_1: $T$N $F($T$N, $T$N)", "F=maxmag|minmag;" FLOATS WIDTHS },
    { ": $T$N $F($T$N, $T$N, $T$N)", "F=fma|mad|clamp|mix|smoothstep;" FLOATS WIDTHS },
    { ": $T$N $F($T$N, $T)", "F=fmax|fmin|max|min;" FLOATS VECTORS },
    { ": $T$N clamp($T$N, $T, $T)", FLOATS VECTORS },
    { ": $T$N mix($T$N, $T$N, $T)", FLOATS VECTORS },
    { ": $T$N step($T, $T$N)", FLOATS VECTORS },
    { ": $T$N smoothstep($T, $T, $T$N)", FLOATS VECTORS },
    { ": $T$N $F($T$N, $P $T$N*)", "F=fract|modf|sincos;" FLOATS WRITABLE_SPACES WIDTHS },
    { ": $T$N $F($T$N, $P int$N*)", "F=frexp|lgamma_r;" FLOATS WRITABLE_SPACES WIDTHS },
    { ": $T$N remquo($T$N, $T$N, $P int$N*)", FLOATS WRITABLE_SPACES WIDTHS },
    { ": int$N ilogb($T$N)", FLOATS WIDTHS },
    { ": $T$N $F($T$N, int$N)", "F=ldexp|pown|rootn;" FLOATS WIDTHS },
    { ": $T$N ldexp($T$N, int)", FLOATS VECTORS },
    { ": $T$N nan($U$N)", FLOATS WIDTHS },
    { ": $T$N cross($T$N, $T$N)", FLOATS "N=3|4;" },
    { ": $T $F($T$N, $T$N)", "F=dot|distance;" FLOATS "N=|2|3|4;" },
    { ": $T length($T$N)", FLOATS "N=|2|3|4;" },
    { ": $T$N normalize($T$N)", FLOATS "N=|2|3|4;" },
    { ": $Q $F($T$N, $T$N)", "F=isequal|isnotequal|isgreater|isgreaterequal|isless|islessequal|islessgreater|isordered|"
                             "isunordered;N,Q=,int|2,$I2|3,$I3|4,$I4|8,$I8|16,$I16;" FLOATS },
    { ": $Q $F($T$N)", "F=isfinite|isinf|isnan|isnormal|signbit;N,Q=,int|2,$I2|3,$I3|4,$I4|8,$I8|16,$I16;" FLOATS },
    { ": <arithmetic:$T$N> global $T$N *v = (global $T$N *)g; v[0] = (v[1] + v[2]) * v[3] / v[4] - v[5];",
      TYPES WIDTHS },
    { ": <constants:$P_$K> *(volatile global $T *)g = $P_$K;",
      "T,P=double,DBL|half,HALF;K=DIG|MANT_DIG|MAX_10_EXP|MAX_EXP|MIN_10_EXP|MIN_EXP|MAX|MIN|EPSILON;" },
    { ": <constants:$K> *(volatile global $T *)g = $K;", "T,K=double,HUGE_VAL|half,HALF_RADIX;" },
    { "CL_VERSION_1_2: <constants:M_$K$S> *(volatile global $T *)g = M_$K$S;",
      "T,S=double,|half,_H;K=E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2;" },
};

static const struct row integers[] = {
    { ": $U$N abs($T$N)", INTEGERS WIDTHS },
    { ": $U$N abs_diff($T$N, $T$N)", INTEGERS WIDTHS },
    { "$V: $T$N $F($T$N)", "F,V=clz,|popcount,CL_VERSION_1_2|ctz,CL_VERSION_2_0;" INTEGERS WIDTHS },
    { ": $T$N $F($T$N, $T$N)", "F=add_sat|hadd|rhadd|max|min|mul_hi|rotate|sub_sat;" INTEGERS WIDTHS },
    { "$V: $T$N $F($T$N, $T$N, $T$N)", "F,V=mad_hi,|mad_sat,|clamp,CL_VERSION_1_1;" INTEGERS WIDTHS },
    { "CL_VERSION_1_1: $T$N $F($T$N, $T)", "F=max|min;" INTEGERS VECTORS },
    { "CL_VERSION_1_1: $T$N clamp($T$N, $T, $T)", INTEGERS VECTORS },
    { ": $T$N upsample($H$N, uint$N)", "T,H=long,int|ulong,uint;" WIDTHS },
    { ": int $F(long$N)", "F=any|all;" WIDTHS },
};

static const struct row bits[] = {
    { "cl_khr_extended_bit_ops: $T$N bitfield_insert($T$N, $T$N, uint, uint)", INTEGERS WIDTHS },
    { "cl_khr_extended_bit_ops: $I$N bitfield_extract_signed($T$N, uint, uint)", INTEGERS WIDTHS },
    { "cl_khr_extended_bit_ops: $U$N bitfield_extract_unsigned($T$N, uint, uint)", INTEGERS WIDTHS },
    { "cl_khr_extended_bit_ops: $T$N bit_reverse($T$N)", INTEGERS WIDTHS },
#define DOT_INPUTS "A,B,K,Q=uchar,uchar,uu,uint|char,char,ss,int|uchar,char,us,int|char,uchar,su,int;"
    { "__opencl_c_integer_dot_product_input_4x8bit: $Q dot($A4, $B4)", DOT_INPUTS },
    { "__opencl_c_integer_dot_product_input_4x8bit: $Q dot_acc_sat($A4, $B4, $Q)", DOT_INPUTS },
    { "__opencl_c_integer_dot_product_input_4x8bit_packed: $Q dot_4x8packed_$K_$Q(uint, uint)", DOT_INPUTS },
    { "__opencl_c_integer_dot_product_input_4x8bit_packed: $Q dot_acc_sat_4x8packed_$K_$Q(uint, uint, $Q)",
      DOT_INPUTS },
};

#define COPY_DIRECTIONS "D,X,S,Y=local,l,global,g|global,g,local,l;"
#define WAIT "wait_group_events(1, &e);"

static const struct row data[] = {
    { ": $T$N convert_$T$N$K$R($S$N)", INTEGERS SOURCES "K=|_sat;" ROUNDINGS WIDTHS },
    { ": $T$N convert_$T$N$R($S$N)", FLOATS SOURCES ROUNDINGS WIDTHS },
    { ": $T$N as_$T$N($U$N)", TYPES WIDTHS },
    { ": $T$N bitselect($T$N, $T$N, $T$N)", TYPES WIDTHS },
    { ": $T$N select($T$N, $T$N, $K$N)", "K=$I|$U;" TYPES WIDTHS },
    { "CL_VERSION_1_1: $T$N shuffle($T$M, $U$N)", TYPES "M=2|4|8|16;N=2|4|8|16;" },
    { "CL_VERSION_1_1: $T$N shuffle2($T$M, $T$M, $U$N)", TYPES "M=2|4|8|16;N=2|4|8|16;" },

    { ": $T$N vload$N(size_t, const $P $T*)", TYPES SPACES VECTORS },
    { ": void vstore$N($T$N, size_t, $P $T*)", TYPES WRITABLE_SPACES VECTORS },
    { ": float$N vload_half$N(size_t, const generic half*)", WIDTHS },
    { ": float$N vloada_half$N(size_t, const generic half*)", VECTORS },
    { ": void vstore_half$N$R($T$N, size_t, $P half*)", "T=float|double;" WRITABLE_SPACES ROUNDINGS WIDTHS },
    { ": void vstorea_half$N$R($T$N, size_t, $P half*)", "T=float|double;" WRITABLE_SPACES ROUNDINGS VECTORS },

    { ": <async_work_group_copy:$D_$T$N_ptr> "
      "event_t e = async_work_group_copy(($D $T$N *)$X, (const $S $T$N *)$Y, 2, 0); " WAIT,
      TYPES COPY_DIRECTIONS WIDTHS },
    { "CL_VERSION_1_1: <async_work_group_strided_copy:$D_$T$N_ptr> "
      "event_t e = async_work_group_strided_copy(($D $T$N *)$X, (const $S $T$N *)$Y, 2, 2, 0); " WAIT,
      TYPES COPY_DIRECTIONS WIDTHS },
    { "$T: void prefetch(const global $T$N*, size_t)", TYPES WIDTHS },
    { "cl_khr_extended_async_copies: <async_work_group_copy_2D2D:$D> "
      "event_t e = async_work_group_copy_2D2D($X, 0, $Y, 0, 1, 2, 2, 4, 4, 0); " WAIT,
      COPY_DIRECTIONS },
    { "cl_khr_extended_async_copies: <async_work_group_copy_3D3D:$D> "
      "event_t e = async_work_group_copy_3D3D($X, 0, $Y, 0, 1, 2, 2, 2, 4, 16, 4, 16, 0); " WAIT,
      COPY_DIRECTIONS },
    { "cl_khr_async_work_group_copy_fence: void async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE)", "" },

    { "generic: <to_$P:$Lint_ptr> $K int *p = g[0] ? (int *)g : (int *)l; *(volatile global int *)g = to_$P(p) != 0;",
      "K,L=,|const,const_;P=global|local|private;" },
    { ": uint get_fence(generic int*)", "" },
    { "generic: <get_fence:const_int_ptr> g[0] = get_fence((const int *)g);", "" },
};

/* The three forms of a C11 atomic function: its suffix, its last arguments, and what it needs. */
#define RELAXED "memory_order_relaxed"
#define FORMS                                                                             \
    "X,O,Z,V=,,,__opencl_c_atomic_order_seq_cst memory_scope_device|_explicit,~ " RELAXED \
    ",,memory_scope_device|_explicit,~ " RELAXED ",~ memory_scope_work_group,CL_VERSION_2_0;"
#define ATOMIC_SPACES "P=global|local|generic;"
#define ATOMIC_INTEGERS "T=int|uint|long|ulong;"
#define ATOMIC_TYPES "T=int|uint|long|ulong|float|double;"
#define LEGACY_ATOMICS(level)                                                                                   \
    "T,W=int,cl_khr_$P_int32_" level "_atomics|uint,cl_khr_$P_int32_" level "_atomics|long,cl_khr_int64_" level \
    "_atomics|ulong,cl_khr_int64_" level "_atomics;P=global|local;"

static const struct row legacy_atomics[] = {
    { "$W: $T atom_$F($P $T*, $T)", "F=add|sub|xchg;" LEGACY_ATOMICS("base") },
    { "$W: $T atom_$F($P $T*)", "F=inc|dec;" LEGACY_ATOMICS("base") },
    { "$W: $T atom_cmpxchg($P $T*, $T, $T)", LEGACY_ATOMICS("base") },
    { "$W: $T atom_$F($P $T*, $T)", "F=min|max|and|or|xor;" LEGACY_ATOMICS("extended") },
};

static const struct row atomics[] = {
    { "cl_ext_atomic_counters_$B: <atomic_inc> [counter$B_t up, counter$B_t down] "
      "g[0] = atomic_inc(up) + atomic_dec(down);",
      "B=32|64;" },

    { "CL_VERSION_2_0: void atomic_init(volatile $P atomic_$T*, $T)", ATOMIC_TYPES ATOMIC_SPACES },
    { "$V: void atomic_store$X(volatile $P atomic_$T*, $T$O$Z)", FORMS ATOMIC_TYPES ATOMIC_SPACES },
    { "$V: $T atomic_load$X(volatile $P atomic_$T*$O$Z)", FORMS ATOMIC_TYPES ATOMIC_SPACES },
    { "$V: $T atomic_exchange$X(volatile $P atomic_$T*, $T$O$Z)", FORMS ATOMIC_TYPES ATOMIC_SPACES },
    { "$V: int atomic_compare_exchange_$F$X(volatile $P atomic_$T*, $Q $T*, $T$O$O$Z)",
      "F=strong|weak;" FORMS ATOMIC_TYPES
      "P,Q=global,global|global,local|global,private|local,global|local,local|local,private|generic,generic;" },
    { "$V: $T atomic_fetch_$F$X(volatile $P atomic_$T*, $T$O$Z)",
      "F=add|sub|or|xor|and|min|max;" FORMS ATOMIC_INTEGERS ATOMIC_SPACES },
    { "$V atomic_ulong: uintptr_t atomic_fetch_$F$X(volatile $P atomic_uintptr_t*, ptrdiff_t$O$Z)",
      "F=add|sub;" FORMS ATOMIC_SPACES },
    { "$V: int atomic_flag_test_and_set$X(volatile $P atomic_flag*$O$Z)", FORMS ATOMIC_SPACES },
    { "$V: void atomic_flag_clear$X(volatile $P atomic_flag*$O$Z)", FORMS ATOMIC_SPACES },

    /* Orders and scopes are values, not overloads: each is passed once to an operation and once to a fence. */
    { ": int atomic_exchange_explicit(volatile global atomic_int*, int, memory_order_$O, memory_scope_work_group)",
      "O=acquire|release|acq_rel|seq_cst;" },
    { ": int atomic_exchange_explicit(volatile global atomic_int*, int, " RELAXED ", memory_scope_$S)",
      "S=sub_group|device|all_svm_devices|all_devices;" },
    { ": void atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_$O, memory_scope_$S)",
      "O,S=acq_rel,work_group|seq_cst,work_group|relaxed,device|relaxed,all_svm_devices;" },

    { "$V $W: void atomic_store$X(volatile $P atomic_half*, half$O$Z)",
      FORMS FLOAT_ATOMIC_SPACES("load_store") "B=fp16;" },
    { "$V $W: half atomic_load$X(volatile $P atomic_half*$O$Z)", FORMS FLOAT_ATOMIC_SPACES("load_store") "B=fp16;" },
    { "$V $W: half atomic_exchange$X(volatile $P atomic_half*, half$O$Z)",
      FORMS FLOAT_ATOMIC_SPACES("load_store") "B=fp16;" },
    { "$V $W: $T atomic_fetch_$F$X(volatile $P atomic_$T*, $T$O$Z)",
      "F=add|sub;" FORMS FLOAT_ATOMIC_SPACES("add") FLOAT_ATOMIC_TYPES },
    { "$V $W: $T atomic_fetch_$F$X(volatile $P atomic_$T*, $T$O$Z)",
      "F=min|max;" FORMS FLOAT_ATOMIC_SPACES("min_max") FLOAT_ATOMIC_TYPES },
};

/* M is an image type, C and D its integer and real coordinates, G its gradient, and W what writing to it needs. */
#define SAMPLED_                                                                                   \
    "M,C,D,G,W=image2d_t,int2,float2,float2,|image3d_t,int4,float4,float4,cl_khr_3d_image_writes|" \
    "image1d_t,int,float,float,|image1d_array_t,int2,float2,float,|image2d_array_t,int4,float4,float2,"
#define DEPTHS_ "image2d_depth_t,int2,float2,float2,|image2d_array_depth_t,int4,float4,float2,"
#define SAMPLED_IMAGES SAMPLED_ ";"
#define COLOUR_IMAGES SAMPLED_ "|image1d_buffer_t,int,,,;"
#define DEPTH_IMAGES "M,C,D,G,W=" DEPTHS_ ";"
#define MIPMAPPED_IMAGES SAMPLED_ "|" DEPTHS_ ";"
#define IMAGES SAMPLED_ "|image1d_buffer_t,int,,,|" DEPTHS_ ";"
#define PLANAR_IMAGES "M=image2d_t|image2d_array_t|image2d_depth_t|image2d_array_depth_t;"
#define MSAA_IMAGES "M=image2d_msaa_t|image2d_array_msaa_t|image2d_msaa_depth_t|image2d_array_msaa_depth_t;"
#define COLOURS_ "K,T=f,float4|i,int4|ui,uint4"
#define COLOURS COLOURS_ "|h,half4;"
#define READABLE "A,V=read_only,|read_write,$W;"
#define WRITABLE "A=write_only|read_write;"
#define ACCESSES "A,V=read_only,|write_only,$W|read_write,$W;"
#define MSAA "__opencl_c_images cl_khr_gl_msaa_sharing"

static const struct row images[] = {
    { ": $T read_image$K(read_only $M, sampler_t, $X)", "X=$C|$D;" SAMPLED_IMAGES COLOURS },
    { ": float read_imagef(read_only $M, sampler_t, $X)", "X=$C|$D;" DEPTH_IMAGES },
    { "CL_VERSION_1_2 $V: $T read_image$K($A $M, $C)", READABLE COLOUR_IMAGES COLOURS },
    { ": float read_imagef($A $M, $C)", READABLE DEPTH_IMAGES },
    { "$W: void write_image$K($A $M, $C, $T)", WRITABLE COLOUR_IMAGES COLOURS },
    { ": void write_imagef($A $M, $C, float)", WRITABLE DEPTH_IMAGES },
    { "$V: int get_image_$F($A $M)", "F=width|channel_data_type|channel_order;" ACCESSES IMAGES },
    { ": $Q get_image_$F($A $M)", "F,Q=height,int|dim,int2;" ACCESSES PLANAR_IMAGES },
    { "$V: $Q get_image_$F($A image3d_t)", "F,Q=height,int|dim,int4;" ACCESSES "W=cl_khr_3d_image_writes;" },
    { ": int get_image_depth(read_only image3d_t)", "" },
    { ": size_t get_image_array_size($A $M)", ACCESSES "M=image1d_array_t|image2d_array_t|image2d_array_depth_t;" },

    { "cl_khr_mipmap_image: $T read_image$K(read_only $M, sampler_t, $D, $X)",
      "X=float|$G~ $G;" SAMPLED_IMAGES COLOURS_ ";" },
    { "cl_khr_mipmap_image: float read_imagef(read_only $M, sampler_t, $D, $X)", "X=float|$G~ $G;" DEPTH_IMAGES },
    { "cl_khr_mipmap_image $V: int get_image_num_mip_levels($A $M)", ACCESSES MIPMAPPED_IMAGES },
    { "cl_khr_mipmap_image_writes $W: void write_image$K(write_only $M, $C, int, $T)", SAMPLED_IMAGES COLOURS_ ";" },
    { "cl_khr_mipmap_image_writes: void write_imagef(write_only $M, $C, int, float)", DEPTH_IMAGES },

    { MSAA ": $T read_image$K(read_only $M, $C, int)",
      "M,C=image2d_msaa_t,int2|image2d_array_msaa_t,int4;" COLOURS_ ";" },
    { MSAA ": float read_imagef(read_only $M, $C, int)",
      "M,C=image2d_msaa_depth_t,int2|image2d_array_msaa_depth_t,int4;" },
    { MSAA ": int get_image_$F(read_only $M)",
      "F=width|height|channel_data_type|channel_order|num_samples;" MSAA_IMAGES },
    { MSAA ": int2 get_image_dim(read_only $M)", MSAA_IMAGES },
    { MSAA ": size_t get_image_array_size(read_only image2d_array_msaa_depth_t)", "" },

    { "__opencl_c_images $V: <constants:CLK_$K_EXT> *(global int *)g = CLK_$K_EXT;",
      "V,K=cl_ext_image_raw10_raw12,UNSIGNED_INT_RAW10|cl_ext_image_raw10_raw12,UNSIGNED_INT_RAW12|"
      "__opencl_c_ext_image_unorm_int_2_101010,UNORM_INT_2_101010;" },
    { "__opencl_c_images __opencl_c_ext_image_unsigned_10x6_12x4_14x2: <constants:CLK_UNSIGNED_INT$K_EXT> "
      "*(global int *)g = CLK_UNSIGNED_INT$K_EXT;",
      "K=10X6|12X4|14X2;" },
};

#define COLLECTIVE "__opencl_c_work_group_collective_functions: "
#define UNIFORM "cl_khr_work_group_uniform_arithmetic: "

static const struct row work_groups[] = {
    { COLLECTIVE "int work_group_$F(int)", "F=all|any;" },
    { COLLECTIVE "$T work_group_broadcast($T, size_t$X)", "X=|~ size_t|~ size_t~ size_t;" COLLECTIVE_TYPES },
    { COLLECTIVE "$T work_group_$G_$F($T)", GATHERS "F=add|min|max;" COLLECTIVE_TYPES },
    { UNIFORM "int work_group_$G_logical_$F(int)", GATHERS "F=and|or|xor;" },
    { UNIFORM "$T work_group_$G_$F($T)", GATHERS "F=and|or|xor;" LARGE_INTEGERS },
    { UNIFORM "$T work_group_$G_mul($T)", GATHERS COLLECTIVE_TYPES },
};

static const struct row sub_groups[] = {
    { "SUB_GROUPS: uint get_$F()",
      "F=sub_group_size|max_sub_group_size|num_sub_groups|sub_group_id|sub_group_local_id;" },
    { "SUB_GROUPS CL_VERSION_2_0: uint get_enqueued_num_sub_groups()", "" },
    { "SUB_GROUPS: int sub_group_$F(int)", "F=all|any;" },
    { "SUB_GROUPS: $T sub_group_broadcast($T, uint)", COLLECTIVE_TYPES },
    { "SUB_GROUPS: $T sub_group_$G_$F($T)", GATHERS "F=add|min|max;" COLLECTIVE_TYPES },
    { SUB_GROUP("extended_types") "$T$N sub_group_broadcast($T$N, uint)", TYPES WIDTHS },
    { SUB_GROUP("extended_types") "$T sub_group_$G_$F($T)", GATHERS "F=add|min|max;T,I,U=" SMALL_ ";" },

    { SUB_GROUP("non_uniform_vote") "int sub_group_elect()", "" },
    { SUB_GROUP("non_uniform_vote") "int sub_group_non_uniform_$F(int)", "F=all|any;" },
    { SUB_GROUP("non_uniform_vote") "int sub_group_non_uniform_all_equal($T)", TYPES },
    { SUB_GROUP("ballot") "$T$N sub_group_non_uniform_broadcast($T$N, uint)", TYPES WIDTHS },
    { SUB_GROUP("ballot") "$T sub_group_broadcast_first($T)", TYPES },
    { SUB_GROUP("ballot") "uint4 sub_group_ballot(int)", "" },
    { SUB_GROUP("ballot") "int sub_group_inverse_ballot(uint4)", "" },
    { SUB_GROUP("ballot") "int sub_group_ballot_bit_extract(uint4, uint)", "" },
    { SUB_GROUP("ballot") "uint sub_group_ballot_$F(uint4)",
      "F=bit_count|inclusive_scan|exclusive_scan|find_lsb|find_msb;" },
    { SUB_GROUP("ballot") "uint4 get_sub_group_$F_mask()", "F=eq|ge|gt|le|lt;" },
    { SUB_GROUP("non_uniform_arithmetic") "$T sub_group_non_uniform_$G_$F($T)", GATHERS "F=add|mul|min|max;" TYPES },
    { SUB_GROUP("non_uniform_arithmetic") "$T sub_group_non_uniform_$G_$F($T)", GATHERS "F=and|or|xor;" INTEGERS },
    { SUB_GROUP("non_uniform_arithmetic") "int sub_group_non_uniform_$G_logical_$F(int)", GATHERS "F=and|or|xor;" },
    /* No cluster may be larger than a sub-group, and that may have one work-item. */
    { SUB_GROUP("clustered_reduce") "$T sub_group_clustered_reduce_$F($T, 1)", "F=add|mul|min|max;" TYPES },
    { SUB_GROUP("clustered_reduce") "$T sub_group_clustered_reduce_$F($T, 1)", "F=and|or|xor;" INTEGERS },
    { SUB_GROUP("clustered_reduce") "int sub_group_clustered_reduce_logical_$F(int, 1)", "F=and|or|xor;" },
    { SUB_GROUP("shuffle") "$T sub_group_$F($T, uint)", "F=shuffle|shuffle_xor;" TYPES },
    { SUB_GROUP("shuffle_relative") "$T sub_group_shuffle_$F($T, uint)", "F=up|down;" TYPES },
    { SUB_GROUP("rotate") "$T sub_group_rotate($T, int)", TYPES },
    { SUB_GROUP("rotate") "$T sub_group_clustered_rotate($T, int, 1)", TYPES },
};

static const struct row scoped[] = {
    { "SUB_GROUPS: void sub_group_barrier(CLK_LOCAL_MEM_FENCE$X)", "X=|~ memory_scope_sub_group;" },
    { "__opencl_c_kernel_clock_scope_$S $V: $Q clock_read$F_$S()",
      "S,V=device,|work_group,|sub_group,cl_khr_subgroups;F,Q=,ulong|_hilo,uint2;" },
};

/* Pipes take any type, so these stand for each size of packet from 1 to 128 bytes. */
#define PACKETS "T=char|short|int|long|float4|int8|float16|double16;"
#define PIPE_ENDS "D=read|write;"

static const struct row pipes[] = {
    { ": <$D_pipe:$T> [$D_only pipe $T p] g[0] = $D_pipe(p, ($T *)g);", PIPE_ENDS PACKETS },
    { ": <get_pipe_num_packets:$D-$T> [$D_only pipe $T p] g[0] = get_pipe_num_packets(p) + get_pipe_max_packets(p);",
      PIPE_ENDS PACKETS },
    { "$V: <$Greserve_$D_pipe:$T> [$D_only pipe $T p] reserve_id_t id = $Greserve_$D_pipe(p, 1); "
      "if (is_valid_reserve_id(id)) { g[0] = $D_pipe(p, id, 0, ($T *)g); $Gcommit_$D_pipe(p, id); };",
      "G,V=,|work_group_,|sub_group_,cl_khr_subgroups;" PIPE_ENDS PACKETS },
};

#define LAUNCH "ndrange_t range = ndrange_1D(1); clk_event_t before = create_user_event(), after; "
#define ENQUEUE "g[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, range$E, "
#define EVENTS "E,W=,block|~ 1~ &before~ &after,events-block;"
#define BLOCKS \
    "B,W,V=void,void,|local void *p,local_void_ptr,|local int *p,local_int_ptr,cl_khr_device_enqueue_local_arg_types;"

static const struct row enqueues[] = {
    { ": <enqueue_kernel:$W> " LAUNCH ENQUEUE "^{ g[1] = 1; });", EVENTS },
    { "$V: <enqueue_kernel:$W-local_$T_ptr> " LAUNCH ENQUEUE "^(local $T *p) { g[1] = p != 0; }, 4U);",
      EVENTS "T,V=void,|int,cl_khr_device_enqueue_local_arg_types;" },
    { "ndrange_t $V: <get_kernel_$F:$W> g[0] = get_kernel_$F(^($B) { g[1] = 1; });",
      "F=work_group_size|preferred_work_group_size_multiple;" BLOCKS },
    { "cl_khr_subgroups: <get_kernel_$F_for_ndrange:$W> ndrange_t range = ndrange_1D(1); "
      "g[0] = get_kernel_$F_for_ndrange(range, ^($B) { g[1] = 1; });",
      "F=sub_group_count|max_sub_group_size;B,W=void,void|local void *p,local_void_ptr;" },
    { ": <ndrange_$N:$W> size_t s[3] = { g[0], g[1], g[2] }; ndrange_t range = ndrange_$N($X); " ENQUEUE
      "^{ g[1] = 1; });",
      "E=;X,W=$S,global|$S~ $S,global-local|$S~ $S~ $S,offset-global-local;N,S=1D,s[0]|2D,s|3D,s;" },
    { ": <enqueue_marker> "
      "clk_event_t before = create_user_event(), after; retain_event(before); g[0] = is_valid_event(before); "
      "g[1] = enqueue_marker(get_default_queue(), 1, &before, &after); set_user_event_status(before, CL_COMPLETE); "
      "release_event(before);",
      "" },
    { ": <capture_event_profiling_info> " LAUNCH ENQUEUE
      "^{ g[1] = 1; }); capture_event_profiling_info(after, CLK_PROFILING_COMMAND_EXEC_TIME, g);",
      "E=~ 0~ 0~ &after;" },
};

const struct row_list bit_rows = { bits, ARRAY_COUNT(bits) };
const struct row_list legacy_atomic_rows = { legacy_atomics, ARRAY_COUNT(legacy_atomics) };
const struct row_list work_group_rows = { work_groups, ARRAY_COUNT(work_groups) };
const struct row_list sub_group_rows = { sub_groups, ARRAY_COUNT(sub_groups) };

void add_overload_lines(struct line_list *lines, cl_device_id device)
{
    const struct row_list tables[] = { ROWS(math),         ROWS(integers), bit_rows,     ROWS(data),
                                       legacy_atomic_rows, ROWS(atomics),  ROWS(images), work_group_rows,
                                       sub_group_rows,     ROWS(scoped),   ROWS(pipes) };
    for (size_t i = 0; i < ARRAY_COUNT(tables); i++)
        add_lines(lines, device, tables[i]);
}

void add_enqueue_lines(struct line_list *lines, cl_device_id device)
{
    add_lines(lines, device, ROWS(enqueues));
}
