#include "pointer_kernels.h"

/* One kernel for all three, since a driver may compile each when it first runs. */
enum action { REPORT_ADDRESS, FLIP_DATA, FLIP_INDIRECTLY };

/* The index is 0. It keeps a compiler that loads from uniform addresses early away from a pointer that is only
 * reported. */
static const char source[] =
    "kernel void use_pointers(global uint *report, global uint *data, constant uint *mask, uint number)\n"
    "{\n"
    "    if (report[2] == 1) data[get_global_id(0)] ^= *mask;\n"
    "    if (report[2] == 2) *(global uint *)((size_t)report[1] << 16 << 16 | report[0]) ^= *mask;\n"
    "    report[0] = (uint)(size_t)data + number;\n"
    "    report[1] = (uint)((size_t)data >> 16 >> 16);\n"
    "}\n";

struct test_outcome new_pointer_kernel(struct test_env env, cl_kernel *kernel)
{
    const cl_uint ones = CL_UINT_MAX;
    const cl_uint zero = 0;
    cl_mem mask;
    TRY(kernel_of_build(build_source_once(env.context, env.device, source, newest_c_option(env)), "use_pointers",
                        kernel));
    TRY(new_buffer(env, sizeof ones, &ones, &mask));
    TRY(clSetKernelArg(*kernel, MASK_INDEX, sizeof(cl_mem), &mask));
    return outcome_of(clSetKernelArg(*kernel, NUMBER_INDEX, sizeof zero, &zero));
}

/* `address` goes in for the kernel to use, and comes back as the kernel's `data`. */
static struct test_outcome act(struct test_env env, cl_kernel kernel, enum action action, cl_ulong *address)
{
    cl_uint words[] = { (cl_uint)*address, (cl_uint)(*address >> 32), action };
    TRY(run_on_words(env, kernel, words, ARRAY_COUNT(words)));
    *address = (cl_ulong)words[1] << 32 | words[0];
    return OUTCOME_OK;
}

struct test_outcome kernel_sees_address(struct test_env env, cl_kernel kernel, cl_ulong address)
{
    cl_ulong seen = ~address;
    TRY(act(env, kernel, REPORT_ADDRESS, &seen));
    /* The top byte of an address may be a tag. */
    return (seen ^ address) << 8 == 0 ? OUTCOME_OK : WRONG("the kernel has %s", seen ? "another address" : "NULL");
}

struct test_outcome flip_data(struct test_env env, cl_kernel kernel)
{
    return act(env, kernel, FLIP_DATA, &(cl_ulong){ 0 });
}

struct test_outcome flip_indirectly(struct test_env env, cl_kernel kernel, cl_ulong address)
{
    return act(env, kernel, FLIP_INDIRECTLY, &address);
}

static cl_int enqueue_one_item(const struct work *work, cl_event *event)
{
    const size_t one = 1;
    return clEnqueueNDRangeKernel(work->queue, work->data, 1, NULL, &one, NULL, work->wait_count, work->wait_list,
                                  event);
}

struct test_outcome new_data_flip(struct test_env env, cl_kernel kernel, struct work *work)
{
    cl_uint words[] = { 0, 0, FLIP_DATA };
    cl_mem report;
    exchange_byte_order(env.device, words, sizeof *words, ARRAY_COUNT(words));
    TRY(new_buffer(env, sizeof words, words, &report));
    *work = (struct work){ env.queue, enqueue_one_item, .data = kernel };
    return outcome_of(clSetKernelArg(kernel, 0, sizeof(cl_mem), &report));
}
