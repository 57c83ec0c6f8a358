/* Functions that a work-item calls by itself. Their batch has SOLO_ITEMS work-groups of one work-item. */
#ifndef CLCONFORM_LANGUAGE_SOLO_CALLS_H
#define CLCONFORM_LANGUAGE_SOLO_CALLS_H

#include "calls.h"

enum { SOLO_ITEMS = 32 };

void add_arithmetic_calls(struct line_list *lines, cl_device_id device);
void add_atomic_calls(struct line_list *lines, cl_device_id device);

#endif
