/* The signature of a built-in function as a row writes it, such as "half4 ldexp(half4, int)". */
#ifndef CLCONFORM_LANGUAGE_SIGNATURES_H
#define CLCONFORM_LANGUAGE_SIGNATURES_H

#include "testlib.h"

enum { MOST_PARAMETERS = 6 };

struct signature {
    const char *result; /* NULL where a row has statements */
    const char *function;
    const char *parameters[MOST_PARAMETERS]; /* each a type, or a constant to pass */
    size_t count;
    const char *overload; /* the parameters as a part of an id, such as "half4-int" */
};

struct signature parse_signature(const char *string);

bool is_constant_parameter(const char *parameter);
bool begins_with(const char *string, const char *prefix);

enum number_kind { SIGNED, UNSIGNED, REAL };

/* A scalar or a vector. */
struct type {
    const char *scalar; /* "half"; NULL for any other type */
    const char *mangled;
    enum number_kind kind;
    unsigned size; /* of a component, in bytes */
    unsigned width;
};

struct type c_type_named(const char *name);
/* What a pointer such as "volatile global atomic_int*" points to, without the "atomic_". */
struct type pointee_of(const char *parameter);
const char *c_type_name(struct type type);
size_t c_type_size(struct type type);

/* How a linker's log begins the function's parameters, as far as that is easy to tell. */
const char *mangled_start(const struct signature *signature);

#endif
