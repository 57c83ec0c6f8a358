#include "modules.h"

#include <string.h>

/* The numbers of the SPIR-V specification. */
enum opcode {
    OP_EXTENSION = 10,
    OP_EXT_INST_IMPORT = 11,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_COMPOSITE_EXTRACT = 81,
    OP_U_CONVERT = 113,
    OP_BITCAST = 124,
    OP_I_SUB = 130,
    OP_SELECT = 169,
    OP_U_LESS_THAN = 176,
    OP_SHIFT_RIGHT_LOGICAL = 194,
    OP_NOT = 200,
    OP_BIT_REVERSE = 204,
    OP_LABEL = 248,
    OP_RETURN = 253,
    OP_RETURN_VALUE = 254,
    OP_TYPE_NAMED_BARRIER = 327,
    OP_NAMED_BARRIER_INITIALIZE = 328,
    OP_MEMORY_NAMED_BARRIER = 329,
    OP_ASSUME_TRUE = 5630,
    OP_EXPECT = 5631,
};
enum { CAPABILITY_ADDRESSES = 4, CAPABILITY_LINKAGE = 5, CAPABILITY_KERNEL = 6, CAPABILITY_INT64 = 11 };
enum { CAPABILITY_INT16 = 22, CAPABILITY_INT8 = 39, DECORATION_SPEC_ID = 1 };
enum { CAPABILITY_NAMED_BARRIER = 59, CAPABILITY_EXPECT_ASSUME = 5629, CAPABILITY_BIT_INSTRUCTIONS = 6025 };
enum { PHYSICAL_32 = 1, PHYSICAL_64 = 2, MEMORY_MODEL_OPENCL = 2, EXECUTION_MODEL_KERNEL = 6 };
enum { STORAGE_INPUT = 1, STORAGE_CROSS_WORKGROUP = 5 };
enum { DECORATION_BUILT_IN = 11, DECORATION_CONSTANT = 22, GLOBAL_INVOCATION_ID = 28 };
enum {
    DECORATION_LINKAGE = 41,
    LINK_ONCE_ODR = 2,
    DECORATION_NO_SIGNED_WRAP = 4469,
    DECORATION_NO_UNSIGNED_WRAP = 4470
};
enum { SCOPE_WORKGROUP = 2, SEQUENTIALLY_CONSISTENT = 0x10, WORKGROUP_MEMORY = 0x100 };
#define SPIRV_MAGIC 0x07230203U

enum id {
    ID_UINT = 1,
    ID_ULONG,
    ID_VOID,
    ID_IDS_TYPE,
    ID_IDS_POINTER,
    ID_WORD_POINTER,
    ID_KERNEL_TYPE,
    ID_GLOBAL_IDS,
    ID_KERNEL,
    ID_WORDS,
    ID_START,
    ID_IDS,
    ID_INDEX,
    ID_ADDRESS,
    ID_OLD,
    ID_NEW,
    ID_ALL_ONES,
    ID_ONE,
    ID_WORKGROUP,
    ID_SEMANTICS,
    ID_OTHER_TYPE,
    ID_FIRST_STEP,
    ID_SECOND_STEP,
    ID_FUNCTION,
    ID_FUNCTION_START,
    ID_ARGUMENT,
    ID_RESULT,
    ID_BOUND,
};

static void add_instruction(struct module *module, const cl_uint *words, size_t count)
{
    memcpy(module->words + module->count, words, count * sizeof *words);
    module->words[module->count] |= (cl_uint)count << 16;
    module->count += count;
}

#define ADD(...) \
    add_instruction(module, (const cl_uint[]){ __VA_ARGS__ }, ARRAY_COUNT(((const cl_uint[]){ __VA_ARGS__ })))

#define SHORT_NAME(name) (cl_uint)((name)[0] | (name)[1] << 8 | (name)[2] << 16)

