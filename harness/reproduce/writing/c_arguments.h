/* The inputs of a recorded call as C. */
#ifndef CLCONFORM_C_ARGUMENTS_H
#define CLCONFORM_C_ARGUMENTS_H

#include "c_text.h"

/* The expression for that parameter of that note. It may first add statements and definitions. */
const char *c_input(struct c_program *program, size_t index, size_t number);

#endif
