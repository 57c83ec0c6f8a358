/* The search for the failing probes of a batch. Each costs builds in the logarithm of their number, and about one where
   the compiler's log points to it. */
#include "probes_ahead.h"
#include "steps.h"

#include <string.h>

HARNESS_RULE(compiler_works, .level = MUST, .spec = "api#CL_DEVICE_COMPILER_AVAILABLE",
             .text = "A device with a compiler builds and runs a kernel that uses nothing optional, in each version of "
                     "OpenCL C that it offers.");

enum {
    ENOUGH_PROBES = 3000, /* a program ends with the subject that takes it past this, so a failure repeats less work */
    ENOUGH_KERNELS = 8,   /* the same where they run, which is far more to compile */
    FEW_PROBES = 512,     /* only so many may be blamed for a crash or a timeout: a slow compiler is legal */
    LOGGED_BYTES = 2000,
};

enum standing {
    CLOSED,
    OPEN,
    DOUBTFUL, /* many like it have failed, so it is excused as soon as it is in a failure */
};

struct search {
    struct probe_bench bench;
    struct probe_set all;
    enum standing *standings; /* of each probe of the batch */
    struct probe_set blamed;
    size_t failed_builds;
    bool compiler_tried;
};

static void settle(struct search *search, struct probe_set set);

static enum standing *standing_of(const struct search *search, const struct probe *probe)
{
    return &search->standings[probe - search->bench.batch.probes];
}

static struct probe_set empty_set(size_t room)
{
    return (struct probe_set){ scratch((room + 1) * sizeof(struct probe *)), 0 };
}

static struct probe_set still_open(const struct search *search, struct probe_set set)
{
    struct probe_set open = empty_set(set.count);
    for (size_t i = 0; i < set.count; i++) {
        if (*standing_of(search, set.items[i]) != CLOSED)
            open.items[open.count++] = set.items[i];
    }
    return open;
}

static struct probe_set of_subject(struct probe_set set, const char *subject)
{
    struct probe_set chosen = empty_set(set.count);
    for (size_t i = 0; i < set.count; i++) {
        if (strcmp(set.items[i]->subject, subject) == 0)
            chosen.items[chosen.count++] = set.items[i];
    }
    return chosen;
}

static void close_probe(struct search *search, struct probe *probe, enum probe_outcome outcome)
{
    probe->outcome = outcome;
    *standing_of(search, probe) = CLOSED;
}

static bool needs_subject(const struct probe *probe, const char *subject)
{
    for (const char *const *other = probe->relies_on; other && *other; other++) {
        if (strcmp(*other, subject) == 0)
            return true;
    }
    return strcmp(probe->subject, subject) == 0;
}

static bool excuse_doubtful(struct search *search, struct probe_set set)
{
    bool any = false;
    for (size_t i = 0; i < set.count; i++) {
        if (*standing_of(search, set.items[i]) == DOUBTFUL) {
            close_probe(search, set.items[i], PROBE_EXCUSED);
            any = true;
        }
    }
    return any;
}

static bool same_family(const struct probe *probe, const struct probe *other)
{
    return probe->family && other->family && strcmp(probe->family, other->family) == 0;
}

static struct probe_set of_family(struct probe_set set, const struct probe *member)
{
    struct probe_set chosen = of_subject(set, member->subject);
    size_t count = chosen.count;
    chosen.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!member->family || same_family(chosen.items[i], member))
            chosen.items[chosen.count++] = chosen.items[i];
    }
    return chosen;
}

static size_t count_families(struct probe_set set)
{
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++)
        count += of_family(set, set.items[i]).items[0] == set.items[i];
    return count;
}

/* Of the probes in the set that need the subject of `failed`: its family, or all. */
static void doubt(struct search *search, struct probe_set set, const struct probe *failed, bool only_its_family)
{
    for (size_t i = 0; i < set.count; i++) {
        const struct probe *probe = set.items[i];
        if (*standing_of(search, probe) == OPEN && needs_subject(probe, failed->subject) &&
            (!only_its_family || same_family(probe, failed)))
            *standing_of(search, probe) = DOUBTFUL;
    }
}

static void blame(struct search *search, struct probe *failed, struct probe_result result)
{
    failed->failure = result.failure;
    failed->error = result.error;
    close_probe(search, failed, result.outcome);
    search->blamed.items[search->blamed.count++] = failed;

    if (!failed->family || result.outcome == PROBE_BLOCKED || is_out_of_resources(result.error) ||
        count_families(of_subject(search->blamed, failed->subject)) > PROBE_FEW_FAILED_FAMILIES)
        doubt(search, search->all, failed, false);
    else if (of_family(search->blamed, failed).count > PROBE_FEW_FAILURES)
        doubt(search, search->all, failed, true);
    if (result.outcome == PROBE_BLOCKED)
        excuse_doubtful(search, search->all);
}

