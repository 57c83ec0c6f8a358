/* The few functions that a reproducer may define for itself. */
#ifndef CLCONFORM_C_HELPERS_H
#define CLCONFORM_C_HELPERS_H

#include "buffer.h"

/* Adds the definition of each one that the code calls. */
void add_helpers_for(struct buffer *out, const char *code);
/* Adds the headers that it needs, and the macros that go before them. */
void add_includes_for(struct buffer *out, const char *code);

#endif
