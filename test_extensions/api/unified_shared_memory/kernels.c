/* Unified shared memory as a kernel's argument, and behind a pointer that the kernel reads. */
#include <string.h>

#include "support/pointer_kernels.h"
#include "usm.h"

RULE(usm_reaches_kernel, .level = MUST, USM_SPEC,
     .text = "A kernel gets the pointer that was last set, which may be NULL or lie anywhere in an allocation. It can "
             "also access the allocations that clSetKernelExecInfo names, by pointer or by kind.");

#define SET_POINTER "clSetKernelArgMemPointerINTEL"

enum { OFFSET = 260 };

static struct test_outcome word_was_flipped(struct test_env env, struct block block)
{
    for (size_t i = 0; i < sizeof(cl_uint); i++)
        block.expected[OFFSET + i] ^= 0xFF;
    return block_is_as_expected(env, block);
}

static struct test_outcome takes_pointer(struct test_env env, const void *pointer)
{
    cl_kernel kernel;
    struct block earlier;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, USM_DEVICE, 1, &earlier));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, earlier.address));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, pointer));
    /* An implementation need not pass on a pointer that the device cannot use. */
    return pointer ? OUTCOME_OK : kernel_sees_address(env, kernel, 0);
}

static struct test_outcome works_inside(struct test_env env, enum usm_kind kind)
{
    cl_kernel kernel;
    struct block block;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, kind, 1, &block));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, block.address));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, block.address + OFFSET));
    TRY(kernel_sees_address(env, kernel, (uintptr_t)(block.address + OFFSET)));
    TRY(flip_data(env, kernel));
    return word_was_flipped(env, block);
}

/* Each kind of argument replaces the other. */
static struct test_outcome alternates_with_buffer(struct test_env env)
{
    const cl_uint ones = CL_UINT_MAX;
    cl_kernel kernel;
    cl_mem buffer;
    struct block block;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, USM_DEVICE, 1, &block));
    TRY(new_buffer(env, sizeof ones, scratch(sizeof ones), &buffer));
    TRY(clSetKernelArg(kernel, DATA_INDEX, sizeof(cl_mem), &buffer));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, block.address + OFFSET));
    TRY(flip_data(env, kernel));
    TRY(clSetKernelArg(kernel, DATA_INDEX, sizeof(cl_mem), &buffer));
    TRY(flip_data(env, kernel));
    TRY(buffer_holds(env, buffer, 0, &ones, sizeof ones));
    return word_was_flipped(env, block);
}

static struct test_outcome works_as_constant(struct test_env env)
{
    cl_kernel kernel;
    struct block data;
    struct block mask;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, USM_DEVICE, 1, &data));
    TRY(new_block(env, USM_DEVICE, 2, &mask));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, data.address));
    TRY(clSetKernelArgMemPointerINTEL(kernel, MASK_INDEX, mask.address + OFFSET));
    TRY(flip_data(env, kernel));
    for (size_t i = 0; i < sizeof(cl_uint); i++)
        data.expected[i] ^= mask.expected[OFFSET + i];
    return block_is_as_expected(env, data);
}

static struct test_outcome survives_cloning(struct test_env env)
{
    cl_int error;
    cl_kernel kernel;
    struct block block;
    struct block later;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, USM_DEVICE, 1, &block));
    TRY(new_block(env, USM_DEVICE, 2, &later));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, block.address + OFFSET));
    cl_kernel clone = clCloneKernel(kernel, &error);
    TRY(error);
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, later.address));
    TRY(flip_data(env, clone));
    TRY(block_is_as_expected(env, later));
    return word_was_flipped(env, block);
}

static struct test_outcome is_taken_at_launch(struct test_env env)
{
    cl_kernel kernel;
    cl_event gate;
    struct work flip;
    struct block block;
    struct block later;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(new_block(env, USM_DEVICE, 1, &block));
    TRY(new_block(env, USM_DEVICE, 2, &later));
    TRY(new_data_flip(env, kernel, &flip));
    TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, block.address + OFFSET));
    TRY(hold_back(env, BY_EVENT_LIST, &flip, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = flip });
    if (is_enqueued(held))
        TRY(clSetKernelArgMemPointerINTEL(kernel, DATA_INDEX, later.address));
    TRY(open_gate(gate));
    TRY(finish_background(held));
    TRY(block_is_as_expected(env, later));
    return word_was_flipped(env, block);
}

