/* Ways in which a whole family of calls goes wrong. Each takes names or globs, with spaces between them. */
#ifndef FAULT_WRONG_CALLS_H
#define FAULT_WRONG_CALLS_H

/* Every error becomes one that none of them may give. */
void give_wrong_codes(const char *functions);
/* A call without errcode_ret gives NULL. */
void require_errcode(const char *functions);

#endif