/* Tells one set from another in a later worker, and is part of the id of a crash. A long step is cut short, so the
   numbers come first. */
static const char *step_text(const struct search *search, struct probe_set set)
{
    const struct probe_batch *batch = &search->bench.batch;
    size_t number = (size_t)(set.items[0] - batch->probes) + 1;
    if (set.count == 1 && set.items[0]->name)
        return text("probe %zu of %s: %s", number, batch->name, set.items[0]->name);
    return text("%zu probes of %s from %zu", set.count, batch->name, number);
}

static bool has_one_subject(struct probe_set set)
{
    return of_subject(set, set.items[0]->subject).count == set.count;
}

static bool can_take_blame(struct probe_set set)
{
    return set.count <= FEW_PROBES && has_one_subject(set);
}

static struct probe_result try_set(struct search *search, struct probe_set set)
{
    struct probe_result result = { PROBE_BLOCKED, NULL, "", CL_BLOCKED };
    const char *step = step_text(search, set);
    if (can_take_blame(set) ? !step_begin(set.items[0]->subject, step)
                            : !step_begin_tentatively(search->bench.batch.name, step))
        return result;
    struct probe_set unknown = not_built_ahead(&search->bench, set);
    result = unknown.count ? probe_program_try(&search->bench, unknown)
                           : (struct probe_result){ PROBE_DONE, NULL, "", CL_SUCCESS };
    step_end();
    note_progress();

    if (result.outcome == PROBE_DONE) {
        search->compiler_tried = true;
        for (size_t i = 0; i < set.count; i++)
            close_probe(search, set.items[i], PROBE_DONE);
    } else if (search->failed_builds++ == 0 && *result.log) {
        log_detail("The log of the first build of %s that failed:\n%.*s", search->bench.batch.name, LOGGED_BYTES,
                   result.log);
    }
    return result;
}

/* Before a probe takes the blame, a program without any must work. If it does not, every probe is blocked. */
static bool compiler_may_work(struct search *search)
{
    if (search->compiler_tried)
        return true;
    search->compiler_tried = true;

    const char *subject = "CL_DEVICE_COMPILER_AVAILABLE";
    const char *options = quoted(search->bench.batch.options ? search->bench.batch.options : "");
    if (step_begin(subject, text("trying an empty kernel with the options %s", options))) {
        struct probe_result result = probe_program_try(&search->bench, empty_set(0));
        step_end();
        if (check_that(compiler_works, subject, result.outcome == PROBE_DONE,
                       text("an empty kernel builds and runs with the options %s", options), result.failure))
            return true;
    }
    for (size_t i = 0; i < search->all.count; i++)
        search->standings[i] = CLOSED;
    return false;
}

static struct probe_set suspects_in(const struct search *search, struct probe_set set, const char *log, bool exactly)
{
    struct probe_set suspects = empty_set(set.count);
    for (size_t i = 0; *log && i < set.count; i++) {
        if (probe_log_points_to(&search->bench, log, set.items[i], exactly))
            suspects.items[suspects.count++] = set.items[i];
    }
    return suspects.count == 0 && exactly ? suspects_in(search, set, log, false) : suspects;
}

/* Every crash costs a worker and every hang a timeout, so halving would be expensive. If no subject is fatal by itself,
   a small set is tried once more, this time for a finding. */
static void settle_after_loss(struct search *search, struct probe_set set)
{
    size_t blamed = search->blamed.count;
    for (struct probe_set rest = still_open(search, set); rest.count > 0; rest = still_open(search, rest)) {
        struct probe_set part = of_subject(rest, rest.items[0]->subject);
        settle(search, (struct probe_set){ part.items, part.count < FEW_PROBES ? part.count : FEW_PROBES });
    }
    if (blamed == search->blamed.count && set.count <= FEW_PROBES &&
        step_begin(search->bench.batch.name, text("once more %s", step_text(search, set)))) {
        probe_program_try(&search->bench, set);
        step_end();
    }
}

