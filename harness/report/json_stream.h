/* Writing a large JSON document piece by piece, since all of it as Jansson's values would take ten times its size. */
#ifndef CLCONFORM_JSON_STREAM_H
#define CLCONFORM_JSON_STREAM_H

#include "clconform/common.h"

#include <jansson.h>
#include <stdio.h>

struct json_stream {
    FILE *file;
    int depth;
    bool has_items; /* the innermost object or array */
};

/* `key` is NULL for an element of an array, or for the whole document. These take the reference. */
void json_stream_add(struct json_stream *stream, const char *key, json_t *value);
/* Writes the object's members, and leaves it open for more. */
void json_stream_open_object(struct json_stream *stream, json_t *object);

void json_stream_open_array(struct json_stream *stream, const char *key);
void json_stream_close(struct json_stream *stream, char bracket);

#endif
