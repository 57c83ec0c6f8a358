/* Reading the lists of names that a platform or a device gives. */
#ifndef NAME_LISTS_H
#define NAME_LISTS_H

#include "harness.h"

/* Wider than the specification allows, so that a wrong separator is one finding and not one for each name. */
#define BLANKS " \t\n\v\f\r"

/* An empty set that lasts until the test ends. */
struct name_set *temporary_set(void);

/* Whether this item is the first of its name. Loops pass over the others, so a repeat repeats no finding. */
bool is_first_of_its_name(const struct name_set *set, size_t index);

bool is_identifier(const char *name);

/* The name, if it is fit to be part of a finding's id; else the query that gave it. */
const char *name_as_subject(const char *name, const char *query);

/* Whether the driver itself lists the extension. What a baseline assumes does not count. */
bool lists_extension(const struct record *record, const char *name);

size_t count_devices_listing(struct device_list devices, const char *name);

#endif
