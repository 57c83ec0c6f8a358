#include "harness.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LOG = 4 << 20, LONGEST_LOG_LINE = 240 };

static const cl_version known[] = { OPENCL_VERSION(1, 0), OPENCL_VERSION(1, 1), OPENCL_VERSION(1, 2),
                                    OPENCL_VERSION(2, 0), OPENCL_VERSION(3, 0), OPENCL_VERSION(3, 1) };
const struct version_list known_c_versions = { known, ARRAY_COUNT(known) };

static bool lists_c_version(cl_device_id device, cl_version version)
{
    struct name_version_list listed;
    if (device_version(device) < OPENCL_VERSION(3, 0))
        return false;
    record_name_versions(device_record(device), CL_DEVICE_OPENCL_C_ALL_VERSIONS, &listed);
    for (size_t i = 0; i < listed.count; i++) {
        if (version_without_patch(listed.items[i].version) == version)
            return true;
    }
    return false;
}

struct version_list device_c_versions(cl_device_id device)
{
    cl_version *offered = scratch(sizeof known);
    struct version_list list = { offered, 0 };
    /* A custom device's compiler need not take OpenCL C, whatever version it names. */
    cl_version compatible = device_type(device) & CL_DEVICE_TYPE_CUSTOM ? 0 : device_c_version(device);

    for (size_t i = 0; compatible && i < ARRAY_COUNT(known); i++) {
        bool implied = known[i] == compatible || (known[i] < compatible && known[i] < OPENCL_VERSION(2, 0));
        if (implied || lists_c_version(device, known[i]))
            offered[list.count++] = known[i];
    }
    return list;
}

cl_version device_newest_c_version(cl_device_id device)
{
    struct version_list versions = device_c_versions(device);
    return versions.count ? versions.items[versions.count - 1] : 0;
}

const char *c_version_option(cl_version c_version)
{
    if (c_version < OPENCL_VERSION(1, 1))
        return "";
    return text("-cl-std=CL%u.%u", CL_VERSION_MAJOR(c_version), CL_VERSION_MINOR(c_version));
}

cl_uint version_macro_value(cl_version version)
{
    return CL_VERSION_MAJOR(version) * 100 + CL_VERSION_MINOR(version) * 10;
}

static const char *build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS ||
        size > LONGEST_LOG)
        return "";
    char *log = scratch(size + 1);
    return clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS ? log : "";
}

struct build build_program(cl_program program, cl_device_id device, const char *options)
{
    struct build build = { clBuildProgram(program, 1, &device, options, NULL, NULL), program, "" };
    if (build.error != CL_SUCCESS) {
        build.log = build_log(program, device);
        build.program = NULL;
    }
    return build;
}

struct build build_source(cl_context context, cl_device_id device, const char *source, const char *options)
{
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    if (error != CL_SUCCESS)
        return (struct build){ error, NULL, "" };
    struct build build = build_program(program, device, options);
    if (!build.program)
        clReleaseProgram(program);
    return build;
}

/* The start of the first line that holds the word, in any letter case; else NULL. */
static const char *line_with(const char *log, const char *word)
{
    const char *line = log;
    for (const char *at = log; *at; at++) {
        size_t same = 0;
        while (word[same] && tolower((unsigned char)at[same]) == word[same])
            same++;
        if (!word[same])
            return line;
        if (*at == '\n')
            line = at + 1;
    }
    return NULL;
}

const char *build_failure_text(struct build build)
{
    static const char *const telling[] = { "error:", "unresolved", "undefined", "not found", "cannot find", "error" };
    const char *line = NULL;
    for (size_t i = 0; !line && i < ARRAY_COUNT(telling); i++)
        line = line_with(build.log, telling[i]);
    if (!line)
        line = build.log + strspn(build.log, " \r\n");

    size_t length = strcspn(line, "\r\n");
    if (length == 0)
        return error_text(build.error);
    return text("%s: %.*s", error_text(build.error), (int)(length < LONGEST_LOG_LINE ? length : LONGEST_LOG_LINE),
                line);
}

static cl_int set_argument(cl_context context, cl_kernel kernel, cl_uint index, struct argument argument,
                           cl_mem *buffer)
{
    if (argument.kind == ARGUMENT_VALUE)
        return clSetKernelArg(kernel, index, argument.size, argument.pointer);
    if (argument.kind == ARGUMENT_SVM)
        return clSetKernelArgSVMPointer(kernel, index, argument.pointer);

    cl_int error = CL_SUCCESS;
    *buffer =
        clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, argument.size, argument.pointer, &error);
    return error != CL_SUCCESS ? error : clSetKernelArg(kernel, index, sizeof(cl_mem), buffer);
}

static cl_int launch_and_wait(cl_command_queue queue, cl_kernel kernel, struct launch launch)
{
    if (launch.dimensions == 0) {
        launch.dimensions = 1;
        launch.global[0] = launch.local[0] = 1;
    }
    cl_event done = NULL;
    cl_int error = clEnqueueNDRangeKernel(queue, kernel, launch.dimensions, NULL, launch.global,
                                          launch.local[0] ? launch.local : NULL, 0, NULL, &done);
    if (error != CL_SUCCESS)
        return error;

    cl_int status = CL_COMPLETE;
    error = clWaitForEvents(1, &done);
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    clReleaseEvent(done);
    return status < 0 ? status : error;
}

cl_int run_kernel(cl_context context, cl_command_queue queue, cl_kernel kernel, struct launch launch)
{
    cl_mem *buffers = scratch((launch.argument_count + 1) * sizeof(cl_mem));
    cl_int error = CL_SUCCESS;

    for (size_t i = 0; error == CL_SUCCESS && i < launch.argument_count; i++)
        error = set_argument(context, kernel, (cl_uint)i, launch.arguments[i], &buffers[i]);
    if (error == CL_SUCCESS)
        error = launch_and_wait(queue, kernel, launch);

    for (size_t i = 0; i < launch.argument_count; i++) {
        if (!buffers[i])
            continue;
        const struct argument *data = &launch.arguments[i];
        if (error == CL_SUCCESS)
            error = clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, data->size, data->pointer, 0, NULL, NULL);
        clReleaseMemObject(buffers[i]);
    }
    return error;
}
