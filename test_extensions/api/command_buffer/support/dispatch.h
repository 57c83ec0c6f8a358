/* A kernel that reports its arguments and its range, and what it should report. */
#ifndef COMMAND_BUFFER_DISPATCH_H
#define COMMAND_BUFFER_DISPATCH_H

#include "recording.h"

enum { ARGUMENT_OUT, ARGUMENT_IN, ARGUMENT_NUMBER, ARGUMENT_VECTOR, ARGUMENT_LOW, ARGUMENT_HIGH, ARGUMENT_COUNT };

/* Memory with one word for the kernel to read, and room for an address after it. */
struct input {
    struct memory memory;
    cl_uint word;     /* 0 for a NULL argument */
    cl_uint far_word; /* what that address holds, or 0 */
};

/* Zeros in `offset` or `local` stand for NULL. It has at most 32 work-items. */
struct range {
    cl_uint dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3];
};

struct dispatch {
    cl_kernel kernel;
    struct memory out;
    struct input in;
    cl_uint number;
    cl_uint4 vector; /* s[0] is how many words of each local argument the kernel uses */
    struct range range;
};

/* A kernel of the program that these tests share: "report" or "print". */
struct test_outcome dispatch_kernel(struct test_env env, const char *name, cl_kernel *kernel);

/* A new "report" kernel with its arguments set, for a range of three dimensions with an offset and a local size. */
struct test_outcome new_dispatch(struct test_env env, struct dispatch *dispatch);
struct test_outcome new_output(struct test_env env, enum memory_kind kind, struct memory *out);
struct test_outcome new_input(struct test_env env, enum memory_kind kind, cl_uint word, struct input *in);
/* Stores in `in` the address of new SVM that holds `word`. The kernel needs that address as execution information. */
struct test_outcome add_far_word(struct test_env env, struct input *in, cl_uint word, void **address);
struct test_outcome set_arguments(const struct dispatch *dispatch);

/* The driver gets pointers into `dispatch`. */
cl_int record_dispatch(struct recording to, const struct dispatch *dispatch);
/* Compares the output with what that many runs leave, and clears it. */
struct test_outcome dispatch_has_run(const struct dispatch *dispatch, cl_uint runs);

/* Short names for tables. */
enum {
    OFFSET = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR,
    GLOBAL = CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR,
    LOCAL = CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR,
    ARGUMENTS = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR,
    EXEC_INFO = CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
};

/* The fields of a recorded kernel that the device can update. */
cl_mutable_dispatch_fields_khr updatable_fields(struct test_env env);
/* Records it with those updatable fields, or skips if the device lacks one. */
struct test_outcome record_updatable(struct test_env env, struct recording to, const struct dispatch *dispatch,
                                     cl_mutable_dispatch_fields_khr fields, cl_mutable_command_khr *command);
cl_int update_commands(cl_command_buffer_khr buffer, const cl_mutable_dispatch_config_khr *configs, cl_uint count);

/* What one update changes, and the memory that its configuration points to. */
struct update {
    cl_mutable_dispatch_config_khr config;
    cl_mutable_dispatch_arg_khr arguments[ARGUMENT_COUNT];
    cl_mutable_dispatch_arg_khr svm_arguments[2];
    cl_mutable_dispatch_exec_info_khr exec_info;
    void *far_address;
    struct dispatch result;
    struct memory former_out; /* if the update replaces it */
};

/* In scratch memory. It changes nothing yet. */
struct update *new_update(const struct dispatch *dispatch, cl_mutable_command_khr command);
/* Has the update set an argument to what `result` holds. */
void update_argument(struct update *update, cl_uint index);
/* Has it change the offset, the global size and a number, as far as `fields` has them, and restate the local size. */
void update_fields(struct update *update, cl_mutable_dispatch_fields_khr fields);

/* A kernel that reads beside a row of pixels: the edge's value, or with a border 0. */
struct sampling {
    cl_kernel kernel;
    cl_mem out;
    cl_mem images[2];       /* whose edges hold FIRST_EDGE and FIRST_EDGE + 1 */
    cl_sampler samplers[2]; /* that clamp to the edge, and to the border */
};
enum { FIRST_EDGE = 7 };
/* The kernel gets the first image, and takes the first sampler as an argument or has its like built in. */
struct test_outcome new_sampling(struct test_env env, bool takes_sampler, struct sampling *sampling);
/* Runs the command buffer, and compares the first word of `out`. */
struct test_outcome replay_stores(struct test_env env, cl_command_buffer_khr buffer, cl_mem out, cl_uint word);
cl_int record_one_item(struct recording to, cl_kernel kernel);

struct info_source mutable_command_info_source(cl_device_id device, cl_mutable_command_khr command,
                                               const char *situation);
DECLARE_RULE(mutable_update_works);

#endif
