#include "c_updates.h"

#include "c_data.h"
#include "values.h"

#include <string.h>

const char *c_bytes(struct c_program *program, size_t index, const unsigned char *bytes, size_t size, uint64_t room)
{
    struct buffer objects = { 0 };
    size_t at = 0;
    for (const char *object; at + sizeof(void *) <= size &&
                             (object = c_object(program, value_number(bytes + at, sizeof(void *)), index)) != NULL;
         at += sizeof(void *))
        buffer_add_item(&objects, ", ", object);
    const char *list = c_keep(program, &objects);
    if (size && at == size)
        return c_string(program, size == sizeof(void *) ? "&(void *){ %s }" : "(void *[]){ %s }", list);
    if (size == sizeof(cl_uchar) || size == sizeof(cl_ushort) || size == sizeof(cl_uint) || size == sizeof(cl_ulong))
        return c_string(program, "&(cl_%s){ %s }",
                        size == sizeof(cl_uchar)    ? "uchar"
                        : size == sizeof(cl_ushort) ? "ushort"
                        : size == sizeof(cl_uint)   ? "uint"
                                                    : "ulong",
                        c_number(program, value_number(bytes, size)));
    const char *name = c_new_name(program, "bytes");
    c_line(program, "unsigned char *%s = calloc(%s, 1);", name,
           c_number(program, (room < INT32_MAX ? room : size) + !room));
    c_fill(program, name, bytes, size, true);
    return name;
}

static const struct note *target_of(struct c_program *program, size_t index, const void *pointer)
{
    return pointed_to(&program->symptoms->recording->notes, index, (uintptr_t)pointer);
}

/* An argument and an item of execution information are laid out alike. */
static const char *item_list(struct c_program *program, size_t index, const void *pointer, const char *field)
{
    const struct note *list = target_of(program, index, pointer);
    struct buffer items = { 0 };
    cl_mutable_dispatch_arg_khr item;
    for (size_t at = 0; list && at + sizeof item <= list->bytes.size; at += sizeof item) {
        memcpy(&item, list->bytes.data + at, sizeof item);
        const struct note *value = strstr(field, "svm") ? NULL : target_of(program, index, item.arg_value);
        const char *text = value ? c_bytes(program, index, note_data(value).bytes, value->bytes.size, item.arg_size)
                                 : c_object(program, (uintptr_t)item.arg_value, index);
        const char *name = strstr(field, "info")
                               ? c_token(program, registry_tokens("cl_kernel_exec_info"), item.arg_index)
                               : c_number(program, item.arg_index);
        buffer_add_item(
            &items, ", ",
            c_string(program, "{ %s, %s, %s }", name, c_number(program, item.arg_size), text ? text : "NULL"));
    }
    buffer_add_string(&items, items.size ? "" : "{ 0 }");
    const char *values = c_keep(program, &items);
    return list ? c_string(program, ", .%s = (struct update_item[]){ %s }", field, values) : "";
}

static const char *range(struct c_program *program, size_t index, const size_t *pointer, const char *field)
{
    const struct note *sizes = target_of(program, index, pointer);
    struct buffer items = { 0 };
    for (size_t at = 0; sizes && at + sizeof(size_t) <= sizes->bytes.size; at += sizeof(size_t))
        buffer_add_item(&items, ", ", c_number(program, value_number(sizes->bytes.data + at, sizeof(size_t))));
    const char *values = c_keep(program, &items);
    return sizes ? c_string(program, ", .%s = (size_t[]){ %s }", field, values) : "";
}

static const char *count(struct c_program *program, cl_uint value, const char *field)
{
    return value ? c_string(program, ", .%s = %s", field, c_number(program, value)) : "";
}

const char *c_update(struct c_program *program, size_t index, uint64_t address)
{
    cl_mutable_dispatch_config_khr config;
    const struct note *note = pointed_to(&program->symptoms->recording->notes, index, address);
    if (!note || note->bytes.size != sizeof config)
        return "NULL";
    memcpy(&config, note->bytes.data, sizeof config);
    const char *command = c_object(program, (uintptr_t)config.command, index);
    struct buffer fields = { 0 };
    buffer_add_string(&fields, command ? command : "NULL");
    buffer_add_string(&fields, count(program, config.num_args, "num_args"));
    buffer_add_string(&fields, count(program, config.num_svm_args, "num_svm_args"));
    buffer_add_string(&fields, count(program, config.num_exec_infos, "num_exec_infos"));
    buffer_add_string(&fields, count(program, config.work_dim, "work_dim"));
    buffer_add_string(&fields, item_list(program, index, config.arg_list, "arg_list"));
    buffer_add_string(&fields, item_list(program, index, config.arg_svm_list, "arg_svm_list"));
    buffer_add_string(&fields, item_list(program, index, config.exec_info_list, "exec_info_list"));
    buffer_add_string(&fields, range(program, index, config.global_work_offset, "global_work_offset"));
    buffer_add_string(&fields, range(program, index, config.global_work_size, "global_work_size"));
    buffer_add_string(&fields, range(program, index, config.local_work_size, "local_work_size"));
    const char *name = c_new_name(program, "update");
    c_line(program, "struct update %s = { %s };", name, c_keep(program, &fields));
    return c_string(program, "&%s", name);
}
