/* Drivers that run out of resources in small programs and images. */
#include <string.h>

#include "fault.h"

static cl_mem CL_API_CALL have_no_room_for_images(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                                  const cl_image_desc *description, void *host, cl_int *error)
{
    if (description->image_type != CL_MEM_OBJECT_IMAGE3D)
        return below.clCreateImage(context, flags, format, description, host, error);
    FIRED(clCreateImage);
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

FAULT(no_room_for_a_sample_image, .tests = "language_samples",
      .expect = "language_claim_runs/cl_khr_3d_image_writes:write_imageui:write_only_image3d_t")
{
    HOOK(clCreateImage, have_no_room_for_images);
}

static cl_program CL_API_CALL have_no_room_for_doubles(cl_context context, cl_uint count, const char **strings,
                                                       const size_t *lengths, cl_int *error)
{
    if (!strstr(strings[0], "cl_khr_fp64"))
        return below.clCreateProgramWithSource(context, count, strings, lengths, error);
    FIRED(clCreateProgramWithSource);
    *error = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

FAULT(no_room_for_one_claims_program, .tests = "language_samples",
      .expect = "language_claim_builds/cl_khr_fp64:arithmetic:double")
{
    remove_extension(DEVICES, "cl_khr_int64_base_atomics");
    remove_extension(DEVICES, "cl_khr_int64_extended_atomics");
    HOOK(clCreateProgramWithSource, have_no_room_for_doubles);
}
