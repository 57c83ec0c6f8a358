#include "change.h"

void add_change(struct pair_changes *changes, enum change_kind kind, const char *subject, const char *before,
                const char *after)
{
    array_push(changes->changes[kind],
               (struct change){ copy_string(subject), before ? copy_string(before) : NULL, copy_string(after), "" });
    changes->count++;
}

void pair_changes_free(struct pair_changes *changes)
{
    for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        FOR_EACH (struct change, change, changes->changes[kind]) {
            free(change->subject);
            free(change->before);
            free(change->after);
        }
        array_free(changes->changes[kind]);
    }
}
