/* What one call gives and a later one takes, though it is no object. Each gives the index of a note, or NONE. */
#ifndef CLCONFORM_HANDED_ON_H
#define CLCONFORM_HANDED_ON_H

#include "recording.h"

/* The call for the sizes of the binaries that this one takes or asks for. */
size_t source_of(const note_list *notes, size_t index);
/* The call for the size alone, by which this query's buffer was measured, if that depends on the driver. */
size_t source_of_size(const note_list *notes, size_t index, size_t *announced);
size_t source_of_sync_point(const note_list *notes, size_t index, cl_uint sync_point);

bool asks_for_binaries(const struct note *note);

#endif
