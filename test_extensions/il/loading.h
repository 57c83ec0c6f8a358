/* Giving a SPIR-V module to a device. */
#ifndef CLCONFORM_IL_LOADING_H
#define CLCONFORM_IL_LOADING_H

#include "modules.h"

bool has_core_function(cl_device_id device);
bool has_extension_function(cl_device_id device);
struct test_outcome needs_modules(struct test_env *env);
/* That, and a version of SPIR-V which the suite knows. */
struct test_outcome needs_spirv(struct test_env *env);

bool is_known_spirv(const struct listed_name *il);
/* 0 if the device names none. */
cl_version oldest_spirv_from(cl_device_id device, cl_version since);
struct module plain_inverter(cl_device_id device);

cl_program create_with_il(cl_context context, bool by_core_function, const void *il, size_t size, cl_int *error);
/* Runs the kernel of an inverter. With a group size of 0 the driver chooses. */
struct test_outcome inverts_words(struct test_env env, struct build build, size_t group_size);

#endif
