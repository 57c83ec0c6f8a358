/* Small SPIR-V modules. Whatever it uses, an inverter is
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
    cl_uint words[512];
    size_t count;
};

struct module assemble_inverter(cl_version version, bool has_64_bit_addresses, enum module_use use);

enum constant_type { CONSTANT_BOOL, CONSTANT_UCHAR, CONSTANT_USHORT, CONSTANT_UINT, CONSTANT_FLOAT, CONSTANT_ULONG };

enum { MOST_CONSTANTS = 8 };
struct specialization_constant {
    cl_uint id;
    enum constant_type type;
    cl_ulong default_bits;
};

/* Its kernel stores the bits of each constant in two words, the low one first. Booleans are 0 or 1. */
struct module assemble_constant_writer(cl_version version, bool has_64_bit_addresses,
                                       const struct specialization_constant *constants, size_t count);

struct name_list {
    const char *const *items;
    size_t count;
};

/* A copy of the module, in scratch memory, that also declares the extensions and imports the instruction sets. */
const cl_uint *with_declarations(const struct module *module, struct name_list extensions,
                                 struct name_list instruction_sets, size_t *size);

#endif
