/* The findings that came, went or changed on a platform or device. */
#ifndef CLCONFORM_DIFF_FINDINGS_H
#define CLCONFORM_DIFF_FINDINGS_H

#include "change.h"

void compare_findings(struct pair_changes *changes);

#endif
