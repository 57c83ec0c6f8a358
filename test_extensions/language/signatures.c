#include "signatures.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool begins_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool is_constant_parameter(const char *parameter)
{
    return isdigit((unsigned char)*parameter) || begins_with(parameter, "memory_") || begins_with(parameter, "CLK_");
}

/* An id holds nothing that a shell or a baseline's glob would read, and no word that all overloads share. */
static const char *overload_text(const char *parameters)
{
    static const char *const respellings[][2] = {
        { "volatile ", "" }, { "const ", "" }, { "memory_order_", "" }, { "memory_scope_", "" },
        { ", ", "-" },       { " ", "_" },     { "*", "_ptr" },
    };
    char *overload = scratch(2 * strlen(parameters) + 1);
    for (char *end = overload; *parameters != ')';) {
        size_t i = 0;
        while (i < ARRAY_COUNT(respellings) && !begins_with(parameters, respellings[i][0]))
            i++;
        if (i == ARRAY_COUNT(respellings)) {
            *end++ = *parameters++;
            continue;
        }
        for (const char *letter = respellings[i][1]; *letter; letter++)
            *end++ = *letter;
        parameters += strlen(respellings[i][0]);
    }
    return overload;
}

static const char *take_until(const char **at, const char *ends)
{
    const char *piece = text("%.*s", (int)strcspn(*at, ends), *at);
    *at += strlen(piece);
    *at += strspn(*at, ", (");
    return piece;
}

struct signature parse_signature(const char *string)
{
    struct signature signature = { .result = take_until(&string, " ") };
    signature.function = take_until(&string, "(");
    signature.overload = overload_text(string);
    while (*string != ')' && signature.count < MOST_PARAMETERS)
        signature.parameters[signature.count++] = take_until(&string, ",)");
    return signature;
}

struct type c_type_named(const char *name)
{
    static const struct type scalars[] = {
        { "char", "c", SIGNED, 1, 1 },     { "uchar", "h", UNSIGNED, 1, 1 }, { "short", "s", SIGNED, 2, 1 },
        { "ushort", "t", UNSIGNED, 2, 1 }, { "int", "i", SIGNED, 4, 1 },     { "uint", "j", UNSIGNED, 4, 1 },
        { "long", "l", SIGNED, 8, 1 },     { "ulong", "m", UNSIGNED, 8, 1 }, { "half", "Dh", REAL, 2, 1 },
        { "float", "f", REAL, 4, 1 },      { "double", "d", REAL, 8, 1 },
    };
    for (size_t i = 0; i < ARRAY_COUNT(scalars); i++) {
        struct type type = scalars[i];
        if (!begins_with(name, type.scalar))
            continue;
        const char *width = name + strlen(type.scalar);
        type.width = isdigit((unsigned char)*width) ? (unsigned)strtoul(width, NULL, 10) : 1;
        return type;
    }
    return (struct type){ 0 };
}

struct type pointee_of(const char *parameter)
{
    const char *name = strrchr(parameter, ' ') + 1;
    return c_type_named(begins_with(name, "atomic_") ? name + strlen("atomic_") : name);
}

const char *c_type_name(struct type type)
{
    return type.width > 1 ? text("%s%u", type.scalar, type.width) : type.scalar;
}

size_t c_type_size(struct type type)
{
    return (size_t)type.size * (type.width == 3 ? 4 : type.width);
}

const char *mangled_start(const struct signature *signature)
{
    if (signature->count == 0)
        return NULL;
    struct type type = c_type_named(signature->parameters[0]);
    if (type.scalar)
        return type.width > 1 ? text("Dv%u_%s", type.width, type.mangled) : type.mangled;
    if (strstr(signature->parameters[0], " image2d_t"))
        return "14ocl_image2d";
    return strchr(signature->parameters[0], '*') ? "P" : NULL;
}
