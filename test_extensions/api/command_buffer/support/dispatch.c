#include "dispatch.h"

#include <string.h>

SHARED_RULE(mutable_update_works, .level = MUST, .spec = "api#mutable-commands",
            .text = "An update changes what it names, in that command alone, for all later enqueues and for no earlier "
                    "one. An update that fails changes nothing.");
SHARED_RULE(mutable_command_info_value, .level = MUST, .spec = "api#mutable-command-info-table",
            .text = "A mutable command reports what it was recorded with, and its range as last updated.");
SHARED_RULE(mutable_command_info_protocol, .level = MUST, .spec = "api#clGetMutableCommandInfoKHR",
            .text = INFO_PROTOCOL_TEXT("a mutable command"));

INFO_SOURCE(command_source, clGetMutableCommandInfoKHR, cl_mutable_command_khr, cl_mutable_command_info_khr,
            .value = &rule_mutable_command_info_value, .protocol = &rule_mutable_command_info_protocol)

struct info_source mutable_command_info_source(cl_device_id device, cl_mutable_command_khr command,
                                               const char *situation)
{
    return command_source(device, command, situation);
}

/* The words that each work-item stores. */
enum { RUNS, NUMBER, INPUT, FAR_INPUT, VECTOR, SHARED, DIMENSIONS, GLOBAL_ID, LOCAL_SIZE = GLOBAL_ID + 3, WORDS = 13 };
enum { MOST_ITEMS = 32, INPUT_WORDS = 4, DEFAULT_SHARED_WORDS = 4 };

static const char *const word_names[WORDS] = {
    "the number of runs",  "the scalar argument",     "the word of the input", "the word behind the SVM address",
    "the vector argument", "the sum of local memory", "get_work_dim()",        "get_global_id(0)",
    "get_global_id(1)",    "get_global_id(2)",        "get_local_size(0)",     "get_local_size(1)",
    "get_local_size(2)",
};

static const char source[] =
    "#define PLACE(d) (get_global_id(d) - get_global_offset(d))\n"
    "kernel void report(global uint *out, global const uint *in, uint number, uint4 vector,\n"
    "                   local volatile uint *low, local volatile uint *high)\n"
    "{\n"
    "    size_t item = (PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0);\n"
    "    if (item >= 32) return;\n"
    "    out += 13 * item;\n"
    "    out[0] += 1;\n"
    "    out[1] = number;\n"
    "    out[2] = in ? in[0] : 0;\n"
    "    if (in && in[1]) out[3] = *(global const uint *)((size_t)in[3] << 16 << 16 | in[2]);\n"
    "    out[4] = vector.y ^ vector.z ^ vector.w;\n"
    /* Arrays that are too short overlap, and then the sum is wrong. */
    "    for (uint i = 0; item == 0 && i < vector.x; i++) { low[i] = 1; high[i] = 1000; }\n"
    "    for (uint i = 0; item == 0 && i < vector.x; i++) out[5] += low[i] + high[i];\n"
    "    out[6] = get_work_dim();\n"
    "    for (uint d = 0; d < 3; d++) { out[7 + d] = get_global_id(d); out[10 + d] = get_local_size(d); }\n"
    "}\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "const sampler_t to_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
    "kernel void sample_edge(global uint *out, read_only image2d_t image)\n"
    "{\n"
    "    out[0] = read_imageui(image, to_edge, (int2)(-1, 0)).x;\n"
    "}\n"
    "kernel void sample(global uint *out, read_only image2d_t image, sampler_t sampler)\n"
    "{\n"
    "    out[0] = read_imageui(image, sampler, (int2)(-1, 0)).x;\n"
    "}\n"
    "#endif\n";

/* With a precision of 0, a zero prints nothing. */
static const char print_source[] = "kernel void print(global uint *out) { printf(\"%.0u\", out[1]); out[0] += 1; }\n";

