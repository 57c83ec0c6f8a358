/* The numbers of OpenCL C on the host. A component of any type is held as its bits, in the low end of a cl_ulong. */
#ifndef CLCONFORM_LANGUAGE_NUMBERS_H
#define CLCONFORM_LANGUAGE_NUMBERS_H

#include "language/signatures.h"

cl_ulong low_bits(unsigned count); /* 0 to 64 */
cl_ulong truncated_to(struct type type, cl_ulong bits);
cl_long signed_value(struct type type, cl_ulong bits); /* an unsigned type is not extended */
/* The bits of a significand, its leading one included; of an integer, those of its magnitude. */
unsigned precision_of(struct type type);

/* For numbers that both sides hold exactly. */
double real_value(struct type type, cl_ulong bits);
cl_ulong bits_of_real(struct type type, double value);
cl_ulong bits_of_integer(struct type type, cl_long value);

/* The infinities, for a floating-point type. */
cl_ulong least_of(struct type type);
cl_ulong greatest_of(struct type type);
bool is_less(struct type type, cl_ulong left, cl_ulong right);

/* Minus and plus zero are the same number. */
bool same_number(struct type type, cl_ulong left, cl_ulong right);
const char *component_text(struct type type, cl_ulong bits);

/* Always the same bits for the same three numbers. */
cl_ulong seeded_bits(size_t first, size_t second, size_t third);
/* A whole number whose magnitude is below 2 to the power of `bits`. */
cl_ulong seeded_number(struct type type, unsigned bits, cl_ulong random);

enum rounding { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE };

/* magnitude * 2^exponent */
struct exact_number {
    bool negative;
    cl_ulong magnitude;
    int exponent;
};

struct exact_number exact_of(struct type type, cl_ulong bits); /* an infinity is merely large */
/* Gives false for a result that devices may differ in: out of an integer's range, when `bits` has the nearest value in
   it, and out of the normal range of a floating-point type. */
bool round_to(struct type type, struct exact_number number, enum rounding rounding, cl_ulong *bits);

#endif
