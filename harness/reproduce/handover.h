/* The files with which a finding is handed to a driver's engineer. */
#ifndef CLCONFORM_HANDOVER_H
#define CLCONFORM_HANDOVER_H

#include "recording.h"
#include "run.h"

struct handover_file {
    char *name;
    struct buffer text;
};

struct handover {
    ARRAY_OF(struct handover_file) files;
    char *obstacle; /* why there is no repro.c, or NULL */
};

struct handover handover_for(const struct recording *recording, const struct run *run, const struct result *result,
                             const struct finding *finding);
void handover_free(struct handover *handover);
/* Whether a handover may hold a file of that name. */
bool is_handover_file(const char *name);

#endif
