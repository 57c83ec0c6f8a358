/* For selftest/cli/test_extensions.py, which asks what the tests would do with each extension of the registry. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>

#include "fault.h"

FIXTURE(lists_given_extensions)
{
    static char *names;
    const char *given = getenv("CLCONFORM_LISTED_EXTENSIONS");
    names = strdup(given ? given : "");
    for (const char *name = strtok(names, " "); name; name = strtok(NULL, " "))
        add_extension(DEVICES, name, VERSION(1, 0, 0));
}
