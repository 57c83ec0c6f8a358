#include "premises.h"

#include "clconform/registry.h"
#include "finding_words.h"
#include "matching.h"
#include "values.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PREMISES = 12 };

static const char *const lists_of_names[] = { "CL_*_EXTENSIONS*", "CL_DEVICE_OPENCL_C_FEATURES",
                                              "CL_DEVICE_BUILT_IN_KERNELS*", NULL };

/* Nearly every test that makes calls reads these, and is skipped without them. */
static const char *const routine[] = { "CL_DEVICE_TYPE",       "CL_DEVICE_PROFILE",     "CL_DEVICE_ENDIAN_LITTLE",
                                       "CL_DEVICE_OPENCL_C_*", "CL_*_EXTENSIONS*",      "CL_DEVICE_VERSION",
                                       "CL_PLATFORM_VERSION",  "CL_*_NUMERIC_VERSION*", NULL };
/* These count where a call was refused for the lack of a capability. */
static const char *const basic_capabilities[] = { "CL_DEVICE_IMAGE_SUPPORT", "CL_DEVICE_*_AVAILABLE", NULL };
/* These would tie a reproducer to one machine. */
static const char *const of_the_machine[] = { "CL_DEVICE_*MAX_*", "CL_DEVICE_*_MEM_SIZE", "CL_DEVICE_*_ALIGN*",
                                              "CL_*_UUID*", NULL };

static const struct query *query_of(const struct symptoms *symptoms, size_t index)
{
    const struct note *note = note_at(symptoms, index);
    const struct object *owner = note->kind == NOTE_ANSWER ? object_at(&symptoms->objects, note->address, index) : NULL;
    return owner ? registry_query(strings_equal(owner->noun, "device") ? OF_DEVICE : OF_PLATFORM, (cl_uint)note->size)
                 : NULL;
}

static const char *premise_name(const struct symptoms *symptoms, size_t index)
{
    if (note_at(symptoms, index)->kind == NOTE_LISTED)
        return note_at(symptoms, index)->name;
    const struct query *query = query_of(symptoms, index);
    return query && (!query->varies || finding_names(symptoms->finding, query->name)) &&
                   query->type != VALUE_STRING_POINTER
               ? query->name
               : NULL;
}

bool counts_by_names(const struct finding *finding, const char *query)
{
    if (!glob_among(lists_of_names, query) || glob_matches("*[0-9].[0-9]*", finding->actual) ||
        finding->actual[0] == '"')
        return false;
    string_list names = listed_names_in(finding);
    bool any = names.count != 0;
    string_list_free(&names);
    return any;
}

static bool is_named(const struct finding *finding, const char *name)
{
    if (strings_equal(name, "CL_DEVICE_OPENCL_C_FEATURES"))
        return strstr(finding->id, "__opencl_c_") || finding_names(finding, name);
    if (strings_equal(name, "CL_DEVICE_EXTENSIONS_WITH_VERSION")) /* a revision decides which functions there are */
        return starts_with(finding->rule, "extension_function") || finding_names(finding, name);
    if (strings_equal(name, "CL_DEVICE_IL_VERSION"))
        return starts_with(finding_subject(finding), "SPIR-V") || finding_names(finding, name);
    if (strings_equal(name, "CL_DEVICE_EXTENSIONS"))
        return starts_with(finding_subject(finding), "cl_") || finding_names(finding, name);
    return finding_names(finding, name);
}

static bool has_other_symptom(const struct symptoms *symptoms)
{
    for (size_t i = 0; i < symptoms->recording->notes.count; i++)
        if (symptoms->roles[i] != UNUSED && symptoms->roles[i] != PREMISE)
            return true;
    return false;
}

/* A test goes up to a limit, or one past it. A limit of 0 says that a capability is absent. */
static bool is_limit_in_use(const struct symptoms *symptoms, const struct note *answer)
{
    if (answer->bytes.size != sizeof(cl_uint) && answer->bytes.size != sizeof(cl_ulong))
        return false;
    cl_ulong limit = value_number(answer->bytes.data, answer->bytes.size);
    for (size_t i = symptoms->from; i < symptoms->to; i++) {
        const struct note *note = note_at(symptoms, i);
        bool counts = note->call && (symptoms->roles[i] == WRONG_CODE || symptoms->roles[i] == FATAL);
        for (size_t j = 0; counts && j < note_function(note)->parameter_count; j++)
            if (note->call->arguments[j].value - limit <= 1 && limit > 4)
                return true;
    }
    return limit == 0;
}

static bool matters_beside_calls(const struct symptoms *symptoms, size_t index, const char *name)
{
    const struct finding *finding = symptoms->finding;
    bool is_about_compiler = strstr(finding->expected, "-cl-std") || strstr(finding->actual, "-cl-std");
    if (note_at(symptoms, index)->kind == NOTE_LISTED)
        return note_at(symptoms, index)->number
                   ? !symptoms->is_afresh
                   : error_name_length(finding->expected) || starts_with(finding->rule, "absent_");
    if (glob_matches("*_TYPES_KHR", name))
        return error_name_length(finding->actual);
    if (glob_among(of_the_machine, name))
        return is_limit_in_use(symptoms, note_at(symptoms, index));
    if (glob_among(basic_capabilities, name))
        return is_about_compiler || is_limit_in_use(symptoms, note_at(symptoms, index)) ||
               strstr(finding->actual, "CL_INVALID_OPERATION") || strstr(finding->actual, "NOT_AVAILABLE");
    return is_about_compiler || !glob_among(routine, name) ||
           (glob_matches("CL_*_VERSION", name) && strstr(finding->expected, "OpenCL"));
}

