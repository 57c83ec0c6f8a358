/* What a program and its kernels must say about themselves. Programs come from several suites' functions. */
#ifndef CLCONFORM_PROGRAM_INFO_H
#define CLCONFORM_PROGRAM_INFO_H

#include "clconform/info.h"

enum program_origin { FROM_SOURCE, FROM_BINARY, FROM_IL, FROM_BUILT_INS, FROM_LINKING };

/* A program of one device. */
struct program_state {
    const char *situation; /* "a program from source that is not yet built" */
    const char *variant;   /* one word for it, in the ids of findings: "unbuilt" */
    enum program_origin origin;
    const char *source; /* that it, or its binary, came from; NULL if there is no one such text */
    const void *il;
    size_t il_size;
    cl_build_status status;
    const char *options; /* of the last build, compilation or link */
    cl_program_binary_type type;
    const char *kernel_names; /* with semicolons; NULL where there is no executable */
    bool binary_is_expensive; /* leaves out its size, for which a driver may have to compile every kernel */
};

/* Every query of clGetProgramInfo and clGetProgramBuildInfo. */
#define check_program(env, program, ...) \
    check_program_at(env, program, (struct program_state){ __VA_ARGS__ }, __FILE__, __LINE__)

struct kernel_state {
    const char *situation;
    const char *variant;
    const char *name;
    cl_uint argument_count;
    const char *attributes; /* those of a kernel that was built from source; NULL for any other kernel */
    size_t required_size[3];
    cl_ulong local_memory; /* at least */
    bool is_built_in;
    bool also_without_device; /* asks for its work-groups with a NULL device too */
};

/* Every query of clGetKernelInfo and clGetKernelWorkGroupInfo. */
#define check_kernel(env, program, kernel, ...) \
    check_kernel_at(env, program, kernel, (struct kernel_state){ __VA_ARGS__ }, __FILE__, __LINE__)

struct info_source program_info_source(cl_device_id device, cl_program program, const char *situation);
struct info_source build_info_source(cl_device_id device, cl_program program, const char *situation);
struct info_source kernel_info_source(cl_device_id device, cl_kernel kernel, const char *situation);
struct info_source work_group_info_source(cl_device_id device, cl_kernel kernel, const char *situation);

void check_program_at(struct test_env env, cl_program program, struct program_state state, const char *file, int line);
void check_kernel_at(struct test_env env, cl_program program, cl_kernel kernel, struct kernel_state state,
                     const char *file, int line);

#endif
