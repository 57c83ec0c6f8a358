/* What the reference implementation and the stand-in for Vulkan agree on. */
#ifndef STAND_IN_IDENTITY_H
#define STAND_IN_IDENTITY_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STAND_IN_DEVICE_UUID "reference device"
#define STAND_IN_DRIVER_UUID "reference driver"
enum { STAND_IN_UUID_SIZE = 16 };

/* The mode that an exporter gives its memfd when it frees the memory. Only a fault looks at it. */
enum { FREED_MEMORY_MODE = 0400 };

static inline bool is_eventfd(int fd)
{
    char path[64];
    char target[64] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return readlink(path, target, sizeof target - 1) > 0 && strstr(target, "[eventfd]");
}

#endif
