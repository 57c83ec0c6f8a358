/* The lines that appear while a run goes on. */
#include "console.h"

#include "catalog.h"
#include "escape.h"
#include "matching.h"
#include "os.h"

#include <string.h>

struct console console_open(FILE *stream, bool verbose)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool plain = (no_colour && *no_colour) || (terminal && strings_equal(terminal, "dumb"));
    return (struct console){ .stream = stream, .verbose = verbose, .decorated = !plain && os_is_terminal(stream) };
}

void console_word(const struct console *console, enum colour colour, int width, const char *word)
{
    static const char *const codes[] = { "", "\033[1;31m", "\033[32m", "\033[33m", "\033[2m" };
    bool coloured = console->decorated && colour != PLAIN;
    fputs(coloured ? codes[colour] : "", console->stream);
    print_safely(console->stream, "%-*s", width, word);
    fputs(coloured ? "\033[0m" : "", console->stream);
}

void console_clear_progress(struct console *console)
{
    if (console->progress_shown)
        fputs("\r\033[K", console->stream);
    console->progress_shown = false;
}

/* The prefix keeps a driver's line from passing for one of ours. */
void console_indented(const struct console *console, const char *prefix, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        char *line = copy_bytes(lines, length);
        for (char *tab = strchr(line, '\t'); tab; tab = strchr(tab, '\t'))
            *tab = ' ';
        print_safely(console->stream, "%s%s\n", prefix, line);
        free(line);
        lines += length + (lines[length] != '\0');
    }
}

void console_target_line(FILE *stream, const struct target *target)
{
    const char *name = target_title(target);
    if (target->machine.number)
        print_safely(stream, "On machine %zu (%s):\n", target->machine.number, target->machine.name);
    if (target->platform)
        print_safely(stream, "  Device %s: %s (%s, driver %s)\n", target_label(target).text, name, target->type,
                     *target->driver_version ? target->driver_version : "unknown");
    else
        print_safely(stream, "Platform %s: %s (%s)%s\n", target_label(target).text, name,
                     *target->version ? target->version : "unknown version",
                     target->devices_unknown ? ", whose devices could not be listed"
                     : target->devices.count ? ""
                                             : ", which has no device");
}

void console_origin(FILE *stream, const struct run *run)
{
    if (run->replay)
        print_safely(stream, "This is a replay of %s, %s\n", run->replay,
                     run->constructed ? "a constructed capture: no real driver gave these answers"
                                      : "a capture: no device was used");
    if (run->layers)
        print_safely(stream, "This is not the driver's own result: it went through the layers %s\n", run->layers);
}

void console_begin(struct console *console, const struct run *run)
{
    enum { MOST_CASE_LINES = 60 };
    bool is_quick = true;
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (target->selected)
            console_target_line(console->stream, target);
        FOR_EACH (struct result *, result, target->results) {
            console->cases += (*result)->selected;
            is_quick &= !(*result)->selected || ((*result)->test && test_is_quick((*result)->test));
        }
    }
    /* A shuffled run is made for its order, so it shows that. */
    console->is_long_run = !console->verbose && !run->shuffled && !is_quick && console->cases > MOST_CASE_LINES;
    if (run->shuffled)
        fprintf(console->stream, "Random seed: %lu. --seed %lu repeats this order.\n", (unsigned long)run->seed,
                (unsigned long)run->seed);
    fputc('\n', console->stream);
    fflush(console->stream);
}

void console_next_repeat(struct console *console, size_t number, size_t count)
{
    console_clear_progress(console);
    console->cases_ended = 0;
    fprintf(console->stream, "Run %zu of %zu\n", number, count);
    fflush(console->stream);
}

void console_case_started(struct console *console, const struct result *result)
{
    if (!console->decorated)
        return;
    console_clear_progress(console);
    char line[200];
    size_t width = os_terminal_width(console->stream);
    snprintf(line, width < sizeof line ? width : sizeof line, "[%zu/%zu] %s %s", console->cases_ended, console->cases,
             target_label(result->target).text, result->name);
    console_word(console, FAINT, 0, line);
    console->progress_shown = true;
    fflush(console->stream);
}

static enum colour case_colour(const struct result *result)
{
    if (result->fails_run)
        return RED;
    if (result->status == STATUS_PASS)
        return GREEN;
    return result->status == STATUS_SKIP ? FAINT : YELLOW;
}

void console_case_output(const struct console *console, const struct result *result)
{
    console_indented(console, "             | ", buffer_string(&result->log));
    if (!console->verbose)
        return;
    console_indented(console, "             | ", buffer_string(&result->details));
    console_indented(console, "      driver | ", buffer_string(&result->output));
}

