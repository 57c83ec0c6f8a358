/* What the functions of an absent capability must do. Each call is right in every other way, where it can be. */
#include <string.h>

#include "support/claims.h"
#include "support/optional_features.h"

RULE(release_callback_refused, .level = SHOULD, .spec = "api#opencl-3.0-backwards-compatibility",
     .text = "OpenCL 3.0 and later have no program clean-up kernels, so clSetProgramReleaseCallback should give "
             "CL_INVALID_OPERATION.",
     .binds = "OpenCL 3.0 and later");

#define REFUSED(function, step, arguments, ...) \
    expect_error(absent_capability_refused, #function, step, function arguments, __VA_ARGS__)

enum { UNWRITTEN = 0xa5 };

/* A query of an object must succeed and give zero, CL_FALSE or NULL. `call` stores it in `zero`. */
#define ANSWERS_ZERO(query, type, step, call)                                                       \
    do {                                                                                            \
        type zero;                                                                                  \
        memset(&zero, UNWRITTEN, sizeof(type));                                                     \
        check_outcome(absent_capability_refused, #query, step, is_zero(call, &zero, sizeof(type))); \
    } while (0)

static struct test_outcome is_zero(cl_int error, const void *value, size_t size)
{
    static const unsigned char zeros[sizeof(cl_ulong)];
    TRY(error);
    const unsigned char *left = memchr(value, UNWRITTEN, size);
    if (left && ((const unsigned char *)value)[size - 1] == UNWRITTEN)
        return WRONG("%zu of the answer's %zu bytes were written", (size_t)(left - (const unsigned char *)value), size);
    return same_bytes(zeros, value, size, "the answer");
}

static bool lacks(struct test_env env, enum feature feature)
{
    return feature_support(device_record(env.device), feature) == SUPPORT_ABSENT;
}

static bool lacks_svm(struct test_env env)
{
    return device_fact(env.device, CL_DEVICE_SVM_CAPABILITIES) == 0;
}

static bool lacks_il(struct test_env env)
{
    return device_il_versions(env.device)->count == 0;
}

static void CL_CALLBACK free_nothing(MAYBE_UNUSED cl_command_queue queue, MAYBE_UNUSED cl_uint count,
                                     MAYBE_UNUSED void **pointers, MAYBE_UNUSED void *data)
{
}

static struct test_outcome free_no_svm(struct test_env env, void *host, size_t size)
{
    fill_pattern(host, size, 1);
    clSVMFree(env.context, host);
    return same_bytes(new_pattern(size, 1), host, size, "the memory that it was given");
}

static void refuse_svm(struct test_env env, cl_mem buffer)
{
    enum { SIZE = 64 };
    const char *step = "a call without SVM";
    unsigned char *host = aligned_scratch(2 * SIZE, SIZE);
    void *pointers[] = { host };
    const void *constant_pointers[] = { host };
    cl_command_queue queue = env.queue;
    ANSWERS_ZERO(CL_MEM_USES_SVM_POINTER, cl_bool, "CL_FALSE for a buffer without SVM",
                 clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER, sizeof(cl_bool), &zero, NULL));
    check_outcome(absent_capability_refused, "clSVMAlloc", "NULL without SVM",
                  clSVMAlloc(env.context, CL_MEM_READ_WRITE, SIZE, 0) ? WRONG("an allocation") : OUTCOME_OK);
    check_outcome(absent_capability_refused, "clSVMFree", "no effect without SVM", free_no_svm(env, host + SIZE, SIZE));
    REFUSED(clEnqueueSVMFree, step, (queue, 1, pointers, free_nothing, NULL, 0, NULL, NULL), CL_INVALID_OPERATION);
    REFUSED(clEnqueueSVMMemcpy, step, (queue, CL_TRUE, host, host + SIZE, SIZE, 0, NULL, NULL), CL_INVALID_OPERATION);
    REFUSED(clEnqueueSVMMemFill, step, (queue, host, host + SIZE, 1, SIZE, 0, NULL, NULL), CL_INVALID_OPERATION);
    REFUSED(clEnqueueSVMMap, step, (queue, CL_TRUE, CL_MAP_READ, host, SIZE, 0, NULL, NULL), CL_INVALID_OPERATION);
    REFUSED(clEnqueueSVMUnmap, step, (queue, host, 0, NULL, NULL), CL_INVALID_OPERATION);
    REFUSED(clEnqueueSVMMigrateMem, step, (queue, 1, constant_pointers, NULL, 0, 0, NULL, NULL), CL_INVALID_OPERATION);
}

static void refuse_device_queues(struct test_env env)
{
    const char *step = "a call without on-device queues";
    cl_uint size;
    expect_error(absent_capability_refused, "CL_QUEUE_SIZE", step,
                 clGetCommandQueueInfo(env.queue, CL_QUEUE_SIZE, sizeof size, &size, NULL), CL_INVALID_COMMAND_QUEUE);
    ANSWERS_ZERO(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, "NULL without on-device queues",
                 clGetCommandQueueInfo(env.queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(cl_command_queue), &zero, NULL));
    /* There is no on-device queue to pass, so the second error applies too. */
    REFUSED(clSetDefaultDeviceCommandQueue, step, (env.context, env.device, env.queue), CL_INVALID_OPERATION,
            CL_INVALID_COMMAND_QUEUE);
}

static void refuse_pipes(struct test_env env, cl_mem buffer)
{
    const char *step = "a call without pipes";
    cl_int error;
    cl_uint size;
    expect_error(absent_capability_refused, "clCreatePipe", step,
                 CREATING(clCreatePipe(env.context, 0, 4, 4, NULL, &error), error), CL_INVALID_OPERATION);
    REFUSED(clGetPipeInfo, step, (buffer, CL_PIPE_PACKET_SIZE, sizeof size, &size, NULL), CL_INVALID_MEM_OBJECT);
}

enum { ROW_PIXELS = 1024 };

static void refuse_image_of_buffer(struct test_env env, cl_mem buffer)
{
    const char *step = "a 2D image of a buffer, without cl_khr_image2d_from_buffer";
    const cl_image_format format = PLAIN_FORMAT;
    cl_image_desc description =
        image_description((struct image_shape){ CL_MEM_OBJECT_IMAGE2D, { ROW_PIXELS, 1, 1 }, buffer, 0 });
    cl_int error;
    expect_error(absent_capability_refused, "clCreateImage", step,
                 CREATING(clCreateImage(env.context, CL_MEM_READ_ONLY, &format, &description, NULL, &error), error),
                 CL_INVALID_OPERATION);
    expect_error(
        absent_capability_refused, "clCreateImageWithProperties", step,
        CREATING(clCreateImageWithProperties(env.context, NULL, CL_MEM_READ_ONLY, &format, &description, NULL, &error),
                 error),
        CL_INVALID_OPERATION);
}

static void refuse_timers(struct test_env env)
{
    const char *step = "a call where CL_PLATFORM_HOST_TIMER_RESOLUTION is 0";
    cl_ulong times[2];
    REFUSED(clGetDeviceAndHostTimer, step, (env.device, &times[0], &times[1]), CL_INVALID_OPERATION);
    REFUSED(clGetHostTimer, step, (env.device, &times[0]), CL_INVALID_OPERATION);
}

static void refuse_il(struct test_env env)
{
    const cl_uint addressing = device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64 ? 2 : 1;
    const cl_uint empty_module[] = {
        0x07230203, 0x00010000, 0, 1, 0, /* SPIR-V 1.0 */
        0x00020011, 4,                   /* OpCapability Addresses */
        0x00020011, 5,                   /* OpCapability Linkage */
        0x00020011, 6,                   /* OpCapability Kernel */
        0x0003000e, addressing, 2,       /* OpMemoryModel Physical32 or Physical64, OpenCL */
    };
    cl_int error;
    expect_error(absent_capability_refused, "clCreateProgramWithIL",
                 "a well-formed module, where the device has no intermediate language",
                 CREATING(clCreateProgramWithIL(env.context, empty_module, sizeof empty_module, &error), error),
                 CL_INVALID_OPERATION);
}

/* A device without a type of image has no format or size for it either, so those errors apply too. */
static void refuse_image(struct test_env env, const char *subject, const char *step, struct image_shape shape)
{
    expect_error(absent_capability_refused, subject, step,
                 create_image(env, CL_MEM_READ_ONLY, PLAIN_FORMAT, shape, NULL), CL_INVALID_OPERATION,
                 CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE);
}

static void refuse_images(struct test_env env)
{
    if (!has_images(env)) {
        cl_int error;
        refuse_image(env, "CL_DEVICE_IMAGE_SUPPORT", "an image, where the device has none",
                     (struct image_shape){ .type = CL_MEM_OBJECT_IMAGE2D, .extent = { 2, 2, 1 } });
        expect_error(
            absent_capability_refused, "clCreateSampler", "a sampler, where the device has no images",
            CREATING(clCreateSampler(env.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error), error),
            CL_INVALID_OPERATION);
    } else if (!has_image_type(env, CL_MEM_OBJECT_IMAGE3D)) {
        refuse_image(env, "CL_DEVICE_IMAGE3D_MAX_WIDTH", "a 3D image, where the device has none",
                     (struct image_shape){ .type = CL_MEM_OBJECT_IMAGE3D, .extent = { 2, 2, 2 } });
    }
}

static struct test_outcome is_not_custom(struct test_env *env)
{
    bool is_custom = device_type(env->device) & CL_DEVICE_TYPE_CUSTOM;
    return is_custom ? SKIPPED("a custom device may refuse what it lacks with any error") : OUTCOME_OK;
}

TEST(refusals, .setup = is_not_custom,
     .summary = "The functions of absent SVM, pipes, device queues, images, timers and IL are refused")
{
    refuse_images(test_env);
    bool checked = !has_images(test_env) || !has_image_type(test_env, CL_MEM_OBJECT_IMAGE3D);
    if (device_version(device) < OPENCL_VERSION(3, 0))
        return checked ? TEST_PASS : skip_test("only images are optional in this way before OpenCL 3.0");

    cl_mem buffer;
    test_error(new_buffer(test_env, ROW_PIXELS * PLAIN_PIXEL_SIZE, NULL, &buffer), "creating a small buffer");
    bool no_timers = needs_timers(&test_env).kind == OUTCOME_SKIPPED;
    bool no_image_of_buffer = has_images(test_env) && device_fact(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) == 0 &&
                              !device_has_extension(device, "cl_khr_image2d_from_buffer");
    if (lacks_svm(test_env))
        refuse_svm(test_env, buffer);
    if (lacks_device_queues(test_env))
        refuse_device_queues(test_env);
    if (lacks(test_env, PIPES))
        refuse_pipes(test_env, buffer);
    if (no_image_of_buffer)
        refuse_image_of_buffer(test_env, buffer);
    if (no_timers)
        refuse_timers(test_env);
    if (lacks_il(test_env))
        refuse_il(test_env);
    checked |= lacks_svm(test_env) || lacks_device_queues(test_env) || lacks(test_env, PIPES) || no_image_of_buffer ||
               no_timers || lacks_il(test_env);
    return checked ? TEST_PASS : skip_test("the device lacks none of these capabilities");
}

TEST(image3d_refusal, .setup = is_not_custom, .cost = 2, .shares_builds = true,
     .summary = "An embedded device without 3D images compiles no kernel that takes one")
{
    if (!has_images(test_env) || has_image_type(test_env, CL_MEM_OBJECT_IMAGE3D))
        return skip_test(has_images(test_env) ? "the device has 3D images" : NO_IMAGES);
    if (!has_compiler(test_env))
        return skip_test(NO_COMPILER);
    const char *source = "kernel void test(global int *out, read_only image3d_t image)\n"
                         "{ *out = get_image_depth(image); }\n";
    /* A compiler that fails on every image would pass. */
    cl_kernel kernel;
    if (image_kernel(test_env, "read_pixel", &kernel))
        expect_error(absent_capability_refused, "image3d_t", "a kernel with a 3D image, where the device has none",
                     build_source(context, device, source, newest_c_option(test_env)).error, CL_BUILD_PROGRAM_FAILURE);
    return TEST_PASS;
}

static void CL_CALLBACK ignore_release(MAYBE_UNUSED cl_program program, MAYBE_UNUSED void *data)
{
}

static void refuse_program_lifetime_kernels(struct test_env env, cl_program program)
{
    const char *step = "CL_FALSE for a program in OpenCL C";
    ANSWERS_ZERO(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, step,
                 clGetProgramInfo(program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, sizeof(cl_bool), &zero, NULL));
    ANSWERS_ZERO(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, step,
                 clGetProgramInfo(program, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, sizeof(cl_bool), &zero, NULL));
    /* No query tells whether a device has them all the same. C++ for OpenCL has destructors. */
    if (!device_has_extension(env.device, "cl_ext_cxx_for_opencl"))
        expect_error(release_callback_refused, "clSetProgramReleaseCallback", "a callback",
                     clSetProgramReleaseCallback(program, ignore_release, NULL), CL_INVALID_OPERATION);
}

static void refuse_il_of_program(struct test_env env, cl_program program, cl_kernel kernel)
{
    const cl_uint value = 1;
    ANSWERS_ZERO(CL_PROGRAM_IL, size_t, "size 0 without an intermediate language",
                 clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &zero));
    /* The program cannot have come from IL, so the second error applies too. */
    REFUSED(clSetProgramSpecializationConstant, "a call without an intermediate language",
            (program, 0, sizeof value, &value), CL_INVALID_OPERATION, CL_INVALID_PROGRAM);
    if (device_fact(env.device, CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0)
        ANSWERS_ZERO(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, "0 without an intermediate language",
                     clGetKernelSubGroupInfo(kernel, env.device, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, NULL,
                                             sizeof(size_t), &zero, NULL));
}

TEST(program_refusals, .setup = is_not_custom, .needs = "CL_VERSION_3_0", .cost = 1, .shares_builds = true,
     .summary = "Programs and kernels refuse absent SVM, IL, sub-groups and program-scope variables")
{
    if (!has_compiler(test_env))
        return skip_test(NO_COMPILER);
    cl_kernel kernel;
    cl_program program;
    if (!plain_kernel(test_env, "invert", &kernel))
        return TEST_PASS;
    test_error(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL), "finding its program");

    refuse_program_lifetime_kernels(test_env, program);
    if (lacks_il(test_env))
        refuse_il_of_program(test_env, program, kernel);
    if (lacks_svm(test_env)) {
        void *pointers[] = { scratch(sizeof(cl_uint)) };
        REFUSED(clSetKernelArgSVMPointer, "a call without SVM", (kernel, 0, NULL), CL_INVALID_OPERATION);
        REFUSED(clSetKernelExecInfo, "a call without SVM",
                (kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointers, pointers), CL_INVALID_OPERATION);
    }
    if (lacks(test_env, GLOBAL_VARIABLES))
        ANSWERS_ZERO(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, "0 without program-scope variables",
                     clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof(size_t),
                                           &zero, NULL));
    size_t count;
    if (lacks(test_env, SUB_GROUPS))
        REFUSED(clGetKernelSubGroupInfo, "a call without sub-groups",
                (kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, sizeof count, &count, NULL),
                CL_INVALID_OPERATION);
    return TEST_PASS;
}
