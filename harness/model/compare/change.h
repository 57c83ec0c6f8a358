/* What changed on one platform or device. */
#ifndef CLCONFORM_CHANGE_H
#define CLCONFORM_CHANGE_H

#include "pairing.h"

/* In the order in which reports show them. */
enum change_kind {
    CHANGE_VANISHED,
    CHANGE_NEW_ERROR,
    CHANGE_LOST_EXTENSION,
    CHANGE_LOST_TEST,
    CHANGE_FAILING_TEST,  /* with no finding to show for it */
    CHANGE_WORSE_FINDING, /* these three only with --strict */
    CHANGE_LOST_CAPABILITY,
    CHANGE_LOWERED_LIMIT,
    LAST_REGRESSION = CHANGE_LOWERED_LIMIT,
    CHANGE_APPEARED,
    CHANGE_NEW_WARNING,
    CHANGE_NEW_KNOWN,
    CHANGE_FINDING,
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

struct comparison {
    bool strict;
    bool releases_differ;
    bool before_has_released_ids;
    bool after_has_released_ids;
};

struct pair_changes {
    struct pair pair;
    struct comparison how;
    change_list changes[CHANGE_KIND_COUNT];
    size_t count;
};

/* It copies the strings. */
void add_change(struct pair_changes *changes, enum change_kind kind, const char *subject, const char *before,
                const char *after);
void pair_changes_free(struct pair_changes *changes);

#endif
