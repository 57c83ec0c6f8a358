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
    bool has_flags; /* only its width is wrong, so `bytes` still hold what the driver means */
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

/* One guarded call. The caller has begun an isolated step. */
struct observation observe_unguarded(const struct full_record *record, cl_uint query, struct query_call call);
/* The same on any handle. The guard behind the buffer is longer by `whole_answer`. */
struct observation observe_call(const struct record *record, cl_uint query, struct query_call call,
                                size_t whole_answer);

/* Reads and validates the answer if that is not done yet. It blocks no test and records nothing. */
const struct cached_answer *read_answer(const struct record *record, cl_uint query);
/* The same for an answer that others are judged by: where a capture lacks it, the test finds nothing more. */
const struct cached_answer *read_premise(const struct record *record, cl_uint query);
/* Its string, or NULL unless it is usable. */
const char *usable_string(const struct record *record, cl_uint query);
/* Its value, or 0 unless it is usable. */
cl_ulong usable_number(const struct record *record, cl_uint query);
/* Reports what is wrong with an unusable answer, and blocks the test by it, or lets it skip if the requirement is
 * unclear.
 */
void report_unusable(const struct record *record, cl_uint query, enum requirement requirement);

/* record_requirement() that blocks nothing. `hinges_on` is set to a query whose unusable answer leaves it open, or 0.
 */
enum requirement quiet_requirement(const struct record *record, const struct query *query, cl_uint *hinges_on);

/* Tells the wrappers which extensions the platform or device under test has. It blocks nothing. */
void prepare_wrappers(const struct record *record);

#endif
