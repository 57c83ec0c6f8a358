#include "entry_points.h"

#include "allocate.h"
#include "clconform/checks.h"
#include "clconform/registry.h"
#include "early_end.h"
#include "loader.h"
#include "matching.h"
#include "notes.h"
#include "revisions.h"
#include "steps.h"

HARNESS_RULE(extension_function_present, .level = MUST, .spec = "api#getting-opencl-api-extension-function-pointers",
             .text = "The platform gives out every function of a listed extension.");

static struct listed_extensions driver;

struct known_address {
    any_function address;
    bool asked;
    bool reported;
};
static struct known_address *addresses; /* in the order of function_table */

void entry_points_use(struct listed_extensions listed)
{
    driver = listed;
    worker_lock();
    for (size_t i = 0; addresses && i < function_count; i++)
        if (function_table[i].source == FROM_PLATFORM)
            addresses[i] = (struct known_address){ 0 };
    worker_unlock();
}

static void cannot_call(const char *function, const char *why_not)
{
    if (loader_is_replaced())
        report_uncaptured(function);
    else
        report_lack(why_not);
}

static const char *loader_lacks(const char *function)
{
    return text("the OpenCL loader lacks %s", function);
}

bool ask_for_address(cl_platform_id platform, cl_version version, struct filing filing, const char *name,
                     any_function *address)
{
    *address = NULL;
    const cl_platform_id *named = version >= OPENCL_VERSION(1, 2) ? &platform : NULL;
    any_function ask = loader_function(ADDRESS_FUNCTION(named));
    if (!ask) {
        cannot_call(ADDRESS_FUNCTION(named), loader_lacks(ADDRESS_FUNCTION(named)));
        cut_short();
        return false;
    }
    bool is_tests_thread = on_tests_thread();
    if (is_tests_thread && !step_begin_for(filing, name, "asking for its address"))
        return false;
    *address = loader_function_address(ask, named, name);
    if (is_tests_thread)
        step_end();
    return true;
}

/* The caller holds the lock. */
static struct known_address *known_address(const struct function *function)
{
    if (!addresses)
        addresses = allocate(function_count * sizeof *addresses);
    return &addresses[function - function_table];
}

static bool look_up(const struct function *function, any_function *address)
{
    worker_lock();
    struct known_address known = *known_address(function);
    worker_unlock();
    *address = known.address;
    if (known.asked)
        return true;

    if (function->source == FROM_LOADER)
        *address = loader_function(function->name);
    else if (!ask_for_address(driver.platform, driver.platform_version, driver.filing, function->name, address))
        return false;
    worker_lock();
    known_address(function)->address = *address;
    known_address(function)->asked = true;
    worker_unlock();
    return true;
}

static bool is_listed(MAYBE_UNUSED const void *data, const char *extension)
{
    return name_set_has(&driver.names, extension);
}

static enum requirement requirement_of(const struct function *function)
{
    const struct listed_name *listed = function->extension ? name_set_find(&driver.names, function->extension) : NULL;
    const struct extension *extension = listed ? registry_extension(function->extension) : NULL;
    for (size_t i = 0; extension && i < extension->function_count; i++) {
        const struct extension_function *promised = &extension->functions[i];
        if (!strings_equal(promised->name, function->name))
            continue;
        if (!dependency_holds(promised->depends, driver.version, is_listed, NULL))
            return NOT_REQUIRED;
        enum requirement requirement = provider_requirement(&promised->provider, listed->version);
        /* Before OpenCL 1.2 the look-up names no platform, and may not reach the driver. */
        return requirement == REQUIRED && driver.platform_version < OPENCL_VERSION(1, 2) ? PERHAPS_REQUIRED
                                                                                         : requirement;
    }
    return PERHAPS_REQUIRED;
}

struct verdict {
    any_function entry;
    bool has_older_signature;
    const char *why_not; /* NULL where the driver is at fault */
    bool is_missing;     /* though its extension promises it */
};

static struct verdict judge(const struct function *function, bool fits_older_signature)
{
    struct verdict verdict = { 0 };
    enum requirement requirement = PERHAPS_REQUIRED;
    if (function->extension) {
        if (!is_listed(NULL, function->extension))
            return (struct verdict){ .why_not = text("%s needs %s", function->name, function->extension) };
        requirement = requirement_of(function);
        if (requirement == NOT_REQUIRED)
            return (struct verdict){ .why_not = text("the driver's %s does not include %s", function->extension,
                                                     function->name) };
        verdict.why_not =
            signature_trouble(function, &driver.names, fits_older_signature, &verdict.has_older_signature);
    }
    if (verdict.why_not || !look_up(function, &verdict.entry) || verdict.entry)
        return verdict;

    if (function->source == FROM_LOADER)
        verdict.why_not = loader_lacks(function->name);
    else if (requirement != REQUIRED)
        verdict.why_not = text("the platform does not give out %s, and need not", function->name);
    else
        verdict.is_missing = true;
    return verdict;
}

static void block_by_missing(const struct function *function)
{
    worker_lock();
    bool reported = known_address(function)->reported;
    known_address(function)->reported = true;
    worker_unlock();
    NOTE(NOTE_LISTED, .name = function->extension, .number = true);
    if (!reported)
        block_by(&(struct failure){ &rule_extension_function_present, function->name,
                                    text("a function, as %s is listed", function->extension), "NULL", __FILE__,
                                    __LINE__ },
                 (struct filing){ 0 });
}

any_function entry_point(const struct function *function, bool fits_older_signature, bool *has_older_signature)
{
    struct verdict verdict = judge(function, fits_older_signature);
    *has_older_signature = verdict.has_older_signature;
    if (verdict.entry)
        return verdict.entry;

    if (verdict.is_missing)
        block_by_missing(function);
    else if (verdict.why_not)
        cannot_call(function->name, verdict.why_not);
    cut_short();
    return NULL;
}

bool can_call(const char *name)
{
    const struct function *function = function_named(name);
    if (!function) {
        log_error("the test asks for %s, which the registry lacks", name);
        abort();
    }
    struct verdict verdict = judge(function, true);
    if (verdict.is_missing)
        block_by_missing(function);
    if (!verdict.entry && loader_is_replaced())
        report_uncaptured(name);
    return verdict.entry != NULL;
}
