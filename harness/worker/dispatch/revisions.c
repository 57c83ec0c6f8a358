#include "revisions.h"

#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "clconform/registry.h"
#include "matching.h"

/* 0 if the driver gives none, or one whose text is not known: an experimental extension may change in any revision, and
   another in a major one. */
static cl_version known_revision(const struct name_set *listed, const char *name)
{
    const struct listed_name *item = name_set_find(listed, name);
    const struct extension *extension = registry_extension(name);
    if (!item)
        return 0;
    bool is_newer = extension->experimental
                        ? item->version > extension->revision
                        : CL_VERSION_MAJOR(extension->revision) != 0 &&
                              CL_VERSION_MAJOR(item->version) > CL_VERSION_MAJOR(extension->revision);
    return is_newer ? 0 : item->version;
}

/* Mutable dispatch 0.9.3 is younger than command buffers 0.9.5, since which their signatures have not changed. */
static cl_version implied_revision(const struct name_set *listed, const char *name)
{
    bool is_implied = strings_equal(name, "cl_khr_command_buffer") &&
                      known_revision(listed, "cl_khr_command_buffer_mutable_dispatch") >= CL_MAKE_VERSION(0U, 9U, 3U);
    return is_implied ? CL_MAKE_VERSION(0U, 9U, 5U) : 0;
}

const char *signature_trouble(const struct function *function, const struct name_set *listed, bool fits_older_signature,
                              bool *has_older_signature)
{
    const char *extension = function->extension;
    cl_version stated = name_set_find(listed, extension)->version;
    cl_version revision = known_revision(listed, extension);
    revision = revision ? revision : implied_revision(listed, extension);
    *has_older_signature = revision && revision < function->signature_since;

    if (!revision && stated)
        return text("the signature of %s is not known for %s %s", function->name, extension, version_text(stated));
    if (!revision && function->signature_since)
        return text("the signature of %s depends on the revision of %s, which the driver does not give", function->name,
                    extension);
    if (*has_older_signature && !fits_older_signature)
        return text("this call of %s needs %s %s, and the driver has %s", function->name, extension,
                    version_text(function->signature_since), version_text(revision));
    return NULL;
}

enum { LINKED_BASE_CONFIG, LINKED_DISPATCH_CONFIG };

struct linked_dispatch_config {
    cl_uint type;
    const void *next;
    cl_mutable_dispatch_config_khr config;
};

struct linked_base_config {
    cl_uint type;
    const void *next;
    cl_uint count;
    const struct linked_dispatch_config *list;
};

/* Only what is valid in both forms: the errors of one are not those of the other. */
bool update_by_linked_configs_fits(cl_uint count, const cl_command_buffer_update_type_khr *types, const void **configs)
{
    bool fits = count && types && configs;
    for (cl_uint i = 0; fits && i < count; i++)
        fits = types[i] == CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR && configs[i];
    return fits;
}

cl_int update_by_linked_configs(any_function entry, cl_command_buffer_khr buffer, cl_uint count,
                                MAYBE_UNUSED const cl_command_buffer_update_type_khr *types, const void **configs)
{
    struct linked_dispatch_config *list = scratch(count * sizeof *list);
    for (cl_uint i = 0; i < count; i++)
        list[i] = (struct linked_dispatch_config){ LINKED_DISPATCH_CONFIG, NULL,
                                                   *(const cl_mutable_dispatch_config_khr *)configs[i] };
    const struct linked_base_config base = { LINKED_BASE_CONFIG, NULL, count, list };
    return ((cl_int(CL_API_CALL *)(cl_command_buffer_khr, const struct linked_base_config *))entry)(buffer, &base);
}
