/* This suite uses every function and macro that harness.h had in release 0.1.0. It passes on PoCL. */
#ifndef RELEASED_SHARED_H
#define RELEASED_SHARED_H

#include "harness.h"

#include <string.h>

DECLARE_RULE(released_holds);

#define HOLDS(condition) check_that(released_holds, #condition, condition, "true", "false")

#endif
