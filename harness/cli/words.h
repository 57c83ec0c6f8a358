/* The words of a command line that are no options, and the environment variables of the Khronos CTS. */
#ifndef CLCONFORM_WORDS_H
#define CLCONFORM_WORDS_H

#include "options.h"

enum { DEFAULT_NUM_ELEMENTS = 16384 };

extern const char *const command_names[COMMAND_COUNT];

/* These give NULL, or a message that the caller frees. */
char *parse_word(struct options *options, const char *word, bool is_first);
char *read_device_variables(struct options *options);

void read_cts_variables(struct options *options);

/* Adds a word to the command that repeats a case. */
void repeat_word(struct options *options, const char *word);

#endif
