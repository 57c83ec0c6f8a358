#include "failed_checks.h"

#include "catalog.h"
#include "escape.h"
#include "masking.h"
#include "matching.h"
#include "trail.h"
#include "values.h"

#include <string.h>

/* With the escapes of a glob, a line of both still fits a baseline. */
enum { LONGEST_VALUE = 1000, LONGEST_SITUATION = 300 };

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void cut_at(char *text, const char *const *marks)
{
    for (; *marks; marks++) {
        char *mark = strstr(text, *marks);
        if (mark)
            *mark = '\0';
    }
}

static char *after_prefix(char *text, const char *prefix)
{
    return starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* What follows a code and a colon is a compiler's log, with its temporary files and its line numbers. */
static void cut_log(char *actual)
{
    char *code = strstr(actual, "CL_");
    while (code && !error_name_length(code))
        code = strstr(code + 1, "CL_");
    if (code)
        cut_at(code, LIST(": ", ":\n"));
}

static struct masking masking_of_value(const char *subject, const char *expected, const char *actual)
{
    /* A CPU's local and constant memory follow its caches, and are then above any minimum. */
    enum { LARGEST_MINIMUM = 65536 };
    const char *const *times =
        LIST("*[0-9] [num]s", "*[0-9] [num]s[ ,;)]*", "*[0-9] s", "*[0-9] s[ ,;)]*", "*[0-9] seconds*");
    const char *const *counts =
        LIST("*compute unit*", "*sub-devices*", "*[0-9] devices*", "*device [0-9]*", "*[0-9] of [0-9]*");
    /* Where wrong data lies, and what it is, can depend on the order of threads and on what the memory held. */
    const char *const *data = LIST("*word [0-9]*", "*byte [0-9]*", "*work-item [0-9]*", "*round [0-9]*");
    const char *const *addresses = LIST("*address*", "*pointer*", "*handle *");

    bool is_time = glob_among(times, actual) || glob_among(times, expected);
    bool is_data = glob_among(data, actual);
    struct masking masking = { .largest_number = LARGEST_STABLE_NUMBER,
                               .masks_fractions = is_time,
                               .masks_data = is_data,
                               .has_short_addresses =
                                   glob_among(addresses, actual) || glob_among(addresses, expected) };
    if (error_name_length(expected) && !strchr(actual, ' '))
        return masking; /* a code that has no name */
    masking.keeps_byte_counts = !glob_matches("*[0-9] of [0-9]*", actual);
    if (is_time || glob_among(counts, actual) || glob_among(counts, expected) ||
        glob_among(LIST("*_COMPUTE_UNITS*", "*_SUB_DEVICES*", "*_CLOCK_FREQUENCY*", "*_CACHE_SIZE*"), subject))
        masking.largest_number = 0;
    else if (glob_among(LIST("*_LOCAL_MEM_SIZE*", "*_CONSTANT_BUFFER_SIZE*", "*_GLOBAL_VARIABLE_*"), subject))
        masking.largest_number = LARGEST_MINIMUM;
    return masking;
}

/* The part of an expectation that says what was tried, with what joins it to the value. It leaves out the right
   answer where it can, and the reasons for it. The caller frees it. */
static char *situation_in(char *expected)
{
    cut_at(expected, LIST(", as ", ", which ", ", where ", ", since "));
    char *rest = expected;
    for (char *code = rest; error_name_length(code); code = after_prefix(rest, " or "))
        rest = code + error_name_length(code);
    if (starts_with(expected, "at least ") || starts_with(expected, "at most "))
        rest = strstr(expected, " for ");
    if (rest != expected)
        return copy_string(rest ? rest : "");
    return strchr(expected, ' ') ? format_string("; expected %s", expected) : copy_string("");
}

/* Whether the order of threads decides that it was this call. `call` is " in clFinish" or " after clFinish". */
static bool is_by_chance(const char *call, const char *subject)
{
    const char *function = strrchr(call, ' ') + 1;
    bool is_under_test = starts_with(subject, "CL_") || starts_with(subject, function);
    if (is_under_test && glob_among(LIST(" in clGet*", " in clRelease*"), call))
        return false;
    return starts_with(call, " after ") || may_meet_a_command(function);
}

/* Of "the process was killed by SIGSEGV in clCreateBuffer, for SUBJECT (STEP); its last output was...", it leaves
   "SIGSEGV in clCreateBuffer". It gives the step, which the caller frees. */
static char *take_apart_loss(char **actual, const char *subject)
{
    char *how = after_prefix(after_prefix(*actual, "the process "), "was killed by ");
    cut_at(how, LIST("; "));
    char *call = strstr(how, " in cl");
    call = call ? call : strstr(how, " after cl");
    char *step = strstr(call ? call : how, " (");
    char *situation = copy_string(step ? step : "");
    if (step)
        *step = '\0';
    cut_at(how, LIST(", for "));
    bool hides_call = call && is_by_chance(call, subject);
    if (hides_call)
        *call = '\0';
    replace_string(actual, format_string("%s%s", after_prefix(how, "was "), hides_call ? IN_ANY_CALL : ""));
    return situation;
}

static char *stable_text(const char *text, const struct target *target, struct masking masking, size_t longest)
{
    enum { SHORTEST_NAME = 4 };
    bool has_name = target->platform && strlen(target->name) >= SHORTEST_NAME;
    char *stable = mask_name(text, has_name ? target->name : "", "<device>");
    replace_string(&stable, mask_text(stable, masking));
    replace_string(&stable, copy_escaped(stable, longest, ESCAPE_INVALID));
    return stable;
}

/* The detail is "expected X; got Y", or only Y. */
static void add_check(failed_check_list *checks, const struct target *target, const char *subject, bool is_loss,
                      const char *detail)
{
    static const char expects[] = "expected ";
    static const char gets[] = "; got ";
    const char *middle = starts_with(detail, expects) ? strstr(detail + strlen(expects), gets) : NULL;
    char *expected =
        middle ? copy_bytes(detail + strlen(expects), (size_t)(middle - detail) - strlen(expects)) : copy_string("");
    char *actual = copy_string(middle ? middle + strlen(gets) : detail);
    char *situation = is_loss ? take_apart_loss(&actual, subject) : NULL;
    cut_log(actual);
    struct masking masking = masking_of_value(is_loss ? "" : subject, expected, actual);
    if (!is_loss) {
        situation = situation_in(expected);
        replace_string(&situation, mask_name(situation, subject, "<subject>"));
    }

    char *value = stable_text(actual, target, masking, LONGEST_VALUE);
    if (!*value)
        replace_string(&value, copy_string("<nothing>"));
    /* Its numbers are sizes and counts that follow the device's own. */
    struct masking of_situation = { .masks_fractions = masking.masks_fractions, .has_short_addresses = true };
    char *stable = stable_text(situation, target, of_situation, LONGEST_SITUATION);
    const char *space = *stable && situation[0] == ' ' ? " " : "";
    array_push(*checks, (struct failed_check){ value, format_string("%s%s%s", value, space, stable) });
    free(stable);
    free(situation);
    free(actual);
    free(expected);
}

void add_failed_checks(failed_check_list *checks, const struct result *result, const struct finding *finding)
{
    if (!finding) {
        add_check(checks, result->target, "", false, result->ending_reason);
        return;
    }
    const char *subject = finding_subject(finding);
    bool is_loss = loss_rule(finding->rule) != NULL;
    /* Another program may have written a result with the two parts and no message. */
    char *first = *finding->message ? copy_string(finding_detail(finding))
                                    : format_string("expected %s; got %s", finding->expected, finding->actual);
    add_check(checks, result->target, subject, is_loss, first);
    free(first);
    FOR_EACH (char *const, message, finding->also)
        add_check(checks, result->target, subject, is_loss, message_detail(finding, *message));
    FOR_EACH (char *const, message, finding->further)
        add_check(checks, result->target, subject, is_loss, message_detail(finding, *message));
}

void failed_checks_free(failed_check_list *checks)
{
    FOR_EACH (struct failed_check, check, *checks) {
        free(check->value);
        free(check->line);
    }
    array_free(*checks);
}
