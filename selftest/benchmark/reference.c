/* The reference programs of scripts/benchmark/benchmark.py: the least that a program can do with the first device.
   With no argument it creates a context and a queue. With "kernel", it also builds and runs a trivial kernel. With a
   number, it creates so many contexts and queues, one after another. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(cl_int code, const char *doing)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "error %d while %s\n", code, doing);
        exit(EXIT_FAILURE);
    }
}

static void run_trivial_kernel(cl_context context, cl_command_queue queue)
{
    const char *source = "kernel void store(global int *out) { *out = 42; }";
    cl_int code;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    must(code, "creating the program");
    must(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "building it");
    cl_kernel kernel = clCreateKernel(program, "store", &code);
    must(code, "creating the kernel");

    cl_int value = 0;
    size_t one = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof value, NULL, &code);
    must(code, "creating the buffer");
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "setting the argument");
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL), "running the kernel");
    must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL), "reading the result");
    must(value == 42 ? CL_SUCCESS : CL_INVALID_VALUE, "comparing it");

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void use_new_context(cl_device_id device, bool runs_kernel)
{
    cl_int code;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    must(code, "creating the context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
    must(code, "creating the queue");
    if (runs_kernel)
        run_trivial_kernel(context, queue);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv)
{
    bool runs_kernel = argc > 1 && strcmp(argv[1], "kernel") == 0;
    long contexts = argc > 1 && !runs_kernel ? strtol(argv[1], NULL, 10) : 1;
    cl_platform_id platform;
    cl_device_id device;
    must(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    for (long i = 0; i < contexts; i++)
        use_new_context(device, runs_kernel);
    return EXIT_SUCCESS;
}
