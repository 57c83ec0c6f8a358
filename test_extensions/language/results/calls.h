/* Lines that call one overload on numbers from the host, which then works out what must have come back.

   The batch's prologue defines `uint item`. Each operand is an array in the probe's words with an element for each. */
#ifndef CLCONFORM_LANGUAGE_CALLS_H
#define CLCONFORM_LANGUAGE_CALLS_H

#include "language/rows.h"
#include "numbers.h"

struct operand {
    struct type type;
    size_t stride; /* from one item to the next, in bytes */
    size_t size;
    size_t offset; /* in the probe's words */
    bool big_endian;
    unsigned char *before; /* as the device lays it out; a pattern until put_input() */
    unsigned char *after;
    const void *stored; /* where the driver put what it holds after the kernel */
};

enum { MOST_OPERANDS = 8 };

struct call {
    struct signature signature;
    size_t items;
    bool big_endian;
    struct operand *arguments[MOST_PARAMETERS]; /* NULL for a parameter that is no number */
    struct operand *result;                     /* NULL for void */
    struct operand operands[MOST_OPERANDS];
    size_t operand_count;
    size_t word_count;
    const void *model;
};

/* Has no operands yet. The line's `data` points to it. */
struct call *new_line_call(struct line *line, cl_device_id device, size_t items);
/* `stride` is 0 for the size of the type. */
struct operand *add_operand(struct call *call, struct type type, size_t stride);
/* An operand for the result, and for each of the first `count` parameters that is a number. */
void add_plain_operands(struct call *call, size_t count);

/* Source text: the array as a pointer to `type`, and the item's element. */
const char *operand_array(const struct operand *operand, const char *type);
const char *operand_element(const struct operand *operand);
/* The statement that calls the function and stores its result. `arguments` is the text between the parentheses. */
const char *call_statement(const struct call *call, const char *arguments);
/* The elements of the arguments that have an operand, with commas between them. */
const char *operand_arguments(const struct call *call);

/* Once the inputs are put. */
void finish_line_call(struct line *line, const char *body,
                      struct test_outcome (*judge)(struct test_env env, const struct line *line));
/* For a judge: the call, with what its operands hold after the kernel. */
const struct call *call_after_run(const struct line *line);

void put_input(struct operand *operand, size_t item, size_t component, cl_ulong bits);
cl_ulong input_at(const struct operand *operand, size_t item, size_t component);
cl_ulong output_at(const struct operand *operand, size_t item, size_t component);
/* note_wrong_bytes() for that component. */
void note_wrong_output(const struct operand *operand, size_t item, size_t component, cl_ulong expected);

/* Compares one component of an item of the operand. A failure shows the call's arguments for that item. */
struct test_outcome operand_holds(const struct call *call, const struct operand *operand, size_t item, size_t component,
                                  cl_ulong expected);

#endif
