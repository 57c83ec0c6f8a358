/* Reading a result file back into the run that it was written from. */
#ifndef CLCONFORM_RESULT_FILE_H
#define CLCONFORM_RESULT_FILE_H

#include "document.h"
#include "run.h"

enum { ID_REVISION = 2 };

/* Each fills a zeroed run, which the caller frees either way. On failure it gives a message, which the caller frees.
   The summary is worked out again from the tests. */
bool result_file_read(const char *path, struct run *run, char **error);
/* The same for text that text_decode() gave. `name` is for the message. */
bool result_file_parse(const char *name, const char *text, struct run *run, char **error);

#endif
