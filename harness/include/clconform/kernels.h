/* The kernels of trials. */
#ifndef CLCONFORM_TRIAL_KERNELS_H
#define CLCONFORM_TRIAL_KERNELS_H

#include "trials.h"

#define NO_COMPILER "the device has no OpenCL C compiler"
#define TOO_DEAR "a larger program takes too long to build"

bool has_compiler(struct rig rig);
const char *newest_c_option(struct rig rig);

struct trial kernel_of_build(struct build build, const char *name, cl_kernel *kernel);
/* The kernel named "trial" of a program for the newest OpenCL C. */
struct trial build_trial_kernel(struct rig rig, const char *source, cl_kernel *kernel);

/* Builds the declarations of many probes as one program, split only if that fails. Probes without any are left out. */
void build_together(struct rig rig, const char *name, const char *preamble, struct probe *probes, size_t count);
struct trial trial_of_probe(const struct probe *probe);
struct trial kernel_of(const struct probe *probe, const char *name, cl_kernel *kernel);

struct trial run_launch(struct rig rig, cl_kernel kernel, struct launch launch);
/* Runs one work-item. Argument 0 is `data`, copied there and back; the caller has set the others. */
struct trial run_once(struct rig rig, cl_kernel kernel, void *data, size_t size);
/* The same for numbers, which are in the host's byte order before and after. */
struct trial run_on_words(struct rig rig, cl_kernel kernel, cl_uint *words, size_t count);

/* `count` copies of a piece of source, in which each @ stands for the number of the copy. */
const char *repeated(const char *piece, size_t count);

/* How many arguments that are pointers or objects fit one kernel. */
size_t argument_room(struct rig rig);
/* The limit on one kind of such arguments, lowered to what fits beside `others`. */
size_t arguments_within(struct rig rig, cl_uint query, size_t others);
size_t most_arguments(struct rig rig);

#endif
