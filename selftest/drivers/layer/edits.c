/* Changes to a whole answer. */
#include <string.h>

#include "internal.h"

void reply_resize(struct reply *reply, size_t size)
{
    size_t kept = size < reply->size ? size : reply->size;
    reply->bytes = layer_reallocate(reply->bytes, size + 1);
    memset(reply->bytes + kept, 0, size + 1 - kept);
    reply->size = size;
}

void reply_set(struct reply *reply, const void *bytes, size_t size)
{
    reply_resize(reply, size);
    memcpy(reply->bytes, bytes, size);
    reply->error = CL_SUCCESS;
}

static void replace(const struct change *change, struct reply *reply)
{
    reply_set(reply, change->bytes, change->size);
}

void set_bytes(targets whose, cl_uint query, const void *bytes, size_t size)
{
    change_add((struct change){ .whose = whose, .query = query, .edit = replace, .bytes = bytes, .size = size });
}

void set_uint(targets whose, cl_uint query, cl_uint value)
{
    set_bytes(whose, query, &value, sizeof value);
}

void set_ulong(targets whose, cl_uint query, cl_ulong value)
{
    set_bytes(whose, query, &value, sizeof value);
}

void set_size(targets whose, cl_uint query, size_t value)
{
    set_bytes(whose, query, &value, sizeof value);
}

void set_string(targets whose, cl_uint query, const char *value)
{
    set_bytes(whose, query, value, strlen(value) + 1);
}

void set_empty(targets whose, cl_uint query)
{
    set_bytes(whose, query, "", 0);
}

static void set_and_clear(const struct change *change, struct reply *reply)
{
    cl_bitfield bits;
    if (reply->size != sizeof bits)
        return;
    memcpy(&bits, reply->bytes, sizeof bits);
    bits = (bits | change->numbers[0]) & ~change->numbers[1];
    memcpy(reply->bytes, &bits, sizeof bits);
}

void change_bits(targets whose, cl_uint query, cl_bitfield set, cl_bitfield clear)
{
    change_add((struct change){ .whose = whose, .query = query, .edit = set_and_clear, .numbers = { set, clear } });
}

static void increase(const struct change *change, struct reply *reply)
{
    if (reply->size >= sizeof(cl_ulong))
        ((cl_ulong *)(void *)reply->bytes)[reply->size / sizeof(cl_ulong) - 1] += change->numbers[0];
    else if (reply->size == sizeof(cl_uint))
        *(cl_uint *)(void *)reply->bytes += (cl_uint)change->numbers[0];
}

void add_to(targets whose, cl_uint query, cl_long amount)
{
    change_add((struct change){ .whose = whose, .query = query, .edit = increase, .numbers = { (cl_ulong)amount } });
}

static void change_size(const struct change *change, struct reply *reply)
{
    reply_resize(reply, change->size);
}

void resize(targets whose, cl_uint query, size_t size)
{
    change_add((struct change){ .whose = whose, .query = query, .edit = change_size, .size = size });
}

static void fail(const struct change *change, struct reply *reply)
{
    reply_resize(reply, 0);
    memcpy(&reply->error, change->bytes, sizeof reply->error);
}

void refuse_with(targets whose, cl_uint query, cl_int error)
{
    change_add((struct change){ .whose = whose, .query = query, .edit = fail, .bytes = &error, .size = sizeof error });
}

void refuse(targets whose, cl_uint query)
{
    refuse_with(whose, query, CL_INVALID_VALUE);
}

static void call_custom(const struct change *change, struct reply *reply)
{
    change->custom(reply);
}

void edit_reply(targets whose, cl_uint query, void (*edit)(struct reply *reply))
{
    change_add((struct change){ .whose = whose, .query = query, .edit = call_custom, .custom = edit });
}
