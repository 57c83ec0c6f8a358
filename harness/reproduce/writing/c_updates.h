/* The structures of clUpdateMutableCommandsKHR as C. */
#ifndef CLCONFORM_C_UPDATES_H
#define CLCONFORM_C_UPDATES_H

#include "c_text.h"

/* The expression for one of that call's configurations. It first adds a statement. */
const char *c_update(struct c_program *program, size_t index, uint64_t address);
/* An argument's value: a number, objects or bytes. */
const char *c_bytes(struct c_program *program, size_t index, const unsigned char *bytes, size_t size, uint64_t room);

#endif
