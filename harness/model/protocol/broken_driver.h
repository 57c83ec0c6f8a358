/* A driver that crashed or hung as it was loaded, so that it never gave a platform. */
#ifndef CLCONFORM_BROKEN_DRIVER_H
#define CLCONFORM_BROKEN_DRIVER_H

#include "allocate.h"
#include "clconform/declare.h"

struct broken_driver {
    char *library;
    const struct rule *rule;
    char *subject;
    char *how;
};

typedef ARRAY_OF(struct broken_driver) broken_driver_list;

void broken_drivers_free(broken_driver_list *drivers);

#endif
