/* What one call gives and a later one takes, though it is no object: a program's binary, or a file descriptor. */
#ifndef CLCONFORM_HANDED_ON_H
#define CLCONFORM_HANDED_ON_H

#include "recording.h"

/* The index of the note whose output this one takes, or SIZE_MAX. */
size_t source_of(const note_list *notes, size_t index);
bool asks_for_binaries(const struct note *note);
bool takes_a_descriptor(cl_ulong property);

#endif
