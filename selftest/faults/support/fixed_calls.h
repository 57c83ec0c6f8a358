#ifndef FAULT_FIXED_CALLS_H
#define FAULT_FIXED_CALLS_H

/* The part of `fixed` for calls in which PoCL 3.1 crashes or exits. Each crash would cost every run a worker. */
void fix_fatal_calls(void);
void refuse_fatal_transfers(void);

#endif
