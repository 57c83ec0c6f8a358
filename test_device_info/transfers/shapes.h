/* The calls that every command gets, on every kind of memory. */
#ifndef DEVICE_INFO_SHAPES_H
#define DEVICE_INFO_SHAPES_H

#include "transfers.h"

/* A box inside, at the far end, over everything and of one element; each size of a pattern; each way to map; the type
   of the event. Gives whether the first worked, without which the rest are left out. */
bool check_usual_shapes(struct test_env env, const struct transfer_command *command, struct store_kind kind);

#endif
