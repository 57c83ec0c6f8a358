/* The stack of a thread that is crashing, where the C library can walk it. */
#ifndef CLCONFORM_BACKTRACE_H
#define CLCONFORM_BACKTRACE_H

#include <stddef.h>

/* Loads what the next function needs, which a signal handler must not do. */
void backtrace_prepare(void);
/* From a signal handler. A line for each frame outside this program, innermost first: "libpocl.so.2+0x4f1a clFinish".
 */
void backtrace_write(char *text, size_t size);

#endif