/* Whether the log points to all of a family, or to more of it than are worth a build each. */
static bool fails_widely(const struct search *search, struct probe_set family, const char *log)
{
    const struct probe *first = family.items[0];
    size_t count = family.count;
    size_t mentions = first->function ? mangled_mentions(log, first->function, "") : 0;
    if (mentions > 0 && mentions < count)
        count = mentions;
    return count > PROBE_FEW_FAILURES || count == of_family(search->all, first).count;
}

/* A function is mostly missing in all of its overloads, so a family's first suspect is the best guess. */
static void settle_suspects(struct search *search, struct probe_set suspects, const char *log)
{
    for (; suspects.count > 0; suspects = still_open(search, suspects)) {
        struct probe_set together = of_family(suspects, suspects.items[0]);
        settle(search, (struct probe_set){ together.items, 1 });
        if (together.items[0]->outcome == PROBE_NOT_BUILT && fails_widely(search, together, log))
            doubt(search, suspects, together.items[0], true);
        excuse_doubtful(search, suspects);
        /* Some logs name only one. To search its family by itself is cheaper than to build the rest each time. */
        bool may_have_more = together.count == 1 && together.items[0]->outcome == PROBE_NOT_BUILT;
        settle(search,
               may_have_more && together.items[0]->family ? of_family(search->all, together.items[0]) : together);
        excuse_doubtful(search, suspects);
    }
}

/* The first part of a failed set to try by itself: between two subjects if it can, so that each is searched once. */
static size_t first_part(struct probe_set set)
{
    size_t middle = set.count / 2;
    for (size_t distance = 0; distance < middle; distance++) {
        size_t sides[] = { middle - distance, middle + distance + (middle + distance + 1 < set.count) };
        for (size_t i = 0; i < ARRAY_COUNT(sides); i++) {
            if (strcmp(set.items[sides[i] - 1]->subject, set.items[sides[i]]->subject) != 0)
                return sides[i];
        }
    }
    return middle;
}

/* Leaves no probe of the set open. */
static void settle(struct search *search, struct probe_set set)
{
    set = still_open(search, set);
    if (set.count == 0)
        return;
    struct probe_result result = try_set(search, set);
    if (result.outcome == PROBE_DONE)
        return;

    bool has_finding = result.outcome == PROBE_BLOCKED && can_take_blame(set);
    bool leaves_nothing_open = has_finding && set.count == search->all.count && set.items[0]->family;
    struct probe_set suspects = suspects_in(search, set, result.log, true);
    if (suspects.count == 0 && !leaves_nothing_open && !compiler_may_work(search))
        return;

    if (!has_finding && excuse_doubtful(search, set)) {
        settle(search, set);
    } else if (has_finding || set.count == 1) {
        blame(search, set.items[0], result);
    } else if (result.outcome == PROBE_BLOCKED) {
        settle_after_loss(search, set);
    } else if (suspects.count > 0 && suspects.count < set.count) {
        settle_suspects(search, suspects, result.log);
        settle(search, set);
    } else {
        size_t first = first_part(set);
        settle(search, (struct probe_set){ set.items, first });
        /* Each half tried again could fail again. */
        struct probe_set rest = { set.items + first, set.count - first };
        if (has_one_subject(set))
            excuse_doubtful(search, rest);
        settle(search, rest);
    }
}

void run_probes(cl_device_id device, cl_context context, cl_command_queue queue, struct probe_batch batch)
{
    struct search search = { .bench = { device, context, queue, batch },
                             .all = empty_set(batch.probe_count),
                             .blamed = empty_set(batch.probe_count),
                             .standings = scratch((batch.probe_count + 1) * sizeof *search.standings) };
    for (size_t i = 0; i < batch.probe_count; i++) {
        search.all.items[search.all.count++] = &batch.probes[i];
        batch.probes[i].outcome = PROBE_BLOCKED;
        search.standings[i] = OPEN;
    }
    if (build_share_ahead(&search.bench, search.all))
        return;
    size_t enough = batch.bodies_per_kernel ? ENOUGH_KERNELS * batch.bodies_per_kernel : ENOUGH_PROBES;
    for (size_t start = 0, end = 1; end <= batch.probe_count; end++) {
        if (end == batch.probe_count ||
            (end - start >= enough && strcmp(batch.probes[end - 1].subject, batch.probes[end].subject) != 0)) {
            settle(&search, (struct probe_set){ search.all.items + start, end - start });
            start = end;
        }
    }
}

bool probe_was_judged(const struct probe *probe)
{
    return probe->outcome == PROBE_NOT_BUILT || probe->outcome == PROBE_NOT_RUN || probe->outcome == PROBE_DONE;
}
