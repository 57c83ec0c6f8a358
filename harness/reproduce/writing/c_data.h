/* A block of memory's contents as C. */
#ifndef CLCONFORM_C_DATA_H
#define CLCONFORM_C_DATA_H

#include "c_text.h"

/* Statements that store the bytes where the expression points. */
void c_fill(struct c_program *program, const char *pointer, const unsigned char *bytes, size_t size, bool holds_zeros);
/* Whether those would be a few lines. */
bool c_fill_is_short(struct c_program *program, const unsigned char *bytes, size_t size);
void c_forget_patterns(struct c_program *program);

#endif
