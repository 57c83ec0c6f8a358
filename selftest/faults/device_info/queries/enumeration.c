/* Wrong lists of platforms and devices, and contexts and queues that name the wrong owner. */
#include <string.h>

#include "fault.h"

struct device_call {
    cl_platform_id platform;
    cl_device_type type;
    cl_uint capacity;
    cl_device_id *devices;
    cl_uint *count;
};

static cl_int (*misbehave)(struct device_call call);

static cl_int pass_on(struct device_call call)
{
    return below.clGetDeviceIDs(call.platform, call.type, call.capacity, call.devices, call.count);
}

static cl_int CL_API_CALL get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                         cl_device_id *devices, cl_uint *count)
{
    FIRED(clGetDeviceIDs);
    return misbehave((struct device_call){ platform, type, capacity, devices, count });
}

/* The body that follows is the driver's clGetDeviceIDs. */
#define DEVICE_IDS_FAULT(...) DEVICE_IDS(FAULT, __VA_ARGS__)
#define DEVICE_IDS(KIND, name, ...)              \
    static cl_int name(struct device_call call); \
    KIND(name, __VA_ARGS__)                      \
    {                                            \
        misbehave = name;                        \
        HOOK(clGetDeviceIDs, get_device_ids);    \
    }                                            \
    static cl_int name(struct device_call call)

static cl_int as_type(struct device_call call, cl_device_type asked, cl_device_type served)
{
    if (call.type == asked)
        call.type = served;
    return pass_on(call);
}

/* arrayfire/arrayfire#572 */
DEVICE_IDS_FAULT(success_with_no_gpu, .expect = "device_ids_not_found/CL_DEVICE_TYPE_GPU")
{
    if (call.type != CL_DEVICE_TYPE_GPU)
        return pass_on(call);
    if (call.count)
        *call.count = 0;
    return CL_SUCCESS;
}

DEVICE_IDS_FAULT(cpu_listed_as_accelerator, .expect = "device_ids_not_found/CL_DEVICE_TYPE_ACCELERATOR")
{
    return as_type(call, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU);
}

DEVICE_IDS_FAULT(one_of_two_cpus_listed, .environment = TWO_DEVICES,
                 .expect = "device_ids_match_type/CL_DEVICE_TYPE_CPU")
{
    cl_int error = pass_on(call);
    if (call.type == CL_DEVICE_TYPE_CPU && call.count)
        *call.count = 1;
    return error;
}

DEVICE_IDS_FAULT(accelerator_listed_as_gpu, .on = "gpu_and_accelerator",
                 .expect = "device_ids_match_type/CL_DEVICE_TYPE_GPU")
{
    return as_type(call, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL);
}

/* With no device to test, the run ends with status 2. */
DEVICE_IDS_FAULT(success_on_an_empty_platform, .expect = "device_ids_not_found/CL_DEVICE_TYPE_ALL", .exit_status = 2)
{
    if (call.type != CL_DEVICE_TYPE_ALL || !call.count || (call.devices && call.capacity == 0))
        return CL_DEVICE_NOT_FOUND;
    *call.count = 0;
    return CL_SUCCESS;
}

DEVICE_IDS_FAULT(device_count_not_stored, .expect = "call_succeeds/clGetDeviceIDs")
{
    cl_uint count;
    call.count = call.count ? &count : NULL;
    return pass_on(call);
}

#define BAD_DEFAULT "device_ids_default/CL_DEVICE_TYPE_DEFAULT"

DEVICE_IDS_FAULT(no_default_device, .expect = BAD_DEFAULT)
{
    return as_type(call, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_GPU);
}

LEGAL(early_platform_without_default, .on = "opencl_1_2 no_default_device",
      .expect = "early_platform_has_default/CL_DEVICE_TYPE_DEFAULT")
{
    set_string(PLATFORM, CL_PLATFORM_NAME, "one of several");
}

DEVICE_IDS_FAULT(dies_finding_the_default, .expect = "crash/clGetDeviceIDs")
{
    if (call.type == CL_DEVICE_TYPE_DEFAULT)
        crash();
    return pass_on(call);
}

