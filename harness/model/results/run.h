/* The recorded run, from which every report is made. All its text is valid UTF-8, and belongs to it. */
#ifndef CLCONFORM_RUN_H
#define CLCONFORM_RUN_H

#include "result.h"

enum exit_status { EXIT_PASSED = 0, EXIT_FOUND = 1, EXIT_COULD_NOT_RUN = 2, EXIT_ALL_SKIPPED = 77, EXIT_SIGNAL = 128 };

enum coverage { COVERAGE_EXERCISED, COVERAGE_QUERIED, COVERAGE_UNCHECKED, COVERAGE_UNKNOWN, COVERAGE_COUNT };

/* Where a platform ran, in a run that was merged from several machines. */
struct machine {
    size_t number; /* from 1; 0 in a run of one machine */
    char *name;    /* of its first result file */
    char *command; /* in place of the run's */
};

/* A platform or a device. */
struct target {
    struct place place;                /* in this run */
    int index;                         /* in the loader's list, of which a result file may hold only a part */
    struct machine machine;            /* of a platform */
    struct target *platform;           /* NULL for a platform */
    ARRAY_OF(struct target *) devices; /* of a platform */
    bool devices_unknown;              /* listing them failed */
    char *load_failure;                /* the id of a finding, if this stands for a driver that could not be loaded */
    bool lacks_shards;                 /* so it cannot pass */
    char *out_of_reach;                /* why a worker could not have it, or NULL */
    bool left_out;                     /* of the capture that is replayed */
    bool holds_stray_loss;             /* a worker was lost outside any step, which may concern every target */
    bool given_up;                     /* it hung too often, and is asked nothing more */
    size_t new_hangs;                  /* that the baseline does not accept, in this repeat */
    bool is_default;
    bool selected;
    cl_device_type type_bits;
    char *name; /* these are "" until known */
    char *type;
    char *version;
    char *driver_version;
    char *uuid;
    json_t *info;          /* answers by query name */
    json_t *refused;       /* why a query has no answer, by its name */
    json_t *image_formats; /* "CL_R:CL_FLOAT ...", by the type of image and the kind of access */
    json_t *minimums;      /* that the specification sets for its limits, by query name */
    json_t *extra;
    size_t info_size;
    ARRAY_OF(struct result *) results;    /* ordered by name */
    struct string_map passed;             /* ids of watched rules that passed outside any test */
    struct string_map exercised;          /* as the merged shards tell */
    string_list coverage[COVERAGE_COUNT]; /* the extensions that it lists */
};

enum entry_state { ENTRY_FIXED, ENTRY_NOT_RUN, ENTRY_UNKNOWN_NAME, ENTRY_FLAKY, ENTRY_RENAMED };
enum { ENTRY_STATE_COUNT = ENTRY_RENAMED + 1 };

/* A line of a baseline that its owner should hear about. */
struct entry_note {
    enum entry_state state;
    char *file;
    size_t line;
    char *pattern;
    char *message;
};

struct summary {
    size_t statuses[STATUS_COUNT];
    size_t tests;
    size_t checks;
    size_t errors;   /* new ones */
    size_t warnings; /* new ones */
    size_t known;
    size_t fixed_entries;
    size_t unavailable; /* cases whose platform or device could not be had */
    bool checked_something;
    bool fails;
};

/* One part of a selection that several machines share. */
struct shard {
    size_t index; /* from 1 */
    size_t count; /* 0 if the selection is not split */
};

struct run {
    ARRAY_OF(struct target *) platforms;
    char *command;    /* with a device and a test added, it repeats a case */
    char *layers;     /* those of the system and of OPENCL_LAYERS, or NULL */
    char *replay;     /* the capture that stood in for the drivers, or NULL */
    bool constructed; /* that capture is of no real driver */
    bool strict;
    bool skips_exit_0; /* as in the Khronos CTS */
    bool shuffled;
    uint32_t seed; /* of the order, if shuffled */
    struct shard shard;
    string_list selection; /* the names of the tests of all shards */
    string_list required;  /* the extensions of --require */
    int interrupt;         /* the signal that cut the run short, or 0 */
    char *trouble;         /* why the run could not do its work, or NULL */
    struct buffer output;  /* what drivers printed outside any case */
    string_list gaps;      /* why merged results do not add up to a whole run */
    char *doubt;           /* how its file's summary tells of more or worse than its tests show, or NULL */
    bool has_released_ids; /* it is from release 0.1.0, since which some ids were split or renamed */
    char *release;         /* of the program that recorded it; NULL for this one */
    json_t *extra;
    json_t *summary_extra;
    double seconds;
    ARRAY_OF(struct entry_note) notes;
    size_t unpinned_entries; /* of the baseline's entries that apply */
    size_t todo_reasons;
    struct summary summary;
    int exit_status;
};

/* The target at that place, or NULL. */
struct target *run_target(const struct run *run, struct place place);
/* The same, but it adds the target if it is the next in order. */
struct target *run_add_target(struct run *run, struct place place);
/* Steps through each platform and then its devices. Begin with NULL. */
struct target *run_next_target(const struct run *run, const struct target *previous);
/* Forgets what discovery found on targets that were not selected, unless it blocked a case. */
void run_drop_unrelated_findings(struct run *run);
/* With --repeat, call it after each whole run. They count from 1. */
void run_count_findings(struct run *run, size_t runs_so_far);
void run_drop_platforms(struct run *run);
bool run_is_incomplete(const struct run *run);
void run_free(struct run *run);
void target_free(struct target *target);
void entry_note_free(struct entry_note *note);

#define FOR_EACH_TARGET(each, run) \
    for (const struct target *(each) = run_next_target(run, NULL); each; (each) = run_next_target(run, each))

struct result *target_result(const struct target *target, const struct test *test); /* or NULL */
struct result *target_add_result(struct target *target, const struct test *test);   /* or the one it has */
struct result *target_named_result(const struct target *target, const char *name);  /* or NULL */
void target_insert_result(struct target *target, struct result *result);
/* The name, or "(no name)". */
const char *target_title(const struct target *target);
/* Whether reports show it: it is selected, or it or a device of it holds a finding. */
bool target_is_reported(const struct target *target);
/* "0" or "0:1", and on the second of several machines "2/0:1". */
struct place_label {
    char text[48];
};
struct place_label target_label(const struct target *target);

/* The command that repeats the case. The caller frees it. */
char *result_command(const struct run *run, const struct result *result);

const char *coverage_name(enum coverage coverage);
const char *entry_state_name(enum entry_state state);

#endif
