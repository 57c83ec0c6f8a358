/* What the functions of work-groups and sub-groups must return, apart from block reads and writes. */
#include "groups.h"

#include <string.h>

enum operation { ADD, MUL, MIN, MAX, AND, OR, XOR, NO_OPERATION };

/* What the last argument is chosen from: the numbers below the group's size, the largest size, or that plus one. */
enum range { NO_CHOICE, BELOW_SIZE, BELOW_MOST, UP_TO_MOST };

struct collective {
    const struct function *function;
    enum operation operation;
    bool is_logical;          /* its argument is a truth value, and so is its result */
    unsigned largest_cluster; /* 0 without clusters */
    struct operand *choices;
    struct operand *active; /* NULL where all work-items call */
};

struct lane {
    const struct call *call;
    const struct collective *collective;
    const struct group *group;
    unsigned id;
    size_t component;
};

struct function {
    const char *name; /* how it begins, after its prefixes; the first match counts */
    /* Gives false where the result is undefined. */
    bool (*result)(struct lane lane, cl_ulong *bits);
    enum range range;
    bool choice_may_differ; /* between the work-items of a group */
    bool gives_truth;
};

static bool names(struct lane lane, const char *part)
{
    return strstr(lane.call->signature.function, part) != NULL;
}

static bool is_active(struct lane lane, unsigned id)
{
    const struct operand *active = lane.collective->active;
    return id < lane.group->size && (!active || input_at(active, lane.group->items[id], 0));
}

static unsigned first_active(struct lane lane)
{
    unsigned id = 0;
    while (!is_active(lane, id))
        id++;
    return id;
}

static cl_ulong value_in(struct lane lane, unsigned id)
{
    cl_ulong value = input_at(lane.call->arguments[0], lane.group->items[id], lane.component);
    return lane.collective->is_logical ? value != 0 : value;
}

/* A choice of -1 is the last number of the range. The kernel works out the same. */
#define CHOICE_TEXT "(uint)(2 * %s + %s) %% %s"
static unsigned choice_of(struct lane lane)
{
    enum range range = lane.collective->function->range;
    unsigned bound = range == BELOW_SIZE ? lane.group->size : lane.group->most + (range == UP_TO_MOST);
    return (2 * bound + (cl_uint)input_at(lane.collective->choices, lane.group->items[lane.id], 0)) % bound;
}

/* The sizes of clusters are constants, so each is a call of its own, and the round picks one that fits. */
static unsigned next_cluster(unsigned cluster, unsigned largest)
{
    return largest > 4 || cluster == 1 ? cluster / 2 : 1;
}

static unsigned cluster_of(struct lane lane)
{
    unsigned cluster = lane.collective->largest_cluster;
    while (cluster > 1 && (cluster > lane.group->most || cluster > 1U << lane.group->round % 5))
        cluster = next_cluster(cluster, lane.collective->largest_cluster);
    return cluster;
}

static cl_ulong identity_of(enum operation operation, struct type type)
{
    const cl_ulong identities[] = { [MUL] = bits_of_integer(type, 1),
                                    [MIN] = greatest_of(type),
                                    [MAX] = least_of(type),
                                    [AND] = low_bits(64),
                                    [NO_OPERATION] = 0 };
    return identities[operation];
}

static cl_ulong combined(enum operation operation, struct type type, cl_ulong left, cl_ulong right)
{
    if (operation == MIN || operation == MAX)
        return is_less(type, left, right) == (operation == MIN) ? left : right;
    if (type.kind == REAL)
        return bits_of_real(type, operation == ADD ? real_value(type, left) + real_value(type, right)
                                                   : real_value(type, left) * real_value(type, right));
    const cl_ulong results[] = { [ADD] = left + right, [MUL] = left * right, [AND] = left & right,
                                 [OR] = left | right,  [XOR] = left ^ right, [NO_OPERATION] = 0 };
    return truncated_to(type, results[operation]);
}

static bool gathered(struct lane lane, cl_ulong *bits)
{
    unsigned cluster = cluster_of(lane);
    unsigned first = cluster ? lane.id - lane.id % cluster : 0;
    unsigned end = cluster ? first + cluster : lane.group->size;
    if (names(lane, "scan"))
        end = lane.id + names(lane, "inclusive");
    struct type type = lane.call->result->type;
    *bits = identity_of(lane.collective->operation, type);
    for (unsigned id = first; id < end; id++) {
        if (is_active(lane, id))
            *bits = combined(lane.collective->operation, type, *bits, value_in(lane, id));
    }
    return true;
}