struct test_outcome dispatch_kernel(struct test_env env, const char *name, cl_kernel *kernel)
{
    /* A driver without the capability may refuse every kernel of a program that prints. */
    bool prints = has_capability(env, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR);
    const char *whole =
        strcmp(name, "print") != 0 || prints ? text("%s%s", source, prints ? print_source : "") : print_source;
    TRY(needs_compiler(&env));
    bool is_built = check_outcome(
        compiler_works, "CL_DEVICE_COMPILER_AVAILABLE", "a program of kernels for command buffers",
        kernel_of_build(build_source_once(env.context, env.device, whole, newest_c_option(env)), name, kernel));
    return is_built ? OUTCOME_OK : outcome_of(CL_BLOCKED);
}

static struct test_outcome new_memory(struct test_env env, enum memory_kind kind, cl_uint *words, size_t count,
                                      struct memory *memory)
{
    if (!memory_kind_is_claimed(env.device, kind))
        return SKIPPED("the device has no SVM");
    TRY(use_transfer_queue(&env));
    TRY(memory_create(env.device, env.context, env.queue, kind, count * sizeof *words, memory));
    exchange_byte_order(env.device, words, sizeof *words, count);
    return outcome_of(memory_write(memory, 0, words, count * sizeof *words));
}

struct test_outcome new_output(struct test_env env, enum memory_kind kind, struct memory *out)
{
    cl_uint zeros[MOST_ITEMS * WORDS] = { 0 };
    return new_memory(env, kind, zeros, ARRAY_COUNT(zeros), out);
}

struct test_outcome new_input(struct test_env env, enum memory_kind kind, cl_uint word, struct input *in)
{
    *in = (struct input){ .word = word };
    return new_memory(env, kind, (cl_uint[INPUT_WORDS]){ word }, INPUT_WORDS, &in->memory);
}

struct test_outcome add_far_word(struct test_env env, struct input *in, cl_uint word, void **address)
{
    struct input far_input;
    TRY(new_input(env, MEMORY_SVM_COARSE_MAPPED, word, &far_input));
    *address = far_input.memory.address;
    cl_ulong number = (uintptr_t)*address;
    cl_uint words[INPUT_WORDS] = { in->word, 1, (cl_uint)number, (cl_uint)(number >> 32) };
    exchange_byte_order(env.device, words, sizeof *words, INPUT_WORDS);
    in->far_word = word;
    return outcome_of(memory_write(&in->memory, 0, words, sizeof words));
}

/* For SVM, the value is the address itself. */
static cl_mutable_dispatch_arg_khr argument_of(const struct dispatch *dispatch, cl_uint index, bool *is_svm)
{
    const struct memory *memory = index == ARGUMENT_OUT ? &dispatch->out : &dispatch->in.memory;
    *is_svm = index <= ARGUMENT_IN && memory->address;
    if (index <= ARGUMENT_IN)
        return (cl_mutable_dispatch_arg_khr){ index, sizeof(cl_mem), *is_svm ? memory->address : &memory->buffer };
    if (index == ARGUMENT_NUMBER)
        return (cl_mutable_dispatch_arg_khr){ index, sizeof dispatch->number, &dispatch->number };
    if (index == ARGUMENT_VECTOR)
        return (cl_mutable_dispatch_arg_khr){ index, sizeof dispatch->vector, &dispatch->vector };
    return (cl_mutable_dispatch_arg_khr){ index, dispatch->vector.s[0] * sizeof(cl_uint), NULL };
}

struct test_outcome set_arguments(const struct dispatch *dispatch)
{
    for (cl_uint index = 0; index < ARGUMENT_COUNT; index++) {
        bool is_svm;
        cl_mutable_dispatch_arg_khr argument = argument_of(dispatch, index, &is_svm);
        TRY(is_svm ? clSetKernelArgSVMPointer(dispatch->kernel, index, argument.arg_value)
                   : clSetKernelArg(dispatch->kernel, index, argument.arg_size, argument.arg_value));
    }
    return OUTCOME_OK;
}

