/* For a reproducer: what the pointers within an argument lead to. */
#ifndef CLCONFORM_NESTED_ARGUMENTS_H
#define CLCONFORM_NESTED_ARGUMENTS_H

#include "call_copy.h"

void note_nested_arguments(const struct call_copy *call, struct call_data data);

#endif