static bool matters_alone(const struct symptoms *symptoms, size_t index, const char *name)
{
    const struct finding *finding = symptoms->finding;
    if (strings_equal(name, "CL_DEVICE_MAX_COMPUTE_UNITS"))
        return strstr(finding->expected, "compute unit") || strstr(finding->actual, "compute unit");
    const struct buffer *bytes = &note_at(symptoms, index)->bytes;
    return !strings_equal(name, "CL_DEVICE_TYPE") || bytes->size != sizeof(cl_device_type) ||
           !(value_number(bytes->data, bytes->size) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) ||
           strstr(finding->id, "type");
}

static void add_premises(struct symptoms *symptoms, size_t from, size_t to, bool only_named, size_t *count)
{
    bool is_beside_calls = has_other_symptom(symptoms);
    for (size_t i = to; i-- > from && *count < (is_beside_calls ? MOST_PREMISES / 2 : MOST_PREMISES);) {
        const char *name = symptoms->roles[i] == UNUSED ? premise_name(symptoms, i) : NULL;
        bool is_new =
            name && (is_named(symptoms->finding, name) ||
                     (!only_named && (is_beside_calls ? matters_beside_calls : matters_alone)(symptoms, i, name)));
        for (size_t other = 0; is_new && other < symptoms->recording->notes.count; other++)
            is_new = symptoms->roles[other] != PREMISE ||
                     (note_at(symptoms, other)->address && note_at(symptoms, i)->address &&
                      note_at(symptoms, other)->address != note_at(symptoms, i)->address) ||
                     !strings_equal(premise_name(symptoms, other), name);
        if (is_new) {
            symptoms->roles[i] = PREMISE;
            ++*count;
        }
    }
}

/* Such as "CL_FP_DENORM | CL_FP_FMA". Gives whether that is all that the text begins with. */
static bool parse_bits(const char *text, const struct token_group *group, uint64_t *bits)
{
    for (*bits = 0; group; text += strlen(" | ")) {
        size_t length = word_length(text);
        size_t i = 0;
        while (i < group->count && !(starts_with(text, group->tokens[i].name) && !group->tokens[i].name[length]))
            i++;
        if (i == group->count)
            return false;
        *bits |= group->tokens[i].value;
        text += length;
        if (!starts_with(text, " | "))
            return !*text || starts_with(text, " (");
    }
    return false;
}

/* "at least 1024 (why)", "at most 8" or "0 without images". */
static bool parse_bound(const char *text, const struct query *query, struct bound *bound)
{
    bound->relation = starts_with(text, "at least ") ? AT_LEAST : starts_with(text, "at most ") ? AT_MOST : EXACTLY;
    text += bound->relation == EXACTLY ? 0 : strlen(bound->relation == AT_LEAST ? "at least " : "at most ");
    if (query->type == VALUE_BITS && bound->relation == AT_LEAST) {
        bound->relation = HAS_BITS;
        return parse_bits(text, query->tokens, &bound->value);
    }
    char *end = NULL;
    bound->value = isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;
    return end && (!*end || starts_with(end, " (") || starts_with(end, " without "));
}

static bool meets(struct bound bound, uint64_t value)
{
    return bound.relation == AT_LEAST   ? value >= bound.value
           : bound.relation == AT_MOST  ? value <= bound.value
           : bound.relation == HAS_BITS ? (value & bound.value) == bound.value
                                        : value == bound.value;
}

/* Where the finding says what its subject should be, any other value is still wrong. */
static void judge_subject(struct symptoms *symptoms)
{
    for (size_t i = symptoms->recording->notes.count; i-- > symptoms->job;) {
        const struct note *note = note_at(symptoms, i);
        const struct query *query = symptoms->roles[i] == PREMISE ? query_of(symptoms, i) : NULL;
        if (query && strings_equal(query->name, finding_subject(symptoms->finding)) && !query->is_array &&
            (note->bytes.size == sizeof(cl_uint) || note->bytes.size == sizeof(cl_ulong)) &&
            parse_bound(symptoms->finding->expected, query, &symptoms->bound) &&
            !meets(symptoms->bound, value_number(note->bytes.data, note->bytes.size))) {
            symptoms->roles[i] = JUDGED;
            return;
        }
    }
}

/* What the finding names, what the test read for this check, and what it read before its first. */
void find_premises(struct symptoms *symptoms)
{
    size_t end = symptoms->recording->notes.count;
    size_t first_check = symptoms->job;
    while (first_check < end && note_at(symptoms, first_check)->kind != NOTE_CHECK)
        first_check++;
    size_t latest = symptoms->from >= symptoms->job ? symptoms->from : end;
    while (latest > symptoms->job && (latest == end || (symptoms->from == end && !premise_name(symptoms, latest))))
        latest--;
    while (latest > symptoms->job && note_at(symptoms, latest)->kind != NOTE_CHECK)
        latest--;

    size_t count = 0;
    add_premises(symptoms, symptoms->job, end, true, &count);
    /* What a device claims is worked out once, perhaps for an earlier test. */
    add_premises(symptoms, 0, count ? 0 : symptoms->job, true, &count);
    add_premises(symptoms, latest, end, false, &count);
    add_premises(symptoms, symptoms->job, first_check, false, &count);
    if (!has_other_symptom(symptoms))
        judge_subject(symptoms);
}
