/* Reading a finding's text. */
#ifndef CLCONFORM_FINDING_WORDS_H
#define CLCONFORM_FINDING_WORDS_H

#include "finding.h"

size_t word_length(const char *text);
bool has_word(const char *text, const char *word);
/* Whether its id or its text has this word, which may be NULL. */
bool finding_names(const struct finding *finding, const char *word);
/* Steps past the next error code that the text names. */
bool next_code(const char **text, cl_int *code);
/* The extensions, features and quoted names that it speaks of. */
string_list listed_names_in(const struct finding *finding);

#endif
