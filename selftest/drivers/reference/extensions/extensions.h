/* Small, correct implementations of extensions that PoCL 3.1 lacks. Each file has a LEGAL variant that switches one
   on, and the faults of selftest/faults/extensions/api change its calls from outside. */
#ifndef REFERENCE_EXTENSIONS_H
#define REFERENCE_EXTENSIONS_H

#include "reference.h"

/* From now on the event reports that type. It is never destroyed, so its handle is not used again. */
void give_command_type(cl_event event, cl_command_type type);
/* For the body of a variant that uses the above. */
void install_command_types(void);

#endif
