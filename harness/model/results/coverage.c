#include "coverage.h"

#include "catalog.h"
#include "clconform/names.h"
#include "clconform/registry.h"
#include "matching.h"

#include <string.h>

static void sort_extensions(struct target *device, const struct name_set *exercised, bool queried)
{
    const char *listed = json_string_value(json_object_get(device->info, "CL_DEVICE_EXTENSIONS"));
    for (size_t kind = 0; kind < COVERAGE_COUNT; kind++)
        string_list_free(&device->coverage[kind]);
    struct name_set names = { 0 };
    name_set_split(&names, listed ? listed : "", " ");
    FOR_EACH (const struct listed_name, item, names) {
        if (name_set_find(&names, item->name) != item)
            continue;
        enum coverage coverage = COVERAGE_UNKNOWN;
        if (name_set_has(exercised, item->name))
            coverage = COVERAGE_EXERCISED;
        else if (registry_extension(item->name))
            coverage = queried ? COVERAGE_QUERIED : COVERAGE_UNCHECKED;
        array_push(device->coverage[coverage], copy_string(item->name));
    }
    name_set_free(&names);
}

/* A test that needs one thing or another may have used either, so it has to say which. */
static void add_needs(struct name_set *exercised, const struct test *test)
{
    if (test->needs && !test->queries_only && !strchr(test->needs, ','))
        name_set_split(exercised, test->needs, "+()");
}

void record_coverage(struct target *device)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    struct name_set exercised = { 0 };
    bool queried = true;
    for (size_t i = 0; i < count; i++) {
        const struct result *result = target_result(device, tests[i]);
        bool ran = result && (result->ending == ENDING_RAN || result->ending == ENDING_STOPPED) && result->checks;
        bool had_no_work = result && !result->skipped_by_baseline &&
                           (result->ending == ENDING_SKIPPED || result->ending == ENDING_UNSUPPORTED);
        if (ran)
            add_needs(&exercised, tests[i]);
        if (tests[i]->on_device && tests[i]->queries_only && starts_with(tests[i]->name, "extensions."))
            queried &= ran || had_no_work;
    }
    FOR_EACH_KEY (name, device->exercised)
        name_set_split(&exercised, name->key, " ");
    sort_extensions(device, &exercised, queried);
    name_set_free(&exercised);
}

void predict_coverage(struct target *device)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    struct name_set exercised = { 0 };
    for (size_t i = 0; i < count; i++) {
        add_needs(&exercised, tests[i]);
        if (tests[i]->exercises)
            tests[i]->exercises(&exercised);
    }
    sort_extensions(device, &exercised, true);
    name_set_free(&exercised);
}
