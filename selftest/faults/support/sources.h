/* Changes to the source of every program, which stand in for a compiler that gets something wrong. */
#ifndef FAULT_SOURCES_H
#define FAULT_SOURCES_H

#include "fault.h"

void add_prologue(const char *text);

/* Replaces each line that holds both words. The earliest change that matches a line wins. */
void replace_lines(const char *word, const char *other_word, const char *replacement);

/* The compiler crashes on a source that holds both words. */
void crash_on_source(const char *word, const char *other_word);

#endif
