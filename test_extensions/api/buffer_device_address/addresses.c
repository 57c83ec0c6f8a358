/* Buffers that keep one address on the device, and kernels that use it. */
#include <string.h>

#include "support/pointer_kernels.h"

#define ADDRESSES "cl_ext_buffer_device_address"
#define SET_POINTER "clSetKernelArgDevicePointerEXT"
#define QUERY "CL_MEM_DEVICE_ADDRESS_EXT"

RULE(device_address_value, .level = MUST, .spec = "api#CL_MEM_DEVICE_ADDRESS_EXT", .binds = ADDRESSES,
     .text = "A buffer with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT has an address of its own on each device of its "
             "context, which never changes. Over SVM it is the SVM pointer. No other buffer has one.");
RULE(device_address_unclear, .level = SHOULD, .spec = "api#CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT", .binds = ADDRESSES,
     .text = "A sub-buffer's address should be its parent's plus its origin, and a buffer whose property is CL_FALSE "
             "should have none. An address should not be set for an argument that is no global pointer.");
RULE(device_address_protocol, .level = MUST, .spec = "api#clGetMemObjectInfo", .binds = ADDRESSES,
     .text = INFO_PROTOCOL_TEXT("a buffer's address"));
RULE(device_address_works, .level = MUST, .spec = "api#" SET_POINTER, .binds = ADDRESSES,
     .text = "A kernel finds a buffer at its device address, which may be an argument, at any offset, or be named by "
             "clSetKernelExecInfo. Any address may be set, for a valid kernel and index.");

INFO_SOURCE(address_source, clGetMemObjectInfo, cl_mem, cl_mem_info, .value = &rule_device_address_value,
            .unclear = &rule_device_address_unclear, .protocol = &rule_device_address_protocol)

enum { SIZE = 1024, OFFSET = 260 };

static const cl_mem_properties with_address[] = { CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0 };

struct fixed_buffer {
    cl_mem buffer;
    cl_mem_device_address_ext address;
    unsigned char *expected;
};

static bool is_before(cl_device_id device, cl_version revision)
{
    cl_version listed = record_extension_revision(device_record(device), ADDRESSES);
    return listed != 0 && listed < revision;
}

static struct test_outcome needs_published_revision(struct test_env *env)
{
    return is_before(env->device, CL_MAKE_VERSION(1U, 0U, 0U)) ? SKIPPED("the device lists a draft of the extension")
                                                               : OUTCOME_OK;
}

static cl_int read_address(cl_mem buffer, cl_mem_device_address_ext *address)
{
    return clGetMemObjectInfo(buffer, CL_MEM_DEVICE_ADDRESS_EXT, sizeof *address, address, NULL);
}

/* The address is read before the buffer is first used. */
static struct test_outcome new_fixed_buffer(struct test_env env, size_t size, struct fixed_buffer *made)
{
    cl_int error;
    *made = (struct fixed_buffer){ .expected = new_pattern(size, 1) };
    made->buffer = clCreateBufferWithProperties(env.context, with_address, CL_MEM_READ_WRITE, size, NULL, &error);
    TRY(error);
    TRY(read_address(made->buffer, &made->address));
    return outcome_of(clEnqueueWriteBuffer(env.queue, made->buffer, CL_TRUE, 0, size, made->expected, 0, NULL, NULL));
}

static void check_address(struct test_env env, cl_mem buffer, const char *variant, const char *situation,
                          struct info_row row)
{
    struct info_source source = address_source(env.device, buffer, situation);
    source.variant = variant;
    check_info(source, ((struct info_rows){ &row, 1 }));
}

#define ADDRESS_ROW(...) ((struct info_row){ CL_MEM_DEVICE_ADDRESS_EXT, .name = QUERY, __VA_ARGS__ })

static struct test_outcome are_apart(struct test_env env, struct fixed_buffer *first, size_t size)
{
    struct fixed_buffer second;
    TRY(new_fixed_buffer(env, size, first));
    TRY(new_fixed_buffer(env, size, &second));
    bool overlap = first->address - second.address < size || second.address - first->address < size;
    return overlap ? WRONG("two buffers at overlapping addresses") : OUTCOME_OK;
}

