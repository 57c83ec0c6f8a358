/* The lines that appear while a run goes on. */
#include "console.h"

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
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        if (target->selected)
            console_target_line(console->stream, target);
        FOR_EACH (struct result *, result, target->results)
            console->cases += (*result)->selected;
    }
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

/* The line stands for `others` more cases too. */
static void show_case(struct console *console, const struct result *result, size_t others)
{
    FILE *stream = console->stream;
    console_clear_progress(console);
    console_word(console, case_colour(result), 8, status_name(result->status));
    print_safely(stream, "%-4s %s", target_label(result->target).text, result->name);
    if (others)
        print_safely(stream, " and %zu more", others);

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
    if (!console->verbose && has_only_a_reason(result))
        array_push(console->folded, result);
    else
        show_case(console, result, 0);
}

static int compare_reasons(const struct result *left, const struct result *right)
{
    struct place here = left->target->place;
    struct place there = right->target->place;
    if (left->target != right->target)
        return here.platform != there.platform ? here.platform - there.platform : here.device - there.device;
    return left->status != right->status ? (int)left->status - (int)right->status : strcmp(left->reason, right->reason);
}

static int compare_folded(const void *left_case, const void *right_case)
{
    const struct result *left = *(const struct result *const *)left_case;
    const struct result *right = *(const struct result *const *)right_case;
    int order = compare_reasons(left, right);
    return order ? order : strcmp(left->name, right->name);
}

void console_folded_cases(struct console *console)
{
    const struct result **cases = console->folded.items;
    size_t count = console->folded.count;
    if (count)
        qsort((void *)cases, count, sizeof(const struct result *), compare_folded);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && compare_reasons(cases[first], cases[end]) == 0)
            end++;
        show_case(console, cases[first], end - first - 1);
    }
    array_free(console->folded);
}
