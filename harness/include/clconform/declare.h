/* Declaring rules and tests. Each registers itself, so there is no list to keep. */
#ifndef CLCONFORM_DECLARE_H
#define CLCONFORM_DECLARE_H

#include "clconform/opencl.h"

/* MUST gives an error. SHOULD gives a warning: for advice, and wherever the specification is unclear. */
enum level { MUST, SHOULD };

/* What a finding does to programs. */
enum impact {
    IMPACT_BY_DEFAULT,
    IMPACT_BREAKS,   /* a valid program crashes, hangs, is refused or gets wrong data */
    IMPACT_MISLEADS, /* an answer is wrong or malformed */
    IMPACT_MISUSE,   /* only a program that is itself wrong can notice */
};

/* The tests that can raise a rule. A baseline needs this to tell "fixed" from "not run". */
enum rule_reach { REACH_FILE, REACH_SUITE, REACH_ALL };

struct rule {
    const char *id;
    const char *file;
    const char *suite; /* NULL outside the suites */
    const void *unit;  /* the translation unit that declares it */
    enum rule_reach reach;
    enum level level;
    const char *spec;  /* as spec_url() reads it, such as "api#CL_DEVICE_NAME" */
    const char *text;  /* the requirement, in one or two plain sentences */
    const char *binds; /* such as "OpenCL 3.0 and later"; NULL for every version */
    /* A release gave all findings of a subject one id, so a baseline's RULE/SUBJECT also matches RULE/SUBJECT:PART. */
    bool subjects_were_split;
    /* The ids that a release gave to its findings, so that a baseline's entries for them still match: with spaces
       between, each OLD_RULE if the subjects are the same, or else OLD_RULE/GLOB. */
    const char *former_ids;
    enum impact impact; /* by default, worked out from its id and from what a check expected and got */
};

/* Findings that arise outside any test, or that block other tests, are filed under the test that owns their kind. */
enum finding_origin { FROM_TEST, FROM_DISCOVERY, FROM_READING_ANSWERS, FROM_CONTEXT_SETUP, FROM_REQUIRE_OPTION };

/* For a test that builds and may crash a driver. The worker that replaces the lost one must start the compiler anew. */
enum start {
    START_BY_COST,
    START_FIRST, /* while its worker has nothing to lose. Also for a test of --quick that is slow on a GPU */
    START_LAST,  /* where it builds nothing after a crash: then no other test needs the new worker either */
};

struct name_set;

