/* Drivers that accept what they say they lack, or refuse it wrongly, and that claim pipes or device queues in vain. */
#include <stdio.h>

#include "sources.h"

#define REFUSED(subject) "absent_capability_refused/" subject " "

/* Each function ignores its arguments, so one without any stands for all. */
static cl_int CL_API_CALL succeed(void)
{
    return CL_SUCCESS;
}
#define ALWAYS_SUCCEED(entry) HOOK(entry, (__typeof__(below.entry))(void (*)(void))succeed)

static void CL_API_CALL link_into_a_free_list(cl_context context, void *address)
{
    *(cl_context *)address = context;
}

FAULT(svm_unclaimed_yet_accepted, .tests = "refusals program_refusals",
      .expect = REFUSED("clSVMAlloc") REFUSED("clSVMFree") REFUSED("clEnqueueSVMFree") REFUSED("clEnqueueSVMMemcpy")
          REFUSED("clEnqueueSVMMemFill") REFUSED("clEnqueueSVMMap") REFUSED("clEnqueueSVMUnmap")
              REFUSED("clEnqueueSVMMigrateMem") REFUSED("clSetKernelArgSVMPointer") REFUSED("clSetKernelExecInfo"))
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0);
    HOOK(clSVMFree, link_into_a_free_list);
    ALWAYS_SUCCEED(clEnqueueSVMFree);
    ALWAYS_SUCCEED(clEnqueueSVMMemcpy);
    ALWAYS_SUCCEED(clEnqueueSVMMemFill);
    ALWAYS_SUCCEED(clEnqueueSVMMap);
    ALWAYS_SUCCEED(clEnqueueSVMUnmap);
    ALWAYS_SUCCEED(clEnqueueSVMMigrateMem);
    ALWAYS_SUCCEED(clSetKernelExecInfo);
}

/* The queries among them leave their output unwritten. */
FAULT(absent_functions_succeed, .tests = "refusals program_refusals",
      .expect = REFUSED("clGetPipeInfo") REFUSED("clSetDefaultDeviceCommandQueue") REFUSED("CL_QUEUE_SIZE")
          REFUSED("CL_QUEUE_DEVICE_DEFAULT") REFUSED("clGetDeviceAndHostTimer") REFUSED("clGetHostTimer") REFUSED(
              "clSetProgramSpecializationConstant") REFUSED("clGetKernelSubGroupInfo") REFUSED("CL_PROGRAM_IL")
              REFUSED("CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT") REFUSED("CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT") REFUSED(
                  "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE") "release_callback_refused/clSetProgramReleaseCallback")
{
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 0);
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, 0);
    set_size(DEVICES, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0);
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_ILS_WITH_VERSION);
    ALWAYS_SUCCEED(clGetPipeInfo);
    ALWAYS_SUCCEED(clSetDefaultDeviceCommandQueue);
    ALWAYS_SUCCEED(clGetCommandQueueInfo);
    ALWAYS_SUCCEED(clGetDeviceAndHostTimer);
    ALWAYS_SUCCEED(clGetHostTimer);
    ALWAYS_SUCCEED(clSetProgramSpecializationConstant);
    ALWAYS_SUCCEED(clGetKernelSubGroupInfo);
    ALWAYS_SUCCEED(clGetProgramInfo);
    ALWAYS_SUCCEED(clGetProgramBuildInfo);
    ALWAYS_SUCCEED(clSetProgramReleaseCallback);
}

FAULT(absent_objects_misreported, .tests = "refusals program_refusals", .on = "has_sub_groups",
      .expect = REFUSED("CL_MEM_USES_SVM_POINTER") REFUSED("clCreatePipe:code") REFUSED("clCreateImage:code")
          REFUSED("clCreateImageWithProperties:code") REFUSED("CL_KERNEL_COMPILE_NUM_SUB_GROUPS") REFUSED("clSVMAlloc")
              REFUSED("clEnqueueSVM*") REFUSED("clSetKernel*"))
{
    set_ulong(DEVICES, CL_DEVICE_SVM_CAPABILITIES, 0);
    set_uint(OBJECTS, CL_MEM_USES_SVM_POINTER, CL_TRUE);
    skip_call("clSVMFree");
    skip_call("clEnqueueSVM*");
    skip_call("clGetKernelSubGroupInfo");
    change_error("clCreate[PI][im]*", CL_INVALID_OPERATION, CL_INVALID_VALUE);
}

