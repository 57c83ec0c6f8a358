/* Finding files. */
#ifndef CLCONFORM_FOLDER_H
#define CLCONFORM_FOLDER_H

#include "string_list.h"

/* Adds the paths of the folder's visible files whose names match in any letter case, in order. On failure it sets
   errno. */
bool list_files(const char *folder, const char *glob, string_list *paths);

#endif
