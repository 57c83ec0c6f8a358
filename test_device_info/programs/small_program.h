/* The program that the tests of programs build, store and load. */
#ifndef DEVICE_INFO_SMALL_PROGRAM_H
#define DEVICE_INFO_SMALL_PROGRAM_H

#include "testlib.h"

DECLARE_RULE(program_works);
DECLARE_RULE(program_errors);

/* It fails to build with -D BROKEN, and has one more kernel with -D EXTRA. */
extern const char small_source[];
#define SMALL_OPTIONS "-D STEP=20"
#define SMALL_KERNELS "k;k_1"
/* The required size of one and the local memory of the other must survive each way to make a program. */
#define SMALL_KERNELS_SOURCE                                                                         \
    "kernel __attribute__((reqd_work_group_size(1,1,1))) void k(global uint *word) { *word = 0; }\n" \
    "kernel void k_1(global uint *word, uint more)\n"                                                \
    "{\n"                                                                                            \
    "    volatile local uint own[16];\n"                                                             \
    "    own[more % 16] = *word;\n"                                                                  \
    "    *word = sum(own[more % 16], more + STEP);\n"                                                \
    "}\n"

struct test_outcome program_of_source(struct test_env env, const char *source, cl_program *program);

/* Checks what both kernels say. `attributes` is k_1's, as in `struct kernel_state`. Gives k_1, or NULL. */
cl_kernel check_small_kernels(struct test_env env, cl_program program, const char *origin, const char *variant,
                              const char *attributes);
struct test_outcome k_1_adds(struct test_env env, cl_kernel kernel);

/* The one binary of a program, in scratch memory. */
struct binary {
    const unsigned char *bytes;
    size_t size;
};
struct test_outcome binary_of(cl_program program, struct binary *binary);
/* The bytes that it passes are overwritten after the call. */
struct test_outcome program_of_binary(struct test_env env, struct binary binary, cl_program *program);

/* For a build's pfn_notify, with a callback log. */
void CL_CALLBACK note_build(cl_program program, void *log);

#endif
