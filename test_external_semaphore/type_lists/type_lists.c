#include "type_lists.h"

#include <stdlib.h>

SHARED_RULE(type_list_distinct, .level = SHOULD, .spec = "api#device-queries-table",
            .text = "A list of semaphore or handle types holds each type once, and has no terminating zero.");
SHARED_RULE(type_list_known, .level = SHOULD, .spec = "api#external-semaphore-handle-types",
            .text = "A list of semaphore or handle types holds only types that the registry has for that list.");

enum { MOST_NAMES_SHOWN = 8 };

static int compare_types(const void *left, const void *right)
{
    cl_uint first = *(const cl_uint *)left;
    cl_uint second = *(const cl_uint *)right;
    return (first > second) - (first < second);
}

static struct type_set as_set(const struct query *query, struct u32_list list)
{
    cl_uint *items = scratch((list.count + 1) * sizeof *items);
    for (size_t i = 0; i < list.count; i++)
        items[i] = list.items[i];
    qsort(items, list.count, sizeof *items, compare_types);
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (items[i] != (count > 0 ? items[count - 1] : 0))
            items[count++] = items[i];
    }
    return (struct type_set){ query, items, count };
}

cl_int read_type_set(const struct record *record, cl_uint query, struct type_set *set)
{
    struct u32_list list;
    cl_int error = record_u32_list(record, query, &list);
    *set = as_set(registry_query(record->owner, query), list);
    return error;
}

bool examine_type_list(const struct record *record, cl_uint query, struct type_set *set)
{
    const char *name = query_name(record, query);
    struct u32_list list;
    if (!check_answer(record, query) || record_u32_list(record, query, &list) != CL_SUCCESS) {
        log_info("%s: no usable answer\n", name);
        return false;
    }
    *set = as_set(registry_query(record->owner, query), list);
    log_info("%s: %s\n", name, answer_text(record, query));

    check_that(type_list_distinct, name, set->count == list.count, "no repeat and no zero", answer_text(record, query));
    size_t known = 0;
    while (known < set->count && token_find(set->query->tokens, set->items[known]))
        known++;
    check_that(type_list_known, name, known == set->count, text("values of %s", set->query->tokens->type),
               type_name(*set, set->items[known]));
    return true;
}

bool type_set_has(struct type_set set, cl_uint type)
{
    return bsearch(&type, set.items, set.count, sizeof type, compare_types) != NULL;
}

const char *type_name(struct type_set set, cl_uint type)
{
    return token_text(set.query->tokens->type, type);
}

const char *type_set_text(struct type_set set)
{
    if (set.count == 0)
        return "an empty list";
    const char *names = type_name(set, set.items[0]);
    for (size_t i = 1; i < set.count && i < MOST_NAMES_SHOWN; i++)
        names = text("%s, %s", names, type_name(set, set.items[i]));
    return set.count > MOST_NAMES_SHOWN ? text("%s and %zu more", names, set.count - MOST_NAMES_SHOWN) : names;
}