struct test_outcome new_dispatch(struct test_env env, struct dispatch *dispatch)
{
    *dispatch = (struct dispatch){ .number = 1001,
                                   .vector = { { DEFAULT_SHARED_WORDS, 0x10, 0x200, 0x3000 } },
                                   .range = { 3, { 5, 6, 7 }, { 4, 3, 2 }, { 2, 1, 1 } } };
    size_t widest = 0;
    struct answer item_sizes;
    TRY(dispatch_kernel(env, "report", &dispatch->kernel));
    TRY(clGetKernelWorkGroupInfo(dispatch->kernel, env.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof widest, &widest,
                                 NULL));
    TRY(record_answer(device_record(env.device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &item_sizes));
    if (widest < 2 || item_sizes.count == 0 || answer_element(item_sizes, 0) < 2)
        dispatch->range.local[0] = 1;
    TRY(new_output(env, MEMORY_BUFFER, &dispatch->out));
    TRY(new_input(env, MEMORY_BUFFER, 2001, &dispatch->in));
    return set_arguments(dispatch);
}

cl_int record_dispatch(struct recording to, const struct dispatch *dispatch)
{
    const struct range *range = &dispatch->range;
    return clCommandNDRangeKernelKHR(to.buffer, to.queue, to.properties, dispatch->kernel, range->dimensions,
                                     range->offset[0] ? range->offset : NULL, range->global,
                                     range->local[0] ? range->local : NULL, to.wait_count, to.wait_list, to.sync_point,
                                     to.handle);
}

static void expect_item(const struct dispatch *dispatch, size_t item, cl_uint runs, cl_uint words[WORDS])
{
    const struct range *range = &dispatch->range;
    const cl_uint *vector = dispatch->vector.s;
    words[RUNS] = runs;
    words[NUMBER] = dispatch->number;
    words[INPUT] = dispatch->in.word;
    words[FAR_INPUT] = dispatch->in.far_word;
    words[VECTOR] = vector[1] ^ vector[2] ^ vector[3];
    words[SHARED] = item == 0 ? runs * vector[0] * 1001 : 0;
    words[DIMENSIONS] = range->dimensions;
    for (cl_uint d = 0; d < 3; d++) {
        bool exists = d < range->dimensions;
        words[GLOBAL_ID + d] = exists ? (cl_uint)(range->offset[d] + item % range->global[d]) : 0;
        words[LOCAL_SIZE + d] = exists ? (cl_uint)range->local[d] : 1;
        item /= exists ? range->global[d] : 1;
    }
}

struct test_outcome dispatch_has_run(const struct dispatch *dispatch, cl_uint runs)
{
    static const cl_uint zeros[MOST_ITEMS][WORDS];
    cl_uint seen[MOST_ITEMS][WORDS];
    TRY(memory_read(&dispatch->out, 0, seen, sizeof seen));
    TRY(memory_write(&dispatch->out, 0, zeros, sizeof zeros));
    exchange_byte_order(dispatch->out.device, seen, sizeof(cl_uint), (size_t)MOST_ITEMS * WORDS);
    size_t item_count = runs ? 1 : 0;
    for (cl_uint d = 0; d < dispatch->range.dimensions; d++)
        item_count *= dispatch->range.global[d];
    size_t judged = dispatch->range.local[0] ? WORDS : LOCAL_SIZE;
    for (size_t item = 0; item < MOST_ITEMS; item++) {
        cl_uint expected[WORDS] = { 0 };
        if (item < item_count)
            expect_item(dispatch, item, runs, expected);
        for (size_t i = 0; i < judged; i++) {
            if (seen[item][i] != expected[i])
                return WRONG_BYTES(seen[item], expected, judged * sizeof *expected, "work-item %zu: %s is %u, not %u",
                                   item, word_names[i], seen[item][i], expected[i]);
        }
    }
    return OUTCOME_OK;
}

cl_mutable_dispatch_fields_khr updatable_fields(struct test_env env)
{
    return device_fact(env.device, CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR);
}

struct test_outcome record_updatable(struct test_env env, struct recording to, const struct dispatch *dispatch,
                                     cl_mutable_dispatch_fields_khr fields, cl_mutable_command_khr *command)
{
    const cl_command_properties_khr properties[] = { CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields, 0 };
    if (fields & ~updatable_fields(env))
        return SKIPPED("the device cannot update %s",
                       bits_text("cl_mutable_dispatch_fields_khr", fields & ~updatable_fields(env)));
    *command = NULL;
    to.properties = properties;
    to.handle = command;
    TRY(record_dispatch(to, dispatch));
    return *command ? OUTCOME_OK : WRONG("CL_SUCCESS, but no mutable_handle was stored");
}

cl_int update_commands(cl_command_buffer_khr buffer, const cl_mutable_dispatch_config_khr *configs, cl_uint count)
{
    cl_command_buffer_update_type_khr *types = scratch(count * sizeof *types);
    const void **pointers = scratch(count * sizeof *pointers);
    for (cl_uint i = 0; i < count; i++) {
        types[i] = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
        pointers[i] = &configs[i];
    }
    return clUpdateMutableCommandsKHR(buffer, count, types, pointers);
}

struct update *new_update(const struct dispatch *dispatch, cl_mutable_command_khr command)
{
    struct update *update = scratch(sizeof *update);
    update->result = *dispatch;
    update->config.command = command;
    update->config.work_dim = dispatch->range.dimensions;
    return update;
}

void update_argument(struct update *update, cl_uint index)
{
    bool is_svm;
    cl_mutable_dispatch_arg_khr argument = argument_of(&update->result, index, &is_svm);
    if (is_svm) {
        update->svm_arguments[update->config.num_svm_args++] = argument;
        update->config.arg_svm_list = update->svm_arguments;
    } else {
        update->arguments[update->config.num_args++] = argument;
        update->config.arg_list = update->arguments;
    }
}

void update_fields(struct update *update, cl_mutable_dispatch_fields_khr fields)
{
    struct range *range = &update->result.range;
    if (fields & CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR) {
        for (size_t d = 0; d < 3; d++)
            range->offset[d] += 10 * (d + 1);
        update->config.global_work_offset = range->offset;
    }
    /* Revision 0.9.0 allows no more work-groups than were recorded. */
    if (fields & CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR) {
        const size_t smaller[] = { 2, 2, 1 };
        memcpy(range->global, smaller, sizeof smaller);
        update->config.global_work_size = range->global;
    }
    if (fields & CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR)
        update->config.local_work_size = range->local;
    if (fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR) {
        update->result.number++;
        update_argument(update, ARGUMENT_NUMBER);
    }
}

struct test_outcome new_sampling(struct test_env env, bool takes_sampler, struct sampling *sampling)
{
    TRY(needs_images(&env));
    if (!lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT))
        return SKIPPED(NO_PLAIN_FORMAT);
    TRY(dispatch_kernel(env, takes_sampler ? "sample" : "sample_edge", &sampling->kernel));
    TRY(new_buffer(env, sizeof(cl_uint), &(cl_uint){ 0 }, &sampling->out));
    for (cl_uchar i = 0; i < 2; i++) {
        const cl_uchar pixel[PLAIN_PIXEL_SIZE] = { (cl_uchar)(FIRST_EDGE + i) };
        cl_int error = CL_SUCCESS;
        TRY(create_plain_row(env, CL_MEM_READ_ONLY, 1, &sampling->images[i]));
        TRY(write_pixels(env, sampling->images[i], NULL, 1, pixel));
        sampling->samplers[i] = clCreateSampler(env.context, CL_FALSE, i ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE,
                                                CL_FILTER_NEAREST, &error);
        TRY(error);
    }
    TRY(clSetKernelArg(sampling->kernel, 0, sizeof(cl_mem), &sampling->out));
    TRY(clSetKernelArg(sampling->kernel, 1, sizeof(cl_mem), &sampling->images[0]));
    if (takes_sampler)
        TRY(clSetKernelArg(sampling->kernel, 2, sizeof(cl_sampler), &sampling->samplers[0]));
    return outcome_of(clFinish(env.queue));
}

struct test_outcome replay_stores(struct test_env env, cl_command_buffer_khr buffer, cl_mem out, cl_uint word)
{
    cl_uint seen = ~word;
    TRY(replay(env, buffer));
    TRY(clEnqueueReadBuffer(env.queue, out, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL));
    exchange_byte_order(env.device, &seen, sizeof seen, 1);
    return seen == word ? OUTCOME_OK
                        : WRONG_BYTES(&seen, &word, sizeof word, "the kernel stored %u, not %u", seen, word);
}

cl_int record_one_item(struct recording to, cl_kernel kernel)
{
    return record_dispatch(to, &(struct dispatch){ kernel, .range = { 1, .global = { 1 } } });
}
