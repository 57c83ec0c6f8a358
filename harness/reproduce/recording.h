/* The notes of the worker that raised a finding, up to that finding. */
#ifndef CLCONFORM_RECORDING_H
#define CLCONFORM_RECORDING_H

#include "allocate.h"
#include "note.h"

#define NONE SIZE_MAX /* for the index of a note */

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

/* Of a call. */
const struct function *note_function(const struct note *note);
struct call_data note_data(const struct note *note);
bool note_calls(const struct note *note, const char *glob); /* false for what is no call */
const unsigned char *argument_bytes(const struct note *note, size_t index);
/* Its error code, also where it has none: CL_SUCCESS, or CL_OUT_OF_RESOURCES for a NULL result. */
cl_int note_code(const struct note *note);
bool note_has_code(const struct note *note);
/* The name of the query that it asks, or NULL. */
const char *query_asked(const struct note *note);
/* A test makes a call on a thread of its own where that may never return. */
bool waits_on_a_thread(const struct note *note);
bool blocks_on_a_thread(const struct note *note);

/* What a pointer within an argument of that call led to, or NULL. */
const struct note *pointed_to(const note_list *notes, size_t index, uint64_t address);
/* The call that a block of memory is for; or the last note. */
const struct note *next_call(const note_list *notes, size_t index);

#endif
