/* What a person reads on a terminal or in a log. */
#ifndef CLCONFORM_CONSOLE_H
#define CLCONFORM_CONSOLE_H

#include "run.h"

#include <stdio.h>

struct console {
    FILE *stream;
    bool verbose;
    bool decorated;   /* colour, and a progress line that is drawn over */
    bool is_long_run; /* a line for each case would bury what matters */
    size_t cases;
    size_t cases_ended;
    bool progress_shown;
    ARRAY_OF(const struct result *) folded; /* cases whose lines wait for console_folded_cases() */
};

struct console console_open(FILE *stream, bool verbose);

/* While a run goes on. A case must be judged before it is shown. */
/* Says so if the answers did not come straight from a driver. */
void console_origin(FILE *stream, const struct run *run);
void console_begin(struct console *console, const struct run *run);
void console_next_repeat(struct console *console, size_t number, size_t count);
void console_case_started(struct console *console, const struct result *result);
void console_case_ended(struct console *console, const struct result *result);
/* After the last case. Without -v, those that were skipped or blocked for one reason share a line, and in a long
   run so do those with one status. */
void console_folded_cases(struct console *console);

/* From a finished run, after its findings. */
void console_summary(struct console *console, const struct run *run);

/* For the files of this folder. */
enum colour { PLAIN, RED, GREEN, YELLOW, FAINT };
void console_word(const struct console *console, enum colour colour, int width, const char *word);
void console_clear_progress(struct console *console);
void console_indented(const struct console *console, const char *prefix, const char *lines);
void console_case_output(const struct console *console, const struct result *result);
void console_target_line(FILE *stream, const struct target *target);

#endif
