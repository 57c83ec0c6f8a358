/* A platform that lists the extensions that all its devices list, whatever a fault makes of those. */
#include <stdlib.h>
#include <string.h>

#include "fault.h"
#include "fixed.h"

enum { MOST_DEVICES = 16 };

static bool every_device_lists(const cl_device_id *devices, cl_uint count, const char *name)
{
    bool listed = true;
    for (cl_uint i = 0; listed && i < count; i++) {
        struct reply names = read_reply(NULL, devices[i], CL_DEVICE_EXTENSIONS);
        listed = reply_has_word(&names, name);
        free(names.bytes);
    }
    return listed;
}

/* Works from the devices' answers as later faults leave them, so that those need not repeat themselves. */
static void list_common_extensions(struct reply *reply)
{
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    if (below.clGetDeviceIDs(reply->platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count) != CL_SUCCESS)
        return;
    struct reply names = read_reply(NULL, devices[0], CL_DEVICE_EXTENSIONS);
    struct reply revisions = read_reply(NULL, devices[0], CL_DEVICE_EXTENSIONS_WITH_VERSION);
    char *rest = (char *)names.bytes;
    while (*(rest += strspn(rest, " "))) {
        const char *name = rest;
        rest += strcspn(rest, " ");
        if (*rest)
            *rest++ = '\0';
        if (!every_device_lists(devices, count < MOST_DEVICES ? count : MOST_DEVICES, name))
            continue;
        const cl_name_version *revision = reply_find_name(&revisions, name);
        if (reply->query == CL_PLATFORM_EXTENSIONS && !reply_has_word(reply, name))
            reply_add_word(reply, name);
        if (reply->query == CL_PLATFORM_EXTENSIONS_WITH_VERSION && !reply_find_name(reply, name))
            reply_add_name(reply, name, revision ? revision->version : 0);
    }
    free(names.bytes);
    free(revisions.bytes);
}

void derive_platform_extensions(void)
{
    below.clGetDeviceIDs = layer_dispatch.clGetDeviceIDs;
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS, list_common_extensions);
    edit_reply(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, list_common_extensions);
}

/* What faults on the null driver run on, in place of `fixed`. */
FIXTURE(derived_platform_extensions)
{
    set_string(PLATFORM, CL_PLATFORM_EXTENSIONS, "");
    set_empty(PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    add_extension(PLATFORM, "cl_khr_icd", VERSION(1, 0, 0));
    derive_platform_extensions();
}
