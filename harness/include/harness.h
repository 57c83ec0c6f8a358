/* Declaring tests, calling a driver and recording checks. testlib.h adds the helpers. */
#ifndef CLCONFORM_HARNESS_H
#define CLCONFORM_HARNESS_H

#include "clconform/calls.h"
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "clconform/declare.h"
#include "clconform/memory.h"
#include "clconform/names.h"
#include "clconform/observe.h"
#include "clconform/opencl.h"
#include "clconform/programs.h"
#include "clconform/record.h"
#include "clconform/registry.h"
#include "clconform/system.h"

#include "clconform/released_names.h"

#endif
