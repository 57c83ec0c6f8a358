/* What a device says about compiling OpenCL C. */
#ifndef DEVICE_INFO_LANGUAGES_H
#define DEVICE_INFO_LANGUAGES_H

#include "harness.h"

bool compiles_opencl_c(const struct record *device);
#define NO_OPENCL_C "the device compiles no OpenCL C"

/* The version in CL_DEVICE_OPENCL_C_VERSION, or 0 if that names none. */
cl_version stated_c_version(const struct record *device);

#endif
