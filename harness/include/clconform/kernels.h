/* Making and running small kernels. */
#ifndef CLCONFORM_KERNELS_H
#define CLCONFORM_KERNELS_H

#include "clconform/outcomes.h"
#include "clconform/programs.h"

#define NO_COMPILER "the device has no OpenCL C compiler"

bool has_compiler(struct test_env env);
const char *newest_c_option(struct test_env env);

struct test_outcome new_kernel(cl_program program, const char *name, cl_kernel *kernel);
struct test_outcome kernel_of_build(struct build build, const char *name, cl_kernel *kernel);
/* The kernel named "test" of a program for the newest OpenCL C. */
struct test_outcome build_kernel(struct test_env env, const char *source, cl_kernel *kernel);

/* Builds the declarations of many probes as one program, split only if that fails. Probes without any are left out. */
void build_together(struct test_env env, const char *name, const char *preamble, struct probe *probes, size_t count);
struct test_outcome outcome_of_probe(const struct probe *probe);
struct test_outcome kernel_of(const struct probe *probe, const char *name, cl_kernel *kernel);

struct test_outcome run_launch(struct test_env env, cl_kernel kernel, struct launch launch);
/* Runs one work-item. Argument 0 is `data`, copied there and back; the caller has set the others. */
struct test_outcome run_once(struct test_env env, cl_kernel kernel, void *data, size_t size);
/* The same for numbers, which are in the host's byte order before and after. */
struct test_outcome run_on_words(struct test_env env, cl_kernel kernel, cl_uint *words, size_t count);

/* run_on_words() that keeps what the kernel prints out of the log, and counts the lines. */
struct test_outcome run_counting_lines(struct test_env env, cl_kernel kernel, cl_uint *words, size_t count,
                                       size_t *lines);

/* `count` copies of a piece of source, in which each @ stands for the number of the copy. */
const char *repeated(const char *piece, size_t count);

/* Small kernels that several tests use. They stand in two programs, each of which a worker builds only once. Their
   first parameter is a buffer of words in the device's byte order; shared_kernels.c says what each holds.
   Each gives whether the kernel is there. If not, that has its finding. */
bool plain_kernel(struct test_env env, const char *name, cl_kernel *kernel);
bool image_kernel(struct test_env env, const char *name, cl_kernel *kernel);
DECLARE_RULE(capability_works);

#endif
