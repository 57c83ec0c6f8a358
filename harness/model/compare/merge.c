#include "merge.h"

#include "matching.h"
#include "merge_shards.h"
#include "verdict.h"

/* A platform of the merged run, and the inputs that it came from. */
struct group {
    struct target *platform;
    ARRAY_OF(const struct named_run *) inputs;
};

struct merging {
    struct run *run;
    ARRAY_OF(struct group) groups;
    struct string_map sharded;  /* the index of a group, by fingerprint */
    struct string_map machines; /* their numbers */
    struct string_map said;     /* the gaps, since several platforms may have the same */
    struct string_map required;
    size_t complaints; /* repeats included */
};

PRINTF_LIKE(2, 3) static void add_gap(struct merging *merging, const char *format, ...)
{
    struct buffer gap = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&gap, format, arguments);
    va_end(arguments);
    merging->complaints++;
    if (string_map_add_new(&merging->said, buffer_string(&gap)))
        array_push(merging->run->gaps, buffer_take(&gap));
    buffer_free(&gap);
}

static bool same_selection(const struct run *left, const struct run *right)
{
    bool same = left->selection.count == right->selection.count;
    for (size_t i = 0; same && i < left->selection.count; i++)
        same = strings_equal(left->selection.items[i], right->selection.items[i]);
    return same;
}

static void name_machine(struct merging *merging, struct target *platform, const struct named_run *input)
{
    struct machine *machine = &platform->machine;
    char *key = format_string("%p %zu", (const void *)input, machine->number);
    machine->number = string_map_add(&merging->machines, key, merging->machines.count + 1)->value;
    free(key);
    if (!machine->name) {
        machine->name = copy_string(input->name);
        machine->command = copy_string(input->run.command);
    }
}

static void add_group(struct merging *merging, struct target *platform, const struct named_run *input)
{
    platform->place.platform = (int)merging->run->platforms.count;
    FOR_EACH (struct target *, device, platform->devices)
        (*device)->place.platform = platform->place.platform;
    name_machine(merging, platform, input);
    array_push(merging->run->platforms, platform);
    array_push(merging->groups, (struct group){ .platform = platform });
}

static void add_platforms(struct merging *merging, struct named_run *input)
{
    struct string_map twins = { 0 };
    FOR_EACH (struct target *, platform, input->run.platforms) {
        size_t at = merging->groups.count;
        if (input->run.shard.count) {
            /* One machine may have the same platform twice. */
            char *fingerprint = platform_fingerprint(*platform);
            char *key = format_string("%zu %s", string_map_add(&twins, fingerprint, 0)->value++, fingerprint);
            at = string_map_add(&merging->sharded, key, at)->value;
            free(key);
            free(fingerprint);
        }
        if (at == merging->groups.count) {
            add_group(merging, *platform, input);
        } else {
            absorb_shard(merging->groups.items[at].platform, *platform);
            target_free(*platform);
        }
        array_push(merging->groups.items[at].inputs, input);
    }
    array_free(input->run.platforms);
    string_map_free(&twins);
}

static int compare_shards(const void *left_input, const void *right_input)
{
    const struct named_run *left = *(const struct named_run *const *)left_input;
    const struct named_run *right = *(const struct named_run *const *)right_input;
    if (left->run.shard.index != right->run.shard.index)
        return left->run.shard.index < right->run.shard.index ? -1 : 1;
    return (left > right) - (left < right);
}

/* The shards after `before` and before `after`. */
static void add_missing_shards(struct merging *merging, const struct group *group, size_t before, size_t after)
{
    const struct target *platform = group->platform;
    const struct target *named = platform->devices.count ? platform->devices.items[0] : platform;
    size_t count = group->inputs.items[0]->run.shard.count;
    char *whose = merging->machines.count > 1
                      ? format_string(" for %s (%s)", target_title(named), group->platform->machine.name)
                      : copy_string("");
    if (after == before + 2)
        add_gap(merging, "shard %zu/%zu is missing%s", before + 1, count, whose);
    else if (after > before + 2)
        add_gap(merging, "shards %zu/%zu to %zu/%zu are missing%s", before + 1, count, after - 1, count, whose);
    free(whose);
}

static void check_shards(struct merging *merging, struct group *group)
{
    const struct named_run *first = group->inputs.items[0];
    if (!first->run.shard.count || !group->platform->selected)
        return;
    FOR_EACH (const struct named_run *, each, group->inputs) {
        const struct named_run *input = *each;
        if (input->run.shard.count != first->run.shard.count) {
            add_gap(merging, "%s is one of %zu shards, but %s is one of %zu", first->name, first->run.shard.count,
                    input->name, input->run.shard.count);
            return;
        }
        if (!same_selection(&first->run, &input->run))
            add_gap(merging, "%s and %s are shards of different selections of tests", first->name, input->name);
    }

    qsort((void *)group->inputs.items, group->inputs.count, sizeof(const struct named_run *), compare_shards);
    size_t previous = 0;
    FOR_EACH (const struct named_run *, input, group->inputs) {
        struct shard shard = (*input)->run.shard;
        if (shard.index == previous)
            add_gap(merging, "shard %zu/%zu is repeated: in %s and in %s", shard.index, shard.count, input[-1]->name,
                    (*input)->name);
        add_missing_shards(merging, group, previous, shard.index);
        previous = shard.index;
    }
    add_missing_shards(merging, group, previous, first->run.shard.count + 1);
}