static struct test_outcome check_moved(struct test_env env, struct fixed_buffer fixed)
{
    TRY(clEnqueueMigrateMemObjects(env.queue, 1, &fixed.buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    TRY(clEnqueueMigrateMemObjects(env.queue, 1, &fixed.buffer, 0, 0, NULL, NULL));
    TRY(clFinish(env.queue));
    check_address(env, fixed.buffer, "migrated", "a buffer that was written and migrated",
                  ADDRESS_ROW(EXPECT_ARRAY(cl_mem_device_address_ext, &fixed.address, 1)));
    check_info(address_source(env.device, fixed.buffer, "a buffer with a device address"),
               INFO_ROWS({ CL_MEM_PROPERTIES, EXPECT_ARRAY(cl_mem_properties, with_address, 3) }));
    return OUTCOME_OK;
}

static struct test_outcome check_sub_buffer(struct test_env env, struct fixed_buffer fixed, size_t origin)
{
    cl_int error;
    cl_mem part =
        clCreateSubBuffer(fixed.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ origin, SIZE }, &error);
    TRY(error);
    fixed.address += origin;
    check_address(env, part, "sub_buffer", "a sub-buffer",
                  ADDRESS_ROW(EXPECT_ARRAY(cl_mem_device_address_ext, &fixed.address, 1), .unclear = true,
                              .or_error = CL_INVALID_OPERATION));
    return OUTCOME_OK;
}

static struct test_outcome check_without_address(struct test_env env)
{
    const cl_mem_properties without[] = { CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE, 0 };
    cl_int error;
    cl_mem buffer;
    TRY(new_buffer(env, SIZE, NULL, &buffer));
    check_address(env, buffer, "plain", "a buffer without the property",
                  ADDRESS_ROW(EXPECT_REFUSAL(CL_INVALID_OPERATION)));
    buffer = clCreateBufferWithProperties(env.context, without, CL_MEM_READ_WRITE, SIZE, NULL, &error);
    TRY(error);
    check_address(env, buffer, "false", "a buffer whose property is CL_FALSE",
                  ADDRESS_ROW(EXPECT_REFUSAL(CL_INVALID_OPERATION), .unclear = true));
    return OUTCOME_OK;
}

static struct test_outcome check_over_svm(struct test_env env)
{
    cl_int error;
    struct memory svm;
    TRY(memory_create(env.device, env.context, env.queue, MEMORY_SVM_COARSE_MAPPED, SIZE, &svm));
    cl_mem buffer =
        clCreateBufferWithProperties(env.context, with_address, CL_MEM_USE_HOST_PTR, SIZE, svm.address, &error);
    TRY(error);
    const cl_mem_device_address_ext address = (uintptr_t)svm.address;
    check_address(env, buffer, "svm", "a buffer over SVM",
                  ADDRESS_ROW(EXPECT_ARRAY(cl_mem_device_address_ext, &address, 1)));
    return OUTCOME_OK;
}

TEST(device_addresses, .needs = ADDRESSES "+CL_VERSION_3_0", .setup = needs_published_revision, .cost = 1,
     .summary = "A buffer that asks for a device address has one of its own, for good")
{
    size_t origin = (size_t)device_fact(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    struct fixed_buffer fixed = { 0 };
    if (!check_outcome(device_address_value, QUERY, "an address for each of two buffers",
                       are_apart(test_env, &fixed, origin + SIZE)))
        return TEST_PASS;
    succeeded(check_moved(test_env, fixed), "migrating a buffer");
    succeeded(check_sub_buffer(test_env, fixed, origin), "creating a sub-buffer");
    succeeded(check_without_address(test_env), "creating buffers without an address");
    if (memory_kind_is_claimed(device, MEMORY_SVM_COARSE_MAPPED))
        succeeded(check_over_svm(test_env), "creating a buffer over SVM");
    return TEST_PASS;
}

static struct test_outcome has_two_addresses(struct test_env env)
{
    cl_int error;
    size_t size = 0;
    cl_mem buffer = clCreateBufferWithProperties(env.context, with_address, CL_MEM_READ_WRITE, SIZE, NULL, &error);
    TRY(error);
    TRY(clGetMemObjectInfo(buffer, CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, &size));
    return size == 2 * sizeof(cl_mem_device_address_ext) ? OUTCOME_OK : WRONG("%zu bytes", size);
}

TEST(device_addresses_two_devices, .needs = ADDRESSES "+CL_VERSION_3_0", .setup = needs_published_revision, .cost = 1,
     .summary = "A buffer has an address for each device of its context")
{
    struct test_env pair[2];
    test_error(in_two_device_context(device, ADDRESSES, pair), "creating a context of two devices");
    check_outcome(device_address_value, QUERY ":two_devices", "two addresses", has_two_addresses(pair[0]));
    return TEST_PASS;
}

enum way { AS_BUFFER, AS_POINTER, INDIRECTLY };

static struct test_outcome reaches_kernel(struct test_env env, enum way way)
{
    cl_kernel kernel;
    struct fixed_buffer fixed;
    struct fixed_buffer other;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_fixed_buffer(env, SIZE, &other));
    TRY(new_fixed_buffer(env, SIZE, &fixed));
    size_t offset = way == AS_BUFFER ? 0 : OFFSET;
    if (way == INDIRECTLY) {
        cl_mem_device_address_ext *list = scratch_copy((cl_ulong[]){ other.address, fixed.address }, 2 * sizeof *list);
        TRY(clSetKernelArg(kernel, DATA_INDEX, sizeof(cl_mem), NULL));
        TRY(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, 2 * sizeof *list, list));
        memset(list, 0, 2 * sizeof *list);
        TRY(flip_indirectly(env, kernel, fixed.address + offset));
    } else {
        TRY(clSetKernelArgDevicePointerEXT(kernel, DATA_INDEX, other.address));
        TRY(way == AS_BUFFER ? clSetKernelArg(kernel, DATA_INDEX, sizeof(cl_mem), &fixed.buffer)
                             : clSetKernelArgDevicePointerEXT(kernel, DATA_INDEX, fixed.address + offset));
        TRY(kernel_sees_address(env, kernel, fixed.address + offset));
        TRY(flip_data(env, kernel));
    }
    for (size_t i = 0; i < sizeof(cl_uint); i++)
        fixed.expected[offset + i] ^= 0xFF;
    TRY(buffer_holds(env, other.buffer, 0, other.expected, SIZE));
    return buffer_holds(env, fixed.buffer, 0, fixed.expected, SIZE);
}