static bool all_equal(struct lane lane, cl_ulong *bits)
{
    *bits = true;
    for (unsigned id = 0; id < lane.group->size; id++)
        *bits &= !is_active(lane, id) || value_in(lane, id) == value_in(lane, lane.id);
    return true;
}

static bool elected(struct lane lane, cl_ulong *bits)
{
    *bits = lane.id == first_active(lane);
    return true;
}

static bool value_from(struct lane lane, size_t argument, unsigned id, cl_ulong *bits)
{
    if (is_active(lane, id))
        *bits = input_at(lane.call->arguments[argument], lane.group->items[id], lane.component);
    return is_active(lane, id);
}

static bool from_first(struct lane lane, cl_ulong *bits)
{
    return value_from(lane, 0, first_active(lane), bits);
}

static bool from_chosen(struct lane lane, cl_ulong *bits)
{
    return value_from(lane, 0, choice_of(lane), bits);
}

static bool from_xor(struct lane lane, cl_ulong *bits)
{
    return value_from(lane, 0, lane.id ^ choice_of(lane), bits);
}

/* Intel's forms have two sources, which lie side by side. */
static bool from_relative(struct lane lane, cl_ulong *bits)
{
    bool has_two = lane.call->arguments[1] != NULL;
    unsigned most = lane.group->most;
    unsigned index =
        names(lane, "_down") ? lane.id + choice_of(lane) : (has_two ? most : 0) + lane.id - choice_of(lane);
    return has_two ? value_from(lane, index / most, index % most, bits) : value_from(lane, 0, index, bits);
}

static bool rotated(struct lane lane, cl_ulong *bits)
{
    unsigned span = lane.collective->largest_cluster ? cluster_of(lane) : lane.group->most;
    return value_from(lane, 0, lane.id - lane.id % span + (lane.id + choice_of(lane)) % span, bits);
}

static bool ballot(struct lane lane, cl_ulong *bits)
{
    unsigned first = 32 * (unsigned)lane.component;
    lane.component = 0;
    *bits = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        *bits |= (cl_ulong)(is_active(lane, first + bit) && value_in(lane, first + bit)) << bit;
    return true;
}

static bool mask(struct lane lane, cl_ulong *bits)
{
    bool has_own = names(lane, "eq_") || names(lane, "e_mask");
    *bits = 0;
    for (unsigned bit = 0, id = 32 * (unsigned)lane.component; bit < 32 && id < lane.group->most; bit++, id++)
        *bits |= (cl_ulong)(id == lane.id ? has_own : names(lane, id < lane.id ? "group_l" : "group_g")) << bit;
    return true;
}

static bool has_bit(struct lane lane, unsigned bit)
{
    return bit < MOST_LANES && input_at(lane.call->arguments[0], lane.group->items[lane.id], bit / 32) >> bit % 32 & 1;
}

static bool one_bit(struct lane lane, cl_ulong *bits)
{
    *bits = has_bit(lane, lane.collective->choices ? choice_of(lane) : lane.id);
    return true;
}

static bool bits_counted(struct lane lane, cl_ulong *bits)
{
    unsigned end = names(lane, "scan") ? lane.id + names(lane, "inclusive") : lane.group->most;
    *bits = 0;
    for (unsigned bit = 0; bit < end; bit++)
        *bits += has_bit(lane, bit);
    return true;
}

static bool bit_found(struct lane lane, cl_ulong *bits)
{
    bool wants_last = names(lane, "msb");
    bool is_defined = false;
    for (unsigned bit = 0; bit < lane.group->most && (wants_last || !is_defined); bit++) {
        if (has_bit(lane, bit)) {
            *bits = bit;
            is_defined |= bit < lane.group->size;
        }
    }
    return is_defined;
}

static bool geometry(struct lane lane, cl_ulong *bits)
{
    const struct group *group = lane.group;
    if (names(lane, "_id"))
        *bits = names(lane, "local") ? lane.id : group->id;
    else if (names(lane, "size"))
        *bits = names(lane, "max") ? group->most : group->size;
    else
        *bits = group->count;
    return true;
}

