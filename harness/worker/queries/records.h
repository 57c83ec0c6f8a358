/* What lies behind a `struct record`, for the worker's own files. */
#ifndef CLCONFORM_RECORDS_H
#define CLCONFORM_RECORDS_H

#include "allocate.h"
#include "captured_call.h"
#include "clconform/observe.h"
#include "state.h"

enum answer_state { ANSWER_UNREAD, ANSWER_USABLE, ANSWER_DEFECTIVE, ANSWER_FATAL, ANSWER_UNCAPTURED };

struct cached_answer {
    enum answer_state state;
    void *bytes;
    size_t size;
    struct buffer strings; /* what an array of string pointers points to */

    cl_int error; /* the rest is for a defective answer */
    const struct rule *rule;
    char *expected;
    char *actual;
    int line;
    bool has_flags;      /* only its width is wrong, so `bytes` still hold what the driver means */
    bool is_known_empty; /* usable too: the driver announced a size of 0, and only then refused a buffer */
};

struct full_record {
    struct record public;
    struct place place;
    bool is_sub_device;
    struct cached_answer *answers; /* in the order of registry_queries() */

    bool extensions_read;
    bool extensions_known;
    struct name_set extensions;
    bool il_versions_read;
    struct name_set il_versions;
};

/* Discovery makes the records of platforms and root devices. */
struct full_record *records_add(struct place place, cl_platform_id platform, cl_device_id device);
struct full_record *records_at(struct place place); /* or NULL */
struct full_record *full_record(const struct record *record);
void *record_handle(const struct record *record);
struct captured_call query_as_call(const struct record *record, cl_uint query, struct query_call call);
void records_forget_handle(cl_device_id device);
void records_drop_sub_devices(void);
void records_assume(struct place place, const char *extension);
bool record_assumes(const struct full_record *record, const char *extension);

/* Where a finding about one of its answers is filed. */
struct filing answers_filing(const struct full_record *record);

#endif