static cl_program CL_API_CALL call_il_invalid(cl_context context, const void *il, size_t size, cl_int *error)
{
    (void)context, (void)il, (void)size;
    FIRED(clCreateProgramWithIL);
    *error = CL_INVALID_BINARY;
    return NULL;
}

FAULT(il_refused_with_wrong_error, .tests = "refusals", .expect = REFUSED("clCreateProgramWithIL:code"))
{
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "");
    set_empty(DEVICES, CL_DEVICE_ILS_WITH_VERSION);
    HOOK(clCreateProgramWithIL, call_il_invalid);
}

FAULT(images_unclaimed_yet_created, .on = "no_images", .tests = "refusals",
      .expect = REFUSED("CL_DEVICE_IMAGE_SUPPORT") REFUSED("clCreateSampler"))
{
    set_uint(DEVICES, CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
}

FAULT(formats_listed_for_absent_access, .on = "no_read_write_images", .tests = "image_format_lists",
      .expect = REFUSED("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS") REFUSED("cl_khr_3d_image_writes"))
{
    remove_extension(DEVICES, "cl_khr_3d_image_writes");
}

FAULT(unclaimed_3d_images_compile, .on = "embedded_1_2", .tests = "image3d_refusal", .expect = REFUSED("image3d_t"))
{
    set_size(DEVICES, CL_DEVICE_IMAGE3D_MAX_WIDTH, 0);
}

LEGAL(compiler_without_3d_images, .on = "embedded_1_2", .tests = "image3d_refusal")
{
    add_prologue("#define image3d_t no_such_type\n");
}

/* Pipes and device queues are buffers and host queues here, so no kernel may use them. */

static cl_uint packet_size;
static cl_uint largest_packet = 1024;

static cl_mem CL_API_CALL create_pipe(cl_context context, cl_mem_flags flags, cl_uint size, cl_uint packets,
                                      const cl_pipe_properties *properties, cl_int *error)
{
    (void)properties;
    FIRED(clCreatePipe);
    packet_size = size;
    *error = CL_INVALID_PIPE_SIZE;
    return size > largest_packet ? NULL : layer_dispatch.clCreateBuffer(context, flags, size * packets, NULL, error);
}

static cl_int CL_API_CALL report_packet_size(cl_mem pipe, cl_pipe_info query, size_t size, void *value,
                                             size_t *size_ret)
{
    (void)pipe, (void)query, (void)size, (void)size_ret;
    *(cl_uint *)value = packet_size;
    return CL_SUCCESS;
}

FAULT(pipes_only_claimed, .on = "has_pipes", .tests = "pipe_limits",
      .expect = "capability_works/CL_DEVICE_PIPE_SUPPORT")
{
    largest_packet = 0;
    HOOK(clCreatePipe, create_pipe);
}

LEGAL(pipes_without_compiler, .on = "has_pipes no_compiler", .tests = "pipe_limits")
{
    HOOK(clCreatePipe, create_pipe);
    HOOK(clGetPipeInfo, report_packet_size);
}

FAULT(packet_size_one_too_high, .on = "pipes_without_compiler", .tests = "pipe_limits",
      .expect = "limit_holds/CL_DEVICE_PIPE_MAX_PACKET_SIZE")
{
    set_uint(DEVICES, CL_DEVICE_PIPE_MAX_PACKET_SIZE, largest_packet + 1);
}

FAULT(packet_size_one_too_low, .on = "pipes_without_compiler", .tests = "pipe_limits",
      .expect = "pipe_size_enforced/CL_DEVICE_PIPE_MAX_PACKET_SIZE")
{
    set_uint(DEVICES, CL_DEVICE_PIPE_MAX_PACKET_SIZE, largest_packet++);
}

static cl_uint queue_size;
static cl_uint largest_queue = 256 * 1024;
static cl_command_queue default_queue;

static cl_command_queue CL_API_CALL create_device_queue(cl_context context, cl_device_id device,
                                                        const cl_queue_properties *properties, cl_int *error)
{
    if (!properties || properties[0] != CL_QUEUE_PROPERTIES || !(properties[1] & CL_QUEUE_ON_DEVICE))
        return below.clCreateCommandQueueWithProperties(context, device, properties, error);
    FIRED(clCreateCommandQueueWithProperties);
    queue_size = properties[2] == CL_QUEUE_SIZE ? (cl_uint)properties[3] : 0;
    *error = CL_INVALID_VALUE;
    if (queue_size > largest_queue)
        return NULL;
    cl_command_queue queue = below.clCreateCommandQueueWithProperties(context, device, NULL, error);
    if (properties[1] & CL_QUEUE_ON_DEVICE_DEFAULT)
        default_queue = queue;
    return queue;
}

static cl_int CL_API_CALL describe_device_queue(cl_command_queue queue, cl_command_queue_info query, size_t size,
                                                void *value, size_t *size_ret)
{
    if (query == CL_QUEUE_SIZE)
        *(cl_uint *)value = queue_size;
    else if (query == CL_QUEUE_DEVICE_DEFAULT)
        *(cl_command_queue *)value = default_queue;
    else
        return below.clGetCommandQueueInfo(queue, query, size, value, size_ret);
    return CL_SUCCESS;
}

FAULT(device_queue_unclaimed_yet_created, .tests = "device_queue_refusal",
      .expect = REFUSED("clCreateCommandQueueWithProperties"))
{
    HOOK(clCreateCommandQueueWithProperties, create_device_queue);
}

LEGAL(device_queues_without_compiler, .on = "has_device_queues no_compiler", .tests = "device_queues")
{
    set_ulong(DEVICES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED);
    HOOK(clCreateCommandQueueWithProperties, create_device_queue);
    HOOK(clGetCommandQueueInfo, describe_device_queue);
}

FAULT(device_queue_size_one_too_high, .on = "device_queues_without_compiler", .tests = "device_queues",
      .expect = "limit_holds/CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE")
{
    set_uint(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, largest_queue + 1);
}

FAULT(device_queue_size_one_too_low, .on = "device_queues_without_compiler", .tests = "device_queues",
      .expect = "device_queue_size_enforced/CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE")
{
    set_uint(DEVICES, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, largest_queue++);
}

FAULT(replaceable_default_queue_only_claimed, .on = "device_queues_without_compiler", .tests = "device_queues",
      .expect = "capability_works/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES")
{
    change_bits(DEVICES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, 0);
}

#define DEVICE_QUEUES "capability_works/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"

FAULT(device_queues_only_claimed, .on = "has_device_queues", .tests = "device_queues", .expect = DEVICE_QUEUES)
{
    fail_call("clCreateCommandQueueWithProperties", CL_OUT_OF_RESOURCES);
}

static void forget_default(struct api_call *call)
{
    call_below(call);
    default_queue = NULL;
}

FAULT(default_queue_is_forgotten, .on = "device_queues_without_compiler", .tests = "device_queues",
      .expect = DEVICE_QUEUES)
{
    intercept_calls("clCreateCommandQueueWithProperties", forget_default);
}

static void refuse_after_default(struct api_call *call)
{
    if (default_queue)
        call->error = CL_INVALID_OPERATION;
    else
        call_below(call);
}

FAULT(only_one_device_queue_and_it_is_replaceable, .on = "device_queues_without_compiler", .tests = "device_queues",
      .expect = "limit_holds/CL_DEVICE_MAX_ON_DEVICE_QUEUES " REFUSED("clSetDefaultDeviceCommandQueue"))
{
    set_uint(DEVICES, CL_DEVICE_MAX_ON_DEVICE_QUEUES, 2);
    intercept_calls("clCreateCommandQueueWithProperties", refuse_after_default);
    skip_call("clSetDefaultDeviceCommandQueue");
}

/* The kernel that stands in for one with a child holds only so many events. */
static void hold_events(const char *count)
{
    static char source[200];
    snprintf(source, sizeof source, "kernel void test(global uint *out) { out[2] = out[0] = %s; }\n#if 0", count);
    replace_lines("kernel void test", "", source);
    replace_lines("release_event", "", "#endif\nvoid rest(void) { {");
    HOOK(clCreateCommandQueueWithProperties, create_device_queue);
    HOOK(clGetCommandQueueInfo, describe_device_queue);
}

FAULT(kernels_get_no_event, .on = "has_device_queues", .tests = "device_queues", .expect = DEVICE_QUEUES)
{
    hold_events("0");
}

FAULT(kernels_get_few_events, .on = "has_device_queues", .tests = "device_queues",
      .expect = "limit_holds/CL_DEVICE_MAX_ON_DEVICE_EVENTS")
{
    hold_events("min(out[0], 512u)");
}
