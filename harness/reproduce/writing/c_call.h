/* A recorded call as C. */
#ifndef CLCONFORM_C_CALL_H
#define CLCONFORM_C_CALL_H

#include "c_text.h"

/* With the declarations that it needs, and what its role asks for afterwards. It names the objects that it gives. */
void c_call(struct c_program *program, size_t index);

#endif
