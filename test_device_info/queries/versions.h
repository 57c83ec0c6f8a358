/* The strings that begin with a version number. */
#ifndef DEVICE_INFO_VERSIONS_H
#define DEVICE_INFO_VERSIONS_H

#include "harness.h"

/* Checks "<prefix> <major>.<minor> <anything>", and that the numeric query, where it is required, says the same.
   Gives the version, or 0 if the string names none that exists. */
cl_version check_version_string(const struct record *record, cl_uint query, const char *prefix, cl_uint numeric_query);

#endif