static void mark_lacking(struct target *target)
{
    target->lacks_shards = true;
    FOR_EACH (struct target *, device, target->devices)
        mark_lacking(*device);
}

/* Shards that all are there may still leave a test out, as when two releases split the tests differently. */
static void check_selection(struct merging *merging, const struct named_run *inputs, size_t count)
{
    struct string_map held = { 0 };
    FOR_EACH_TARGET (target, merging->run)
        FOR_EACH (struct result *, result, target->results)
            if ((*result)->selected)
                string_map_add_new(&held, (*result)->name);
    for (const struct named_run *input = inputs; input < inputs + count; input++)
        FOR_EACH (char *const, name, input->run.selection)
            if (input->run.shard.count && !string_map_find(&held, *name))
                add_gap(merging, "no shard holds the test %s", *name);
    string_map_free(&held);
}

static char *note_key(const struct entry_note *note)
{
    return format_string("%d %zu %s %s", (int)note->state, note->line, note->pattern, note->file);
}

/* An entry is "not run" only if no input ran it. */
static void merge_notes(struct named_run *inputs, size_t count, struct run *merged)
{
    struct string_map times = { 0 };
    for (struct named_run *input = inputs; input < inputs + count; input++) {
        FOR_EACH (struct entry_note, note, input->run.notes) {
            char *key = note_key(note);
            size_t seen = ++string_map_add(&times, key, 0)->value;
            free(key);
            if (seen != (note->state == ENTRY_NOT_RUN ? count : 1))
                continue;
            array_push(merged->notes, *note);
            *note = (struct entry_note){ 0 };
        }
    }
    string_map_free(&times);
}

static void add_extra(json_t **extra, json_t *more)
{
    if (more && !*extra)
        *extra = json_object();
    if (more)
        json_object_update_missing(*extra, more);
}

static void move_string(char **to, char **from)
{
    if (*to)
        return;
    *to = *from;
    *from = NULL;
}

static void add_run(struct merging *merging, struct named_run *input, bool alone)
{
    struct run *merged = merging->run;
    struct run *run = &input->run;
    add_platforms(merging, input);
    merged->has_released_ids |= run->has_released_ids;
    merged->strict |= run->strict;
    FOR_EACH (char *const, name, run->required)
        if (string_map_add_new(&merging->required, *name))
            array_push(merged->required, copy_string(*name));
    merged->seconds += run->seconds;
    /* Shards share their baseline, so a sum would count each entry many times. */
    if (run->unpinned_entries > merged->unpinned_entries)
        merged->unpinned_entries = run->unpinned_entries;
    if (run->todo_reasons > merged->todo_reasons)
        merged->todo_reasons = run->todo_reasons;
    buffer_add(&merged->output, run->output.data, run->output.size);
    add_extra(&merged->extra, run->extra);
    add_extra(&merged->summary_extra, run->summary_extra);
    move_string(&merged->command, &run->command);
    move_string(&merged->layers, &run->layers);
    move_string(&merged->replay, &run->replay);
    merged->constructed |= run->constructed;
    move_string(&merged->release, &run->release);

    if (run->doubt)
        array_push(run->gaps, copy_string(run->doubt));
    FOR_EACH (char *const, gap, run->gaps)
        add_gap(merging, "%s%s%s", alone ? "" : input->name, alone ? "" : ": ", *gap);
    if (alone) {
        merged->shuffled = run->shuffled;
        merged->seed = run->seed;
        merged->interrupt = run->interrupt;
        move_string(&merged->trouble, &run->trouble);
    } else if (run->interrupt) {
        add_gap(merging, "%s: the run was interrupted", input->name);
    } else if (run->trouble) {
        add_gap(merging, "%s: the run could not do its work: %s", input->name, run->trouble);
    }
}

static void forget_machine(struct machine *machine)
{
    free(machine->name);
    free(machine->command);
    *machine = (struct machine){ 0 };
}

void merge_runs(struct named_run *inputs, size_t count, struct run *merged)
{
    struct merging merging = { .run = merged };
    bool one_selection = true;
    for (size_t i = 0; i < count; i++) {
        add_run(&merging, &inputs[i], count == 1);
        one_selection &= same_selection(&inputs[0].run, &inputs[i].run);
    }
    merge_notes(inputs, count, merged);
    FOR_EACH (struct group, group, merging.groups) {
        size_t before = merging.complaints;
        check_shards(&merging, group);
        if (merging.complaints > before)
            mark_lacking(group->platform);
    }
    if (!run_is_incomplete(merged))
        check_selection(&merging, inputs, count);

    FOR_EACH (struct group, group, merging.groups) {
        if (merging.machines.count == 1)
            forget_machine(&group->platform->machine);
        array_free(group->inputs);
    }
    if (one_selection)
        FOR_EACH (char *const, name, inputs[0].run.selection)
            array_push(merged->selection, copy_string(*name));
    summarize_run(merged);

    array_free(merging.groups);
    string_map_free(&merging.sharded);
    string_map_free(&merging.machines);
    string_map_free(&merging.said);
    string_map_free(&merging.required);
}
