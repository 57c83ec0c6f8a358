/* What `devices`, `info` and `list` print. */
#ifndef CLCONFORM_LISTINGS_H
#define CLCONFORM_LISTINGS_H

#include "run.h"

#include <stdio.h>

void print_devices(FILE *stream, const struct run *run, bool selected_only);
void print_answers(FILE *stream, const struct run *run);
void print_catalog(FILE *stream);
void print_coverage(FILE *stream, const struct run *run);

#endif
