/* Changes to lists of names, as strings and as cl_name_version arrays. */
#include <stdio.h>
#include <string.h>

#include "internal.h"

static char separator_of(const struct reply *reply)
{
    return reply->query == CL_DEVICE_BUILT_IN_KERNELS ? ';' : ' ';
}

static char *find_word(const struct reply *reply, const char *word)
{
    char *list = (char *)reply->bytes;
    size_t length = strlen(word);
    for (char *at = strstr(list, word); at && length > 0; at = strstr(at + 1, word)) {
        bool starts = at == list || at[-1] == separator_of(reply);
        if (starts && (at[length] == '\0' || at[length] == separator_of(reply)))
            return at;
    }
    return NULL;
}

bool reply_has_word(const struct reply *reply, const char *word)
{
    return find_word(reply, word) != NULL;
}

void reply_add_word(struct reply *reply, const char *word)
{
    size_t end = strlen((char *)reply->bytes);
    size_t start = end > 0 ? end + 1 : 0;
    size_t size = strlen(word) + 1;
    reply_resize(reply, start + size);
    reply->bytes[end] = (unsigned char)separator_of(reply);
    memcpy(reply->bytes + start, word, size);
}

const cl_name_version *reply_find_name(const struct reply *reply, const char *name)
{
    const cl_name_version *items = (const void *)reply->bytes;
    for (size_t i = 0; i < reply->size / sizeof *items; i++) {
        if (strncmp(items[i].name, name, sizeof items[i].name) == 0)
            return &items[i];
    }
    return NULL;
}

void reply_add_name(struct reply *reply, const char *name, cl_version version)
{
    cl_name_version item = { .version = version };
    snprintf(item.name, sizeof item.name, "%s", name);
    reply_resize(reply, reply->size + sizeof item);
    memcpy(reply->bytes + reply->size - sizeof item, &item, sizeof item);
}

static void cut(struct reply *reply, const void *from, size_t length)
{
    size_t start = (size_t)((const unsigned char *)from - reply->bytes);
    memmove(reply->bytes + start, reply->bytes + start + length, reply->size - start - length);
    reply_resize(reply, reply->size - length);
}

static void append_word(const struct change *change, struct reply *reply)
{
    reply_add_word(reply, change->bytes);
}

static void cut_word(const struct change *change, struct reply *reply)
{
    size_t length = strlen(change->bytes);
    for (const char *at; (at = find_word(reply, change->bytes));) {
        if (at != (const char *)reply->bytes)
            cut(reply, at - 1, length + 1);
        else
            cut(reply, at, at[length] ? length + 1 : length);
    }
}

static void append_name(const struct change *change, struct reply *reply)
{
    reply_add_name(reply, change->bytes, (cl_version)change->numbers[0]);
}

static void cut_name(const struct change *change, struct reply *reply)
{
    for (const cl_name_version *item; (item = reply_find_name(reply, change->bytes));)
        cut(reply, item, sizeof *item);
}

static void change_list(targets whose, cl_uint query, void (*edit)(const struct change *, struct reply *),
                        const char *name, cl_version version)
{
    change_add((struct change){ .whose = whose,
                                .query = query,
                                .edit = edit,
                                .bytes = name,
                                .size = strlen(name) + 1,
                                .numbers = { version } });
}

void add_word(targets whose, cl_uint query, const char *word)
{
    change_list(whose, query, append_word, word, 0);
}

void remove_word(targets whose, cl_uint query, const char *word)
{
    change_list(whose, query, cut_word, word, 0);
}

void add_name(targets whose, cl_uint query, const char *name, cl_version version)
{
    change_list(whose, query, append_name, name, version);
}

void remove_name(targets whose, cl_uint query, const char *name)
{
    change_list(whose, query, cut_name, name, 0);
}

void add_extension(targets whose, const char *name, cl_version revision)
{
    remove_extension(whose, name);
    add_word(whose & PLATFORM, CL_PLATFORM_EXTENSIONS, name);
    add_name(whose & PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, name, revision);
    add_word(whose & DEVICES, CL_DEVICE_EXTENSIONS, name);
    add_name(whose & DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, name, revision);
}

void remove_extension(targets whose, const char *name)
{
    remove_word(whose & PLATFORM, CL_PLATFORM_EXTENSIONS, name);
    remove_name(whose & PLATFORM, CL_PLATFORM_EXTENSIONS_WITH_VERSION, name);
    remove_word(whose & DEVICES, CL_DEVICE_EXTENSIONS, name);
    remove_name(whose & DEVICES, CL_DEVICE_EXTENSIONS_WITH_VERSION, name);
}
