/* Each hang costs a whole time-out, so a platform or device that keeps hanging is given up. */
#ifndef CLCONFORM_HANGS_H
#define CLCONFORM_HANGS_H

#include "run.h"

/* For a hang that the baseline does not accept, so that a run which gives up always fails. `tested` is what the job
   was about, or NULL. Gives the target that is given up now, or NULL. */
struct target *count_hang(struct target *filed_at, struct target *tested);

#endif
