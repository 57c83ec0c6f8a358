/* Which notes show a finding. Nothing here knows any test. */
#ifndef CLCONFORM_SYMPTOMS_H
#define CLCONFORM_SYMPTOMS_H

#include "roles.h"

struct symptoms symptoms_for(const struct recording *recording, const struct finding *finding);
void symptoms_free(struct symptoms *symptoms);

#endif