DEVICE_IDS_FAULT(two_default_devices, .environment = TWO_DEVICES, .expect = BAD_DEFAULT)
{
    return as_type(call, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL);
}

DEVICE_IDS_FAULT(default_device_is_another_handle, .expect = BAD_DEFAULT)
{
    cl_int error = pass_on(call);
    if (error == CL_SUCCESS && call.type == CL_DEVICE_TYPE_DEFAULT && call.devices)
        call.devices[0] = (cl_device_id)call.platform;
    return error;
}

DEVICE_IDS_FAULT(custom_default_device, .on = "custom_and_cpu", .expect = BAD_DEFAULT)
{
    return as_type(call, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_CUSTOM);
}

DEVICE_IDS_FAULT(types_compared_for_equality, .expect = "device_ids_combined_types/clGetDeviceIDs")
{
    return as_type(call, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_GPU);
}

DEVICE_IDS_FAULT(count_of_stored_devices, .environment = TWO_DEVICES, .expect = "device_ids_capacity/clGetDeviceIDs")
{
    cl_int error = pass_on(call);
    if (error == CL_SUCCESS && call.devices && call.count && *call.count > call.capacity)
        *call.count = call.capacity;
    return error;
}

DEVICE_IDS_FAULT(one_device_past_the_list, .environment = TWO_DEVICES, .expect = "device_ids_capacity/clGetDeviceIDs")
{
    if (call.capacity == 1 && call.type == CL_DEVICE_TYPE_ALL)
        call.capacity = 2;
    return pass_on(call);
}

DEVICE_IDS(LEGAL, type_zero_not_found, .expect = "device_ids_invalid_type/clGetDeviceIDs")
{
    return as_type(call, 0, CL_DEVICE_TYPE_GPU);
}

DEVICE_IDS(LEGAL, unassigned_type_not_found, .expect = "device_ids_invalid_type/clGetDeviceIDs")
{
    cl_int error = pass_on(call);
    return error == CL_INVALID_DEVICE_TYPE && call.type != 0 ? CL_DEVICE_NOT_FOUND : error;
}

/* The second finding shows that the test goes on after the crash. */
DEVICE_IDS_FAULT(crash_without_outputs, .expect = "crash/clGetDeviceIDs device_ids_invalid_type_refused/clGetDeviceIDs")
{
    if (!call.devices && !call.count)
        crash();
    return as_type(call, 0, CL_DEVICE_TYPE_CPU);
}

DEVICE_IDS_FAULT(no_device_outputs_accepted, .expect = "device_ids_invalid_value/clGetDeviceIDs")
{
    return call.devices || call.count ? pass_on(call) : CL_SUCCESS;
}

DEVICE_IDS_FAULT(room_without_a_list_not_found, .expect = "device_ids_capacity/clGetDeviceIDs")
{
    return !call.devices && call.count && call.capacity > 0 ? CL_DEVICE_NOT_FOUND : pass_on(call);
}

DEVICE_IDS_FAULT(device_list_without_room_accepted, .expect = "device_ids_invalid_value/clGetDeviceIDs")
{
    if (call.capacity == 0)
        call.devices = NULL;
    return pass_on(call);
}

static cl_int CL_API_CALL accept_no_outputs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    FIRED(clGetPlatformIDs);
    return platforms || count ? below.clGetPlatformIDs(capacity, platforms, count) : CL_SUCCESS;
}

FAULT(platform_call_without_outputs_accepted, .expect = "platform_ids_invalid_value/clGetPlatformIDs")
{
    HOOK(clGetPlatformIDs, accept_no_outputs);
}

static cl_int CL_API_CALL echo_capacity(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    FIRED(clGetPlatformIDs);
    cl_int error = below.clGetPlatformIDs(capacity, platforms, count);
    if (platforms && count)
        *count = capacity;
    return error;
}

FAULT(platform_count_is_the_capacity, .expect = "platform_ids_listed/clGetPlatformIDs")
{
    HOOK(clGetPlatformIDs, echo_capacity);
}

enum listing_flaw { REFUSES_SPARE_ROOM, STORES_NOTHING, STORES_ANOTHER_HANDLE };
static enum listing_flaw listing_flaw;

