/* Checks, prerequisites and logging. All of it may be called from any thread of a test. */
#ifndef CLCONFORM_CHECKS_H
#define CLCONFORM_CHECKS_H

#include "clconform/declare.h"

/* Not a driver's code: the harness has no result to give, and has already recorded why. Checks and test_error that
   are handed it add no finding. */
#define CL_BLOCKED (-99001)

/* Every check records its outcome, goes on, and yields true if it passed. The finding's id is "rule/subject", so a
   subject is a query, an extension, a function or a handle type, and never holds a value or an index. */

/* `expected` and `actual` are strings, evaluated only on failure. */
#define check_that(rule, subject, passed, expected, actual) check_rule(&rule_##rule, subject, passed, expected, actual)

/* The same for tables, which hold a `const struct rule *`. */
#define check_rule(rule, subject, passed, expected, actual) \
    ((passed) ? (check_passed(rule, subject), true)         \
              : (check_failed(rule, subject, expected, actual, __FILE__, __LINE__), false))

/* The code is one of those listed. `situation` says what was passed, such as "a NULL device". */
#define check_error(rule, subject, situation, code, ...)                                       \
    check_error_among(&rule_##rule, subject, situation, code, (const cl_int[]){ __VA_ARGS__ }, \
                      sizeof((const cl_int[]){ __VA_ARGS__ }) / sizeof(cl_int), __FILE__, __LINE__)

/* A prerequisite: unless the code is CL_SUCCESS, it records the call and the error and leaves the test.
 */
#define test_error(code, doing)      \
    do {                             \
        if (!succeeded(code, doing)) \
            return TEST_FAIL;        \
    } while (0)

/* test_error for a test that can go on: it records the same, and yields whether that was a success. */
#define succeeded(code, doing) check_prerequisite(code, doing, __FILE__, __LINE__)

/* Use as `return skip_test(...)`. */
int skip_test(const char *format, ...) PRINTF_LIKE(1, 2);

/* Each call is a line, which the console shows under the test and the result keeps. */
void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* The same, but the console shows it only with -v. */
void log_detail(const char *format, ...) PRINTF_LIKE(1, 2);

/* Running out of resources is legal, so after such an error a claim is judged by the warning claim_unproven. */
DECLARE_RULE(claim_unproven);
bool is_out_of_resources(cl_int error);
const struct rule *rule_after_error(const struct rule *rule, cl_int error);

/* Strings that last until the test ends. */
const char *text(const char *format, ...) PRINTF_LIKE(1, 2);
const char *quoted(const char *driver_text);              /* in double quotes, shortened if long */
const char *error_text(cl_int code);                      /* "CL_INVALID_VALUE", or the number */
const char *version_text(cl_version version);             /* "3.0.12" */
const char *token_text(const char *type, cl_ulong value); /* by name, such as ("cl_semaphore_type_khr", 1) */
const char *bits_text(const char *type, cl_ulong bits);   /* "CL_FP_DENORM | CL_FP_FMA | 0x400", or "0" */

/* Says that the test has really used the extension. One that it `needs`, with no alternative, counts without this. */
void note_exercised(const char *extension);
/* Records the least that the device may answer to a query, against which reports draw its limit. */
void note_minimum(cl_uint query, cl_ulong minimum);

/* What the macros above call. */
void check_passed(const struct rule *rule, const char *subject);
void check_failed(const struct rule *rule, const char *subject, const char *expected, const char *actual,
                  const char *file, int line);
bool check_error_among(const struct rule *rule, const char *subject, const char *situation, cl_int code,
                       const cl_int *allowed, size_t allowed_count, const char *file, int line);
bool check_prerequisite(cl_int code, const char *doing, const char *file, int line);

#endif
