/* Making any bytes safe to store and to show. What is escaped is written \xNN, byte by byte. */
#ifndef CLCONFORM_ESCAPE_H
#define CLCONFORM_ESCAPE_H

#include "buffer.h"

#include <stdio.h>

enum escaping {
    ESCAPE_INVALID,  /* only NUL and what is not UTF-8 */
    ESCAPE_CONTROLS, /* also what a terminal would act on, line ends and changes of writing direction included */
    ESCAPE_WORD,     /* all but printable ASCII, and spaces too */
    ESCAPE_MARKUP,   /* as ESCAPE_CONTROLS, but line ends, tabs and what HTML or XML would act on become entities */
};

void add_escaped(struct buffer *out, const char *bytes, size_t size, enum escaping escaping);

/* An escaped copy. Past `longest` bytes of input it is cut, between characters, and ends in "...". */
char *copy_escaped(const char *string, size_t longest, enum escaping escaping);

/* fprintf for a terminal or a log, with any format. Every argument has its control characters escaped, so it may come
   from anyone. */
void print_safely(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for HTML and XML. A string may stand between tags or in a quoted attribute. */
void print_markup(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

/* Wrappers of the Khronos CTS take the word FAILED anywhere in a log for a failure. While this is on, print_safely()
   writes it as "Failed". */
void respell_failed(bool on);

/* Adds a word so that a POSIX shell, or on Windows the command prompt, reads it back whole. */
void add_shell_word(struct buffer *out, const char *word);

void add_utf8(struct buffer *out, uint32_t code_point);

#endif
