/* The generated tables. Everything else reads them through clconform/registry.h. */
#ifndef CLCONFORM_TABLES_H
#define CLCONFORM_TABLES_H

#include "clconform/registry.h"

struct named_error {
    cl_int code;
    const char *name;
};

extern const struct named_error error_table[];
extern const size_t error_count;
extern const struct token_group token_group_table[]; /* ordered by type */
extern const size_t token_group_count;
extern const struct query platform_query_table[]; /* ordered by id */
extern const size_t platform_query_count;
extern const struct query device_query_table[]; /* ordered by id */
extern const size_t device_query_count;
extern const struct extension extension_table[]; /* ordered by name */
extern const size_t extension_count;
extern const cl_version newest_core_version;

#endif
