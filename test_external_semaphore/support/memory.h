/* Importing memory in tests. */
#ifndef EXTERNAL_SEMAPHORE_MEMORY_H
#define EXTERNAL_SEMAPHORE_MEMORY_H

#include "allocation.h"
#include "commands.h"

DECLARE_RULE(external_memory_imported);
DECLARE_RULE(external_memory_acquire_sees_data);
DECLARE_RULE(external_memory_release_shows_data);

struct test_outcome needs_memory_imports(struct test_env *env);
void add_memory_fd_extensions(struct name_set *extensions);

/* For the declaration of a test. */
#define IMPORTS_MEMORY .needs = EXTERNAL_MEMORY, .setup = needs_memory_imports, .exercises = add_memory_fd_extensions

bool imports_memory(cl_device_id device, cl_uint type);
struct test_outcome needs_memory_type(cl_device_id device, cl_uint type);
/* An allocation of the first type that the device imports and that can be made here. */
struct test_outcome any_allocation(struct test_env env, struct allocation **allocation);

const char *memory_type_text(cl_uint type);

/* The arguments of a creation. It is a buffer unless `image` is set. */
struct import {
    cl_context context;
    const cl_properties *properties;
    size_t property_count; /* with the terminator */
    cl_mem_flags flags;
    void *host_pointer;
    size_t size;
    const cl_image_desc *image; /* of RGBA bytes */
};

const char *import_function(struct import import);
cl_mem try_import(struct import import, cl_int *error);

/* A valid import, with a new copy of the fd. With a `device`, it has a device list. */
struct import import_of(cl_context context, const struct allocation *allocation, cl_device_id device);
/* Records a refusal as a finding. */
struct test_outcome import_memory(struct import import, cl_mem *memory);
/* Checks every query of an object that is not mapped. */
void check_imported_info(cl_device_id device, cl_mem memory, struct import import);

#endif