static const struct {
    cl_uint capability;
    const char *extension;
} needs[] = {
    [USES_NO_WRAP] = { 0, "SPV_KHR_no_integer_wrap_decoration" },
    [USES_EXPECT_ASSUME] = { CAPABILITY_EXPECT_ASSUME, "SPV_KHR_expect_assume" },
    [USES_BIT_INSTRUCTIONS] = { CAPABILITY_BIT_INSTRUCTIONS, "SPV_KHR_bit_instructions" },
    [USES_NAMED_BARRIER] = { CAPABILITY_NAMED_BARRIER, NULL },
    [USES_LINKONCE] = { CAPABILITY_LINKAGE, "SPV_KHR_linkonce_odr" },
    [ONLY_LINKONCE] = { CAPABILITY_LINKAGE, "SPV_KHR_linkonce_odr" },
};

/* Stores an instruction that ends in a name, in zeroed words, and gives their number. An `id` of 0 is left out. */
static size_t put_named(cl_uint *words, cl_uint opcode, cl_uint id, const char *name)
{
    size_t start = id ? 2 : 1;
    size_t count = start + 1 + strlen(name) / 4;
    words[0] = (cl_uint)count << 16 | opcode;
    words[1] = id;
    for (size_t i = 0; name[i]; i++)
        words[start + i / 4] |= (cl_uint)(unsigned char)name[i] << 8 * (i % 4);
    return count;
}

static void add_head(struct module *module, bool wide, enum module_use use)
{
    ADD(OP_CAPABILITY, CAPABILITY_ADDRESSES);
    ADD(OP_CAPABILITY, CAPABILITY_KERNEL);
    if (wide)
        ADD(OP_CAPABILITY, CAPABILITY_INT64);
    if (needs[use].capability)
        ADD(OP_CAPABILITY, needs[use].capability);
    if (needs[use].extension)
        module->count += put_named(module->words + module->count, OP_EXTENSION, 0, needs[use].extension);
    ADD(OP_MEMORY_MODEL, wide ? PHYSICAL_64 : PHYSICAL_32, MEMORY_MODEL_OPENCL);
    if (use != ONLY_LINKONCE) {
        ADD(OP_ENTRY_POINT, EXECUTION_MODEL_KERNEL, ID_KERNEL, SHORT_NAME(MODULE_KERNEL), ID_GLOBAL_IDS);
        ADD(OP_DECORATE, ID_GLOBAL_IDS, DECORATION_BUILT_IN, GLOBAL_INVOCATION_ID);
        ADD(OP_DECORATE, ID_GLOBAL_IDS, DECORATION_CONSTANT);
    }
    if (use == USES_NO_WRAP) {
        ADD(OP_DECORATE, ID_NEW, DECORATION_NO_SIGNED_WRAP);
        ADD(OP_DECORATE, ID_NEW, DECORATION_NO_UNSIGNED_WRAP);
    }
    if (use == USES_LINKONCE || use == ONLY_LINKONCE)
        ADD(OP_DECORATE, ID_FUNCTION, DECORATION_LINKAGE, SHORT_NAME("not"), LINK_ONCE_ODR);
}

