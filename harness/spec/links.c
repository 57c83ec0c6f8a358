#include "links.h"

#include "allocate.h"
#include "buffer.h"
#include "clconform/registry.h"
#include "functions.h"
#include "matching.h"
#include "tables.h"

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

/* What rules cite that cover many functions. Each function lists its own errors and says what it does. */
static const char *const chapters[] = {
    "api#valid-usage",
    "api#CL_INVALID_EVENT_WAIT_LIST",
    "api#_*_objects",
    "api#_command_buffers",
    "api#_executing_kernels",
    "api#_flush_and_finish",
    "api#_pipes",
    "api#_recording_commands_to_a_command_buffer",
    "api#acquiring-external-memory",
    "api#event-objects",
    "api#markers-barriers-waiting-for-events",
    NULL,
};

/* A rule for a family of functions cites one of them, and the others begin with the same verb. */
static const char *const families[] = { "clCommand", "clCreate", "clEnqueue", "clGet" };

/* What has no anchor, although the registry makes it look like a part of the API specification. */
static const char *const extensions_without_anchors[] = { "cl_ext_device_fission", "cl_ext_migrate_memobject",
                                                          "cl_khr_unified_svm", NULL };
static const char *const names_without_anchors[] = {
    "*APPLE", "*INTEL", "*OCLICD", "clCreateFromGLTexture?D", "CL_SAMPLER_LOD_M??", "CL_SAMPLER_MIP_FILTER_MODE", NULL,
};

/* The name's own anchor, or else its extension's page, or else NULL. */
static char *reference_to(const char *name, const char *extension_name)
{
    const struct extension *extension = extension_name ? registry_extension(extension_name) : NULL;
    bool has_anchors = !extension_name || (extension && starts_with(extension->spec, "api#") &&
                                           !glob_among(extensions_without_anchors, extension_name));
    if (has_anchors && !glob_among(names_without_anchors, name))
        return format_string("api#%s", name);
    return extension ? copy_string(extension->spec) : NULL;
}

static const struct query *query_named(const char *name)
{
    for (enum query_owner owner = OF_PLATFORM; owner <= OF_DEVICE; owner++) {
        size_t count;
        const struct query *queries = registry_queries(owner, &count);
        for (size_t i = 0; i < count; i++)
            if (strings_equal(queries[i].name, name))
                return &queries[i];
    }
    return NULL;
}

static char *reference_to_object_query(const char *name)
{
    for (const struct token_group *group = token_group_table; group < token_group_table + token_group_count; group++) {
        if (!strstr(group->type, "_info") || strings_equal(group->type, "cl_device_info") ||
            strings_equal(group->type, "cl_platform_info"))
            continue;
        for (size_t i = 0; i < group->count; i++)
            if (strings_equal(group->tokens[i].name, name))
                return reference_to(name, group->tokens[i].extension);
    }
    return NULL;
}

static bool covers_function(const char *reference, const char *function)
{
    for (size_t i = 0; i < ARRAY_COUNT(families); i++)
        if (starts_with(reference, "api#") && starts_with(reference + strlen("api#"), families[i]))
            return starts_with(function, families[i]);
    return glob_among(chapters, reference);
}

/* NULL where the rule's own passage is the nearest. */
static char *narrower_reference(const char *reference, const char *name)
{
    const struct function *function = function_named(name);
    if (function)
        return covers_function(reference, name) ? reference_to(name, function->extension) : NULL;

    const struct extension *extension = registry_extension(name);
    if (extension)
        return strings_equal(reference, "api#_extension_dependencies") ? copy_string(extension->spec) : NULL;

    const struct query *query = query_named(name);
    if (query && query->owner == OF_PLATFORM && strings_equal(reference, "api#clGetDeviceInfo"))
        return copy_string("api#clGetPlatformInfo");
    bool cites_rows = glob_matches("api#*-info-table", reference) || glob_matches("api#*-queries-table", reference) ||
                      strings_equal(reference, "api#valid-usage");
    if (!cites_rows)
        return NULL;
    return query ? copy_string(query->spec) : reference_to_object_query(name);
}

char *spec_reference_for(const char *reference, const char *subject)
{
    char *name = copy_bytes(subject, strcspn(subject, ":"));
    char *narrower = narrower_reference(reference, name);
    free(name);
    return narrower ? narrower : copy_string(reference);
}
