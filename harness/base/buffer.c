#include "buffer.h"

#include "allocate.h"

#include <stdio.h>
#include <string.h>

static void reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->data && extra < buffer->capacity - buffer->size)
        return;
    size_t needed = buffer->size + extra + 1;
    buffer->capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
    buffer->data = reallocate(buffer->data, buffer->capacity, 1);
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, string, strlen(string));
}

void buffer_add_char(struct buffer *buffer, char character)
{
    buffer_add(buffer, &character, 1);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char usual[256]; /* saves formatting most texts twice */
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(usual, sizeof usual, format, measured);
    va_end(measured);
    if (length < 0)
        return;
    if ((size_t)length < sizeof usual) {
        buffer_add(buffer, usual, (size_t)length);
        return;
    }
    reserve(buffer, (size_t)length);
    vsnprintf(buffer->data + buffer->size, (size_t)length + 1, format, arguments);
    buffer->size += (size_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_add_item(struct buffer *buffer, const char *separator, const char *item)
{
    if (buffer->size)
        buffer_add_string(buffer, separator);
    buffer_add_string(buffer, item);
}

void buffer_drop_front(struct buffer *buffer, size_t size)
{
    if (!size)
        return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size + 1);
}

void buffer_clear(struct buffer *buffer)
{
    buffer_drop_front(buffer, buffer->size);
}

const char *buffer_string(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *buffer_take(struct buffer *buffer)
{
    char *data = buffer->data ? buffer->data : copy_string("");
    *buffer = (struct buffer){ 0 };
    return data;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}

char *format_string(const char *format, ...)
{
    struct buffer buffer = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return buffer_take(&buffer);
}
