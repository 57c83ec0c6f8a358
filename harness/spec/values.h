/* Answers as people read them. */
#ifndef CLCONFORM_VALUES_H
#define CLCONFORM_VALUES_H

#include "buffer.h"
#include "clconform/registry.h"

/* An unsigned number of 1, 2, 4 or 8 bytes, at any alignment. */
cl_ulong value_number(const void *bytes, size_t size);

/* Each appends to the buffer. What has no name is written in hexadecimal; `group` may be NULL. */
void describe_token(struct buffer *out, const struct token_group *group, cl_ulong value);
void describe_bits(struct buffer *out, const struct token_group *group, cl_ulong bits); /* "A | B | 0x400", or "0" */
void describe_version(struct buffer *out, cl_version version);                          /* "3.0.12" */
void describe_error(struct buffer *out, cl_int code);                                   /* the name, or the number */

/* One element of any type but a string or a string pointer. A handle is "NULL" or "a handle", never an address. */
void describe_element(struct buffer *out, const struct query *query, const void *element, size_t size);

/* A whole answer, its elements joined by ", ", or "none" for an empty array. It reads no byte past `size`, whatever
   they hold. The bytes of a VALUE_STRING_POINTER answer are the strings themselves, each followed by its NUL. Text
   from the driver is not escaped here. */
void describe_answer(struct buffer *out, const struct query *query, const void *bytes, size_t size);

/* "cpu", "gpu", "accelerator", "custom" or "unknown". */
const char *device_type_word(cl_device_type type);

/* The length of the name that the text begins with, if it is CL_SUCCESS or an error's; else 0. */
size_t error_name_length(const char *text);

#endif
