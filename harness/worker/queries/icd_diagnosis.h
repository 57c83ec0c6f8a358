/* A loader passes over a driver that it cannot use, and says nothing. This finds the reason. */
#ifndef CLCONFORM_ICD_DIAGNOSIS_H
#define CLCONFORM_ICD_DIAGNOSIS_H

#include "clconform/common.h"

/* Call it once the loader has listed so many platforms. NULL if they are this library's; else what to tell the user. */
const char *icd_trouble(const char *library, size_t platform_count);

/* On Windows nothing hides the installed drivers from the loader. This drops their platforms, and gives the new count.
 */
size_t icd_keep_own_platforms(const char *library, void **platforms, size_t count);

#endif
