#include "links.h"

#include "allocate.h"
#include "buffer.h"
#include "matching.h"

#include <string.h>

#define REGISTRY "https://registry.khronos.org/OpenCL/"
#define UNIFIED REGISTRY "specs/unified/html/"

static const struct {
    const char *prefix;
    const char *address;
} documents[] = {
    { "api#", UNIFIED "OpenCL_API.html#" },
    { "c#", UNIFIED "OpenCL_C.html#" },
    { "env#", UNIFIED "OpenCL_Env.html#" },
    { "extension#", REGISTRY "extensions/" },
};

char *spec_url(const char *reference)
{
    for (size_t i = 0; i < ARRAY_COUNT(documents); i++) {
        if (starts_with(reference, documents[i].prefix))
            return format_string("%s%s", documents[i].address, reference + strlen(documents[i].prefix));
    }
    return copy_string(reference);
}
