/* Leaving out the calls that a finding does not need. */
#ifndef CLCONFORM_SLICE_H
#define CLCONFORM_SLICE_H

#include "roles.h"

/* Gives the role PREPARES to each note that makes or changes what the symptoms use, and marks those objects. */
void add_preparations(struct symptoms *symptoms);

#endif
