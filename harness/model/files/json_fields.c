#include "json_fields.h"

#include "matching.h"

static void add_path(struct buffer *path, const struct fields *fields)
{
    if (!fields->parent)
        return;
    add_path(path, fields->parent);
    buffer_add_item(path, ".", fields->key);
    if (fields->index != SIZE_MAX)
        buffer_printf(path, "[%zu]", fields->index);
}

void fields_complain(const struct fields *fields, const char *key, const char *format, ...)
{
    if (*fields->error)
        return;
    struct buffer message = { 0 };
    add_path(&message, fields);
    buffer_add_item(&message, ".", key);
    buffer_add_char(&message, ' ');
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    *fields->error = buffer_take(&message);
}

void fields_require(const struct fields *fields, const char *key)
{
    const json_t *value = json_object_get(fields->object, key);
    if (!value || json_is_null(value))
        fields_complain(fields, key, "is missing");
}

void drop_field(const struct fields *fields, const char *key)
{
    json_object_del(fields->object, key);
}

json_t *remaining_fields(const struct fields *fields)
{
    return json_object_size(fields->object) ? json_incref(fields->object) : NULL;
}

#define TYPE(name) (1U << JSON_##name)

/* A new reference, or NULL. */
static json_t *take(const struct fields *fields, const char *key, unsigned types, const char *expected)
{
    json_t *value = json_incref(json_object_get(fields->object, key));
    if (!value)
        return NULL;
    drop_field(fields, key);
    if (types & 1U << json_typeof(value))
        return value;
    if (!json_is_null(value))
        fields_complain(fields, key, "is not %s", expected);
    json_decref(value);
    return NULL;
}

char *take_string(const struct fields *fields, const char *key, const char *fallback)
{
    json_t *value = take(fields, key, TYPE(STRING), "a string");
    const char *string = value ? json_string_value(value) : fallback;
    char *copy = string ? copy_string(string) : NULL;
    json_decref(value);
    return copy;
}

bool take_flag(const struct fields *fields, const char *key, bool fallback)
{
    json_t *value = take(fields, key, TYPE(TRUE) | TYPE(FALSE), "true or false");
    bool flag = value ? json_is_true(value) : fallback;
    json_decref(value);
    return flag;
}

static double take_number(const struct fields *fields, const char *key, double fallback)
{
    json_t *value = take(fields, key, TYPE(INTEGER) | TYPE(REAL), "a number");
    double number = value ? json_number_value(value) : fallback;
    json_decref(value);
    if (number >= 0 && number <= UINT32_MAX)
        return number;
    fields_complain(fields, key, "is not from 0 to %lu", (unsigned long)UINT32_MAX);
    return fallback;
}

size_t take_count(const struct fields *fields, const char *key, size_t fallback)
{
    /* Some tools write 12 back as 12.0. */
    double number = take_number(fields, key, (double)fallback);
    if (number != (double)(size_t)number)
        fields_complain(fields, key, "is not a whole number");
    return (size_t)number;
}

double take_seconds(const struct fields *fields, const char *key)
{
    return take_number(fields, key, 0);
}

void take_strings(const struct fields *fields, const char *key, string_list *strings)
{
    json_t *array = take(fields, key, TYPE(ARRAY), "an array");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *string = json_string_value(json_array_get(array, i));
        if (string)
            array_push(*strings, copy_string(string));
        else
            fields_complain(fields, key, "holds something that is not a string");
        json_array_set_new(array, i, json_null());
    }
    json_decref(array);
}

void take_text(const struct fields *fields, const char *key, struct buffer *text)
{
    char *string = take_string(fields, key, NULL);
    if (string)
        buffer_add_string(text, string);
    free(string);
}

int take_choice(const struct fields *fields, const char *key, const char *(*word)(int), int count, int fallback)
{
    char *given = take_string(fields, key, NULL);
    int choice = 0;
    while (given && choice < count && !strings_equal(given, word(choice)))
        choice++;
    if (choice == count) {
        struct buffer words = { 0 };
        for (int i = 0; i < count; i++)
            buffer_add_item(&words, ", ", word(i));
        fields_complain(fields, key, "is \"%.40s\", and not one of: %s", given, buffer_string(&words));
        buffer_free(&words);
    }
    bool found = given && choice < count;
    free(given);
    return found ? choice : fallback;
}

int take_open_choice(const struct fields *fields, const char *key, const char *(*word)(int), int count, int fallback)
{
    char *complaint = NULL;
    int choice =
        take_choice(&(struct fields){ .object = fields->object, .error = &complaint }, key, word, count, fallback);
    free(complaint);
    return choice;
}

void take_object(const struct fields *fields, const char *key, json_t **object)
{
    json_t *value = take(fields, key, TYPE(OBJECT), "an object");
    if (!value)
        return;
    json_decref(*object);
    *object = value;
}

void take_nested(const struct fields *fields, const char *key, fields_reader *read, void *data)
{
    json_t *object = take(fields, key, TYPE(OBJECT), "an object");
    if (object)
        read(&(struct fields){ object, fields, key, SIZE_MAX, fields->error }, data);
    json_decref(object);
}

void take_each(const struct fields *fields, const char *key, fields_reader *read, void *data)
{
    json_t *array = take(fields, key, TYPE(ARRAY), "an array");
    for (size_t i = 0; i < json_array_size(array) && !*fields->error; i++) {
        json_t *item = json_array_get(array, i);
        if (json_is_object(item))
            read(&(struct fields){ item, fields, key, i, fields->error }, data);
        else
            fields_complain(fields, key, "holds something that is not an object");
        json_array_set_new(array, i, json_null()); /* so that its memory serves for what is read next */
    }
    json_decref(array);
}
