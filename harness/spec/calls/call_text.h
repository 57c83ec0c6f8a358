/* A call as people read it: clCreateBuffer(context=context1, flags=CL_MEM_READ_WRITE, size=64, ...) = mem1 */
#ifndef CLCONFORM_CALL_TEXT_H
#define CLCONFORM_CALL_TEXT_H

#include "allocate.h"
#include "buffer.h"
#include "call_copy.h"
#include "clconform/registry.h"
#include "string_map.h"

/* Objects are numbered by kind as they first appear, so that the text is the same in every run. Zeroed, it is empty. */
struct object_names {
    struct string_map index_by_address;
    struct string_map counts;
    ARRAY_OF(char *) names;
    bool shows_addresses; /* of memory and callbacks, which are otherwise numbered too */
};
void object_names_free(struct object_names *names);

/* Appends one line of printable ASCII, without its end. Nothing about the copy is trusted. */
void describe_call_copy(struct buffer *out, const struct call_copy *copy, struct call_data data,
                        struct object_names *names);

/* As a string literal of C, without trigraphs. */
void add_quoted(struct buffer *out, const unsigned char *bytes, size_t size);
const char *noun_of(const char *type); /* "queue" for cl_command_queue; "pointer" for what is no object */
const struct token_group *group_of_property(const char *type, cl_ulong name);
/* For bytes of no known type. */
bool looks_like_address(uint64_t value);
bool looks_like_text(const unsigned char *bytes, size_t size, bool is_cut);

#endif
