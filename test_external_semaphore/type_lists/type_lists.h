/* Reading the lists of semaphore types and handle types. They have no order, so they are judged as sets. */
#ifndef TYPE_LISTS_H
#define TYPE_LISTS_H

#include "harness.h"

struct type_set {
    const struct query *query;
    const cl_uint *items; /* ascending, with no repeat and no zero */
    size_t count;
};

/* Reads a list and records nothing about it. Gives the code of record_u32_list(). */
cl_int read_type_set(const struct record *record, cl_uint query, struct type_set *set);

/* Reads a list, logs it by name, and checks what holds for every such list. Gives whether there is one to judge. */
bool examine_type_list(const struct record *record, cl_uint query, struct type_set *set);

bool type_set_has(struct type_set set, cl_uint type);
const char *type_name(struct type_set set, cl_uint type);
const char *type_set_text(struct type_set set); /* the first few by name, or "an empty list" */

#endif
