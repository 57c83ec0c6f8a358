#include "causes.h"

#include "catalog.h"
#include "escape.h"
#include "failed_checks.h"
#include "former_ids.h"
#include "masking.h"
#include "matching.h"
#include "values.h"

#include <string.h>

/* An id, with two ways in which it may belong with others. */
struct member {
    struct held_finding held;
    char *by_situation; /* several functions go wrong in one situation; NULL if the subject is no function */
    char *by_value;     /* or one function, or any query, gives one value */
    char *value;
};
typedef ARRAY_OF(struct member) member_list;

static int compare_gravity(const struct finding *left, const struct finding *right)
{
    if ((left->known_reason != NULL) != (right->known_reason != NULL))
        return left->known_reason ? 1 : -1;
    return left->impact != right->impact ? (int)left->impact - (int)right->impact
                                         : (int)left->level - (int)right->level;
}

static member_list gravest_of_each_id(const struct run *run)
{
    member_list members = { 0 };
    struct string_map positions = { 0 };
    FOR_EACH_TARGET (target, run)
        FOR_EACH (struct result *, result, target->results)
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                size_t at = string_map_add(&positions, finding->id, members.count)->value;
                if (at >= members.count)
                    array_push(members, (struct member){ .held = { *result, finding } });
                else if (compare_gravity(finding, members.items[at].held.finding) < 0)
                    members.items[at].held = (struct held_finding){ *result, finding };
            }
    string_map_free(&positions);
    return members;
}

static char *key_for(const struct finding *finding, const char *first, const char *second)
{
    return format_string("%d %d %d %s %s %s", finding->known_reason != NULL, (int)finding->impact, (int)finding->level,
                         finding->rule, first, second);
}

static void describe_member(struct member *member)
{
    const struct finding *finding = member->held.finding;
    const struct rule *rule = rule_of_id(finding->id);
    failed_check_list checks = { 0 };
    add_failed_checks(&checks, member->held.result, finding);
    const struct failed_check *check = &checks.items[0];
    char *head = copy_bytes(finding_subject(finding), strcspn(finding_subject(finding), ":"));
    bool is_function = glob_matches("cl[A-Z]*", head);
    bool is_loss = rule_means_lost_worker(rule);
    /* A bare code says too little to join two functions, and a crash at any call is no one situation. */
    if (is_function && !strings_equal(check->line, check->value)) {
        char *line = mask_name(check->line, head, "");
        member->by_situation = key_for(finding, "in", line);
        free(line);
    }
    bool head_tells = is_function || (!is_loss && rule && rule->subjects_were_split);
    member->by_value = key_for(finding, head_tells ? head : "any", check->value);
    member->value = copy_string(check->value);
    free(head);
    failed_checks_free(&checks);
}

/* "rule/subject and 3 more: expected this; got that". It leaves out what was expected where that differs among them. */
static char *title_of(const struct cause *cause, const struct member *first)
{
    enum { LONGEST_ID = 260, LONGEST_PART = 90 };
    const struct finding *finding = cause->finding;
    struct buffer title = { 0 };
    char *id = copy_escaped(finding->id, LONGEST_ID, ESCAPE_CONTROLS);
    buffer_add_string(&title, id);
    if (cause->ids.count > 1)
        buffer_printf(&title, " and %zu more", cause->ids.count - 1);

    bool is_loss = loss_rule(finding->rule) != NULL;
    bool expects_one_thing =
        (cause->ids.count == 1 || first->by_situation) && starts_with(finding_detail(finding), "expected ");
    /* The value of a pin has no log and no output, but it also lacks the numbers that a reader wants. */
    bool shows_actual = !is_loss && strstr(first->value, "<n>") && !error_name_length(first->value) && *finding->actual;
    char *expected = copy_escaped(finding->expected, LONGEST_PART, ESCAPE_CONTROLS);
    char *got = copy_escaped(shows_actual ? finding->actual : first->value, LONGEST_PART, ESCAPE_CONTROLS);
    char *any_call = is_loss ? strstr(got, IN_ANY_CALL) : NULL;
    if (any_call)
        *any_call = '\0';
    if (expects_one_thing && !is_loss)
        buffer_printf(&title, ": expected %s; got %s", expected, got);
    else
        buffer_printf(&title, ": %s%s", is_loss ? "" : "got ", got);
    free(id);
    free(expected);
    free(got);
    return buffer_take(&title);
}

static int worst_first(const void *left_cause, const void *right_cause)
{
    const struct cause *left = left_cause;
    const struct cause *right = right_cause;
    int order = compare_gravity(left->finding, right->finding);
    order = order ? order : (loss_rule(right->finding->rule) != NULL) - (loss_rule(left->finding->rule) != NULL);
    order = order ? order : (left->ids.count < right->ids.count) - (left->ids.count > right->ids.count);
    return order ? order : strcmp(left->finding->id, right->finding->id);
}

cause_list find_causes(const struct run *run)
{
    member_list members = gravest_of_each_id(run);
    struct string_map situations = { 0 };
    FOR_EACH (struct member, member, members) {
        describe_member(member);
        if (member->by_situation)
            string_map_add(&situations, member->by_situation, 0)->value++;
    }

    cause_list causes = { 0 };
    struct string_map positions = { 0 };
    ARRAY_OF(const struct member *) firsts = { 0 };
    FOR_EACH (struct member, member, members) {
        if (member->by_situation && string_map_find(&situations, member->by_situation)->value == 1)
            replace_string(&member->by_situation, NULL);
        size_t at =
            string_map_add(&positions, member->by_situation ? member->by_situation : member->by_value, causes.count)
                ->value;
        if (at >= causes.count) {
            array_push(causes, (struct cause){ .finding = member->held.finding, .result = member->held.result });
            array_push(firsts, member);
        }
        array_push(causes.items[at].ids, member->held.finding->id);
    }
    for (size_t i = 0; i < causes.count; i++)
        causes.items[i].title = title_of(&causes.items[i], firsts.items[i]);
    if (causes.count)
        qsort(causes.items, causes.count, sizeof *causes.items, worst_first);

    FOR_EACH (struct member, member, members) {
        free(member->by_situation);
        free(member->by_value);
        free(member->value);
    }
    array_free(members);
    array_free(firsts);
    string_map_free(&situations);
    string_map_free(&positions);
    return causes;
}

void causes_free(cause_list *causes)
{
    FOR_EACH (struct cause, cause, *causes) {
        free(cause->title);
        array_free(cause->ids);
    }
    array_free(*causes);
}
