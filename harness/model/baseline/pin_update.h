/* Working out an entry's pin from the failures that a run met. */
#ifndef CLCONFORM_PIN_UPDATE_H
#define CLCONFORM_PIN_UPDATE_H

#include "baseline.h"

/* Set `entry` in a zeroed one. For a new entry, it has only a pattern and an action. */
struct pin_update {
    const struct entry *entry;
    struct string_map added[PIN_KEY_COUNT]; /* globs */
    struct string_map used[PIN_KEY_COUNT];  /* those of the old pin that matched */
    bool saw_only_part;                     /* a test that the old pin names was left out */
};

/* Notes a failure that the entry is about. With `widens`, the pin is to accept it. */
void pin_update_note(struct pin_update *update, const struct seen_failure *failure, bool widens);
/* Adds the lines of the new pin. Gives false, and adds nothing, if the old one stays. */
bool pin_update_write(const struct pin_update *update, bool renews, struct buffer *lines);
void pin_update_free(struct pin_update *update);

/* A glob that matches only this text. The caller frees it. */
char *glob_for_text(const char *text);

#endif
