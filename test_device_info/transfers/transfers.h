/* Every command that reads, writes, copies, fills or maps memory acts on a box of bytes. Here each has one form, with
   a model of its effect, so that one check serves them all. */
#ifndef DEVICE_INFO_TRANSFERS_H
#define DEVICE_INFO_TRANSFERS_H

#include "stores.h"

enum { FROM, TO, ENDS };

struct transfer_command {
    const char *function;
    cl_command_type type;
    cl_version since;
    enum store_class classes[ENDS]; /* a fill has no source, and a mapping no destination */
    const struct rule *works;
    const struct rule *errors;
    bool is_rect;
};

/* The commands of a family are those whose most particular end is of that class. */
struct command_list {
    const struct transfer_command **items;
    size_t count;
};
struct command_list commands_of_family(struct test_env env, enum store_class family);
const struct transfer_command *command_of_type(cl_command_type type);

bool is_fill(const struct transfer_command *command);
bool is_mapping(const struct transfer_command *command);
bool can_block(const struct transfer_command *command);
/* Whether this end has an origin of three elements, and whether the call takes pitches for it. */
bool has_origin(const struct transfer_command *command, size_t end);
bool has_pitches(const struct transfer_command *command, size_t end);

struct transfer_end {
    struct store *store;
    size_t origin[3]; /* or an offset in bytes, first */
    size_t row_pitch;
    size_t slice_pitch;
    bool null_store;
    bool null_origin;
};

/* A pitch that the driver does not store must not look right. */
enum { UNSTORED_PITCH = 1 };

struct mapping {
    unsigned char *address;
    size_t row_pitch;
    size_t slice_pitch;
};

struct transfer {
    const struct transfer_command *command;
    struct transfer_end ends[ENDS];
    size_t region[3]; /* or a size in bytes, first */
    bool null_region;
    bool blocking;

    unsigned char *pattern; /* or the color */
    size_t pattern_size;

    cl_map_flags map_flags;
    bool null_row_pitch;
    bool null_slice_pitch;
    bool null_error_code;
    bool host_cannot_read;
    bool checks_unused_pitches; /* those that no address in the mapping depends on */
    struct mapping mapping;     /* that the call gave */
};

/* The ends of a transfer between two stores of the same kind, or one and host memory. Where an end of the command has
   another class than `kind`, it is the plain one of that class. */
struct store_kind kind_for_end(const struct transfer_command *command, size_t end, struct store_kind kind);

/* A valid call on a box inside each store, which blocks if it can. NULL for a store that is NULL or cannot be
   made, and after the finding that the command does not work at all on objects made from a buffer. */
struct transfer *new_transfer(struct test_env env, const struct transfer_command *command, struct store_kind kind);
struct transfer *transfer_between(struct test_env env, const struct transfer_command *command, struct store *from,
                                  struct store *to);
/* Moves the box to where it touches the far end of each store, or widens it to all of them. */
void move_to_far_end(struct transfer *transfer);
void cover_store(struct transfer *transfer);

/* The image at either end, or NULL. */
const struct store *image_of(const struct transfer *transfer);
size_t box_row_size(const struct transfer *transfer);
/* The offset of the byte after the box. */
size_t end_of_box(const struct transfer *transfer, size_t end);

/* For a `struct work` whose data is the transfer. */
cl_int enqueue_transfer(const struct work *work, cl_event *event);
cl_int enqueue_unmap(const struct work *work, cl_event *event);
struct work work_of(struct test_env env, struct transfer *transfer);

/* The first notes the effect in the stores. The second, once the command is complete, uses and ends a mapping, and
   compares the stores. */
struct test_outcome prepare_transfer(struct test_env env, struct transfer *transfer);
struct test_outcome verify_transfer(struct test_env env, struct transfer *transfer);
/* Compares a mapping, and writes to it if its flags allow. */
struct test_outcome use_mapping(struct transfer *transfer);
/* Failing to map memory that is not on the host is legal. */
struct test_outcome excuse_map_failure(const struct transfer *transfer, struct test_outcome outcome);

/* Runs it and judges its effect, under the subject FUNCTION[:KIND][:PART]. `transfer`, `part` and `detail` may be NULL.
 */
bool check_transfer(struct test_env env, struct transfer *transfer, const char *part, const char *detail);
const char *transfer_subject(const struct transfer *transfer, const char *part);
const char *transfer_text(const struct transfer *transfer);

/* Makes a call that must give one of the codes, under the subject FUNCTION:PART. The second may be 0. */
void refuse_transfer(struct test_env env, const struct rule *rule, struct transfer transfer, const char *part,
                     const char *situation, const cl_int codes[2]);

#endif
