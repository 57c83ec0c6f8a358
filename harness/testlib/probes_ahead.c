#include "probes_ahead.h"

#include "clconform/data.h"
#include "state.h"
#include "steps.h"

#include <string.h>

struct range {
    size_t start;
    size_t end;
};

bool build_share_ahead(const struct probe_bench *bench, struct probe_set all)
{
    struct job_part part = worker.job.part;
    if (!part.builds_ahead)
        return false;
    struct range range = { all.count * part.number / part.builds_ahead,
                           all.count * (part.number + 1) / part.builds_ahead };
    struct probe_set share = { all.items + range.start, range.end - range.start };
    if (share.count == 0 || !step_begin_tentatively(bench->batch.name, text("%zu probes of %s from %zu", share.count,
                                                                            bench->batch.name, range.start + 1)))
        return true;
    bool builds = probe_program_try(bench, share).outcome == PROBE_DONE;
    step_end();
    note_progress();
    if (builds)
        event_send(&(struct message){ .kind = EVENT_BUILT,
                                      .place = worker.job.place,
                                      .name = worker.job.test->name,
                                      .subject = bench->batch.name,
                                      .bytes = &range,
                                      .size = sizeof range });
    return true;
}

static bool is_about(const struct message *built, const struct probe_bench *bench)
{
    return built->place.platform == worker.job.place.platform && built->place.device == worker.job.place.device &&
           strcmp(built->name, worker.job.test->name) == 0 && strcmp(built->subject, bench->batch.name) == 0 &&
           built->size == sizeof(struct range);
}

struct probe_set not_built_ahead(const struct probe_bench *bench, struct probe_set set)
{
    if (!worker.job.test->builds_ahead)
        return set;
    set.items = scratch_copy(set.items, set.count * sizeof(struct probe *));
    struct message built;
    for (size_t at = 0; message_next(&worker.built_ahead, &at, &built);) {
        struct range range;
        if (!is_about(&built, bench))
            continue;
        memcpy(&range, built.bytes, sizeof range);
        size_t kept = 0;
        for (size_t i = 0; i < set.count; i++) {
            size_t index = (size_t)(set.items[i] - bench->batch.probes);
            if (index < range.start || index >= range.end || set.items[i]->body)
                set.items[kept++] = set.items[i];
        }
        set.count = kept;
    }
    return set;
}
