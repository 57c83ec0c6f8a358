/* The statements with which a reproducer sees whether the fault is still there. */
#ifndef CLCONFORM_C_COMPARE_H
#define CLCONFORM_C_COMPARE_H

#include "c_text.h"

/* What `pointer` leads to, against the bytes that the note with this index had there. */
void c_compare_bytes(struct c_program *program, const char *what, const char *pointer, const unsigned char *bytes,
                     size_t size, size_t index);
/* The answer of the query with that index against the right one, given the names of its two outputs. */
void c_judge_answer(struct c_program *program, size_t index, const char *value, const char *size);
/* For a note that is no call. */
void c_compare_note(struct c_program *program, size_t index);

#endif
