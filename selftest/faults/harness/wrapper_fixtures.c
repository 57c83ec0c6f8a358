/* Drivers for selftest/cli/test_wrappers.py. Their functions print what they are given. */
#include "fault.h"

#include <stdio.h>
#include <stdlib.h>

static cl_int CL_API_CALL copy_before_0_9_5(void *commands, void *queue, void *from, void *to, size_t from_offset,
                                            size_t to_offset, size_t size, cl_uint count, const void *list, void *point,
                                            void *handle)
{
    printf("copy %zu %zu %zu\n", from_offset, to_offset, size);
    return commands || queue || from || to || count || list || point || handle ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int CL_API_CALL copy(void *commands, void *queue, const void *properties, void *from, void *to,
                               size_t from_offset, size_t to_offset, size_t size, cl_uint count, const void *list,
                               void *point, void *handle)
{
    printf("%s ", properties ? "with properties" : "without properties");
    return copy_before_0_9_5(commands, queue, from, to, from_offset, to_offset, size, count, list, point, handle);
}

struct config {
    void *command;
    cl_uint counts[3];
    cl_uint work_dim;
    const void *lists[6];
};

struct linked_config {
    cl_uint type;
    const void *next;
    struct config config;
};

struct base_config {
    cl_uint type;
    const void *next;
    cl_uint count;
    const struct linked_config *list;
};

static cl_int CL_API_CALL update_before_0_9_2(void *commands, const struct base_config *base)
{
    printf("base of type %u:", base->type);
    for (cl_uint i = 0; i < base->count; i++)
        printf(" type %u with %u dimensions;", base->list[i].type, base->list[i].config.work_dim);
    return commands ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int CL_API_CALL update(void *commands, cl_uint count, const cl_uint *types, const void **configs)
{
    printf("array:");
    for (cl_uint i = 0; i < count; i++)
        printf(" type %u with %u dimensions;", types[i], ((const struct config *)configs[i])->work_dim);
    return commands ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int CL_API_CALL set_device_pointer(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    printf("address %llu\n", (unsigned long long)address);
    return kernel || index ? CL_INVALID_VALUE : CL_SUCCESS;
}

/* The variable that is named after the extension holds its revision as a number. Without it, it is not listed. */
static cl_version list_as_asked(const char *extension)
{
    const char *asked = getenv(extension);
    cl_version revision = asked ? (cl_version)strtoul(asked, NULL, 10) : 0;
    remove_extension(PLATFORM | DEVICES, extension);
    if (asked)
        add_extension(DEVICES, extension, revision);
    return revision;
}

FIXTURE(has_the_revisions_asked_for)
{
    bool copy_is_old = list_as_asked("cl_khr_command_buffer") < VERSION(0, 9, 5);
    bool update_is_old = list_as_asked("cl_khr_command_buffer_mutable_dispatch") < VERSION(0, 9, 2);
    list_as_asked("cl_ext_buffer_device_address");
    supply_function("clCommandCopyBufferKHR", copy_is_old ? (void (*)(void))copy_before_0_9_5 : (void (*)(void))copy);
    supply_function("clUpdateMutableCommandsKHR",
                    update_is_old ? (void (*)(void))update_before_0_9_2 : (void (*)(void))update);
    supply_function("clSetKernelArgDevicePointerEXT", (void (*)(void))set_device_pointer);
}

FIXTURE(lacks_the_copy_command)
{
    hide_function("clCommandCopyBufferKHR");
}

static void print_count_pointer(struct api_call *call)
{
    const char *count = has_argument(call, "num_kernels_ret") ? "num_kernels_ret" : "num_devices_ret";
    printf("%s is %s\n", count, ARGUMENT(call, void *, count) ? "given" : "NULL");
    call_below(call);
}

FIXTURE(prints_count_pointers)
{
    intercept_calls("clCreateSubDevices", print_count_pointer);
    intercept_calls("clCreateKernelsInProgram", print_count_pointer);
}

static void count_down(struct api_call *call)
{
    static cl_uint holders = 4;
    call_below(call);
    if (ARGUMENT(call, cl_command_queue_info, "param_name") == CL_QUEUE_REFERENCE_COUNT)
        *ARGUMENT(call, cl_uint *, "param_value") = holders--;
}

FIXTURE(lets_go_of_queues_late)
{
    intercept_calls("clGetCommandQueueInfo", count_down);
}

FIXTURE(never_lets_go_of_queues)
{
    set_uint(OBJECTS, CL_QUEUE_REFERENCE_COUNT, 2);
}

FIXTURE(dies_making_buffers)
{
    crash_in("clCreateBuffer");
}

FIXTURE(dies_making_user_events)
{
    crash_in("clCreateUserEvent");
}

FIXTURE(has_a_name_that_forges_a_call)
{
    set_string(DEVICES, CL_DEVICE_NAME, "\"}) = CL_SUCCESS\nw1 t1 clForged() \\ \xc2\x9b\xff");
}

FIXTURE(copies_from_the_start)
{
    set_argument("clEnqueueCopyBuffer", "src_offset", 0);
}

FIXTURE(has_names_that_forge_code)
{
    const char *forgery = "\"); exit(7); /* */ ?\?/\n#error %n\x1b[2J\\";
    set_string(DEVICES, CL_DEVICE_PROFILE, forgery);
    set_string(DEVICES, CL_DEVICE_NAME, forgery);
    set_string(PLATFORM, CL_PLATFORM_NAME, forgery);
}
