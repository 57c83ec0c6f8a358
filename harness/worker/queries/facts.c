/* What a platform or device claims to be, and which queries that binds it to answer. */
#include "facts.h"

#include "clconform/checks.h"
#include "early_end.h"
#include "entry_points.h"
#include "matching.h"
#include "notes.h"
#include "ownership.h"
#include "reader.h"
#include "replay.h"
#include "values.h"

#include <string.h>

HARNESS_RULE(version_format, .level = MUST, .spec = "api#CL_DEVICE_VERSION",
             .text =
                 "A version string is \"OpenCL \" (or \"OpenCL C \"), the major and minor number with a dot between "
                 "them, a space, and then the vendor's own text.");
HARNESS_RULE(profile_known, .level = MUST, .spec = "api#CL_DEVICE_PROFILE",
             .text = "A profile is FULL_PROFILE or EMBEDDED_PROFILE.");

struct fact_queries {
    cl_uint version, numeric_version, profile, extensions, extensions_with_version;
};

static struct fact_queries queries_of(const struct record *record)
{
    if (record->owner == OF_PLATFORM)
        return (struct fact_queries){ CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_PROFILE,
                                      CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION };
    return (struct fact_queries){ CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_PROFILE, CL_DEVICE_EXTENSIONS,
                                  CL_DEVICE_EXTENSIONS_WITH_VERSION };
}

/* In a replay: something is unknown because the capture lacks it, which is no fault of the driver. */
static bool rests_on_uncaptured(void)
{
    return worker.job.uncaptured && is_cut_short();
}

/* Blocks the test by whatever is wrong with a string that a fact comes from. */
static void block_by_string(const struct record *record, cl_uint query)
{
    const char *string = usable_string(record, query);
    if (!string) {
        report_unusable(record, query, REQUIRED);
        return;
    }
    const struct rule *rule = query == queries_of(record).profile ? &rule_profile_known : &rule_version_format;
    block_by(&(struct failure){ rule, query_name(record, query), NULL, quoted(string), __FILE__, __LINE__ },
             answers_filing(full_record(record)));
}

static void fact_is_unknown(const struct record *record, cl_uint query)
{
    if (!rests_on_uncaptured())
        block_by_string(record, query);
    cut_short();
    end_test_if_cut_short();
}

static cl_version version_if_known(const struct record *record)
{
    const char *string = usable_string(record, queries_of(record).version);
    const char *rest;
    cl_version version;
    if (string && version_parse(string, "OpenCL", &version, &rest) && version >= OPENCL_VERSION(1, 0))
        return version;
    version = version_without_patch((cl_version)usable_number(record, queries_of(record).numeric_version));
    return version >= OPENCL_VERSION(1, 0) ? version : 0;
}

cl_version record_version(const struct record *record)
{
    cl_version version = version_if_known(record);
    use_answer(record, queries_of(record).version);
    if (!version)
        fact_is_unknown(record, queries_of(record).version);
    end_test_if_cut_short();
    return version;
}

bool record_is_embedded(const struct record *record)
{
    const char *profile = usable_string(record, queries_of(record).profile);
    use_answer(record, queries_of(record).profile);
    if (profile && strings_equal(profile, "EMBEDDED_PROFILE"))
        return true;
    if (!profile || !strings_equal(profile, "FULL_PROFILE"))
        fact_is_unknown(record, queries_of(record).profile);
    return false;
}

/* The string says what is listed, and the array adds revisions. The array stands in for a string that is unusable. */
static const struct name_set *extensions_if_known(const struct record *record)
{
    struct full_record *full = full_record(record);
    if (full->extensions_read)
        return full->extensions_known ? &full->extensions : NULL;
    full->extensions_read = true;

    const char *string = usable_string(record, queries_of(record).extensions);
    /* Other white space is a finding of its own, and must not also hide the names around it. */
    name_set_split(&full->extensions, string ? string : "", " \t\r\n");
    bool has_array = !string || version_if_known(record) >= OPENCL_VERSION(3, 0) ||
                     name_set_has(&full->extensions, "cl_khr_extended_versioning");
    const struct cached_answer *array =
        has_array ? read_premise(record, queries_of(record).extensions_with_version) : NULL;
    if (rests_on_uncaptured()) {
        /* Not kept, so that the next test learns of the lack too. */
        name_set_free(&full->extensions);
        full->extensions_read = false;
        return NULL;
    }
    has_array = array && array->state == ANSWER_USABLE;

    for (size_t i = 0; has_array && i < array->size / sizeof(cl_name_version); i++) {
        const cl_name_version *item = (const cl_name_version *)array->bytes + i;
        const struct listed_name *listed = name_set_find(&full->extensions, item->name);
        if (listed)
            full->extensions.items[listed - full->extensions.items].version = item->version;
        else if (!string)
            name_set_add(&full->extensions, item->name, strlen(item->name), item->version);
    }
    full->extensions_known = string || has_array;
    return full->extensions_known ? &full->extensions : NULL;
}

