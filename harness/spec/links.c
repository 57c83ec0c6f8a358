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

/* What rules cite that cover many functions and queries. Each of those has a passage of its own. */
static const char *const chapters[] = {
    "api#valid-*",
    "api#CL_INVALID_*",
    "api#CL_MEM_IMMUTABLE_EXT",
    "api#CL_OUT_OF_RESOURCES",
    "api#_*_objects",
    "api#_command_buffer_lifecycle",
    "api#_command_buffers",
    "api#_executing_kernels",
    "api#_flush_and_finish",
    "api#_memory_model",
    "api#_pipes",
    "api#_recording_commands_to_a_command_buffer",
    "api#_waiting_on_and_signaling_semaphores",
    "api#acquiring-external-memory",
    "api#device-queries-table",
    "api#event-objects",
    "api#markers-barriers-waiting-for-events",
    NULL,
};

/* A rule for a family of functions cites one of them, and the others begin with the same verb. */
static const char *const families[] = { "clCommand", "clCreate", "clEnqueue", "clGet", "clUnload" };
/* These share a rule with the function that makes their object. */
static const char *const companions[] = { "clRetain*", "clRelease*", "clFlush", "clFinish", "clSVMFree", NULL };

/* A rule for several queries cites one of them, or their table. But these say what another query must answer. */
static const char *const rows_about_others[] = { "api#CL_KERNEL_WORK_GROUP_SIZE", "api#CL_PLATFORM_PROFILE",
                                                 "api#CL_QUEUE_SIZE", "api#CL_SEMAPHORE_TYPE_BINARY_KHR", NULL };

#define OPTIONAL_API "api#opencl-3.0-backwards-compatibility"
#define OPTIONAL_C "c#optional-functionality"
#define SEMAPHORE_HANDLES "api#external-semaphore-handle-types"

/* Passages that no name gives. The first row whose two globs match counts. */
static const struct {
    const char *cited;
    const char *subject;
    const char *passage;
} passages[] = {
    { OPTIONAL_API, "*svm*", "api#_shared_virtual_memory" },
    { OPTIONAL_API, "*atomic*", "api#_memory_consistency_model" },
    { OPTIONAL_API, "*device_enqueue*", "api#_device_side_enqueue" },
    { OPTIONAL_API, "*queue_on_device*", "api#_device_side_enqueue" },
    { OPTIONAL_API, "*global_variable*", "api#_program_scope_global_variables" },
    { OPTIONAL_API, "*non_uniform*", "api#_non_uniform_work_groups" },
    { OPTIONAL_API, "*read_write_image*", "api#_read_write_images" },
    { OPTIONAL_API, "*depth_images", "api#_depth_images" },
    { OPTIONAL_API, "*timer*", "api#_device_and_host_timer_synchronization" },
    { OPTIONAL_API, "*sub*group*", "api#_sub_groups" },
    { OPTIONAL_API, "*releasecallback", "api#_program_initialization_and_clean_up_kernels" },
    { OPTIONAL_API, "*3d_image_writes", "api#_3d_image_writes" },
    { OPTIONAL_API, "*collective*", "api#_work_group_collective_functions" },
    { OPTIONAL_API, "*generic_address*", "api#_generic_address_space" },
    { OPTIONAL_C, "__opencl_c_*image*", "c#image-read-and-write-functions" },
    { OPTIONAL_C, "__opencl_c_atomic*", "c#atomic-functions" },
    { OPTIONAL_C, "__opencl_c_device_enqueue", "c#enqueuing-kernels" },
    { OPTIONAL_C, "__opencl_c_fp64", "c#double-precision-support" },
    { OPTIONAL_C, "__opencl_c_generic_address_space", "c#the-generic-address-space" },
    { OPTIONAL_C, "__opencl_c_pipes", "c#pipe-functions" },
    { OPTIONAL_C, "__opencl_c_subgroups", "c#sub-group-functions" },
    { OPTIONAL_C, "__opencl_c_work_group_collective_functions", "c#work-group-functions" },
    { OPTIONAL_C, "__opencl_c_*", "c#features" },
    { SEMAPHORE_HANDLES, "*external_memory*", "api#external-memory-handle-types" },
    { SEMAPHORE_HANDLES, "clcreate[bi]*", "api#external-memory-handle-types" },
    { SEMAPHORE_HANDLES, "*_semaphore_types_khr", "api#_semaphore_types" },
    { "api#CL_COMMAND_SEMAPHORE_WAIT_KHR", "*signal*", "api#CL_COMMAND_SEMAPHORE_SIGNAL_KHR" },
    { "api#CL_COMMAND_ACQUIRE_*", "*release*", "api#CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR" },
    { "api#CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT", "clsetkernelarg*", "api#clSetKernelArgDevicePointerEXT" },
    { "api#cl_khr_device_uuid", "cl_device_uuid", "api#CL_DEVICE_UUID" },
    { "api#cl_khr_device_uuid", "cl_driver_uuid", "api#CL_DRIVER_UUID" },
    { "api#*", "cl_context_platform", "api#clCreateContext" },
    { "api#*", "cl_context_interop_user_sync", "api#CL_CONTEXT_INTEROP_USER_SYNC" },
};

