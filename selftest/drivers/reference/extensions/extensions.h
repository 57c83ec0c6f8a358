/* Small, correct implementations of extensions that PoCL 3.1 lacks. Each file has a LEGAL variant that switches one
   on, and the faults of selftest/faults/extensions/api change its calls from outside. */
#ifndef REFERENCE_EXTENSIONS_H
#define REFERENCE_EXTENSIONS_H

#include "reference.h"

/* From now on the event reports that type. It is never destroyed, so its handle is not used again. */
void give_command_type(cl_event event, cl_command_type type);
/* For the body of a variant that uses the above. */
void install_command_types(void);

/* For the body of a variant that needs clGetKernelArgInfo. */
void keep_argument_info(void);

/* Memory objects, each with data that is not NULL. They too are never destroyed. A zeroed set is empty. */
struct marks {
    const struct mark *_Atomic newest;
};
void mark_memory(struct marks *marks, cl_mem object, void *data);
void *mark_of(struct marks *marks, cl_mem object); /* NULL if it has none */

cl_context context_of(cl_mem object);
cl_mem parent_of(cl_mem object);
/* Where a buffer's bytes lie, for the host and the device alike. */
void *storage_of(cl_mem buffer);

#endif
