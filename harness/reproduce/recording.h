/* The notes of the worker that raised a finding, up to that finding. */
#ifndef CLCONFORM_RECORDING_H
#define CLCONFORM_RECORDING_H

#include "allocate.h"
#include "note.h"

struct note {
    enum note_kind kind;
    char *name;
    struct place place;
    uint64_t address;
    uint64_t size;
    int64_t number;
    struct buffer bytes;    /* of a call: its data */
    struct call_copy *call; /* NULL for the other kinds */
    size_t spoilt_before;   /* guard bytes that a query overwrote */
    size_t spoilt_behind;
};
typedef ARRAY_OF(struct note) note_list;

struct recording {
    const char *id; /* of the finding that ends it */
    note_list notes;
    bool is_complete;
    bool ends_in_loss;
    bool is_too_large;
    enum finding_origin origin;

    size_t worker;
    size_t size;
    note_list in_progress;
    note_list of_last_loss; /* a late crash gets its id only afterwards */
};

void recording_take(struct recording *recording, size_t worker, const struct message *event);
void recording_take_loss(struct recording *recording, const char *rule, const char *subject);
/* After the run. */
void recording_finish(struct recording *recording);
void recording_free(struct recording *recording);

/* Whether `id` is `wanted`, or one of the ids that it was split into. */
bool id_is_meant(const char *id, const char *wanted);

/* Of a call. */
const struct function *note_function(const struct note *note);
struct call_data note_data(const struct note *note);
bool note_calls(const struct note *note, const char *glob); /* false for what is no call */
const unsigned char *argument_bytes(const struct note *note, size_t index);
/* Its error code, also where it has none: CL_SUCCESS, or CL_OUT_OF_RESOURCES for a NULL result. */
cl_int note_code(const struct note *note);
bool note_has_code(const struct note *note);

#endif
