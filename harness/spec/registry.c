#include "allocate.h"
#include "functions.h"
#include "matching.h"
#include "tables.h"

#include <stdlib.h>
#include <string.h>

static int compare_query(const void *id, const void *query)
{
    cl_uint wanted = *(const cl_uint *)id;
    cl_uint found = ((const struct query *)query)->id;
    return (wanted > found) - (wanted < found);
}

static int compare_extension(const void *name, const void *extension)
{
    return strcmp(name, ((const struct extension *)extension)->name);
}

static int compare_group(const void *type, const void *group)
{
    return strcmp(type, ((const struct token_group *)group)->type);
}

static int compare_function(const void *name, const void *function)
{
    return strcmp(name, ((const struct function *)function)->name);
}

const struct function *function_named(const char *name)
{
    return bsearch(name, function_table, function_count, sizeof *function_table, compare_function);
}

static struct query *resized_queries[OF_DEVICE + 1];

const struct query *registry_queries(enum query_owner owner, size_t *count)
{
    *count = owner == OF_PLATFORM ? platform_query_count : device_query_count;
    if (resized_queries[owner])
        return resized_queries[owner];
    return owner == OF_PLATFORM ? platform_query_table : device_query_table;
}

static size_t element_size_on(const struct query *query, size_t pointer_size, size_t ulong_alignment)
{
    enum { QUEUE_FAMILY_MEMBERS = 2 * sizeof(cl_ulong) + sizeof(cl_uint) + CL_QUEUE_FAMILY_MAX_NAME_SIZE_INTEL };
    if (starts_with(query->c_type, "size_t") || strings_equal(query->c_type, "cl_device_partition_property[]"))
        return pointer_size;
    if (query->id == CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL)
        return (QUEUE_FAMILY_MEMBERS + ulong_alignment - 1) / ulong_alignment * ulong_alignment;
    return query->element_size;
}

void registry_size_types_for(size_t pointer_size, size_t ulong_alignment)
{
    for (enum query_owner owner = OF_PLATFORM; owner <= OF_DEVICE; owner++) {
        size_t count;
        const struct query *queries = registry_queries(owner, &count);
        if (!resized_queries[owner])
            resized_queries[owner] = memcpy(allocate(count * sizeof *queries), queries, count * sizeof *queries);
        for (size_t i = 0; i < count; i++)
            resized_queries[owner][i].element_size = element_size_on(&queries[i], pointer_size, ulong_alignment);
    }
}

const struct query *registry_query(enum query_owner owner, cl_uint id)
{
    size_t count;
    const struct query *queries = registry_queries(owner, &count);
    return bsearch(&id, queries, count, sizeof *queries, compare_query);
}

const struct extension *registry_extensions(size_t *count)
{
    *count = extension_count;
    return extension_table;
}

const struct extension *registry_extension(const char *name)
{
    return bsearch(name, extension_table, extension_count, sizeof *extension_table, compare_extension);
}

const struct token_group *registry_tokens(const char *type)
{
    return bsearch(type, token_group_table, token_group_count, sizeof *token_group_table, compare_group);
}

const struct token *token_find(const struct token_group *group, cl_ulong value)
{
    for (size_t i = 0; group && i < group->count; i++) {
        if (group->tokens[i].value == value)
            return &group->tokens[i];
    }
    return NULL;
}

const char *error_name(cl_int code)
{
    for (size_t i = 0; i < error_count; i++) {
        if (error_table[i].code == code)
            return error_table[i].name;
    }
    return NULL;
}

cl_int error_code(const char *name)
{
    for (size_t i = 0; i < error_count; i++) {
        if (strings_equal(error_table[i].name, name))
            return error_table[i].code;
    }
    return 0;
}

cl_version registry_newest_version(void)
{
    return newest_core_version;
}

/* An experimental extension may drop anything in its next revision, and any other in its next major revision. */
static bool may_have_changed(const struct extension *known, cl_version listed_revision)
{
    if (!known || known->revision == 0)
        return false;
    return known->experimental ? listed_revision > known->revision
                               : CL_VERSION_MAJOR(listed_revision) > CL_VERSION_MAJOR(known->revision);
}

enum requirement provider_requirement(const struct provider *provider, cl_version listed_revision)
{
    if (listed_revision != 0 && listed_revision < provider->since_revision)
        return NOT_REQUIRED;
    if (provider->unclear || (listed_revision == 0 && provider->since_revision != 0) ||
        may_have_changed(registry_extension(provider->extension), listed_revision))
        return PERHAPS_REQUIRED;
    return REQUIRED;
}