static void add_declarations(struct module *module, bool wide, enum module_use use)
{
    ADD(OP_TYPE_INT, ID_UINT, 32, 0);
    if (wide)
        ADD(OP_TYPE_INT, ID_ULONG, 64, 0);
    ADD(OP_TYPE_VOID, ID_VOID);
    ADD(OP_TYPE_VECTOR, ID_IDS_TYPE, wide ? ID_ULONG : ID_UINT, 3);
    ADD(OP_TYPE_POINTER, ID_IDS_POINTER, STORAGE_INPUT, ID_IDS_TYPE);
    ADD(OP_TYPE_POINTER, ID_WORD_POINTER, STORAGE_CROSS_WORKGROUP, ID_UINT);
    ADD(OP_TYPE_FUNCTION, ID_KERNEL_TYPE, ID_VOID, ID_WORD_POINTER);
    if (use != ONLY_LINKONCE)
        ADD(OP_VARIABLE, ID_IDS_POINTER, ID_GLOBAL_IDS, STORAGE_INPUT);
    if (use == USES_NO_WRAP || use == USES_EXPECT_ASSUME)
        ADD(OP_CONSTANT, ID_UINT, ID_ALL_ONES, 0xFFFFFFFFU);
    if (use == USES_EXPECT_ASSUME)
        ADD(OP_TYPE_BOOL, ID_OTHER_TYPE);
    if (use == USES_NAMED_BARRIER) {
        ADD(OP_TYPE_NAMED_BARRIER, ID_OTHER_TYPE);
        ADD(OP_CONSTANT, ID_UINT, ID_ONE, 1);
        ADD(OP_CONSTANT, ID_UINT, ID_WORKGROUP, SCOPE_WORKGROUP);
        ADD(OP_CONSTANT, ID_UINT, ID_SEMANTICS, SEQUENTIALLY_CONSISTENT | WORKGROUP_MEMORY);
    }
    if (use == USES_LINKONCE || use == ONLY_LINKONCE) {
        ADD(OP_TYPE_FUNCTION, ID_OTHER_TYPE, ID_UINT, ID_UINT);
        ADD(OP_FUNCTION, ID_UINT, ID_FUNCTION, 0, ID_OTHER_TYPE);
        ADD(OP_FUNCTION_PARAMETER, ID_UINT, ID_ARGUMENT);
        ADD(OP_LABEL, ID_FUNCTION_START);
        ADD(OP_NOT, ID_UINT, ID_RESULT, ID_ARGUMENT);
        ADD(OP_RETURN_VALUE, ID_RESULT);
        ADD(OP_FUNCTION_END);
    }
}

/* Makes ID_NEW of ID_OLD, which is positive as a signed number too. */
static void add_inversion(struct module *module, enum module_use use)
{
    switch (use) {
    case USES_NO_WRAP:
        ADD(OP_I_SUB, ID_UINT, ID_NEW, ID_ALL_ONES, ID_OLD);
        break;
    case USES_EXPECT_ASSUME: /* the assumption holds, and the expectation does not */
        ADD(OP_U_LESS_THAN, ID_OTHER_TYPE, ID_FIRST_STEP, ID_OLD, ID_ALL_ONES);
        ADD(OP_ASSUME_TRUE, ID_FIRST_STEP);
        ADD(OP_EXPECT, ID_UINT, ID_SECOND_STEP, ID_OLD, ID_ALL_ONES);
        ADD(OP_NOT, ID_UINT, ID_NEW, ID_SECOND_STEP);
        break;
    case USES_BIT_INSTRUCTIONS:
        ADD(OP_BIT_REVERSE, ID_UINT, ID_FIRST_STEP, ID_OLD);
        ADD(OP_NOT, ID_UINT, ID_SECOND_STEP, ID_FIRST_STEP);
        ADD(OP_BIT_REVERSE, ID_UINT, ID_NEW, ID_SECOND_STEP);
        break;
    case USES_NAMED_BARRIER:
        ADD(OP_NAMED_BARRIER_INITIALIZE, ID_OTHER_TYPE, ID_FIRST_STEP, ID_ONE);
        ADD(OP_MEMORY_NAMED_BARRIER, ID_FIRST_STEP, ID_WORKGROUP, ID_SEMANTICS);
        ADD(OP_NOT, ID_UINT, ID_NEW, ID_OLD);
        break;
    case USES_LINKONCE:
        ADD(OP_FUNCTION_CALL, ID_UINT, ID_NEW, ID_FUNCTION, ID_OLD);
        break;
    default:
        ADD(OP_NOT, ID_UINT, ID_NEW, ID_OLD);
    }
}

static void add_kernel(struct module *module, bool wide, enum module_use use)
{
    ADD(OP_FUNCTION, ID_VOID, ID_KERNEL, 0, ID_KERNEL_TYPE);
    ADD(OP_FUNCTION_PARAMETER, ID_WORD_POINTER, ID_WORDS);
    ADD(OP_LABEL, ID_START);
    ADD(OP_LOAD, ID_IDS_TYPE, ID_IDS, ID_GLOBAL_IDS);
    ADD(OP_COMPOSITE_EXTRACT, wide ? ID_ULONG : ID_UINT, ID_INDEX, ID_IDS, 0);
    ADD(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, ID_WORD_POINTER, ID_ADDRESS, ID_WORDS, ID_INDEX);
    ADD(OP_LOAD, ID_UINT, ID_OLD, ID_ADDRESS);
    add_inversion(module, use);
    ADD(OP_STORE, ID_ADDRESS, ID_NEW);
    ADD(OP_RETURN);
    ADD(OP_FUNCTION_END);
}