/* Where commands run. */
struct test_env {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

struct test_outcome; /* see outcomes.h */

struct test {
    const char *name; /* "suite.test" */
    const char *file;
    int line;
    const void *unit;
    int (*on_device)(cl_device_id device, cl_context context, cl_command_queue queue, int num_elements);
    int (*on_platform)(cl_platform_id platform);
    const char *summary;
    const char *needs; /* a dependency expression, such as "CL_VERSION_1_2+cl_khr_semaphore"; skipped without it */
    /* Runs first, and may replace the context and the queue. The test is skipped or fails unless it succeeds. */
    struct test_outcome (*setup)(struct test_env *env);
    bool queries_only; /* gets no context or queue, so it runs even where none can be made */
    /* Gets a context and a queue that no other test has or will have, as needs_own_context() gives. A worker that has
       none yet then makes one for it, not two. */
    bool own_context;
    /* --quick leaves it out unless this is 0. It is 1 for a test that builds no program, and otherwise one more than
       its rough time in builds. The longest start first. */
    unsigned cost;
    bool alone;         /* needs the device's memory to itself: --quick leaves it out, nothing runs beside it */
    bool shares_builds; /* uses build_source_once(): one worker takes such tests, if it can, to build only once */
    bool shares_spare_context; /* uses spare_context(): the same for that, where there are many workers */
    enum start start;
    /* It is run so many times, each with its test_part(), in any order and perhaps in several workers at once. */
    unsigned parts;
    /* Its time goes into probes of which it only asks whether they build. Where there are many workers, each first
       builds a share of them. */
    bool builds_ahead;
    union {
        enum finding_origin owns_findings;
        unsigned hosts; /* its released name */
    };
    /* For `list`: adds every extension, beside those it needs, for which the test may call note_exercised(). */
    void (*exercises)(struct name_set *extensions);
};

/* What a test returns. TEST_PASS means "ran to its end": the verdict comes from the checks. */
enum { TEST_PASS = 0, TEST_FAIL = 1, TEST_SKIPPED_ITSELF = -100 };

/* From 0 to one less than the running test's `parts`. */
unsigned test_part(void);

void catalog_add_rule(const struct rule *rule);
void catalog_add_test(const struct test *test);

/* Its address tells one translation unit from another, wherever the files lie. */
MAYBE_UNUSED static char this_unit_;
#ifdef CLCONFORM_SUITE
#define THIS_SUITE_ CLCONFORM_SUITE
#else
#define THIS_SUITE_ NULL
#endif

#define DEFINE_RULE_(storage, name, extent, ...)                                                                 \
    storage const struct rule rule_##name;                                                                       \
    BEFORE_MAIN(register_rule_##name)                                                                            \
    {                                                                                                            \
        catalog_add_rule(&rule_##name);                                                                          \
    }                                                                                                            \
    RULE_STORAGE_##storage const struct rule rule_##name = {                                                     \
        .id = #name, .file = __FILE__, .suite = THIS_SUITE_, .unit = &this_unit_, .reach = (extent), __VA_ARGS__ \
    }
#define RULE_STORAGE_static static
#define RULE_STORAGE_extern

/* A rule for the tests of this file. As a value, it is `&rule_<name>`. */
#define RULE(name, ...) DEFINE_RULE_(static, name, REACH_FILE, __VA_ARGS__)
/* A rule for several files of one suite, or for a helper. The other files name it with DECLARE_RULE. */
#define SHARED_RULE(name, ...) DEFINE_RULE_(extern, name, REACH_SUITE, __VA_ARGS__)
/* A rule that the harness raises on behalf of any test. */
#define HARNESS_RULE(name, ...) DEFINE_RULE_(extern, name, REACH_ALL, __VA_ARGS__)
#define DECLARE_RULE(name) extern const struct rule rule_##name

#define REGISTER_TEST_(id, entry, function, ...)                               \
    BEFORE_MAIN(register_test_##id)                                            \
    {                                                                          \
        static const struct test declared = { .name = CLCONFORM_SUITE "." #id, \
                                              .file = __FILE__,                \
                                              .line = __LINE__,                \
                                              .unit = &this_unit_,             \
                                              .entry = (function),             \
                                              __VA_ARGS__ };                   \
        catalog_add_test(&declared);                                           \
    }

/* A test that runs once for each device. Its body sees `device`, `context`, `queue`, the three together as `test_env`,
   and `num_elements`. The build defines CLCONFORM_SUITE for each suite. */
#define TEST(id, ...)                                                                                               \
    static int test_##id(cl_device_id device, cl_context context, cl_command_queue queue, struct test_env test_env, \
                         int num_elements);                                                                         \
    static int start_test_##id(cl_device_id device, cl_context context, cl_command_queue queue, int num_elements)   \
    {                                                                                                               \
        return test_##id(device, context, queue, (struct test_env){ device, context, queue }, num_elements);        \
    }                                                                                                               \
    REGISTER_TEST_(id, on_device, start_test_##id, __VA_ARGS__)                                                     \
    static int test_##id(MAYBE_UNUSED cl_device_id device, MAYBE_UNUSED cl_context context,                         \
                         MAYBE_UNUSED cl_command_queue queue, MAYBE_UNUSED struct test_env test_env,                \
                         MAYBE_UNUSED int num_elements)

/* A test that runs once for each platform, with or without devices. */
#define PLATFORM_TEST(id, ...)                              \
    static int test_##id(cl_platform_id platform);          \
    REGISTER_TEST_(id, on_platform, test_##id, __VA_ARGS__) \
    static int test_##id(MAYBE_UNUSED cl_platform_id platform)

#endif
