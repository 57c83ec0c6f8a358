/* A growing run of bytes, always followed by a NUL. A zeroed buffer is empty. */
#ifndef CLCONFORM_BUFFER_H
#define CLCONFORM_BUFFER_H

#include "clconform/common.h"

#include <stdarg.h>

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add_string(struct buffer *buffer, const char *string);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Adds the separator first, unless the buffer is empty. */
void buffer_add_item(struct buffer *buffer, const char *separator, const char *item);
void buffer_drop_front(struct buffer *buffer, size_t size);
void buffer_clear(struct buffer *buffer);
const char *buffer_string(const struct buffer *buffer); /* never NULL */
char *buffer_take(struct buffer *buffer);               /* the caller frees it; the buffer is empty again */
void buffer_free(struct buffer *buffer);

char *format_string(const char *format, ...) PRINTF_LIKE(1, 2); /* the caller frees it */

#endif