static const struct function functions[] = {
    { "reduce", .result = gathered },
    { "scan", .result = gathered },
    { "all_equal", all_equal, .gives_truth = true },
    { "all", .result = gathered },
    { "any", .result = gathered },
    { "elect", elected, .gives_truth = true },
    { "broadcast_first", .result = from_first },
    { "broadcast", from_chosen, .range = BELOW_SIZE },
    { "shuffle_xor", from_xor, BELOW_SIZE, .choice_may_differ = true },
    { "shuffle_", from_relative, BELOW_SIZE, .choice_may_differ = true },
    { "shuffle", from_chosen, BELOW_SIZE, .choice_may_differ = true },
    { "rotate", rotated, .range = BELOW_MOST },
    { "inverse_ballot", one_bit, .gives_truth = true },
    { "ballot_bit_extract", one_bit, BELOW_SIZE, true, true },
    { "ballot_find", .result = bit_found },
    { "ballot_", .result = bits_counted },
    { "ballot", .result = ballot },
};
static const struct function two_sources = { "shuffle_", from_relative, UP_TO_MOST, .choice_may_differ = true };
static const struct function mask_function = { "get_", .result = mask };
static const struct function geometry_function = { "get_", .result = geometry };

static struct test_outcome judge_group(const struct call *call, const struct group *group)
{
    struct lane lane = { call, call->model, group, 0, 0 };
    const struct function *function = lane.collective->function;
    bool gives_truth = function->gives_truth || (lane.collective->is_logical && function->result == gathered);
    struct test_outcome verdict = { .kind = OUTCOME_SKIPPED };
    for (; lane.id < group->size; lane.id++) {
        size_t item = group->items[lane.id];
        for (lane.component = 0; is_active(lane, lane.id) && lane.component < call->result->type.width;
             lane.component++) {
            cl_ulong bits = 0;
            if (!function->result(lane, &bits))
                continue;
            verdict = OUTCOME_OK;
            if (gives_truth && (bits != 0) == (output_at(call->result, item, 0) != 0))
                continue;
            struct test_outcome outcome =
                operand_holds(call, call->result, item, lane.component, gives_truth ? bits != 0 : bits);
            if (outcome.kind == OUTCOME_FAILED && lane.collective->choices)
                outcome.seen = text("%s, %u", outcome.seen, choice_of(lane));
            if (outcome.kind == OUTCOME_FAILED && lane.collective->largest_cluster)
                outcome.seen = text("%s and clusters of %u", outcome.seen, cluster_of(lane));
            TRY(in_lane(outcome, group, lane.id));
        }
    }
    return verdict;
}

static struct test_outcome judge(MAYBE_UNUSED struct test_env env, const struct line *line)
{
    return judge_each_group(call_after_run(line), judge_group);
}

static const char *without(const char *name, const char *prefix)
{
    return begins_with(name, prefix) ? name + strlen(prefix) : name;
}

static struct collective *collective_of(const struct signature *signature)
{
    static const char *const operations[] = { "_add", "_mul", "_min", "_max", "_and", "_or", "_xor" };
    struct collective *collective = scratch(sizeof *collective);
    const char *name = signature->function;
    collective->operation = NO_OPERATION;
    if (begins_with(name, "get_")) {
        collective->function = strstr(name, "_mask") ? &mask_function : &geometry_function;
        return collective;
    }
    name = without(strstr(name, "group_") + strlen("group_"), "non_uniform_");
    if (begins_with(name, "clustered_"))
        collective->largest_cluster = strcmp(signature->result, "uint") == 0 ? 16 : 4;
    name = without(name, "clustered_");
    for (collective->function = functions; !begins_with(name, collective->function->name);)
        collective->function++;
    if (collective->function->result == from_relative && signature->count == 3)
        collective->function = &two_sources;

    bool votes = strcmp(name, "all") == 0 || strcmp(name, "any") == 0;
    collective->is_logical = votes || strstr(name, "logical") || strcmp(name, "ballot") == 0;
    if (votes)
        collective->operation = strcmp(name, "all") == 0 ? AND : OR;
    for (size_t i = 0; collective->function->result == gathered && i < ARRAY_COUNT(operations); i++) {
        if (strstr(name, operations[i]))
            collective->operation = (enum operation)i;
    }
    return collective;
}

/* By round: all true and all false; all but the last and all but the first, either way; all true; at random. */
static bool truth_for(unsigned round, size_t index, size_t count, cl_ulong random)
{
    bool differs = (round / 2 == 1 && index == count - 1) || (round / 2 == 2 && index == 0);
    return round < 7 ? (round % 2 == 0) != differs : random % 2 == 0;
}

