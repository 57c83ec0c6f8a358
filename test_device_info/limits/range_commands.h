/* Every command that moves a range of a buffer or of SVM, for ranges too large to keep a copy of. */
#ifndef DEVICE_INFO_RANGE_COMMANDS_H
#define DEVICE_INFO_RANGE_COMMANDS_H

#include "support/claims.h"

DECLARE_RULE(large_range_works);

enum storage { IN_PATTERN, IN_HOST, IN_BUFFER, IN_SVM };

/* Offsets and sizes are multiples of this, and only so many bytes at each end of a range are looked at. */
enum { END_SIZE = 64 };

struct place {
    struct memory memory;
    size_t offset;
};

struct range_command {
    const char *function;
    const char *needs;
    enum storage to, from;
    enum { MOVES_ENDS, MOVES_ALL } work; /* where the device works in the host's memory */
    cl_int (*enqueue)(const struct range_command *command, struct place to, struct place from, size_t size);
    /* How a rectangle's origin and pitches make up an offset. */
    enum { BY_COLUMN, BY_MANY_ROWS, BY_ROW_PITCH, BY_MANY_SLICES, BY_SLICE_PITCH } form;
};

extern const struct range_command range_commands[];
extern const size_t range_command_count;

/* Only on a CPU. Elsewhere SVM may be paged between host and device, and too much of it can hang the device for all. */
bool has_large_svm(struct test_env env);
bool has_range_command(struct test_env env, const struct range_command *command);
/* Whether the row or the slice in which a small rectangle lies reaches past the end of a buffer of `size` bytes. */
bool overhangs(const struct range_command *command, size_t offset, size_t size);
/* With `pages`, a buffer or the host's storage lies there. */
struct test_outcome new_storage(struct test_env env, enum storage storage, size_t size, void *pages,
                                struct memory *memory);
/* Before the test ends, since the next object needs the room. */
void release_storage(struct test_env env, struct memory *memory);
/* Writes both ends of a range and reads them back. */
struct test_outcome touch_ends(struct place place, size_t size);
/* Makes the command, and looks at both ends of what arrived. */
struct test_outcome run_range_command(const struct range_command *command, struct place to, struct place from,
                                      size_t size);

#endif
