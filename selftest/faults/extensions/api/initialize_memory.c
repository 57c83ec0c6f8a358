/* cl_khr_initialize_memory, by a compiler that puts something in a kernel's local and private memory. */
#include "sources.h"

#define STARTS_WITH(word) "volatile uint own[64]; for (int i = 0; i < 64; i++) shared[i] = own[i] = " #word ";"

LEGAL(memory_starts_as_zeros, .on = "takes_memory_initialization", .tests = "initialized_memory")
{
    replace_lines("volatile uint", "own[64];", STARTS_WITH(0));
}

FAULT(memory_keeps_foreign_words, .on = "takes_memory_initialization", .tests = "initialized_memory",
      .expect = "memory_is_initialized/*_LOCAL_KHR memory_is_initialized/*_PRIVATE_KHR")
{
    replace_lines("volatile uint", "own[64];", STARTS_WITH(0x5AC3C35A));
}
