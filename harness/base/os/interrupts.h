/* Ctrl-C, SIGTERM and a lost terminal, which end a run in good order. */
#ifndef CLCONFORM_INTERRUPTS_H
#define CLCONFORM_INTERRUPTS_H

#include "clconform/common.h"

#include <stdio.h>

/* From here on they only set a flag, and end any children_wait(). After one, a reader that has stalled keeps the
   program from ending for a moment only: writes to its stream then fail. */
void interrupts_catch(void);
int interrupt_received(void); /* the signal's number, or 0 */

/* That holds for standard output and error, and for the streams named here. */
void interrupts_watch_stream(FILE *stream);

/* For children_wait(): a descriptor, or on Windows a handle, that wakes it. */
intptr_t interrupts_waker(void);

#endif
