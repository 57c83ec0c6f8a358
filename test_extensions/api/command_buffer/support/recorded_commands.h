/* Every command that can be recorded, as data: how to record it, and what it does to a copy of memory on the host. */
#ifndef COMMAND_BUFFER_RECORDED_COMMANDS_H
#define COMMAND_BUFFER_RECORDED_COMMANDS_H

#include "recording.h"

enum command_kind {
    COPY_BUFFER,
    COPY_RECT,
    FILL_BUFFER,
    BUFFER_TO_IMAGE,
    IMAGE_TO_BUFFER,
    COPY_IMAGE,
    FILL_IMAGE,
    SVM_COPY,
    SVM_FILL,
    INVERT_KERNEL, /* inverts the first word */
    BARRIER,
};

enum storage {
    NOTHING,
    BUFFER,
    SUB_BUFFER,
    SVM,
    SYSTEM_SVM,
    IMAGE_1D,
    IMAGE_1D_BUFFER,
    IMAGE_1D_ARRAY,
    IMAGE_2D,
    IMAGE_2D_ARRAY,
    IMAGE_3D
};

/* Of every kind of storage. */
enum { STORAGE_SIZE = 1024, LARGEST_PATTERN = 64 };

struct operand {
    enum storage storage;
    size_t origin[3]; /* in pixels for an image, else in bytes */
    size_t row_pitch;
    size_t slice_pitch;
    /* Set by prepare_command(). */
    struct memory memory;    /* an image is its `buffer` */
    unsigned char *expected; /* what it should hold by now */
};

struct command {
    enum command_kind kind;
    const char *variant; /* NULL for the plainest use of the function */
    struct operand from;
    struct operand to;
    size_t region[3];
    size_t pattern_size;
    /* Set by prepare_command(). */
    unsigned char pattern[LARGEST_PATTERN];
    cl_uint color[4];
    cl_kernel kernel;
    /* For bad calls. */
    bool null_pattern;
    bool null_region;
};

const char *function_of(enum command_kind kind);
struct command plain_command(enum command_kind kind);
bool is_image(enum storage storage);

/* Whether the device and the revision have what the command needs. */
struct test_outcome can_record(struct test_env env, const struct command *command);
/* Gives each operand that has none an object with fresh contents, and the command a fresh pattern. */
struct test_outcome prepare_command(struct test_env env, struct command *command);
struct test_outcome prepare_operand(struct test_env env, struct operand *operand);
struct test_outcome refill_operand(struct test_env env, const struct operand *operand);
/* The driver gets pointers into `command`. */
cl_int record_command(struct recording to, const struct command *command);

/* Does to `expected` what one run of the command does. */
void expect_run_of(const struct command *command);
struct test_outcome operand_is_as_expected(struct test_env env, const struct operand *operand, const char *what);
/* The same for both operands, after expect_run_of(). */
struct test_outcome command_has_run(struct test_env env, const struct command *command);

/* A finalized command buffer that holds one plain command. */
struct test_outcome record_alone(struct test_env env, cl_command_buffer_flags_khr flags, enum command_kind kind,
                                 struct command *command, cl_command_buffer_khr *buffer);

/* Fills megabytes of a buffer of its own, so that what waits for it starts long after what does not. */
struct test_outcome record_slow_command(struct test_env env, struct recording to, cl_mem *buffer);

#endif
