/* Everything a test may use. docs/develop/writing-tests.md shows how.

   harness.h holds the part that a suite can always include: the helpers added here have ordinary names, which a suite
   written before them may use for its own. */
#ifndef CLCONFORM_TESTLIB_H
#define CLCONFORM_TESTLIB_H

#include "harness.h"

#include "clconform/callbacks.h"
#include "clconform/commands.h"
#include "clconform/data.h"
#include "clconform/environment.h"
#include "clconform/images.h"
#include "clconform/info.h"
#include "clconform/kernels.h"
#include "clconform/large_memory.h"
#include "clconform/ordering.h"
#include "clconform/outcomes.h"
#include "clconform/program_info.h"
#include "clconform/reproducing.h"

#endif