static void show_case(struct console *console, const struct result *result)
{
    FILE *stream = console->stream;
    console_clear_progress(console);
    console_word(console, case_colour(result), 8, status_name(result->status));
    print_safely(stream, "%-4s %s", target_label(result->target).text, result->name);

    size_t findings = result->findings.count;
    if (result->status == STATUS_SKIP || result->status == STATUS_BLOCKED || (result->fails_run && !findings))
        print_safely(stream, ": %s\n", result->reason);
    else if (findings)
        print_safely(stream, " (%zu %s, %zu %s)\n", result->checks, result->checks == 1 ? "check" : "checks", findings,
                     findings == 1 ? "finding" : "findings");
    else
        print_safely(stream, " (%zu %s)\n", result->checks, result->checks == 1 ? "check" : "checks");

    console_case_output(console, result);
    fflush(stream);
}

static bool has_only_a_reason(const struct result *result)
{
    return (result->status == STATUS_SKIP || result->status == STATUS_BLOCKED) && !result->findings.count &&
           !result->log.size;
}

void console_case_ended(struct console *console, const struct result *result)
{
    console->cases_ended++;
    /* The causes say what is wrong with every case that has a finding. */
    bool says_little = result->findings.count || !result->fails_run;
    if ((!console->verbose && has_only_a_reason(result)) || (console->is_long_run && says_little))
        array_push(console->folded, result);
    else
        show_case(console, result);
}

static int compare_statuses(const struct result *left, const struct result *right)
{
    struct place here = left->target->place;
    struct place there = right->target->place;
    if (left->target != right->target)
        return here.platform != there.platform ? here.platform - there.platform : here.device - there.device;
    return (int)left->status - (int)right->status;
}

static bool shows_reason(const struct result *result)
{
    return result->status == STATUS_SKIP || result->status == STATUS_BLOCKED;
}

static int compare_reasons(const struct result *left, const struct result *right)
{
    int order = compare_statuses(left, right);
    return order || !shows_reason(left) ? order : strcmp(left->reason, right->reason);
}

static int compare_folded(const void *left_case, const void *right_case)
{
    const struct result *left = *(const struct result *const *)left_case;
    const struct result *right = *(const struct result *const *)right_case;
    int order = compare_reasons(left, right);
    return order ? order : strcmp(left->name, right->name);
}

/* Cases that share a line. */
struct fold {
    const struct result *const *cases;
    size_t count;
};

static int largest_first(const void *left_fold, const void *right_fold)
{
    const struct fold *left = left_fold;
    const struct fold *right = right_fold;
    int order = compare_statuses(*left->cases, *right->cases);
    order = order ? order : (left->count < right->count) - (left->count > right->count);
    return order ? order : compare_reasons(*left->cases, *right->cases);
}

static void show_fold(struct console *console, struct fold fold, const char *remark)
{
    enum { FEW_FAILURES = 6 };
    if (!*remark && (fold.count == 1 || (fold.cases[0]->fails_run && fold.count <= FEW_FAILURES))) {
        for (size_t i = 0; i < fold.count; i++)
            show_case(console, fold.cases[i]);
        return;
    }
    console_clear_progress(console);
    console_word(console, case_colour(fold.cases[0]), 8, status_name(fold.cases[0]->status));
    print_safely(console->stream, "%-4s %s", target_label(fold.cases[0]->target).text, fold.cases[0]->name);
    if (fold.count > 1)
        print_safely(console->stream, " and %zu more", fold.count - 1);
    print_safely(console->stream, "%s%s\n", *remark ? ": " : "", remark);
}

/* The folds have one target and one status. */
static void show_folds(struct console *console, const struct fold *folds, size_t count)
{
    enum { MOST_REASONS = 8 };
    size_t shown = console->is_long_run && count > MOST_REASONS ? MOST_REASONS - 1 : count;
    for (size_t i = 0; i < shown; i++)
        show_fold(console, folds[i], shows_reason(*folds[i].cases) ? folds[i].cases[0]->reason : "");
    struct fold rest = { shown < count ? folds[shown].cases : NULL, 0 };
    for (size_t i = shown; i < count; i++)
        rest.count += folds[i].count;
    if (rest.count)
        show_fold(console, rest, "for other reasons, which -v shows");
}

void console_folded_cases(struct console *console)
{
    const struct result **cases = console->folded.items;
    if (!console->folded.count)
        return;
    qsort((void *)cases, console->folded.count, sizeof(const struct result *), compare_folded);
    struct fold *folds = allocate(console->folded.count * sizeof *folds);
    size_t count = 0;
    for (size_t i = 0; i < console->folded.count; i++) {
        if (!i || compare_reasons(cases[i - 1], cases[i]) != 0)
            folds[count++].cases = &cases[i];
        folds[count - 1].count++;
    }
    if (console->is_long_run)
        qsort(folds, count, sizeof *folds, largest_first);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && compare_statuses(*folds[first].cases, *folds[end].cases) == 0)
            end++;
        show_folds(console, folds + first, end - first);
    }
    free(folds);
    array_free(console->folded);
    fflush(console->stream);
}
