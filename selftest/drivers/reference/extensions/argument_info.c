/* PoCL describes a kernel's arguments only if the build asks for that. */
#include <stdio.h>

#include "extensions.h"

static void build_with_info(struct api_call *call)
{
    const char *given = ARGUMENT(call, const char *, "options");
    char options[1024];
    snprintf(options, sizeof options, "%s -cl-kernel-arg-info", given ? given : "");
    *argument(call, "options") = (uintptr_t)options;
    call_below(call);
}

void keep_argument_info(void)
{
    intercept_calls("clBuildProgram", build_with_info);
}
