/* Which calls a failed check was about. It goes by the steps, the checks and the finding's words. */
#ifndef CLCONFORM_WINDOW_H
#define CLCONFORM_WINDOW_H

#include "roles.h"

/* Sets `from` and `to`. */
void find_window(struct symptoms *symptoms);
/* Makes them the innermost step around that note, if it lies in one. */
void move_window_to(struct symptoms *symptoms, size_t index);

/* The next note, past any step in which the harness reads an answer or sets up on its own account. */
size_t next_own(const struct symptoms *symptoms, size_t index);
#define FOR_EACH_OWN(index, symptoms, from, to) \
    for (size_t index = (from); (index) < (to); (index) = next_own(symptoms, index))

/* The last call in the range that gave the code which the finding says came, or NONE. */
size_t call_with_wrong_code(const struct symptoms *symptoms, size_t from, size_t to);
bool is_action(const struct note *note);
bool asks_named_query(const struct symptoms *symptoms, const struct note *note);

#endif
