/* Each hang costs a whole time-out, so a platform or device that keeps hanging is given up. */
#ifndef CLCONFORM_HANGS_H
#define CLCONFORM_HANGS_H

#include "baseline.h"
#include "recorder.h"

/* `tested` is what the job was about, or NULL. A hang that the baseline accepts is not counted, so a run that gives up
   always fails. Gives the target that is given up now, or NULL. */
struct target *count_hang(const struct run *run, const struct baseline *baseline, struct filed_loss hang,
                          struct target *tested);

#endif
