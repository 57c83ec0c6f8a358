/* The extensions, values and image formats that changed on a platform or device. */
#ifndef CLCONFORM_DIFF_ANSWERS_H
#define CLCONFORM_DIFF_ANSWERS_H

#include "change.h"

void compare_answers(struct pair_changes *changes);

#endif
