/* Small SPIR-V modules. Whatever they use, each is
   kernel void inv(global uint *words) { words[get_global_id(0)] = ~words[get_global_id(0)]; } */
#ifndef CLCONFORM_IL_MODULES_H
#define CLCONFORM_IL_MODULES_H

#include "testlib.h"

#define MODULE_KERNEL "inv"

enum module_use {
    USES_NOTHING,
    USES_NO_WRAP,
    USES_EXPECT_ASSUME,
    USES_BIT_INSTRUCTIONS,
    USES_NAMED_BARRIER, /* from SPIR-V 1.1 on, in a work-group of one sub-group */
    USES_LINKONCE,
    ONLY_LINKONCE, /* no kernel: only the function that USES_LINKONCE defines too */
};

struct module {
    cl_uint words[256];
    size_t count;
};

struct module assemble_inverter(cl_version version, bool has_64_bit_addresses, enum module_use use);

#endif