enum { BOUND_AT = 3, HEADER_WORDS = 5 };

static struct module empty_module(cl_version version)
{
    return (struct module){
        { SPIRV_MAGIC, CL_VERSION_MAJOR(version) << 16 | CL_VERSION_MINOR(version) << 8, 0, ID_BOUND, 0 }, HEADER_WORDS
    };
}

struct module assemble_inverter(cl_version version, bool has_64_bit_addresses, enum module_use use)
{
    struct module module = empty_module(version);
    add_head(&module, has_64_bit_addresses, use);
    add_declarations(&module, has_64_bit_addresses, use);
    if (use != ONLY_LINKONCE)
        add_kernel(&module, has_64_bit_addresses, use);
    return module;
}

const cl_uint *with_declarations(const struct module *module, struct name_list extensions,
                                 struct name_list instruction_sets, size_t *size)
{
    size_t room = module->count;
    for (size_t i = 0; i < extensions.count + instruction_sets.count; i++)
        room +=
            3 + strlen(i < extensions.count ? extensions.items[i] : instruction_sets.items[i - extensions.count]) / 4;
    size_t head = HEADER_WORDS;
    while ((module->words[head] & 0xFFFF) == OP_CAPABILITY)
        head += 2;
    cl_uint *words = memcpy(scratch(room * sizeof *words), module->words, head * sizeof *words);
    size_t count = head;
    for (size_t i = 0; i < extensions.count; i++)
        count += put_named(words + count, OP_EXTENSION, 0, extensions.items[i]);
    for (size_t i = 0; i < instruction_sets.count; i++)
        count += put_named(words + count, OP_EXT_INST_IMPORT, words[BOUND_AT]++, instruction_sets.items[i]);
    memcpy(words + count, module->words + head, (module->count - head) * sizeof *words);
    *size = (count + module->count - head) * sizeof *words;
    return words;
}

/* A constant writer numbers its types, then its constants, then the numbers up to 32, and then its results. */
enum {
    FIRST_TYPE = ID_BOUND,
    FIRST_CONSTANT = FIRST_TYPE + CONSTANT_ULONG + 1,
    FIRST_NUMBER = FIRST_CONSTANT + MOST_CONSTANTS
};
enum { ID_WORD_TYPE = FIRST_TYPE + CONSTANT_UINT, ID_WORD_BITS = FIRST_NUMBER + 32, FIRST_RESULT };

static cl_uint new_id(struct module *module)
{
    return module->words[BOUND_AT]++;
}

static void store_word(struct module *module, cl_uint index, cl_uint value)
{
    cl_uint address = new_id(module);
    ADD(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, ID_WORD_POINTER, address, ID_WORDS, FIRST_NUMBER + index);
    ADD(OP_STORE, address, value);
}

static void store_constant(struct module *module, cl_uint index, enum constant_type type)
{
    cl_uint constant = FIRST_CONSTANT + index;
    cl_uint low = type == CONSTANT_UINT ? constant : new_id(module);
    cl_uint high = type == CONSTANT_ULONG ? new_id(module) : FIRST_NUMBER;
    if (type == CONSTANT_BOOL)
        ADD(OP_SELECT, ID_WORD_TYPE, low, constant, FIRST_NUMBER + 1, FIRST_NUMBER);
    else if (type != CONSTANT_UINT)
        ADD(type == CONSTANT_FLOAT ? OP_BITCAST : OP_U_CONVERT, ID_WORD_TYPE, low, constant);
    if (type == CONSTANT_ULONG) {
        cl_uint shifted = new_id(module);
        ADD(OP_SHIFT_RIGHT_LOGICAL, FIRST_TYPE + CONSTANT_ULONG, shifted, constant, ID_WORD_BITS);
        ADD(OP_U_CONVERT, ID_WORD_TYPE, high, shifted);
    }
    store_word(module, 2 * index, low);
    store_word(module, 2 * index + 1, high);
}

