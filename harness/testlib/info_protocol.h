/* The calling protocol of clGet*Info: every way of asking for an answer gives that answer, or the specified error. */
#ifndef CLCONFORM_INFO_PROTOCOL_H
#define CLCONFORM_INFO_PROTOCOL_H

#include "clconform/info.h"
#include "state.h"

/* One query under test: of an object, with `source` and `row`, or of a platform or a device, with `record`. */
struct info_query {
    const struct info_source *source;
    const struct info_row *row;
    const struct record *record;
    cl_uint id;
    const char *name;
    const char *function;
    const struct info_rules *rules;
    struct answer answer; /* once it is known */
    const char *file;
    int line;
};

struct observation observe_info(const struct info_query *query, struct query_call call);

/* A finding's source is the test's line. This makes the checker's own line a check site too. */
#define FAILS_HERE(failure) (log_failed_site(__FILE__, __LINE__), failure)

/* Records a check of one part of the protocol, by its own rule if it has one, and yields `passed`. */
#define check_part(query, part, passed, expected, actual)               \
    ((passed) ? (part_passed(query, (query)->rules->part, #part), true) \
              : (FAILS_HERE(part_failed(query, (query)->rules->part, #part, expected, actual)), false))
void part_passed(const struct info_query *query, const struct rule *own_rule, const char *part);
void part_failed(const struct info_query *query, const struct rule *own_rule, const char *part, const char *expected,
                 const char *actual);

bool check_in_bounds(const struct info_query *query, struct query_call call, struct observation seen);
bool check_written(const struct info_query *query, struct query_call call, struct observation seen, size_t size);
/* It stops at the first error, since the others would have the same cause. */
void check_protocol(const struct info_query *query);

#endif
