/* repro.c: plain OpenCL that shows a finding. */
#ifndef CLCONFORM_C_PROGRAM_H
#define CLCONFORM_C_PROGRAM_H

#include "buffer.h"
#include "roles.h"

/* Gives NULL and the text, or why there can be no such program, which the caller frees. */
char *write_c_program(struct buffer *out, struct symptoms *symptoms, const char *platform_name);

#endif
