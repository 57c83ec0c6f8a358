/* A call that a capture can hold. It has no pointer, so it can travel in a message or lie in the trail. */
#ifndef CLCONFORM_CAPTURED_CALL_H
#define CLCONFORM_CAPTURED_CALL_H

#include "message.h"

enum captured_function {
    CALL_NONE,
    CALL_PLATFORM_IDS,
    CALL_DEVICE_IDS,
    CALL_PLATFORM_INFO,
    CALL_DEVICE_INFO,
    CALL_ADDRESS,
    CALL_ADDRESS_FOR_PLATFORM,
    CALL_EXIT,
    CALL_FUNCTION_COUNT,
};

/* How the outputs were passed. For a list of handles, room and size count entries; for a query, bytes. */
struct manner {
    uint64_t room;
    uint8_t no_value;
    uint8_t no_size;
};

struct captured_call {
    uint32_t function;
    struct place place; /* of the handle that it was made on; NOWHERE twice for NULL, or for none */
    uint64_t number;    /* the query, or the device type */
    char name[96];      /* the function whose address was asked for */
    struct manner manner;
};

#endif