static const struct name_set *known_extensions(const struct record *record)
{
    if (!extensions_if_known(record))
        fact_is_unknown(record, queries_of(record).extensions);
    return &full_record(record)->extensions;
}

/* The array is read only where a driver has to give it. */
static void use_revisions(const struct record *record)
{
    const struct name_set *listed = &full_record(record)->extensions;
    if (worker.recorded_id && listed->count && listed->items[0].version)
        use_answer(record, queries_of(record).extensions_with_version);
}

const struct name_set *record_extensions(const struct record *record)
{
    const struct name_set *listed = known_extensions(record);
    use_answer(record, queries_of(record).extensions);
    return listed;
}

static bool note_listing(const struct record *record, const char *name, bool is_listed)
{
    NOTE(NOTE_LISTED, .address = record_handle(record), .name = name, .number = is_listed);
    return is_listed;
}

bool record_has_extension(const struct record *record, const char *name)
{
    return record_assumes(full_record(record), name) ||
           note_listing(record, name, name_set_has(known_extensions(record), name));
}

cl_version record_extension_revision(const struct record *record, const char *name)
{
    const struct listed_name *listed = name_set_find(known_extensions(record), name);
    if (note_listing(record, name, listed != NULL))
        use_revisions(record);
    return listed ? listed->version : 0;
}

static void add_listed(struct name_set *names, const struct record *record)
{
    const struct name_set *listed = extensions_if_known(record);
    for (size_t i = 0; listed && i < listed->count; i++)
        name_set_add(names, listed->items[i].name, strlen(listed->items[i].name), listed->items[i].version);
}

static void add_assumed(struct name_set *names, const struct record *record)
{
    size_t count;
    const struct extension *known = registry_extensions(&count);
    for (size_t i = 0; i < count; i++)
        if (record_assumes(full_record(record), known[i].name))
            name_set_add(names, known[i].name, strlen(known[i].name), 0);
}

/* Most tests follow another on the same device, and answers are read only once. */
static const struct name_set *callable_extensions(const struct record *record, const struct record *platform)
{
    static struct name_set names;
    static const struct record *named;
    if (record == named)
        return &names;
    name_set_free(&names);
    named = record;
    add_listed(&names, record);
    if (record != platform)
        add_listed(&names, platform);
    add_assumed(&names, record);
    return &names;
}

void prepare_wrappers(const struct record *record)
{
    const struct record *platform = record->owner == OF_PLATFORM ? record : platform_record(record->platform);
    struct listed_extensions listed = { .platform = record->platform, .filing = answers_filing(full_record(platform)) };
    /* A capture holds no call of an extension's function. */
    if (!is_replay()) {
        listed.platform_version = version_if_known(platform);
        listed.version = version_if_known(record);
        listed.names = *callable_extensions(record, platform);
    }
    entry_points_use(listed);
    on_new_sub_device(records_forget_handle);
}

static bool has_extension(const void *record, const char *name)
{
    return record_has_extension(record, name);
}

bool record_meets(const struct record *record, const char *dependency_expression)
{
    cl_version version = strstr(dependency_expression, "CL_VERSION_") ? record_version(record) : 0;
    return dependency_holds(dependency_expression, version, has_extension, record);
}

static enum requirement extension_requirement(const struct record *record, const struct name_set *listed,
                                              const struct provider *provider)
{
    const struct listed_name *name = listed ? name_set_find(listed, provider->extension) : NULL;
    if (name)
        note_listing(record, provider->extension, true);
    if (!name && !record_assumes(full_record(record), provider->extension))
        return NOT_REQUIRED;
    return provider_requirement(provider, name ? name->version : 0);
}

enum requirement quiet_requirement(const struct record *record, const struct query *query, cl_uint *hinges_on)
{
    enum requirement requirement = NOT_REQUIRED;
    *hinges_on = 0;
    if (query->core_since == OPENCL_VERSION(1, 0) ||
        (query->core_since && version_if_known(record) >= query->core_since))
        requirement = REQUIRED;
    else if (query->core_since && !version_if_known(record))
        *hinges_on = queries_of(record).version;

