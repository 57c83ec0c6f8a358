/* File descriptors, and memory that comes from outside OpenCL, as C. */
#ifndef CLCONFORM_C_FOREIGN_H
#define CLCONFORM_C_FOREIGN_H

#include "c_text.h"

/* For a note whose number is a file descriptor. */
void c_foreign_note(struct c_program *program, size_t index);
/* The expression for a descriptor that this note passes. */
const char *c_descriptor(struct c_program *program, int64_t number, size_t index);

#endif
