/* Recording kernels, and mutable dispatch. Work-groups are uniform here, as on the driver below. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "command_buffers.h"

/* No query tells which arguments of a kernel are set. A new kernel may have the address of an old one. */
static struct setting {
    cl_kernel kernel;
    struct argument_notes notes;
} * settings;
static size_t setting_count;
static pthread_mutex_t settings_lock = PTHREAD_MUTEX_INITIALIZER;

/* Gives what was stored for the kernel, and replaces it unless `notes` is NULL. */
static struct argument_notes exchange_setting(cl_kernel kernel, const struct argument_notes *notes)
{
    pthread_mutex_lock(&settings_lock);
    size_t i = 0;
    while (i < setting_count && settings[i].kernel != kernel)
        i++;
    if (i == setting_count) {
        settings = layer_reallocate(settings, ++setting_count * sizeof *settings);
        settings[i] = (struct setting){ .kernel = kernel };
    }
    struct argument_notes former = settings[i].notes;
    settings[i].notes = notes ? *notes : former;
    pthread_mutex_unlock(&settings_lock);
    return former;
}

static cl_ulong bit(cl_uint index)
{
    return (cl_ulong)1 << index % 64;
}

/* An SVM argument has a size of 0. */
static void mark_as_set(struct argument_notes *notes, cl_uint index, size_t size, const void *value)
{
    bool is_null = !value || (size == sizeof(cl_mem) && memcmp(value, &(cl_mem){ NULL }, size) == 0);
    notes->set |= bit(index);
    if (index < MOST_ARGUMENTS)
        notes->null_sizes[index] = is_null ? size : 0;
}

static void note_new_kernel(struct api_call *call)
{
    call_below(call);
    exchange_setting(call->result, &(struct argument_notes){ 0 });
}

static void note_argument(struct api_call *call)
{
    cl_kernel kernel = ARGUMENT(call, cl_kernel, "kernel");
    call_below(call);
    if (call->error != CL_SUCCESS)
        return;
    struct argument_notes notes = exchange_setting(kernel, NULL);
    mark_as_set(&notes, ARGUMENT(call, cl_uint, "arg_index"),
                has_argument(call, "arg_size") ? ARGUMENT(call, size_t, "arg_size") : 0,
                ARGUMENT(call, const void *, "arg_value"));
    exchange_setting(kernel, &notes);
}

cl_kernel clone_of(const struct kernel_state *state)
{
    /* PoCL's clone gives a stale value to each argument that has none. */
    cl_kernel clone = driver.clCloneKernel(state->own, NULL);
    for (cl_uint index = 0; index < MOST_ARGUMENTS; index++) {
        if (state->arguments.null_sizes[index])
            driver.clSetKernelArg(clone, index, state->arguments.null_sizes[index], NULL);
    }
    return clone;
}