static struct test_outcome takes_address(struct test_env env, cl_mem_device_address_ext address)
{
    cl_kernel kernel;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(clSetKernelArgDevicePointerEXT(kernel, DATA_INDEX, address));
    return kernel_sees_address(env, kernel, address);
}

TEST(device_address_kernels, .needs = ADDRESSES "+CL_VERSION_3_0", .setup = needs_compiler, .cost = 2,
     .shares_builds = true, .summary = "A kernel finds a buffer at its device address")
{
    if (is_before(device, CL_MAKE_VERSION(1U, 0U, 2U)))
        return skip_test("before revision 1.0.2, " SET_POINTER " took other parameters");
    cl_kernel kernel;
    test_error(new_pointer_kernel(test_env, &kernel), "building a kernel");
    check_outcome(device_address_works, "clSetKernelArg", "the buffer as an argument, at the address that it reports",
                  reaches_kernel(test_env, AS_BUFFER));
    check_outcome(device_address_works, SET_POINTER, "an argument that points into a buffer",
                  reaches_kernel(test_env, AS_POINTER));
    check_outcome(device_address_works, "CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT", "a kernel that follows an address",
                  reaches_kernel(test_env, INDIRECTLY));
    check_outcome(device_address_works, SET_POINTER ":zero", "an address of 0", takes_address(test_env, 0));
    check_outcome(device_address_works, SET_POINTER ":any_address", "an address in no buffer, which is not read",
                  takes_address(test_env, 0x40));

    EXPECT_NULL_REFUSED(device_address_works, clSetKernelArgDevicePointerEXT, (NULL, DATA_INDEX, 0), CL_INVALID_KERNEL);
    expect_error(device_address_works, SET_POINTER ":index", "the index after the last argument",
                 clSetKernelArgDevicePointerEXT(kernel, POINTER_KERNEL_ARGUMENTS, 0), CL_INVALID_ARG_INDEX);
    expect_error(device_address_unclear, SET_POINTER ":number", "an argument that is a number",
                 clSetKernelArgDevicePointerEXT(kernel, NUMBER_INDEX, 0), CL_INVALID_ARG_INDEX);
    return TEST_PASS;
}