static cl_int CL_API_CALL list_with_a_flaw(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    FIRED(clGetPlatformIDs);
    cl_int error = below.clGetPlatformIDs(capacity, platforms, count);
    bool has_spare_room = error == CL_SUCCESS && platforms && count && capacity == *count + 1;
    if (listing_flaw == STORES_ANOTHER_HANDLE && has_spare_room)
        platforms[0] = (cl_platform_id)platforms;
    if (listing_flaw == STORES_NOTHING && has_spare_room)
        platforms[0] = NULL;
    return listing_flaw == REFUSES_SPARE_ROOM && has_spare_room ? CL_INVALID_VALUE : error;
}

#define LISTING_FAULT(name, flaw)                                                          \
    FAULT(name, .tests = "platform_ids", .expect = "platform_ids_listed/clGetPlatformIDs") \
    {                                                                                      \
        listing_flaw = flaw;                                                               \
        HOOK(clGetPlatformIDs, list_with_a_flaw);                                          \
    }

LISTING_FAULT(platform_list_with_spare_room_refused, REFUSES_SPARE_ROOM)
LISTING_FAULT(platform_list_left_empty, STORES_NOTHING)
LISTING_FAULT(platform_list_has_another_handle, STORES_ANOTHER_HANDLE)

static cl_int CL_API_CALL zero_context_answers(cl_context context, cl_context_info query, size_t value_size,
                                               void *value, size_t *size_ret)
{
    FIRED(clGetContextInfo);
    cl_int error = below.clGetContextInfo(context, query, value_size, value, size_ret);
    if (value)
        memset(value, 0, value_size);
    return error;
}

FAULT(context_of_no_device,
      .expect = "context_names_device/CL_CONTEXT_DEVICES context_names_device/CL_CONTEXT_NUM_DEVICES")
{
    HOOK(clGetContextInfo, zero_context_answers);
}

static cl_int CL_API_CALL swap_queue_owners(cl_command_queue queue, cl_command_queue_info query, size_t value_size,
                                            void *value, size_t *size_ret)
{
    FIRED(clGetCommandQueueInfo);
    if (query == CL_QUEUE_DEVICE || query == CL_QUEUE_CONTEXT)
        query = query == CL_QUEUE_DEVICE ? CL_QUEUE_CONTEXT : CL_QUEUE_DEVICE;
    return below.clGetCommandQueueInfo(queue, query, value_size, value, size_ret);
}

FAULT(queue_swaps_its_owners, .expect = "queue_names_owners/CL_QUEUE_DEVICE queue_names_owners/CL_QUEUE_CONTEXT")
{
    HOOK(clGetCommandQueueInfo, swap_queue_owners);
}

static cl_int CL_API_CALL refuse_context_devices(cl_context context, cl_context_info query, size_t value_size,
                                                 void *value, size_t *size_ret)
{
    FIRED(clGetContextInfo);
    return query == CL_CONTEXT_DEVICES ? CL_INVALID_VALUE
                                       : below.clGetContextInfo(context, query, value_size, value, size_ret);
}

FAULT(context_query_refused, .expect = "call_succeeds/clGetContextInfo")
{
    HOOK(clGetContextInfo, refuse_context_devices);
}

static cl_command_queue CL_API_CALL store_only_errors(cl_context context, cl_device_id device,
                                                      cl_command_queue_properties properties, cl_int *error)
{
    FIRED(clCreateCommandQueue);
    cl_int code;
    cl_command_queue queue = below.clCreateCommandQueue(context, device, properties, &code);
    if (error && code != CL_SUCCESS)
        *error = code;
    return queue;
}

FAULT(queue_creation_stores_no_code, .expect = "call_succeeds/clCreateCommandQueue")
{
    HOOK(clCreateCommandQueue, store_only_errors);
}

static cl_int CL_API_CALL refuse_to_finish(cl_command_queue queue)
{
    (void)queue;
    FIRED(clFinish);
    return CL_INVALID_COMMAND_QUEUE;
}

FAULT(empty_queue_does_not_finish, .expect = "call_succeeds/clFinish")
{
    HOOK(clFinish, refuse_to_finish);
}
