/* The parts of `fixed`. */
#ifndef FAULT_FIXED_H
#define FAULT_FIXED_H

/* For calls in which PoCL has the bug of a fault, or crashes or exits. Each crash would cost every run a worker. */
void fix_calls(void);
void refuse_fatal_transfers(void);

void hide_later_claims(void);
void derive_platform_extensions(void);

#endif