bool lacks_arguments(const recorded_command *command)
{
    cl_uint count = 0;
    if (command->kernel)
        driver.clGetKernelInfo(command->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    return command->state.arguments.set != bit(count) - 1;
}

/* It stands in for a look at the kernel's code. */
static bool prints(cl_kernel kernel)
{
    char name[64] = "";
    driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strstr(name, "print") != NULL;
}

static cl_int set_range(struct kernel_state *state, cl_device_id device, const size_t *offset, const size_t *global,
                        const size_t *local)
{
    size_t group_size = 1;
    for (cl_uint d = 0; d < state->dimensions; d++) {
        state->offset[d] = offset ? offset[d] : state->offset[d];
        state->global[d] = global ? global[d] : state->global[d];
        state->local[d] = local ? local[d] : state->local[d];
        if (state->offset[d] > SIZE_MAX - state->global[d])
            return CL_INVALID_GLOBAL_OFFSET;
        if (state->local[d] && state->global[d] % state->local[d])
            return CL_INVALID_WORK_GROUP_SIZE;
        group_size *= state->local[d];
    }
    return group_size > answer_of(NULL, device, CL_DEVICE_MAX_WORK_GROUP_SIZE) ? CL_INVALID_WORK_GROUP_SIZE
                                                                               : CL_SUCCESS;
}

static cl_int check_kernel(recorded_command *command, const cl_properties *properties, bool has_local_size)
{
    cl_command_buffer_khr buffer = command->buffer;
    cl_device_id device = buffer->devices[command->queue_index];
    cl_bitfield possible = answer_of(NULL, device, CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR);
    cl_bitfield values[2] = { possible, 0 };
    cl_context context = NULL;
    if (!command->kernel)
        return CL_INVALID_KERNEL;
    driver.clGetKernelInfo(command->kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL);
    if (context != buffer->context)
        return CL_INVALID_CONTEXT;
    if (command->state.dimensions < 1 || command->state.dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (read_properties(properties, (cl_properties[]){ CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, COMMAND_ASSERTS },
                        values, &command->properties) != CL_SUCCESS ||
        values[1] > 1 || ((values[1] || buffer->asserts) && !has_local_size))
        return CL_INVALID_VALUE;
    command->updatable = values[0];
    if ((command->updatable & ~possible) ||
        (prints(command->kernel) && !(answer_of(NULL, device, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR) &
                                      CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR)))
        return CL_INVALID_OPERATION;
    command->state.arguments = exchange_setting(command->kernel, NULL);
    bool may_lack =
        (command->updatable & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR) && buffer_has(buffer, MUTABLE_EXTENSION, 5);
    return lacks_arguments(command) && !may_lack ? CL_INVALID_KERNEL_ARGS : CL_SUCCESS;
}

static cl_int CL_API_CALL record_kernel(RECORD_PARAMETERS(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                                          const size_t *global, const size_t *local))
{
    recorded_command command = { CL_COMMAND_NDRANGE_KERNEL, .kernel = kernel,
                                 .state = { kernel, .dimensions = dimensions } };
    cl_int error = check_record_call(RECORD_CALL, &command);
    if (error == CL_SUCCESS)
        error = check_kernel(&command, properties, local != NULL);
    if (error == CL_SUCCESS)
        error = set_range(&command.state, buffer->devices[command.queue_index], offset, global, local);
    return error == CL_SUCCESS ? append_command(RECORD_CALL, &command) : error;
}

/* As of revision 0.9.2. */
struct dispatch_config {
    recorded_command *command;
    cl_uint argument_count;
    cl_uint svm_count;
    cl_uint info_count;
    cl_uint dimensions;
    const cl_mutable_dispatch_arg_khr *arguments;
    const cl_mutable_dispatch_arg_khr *svm_arguments;
    const cl_mutable_dispatch_exec_info_khr *infos;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
};

static cl_int check_config(cl_command_buffer_khr buffer, const struct dispatch_config *config)
{
    const recorded_command *command = config->command;
    if (!command || command->buffer != buffer)
        return CL_INVALID_MUTABLE_COMMAND_KHR;
    cl_bitfield changed = (config->offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
                          (config->global ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
                          (config->local ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
                          (config->argument_count || config->svm_count ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
                          (config->info_count ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
    if ((changed & ~command->updatable) || (config->dimensions && config->dimensions != command->state.dimensions) ||
        (!config->dimensions && does("update_refuses_work_dim_0")))
        return CL_INVALID_OPERATION;
    if (!config->arguments != !config->argument_count || !config->svm_arguments != !config->svm_count ||
        !config->infos != !config->info_count)
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

static cl_int apply_config(const struct dispatch_config *config)
{
    recorded_command *command = config->command;
    struct kernel_state *state = &command->state;
    cl_int error = set_range(state, command->buffer->devices[command->queue_index],
                             config->offset && does("update_ignores_offset") ? NULL : config->offset, config->global,
                             config->local && does("update_ignores_local_size") ? NULL : config->local);
    for (cl_uint i = 0; error == CL_SUCCESS && i < config->argument_count; i++) {
        const cl_mutable_dispatch_arg_khr *argument = &config->arguments[i];

        error = driver.clSetKernelArg(state->own, argument->arg_index, argument->arg_size, argument->arg_value);
        if (error == CL_SUCCESS && does("update_changes_the_kernel_object"))
            driver.clSetKernelArg(command->kernel, argument->arg_index, argument->arg_size, argument->arg_value);
        if (error == CL_SUCCESS)
            mark_as_set(&state->arguments, argument->arg_index, argument->arg_size, argument->arg_value);
    }
    for (cl_uint i = 0; error == CL_SUCCESS && i < config->svm_count; i++) {
        const cl_mutable_dispatch_arg_khr *argument = &config->svm_arguments[i];
        error = driver.clSetKernelArgSVMPointer(state->own, argument->arg_index, argument->arg_value);
        mark_as_set(&state->arguments, argument->arg_index, 0, NULL);
    }
    /* The device below reaches all SVM without being told. */
    for (cl_uint i = 0; error == CL_SUCCESS && i < config->info_count; i++) {
        cl_uint name = config->infos[i].param_name;
        if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS && name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
            error = CL_INVALID_VALUE;
    }
    return error;
}

/* Each configuration works on a new clone, so that a failure can bring back the old one. */
static cl_int apply_configs(cl_command_buffer_khr buffer, cl_uint count, const struct dispatch_config *const *configs)
{
    struct kernel_state *former = layer_reallocate(NULL, (count + 1) * sizeof *former);
    cl_int error = CL_SUCCESS;
    cl_uint begun = 0;
    while (begun < count && error == CL_SUCCESS && (error = check_config(buffer, configs[begun])) == CL_SUCCESS) {
        struct kernel_state *state = &configs[begun]->command->state;
        former[begun] = *state;
        state->own = clone_of(state);
        error = apply_config(configs[begun++]);
    }
    bool undoes = error != CL_SUCCESS && !does("failed_update_is_kept");
    while (begun-- > 0) {
        struct kernel_state *state = &configs[begun]->command->state;
        driver.clReleaseKernel(undoes ? state->own : former[begun].own);
        if (undoes)
            *state = former[begun];
    }
    free(former);
    return error;
}

static cl_int CL_API_CALL update(cl_command_buffer_khr buffer, cl_uint count, const cl_uint *types,
                                 const struct dispatch_config *const *configs)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (!buffer->is_finalized || !(buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR))
        return CL_INVALID_OPERATION;
    if (!types != !count || !configs != !count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (types[i] != 0 || !configs[i])
            return CL_INVALID_VALUE;
    }
    if (buffer->runs && !(buffer->flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) &&
        !buffer_has(buffer, BASE_EXTENSION, 8))
        undefined_behaviour("an update of a pending command buffer");
    return apply_configs(buffer, count, configs);
}

static cl_int CL_API_CALL command_info(cl_mutable_command_khr command, cl_uint query, size_t size, void *value,
                                       size_t *size_ret)
{
    if (!command)
        return CL_INVALID_MUTABLE_COMMAND_KHR;
    size_t range_size = command->state.dimensions * sizeof(size_t);
    const struct {
        cl_uint query;
        const void *answer;
        size_t size;
    } answers[] = {
        { CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR, &command->buffer->queues[command->queue_index],
          sizeof(cl_command_queue) },
        { CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR, &command->buffer, sizeof(cl_command_buffer_khr) },
        { CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, &command->type, sizeof command->type },
        { COMMAND_PROPERTIES_ARRAY, command->properties.items, command->properties.count * sizeof(cl_properties) },
        { CL_MUTABLE_DISPATCH_KERNEL_KHR, &command->kernel, sizeof(cl_kernel) },
        { CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, &command->state.dimensions, sizeof(cl_uint) },
        { CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR, command->state.offset, range_size },
        { CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, command->state.global, range_size },
        { CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, command->state.local, range_size },
    };
    for (size_t i = 0; i < COUNT(answers); i++) {
        if (answers[i].query == query)
            return give_answer(answers[i].answer, answers[i].size, size, value, size_ret);
    }
    return CL_INVALID_VALUE;
}

void install_recorded_kernels(void)
{
    intercept_calls("clCreateKernel", note_new_kernel);
    intercept_calls("clSetKernelArg", note_argument);
    intercept_calls("clSetKernelArgSVMPointer", note_argument);
    SUPPLY(clCommandNDRangeKernelKHR, record_kernel);
    SUPPLY(clUpdateMutableCommandsKHR, update);
    SUPPLY(clGetMutableCommandInfoKHR, command_info);
}
