#include "numbers.h"

#include <inttypes.h>
#include <string.h>

cl_ulong low_bits(unsigned count)
{
    return count >= 64 ? ~(cl_ulong)0 : ((cl_ulong)1 << count) - 1;
}

cl_ulong truncated_to(struct type type, cl_ulong bits)
{
    return bits & low_bits(8 * type.size);
}

static cl_ulong sign_bit(struct type type)
{
    return low_bits(8 * type.size) / 2 + 1;
}

cl_long signed_value(struct type type, cl_ulong bits)
{
    return (cl_long)(type.kind == SIGNED && (bits & sign_bit(type)) ? bits | ~low_bits(8 * type.size) : bits);
}

unsigned precision_of(struct type type)
{
    if (type.kind != REAL)
        return 8 * type.size - (type.kind == SIGNED);
    return type.size == 2 ? 11 : type.size == 4 ? 24 : 53;
}

static int exponent_bias(struct type type)
{
    return (int)low_bits(8 * type.size - precision_of(type) - 1);
}

cl_ulong greatest_of(struct type type)
{
    if (type.kind != REAL)
        return low_bits(precision_of(type));
    return (sign_bit(type) - 1) & ~low_bits(precision_of(type) - 1);
}

cl_ulong least_of(struct type type)
{
    return type.kind == UNSIGNED ? 0 : sign_bit(type) | (type.kind == REAL ? greatest_of(type) : 0);
}

struct exact_number exact_of(struct type type, cl_ulong bits)
{
    bool negative = type.kind != UNSIGNED && (bits & sign_bit(type));
    if (type.kind != REAL)
        return (struct exact_number){ negative, negative ? truncated_to(type, 0 - bits) : bits, 0 };
    unsigned fraction_bits = precision_of(type) - 1;
    int field = (int)((bits & ~sign_bit(type)) >> fraction_bits);
    return (struct exact_number){ negative,
                                  (bits & low_bits(fraction_bits)) + (field ? low_bits(fraction_bits) + 1 : 0),
                                  (field ? field : 1) - exponent_bias(type) - (int)fraction_bits };
}

/* The magnitude without its lowest `count` bits, of which there is at least one. */
static cl_ulong shift_and_round(struct exact_number number, unsigned count, enum rounding rounding)
{
    cl_ulong kept = count < 64 ? number.magnitude >> count : 0;
    cl_ulong rest = number.magnitude & low_bits(count);
    cl_ulong half = low_bits(count) / 2 + 1;
    if (rounding == TO_NEAREST_EVEN)
        return kept + (count <= 64 && (rest > half || (rest == half && kept % 2 == 1)));
    return kept + (rest != 0 && rounding == (number.negative ? TOWARD_NEGATIVE : TOWARD_POSITIVE));
}

static bool round_to_integer(struct type type, struct exact_number number, enum rounding rounding, cl_ulong *bits)
{
    cl_ulong limit = number.negative ? least_of(type) : greatest_of(type);
    bool fits = number.exponent <= 0 || (number.exponent < 64 && number.magnitude <= limit >> number.exponent);
    cl_ulong magnitude = limit;
    if (number.exponent < 0)
        magnitude = shift_and_round(number, (unsigned)-number.exponent, rounding);
    else if (fits)
        magnitude = number.magnitude << number.exponent;
    fits = fits && magnitude <= limit;
    *bits = fits ? truncated_to(type, number.negative ? 0 - magnitude : magnitude) : limit;
    return fits;
}

bool round_to(struct type type, struct exact_number number, enum rounding rounding, cl_ulong *bits)
{
    *bits = 0;
    if (number.magnitude == 0)
        return true;
    if (type.kind != REAL)
        return round_to_integer(type, number, rounding, bits);
    for (; !(number.magnitude >> 63); number.exponent--)
        number.magnitude <<= 1;
    int field = number.exponent + 63 + exponent_bias(type);
    if (field < 1 || field > 2 * exponent_bias(type))
        return false;
    /* The leading one goes into the exponent's field, and so does a carry. */
    unsigned precision = precision_of(type);
    cl_ulong magnitude = ((cl_ulong)(field - 1) << (precision - 1)) + shift_and_round(number, 64 - precision, rounding);
    *bits = magnitude | (number.negative ? sign_bit(type) : 0);
    return magnitude < greatest_of(type);
}

static const struct type host_double = { "double", "d", REAL, sizeof(double), 1 };

static cl_ulong converted(struct type to, struct type from, cl_ulong bits)
{
    if (to.size == from.size)
        return bits;
    if ((bits & greatest_of(from)) == greatest_of(from)) /* an infinity, or no number */
        return (bits & sign_bit(from) ? least_of(to) : greatest_of(to)) | !!(bits & low_bits(precision_of(from) - 1));
    round_to(to, exact_of(from, bits), TO_NEAREST_EVEN, &bits);
    return bits;
}

double real_value(struct type type, cl_ulong bits)
{
    double value;
    bits = converted(host_double, type, bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

cl_ulong bits_of_real(struct type type, double value)
{
    cl_ulong bits;
    memcpy(&bits, &value, sizeof bits);
    return converted(type, host_double, bits);
}

cl_ulong bits_of_integer(struct type type, cl_long value)
{
    return type.kind == REAL ? bits_of_real(type, (double)value) : truncated_to(type, (cl_ulong)value);
}

bool is_less(struct type type, cl_ulong left, cl_ulong right)
{
    if (type.kind == REAL)
        return real_value(type, left) < real_value(type, right);
    return type.kind == SIGNED ? signed_value(type, left) < signed_value(type, right) : left < right;
}

bool same_number(struct type type, cl_ulong left, cl_ulong right)
{
    return left == right || (type.kind == REAL && (left | right) == sign_bit(type));
}

const char *component_text(struct type type, cl_ulong bits)
{
    if (type.kind == REAL)
        return text("%.*g", type.size == 8 ? 17 : 9, real_value(type, bits));
    if (type.kind == SIGNED)
        return text("%" PRId64, (int64_t)signed_value(type, bits));
    return text(bits < 1024 ? "%" PRIu64 : "0x%" PRIX64, (uint64_t)bits);
}

cl_ulong seeded_bits(size_t first, size_t second, size_t third)
{
    const cl_ulong parts[] = { first, second, third, 0 };
    cl_ulong bits = 1;
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        bits = (bits + parts[i]) * UINT64_C(0x9E3779B97F4A7C15);
        bits ^= bits >> 29;
    }
    return bits;
}

cl_ulong seeded_number(struct type type, unsigned bits, cl_ulong random)
{
    if (type.kind == UNSIGNED)
        return random & low_bits(bits);
    cl_long magnitude = (cl_long)(random & low_bits(bits));
    return bits_of_integer(type, random >> 63 ? -magnitude : magnitude);
}
