/* Tokens and helpers that device profiles and the faults built on them share. */
#ifndef FAULT_PROFILES_H
#define FAULT_PROFILES_H

#include "fault.h"

enum {
    PLATFORM_COMMAND_BUFFER_CAPABILITIES = 0x0908,
    DEVICE_KERNEL_CLOCK_CAPABILITIES = 0x1076,
    DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES = 0x129A,
    DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES = 0x12AB,
    DEVICE_COMMAND_BUFFER_SYNC_DEVICES = 0x12AC,
    DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9,
    DEVICE_SPIRV_EXTENSIONS = 0x12BA,
    DEVICE_SPIRV_CAPABILITIES = 0x12BB,
    COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE = 1 << 4,
};

static inline void add_feature(const char *name)
{
    remove_name(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, name);
    add_name(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, name, VERSION(3, 0, 0));
}

static inline void remove_feature(const char *name)
{
    remove_name(DEVICES, CL_DEVICE_OPENCL_C_FEATURES, name);
}

/* Sets the string and the number, on the platform, the devices or both. */
void claim_version(targets whose, unsigned major, unsigned minor);
/* In both lists of intermediate languages. The patch numbers are not 0, since no text fixes them. */
void give_spirv_up_to(unsigned last_minor);
/* Every limit that images have, as in a device without them. */
void zero_image_limits(void);

#endif
