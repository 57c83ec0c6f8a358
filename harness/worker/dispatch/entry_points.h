/* Which code a wrapper calls, and whether it may. */
#ifndef CLCONFORM_ENTRY_POINTS_H
#define CLCONFORM_ENTRY_POINTS_H

#include "clconform/calls.h"
#include "clconform/names.h"
#include "functions.h"
#include "state.h"

/* What the driver under test says about itself. It is read before the test, so that any thread can use it. */
struct listed_extensions {
    cl_platform_id platform;
    cl_version platform_version; /* 0 if unknown */
    cl_version version;          /* of the device, or of the platform in a test of a platform */
    struct filing filing;        /* for a crash in the look-up of a function */
    struct name_set names;       /* the device's first, then the platform's */
};

/* The names are borrowed, until the next call. */
void entry_points_use(struct listed_extensions listed);

/* NULL, after blocking or skipping the test, unless the function is there with a signature that is known and fits. */
any_function entry_point(const struct function *function, bool fits_older_signature, bool *has_older_signature);

/* Asks a platform of that version, in an isolated step on the thread that has them. False, with the test blocked or
   skipped, if that crashes the driver or the loader cannot. */
bool ask_for_address(cl_platform_id platform, cl_version version, struct filing filing, const char *name,
                     any_function *address);

#endif
