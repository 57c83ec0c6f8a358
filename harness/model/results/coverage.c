#include "coverage.h"

#include "catalog.h"
#include "clconform/names.h"
#include "clconform/registry.h"
#include "matching.h"

#include <string.h>

static void sort_extensions(struct target *target, const struct name_set *exercised, bool queried)
{
    const char *listed = json_string_value(
        json_object_get(target->info, target->platform ? "CL_DEVICE_EXTENSIONS" : "CL_PLATFORM_EXTENSIONS"));
    for (size_t kind = 0; kind < COVERAGE_COUNT; kind++)
        string_list_free(&target->coverage[kind]);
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
        array_push(target->coverage[coverage], copy_string(item->name));
    }
    name_set_free(&names);
}

/* A test that needs one thing or another may have used either, so it has to say which. */
static void add_needs(struct name_set *exercised, const struct test *test)
{
    if (test->needs && !test->queries_only && !strchr(test->needs, ','))
        name_set_split(exercised, test->needs, "+()");
}

static bool got_to_work(const struct result *result)
{
    return result->checks &&
           (result->ending == ENDING_RAN || result->ending == ENDING_STOPPED || result->ending == ENDING_LOST);
}

static void add_names(struct name_set *exercised, const struct string_map *names)
{
    FOR_EACH_KEY (name, *names)
        name_set_split(exercised, name->key, " ");
}

/* A test that was lost, or stopped by another's finding, may not have come to what it needs. */
static void add_exercised(struct name_set *exercised, const struct target *target)
{
    FOR_EACH (struct result *, each, target->results) {
        const struct result *result = *each;
        if (!got_to_work(result))
            continue;
        add_names(exercised, &result->exercised);
        bool was_stopped = result->ending == ENDING_LOST;
        FOR_EACH (const struct blocker, blocker, result->blockers)
            was_stopped |= result->ending == ENDING_STOPPED && blocker_is_foreign(result, blocker);
        if (result->test && !was_stopped)
            add_needs(exercised, result->test);
    }
    add_names(exercised, &target->exercised);
    FOR_EACH (struct target *, device, target->devices) {
        add_exercised(exercised, *device);
        FOR_EACH (char *const, name, (*device)->coverage[COVERAGE_EXERCISED])
            name_set_split(exercised, *name, " ");
    }
}

static bool lists_were_checked(const struct target *target)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    for (size_t i = 0; i < count; i++) {
        if ((tests[i]->on_device != NULL) != (target->platform != NULL) || !tests[i]->queries_only ||
            !starts_with(tests[i]->name, "extensions."))
            continue;
        const struct result *result = target_result(target, tests[i]);
        bool had_no_work = result && !result->skipped_by_baseline &&
                           (result->ending == ENDING_SKIPPED || result->ending == ENDING_UNSUPPORTED);
        if (!had_no_work && !(result && got_to_work(result) && result->ending != ENDING_LOST))
            return false;
    }
    return true;
}

void record_coverage(struct target *target)
{
    struct name_set exercised = { 0 };
    add_exercised(&exercised, target);
    sort_extensions(target, &exercised, lists_were_checked(target));
    name_set_free(&exercised);
}

static bool is_khronos_or_ext(const char *name)
{
    return starts_with(name, "cl_khr_") || starts_with(name, "cles_khr_") || starts_with(name, "cl_ext_");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

string_list not_exercised(const struct run *run, const struct target *target, bool only_required)
{
    struct string_map required = { 0 };
    FOR_EACH (char *const, name, run->required)
        string_map_add_new(&required, *name);
    struct string_map told = { 0 };
    FOR_EACH (struct target *, device, target->devices)
        for (size_t kind = 0; kind < COVERAGE_COUNT; kind++)
            FOR_EACH (char *const, name, (*device)->coverage[kind])
                string_map_add_new(&told, *name);
    string_list names = { 0 };
    for (size_t kind = COVERAGE_EXERCISED + 1; kind < COVERAGE_COUNT; kind++)
        FOR_EACH (char *const, name, target->coverage[kind])
            if ((target->platform && string_map_find(&required, *name)) ||
                (!only_required && is_khronos_or_ext(*name) && !string_map_find(&told, *name)))
                array_push(names, copy_string(*name));
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    string_map_free(&required);
    string_map_free(&told);
    return names;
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
