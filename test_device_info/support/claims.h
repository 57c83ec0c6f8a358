/* Checks of limits and capabilities: small uses of a device that fail if one of its claims is untrue. */
#ifndef DEVICE_INFO_CLAIMS_H
#define DEVICE_INFO_CLAIMS_H

#include "testlib.h"

DECLARE_RULE(limit_holds);
DECLARE_RULE(absent_capability_refused);

/* check_outcome() for a numeric query, whose value the finding shows. */
#define check_limit(env, query, step, result) check_limit_in(env, query, NULL, step, result)
/* The same for one of several shapes of the limit, whose name joins the subject. */
#define check_limit_in(env, query, shape, step, result)             \
    check_outcome(limit_holds, shape_name(env, query, shape), step, \
                  with_reported_value_(env, query, outcome_of(result)))

/* The least size that explains running out of resources. */
size_t large_size(struct test_env env);
/* if_it_fits() for a use of that size or more. A smaller use of the same kind must be tried too. */
#define if_large(env, size, result) ((size) >= large_size(env) ? if_it_fits(result) : outcome_of(result))

const char *claim_name(struct test_env env, cl_uint query);
const char *shape_name(struct test_env env, cl_uint query, const char *shape);

/* The largest NUM_ELEMENTS, which asks for the uses which keep the host's processor busy for seconds. */
enum { THOROUGH_ELEMENTS = 1 << 26 };

#define TOO_SLOW_TO_BUILD "a larger program takes too long to build"
/* Gives the lesser of a limit and `room`, and logs `why` if the limit is then not reached. */
size_t limit_within(struct test_env env, cl_uint query, cl_ulong room, const char *why);

/* A few bytes go to a new buffer and come back, ordered by an event. `read_event` may be NULL. */
struct test_outcome pass_through_queue(struct test_env env, cl_event *read_event);

struct test_outcome needs_timers(struct test_env *env);
bool answer_has(struct answer numbers, cl_ulong number);

/* It goes by the queue properties where the capabilities have no usable answer, so that no test is blocked. */
bool lacks_device_queues(struct test_env env);

enum { MOST_GROUP_ITEMS = 1 << 18 };
/* The largest work-group that the kernel says it can have, as long as can be along `axis`. */
struct test_outcome largest_group(struct test_env env, cl_kernel kernel, size_t axis, size_t group[3]);

/* How many arguments that are pointers or objects fit one kernel. */
size_t argument_room(struct test_env env);
/* The limit on one kind of such arguments, lowered to what fits beside `others`. */
size_t arguments_within(struct test_env env, cl_uint query, size_t others);
size_t most_arguments(struct test_env env);

#define REQUIREMENTS "cl_ext_image_requirements_info"

/* What a read-only image needs, by a query of REQUIREMENTS whose type is size_t. */
cl_int ask_requirement(struct test_env env, cl_image_format format, struct image_shape shape, cl_uint query,
                       size_t *value);

struct test_outcome with_reported_value_(struct test_env env, cl_uint query, struct test_outcome outcome);

#endif
