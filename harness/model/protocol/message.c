#include "message.h"

#include <string.h>

enum { STRING_COUNT = 6, MAGIC = 0x434C4346 };

/* The strings follow, each with its NUL, and then the bytes. */
struct header {
    int64_t number;
    uint32_t magic;
    uint32_t kind;
    uint32_t origin;
    int32_t platform;
    int32_t device;
    uint32_t size;
    uint32_t lengths[STRING_COUNT];
};

void message_encode(struct buffer *out, const struct message *message)
{
    const char *strings[STRING_COUNT] = { message->name,   message->subject, message->expected,
                                          message->actual, message->source,  message->text };
    struct header header = { .number = message->number,
                             .magic = MAGIC,
                             .kind = message->kind,
                             .origin = message->origin,
                             .platform = message->place.platform,
                             .device = message->place.device,
                             .size = (uint32_t)message->size };
    for (size_t i = 0; i < STRING_COUNT; i++) {
        size_t length = strings[i] ? strlen(strings[i]) : 0;
        header.lengths[i] = (uint32_t)(length < LONGEST_MESSAGE_STRING ? length : LONGEST_MESSAGE_STRING);
    }
    buffer_add(out, &header, sizeof header);
    for (size_t i = 0; i < STRING_COUNT; i++) {
        buffer_add(out, strings[i], header.lengths[i]);
        buffer_add_char(out, '\0');
    }
    buffer_add(out, message->bytes, message->size);
}

enum decoding message_decode(const char *bytes, size_t size, struct message *message, size_t *used)
{
    struct header header;
    if (size < sizeof header)
        return DECODE_NEEDS_MORE;
    memcpy(&header, bytes, sizeof header);
    if (header.magic != MAGIC || header.kind > EVENT_DONE || header.origin > FROM_REQUIRE_OPTION ||
        header.size > LARGEST_MESSAGE_BYTES)
        return DECODE_CORRUPT;

    const char *strings[STRING_COUNT];
    size_t at = sizeof header;
    for (size_t i = 0; i < STRING_COUNT; i++) {
        if (header.lengths[i] > LONGEST_MESSAGE_STRING)
            return DECODE_CORRUPT;
        if (size - at <= header.lengths[i])
            return DECODE_NEEDS_MORE;
        strings[i] = bytes + at;
        at += header.lengths[i];
        if (bytes[at++] != '\0')
            return DECODE_CORRUPT;
    }
    if (size - at < header.size)
        return DECODE_NEEDS_MORE;

    *message = (struct message){ .kind = (enum message_kind)header.kind,
                                 .place = { header.platform, header.device },
                                 .origin = (enum finding_origin)header.origin,
                                 .number = header.number,
                                 .name = strings[0],
                                 .subject = strings[1],
                                 .expected = strings[2],
                                 .actual = strings[3],
                                 .source = strings[4],
                                 .text = strings[5],
                                 .bytes = bytes + at,
                                 .size = header.size };
    *used = at + header.size;
    return DECODED;
}

bool message_next(const struct buffer *encoded, size_t *at, struct message *message)
{
    size_t used = 0;
    bool decoded = message_decode(buffer_string(encoded) + *at, encoded->size - *at, message, &used) == DECODED;
    *at += used;
    return decoded;
}
