/* What the faults of the language share. */
#ifndef FAULT_LANGUAGE_H
#define FAULT_LANGUAGE_H

#include "profiles.h"
#include "sources.h"

#define BUILDS "language_claim_builds/"
#define RUNS "language_claim_runs/"
#define REDEFINE(name, rest) "#undef " name "\n#define " name rest "\n"

/* Without what PoCL itself gets wrong, and the thousands of overloads of 64-bit types. */
static inline void list_few_claims(void)
{
    remove_extension(DEVICES, "cl_khr_fp64");
    remove_extension(DEVICES, "cl_khr_int64_base_atomics");
    remove_extension(DEVICES, "cl_khr_int64_extended_atomics");
    SET_ARRAY(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, cl_name_version, { VERSION(3, 0, 0), "__opencl_c_images" });
}

#endif
