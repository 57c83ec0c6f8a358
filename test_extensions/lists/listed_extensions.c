/* What comes with each extension that the registry knows: its dependencies, its entry points and its queries. Names
   that the registry lacks are legal, and bring nothing to check. */
#include "support/name_lists.h"

#include <string.h>

RULE(extension_dependencies, .level = MUST, .spec = "api#_extension_dependencies",
     .text = "An extension is listed only with the version of OpenCL and the other extensions that it depends on.");
RULE(extension_function_expected, .level = SHOULD, .spec = "api#getting-opencl-api-extension-function-pointers",
     .text = "The platform gives out a function that a listed extension has in some revisions, where the driver's "
             "revision or the extension's text is unknown.");

/* The extensions that a test judges, and those whose listing meets a dependency. */
struct scope {
    const struct record *record;
    struct device_list devices; /* of a platform: what they list is judged in their own tests */
};

static bool is_judged(const struct scope *scope, const char *name)
{
    return lists_extension(scope->record, name) && count_devices_listing(scope->devices, name) == 0;
}

/* A context is tied to OpenGL through the window system, and a system that cl_khr_gl_sharing does not serve has an
   extension of its vendor's for that. */
static bool shares_with_opengl(const struct record *record)
{
    const struct name_set *names = record_extensions(record);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].name;
        const char *after_vendor = strncmp(name, "cl_", 3) == 0 ? strchr(name + 3, '_') : NULL;
        if (after_vendor && strcmp(after_vendor, "_gl_sharing") == 0)
            return true;
    }
    return false;
}

static bool is_available(const void *data, const char *name)
{
    const struct scope *scope = data;
    if (strcmp(name, "cl_khr_gl_sharing") == 0 && shares_with_opengl(scope->record))
        return true;
    if (record_has_extension(scope->record, name) || count_devices_listing(scope->devices, name) > 0)
        return true;
    /* Before OpenCL 2.1, a name in the platform's string held for all of its devices. */
    const struct record *platform = platform_record(scope->record->platform);
    return record_version(platform) < OPENCL_VERSION(2, 1) && lists_extension(platform, name);
}

static bool meets(const struct scope *scope, const char *expression)
{
    return dependency_holds(expression, record_version(scope->record), is_available, scope);
}

/* The terms of an unmet expression that do not hold. NULL if one of its listed extensions has an unmet dependency
   itself, which is then the cause. */
static const char *missing_terms(const struct scope *scope, const char *expression)
{
    struct name_set *terms = temporary_set();
    name_set_split(terms, expression, "+,()");
    const char *missing = "";
    for (size_t i = 0; i < terms->count; i++) {
        const char *term = terms->items[i].name;
        const struct extension *parent = registry_extension(term);
        if (parent && is_judged(scope, term) && !meets(scope, parent->depends))
            return NULL;
        if (!meets(scope, term))
            missing = text("%s%s%s", missing, *missing ? ", " : "", term);
    }
    return missing;
}

static size_t check_dependencies(const struct scope *scope, const struct extension *extension)
{
    if (!extension->depends)
        return 0;
    bool met = meets(scope, extension->depends);
    const char *missing = met ? "" : missing_terms(scope, extension->depends);
    if (missing)
        check_that(extension_dependencies, extension->name, met,
                   text("%s%s", extension->depends,
                        strpbrk(extension->depends, "+,") ? ", where + is \"and\" and a comma \"or\"" : ""),
                   text("no %s", missing));
    return missing != NULL;
}

/* Before OpenCL 1.2 the look-up names no platform, and the loader asks only the driver whose suffix ends the name. */
static bool look_up_reaches_driver(const struct record *platform, const char *function)
{
    const char *suffix;
    if (record_version(platform) >= OPENCL_VERSION(1, 2) || !record_has_answer(platform, CL_PLATFORM_ICD_SUFFIX_KHR) ||
        record_string(platform, CL_PLATFORM_ICD_SUFFIX_KHR, &suffix) != CL_SUCCESS)
        return true;
    size_t length = strlen(function);
    return strlen(suffix) <= length && strcmp(function + length - strlen(suffix), suffix) == 0;
}

static size_t check_functions(const struct scope *scope, const struct extension *extension)
{
    cl_version revision = record_extension_revision(scope->record, extension->name);
    size_t checked = 0;
    for (size_t i = 0; i < extension->function_count; i++) {
        const struct extension_function *function = &extension->functions[i];
        enum requirement requirement = provider_requirement(&function->provider, revision);
        any_function pointer;
        if (requirement == NOT_REQUIRED || !meets(scope, function->depends) ||
            !look_up_reaches_driver(platform_record(scope->record->platform), function->name) ||
            extension_function(scope->record->platform, function->name, &pointer) != CL_SUCCESS)
            continue;
        check_rule(requirement == REQUIRED ? &rule_extension_function_present : &rule_extension_function_expected,
                   function->name, pointer != NULL, text("a function, as %s is listed", extension->name), "NULL");
        checked++;
    }
    return checked;
}

/* `check_one` gives how many checks it made, and `what` names what it looks at. */
static int check_each(const struct record *record, size_t (*check_one)(const struct scope *, const struct extension *),
                      const char *what)
{
    struct scope scope = { .record = record };
    if (record->owner == OF_PLATFORM)
        test_error(platform_devices(record->platform, &scope.devices), "listing the devices");
    size_t count;
    size_t checked = 0;
    const struct extension *extensions = registry_extensions(&count);
    for (size_t i = 0; i < count; i++) {
        if (is_judged(&scope, extensions[i].name))
            checked += check_one(&scope, &extensions[i]);
    }
    if (checked > 0)
        return TEST_PASS;
    return skip_test("no extension that %s lists has %s", record->device ? "the device" : "the platform alone", what);
}

static int check_queries(const struct record *record)
{
    size_t count;
    size_t checked = 0;
    const struct query *queries = registry_queries(record->owner, &count);
    for (const struct query *query = queries; query < queries + count; query++) {
        bool is_provided = false;
        for (size_t i = 0; i < query->provider_count; i++)
            is_provided = is_provided || record_has_extension(record, query->providers[i].extension);
        if (is_provided && record_requirement(record, query->id) != NOT_REQUIRED) {
            check_answer(record, query->id);
            checked++;
        }
    }
    return checked > 0 ? TEST_PASS : skip_test("no listed extension adds a query");
}

PLATFORM_TEST(platform_dependencies, .queries_only = true,
              .summary = "What the extensions that only the platform lists depend on")
{
    return check_each(platform_record(platform), check_dependencies, "dependencies");
}

TEST(dependencies, .queries_only = true, .summary = "What the device's extensions depend on")
{
    return check_each(device_record(device), check_dependencies, "dependencies");
}

PLATFORM_TEST(platform_entry_points, .queries_only = true,
              .summary = "The functions of the extensions that only the platform lists")
{
    return check_each(platform_record(platform), check_functions, "functions to look up");
}

TEST(entry_points, .queries_only = true, .summary = "The functions of the device's extensions")
{
    return check_each(device_record(device), check_functions, "functions to look up");
}

PLATFORM_TEST(platform_added_queries, .queries_only = true, .summary = "The queries that the platform's extensions add")
{
    return check_queries(platform_record(platform));
}

TEST(added_queries, .queries_only = true, .summary = "The queries that the device's extensions add")
{
    return check_queries(device_record(device));
}
