/* Building programs and running kernels. Everything given out here lasts until the test ends. */
#ifndef CLCONFORM_PROGRAMS_H
#define CLCONFORM_PROGRAMS_H

#include "clconform/declare.h"

struct version_list {
    const cl_version *items;
    size_t count;
};

/* Every version of OpenCL C, oldest first. */
extern const struct version_list known_c_versions;
/* Those that a build for the device can ask for; none without an OpenCL C compiler, or on a custom device. */
struct version_list device_c_versions(cl_device_id device);
/* The last of those, or 0. */
cl_version device_newest_c_version(cl_device_id device);
/* Such as "-cl-std=CL3.0". Empty for OpenCL C 1.0, which has no such option. */
const char *c_version_option(cl_version c_version);
/* As a predefined macro gives it: 120 for 1.2. */
cl_uint version_macro_value(cl_version version);

struct build {
    cl_int error;
    cl_program program; /* NULL on failure */
    const char *log;    /* the compiler's, after a failure; never NULL */
};

/* Neither records anything. `options` may be NULL. */
struct build build_source(cl_context context, cl_device_id device, const char *source, const char *options);
struct build build_program(cl_program program, cl_device_id device, const char *options);
/* Like build_source(), for tests that share a program: in the context that a test is given, a worker builds it once.
   Do not release it. */
struct build build_source_once(cl_context context, cl_device_id device, const char *source, const char *options);
/* For a finding: the error's name and the line of the log that says most. */
const char *build_failure_text(struct build build);

enum argument_kind { ARGUMENT_VALUE, ARGUMENT_DATA, ARGUMENT_SVM };

struct argument {
    enum argument_kind kind;
    size_t size;
    void *pointer;
};

/* A variable: a number, a cl_mem, a sampler. */
#define VALUE_ARGUMENT(variable) ((struct argument){ ARGUMENT_VALUE, sizeof(variable), &(variable) })
#define LOCAL_ARGUMENT(bytes) ((struct argument){ ARGUMENT_VALUE, (bytes), NULL })
/* Host memory that is copied to a new buffer before the kernel runs, and back after it. */
#define DATA_ARGUMENT(data, bytes) ((struct argument){ ARGUMENT_DATA, (bytes), (data) })
#define SVM_ARGUMENT(address) ((struct argument){ ARGUMENT_SVM, 0, (address) })

/* A zeroed launch is one work-item without arguments. */
struct launch {
    const struct argument *arguments;
    size_t argument_count;
    cl_uint dimensions;
    size_t global[3];
    size_t local[3]; /* zeros: the driver chooses */
};

/* Sets the arguments, runs the kernel and waits for it. Gives the first error, or the command's status if that is
   negative, and records nothing. */
cl_int run_kernel(cl_context context, cl_command_queue queue, cl_kernel kernel, struct launch launch);

/* Compiling is nearly all that a run costs, so many probes share one program and one kernel. Only if that fails are
   they split, until the failing ones are found. */

enum probe_outcome {
    PROBE_BLOCKED,   /* it crashed the driver, or no probe at all can work; either has its finding already */
    PROBE_EXCUSED,   /* not tried, because a probe that it has much in common with failed */
    PROBE_NOT_BUILT, /* see `failure` */
    PROBE_NOT_RUN,   /* see `failure` */
    PROBE_DONE,      /* built and, if it has a body, ran */
};

/* All but the subject may be left out. */
struct probe {
    const char *subject;          /* the claim: an extension, a feature or a query */
    const char *const *relies_on; /* other subjects, then NULL; their probes should come earlier in the batch */
    const char *name;             /* what is tried, such as "half4 fma(half4, half4, half4)" */
    const char *declarations;     /* at program scope, whole kernels too */

    /* Statements for the shared kernel. They see `global uint *out`, which points to this probe's words and is aligned
       for any type, `local uint *shared`, and the batch's parameters. They must not return, and may run twice. */
    const char *body;
    size_t word_count;
    const cl_uint *input; /* what the words hold at first; NULL for zeros */

    /* Statements that must compile and link, and never run. Neighbours with equal parameters share a kernel. */
    const char *unrun;
    const char *unrun_parameters;
    const char *function; /* the built-in that it calls, by which a linker's log points to it */

    /* Set by run_probes(). */
    enum probe_outcome outcome;
    const char *failure;  /* for a finding */
    cl_int error;         /* of the call that failed, if one did */
    const cl_uint *words; /* after the kernel */
    cl_program program;   /* that holds its declarations */
    const char *log;      /* of its last build, if that failed */
    const struct probe_bench *bench;

    /* The probes of a family, such as a function's overloads, tend to fail together. Without one, a probe that fails
       excuses the rest of its subject. With one, the search goes on, within the two limits below. */
    const char *family;
    const char *mangled_start; /* how the mangled parameters of `function` begin, such as "Dv4_f" */

    /* An image for the body, such as "read_only image2d_t picture". Probes may share one, and give the same text. */
    const char *image_parameter;
    cl_mem image;
};

enum {
    PROBE_SHARED_WORDS = 128,
    PROBE_FEW_FAILURES = 6,         /* in one family of a subject: past it, the rest of that family are excused */
    PROBE_FEW_FAILED_FAMILIES = 24, /* in one subject: past it, the rest of that subject are */
};

struct probe_batch {
    const char *name;       /* differs between the batches of a test; the subject of a crash that no one probe causes */
    const char *options;    /* may be NULL, as may the next two */
    const char *preamble;   /* stands before all declarations */
    const char *parameters; /* more of them for the shared kernel, such as "write_only image2d_t picture" */
    const struct argument *arguments;
    size_t argument_count;
    size_t work_items; /* of a work-group, lowered to what the kernel allows; 0 for one */
    struct probe *probes;
    size_t probe_count;

    size_t work_groups;       /* 0 for one */
    size_t shared_words;      /* 0 for PROBE_SHARED_WORDS */
    size_t bodies_per_kernel; /* where one kernel for all would be slow to compile; 0 for no limit */
    const char *attributes;   /* of the shared kernel */
    const char *prologue;     /* statements before its first body */
};

DECLARE_RULE(compiler_works);

/* The caller judges each outcome, so that the finding has the caller's rule. */
void run_probes(cl_device_id device, cl_context context, cl_command_queue queue, struct probe_batch batch);

/* Whether the outcome is the probe's own: PROBE_NOT_BUILT, PROBE_NOT_RUN or PROBE_DONE. */
bool probe_was_judged(const struct probe *probe);

/* For a reproducer: builds and runs one probe of a batch by itself, and gives where. Its results are then the new ones.
 */
struct test_env retry_probe_alone(struct probe *probe);
/* note_wrong_bytes() for the words of a probe, in a program of its own if they are the same there. */
void note_wrong_probe_words(const struct probe *probe, size_t first, const cl_uint *right, size_t count);

/* A failed check whose finding carries the probe as a program of its own, and its build log. */
#define check_probe_failed(rule, subject, expected, actual, probe) \
    probe_failed_(rule, subject, expected, actual, probe, __FILE__, __LINE__)
void probe_failed_(const struct rule *rule, const char *subject, const char *expected, const char *actual,
                   const struct probe *probe, const char *file, int line);

#endif