/* The extensions that have a section in the specification of OpenCL C. */
static const char *const in_the_c_specification[] = {
    "cl_khr_*_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_*async_*",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_extended_bit_ops",
    "cl_khr_fp??",
    "cl_khr_integer_dot_product",
    "cl_khr_kernel_clock",
    "cl_khr_mipmap_image*",
    "cl_khr_srgb_image_writes",
    "cl_khr_subgroup_[bcers]*",
    "cl_khr_subgroup_non_*",
    "cl_khr_subgroups",
    "cl_khr_work_group_uniform_arithmetic",
    NULL,
};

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
    if (starts_with(reference, "api#cl") && function_named(reference + strlen("api#")) &&
        glob_among(companions, function))
        return true;
    for (size_t i = 0; i < ARRAY_COUNT(families); i++)
        if (starts_with(reference, "api#") && starts_with(reference + strlen("api#"), families[i]))
            return starts_with(function, families[i]);
    return glob_among(chapters, reference);
}

static bool covers_queries(const char *reference)
{
    return glob_among(chapters, reference) || glob_matches("api#*-table", reference) ||
           (starts_with(reference, "api#CL_") && !glob_among(rows_about_others, reference));
}

static char *reference_to_extension(const char *reference, const struct extension *extension)
{
    bool is_language = strings_equal(reference, OPTIONAL_C);
    if (is_language && glob_among(in_the_c_specification, extension->name))
        return format_string("c#%s", extension->name);
    bool is_general =
        is_language || glob_among(chapters, reference) || strings_equal(reference, "api#_extension_dependencies");
    return is_general ? copy_string(extension->spec) : NULL;
}

/* NULL where the rule's own passage is the nearest. */
static char *narrower_reference(const char *reference, const char *name)
{
    for (size_t i = 0; i < ARRAY_COUNT(passages); i++)
        if (glob_matches(passages[i].cited, reference) && glob_matches_ignoring_case(passages[i].subject, name))
            return copy_string(passages[i].passage);

    const struct function *function = function_named(name);
    if (function)
        return covers_function(reference, name) ? reference_to(name, function->extension) : NULL;

    const struct extension *extension = registry_extension(name);
    if (extension)
        return reference_to_extension(reference, extension);
    /* The registry's list of extensions lacks those that only add to the language. */
    if (glob_matches("cl_intel_subgroups*", name) && strings_equal(reference, OPTIONAL_C))
        return format_string("extension#intel/%s.html", name);

    const struct query *query = query_named(name);
    if (query && query->owner == OF_PLATFORM && strings_equal(reference, "api#clGetDeviceInfo"))
        return copy_string("api#clGetPlatformInfo");
    if (!covers_queries(reference))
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
