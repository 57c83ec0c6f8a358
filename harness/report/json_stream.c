#include "json_stream.h"

#include <string.h>

/* A line end inside a string is escaped, so each one here is layout. */
static int write_indented(const char *bytes, size_t size, void *data)
{
    const struct json_stream *stream = data;
    for (const char *end; (end = memchr(bytes, '\n', size)) != NULL; bytes = end + 1) {
        size_t length = (size_t)(end + 1 - bytes);
        fwrite(bytes, 1, length, stream->file);
        fprintf(stream->file, "%*s", stream->depth, "");
        size -= length;
    }
    fwrite(bytes, 1, size, stream->file);
    return 0;
}

static void write_value(struct json_stream *stream, json_t *value)
{
    json_dump_callback(value, write_indented, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY);
    json_decref(value);
}

static void begin_item(struct json_stream *stream, const char *key)
{
    if (stream->depth)
        fprintf(stream->file, "%s\n%*s", stream->has_items ? "," : "", stream->depth, "");
    stream->has_items = true;
    if (key) {
        write_value(stream, json_string(key));
        fputs(": ", stream->file);
    }
}

static void open_bracket(struct json_stream *stream, const char *key, char bracket)
{
    begin_item(stream, key);
    fputc(bracket, stream->file);
    stream->depth++;
    stream->has_items = false;
}

void json_stream_add(struct json_stream *stream, const char *key, json_t *value)
{
    begin_item(stream, key);
    write_value(stream, value);
}

void json_stream_open_object(struct json_stream *stream, json_t *object)
{
    open_bracket(stream, NULL, '{');
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_stream_add(stream, json_object_iter_key(at), json_incref(json_object_iter_value(at)));
    json_decref(object);
}

void json_stream_open_array(struct json_stream *stream, const char *key)
{
    open_bracket(stream, key, '[');
}

void json_stream_close(struct json_stream *stream, char bracket)
{
    stream->depth--;
    if (stream->has_items)
        fprintf(stream->file, "\n%*s", stream->depth, "");
    fputc(bracket, stream->file);
    stream->has_items = true;
}
