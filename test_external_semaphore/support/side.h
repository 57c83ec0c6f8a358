/* Where commands run, and what most tests of this suite begin with. */
#ifndef EXTERNAL_SEMAPHORE_SIDE_H
#define EXTERNAL_SEMAPHORE_SIDE_H

#include "functions.h"

#define SEMAPHORES "cl_khr_semaphore"
#define EXTERNAL_SEMAPHORES "cl_khr_external_semaphore"
#define OPAQUE_FDS "cl_khr_external_semaphore_opaque_fd"
#define SYNC_FDS "cl_khr_external_semaphore_sync_fd"
#define EXTERNAL_MEMORY "cl_khr_external_memory"

/* The revision that ended an extension's provisional status, and the one after it. */
#define FINAL_REVISION CL_MAKE_VERSION(1U, 0U, 0U)
#define AMENDED_REVISION CL_MAKE_VERSION(1U, 0U, 1U)

/* No extension uses this as a property, a query or a type. */
enum { UNKNOWN_TOKEN = 0x0BAD };

struct side {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

/* Leaves a test unless a step gives TEST_PASS. */
#define test_step(step)           \
    do {                          \
        int result_ = (step);     \
        if (result_ != TEST_PASS) \
            return result_;       \
    } while (0)

/* A test whose body gets a `side` on which `prepare` has given TEST_PASS. */
#define SIDE_TEST(id, prepare, ...)                    \
    static int run_##id(struct side side);             \
    TEST(id, __VA_ARGS__)                              \
    {                                                  \
        struct side side = { device, context, queue }; \
        test_step(prepare(side));                      \
        return run_##id(side);                         \
    }                                                  \
    static int run_##id(struct side side)

/* False where the revision is unknown, so that no later rule binds such a driver. */
bool revision_reaches(cl_device_id device, const char *extension, cl_version revision);

/* Whether a device's list of handle types holds one. An unusable list blocks the test. */
bool lists_type(cl_device_id device, cl_uint list, cl_uint type);

/* Each gives TEST_PASS, or what the test should return. */
int with_new_queue(struct side side, cl_command_queue_properties properties, struct side *result);
int in_spare_context(struct side side, struct side *result);
int in_new_context(cl_device_id device, struct side *result);
/* `pair` gets the device and another of its platform that has the extension, in one context. */
int side_in_two_device_context(cl_device_id device, const char *extension, struct side pair[2]);

/* One command without a wait list. False, with a finding, on an error. */
bool submit(struct command command);  /* and flushes its queue */
bool execute(struct command command); /* and finishes its queue */

/* Words that differ for each seed and each place. `size` is in bytes. */
void fill_words(cl_uint *words, size_t size, cl_uint seed);
cl_uint *side_new_pattern(size_t size, cl_uint seed);
bool check_words(const struct rule *rule, const char *subject, const char *situation, const cl_uint *expected,
                 const cl_uint *actual, size_t size);

#endif
