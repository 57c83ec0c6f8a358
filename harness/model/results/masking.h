/* Taking out of a message what differs between runs or machines with the same driver. */
#ifndef CLCONFORM_MASKING_H
#define CLCONFORM_MASKING_H

#include "clconform/common.h"

struct masking {
    uint64_t largest_number; /* a larger decimal number becomes <n> */
    bool keeps_byte_counts;  /* "4 bytes" stays, whatever `largest_number` is */
    bool masks_fractions;    /* else 3.0 is a version */
    bool masks_data;         /* every number, 0 too; else a hexadecimal one only if it looks like an address */
    bool has_short_addresses;
};

/* Below this, a number is rarely a memory size or a time stamp. */
enum { LARGEST_STABLE_NUMBER = (1 << 20) - 1 };

/* One line of printable ASCII, with <n>, <address>, <path> and <uuid> in place of those. The caller frees it. */
char *mask_text(const char *text, struct masking masking);

/* A copy with the placeholder for each whole-word occurrence of the name. The caller frees it. */
char *mask_name(const char *text, const char *name, const char *placeholder);

/* A copy with `*` for each number, and each <n>. The caller frees it. */
char *with_any_numbers(const char *masked);

#endif
