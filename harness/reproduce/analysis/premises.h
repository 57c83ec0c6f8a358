/* The answers of a platform or a device that a finding rests on. */
#ifndef CLCONFORM_PREMISES_H
#define CLCONFORM_PREMISES_H

#include "roles.h"

/* After the other symptoms. */
void find_premises(struct symptoms *symptoms);
/* Whether the answer is a list of names, of which only those that the finding speaks of matter. */
bool counts_by_names(const struct finding *finding, const char *query);

#endif
