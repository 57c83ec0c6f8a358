#include "merge_shards.h"

#include "coverage.h"

#include <string.h>

static void add_part(struct buffer *fingerprint, const char *part)
{
    buffer_printf(fingerprint, "%zu:%s", strlen(part), part);
}

char *platform_fingerprint(const struct target *platform)
{
    struct buffer fingerprint = { 0 };
    add_part(&fingerprint, platform->name);
    add_part(&fingerprint, platform->version);
    FOR_EACH (struct target *, device, platform->devices) {
        add_part(&fingerprint, (*device)->name);
        add_part(&fingerprint, (*device)->driver_version);
    }
    return buffer_take(&fingerprint);
}

static int severity(const struct result *result)
{
    if (result->fails_run)
        return result->status == STATUS_BLOCKED ? 3 : 4;
    if (result->status == STATUS_BLOCKED)
        return 2;
    return result->status == STATUS_KNOWN;
}

/* Every shard may meet a finding of discovery or of a query, and files it under the same test, selected or not. */
static void absorb_case(struct result *into, struct result *from)
{
    if (from->selected && !into->selected) {
        struct result swapped = *into;
        *into = *from;
        *from = swapped;
        from->target = into->target;
        into->target = swapped.target;
    }
    FOR_EACH (struct finding, finding, from->findings) {
        struct finding *same = result_finding(into, finding->id);
        if (same && same->known_reason && !finding->known_reason)
            replace_string(&same->known_reason, NULL);
        if (same)
            continue;
        string_map_add(&into->finding_index, finding->id, into->findings.count);
        array_push(into->findings, *finding);
        *finding = (struct finding){ 0 };
    }
    if (severity(from) > severity(into)) {
        into->status = from->status;
        into->fails_run = from->fails_run;
        replace_string(&into->reason, copy_string(from->reason));
    }
}

static void keep_exercised(struct target *into, const struct target *from)
{
    FOR_EACH (char *const, name, from->coverage[COVERAGE_EXERCISED])
        string_map_add_new(&into->exercised, *name);
}

void absorb_shard(struct target *into, struct target *from)
{
    into->selected |= from->selected;
    json_object_update_missing(into->info, from->info);
    json_object_update_missing(into->refused, from->refused);
    json_object_update_missing(into->image_formats, from->image_formats);
    json_object_update_missing(into->minimums, from->minimums);

    size_t left = 0;
    FOR_EACH (struct result *, result, from->results) {
        struct result *same = target_named_result(into, (*result)->name);
        if (same) {
            absorb_case(same, *result);
            from->results.items[left++] = *result;
        } else {
            target_insert_result(into, *result);
        }
    }
    from->results.count = left;

    for (size_t i = 0; i < into->devices.count; i++)
        absorb_shard(into->devices.items[i], from->devices.items[i]);
    keep_exercised(into, into);
    keep_exercised(into, from);
    record_coverage(into);
}
