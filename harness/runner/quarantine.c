#include "quarantine.h"

#include "catalog.h"
#include "escape.h"
#include "matching.h"
#include "recorder.h"

#include <string.h>

static const struct finding *first_loss(const struct run *run)
{
    FOR_EACH (struct target *, platform, run->platforms)
        FOR_EACH (struct result *, result, (*platform)->results)
            FOR_EACH (const struct finding, finding, (*result)->findings)
                if (rule_means_lost_worker(catalog_rule(finding->rule)))
                    return finding;
    return NULL;
}

static const char *subject_of(const struct finding *finding)
{
    return finding->id + strlen(finding->rule) + 1;
}

bool loading_was_fatal(const struct run *run)
{
    const struct finding *loss = first_loss(run);
    return loss && strings_equal(subject_of(loss), "clGetPlatformIDs") && !run->trouble && !run->interrupt;
}

struct search {
    struct quarantine *quarantine;
    const char *loader;
    double timeout;
    bool spoiled; /* some step could not be made, so the others prove nothing */
    struct run run;
};

/* Loads the drivers that are shown. What it gives, NULL if all went well, lasts until the next call. */
static const struct finding *try_loading(struct search *search)
{
    run_free(&search->run);
    search->spoiled |= !drivers_apply(&search->quarantine->drivers);
    struct pool *pool = pool_create(&search->run, (struct pool_options){ .timeout = search->timeout });
    pool_add_setting(pool, &(struct message){ .kind = SET_UP, .name = search->loader });
    pool_do(pool, &(struct pool_job){ .kind = JOB_LOAD, .place = { 0, NOWHERE } }, 1, ONE_WORKER);
    pool_free(pool);
    search->spoiled |= search->run.trouble || search->run.interrupt;
    return first_loss(&search->run);
}

static bool is_broken(const struct quarantine *quarantine, const char *library)
{
    FOR_EACH (const struct broken_driver, broken, quarantine->broken)
        if (strings_equal(broken->library, library))
            return true;
    return false;
}

/* Shows the healthy drivers from `first` up to, but without, `end`. */
static void show_range(struct quarantine *quarantine, size_t first, size_t end)
{
    for (size_t i = 0; i < quarantine->drivers.list.count; i++) {
        struct driver *driver = &quarantine->drivers.list.items[i];
        driver->shown = first <= i && i < end && !is_broken(quarantine, driver->library);
    }
}

static void add_other_drivers(struct buffer *how, const struct drivers *drivers, size_t end)
{
    const char *lead = ", which loads alone, together with ";
    for (size_t i = 0; i < end; i++) {
        if (!drivers->list.items[i].shown)
            continue;
        buffer_printf(how, "%s%s", lead, drivers->list.items[i].library);
        lead = " and ";
    }
}

/* Alone first, and then with those before it: two drivers can clash over a library that they share. */
static void try_driver(struct search *search, size_t index, bool name_origin)
{
    struct quarantine *quarantine = search->quarantine;
    const struct driver *driver = &quarantine->drivers.list.items[index];
    show_range(quarantine, index, index + 1);
    const struct finding *loss = try_loading(search);
    if (!loss && index) {
        show_range(quarantine, 0, index + 1);
        loss = try_loading(search);
    }
    if (!loss)
        return;

    struct buffer how = { 0 };
    buffer_printf(&how, "on loading %s", driver->library);
    if (name_origin)
        buffer_printf(&how, " (from %s)", driver->named_by);
    add_other_drivers(&how, &quarantine->drivers, index);
    buffer_printf(&how, ", %s", loss->actual);
    array_push(quarantine->broken, (struct broken_driver){ copy_string(driver->library), catalog_rule(loss->rule),
                                                           copy_string(subject_of(loss)), buffer_take(&how) });
}

static void try_drivers(struct search *search, bool name_origin)
{
    /* Neither the loader nor a layer may get a driver blamed. */
    struct hidden_layers layers = layers_hide(&search->quarantine->drivers);
    show_range(search->quarantine, 0, 0);
    search->spoiled |= try_loading(search) != NULL;

    for (size_t i = 0; i < search->quarantine->drivers.list.count && !search->spoiled; i++)
        try_driver(search, i, name_origin);
    layers_restore(layers);
}

bool quarantine_broken_drivers(struct quarantine *quarantine, const char *loader, double timeout, bool name_origin)
{
    if (!drivers_find(&quarantine->drivers))
        return false;
    struct search search = { .quarantine = quarantine, .loader = loader, .timeout = timeout };
    try_drivers(&search, name_origin);
    run_free(&search.run);
    if (search.spoiled)
        broken_drivers_free(&quarantine->broken);
    show_range(quarantine, 0, SIZE_MAX);
    return drivers_apply(&quarantine->drivers) && quarantine->broken.count;
}

void report_broken_drivers(const broken_driver_list *drivers, struct run *run)
{
    FOR_EACH (const struct broken_driver, broken, *drivers) {
        struct target *platform = run_add_target(run, (struct place){ (int)run->platforms.count, NOWHERE });
        if (!platform)
            return;
        const char *slash = strrchr(broken->library, '/');
        replace_string(&platform->name, copy_escaped(slash ? slash + 1 : broken->library, SIZE_MAX, ESCAPE_INVALID));
        platform->devices_unknown = true;
        platform->load_failure = finding_id(broken->rule->id, broken->subject);

        char *source = format_string("%s:%d", __FILE__, __LINE__);
        record_event(run, NULL,
                     &(struct message){ .kind = EVENT_FINDING,
                                        .place = platform->place,
                                        .origin = FROM_DISCOVERY,
                                        .name = broken->rule->id,
                                        .subject = broken->subject,
                                        .expected = "the driver to load",
                                        .actual = broken->how,
                                        .source = source });
        free(source);
    }
}

void quarantine_free(struct quarantine *quarantine)
{
    broken_drivers_free(&quarantine->broken);
    drivers_free(&quarantine->drivers);
}
