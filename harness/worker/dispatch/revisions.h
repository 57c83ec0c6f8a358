/* Signatures that changed between the revisions of an extension. */
#ifndef CLCONFORM_REVISIONS_H
#define CLCONFORM_REVISIONS_H

#include "clconform/calls.h"
#include "clconform/names.h"
#include "functions.h"

/* Why a function of a listed extension cannot be called; NULL if it can. */
const char *signature_trouble(const struct function *function, const struct name_set *listed, bool fits_older_signature,
                              bool *has_older_signature);

/* clUpdateMutableCommandsKHR before 0.9.2. */
bool update_by_linked_configs_fits(cl_uint count, const cl_command_buffer_update_type_khr *types, const void **configs);
cl_int update_by_linked_configs(any_function entry, cl_command_buffer_khr buffer, cl_uint count,
                                const cl_command_buffer_update_type_khr *types, const void **configs);

#endif