/* No sum or product of MOST_LANES of these overflows or rounds, in any order. */
static cl_ulong input_for(const struct call *call, size_t item, size_t component, size_t argument)
{
    const struct collective *collective = call->model;
    struct type type = call->arguments[argument]->type;
    size_t count = call->items / ROUNDS;
    size_t index = item % count;
    unsigned round = (unsigned)(item / count);
    bool is_uniform = strstr(call->signature.function, "inverse_ballot") != NULL;
    cl_ulong random = seeded_bits(is_uniform ? round : item, component, argument);
    cl_ulong bit = (cl_ulong)1 << random % (8 * type.size);
    if (collective->is_logical)
        return truth_for(round, index, count, random >> 8) ? (round < 6 ? 1 : bit) : 0; /* any bit means true */
    if (collective->function->result == all_equal)
        return truth_for(round, index, count, random) ? bits_of_integer(type, 1)
                                                      : bits_of_integer(type, 1) ^ (low_bits(8 * type.size) / 2 + 1);
    switch (collective->operation) {
    case ADD:
        return seeded_number(type, precision_of(type) > 8 ? precision_of(type) - 7 : 1, random);
    case MUL:
        return bits_of_integer(type, (index == round + 1    ? 3
                                      : index % 29 == round ? 2
                                                            : 1) *
                                         (type.kind != UNSIGNED && random % 2 ? -1 : 1));
    case AND:
    case OR:
        return truncated_to(type,
                            (round % 2 && random >> 61 ? 0 : bit) ^ (collective->operation == AND ? low_bits(64) : 0));
    default:
        return seeded_number(type, precision_of(type), random);
    }
}

static void put_inputs(struct call *call, const struct collective *collective)
{
    static const cl_int choices[ROUNDS] = { 0, -1, 1, 2, -2, 3, 5, 7 };
    for (size_t item = 0; item < call->items; item++) {
        size_t round = item / (call->items / ROUNDS);
        cl_ulong random = seeded_bits(item, 0, MOST_PARAMETERS);
        for (size_t i = 0; i < MOST_PARAMETERS && call->arguments[i]; i++) {
            for (size_t component = 0; component < call->arguments[i]->type.width; component++)
                put_input(call->arguments[i], item, component, input_for(call, item, component, i));
        }
        bool differs = collective->function->choice_may_differ && round >= 6;
        if (collective->choices)
            put_input(collective->choices, item, 0, differs ? random % 1000 : (cl_ulong)choices[round]);
        /* All work-items, then most, then few. */
        if (collective->active)
            put_input(collective->active, item, 0, round % 3 == 0 || (random >> 62 == 0) == (round % 3 == 2));
    }
}

static const char *statement_for(const struct call *call, const struct collective *collective)
{
    const char *arguments = operand_arguments(call);
    enum range range = collective->function->range;
    const char *bound = range == BELOW_SIZE ? "size" : range == BELOW_MOST ? "most" : "(most + 1)";
    if (collective->choices)
        arguments = text("%s, (%s)(" CHOICE_TEXT ")", arguments, call->signature.parameters[call->arguments[1] ? 2 : 1],
                         bound, operand_element(collective->choices), bound);
    for (size_t i = 2; begins_with(call->signature.function, "work_group_broadcast") && i < call->signature.count; i++)
        arguments = text("%s, (size_t)0", arguments);
    if (!collective->largest_cluster)
        return call_statement(call, arguments);

    const char *chain = "";
    for (unsigned size = collective->largest_cluster; size > 1; size = next_cluster(size, collective->largest_cluster))
        chain = text("%sif (most >= %u && 1 << get_group_id(0) %% 5 >= %u) %s else ", chain, size, size,
                     call_statement(call, text("%s, %u", arguments, size)));
    return text("%s%s", chain, call_statement(call, text("%s, 1", arguments)));
}

void prepare_collective(struct line *line, cl_device_id device, const struct probe_batch *batch, bool divergent)
{
    struct call *call = new_group_call(line, device, batch);
    struct collective *collective = collective_of(&call->signature);
    call->model = collective;
    add_plain_operands(call, collective->function == &two_sources ? 2 : 1);
    if (collective->function->range != NO_CHOICE)
        collective->choices = add_operand(call, c_type_named("int"), 0);
    if (divergent)
        collective->active = add_operand(call, c_type_named("uchar"), 0);
    put_inputs(call, collective);

    /* Only a barrier makes sure that all work-items are active again after a branch. */
    const char *body = statement_for(call, collective);
    if (divergent)
        body =
            text("if (%s) { %s }\nsub_group_barrier(CLK_LOCAL_MEM_FENCE);", operand_element(collective->active), body);
    finish_group_call(line, body, judge);
    if (divergent)
        line->expected = text("%s, which only some work-items call", line->expected);
}
