/* What changed between two runs, such as those of two releases of a driver. */
#ifndef CLCONFORM_DIFF_H
#define CLCONFORM_DIFF_H

#include "merge.h"
#include "pairing.h"

/* In the order in which reports show them. */
enum change_kind {
    CHANGE_VANISHED,
    CHANGE_NEW_ERROR,
    CHANGE_LOST_EXTENSION,
    CHANGE_LOST_TEST,
    CHANGE_FAILING_TEST, /* with no finding to show for it */
    LAST_REGRESSION = CHANGE_FAILING_TEST,
    CHANGE_APPEARED,
    CHANGE_NEW_WARNING,
    CHANGE_NEW_KNOWN,
    CHANGE_FIXED,
    CHANGE_NOT_RECHECKED,
    CHANGE_GAINED_EXTENSION,
    CHANGE_GAINED_TEST,
    CHANGE_STATUS,
    CHANGE_VALUE,
};
enum { CHANGE_KIND_COUNT = CHANGE_VALUE + 1 };

struct change {
    char *subject;
    char *before;     /* NULL unless one thing turned into another */
    char *after;      /* that other thing, or a remark, or "" */
    const char *spec; /* of a finding; else "" */
};
typedef ARRAY_OF(struct change) change_list;

struct pair_changes {
    struct pair pair;
    change_list changes[CHANGE_KIND_COUNT];
    size_t count;
};

/* It points into the two runs. */
struct diff {
    const struct named_run *before;
    const struct named_run *after;
    ARRAY_OF(struct pair_changes) pairs;
    size_t counts[CHANGE_KIND_COUNT];
    size_t regressions;
    bool incomplete;     /* the newer run is, so it cannot show that nothing regressed */
    string_list caveats; /* what a reader should know about the two runs */
};

struct diff diff_runs(const struct named_run *before, const struct named_run *after);
void diff_free(struct diff *diff);

/* For the files of this folder. It copies the strings. */
void add_change(struct pair_changes *changes, enum change_kind kind, const char *subject, const char *before,
                const char *after);
void compare_answers(struct pair_changes *changes);

#endif
