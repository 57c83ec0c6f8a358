/* The Khronos headers, with every deprecated function visible and what older headers lack or define
   differently: the tokens, types and functions of the registry, in their current shape. */
#ifndef CLCONFORM_OPENCL_H
#define CLCONFORM_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "clconform/common.h"
#include "clconform/generated/tokens.h"
#include "clconform/generated/types.h"

#include "clconform/generated/functions.h"

#define OPENCL_VERSION(major, minor) CL_MAKE_VERSION(major##U, minor##U, 0U)

#endif
