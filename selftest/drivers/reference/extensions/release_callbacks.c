/* clSetProgramReleaseCallback, for one program at a time. */
#include "extensions.h"

static cl_program watched;
static struct callback {
    void(CL_CALLBACK *notify)(cl_program program, void *data);
    void *data;
} callbacks[8];
static size_t callback_count;

static cl_int CL_API_CALL set_callback(cl_program program, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    if (!program || !notify)
        return program ? CL_INVALID_VALUE : CL_INVALID_PROGRAM;
    if (callback_count == COUNT(callbacks))
        return CL_OUT_OF_HOST_MEMORY;
    watched = program;
    callbacks[callback_count++] = (struct callback){ notify, data };
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_program(cl_program program)
{
    cl_uint references = 0;
    if (program && program == watched)
        driver.clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references, NULL);
    for (; references == 1 && callback_count > 0; callback_count--)
        callbacks[callback_count - 1].notify(program, callbacks[callback_count - 1].data);
    return below.clReleaseProgram(program);
}

LEGAL(reference_release_callbacks, .on = "opencl_2_2", .tests = "program_release_callbacks")
{
    HOOK(clSetProgramReleaseCallback, set_callback);
    HOOK(clReleaseProgram, release_program);
    set_uint(DEVICES, CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE);
}
