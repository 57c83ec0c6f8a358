#include "nested_arguments.h"

#include "matching.h"
#include "notes.h"
#include "values.h"

/* A test of an error may state more than it passes. */
enum { MOST_ITEMS = 16, LARGEST_VALUE = 256 };

/* Copies as much as there is room for, and notes that. */
static size_t follow(const void *pointer, size_t count, size_t item_size, void *copy, size_t room)
{
    count = !pointer ? 0 : count < room / item_size ? count : room / item_size;
    copy_unchecked(copy, pointer, count * item_size);
    if (pointer)
        NOTE(NOTE_POINTED_TO, .address = pointer, .bytes = copy, .byte_count = count * item_size);
    return count;
}

static void follow_value(const void *pointer, size_t size)
{
    unsigned char bytes[LARGEST_VALUE];
    follow(pointer, size, 1, bytes, sizeof bytes);
}

static void follow_update(const void *pointer)
{
    cl_mutable_dispatch_config_khr config;
    cl_mutable_dispatch_arg_khr arguments[MOST_ITEMS];
    cl_mutable_dispatch_exec_info_khr infos[MOST_ITEMS];
    if (!follow(pointer, 1, sizeof config, &config, sizeof config))
        return;
    follow(config.arg_svm_list, config.num_svm_args, sizeof *arguments, arguments, sizeof arguments);
    size_t count = follow(config.arg_list, config.num_args, sizeof *arguments, arguments, sizeof arguments);
    for (size_t i = 0; i < count; i++)
        follow_value(arguments[i].arg_value, arguments[i].arg_size);
    count = follow(config.exec_info_list, config.num_exec_infos, sizeof *infos, infos, sizeof infos);
    for (size_t i = 0; i < count; i++)
        follow_value(infos[i].param_value, infos[i].param_value_size);
    /* With a work_dim of 0, only the recorded command says how long these are. */
    const size_t *ranges[] = { config.global_work_offset, config.global_work_size, config.local_work_size };
    for (size_t i = 0; i < ARRAY_COUNT(ranges); i++)
        follow_value(ranges[i], (config.work_dim ? config.work_dim : 3) * sizeof(size_t));
}

void note_nested_arguments(const struct call_copy *call, struct call_data data)
{
    const char *name = function_table[call->function].name;
    if (strings_equal(name, "clEnqueueNativeKernel"))
        follow_value((const void *)(uintptr_t)copied_value(call, "args_mem_loc"),
                     (size_t)copied_value(call, "num_mem_objects") * sizeof(void *));
    const struct copied_argument *configs =
        strings_equal(name, "clUpdateMutableCommandsKHR") ? copied_argument(call, "configs") : NULL;
    for (size_t at = 0; configs && at + sizeof(void *) <= configs->size; at += sizeof(void *))
        follow_update((const void *)(uintptr_t)value_number(data.bytes + configs->offset + at, sizeof(void *)));
}
