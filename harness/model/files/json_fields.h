/* Taking typed fields out of parsed JSON. What remains of an object is then what the reader does not know. */
#ifndef CLCONFORM_JSON_FIELDS_H
#define CLCONFORM_JSON_FIELDS_H

#include "run.h"

/* An object, and the way to it for a message. */
struct fields {
    json_t *object;
    const struct fields *parent;
    const char *key; /* in the parent */
    size_t index;    /* in the array of that key; SIZE_MAX if there is none */
    char **error;    /* holds the first complaint */
};

void fields_complain(const struct fields *fields, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
void fields_require(const struct fields *fields, const char *key);

/* A field that is absent or null gives the fallback, and so does one of the wrong type, with a complaint. */
char *take_string(const struct fields *fields, const char *key, const char *fallback); /* the caller frees it */
bool take_flag(const struct fields *fields, const char *key, bool fallback);
size_t take_count(const struct fields *fields, const char *key, size_t fallback);
double take_seconds(const struct fields *fields, const char *key);
void take_strings(const struct fields *fields, const char *key, string_list *strings);
void take_text(const struct fields *fields, const char *key, struct buffer *text);
/* The position of the field's word among `count` words. */
int take_choice(const struct fields *fields, const char *key, const char *(*word)(int), int count, int fallback);
/* The same where a later release may add words, which give the fallback. */
int take_open_choice(const struct fields *fields, const char *key, const char *(*word)(int), int count, int fallback);
/* Replaces *object, if the field is there. */
void take_object(const struct fields *fields, const char *key, json_t **object);

/* Each calls `read` for the object, or for each object of the array. */
typedef void fields_reader(const struct fields *fields, void *data);
void take_nested(const struct fields *fields, const char *key, fields_reader *read, void *data);
void take_each(const struct fields *fields, const char *key, fields_reader *read, void *data);

void drop_field(const struct fields *fields, const char *key);
json_t *remaining_fields(const struct fields *fields); /* a new reference, or NULL if there are none */

#endif
