#include "loading.h"

#include <string.h>

enum { NEWEST_SPIRV_MINOR = 6, WORK_ITEMS = 4 };

bool has_core_function(cl_device_id device)
{
    return device_version(device) >= OPENCL_VERSION(2, 1);
}

bool has_extension_function(cl_device_id device)
{
    return device_has_extension(device, "cl_khr_il_program") && can_call("clCreateProgramWithILKHR");
}

struct test_outcome needs_modules(struct test_env *env)
{
    if (!device_fact(env->device, CL_DEVICE_COMPILER_AVAILABLE))
        return SKIPPED("the device has no compiler");
    if (device_type(env->device) & CL_DEVICE_TYPE_CUSTOM)
        return SKIPPED("a custom device may lack the required capabilities");
    if (!has_core_function(env->device) && !has_extension_function(env->device))
        return SKIPPED("the driver gives no clCreateProgramWithILKHR");
    return OUTCOME_OK;
}

bool is_known_spirv(const struct listed_name *il)
{
    return strcmp(il->name, "SPIR-V") == 0 && CL_VERSION_MAJOR(il->version) == 1 &&
           CL_VERSION_MINOR(il->version) <= NEWEST_SPIRV_MINOR;
}

cl_version oldest_spirv_from(cl_device_id device, cl_version since)
{
    const struct name_set *languages = device_il_versions(device);
    cl_version oldest = 0;
    for (size_t i = 0; i < languages->count; i++) {
        const struct listed_name *il = &languages->items[i];
        if (is_known_spirv(il) && il->version >= since && (!oldest || il->version < oldest))
            oldest = il->version;
    }
    return oldest;
}

struct test_outcome needs_spirv(struct test_env *env)
{
    TRY(needs_modules(env));
    return oldest_spirv_from(env->device, 0) ? OUTCOME_OK
                                             : SKIPPED("the device names no version of SPIR-V that the suite knows");
}

struct module plain_inverter(cl_device_id device)
{
    return assemble_inverter(oldest_spirv_from(device, 0), device_fact(device, CL_DEVICE_ADDRESS_BITS) == 64,
                             USES_NOTHING);
}

cl_program create_with_il(cl_context context, bool by_core_function, const void *il, size_t size, cl_int *error)
{
    return by_core_function ? clCreateProgramWithIL(context, il, size, error)
                            : clCreateProgramWithILKHR(context, il, size, error);
}

struct test_outcome inverts_words(struct test_env env, struct build build, size_t group_size)
{
    const cl_uint step = 0x01000001; /* the same in either byte order */
    cl_kernel kernel;
    cl_uint words[WORK_ITEMS];
    for (cl_uint i = 0; i < WORK_ITEMS; i++)
        words[i] = i * step;
    TRY(kernel_of_build(build, MODULE_KERNEL, &kernel));
    TRY(run_launch(env, kernel,
                   (struct launch){ &DATA_ARGUMENT(words, sizeof words), 1, 1, { WORK_ITEMS }, { group_size } }));
    for (cl_uint i = 0; i < WORK_ITEMS; i++) {
        if (words[i] != ~(i * step))
            return WRONG_BYTES(&words[i], &(cl_uint){ ~(i * step) }, sizeof *words, "it made 0x%X of 0x%X", words[i],
                               i * step);
    }
    return OUTCOME_OK;
}
