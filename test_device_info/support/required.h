/* Reading only what a version or an extension says must answer: any other answer means nothing. */
#ifndef DEVICE_INFO_REQUIRED_H
#define DEVICE_INFO_REQUIRED_H

#include "testlib.h"

/* Each gives false if there is nothing to judge. A required answer that is unusable also blocks the test. */
bool required_answer(const struct record *record, cl_uint query, struct answer *answer);
bool required_number(const struct record *record, cl_uint query, cl_ulong *value);
bool required_string(const struct record *record, cl_uint query, const char **string);
bool required_names(const struct record *record, cl_uint query, struct name_version_list *list);

/* Calls `judge` on each required answer. */
void judge_answers(const struct record *record,
                   void (*judge)(const struct record *record, const struct query *query, struct answer answer));

/* check_that() on one answer: the query is the subject, and its value is what came. */
#define check_value(rule, record, query, passed, expected) \
    check_that(rule, query_name(record, query), passed, expected, answer_text(record, query))

/* Custom devices are not conformant by definition, so minimums and required features do not bind them. */
bool is_custom(const struct record *device);
#define NOT_FOR_CUSTOM_DEVICES "this does not bind a custom device"

bool is_opencl_2(const struct record *record);
bool is_newer_than_known(const struct record *record);
const char *short_version_text(cl_version version); /* "3.0" */

#endif
