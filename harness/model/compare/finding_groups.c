#include "finding_groups.h"

#include "former_ids.h"

struct grouping {
    finding_group_list groups;
    struct string_map index;
    struct string_map released_ids; /* of the side that has such ids, if only one has */
    held_list heirs;                /* of the other side: a finding of each rule that took over ids */
};

static held_list findings_on(const struct target *target)
{
    held_list findings = { 0 };
    for (size_t i = 0; target && i < target->results.count; i++)
        FOR_EACH (const struct finding, finding, target->results.items[i]->findings)
            array_push(findings, (struct held_finding){ target->results.items[i], finding });
    return findings;
}

static void prepare_old_ids(struct grouping *grouping, held_list released, held_list later)
{
    enum { MOST_HEIRS = 1000 };
    FOR_EACH (const struct held_finding, held, released)
        string_map_add_new(&grouping->released_ids, held->finding->id);
    FOR_EACH (const struct held_finding, held, later) {
        const struct rule *rule = rule_of_id(held->finding->id);
        if (rule && rule->former_ids && grouping->heirs.count < MOST_HEIRS)
            array_push(grouping->heirs, *held);
    }
}

/* The id that it had before its subject was split, if the released result has that. The caller frees it. */
static char *id_before_split(const struct grouping *grouping, const char *id)
{
    const struct rule *rule = grouping->released_ids.count ? rule_of_id(id) : NULL;
    char *whole = copy_string(id);
    while (!string_map_find(&grouping->released_ids, whole) && cut_last_part(rule, whole))
        continue;
    if (!string_map_find(&grouping->released_ids, whole))
        replace_string(&whole, copy_string(id));
    return whole;
}

static const char *id_after_renaming(const struct grouping *grouping, const char *id)
{
    FOR_EACH (const struct held_finding, heir, grouping->heirs)
        if (covers_former_id(id, rule_of_id(heir->finding->id), finding_subject(heir->finding)))
            return heir->finding->id;
    return id;
}

static struct finding_group *group_for(struct grouping *grouping, const char *id)
{
    size_t index = string_map_add(&grouping->index, id, grouping->groups.count)->value;
    if (index >= grouping->groups.count)
        array_push(grouping->groups, (struct finding_group){ 0 });
    return &grouping->groups.items[index];
}

/* Nearly every id is held once, so a list begins with room for one. */
static void add_held(held_list *list, struct held_finding held)
{
    if (!list->capacity)
        *list = (held_list){ allocate(sizeof held), 0, 1 };
    array_push(*list, held);
}

finding_group_list group_findings(const struct pair_changes *changes)
{
    enum { BEFORE, AFTER };
    held_list sides[] = { findings_on(changes->pair.before), findings_on(changes->pair.after) };
    const struct comparison *how = &changes->how;
    int released = how->before_has_released_ids ? BEFORE : AFTER;
    int later = how->before_has_released_ids ? AFTER : BEFORE;
    struct grouping grouping = { 0 };
    if (how->before_has_released_ids != how->after_has_released_ids)
        prepare_old_ids(&grouping, sides[released], sides[later]);

    /* The later side is first, so that an id which both still have is not taken for a renamed one. */
    FOR_EACH (const struct held_finding, held, sides[later]) {
        char *id = id_before_split(&grouping, held->finding->id);
        struct finding_group *group = group_for(&grouping, id);
        add_held(later == BEFORE ? &group->before : &group->after, *held);
        free(id);
    }
    FOR_EACH (const struct held_finding, held, sides[released]) {
        const char *own_id = held->finding->id;
        const char *id = string_map_find(&grouping.index, own_id) ? own_id : id_after_renaming(&grouping, own_id);
        struct finding_group *group = group_for(&grouping, id);
        group->is_renamed |= id != own_id;
        add_held(released == BEFORE ? &group->before : &group->after, *held);
    }
    array_free(sides[BEFORE]);
    array_free(sides[AFTER]);
    array_free(grouping.heirs);
    string_map_free(&grouping.index);
    string_map_free(&grouping.released_ids);
    return grouping.groups;
}

void finding_groups_free(finding_group_list *groups)
{
    FOR_EACH (struct finding_group, group, *groups) {
        array_free(group->before);
        array_free(group->after);
    }
    array_free(*groups);
}