/* The list is the caller's again once the call has returned. */
static struct test_outcome list_pointers(struct test_env env, cl_kernel kernel, struct block block)
{
    struct block other;
    TRY(new_block(env, block.kind, 2, &other));
    void **list = scratch_copy((void *[]){ other.address, block.address }, 2 * sizeof *list);
    TRY(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 2 * sizeof *list, list));
    memset(list, 0, 2 * sizeof *list);
    return OUTCOME_OK;
}

static struct test_outcome works_indirectly(struct test_env env, enum usm_kind kind, cl_kernel_exec_info by)
{
    const cl_bool yes = CL_TRUE;
    const cl_bool no = CL_FALSE;
    cl_kernel kernel;
    struct block block;
    TRY(new_pointer_kernel(env, &kernel));
    TRY(clSetKernelArg(kernel, DATA_INDEX, sizeof(cl_mem), NULL));
    if (by != CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL) {
        TRY(clSetKernelExecInfo(kernel, by, sizeof no, &no));
        TRY(clSetKernelExecInfo(kernel, by, sizeof yes, &yes));
    }
    /* "Any allocation" includes one that is made later. */
    TRY(new_block(env, kind, 1, &block));
    if (by == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
        TRY(list_pointers(env, kernel, block));
    TRY(flip_indirectly(env, kernel, (uintptr_t)(block.address + OFFSET)));
    return word_was_flipped(env, block);
}

static void check_indirect_access(struct test_env env)
{
    static const cl_kernel_exec_info by_kind[] = { [USM_HOST] = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                   [USM_DEVICE] = CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                   [USM_SHARED] = CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL };
    for (enum usm_kind kind = USM_HOST; kind <= USM_SHARED; kind++) {
        const char *step = text("a kernel that follows a pointer into %s", usm_traits[kind].name);
        if (!can_access(env.device, kind))
            continue;
        check_outcome(usm_reaches_kernel, token_text("cl_kernel_exec_info", by_kind[kind]), step,
                      works_indirectly(env, kind, by_kind[kind]));
        check_outcome(usm_reaches_kernel, text("CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:%s", usm_traits[kind].word), step,
                      works_indirectly(env, kind, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL));
    }
}

TEST(usm_kernels, .needs = USM, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "A kernel reaches USM through its arguments and through pointers that it reads")
{
    cl_kernel kernel;
    if (!can_access(device, USM_DEVICE))
        return skip_test("the device has no device allocations");
    test_error(new_pointer_kernel(test_env, &kernel), "building a kernel");
    for (enum usm_kind kind = 0; kind < USM_KIND_COUNT; kind++) {
        if (can_access(device, kind))
            check_outcome(usm_reaches_kernel, text(SET_POINTER ":%s", usm_traits[kind].word),
                          text("an argument that points into %s", usm_traits[kind].name), works_inside(test_env, kind));
    }
    check_outcome(usm_reaches_kernel, SET_POINTER ":null", "NULL in place of a pointer", takes_pointer(test_env, NULL));
    check_outcome(usm_reaches_kernel, SET_POINTER ":constant", "a pointer to constant memory",
                  works_as_constant(test_env));
    check_outcome(usm_reaches_kernel, SET_POINTER ":buffer", "a pointer in place of a buffer, and the buffer again",
                  alternates_with_buffer(test_env));
    if (device_version(device) >= OPENCL_VERSION(1, 1))
        check_outcome(usm_reaches_kernel, SET_POINTER ":changed_later",
                      "a held launch that keeps the pointer it was given", is_taken_at_launch(test_env));
    if (device_version(device) >= OPENCL_VERSION(2, 1))
        check_outcome(usm_reaches_kernel, "clCloneKernel", "a clone that keeps the pointer",
                      survives_cloning(test_env));
    if (has_usm_revision(device, 1))
        check_outcome(usm_reaches_kernel, SET_POINTER ":any_pointer", "setting any pointer, as of revision 1.1",
                      takes_pointer(test_env, scratch(1)));
    if (device_version(device) >= OPENCL_VERSION(2, 0))
        check_indirect_access(test_env);

    EXPECT_NULL_REFUSED(usm_errors, clSetKernelArgMemPointerINTEL, (NULL, DATA_INDEX, NULL), CL_INVALID_KERNEL);
    expect_error(usm_errors, SET_POINTER ":index", "the index after the last argument",
                 clSetKernelArgMemPointerINTEL(kernel, POINTER_KERNEL_ARGUMENTS, NULL), CL_INVALID_ARG_INDEX);
    return TEST_PASS;
}
