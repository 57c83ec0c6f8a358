#include "call_copy.h"

#include "matching.h"
#include "values.h"

#include <string.h>

enum { LARGEST_COPIED_ARRAY = 256, LARGEST_DOUBTFUL_ARRAY = 4096 };

#ifdef __GNUC__
__attribute__((no_sanitize("address")))
#endif
void copy_unchecked(unsigned char *to, const volatile unsigned char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

static cl_ulong number_at(const void *array, size_t index, size_t size)
{
    unsigned char bytes[sizeof(cl_ulong)];
    copy_unchecked(bytes, (const unsigned char *)array + index * size, size);
    return value_number(bytes, size);
}

static const void *pointer_of(const struct copied_argument *argument)
{
    return (const void *)(uintptr_t)argument->value;
}

struct copying {
    struct call_copy *copy;
    struct call_data data;
    struct copied_argument *argument;
};

static void add(struct copying to, const void *elements, uint64_t count, size_t element_size, size_t most_bytes)
{
    size_t room = to.data.capacity - to.copy->data_size;
    size_t most = (room < most_bytes ? room : most_bytes) / element_size;
    size_t size = (count < most ? (size_t)count : most) * element_size;
    copy_unchecked(to.data.bytes + to.copy->data_size, elements, size);
    to.argument->is_cut |= count > most;
    to.argument->size += (uint32_t)size;
    to.copy->data_size += (uint32_t)size;
}

/* A length of 0 says that it ends with a NUL. */
static void add_string(struct copying to, const char *string, size_t length)
{
    size_t room = to.data.capacity - to.copy->data_size;
    size_t count = 0;
    while (count <= room && (!length || count < length) && number_at(string, count, 1))
        count++;
    add(to, string, count, 1, SIZE_MAX);
}

static void add_strings(struct copying to, const struct function *function, uint64_t count)
{
    const void *lengths = NULL;
    for (size_t i = 0; i < function->parameter_count; i++)
        if (strings_equal(function->parameters[i].name, "lengths"))
            lengths = pointer_of(&to.copy->arguments[i]);
    for (size_t i = 0; i < count && !to.argument->is_cut; i++) {
        const char *string = (const char *)(uintptr_t)number_at(pointer_of(to.argument), i, sizeof string);
        to.argument->is_cut = !string;
        if (string)
            add_string(to, string, lengths ? (size_t)number_at(lengths, i, sizeof(size_t)) : 0);
        if (!to.argument->is_cut)
            add(to, "", 1, 1, SIZE_MAX);
    }
}

bool property_list_end(cl_ulong name, size_t size, cl_ulong *end)
{
    *end = name == CL_DEVICE_PARTITION_BY_NAMES_EXT ? CL_ULONG_MAX >> (64 - 8 * size) : 0;
    return name == CL_DEVICE_PARTITION_BY_NAMES_EXT || name == CL_DEVICE_PARTITION_BY_COUNTS ||
           name == CL_DEVICE_PARTITION_BY_COUNTS_EXT || name == CL_MEM_DEVICE_HANDLE_LIST_KHR ||
           name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR || name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR;
}

/* With the terminator; or more than can be copied. */
static size_t property_count(const void *list, size_t size)
{
    size_t most = LARGEST_COPIED_ARRAY / size;
    size_t at = 0;
    for (cl_ulong name; at < most && (name = number_at(list, at, size)) != 0; at++) {
        cl_ulong end;
        bool is_list = property_list_end(name, size, &end);
        at++;
        while (is_list && at < most && number_at(list, at, size) != end)
            at++;
    }
    return at + 1;
}

/* A function that fills a list says with its last parameter how much there is. */
static uint64_t filled_count(const struct call_copy *copy, const struct function *function, uint64_t room)
{
    const struct parameter *last = &function->parameters[function->parameter_count - 1];
    const void *count = pointer_of(&copy->arguments[function->parameter_count - 1]);
    if (!count || last->extent != FIXED_COUNT || last->kind != KIND_NUMBER)
        return room;
    cl_ulong filled = number_at(count, 0, last->element_size);
    return filled < room ? filled : room;
}

static size_t most_bytes_of(const struct parameter *parameter, struct call_data data)
{
    if (!data.keeps_all)
        return LARGEST_COPIED_ARRAY;
    return parameter->is_output || strings_equal(parameter->name, "il") ? SIZE_MAX : LARGEST_DOUBTFUL_ARRAY;
}

static void copy_pointed_to(struct call_copy *copy, struct call_data data, size_t index)
{
    const struct function *function = &function_table[copy->function];
    const struct parameter *parameter = &function->parameters[index];
    struct copying to = { copy, data, &copy->arguments[index] };
    const void *pointer = pointer_of(to.argument);
    if (parameter->extent == BY_VALUE || !pointer)
        return;
    to.argument->is_copied = true;
    to.argument->offset = copy->data_size;

    uint64_t count = parameter->extent == COUNTED ? copy->arguments[parameter->count].value : parameter->count;
    if (parameter->extent == COUNTED && parameter->is_output)
        count = filled_count(copy, function, count);
    if (parameter->kind == KIND_PROPERTY)
        count = property_count(pointer, parameter->element_size);

    if (parameter->kind == KIND_CHARACTER)
        add_string(to, pointer, 0);
    else if (parameter->kind == KIND_STRING)
        add_strings(to, function, count);
    else
        add(to, pointer, count, parameter->element_size, most_bytes_of(parameter, data));
}

void copy_inputs(struct call_copy *copy, struct call_data data, const struct function *function,
                 const void *const *arguments)
{
    *copy = (struct call_copy){ .function = (uint32_t)(function - function_table) };
    const struct parameter *parameters = function->parameters;
    for (size_t i = 0; i < function->parameter_count; i++)
        copy->arguments[i].value =
            value_number(arguments[i], parameters[i].extent == BY_VALUE ? parameters[i].element_size : sizeof(void *));
    /* A long text must leave room for the outputs. */
    data.capacity -= 2 * sizeof(cl_ulong);
    for (size_t pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < function->parameter_count; i++)
            if (!parameters[i].is_output && (parameters[i].kind == KIND_STRING) == (pass == 1))
                copy_pointed_to(copy, data, i);
}

void copy_outputs(struct call_copy *copy, struct call_data data, const void *result, bool succeeded)
{
    const struct function *function = &function_table[copy->function];
    copy->result = result ? value_number(result, function->result.element_size) : 0;
    copy->has_returned = true;
    /* Backwards, since the short ones come last. */
    for (size_t i = function->parameter_count; i-- > 0;) {
        const struct parameter *parameter = &function->parameters[i];
        bool tells_of_failure =
            strings_equal(parameter->name, "errcode_ret") ||
            (strings_equal(parameter->name, "binary_status") && copy->arguments[parameter->count].value == 1);
        if (parameter->is_output && (succeeded || tells_of_failure))
            copy_pointed_to(copy, data, i);
    }
}

const struct copied_argument *copied_argument(const struct call_copy *copy, const char *glob)
{
    const struct function *function = &function_table[copy->function];
    for (size_t i = 0; i < function->parameter_count; i++)
        if (glob_matches(glob, function->parameters[i].name))
            return &copy->arguments[i];
    return NULL;
}

uint64_t copied_value(const struct call_copy *copy, const char *glob)
{
    const struct copied_argument *argument = copied_argument(copy, glob);
    return argument ? argument->value : 0;
}

bool copied_data(const struct call_copy *copy, struct call_data data, const char *glob, void *bytes, size_t size)
{
    const struct copied_argument *argument = copied_argument(copy, glob);
    bool is_there = argument && argument->is_copied && argument->size == size;
    if (is_there)
        memcpy(bytes, data.bytes + argument->offset, size);
    return is_there;
}