    for (size_t i = 0; requirement != REQUIRED && i < query->provider_count; i++) {
        const struct name_set *listed = extensions_if_known(record);
        enum requirement provided = extension_requirement(record, listed, &query->providers[i]);
        requirement = provided > requirement ? provided : requirement;
        if (!listed)
            *hinges_on = queries_of(record).extensions;
    }
    if (requirement != NOT_REQUIRED)
        *hinges_on = 0;

    /* A custom device may give errors of its own for what it does not support. */
    if (requirement == REQUIRED && record->owner == OF_DEVICE &&
        (usable_number(record, CL_DEVICE_TYPE) & ~(cl_ulong)CL_DEVICE_TYPE_DEFAULT) == CL_DEVICE_TYPE_CUSTOM)
        return PERHAPS_REQUIRED;
    return requirement;
}

enum requirement record_requirement(const struct record *record, cl_uint query)
{
    const struct query *known = registry_query(record->owner, query);
    cl_uint hinges_on = 0;
    enum requirement requirement = known ? quiet_requirement(record, known, &hinges_on) : NOT_REQUIRED;
    end_test_if_cut_short(); /* only in a replay, whose capture lacks what the requirement follows from */
    if (hinges_on)
        block_by_string(record, hinges_on);
    return requirement;
}

/* A required answer, which the test cannot do without. NULL if nothing requires it, or if it is unusable. */
static const struct cached_answer *fact(cl_device_id device, cl_uint query)
{
    const struct record *record = device_record(device);
    cl_uint hinges_on;
    enum requirement requirement = quiet_requirement(record, registry_query(OF_DEVICE, query), &hinges_on);
    end_test_if_cut_short();
    if (hinges_on)
        fact_is_unknown(record, hinges_on);
    if (requirement == NOT_REQUIRED)
        return NULL;
    const struct cached_answer *answer = use_answer(record, query);
    if (answer->state == ANSWER_USABLE || answer->has_flags)
        return answer;
    if (!rests_on_uncaptured())
        report_unusable(record, query, requirement);
    cut_short();
    end_test_if_cut_short();
    return NULL;
}

static const char *string_fact(cl_device_id device, cl_uint query)
{
    const struct cached_answer *answer = fact(device, query);
    return answer ? answer->bytes : "";
}

cl_ulong device_fact(cl_device_id device, cl_uint query)
{
    return fact(device, query) ? usable_number(device_record(device), query) : 0;
}

cl_version device_version(cl_device_id device)
{
    return record_version(device_record(device));
}

cl_version device_c_version(cl_device_id device)
{
    if (!device_fact(device, CL_DEVICE_COMPILER_AVAILABLE))
        return 0;
    if (device_version(device) == OPENCL_VERSION(1, 0))
        return OPENCL_VERSION(1, 0); /* the query came with 1.1 */

    /* A compiler that takes only IL gives an empty string. */
    const char *string = string_fact(device, CL_DEVICE_OPENCL_C_VERSION);
    const char *rest;
    cl_version version;
    if (version_parse(string, "OpenCL C", &version, &rest))
        return version;
    if (*string)
        fact_is_unknown(device_record(device), CL_DEVICE_OPENCL_C_VERSION);
    return 0;
}

bool device_is_embedded(cl_device_id device)
{
    return record_is_embedded(device_record(device));
}

bool device_has_extension(cl_device_id device, const char *name)
{
    return record_has_extension(device_record(device), name);
}

cl_platform_id device_platform(cl_device_id device)
{
    return device_record(device)->platform;
}

cl_device_type device_type(cl_device_id device)
{
    return device_fact(device, CL_DEVICE_TYPE);
}

const char *device_type_name(cl_device_id device)
{
    return device_type_word(device_type(device));
}

bool device_is_available(cl_device_id device)
{
    return device_fact(device, CL_DEVICE_AVAILABLE) != CL_FALSE;
}

cl_uint device_compute_units(cl_device_id device)
{
    return (cl_uint)device_fact(device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

const struct name_set *device_il_versions(cl_device_id device)
{
    struct full_record *full = full_record(device_record(device));
    const char *string = string_fact(device, CL_DEVICE_IL_VERSION);
    if (full->il_versions_read)
        return &full->il_versions;
    full->il_versions_read = true;

    struct name_set words = { 0 };
    name_set_split(&words, string, " ");
    FOR_EACH (const struct listed_name, word, words) {
        size_t prefix_length;
        cl_version version;
        if (name_set_find(&words, word->name) == word && il_version_parse(word->name, &prefix_length, &version))
            name_set_add(&full->il_versions, word->name, prefix_length, version);
    }
    name_set_free(&words);
    return &full->il_versions;
}

const char *device_gpu_target(cl_device_id device)
{
    return gpu_target(string_fact(device, CL_DEVICE_NAME));
}
