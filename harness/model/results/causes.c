#include "causes.h"

#include "catalog.h"
#include "escape.h"
#include "failed_checks.h"
#include "former_ids.h"
#include "masking.h"
#include "matching.h"
#include "values.h"

#include <ctype.h>
#include <string.h>

/* The ways in which an id may belong with others. */
enum likeness {
    BY_CASE,      /* one case goes wrong alike in several functions or extensions, whatever their rules */
    BY_SITUATION, /* several functions of a rule go wrong in one situation */
    BY_VALUE,     /* one function, or any query, gives one value */
    LIKENESS_COUNT,
};

struct member {
    struct held_finding held;
    char *keys[LIKENESS_COUNT]; /* NULL where it does not apply */
    char *value;
    size_t leader; /* the index of an earlier member of its cause, or its own */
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

static char *key_for(const struct finding *finding, const char *rule, const char *first, const char *second)
{
    return format_string("%d %d %d %s %s %s", finding->known_reason != NULL, (int)finding->impact, (int)finding->level,
                         rule, first, second);
}

/* The last part of a subject, such as "several_readers", "image1d_buffer_of_sub_buffer" or "divergent". */
static char *key_of_case(const struct finding *finding, const char *value)
{
    const char *subject = finding_subject(finding);
    const char *part = strrchr(subject, ':');
    if (starts_with(finding->rule, "large_")) /* each is a number that does not fit 32 bits */
        return key_for(finding, finding->rule, "case", error_name_length(value) ? value : "");
    if (part && starts_with(finding->rule, "language_claim_")) {
        /* After the claim and the function come types, and then perhaps a word for how it was called. */
        const char *function = strchr(subject, ':');
        char *name = strpbrk(part, "_-") ? copy_bytes(function, 1 + strcspn(function + 1, ":")) : copy_string(part);
        char *key = key_for(finding, finding->rule, "case", name);
        free(name);
        return key;
    }
    /* A single word, such as "device" or "code", means something else to each function. */
    if (!part || !strchr(part, '_') || loss_rule(finding->rule))
        return NULL;
    if (!error_name_length(value))
        return starts_with(subject, "cl") ? key_for(finding, finding->rule, "case", part) : NULL;
    char *code = copy_bytes(value, error_name_length(value));
    char *key = key_for(finding, "any", part, code);
    free(code);
    return key;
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
    member->keys[BY_CASE] = key_of_case(finding, check->value);
    /* A bare code says too little to join two functions, and a crash at any call is no one situation. */
    if (is_function && !strings_equal(check->line, check->value)) {
        char *line = mask_name(check->line, head, "");
        member->keys[BY_SITUATION] = key_for(finding, finding->rule, "in", line);
        free(line);
    }
    bool head_tells = is_function || (!is_loss && rule && rule->subjects_were_split);
    member->keys[BY_VALUE] = key_for(finding, finding->rule, head_tells ? head : "any", check->value);
    member->value = copy_string(check->value);
    free(head);
    failed_checks_free(&checks);
}

static size_t leader_of(member_list members, size_t index)
{
    while (members.items[index].leader != index)
        index = members.items[index].leader = members.items[members.items[index].leader].leader;
    return index;
}

static bool is_shared(const struct string_map *counts, const char *key)
{
    return key && string_map_find(counts, key)->value > 1;
}

/* A function may accept many bad calls for as many reasons, so its value counts only where nothing else does. */
static void join_members(member_list members)
{
    struct string_map counts = { 0 };
    struct string_map firsts = { 0 };
    FOR_EACH (struct member, member, members) {
        member->leader = (size_t)(member - members.items);
        for (size_t i = 0; i < LIKENESS_COUNT; i++)
            if (member->keys[i])
                string_map_add(&counts, member->keys[i], 0)->value++;
    }
    for (size_t at = 0; at < members.count; at++) {
        const struct member *member = &members.items[at];
        bool skips_value = is_shared(&counts, member->keys[BY_SITUATION]) ||
                           (is_shared(&counts, member->keys[BY_CASE]) && member->held.finding->impact == IMPACT_MISUSE);
        for (size_t i = 0; i < LIKENESS_COUNT; i++) {
            if (!member->keys[i] || (i == BY_VALUE && skips_value))
                continue;
            size_t one = leader_of(members, string_map_add(&firsts, member->keys[i], at)->value);
            size_t other = leader_of(members, at);
            members.items[one > other ? one : other].leader = one > other ? other : one;
        }
    }
    string_map_free(&counts);
    string_map_free(&firsts);
}

/* "SIGSEGV in clFinish". A pin leaves out a call that another run might not have come to, but a reader wants it. */
static void add_loss(struct buffer *title, const struct finding *finding, const char *value)
{
    const char *any_call = strstr(value, IN_ANY_CALL);
    static const char stopped[] = "stopped after <n> s";
    if (starts_with(value, stopped)) {
        buffer_add_string(title, "a hang");
        value += strlen(stopped);
    }
    buffer_add(title, value, any_call ? (size_t)(any_call - value) : strlen(value));
    const char *call = strstr(finding->actual, " in cl");
    call = call ? call : strstr(finding->actual, " after cl");
    if (!any_call || !call)
        return;
    const char *end = strstr(call, " cl") + 1;
    while (isalnum((unsigned char)*end))
        end++;
    buffer_add(title, call, (size_t)(end - call));
}

/* "rule/subject and 3 more: expected this; got that", of the first. */
static char *title_of(const struct cause *cause, const char *value)
{
    enum { LONGEST_ID = 260, LONGEST_PART = 90 };
    const struct finding *finding = cause->finding;
    struct buffer title = { 0 };
    char *id = copy_escaped(finding->id, LONGEST_ID, ESCAPE_CONTROLS);
    buffer_add_string(&title, id);
    if (cause->ids.count > 1)
        buffer_printf(&title, " and %zu more", cause->ids.count - 1);
    buffer_add_string(&title, ": ");

    /* The value of a pin has no log and no output, but it also lacks the numbers that a reader wants. */
    bool is_loss = loss_rule(finding->rule) != NULL;
    bool shows_actual = !is_loss && strstr(value, "<n>") && !error_name_length(value) && *finding->actual;
    char *expected = copy_escaped(finding->expected, LONGEST_PART, ESCAPE_CONTROLS);
    char *got = copy_escaped(shows_actual ? finding->actual : value, LONGEST_PART, ESCAPE_CONTROLS);
    if (is_loss)
        add_loss(&title, finding, got);
    else if (starts_with(finding_detail(finding), "expected ") && !starts_with(finding->rule, "language_claim_"))
        buffer_printf(&title, "expected %s; got %s", expected, got);
    else
        buffer_printf(&title, "got %s", got);
    free(id);
    free(expected);
    free(got);
    return buffer_take(&title);
}

/* Within one impact: a crash, then what goes wrong in silence, then an error that a program can at least see. */
static int stealth_of(const struct finding *finding)
{
    if (loss_rule(finding->rule))
        return 0;
    bool is_refusal = error_name_length(finding->actual) && !starts_with(finding->actual, "CL_SUCCESS");
    return is_refusal ? 2 : 1;
}

static int worst_first(const void *left_cause, const void *right_cause)
{
    const struct cause *left = left_cause;
    const struct cause *right = right_cause;
    int order = compare_gravity(left->finding, right->finding);
    order = order ? order : stealth_of(left->finding) - stealth_of(right->finding);
    order = order ? order : (left->ids.count < right->ids.count) - (left->ids.count > right->ids.count);
    return order ? order : strcmp(left->finding->id, right->finding->id);
}

cause_list find_causes(const struct run *run)
{
    member_list members = gravest_of_each_id(run);
    FOR_EACH (struct member, member, members)
        describe_member(member);
    join_members(members);

    cause_list causes = { 0 };
    size_t *positions = allocate((members.count + 1) * sizeof *positions);
    for (size_t i = 0; i < members.count; i++) {
        struct held_finding held = members.items[i].held;
        size_t leader = leader_of(members, i);
        if (leader == i) {
            positions[i] = causes.count;
            array_push(causes, (struct cause){ .finding = held.finding, .result = held.result });
        }
        array_push(causes.items[positions[leader]].ids, held.finding->id);
    }
    for (size_t i = 0; i < members.count; i++) {
        struct member *member = &members.items[i];
        if (member->leader == i && positions[i] < causes.count)
            causes.items[positions[i]].title = title_of(&causes.items[positions[i]], member->value);
        for (size_t j = 0; j < LIKENESS_COUNT; j++)
            free(member->keys[j]);
        free(member->value);
    }
    if (causes.count)
        qsort(causes.items, causes.count, sizeof *causes.items, worst_first);
    free(positions);
    array_free(members);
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
