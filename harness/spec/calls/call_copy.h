/* A copy of one call: its arguments, what they point to, and its result. It holds no pointer that is followed later, so
   another process can describe it. */
#ifndef CLCONFORM_CALL_COPY_H
#define CLCONFORM_CALL_COPY_H

#include "functions.h"

enum { MOST_PARAMETERS = 16 };

struct copied_argument {
    uint64_t value;
    uint32_t offset; /* in the data of the copy. An array of strings lies there as the strings, each with its NUL */
    uint32_t size;
    uint8_t is_copied;
    uint8_t is_cut;
    uint8_t is_untouched; /* for a reproducer: an output that begins as it did before the call */
};

struct call_copy {
    uint32_t function; /* its index in function_table */
    uint32_t has_returned;
    uint64_t result;
    uint32_t data_size;
    struct copied_argument arguments[MOST_PARAMETERS];
};

/* Where the data of a copy goes. What does not fit is cut. */
struct call_data {
    unsigned char *bytes;
    size_t capacity;
    bool keeps_all; /* and not just the start of each array */
};

/* `arguments` and `result` are the addresses of the values. Only an output for a code counts after a failure. */
void copy_inputs(struct call_copy *copy, struct call_data data, const struct function *function,
                 const void *const *arguments);
void copy_outputs(struct call_copy *copy, struct call_data data, const void *result, bool succeeded);

/* The first argument whose parameter's name matches the glob; NULL, 0 or false if there is none. */
const struct copied_argument *copied_argument(const struct call_copy *copy, const char *glob);
uint64_t copied_value(const struct call_copy *copy, const char *glob);
bool copied_data(const struct call_copy *copy, struct call_data data, const char *glob, void *bytes, size_t size);

/* A test of an error may state a larger size than it passes, and that must not end a sanitized build. */
void copy_unchecked(unsigned char *to, const volatile unsigned char *from, size_t size);

/* What ends the list that follows a property's name, where its value is a list. */
bool property_list_end(cl_ulong name, size_t size, cl_ulong *end);

#endif