static void add_constants(struct module *module, bool has_longs, const struct specialization_constant *constants,
                          cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        ADD(OP_DECORATE, FIRST_CONSTANT + i, DECORATION_SPEC_ID, constants[i].id);
    ADD(OP_TYPE_BOOL, FIRST_TYPE + CONSTANT_BOOL);
    ADD(OP_TYPE_INT, FIRST_TYPE + CONSTANT_UCHAR, 8, 0);
    ADD(OP_TYPE_INT, FIRST_TYPE + CONSTANT_USHORT, 16, 0);
    ADD(OP_TYPE_INT, ID_WORD_TYPE, 32, 0);
    ADD(OP_TYPE_FLOAT, FIRST_TYPE + CONSTANT_FLOAT, 32);
    if (has_longs)
        ADD(OP_TYPE_INT, FIRST_TYPE + CONSTANT_ULONG, 64, 0);
    ADD(OP_TYPE_VOID, ID_VOID);
    ADD(OP_TYPE_POINTER, ID_WORD_POINTER, STORAGE_CROSS_WORKGROUP, ID_WORD_TYPE);
    ADD(OP_TYPE_FUNCTION, ID_KERNEL_TYPE, ID_VOID, ID_WORD_POINTER);
    for (cl_uint number = 0; number < 2 * count; number++)
        ADD(OP_CONSTANT, ID_WORD_TYPE, FIRST_NUMBER + number, number);
    ADD(OP_CONSTANT, ID_WORD_TYPE, ID_WORD_BITS, 32);
    for (cl_uint i = 0; i < count; i++) {
        cl_uint type = FIRST_TYPE + (cl_uint)constants[i].type;
        cl_ulong bits = constants[i].default_bits;
        if (constants[i].type == CONSTANT_BOOL)
            ADD(bits ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE, type, FIRST_CONSTANT + i);
        else if (constants[i].type == CONSTANT_ULONG)
            ADD(OP_SPEC_CONSTANT, type, FIRST_CONSTANT + i, (cl_uint)bits, (cl_uint)(bits >> 32));
        else
            ADD(OP_SPEC_CONSTANT, type, FIRST_CONSTANT + i, (cl_uint)bits);
    }
}

struct module assemble_constant_writer(cl_version version, bool has_64_bit_addresses,
                                       const struct specialization_constant *constants, size_t count)
{
    struct module writer = empty_module(version);
    struct module *module = &writer;
    bool has_longs = has_64_bit_addresses;
    for (size_t i = 0; i < count; i++)
        has_longs |= constants[i].type == CONSTANT_ULONG;
    module->words[BOUND_AT] = FIRST_RESULT;
    ADD(OP_CAPABILITY, CAPABILITY_ADDRESSES);
    ADD(OP_CAPABILITY, CAPABILITY_KERNEL);
    ADD(OP_CAPABILITY, CAPABILITY_INT8);
    ADD(OP_CAPABILITY, CAPABILITY_INT16);
    if (has_longs)
        ADD(OP_CAPABILITY, CAPABILITY_INT64);
    ADD(OP_MEMORY_MODEL, has_64_bit_addresses ? PHYSICAL_64 : PHYSICAL_32, MEMORY_MODEL_OPENCL);
    ADD(OP_ENTRY_POINT, EXECUTION_MODEL_KERNEL, ID_KERNEL, SHORT_NAME(MODULE_KERNEL));
    add_constants(module, has_longs, constants, (cl_uint)count);
    ADD(OP_FUNCTION, ID_VOID, ID_KERNEL, 0, ID_KERNEL_TYPE);
    ADD(OP_FUNCTION_PARAMETER, ID_WORD_POINTER, ID_WORDS);
    ADD(OP_LABEL, ID_START);
    for (cl_uint i = 0; i < count; i++)
        store_constant(module, i, constants[i].type);
    ADD(OP_RETURN);
    ADD(OP_FUNCTION_END);
    return writer;
}
