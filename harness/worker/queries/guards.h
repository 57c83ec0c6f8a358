/* One call of any clGet*Info, between guard bytes and over several fill patterns. */
#ifndef CLCONFORM_GUARDS_H
#define CLCONFORM_GUARDS_H

#include "clconform/observe.h"

typedef cl_int (*query_function)(const void *data, size_t size, void *value, size_t *size_ret);

/* The guard behind the buffer is longer by `whole_answer`. */
struct observation observe_guarded(query_function ask, const void *data, struct query_call call, bool varies,
                                   size_t whole_answer);

/* SIZE_MAX if every byte in the range was stored. */
size_t first_unwritten_in(struct observation seen, size_t from, size_t to, bool stop_after_terminator);

#endif
